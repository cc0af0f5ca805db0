"""New lines for a file of `+regex` and `-regex` rules."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from wildfilter.base.edits import Edit, replace_span
from wildfilter.base.errors import TranslationError
from wildfilter.base.source import BOM, LINE_BREAK, Source, printable
from wildfilter.formats.adding import Addition
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.writing import write
from wildfilter.model.comments import with_comment
from wildfilter.model.document import Document
from wildfilter.model.nodes import FirstMatch, Operand


def add(document: Document, addition: Addition) -> list[Edit]:
    assert isinstance(document.node, FirstMatch)
    return _insert(document, document.node, addition)


def add_to_chain(
    document: Document,
    stages: Sequence[FirstMatch],
    addition: Addition,
    refusal: Callable[[list[str]], TranslationError],
) -> list[Edit]:
    """Edit the files of a chain's regex stages. One can block a URL, but all must allow it.

    If no stage has a file of its own, `refusal` is given the new rules, to say where they go.
    """
    files = [
        each
        for each in stages
        if (p := each.span.source.path) and p.suffix not in (".xml", ".json")
    ]
    if files:
        chosen = files if addition.accept else files[-1:]
        return [edit for stage in chosen for edit in _insert(document, stage, addition)]
    if addition.accept and not stages:
        return []  # a further stage cannot let more in; the proof names the one that rejects
    raise refusal(_new_rules(addition))


def _new_rules(addition: Addition) -> list[str]:
    """Write the rules without the final catch-all, which would hide every rule below them."""
    text = write(addition.as_rules(), "nutch-regex", WriteOptions()).text
    return [line for line in text.split("\n") if line.startswith("+" if addition.accept else "-")]


def _insert(document: Document, listed: FirstMatch, addition: Addition) -> list[Edit]:
    """Insert a paragraph above the first rule of the other sign, which could decide otherwise."""
    source = listed.span.source
    if source.text.startswith(BOM):
        message = f"{source.name} starts with a byte-order mark, so the crawler reads no rule in it"
        raise TranslationError(printable(message), hint="save it as UTF-8 without one")
    above = list(takewhile(lambda rule: rule.accept == addition.accept, listed.rules))
    present = {rule.span.text for rule in above if isinstance(rule.when, Operand)}  # in no scope
    lines = [line for line in _new_rules(addition) if line not in present]
    if not lines:
        return []
    lines = [*_comment(addition), *lines]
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


def _comment(addition: Addition) -> list[str]:
    """Quote the expression, below the comments with which it begins."""
    lines = [printable(line.replace("\t", " ")) for line in LINE_BREAK.split(addition.text)]
    reasons = list(takewhile(lambda line: line.startswith("#"), lines))
    verb, code = addition.verb.capitalize(), lines[len(reasons) :]
    if len(code) == 1:
        return [*reasons, f"# {verb} {code[0]}"]
    return [*reasons, f"# {verb}:", *(f"#   {line}".rstrip() for line in code)]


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
