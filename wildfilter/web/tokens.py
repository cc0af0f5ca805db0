"""The editor's colours. They come from the spans that the reader made, whatever the format."""

import re
from collections.abc import Iterator

from wildfilter.base.source import Source, Span
from wildfilter.formats.registry import EXPRESSION, FORMATS
from wildfilter.model.document import Document
from wildfilter.model.nodes import And, FirstMatch, Not, Operand, Or, nodes_in

#: A line, a column, a length and a colour. No token crosses a line end or overlaps another.
Token = tuple[int, int, int, str]

_COLOURS = ("", "comment", "operator", "term", "pattern", "accept", "reject")
_MAX_LENGTH = 300_000  # characters; a longer file stays plain
_OPERATOR = re.compile(r"[()]|\b(?:and|or|not)\b", re.IGNORECASE)
_TERM = re.compile(
    r"(?:site|ext|host|path|query|re):|(?i:query\s+has)\b|[a-z]+(?=\s+[<>]|[<>]=?\s)"
)
_RUN = re.compile(rb"([^\0])\1*")


def tokens_of(document: Document) -> dict[str, list[Token]]:
    """Give each file's tokens, by painting the spans on a canvas of one byte per character."""
    canvases = {
        each: bytearray(len(each.text))
        for each in document.sources
        if len(each.text) <= _MAX_LENGTH
    }
    for span, colour in _coloured(document):
        if span.is_written and (canvas := canvases.get(span.source)):
            canvas[span.start : span.stop] = bytes([_COLOURS.index(colour)]) * (
                span.stop - span.start
            )
    return {source.name: list(_runs(source, canvas)) for source, canvas in canvases.items()}


def _coloured(document: Document) -> Iterator[tuple[Span, str]]:
    """Yield each span with its colour. A later span covers an earlier one."""
    roots = {id(each.node): each.node for each in (document.chosen, *document.filters)}
    nodes = [node for root in roots.values() for node in nodes_in(root)]
    has_expressions = FORMATS[document.format].has_expressions
    regions = []
    if document.format == EXPRESSION.name:
        regions = [source.whole for source in document.sources[:1]]
    elif has_expressions:
        regions = [n.span for n in nodes if isinstance(n, And | Or | Not) and n.span.is_written]
    for region in regions:
        yield from ((span, "operator") for span in region.matches(_OPERATOR))
    for node in nodes:
        if isinstance(node, Operand):
            yield node.span, "pattern"
            if has_expressions and (term := _TERM.match(node.span.text)):
                yield node.span.part(0, term.end()), "term"
    for rule in (rule for node in nodes if isinstance(node, FirstMatch) for rule in node.rules):
        if rule.span.is_written:
            is_signed = rule.span.text.startswith(("+", "-"))
            yield (
                rule.span.part(0, 1) if is_signed else rule.span,
                "accept" if rule.accept else "reject",
            )
    yield from ((span, "comment") for span in document.comments)


def _runs(source: Source, canvas: bytearray) -> Iterator[Token]:
    for run in _RUN.finditer(canvas):
        for piece in Span(source, *run.span()).lines():
            yield piece.line, piece.column, piece.stop - piece.start, _COLOURS[run[0][0]]
