"""Adds scan rules after all others, since the last that matches decides."""

import re
from itertools import takewhile

from wildfilter.base.edits import TextEdit, replace_span
from wildfilter.base.errors import TranslationError
from wildfilter.formats.adding import Addition, refusal
from wildfilter.formats.common.line_adding import append_lines
from wildfilter.model.document import Document
from wildfilter.model.nodes import FirstMatch

_FILTERS = re.compile(r"(?<![^\r\n\ufeff])WildCardFilters=[^\r\n]*")
_START_URL = re.compile(r"(?<![^\r\n\ufeff])CurrentUrl=")
_SAVED_LINE_END = re.compile(r"(?i)%0d%0a")


def add(document: Document, addition: Addition) -> list[TextEdit]:
    """Edit a file of rules. It has no comments."""
    source = document.sources[0]
    if not (words := _new_rules(document, addition)):
        return []
    last = source.whole.part(0, len(source.text.rstrip()))
    if len(last.text.rpartition("\n")[2].split()) > 1:
        return [replace_span(last.part(len(last.text)), " " + " ".join(words))]
    return [append_lines(source, words)]


def add_to_project(document: Document, addition: Addition) -> list[TextEdit]:
    """Edit winprofile.ini. HTTrack writes doit.log anew on each run, so that is left alone."""
    source = document.sources[0]
    if not (words := _new_rules(document, addition)):
        return []
    escaped = [word.replace("%", "%%") for word in words]
    if line := next(source.whole.matches(_FILTERS), None):
        gap = found[0] if (found := _SAVED_LINE_END.search(line.text)) else " "
        start = "" if line.text.endswith((gap, "WildCardFilters=")) else gap
        return [replace_span(line.part(len(line.text)), start + gap.join(escaped))]
    if _START_URL.search(source.text):
        return [append_lines(source, [f"WildCardFilters={' '.join(escaped)}"])]
    reason = f"{source.name} is HTTrack's own record of its last command"
    where = "put these after the other scan rules, in the project's options or its command"
    raise refusal(reason, where, " ".join(words))


def rules_for(addition: Addition) -> list[str]:
    sign = "+" if addition.accept else "-"
    words = addition.as_lines("httrack")
    words = words[1:] if addition.accept and words[:1] == ["-*"] else words
    if not all(word.startswith(sign) for word in words):
        message = "scan rules cannot say this without changing other verdicts too"
        hint = (
            "HTTrack has no 'and not'; add the URLs with one command, the exceptions with another"
        )
        raise TranslationError(message, hint=hint)
    return words


def _new_rules(document: Document, addition: Addition) -> list[str]:
    """Write the rules, except those that already have the last word."""
    assert isinstance(document.node, FirstMatch)
    last = takewhile(lambda rule: rule.accept == addition.accept, document.node.rules)
    present = {rule.span.text for rule in last}
    return [word for word in rules_for(addition) if word not in present]
