"""Adds to a wgetrc: names to its lists of domains, and anything else to its regexes."""

import re
from collections.abc import Sequence
from itertools import groupby

from wildfilter.base.edits import TextEdit, replace_span
from wildfilter.base.source import Span
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import EditProver
from wildfilter.formats.adding import Addition, refusal, reread
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.common.line_adding import append_lines
from wildfilter.formats.wget.settings import Wgetrc, read_wgetrc
from wildfilter.formats.wget.views import PLAIN_LINKS
from wildfilter.formats.writing import write
from wildfilter.language.regexes import InvalidRegex, read_regex
from wildfilter.model import nodes
from wildfilter.model.document import Document

_REGEXES = ("accept_regex", "reject_regex")
_FLAGS = re.compile(r"\(\?([a-zA-Z-]+)\)")
_SETTING = re.compile(r"(?m)^((?:accept|reject)_regex) = (.*)")


def add(document: Document, addition: Addition) -> list[TextEdit]:
    settings, names = read_wgetrc(document.sources[0].whole, reread(document)), site_names(addition)
    if not addition.accept:
        if names:
            return _add_names("exclude_domains", names, settings, document, addition)
        return _add_regexes(settings, document, addition)
    # A link has to pass every setting. The proof names any other that rejects it.
    edits = _remove_names(names, settings.lists["exclude_domains"])
    if names and settings.lists["domains"]:
        edits += _add_names("domains", names, settings, document, addition)
    if "accept_regex" in settings.values:
        edits += _add_regexes(settings, document, addition)
    return edits


def site_names(addition: Addition) -> list[str]:
    """Return the names of the sites, if the addition is of whole sites only."""
    names: list[str] = []
    for rule in addition.as_rules().rules:
        match rule.when:
            case nodes.Operand(nodes.Site(listed)):
                names += (name for name in listed if name.isascii())  # wget sees punycode
            case _:
                return []
    return names


def _add_names(
    key: str, names: list[str], settings: Wgetrc, document: Document, addition: Addition
) -> list[TextEdit]:
    entries = settings.lists[key]
    present = {entry.text.lower() for entry in entries}
    if not (names := [name for name in names if name not in present]):
        return []
    if not entries or addition.reasons:  # the lines of a list add up
        return [
            append_lines(document.sources[0], [*addition.reasons, f"{key} = {','.join(names)}"])
        ]
    last = entries[-1]
    comma = _comma_in(last.source.line(last.line))
    return [replace_span(last.part(len(last.text)), comma + comma.join(names))]


def _remove_names(names: list[str], entries: Sequence[Span]) -> list[TextEdit]:
    """Take these sites out of a list. A line that names no other is commented out."""
    endings, edits = tuple(f".{name}" for name in names), []
    for _, on_line in groupby(entries, lambda entry: entry.line):
        listed = list(on_line)
        first, last = listed[0], listed[-1]
        kept = [each.text for each in listed if not f".{each.text.lower()}".endswith(endings)]
        if not kept:
            edits.append(replace_span(first.source.line(first.line).part(0, 0), "# "))
        elif len(kept) < len(listed):
            value = Span(first.source, first.start, last.stop)
            edits.append(replace_span(value, _comma_in(value).join(kept)))
    return edits


def _comma_in(text: Span) -> str:
    return ", " if ", " in text.text else ","


def new_regexes(addition: Addition) -> dict[str, str]:
    """Return the PCRE regexes that reject just these URLs, by their keys."""
    text = write(addition.as_exclusion("wget"), "wget", WriteOptions()).text
    return {key: _with_flags_grouped(pattern) for key, pattern in _SETTING.findall(text)}


def _add_regexes(settings: Wgetrc, document: Document, addition: Addition) -> list[TextEdit]:
    """Extend or set a regex. A second line of one name would replace the first."""
    source, patterns = document.sources[0], new_regexes(addition)
    if reason := _obstacle(patterns, settings, addition):
        where = "merge these lines with its own by hand"
        shown = write(addition.as_rules(), document.format, WriteOptions()).text
        raise refusal(f"{source.name}: {reason}", where, shown)
    edits, lines = [], []
    for key, pattern in patterns.items():
        if not (old := settings.values.get("accept_regex" if addition.accept else key)):
            lines.append(f"{key} = {pattern}")
        elif not re.search(rf"(?:^|\||\(\?:){re.escape(pattern)}(?:$|\||\)\|)", old.text):
            edits += _join(old, pattern, addition)
    if (edits or lines) and settings.word("regex_type") != "pcre":
        if kind := settings.values.get("regex_type"):
            edits.append(replace_span(kind, "pcre"))
        else:
            lines.append("regex_type = pcre")
    if lines:
        comment = addition.comment if lines[0].startswith(_REGEXES) else []
        edits.append(append_lines(source, [*comment, *lines]))
    return edits


def _obstacle(patterns: dict[str, str], settings: Wgetrc, addition: Addition) -> str | None:
    """Return why the patterns cannot stand beside the file's own, if they cannot."""
    own = {key: settings.values[key] for key in _REGEXES if key in settings.values}
    if "accept_regex" in patterns and (addition.accept or "accept_regex" in own):
        return "wget takes only one accept_regex"
    if own and any(pattern.startswith("(*") for pattern in patterns.values()):
        return "the new regex needs (*UTF) at its very start"
    if settings.word("regex_type") != "pcre" and not all(map(_reads_alike, own.values())):
        return "the new regex needs regex_type = pcre, which would change the meaning of its own"
    return None


def _reads_alike(regex: Span) -> bool:
    """Return whether a POSIX regex means the same to PCRE."""
    try:
        posix, pcre = [nodes.Operand(read_regex(regex, syntax=each)) for each in ("posix", "pcre")]
    except InvalidRegex:
        return False
    return EditProver(budgets.SEARCH).proves_equal(posix, pcre, [PLAIN_LINKS])


def _with_flags_grouped(regex: str) -> str:
    """Turn `(?i)x` into `(?i:x)`, so that the flag cannot reach an alternative that follows."""
    flags = _FLAGS.match(regex)
    return f"(?{flags[1]}:{regex[flags.end() :]})" if flags else regex


def _join(old: Span, pattern: str, addition: Addition) -> list[TextEdit]:
    """Add an alternative to a regex, with the comment above its line."""
    line = old.source.line(old.line)
    own = _with_flags_grouped(old.text)
    joined = f"(?:{own})|{pattern}" if _FLAGS.search(own) else f"{own}|{pattern}"
    return [
        replace_span(line.part(0, 0), "\n".join([*addition.comment, ""])),
        replace_span(old, joined),
    ]
