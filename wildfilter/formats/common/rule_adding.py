"""Adds rules to the files of `+regex` and `-regex` lines that Nutch and StormCrawler share."""

import json
from collections.abc import Sequence
from itertools import takewhile

from wildfilter.base.edits import TextEdit, replace_span
from wildfilter.base.errors import TranslationError
from wildfilter.base.source import BOM, Source, printable
from wildfilter.formats.adding import Addition, refusal
from wildfilter.model.comments import with_comment
from wildfilter.model.document import Document
from wildfilter.model.nodes import FirstMatch, Operand, nodes_in

_REGEX_FILTER = "org.apache.stormcrawler.filtering.regex.RegexURLFilter"


def add(document: Document, addition: Addition) -> list[TextEdit]:
    """Edit a single file of rules."""
    assert isinstance(document.node, FirstMatch)
    return _insert(document, document.node, addition)


def add_to_stormcrawler(document: Document, addition: Addition) -> list[TextEdit]:
    """Edit the regex files that urlfilters.json names."""
    lists = (each for each in nodes_in(document.node) if isinstance(each, FirstMatch))
    stages = [each for each in lists if all(r.span.text[:1] in ("+", "-") for r in each.rules)]
    if (edits := chain_edits(document, stages, addition)) is not None:
        return edits
    reason, rules = f"{document.sources[0].name} names no file of regex rules", new_rules(addition)
    if addition.accept:
        items = "\n".join(f"{json.dumps(rule)}," for rule in rules)
        raise refusal(reason, "paste this at the start of each list urlFilters", items)
    stage = {"class": _REGEX_FILTER, "name": "Blocked", "params": {"urlFilters": [*rules, "+."]}}
    raise refusal(reason, "paste this as its last stage", json.dumps(stage, indent=2))


def chain_edits(
    document: Document, stages: Sequence[FirstMatch], addition: Addition
) -> list[TextEdit] | None:
    """Edit the files of a chain's regex stages. One can block a URL, but all must allow it.

    Return None if rules are needed, and no stage has a file of its own for them.
    """
    if addition.accept and not stages:
        return []  # a further stage cannot let more in; the proof names the one that rejects
    files = [
        each
        for each in stages
        if (path := each.span.source.path) and path.suffix not in (".xml", ".json")
    ]
    chosen = files if addition.accept else files[-1:]
    edits = [edit for stage in chosen for edit in _insert(document, stage, addition)]
    return edits if files else None


def new_rules(addition: Addition) -> list[str]:
    """Write the rules without the final catch-all, which would hide every rule below them."""
    sign = "+" if addition.accept else "-"
    return [line for line in addition.as_lines("nutch-regex") if line.startswith(sign)]


def _insert(document: Document, listed: FirstMatch, addition: Addition) -> list[TextEdit]:
    """Insert a paragraph above the first rule of the other sign, which could decide otherwise."""
    source = listed.span.source
    if source.text.startswith(BOM):
        message = f"{source.name} starts with a byte-order mark, so the crawler reads no rule in it"
        raise TranslationError(printable(message), hint="save it as UTF-8 without one")
    above = list(takewhile(lambda rule: rule.accept == addition.accept, listed.rules))
    present = {rule.span.text for rule in above if isinstance(rule.when, Operand)}  # in no scope
    lines = [line for line in new_rules(addition) if line not in present]
    if not lines:
        return []
    lines = [*addition.comment, *lines]
    if listed.rules:
        rule = listed.rules[min(len(above), len(listed.rules) - 1)]
        line = source.line(_outside_scope(source, rule.span.line))
        number = with_comment(line, document.attached).line
    else:
        number = _below_comments(source)
    if number > source.line_count:  # the last line is a comment, and has no line end
        return [replace_span(source.span_at(len(source.text), 0), "\n".join(["", *lines]))]
    start = source.line(number).start
    if number > 1 and source.line(number - 1).text.strip():
        lines.insert(0, "")
    if start < len(source.text):
        lines.append("")
    return [replace_span(source.span_at(start, 0), "\n".join(lines) + "\n")]


def _outside_scope(source: Source, number: int) -> int:
    """Return this line number, or that of the `>host` line where the scopes around it begin."""
    outside = number
    for earlier in range(number - 1, 0, -1):
        text = source.line(earlier).text
        if text.startswith("<"):
            break
        if text.startswith(">"):
            outside = earlier
    return outside


def _below_comments(source: Source) -> int:
    """Return the number of the first line that the crawler does not skip, or else the end."""
    numbers = range(1, source.line_count + 1)
    read = (each for each in numbers if source.line(each).text[:1] not in ("", "#", " "))
    return next(read, source.line_count + bool(source.line(source.line_count).text))
