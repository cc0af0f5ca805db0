"""From a finding's line and column back to the text, operand or rule that it is about."""

from collections.abc import Iterator

from wildfilter.base.findings import Finding
from wildfilter.base.source import BOM, Span
from wildfilter.model.document import Document
from wildfilter.model.nodes import And, FirstMatch, Not, Operand, Or, nodes_in

#: A rule, or an operand of `and` or `or`: what holds it, and its index there.
Member = tuple[FirstMatch | And | Or, int]


class Places:
    def __init__(self, document: Document) -> None:
        self._sources = {source.name: source for source in document.sources}
        self._operands: dict[tuple[str, int], list[Operand]] = {}
        self._members: dict[tuple[str, int, int], Member] = {}
        for each in (document.chosen, *document.filters):
            for node in nodes_in(each.node):
                if isinstance(node, Operand):
                    line = (node.span.source.name, node.span.line)
                    self._operands.setdefault(line, []).append(node)
                elif isinstance(node, FirstMatch | And | Or):
                    for at, span in _members(node):
                        place = (span.source.name, span.line, span.column)
                        self._members.setdefault(place, (node, at))

    def operand(self, found: Finding) -> Operand | None:
        """The operand at the finding's place, which may lie inside it."""
        for each in self._operands.get((found.source, found.line), []):
            if 0 <= found.column - each.span.column < each.span.stop - each.span.start:
                return each
        return None

    def member(self, found: Finding) -> Member | None:
        return self._members.get((found.source, found.line, found.column))

    def span(self, found: Finding) -> Span | None:
        """None for a finding that is about no text in particular."""
        source = self._sources.get(found.source)
        if source is None or found.span.start == found.span.stop:
            return None
        if not 0 <= found.line - source.first_line < source.line_count:
            return None
        line = source.line(found.line)
        if line.text.startswith(BOM) and found.code != "byte-order-mark":
            line = line.part(1)
        span = source.span_at(line.start + found.column - 1, found.span.stop - found.span.start)
        operand = self.operand(found)
        if operand and (operand.span.start, operand.span.stop) == (span.start, span.stop):
            return operand.span  # which knows the escapes in its text
        return span


def _members(group: FirstMatch | And | Or) -> Iterator[tuple[int, Span]]:
    if isinstance(group, FirstMatch):
        yield from enumerate(rule.span for rule in group.rules)
        return
    for at, child in enumerate(group.children):
        if isinstance(operand := child.child if isinstance(child, Not) else child, Operand):
            yield at, operand.span
