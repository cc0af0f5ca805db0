"""A further clause for an expression, or further names for one of its `site:` lists."""

import re

from wildfilter.base.edits import TextEdit, replace_span
from wildfilter.base.source import Source, Span
from wildfilter.engine.rewriting.logic import conjuncts, disjuncts
from wildfilter.formats.adding import Addition
from wildfilter.formats.expression.clause import clause, code_of, is_bare, seen_from
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node, Not, Operand, Or

_WIDTH = 100
_REST_OF_LINE = re.compile(r"[^\r\n]*")
_BARE_SITES = re.compile(r'site:(?!i?")')


def add(document: Document, addition: Addition) -> list[TextEdit]:
    """Extend an expression. A lone `*` gives way to the first thing that is blocked."""
    code = code_of(document)
    if code.text == "*" and not document.comments and not addition.accept:
        new = seen_from(addition.expression, document.folder)
        return [replace_span(code, clause(new, accept=False, alone=True))]
    return extended(document, addition, on_one_line=False)


def extended(document: Document, addition: Addition, on_one_line: bool) -> list[TextEdit]:
    """Extend an expression by insertions. With `on_one_line`, only a comment breaks a line."""
    source, code = document.sources[0], code_of(document)
    new = seen_from(addition.expression, document.folder)
    if _is_site_list(new.node) and not new.comments and (listed := _site_list(document, addition)):
        names = new.node.span.text.removeprefix("site:")
        is_full = len(source.line(source.position(listed.stop)[0]).text) + len(names) >= _WIDTH
        gap = "\n  " if is_full and not on_one_line else ""
        return [_insertion(source, listed.stop, f",{gap}{names}")]
    edits = []
    if not addition.accept and isinstance(document.node, Or) and is_bare(document):
        edits = [_insertion(source, code.start, "("), _insertion(source, code.stop, ")")]
    text = clause(new, addition.accept)
    if on_one_line and not new.comments and "\n" not in text:
        return [*edits, _insertion(source, code.stop, f" {text}")]
    line_end = code.stop + len(_rest_of_line(code))
    return [*edits, _insertion(source, line_end, f"\n{text}")]


def _site_list(document: Document, addition: Addition) -> Span | None:
    """Find the last list that always gives this verdict, and has no comment beside it."""
    if addition.accept:
        deciding = list(disjuncts(document.node))
    else:
        excluded = (each.child for each in conjuncts(document.node) if isinstance(each, Not))
        deciding = [node for each in excluded for node in disjuncts(each)]
    lists = [node.span for node in deciding if _is_site_list(node)]
    return next((span for span in reversed(lists) if "#" not in _rest_of_line(span)), None)


def _is_site_list(node: Node) -> bool:
    return isinstance(node, Operand) and bool(_BARE_SITES.match(node.span.text))


def _rest_of_line(span: Span) -> str:
    found = _REST_OF_LINE.match(span.source.text, span.stop)
    assert found
    return found[0]


def _insertion(source: Source, offset: int, text: str) -> TextEdit:
    return replace_span(source.span_at(offset, 0), text)
