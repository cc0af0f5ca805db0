"""Adds to Nutch's lists of domains and suffixes, and chooses the stage of a conf folder."""

from contextlib import suppress

from wildfilter.base.edits import TextEdit
from wildfilter.base.errors import TranslationError
from wildfilter.base.source import printable
from wildfilter.formats.adding import Addition, refusal
from wildfilter.formats.common.line_adding import append_entries, comment_out_entries
from wildfilter.formats.common.rule_adding import chain_edits, new_rules
from wildfilter.model.document import Document
from wildfilter.model.nodes import FirstMatch, Named, nodes_in

#: The lists that a conf folder may have, in the order in which a person would reach for them.
_LISTS = ("domaindenylist", "domain", "suffix", "prefix")


def add_to_list(document: Document, addition: Addition) -> list[TextEdit]:
    """Edit a list of domains, suffixes or prefixes."""
    listed = document.node
    assert isinstance(listed, FirstMatch)
    if listed.default == addition.accept:
        return comment_out_entries(listed, addition)
    return _append(document.format, listed, addition)


def add_to_conf(document: Document, addition: Addition) -> list[TextEdit]:
    """Edit a conf folder. One stage can block a URL, but all must allow it."""
    stages = {
        each.label.removeprefix("urlfilter-"): each.child
        for each in nodes_in(document.node)
        if isinstance(each, Named) and isinstance(each.child, FirstMatch)
    }
    edits = []
    for kind, listed in ((kind, stages[kind]) for kind in _LISTS if _has_file(stages.get(kind))):
        with suppress(TranslationError):  # the regex stage can say what this list cannot
            if listed.default != addition.accept:
                edits += _append(f"nutch-{kind}", listed, addition)
                if not addition.accept:
                    return edits
            elif addition.accept:
                edits += comment_out_entries(listed, addition)
    regex = [stages["regex"]] if "regex" in stages else []
    if (more := chain_edits(document, regex, addition)) is not None:
        return edits + more
    if regex:
        reason = "the regex rules are in the property urlfilter.regex.rules, not in a file"
        where = "paste this above its first rule, in XML with &lt; for < and &amp; for &"
    else:
        reason = "urlfilter-regex is not switched on"
        where = "switch it on, and paste this above the first rule of regex-urlfilter.txt"
    raise refusal(f"{document.path}: {reason}", where, "\n".join(new_rules(addition)))


def _has_file(stage: FirstMatch | None) -> bool:
    path = stage.span.source.path if stage else None
    return path is not None and path.suffix != ".xml"


def _append(format: str, listed: FirstMatch, addition: Addition) -> list[TextEdit]:
    """Append entries. Raises TranslationError if they would not mean just these URLs."""
    entries, source = addition.as_lines(format), listed.span.source
    if format == "nutch-suffix":
        mode, *entries = entries
        lines = (line.text.strip() for line in source.whole.lines())
        flags = "".join(line for line in lines if line.startswith(("+", "-")))
        if any((flag in flags) != (flag in mode) for flag in "IP"):
            message = f"{source.name}: these endings need the mode {mode}, which the file lacks"
            raise TranslationError(printable(message), hint="add them to the regex filter instead")
    # A bare entry explains itself, so only the author's reasons go above it.
    return append_entries(listed, entries, addition.reasons)
