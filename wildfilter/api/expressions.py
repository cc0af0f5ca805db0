"""Turns what a caller gives to `add` or `tidy` into the documents of expressions."""

from collections.abc import Iterator
from pathlib import Path

from wildfilter.api.filter import Filter, documents_of, node_of
from wildfilter.base.source import Source
from wildfilter.engine.rewriting.logic import conjuncts, disjuncts
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.documents import read_text
from wildfilter.formats.registry import EXPRESSION
from wildfilter.formats.writing import write
from wildfilter.model.document import Document, Options, raise_errors
from wildfilter.model.nodes import Node, Not, Operand


def read_expression(source: Source, options: Options, folder: Path | None = Path()) -> Document:
    """Read an expression, and raise its errors. Its lists are looked for in the folder."""
    names = {each.name for each in EXPRESSION.read_options}
    own = {name: value for name, value in options.items() if name in names}
    document = read_text(source, EXPRESSION.name, own, folder)
    raise_errors(document)
    return document


def whole_document(scope: Filter) -> Document | None:
    """Return the document whose text is the filter. A combination has none, nor has `sites()`."""
    match documents_of(scope):
        case [document] if document.node is node_of(scope):
            is_list = document.format == EXPRESSION.name and (
                document.node.span.source is not document.sources[0]
            )
            return None if is_list else document
    return None


def expression_of(scope: Filter, target: Options) -> Document:
    """Return the filter's own expression, or else write one that needs no option.

    An expression that ignores case is kept only for a `target` that is read in the same way.
    """
    own = whole_document(scope)
    fits = own and (target.get("ignore_case") or not own.options.get("ignore_case"))
    if own and own.format == EXPRESSION.name and fits:
        return own
    options = WriteOptions({}, documents_of(scope), Path())
    text = write(node_of(scope), EXPRESSION.name, options).text
    return read_expression(Source("<expression>", text), {})


def exclusions_of(required: Document) -> Iterator[Document]:
    """Split what an expression rejects into an expression for each rule, under its comments."""
    for node, is_kept in _rules(required.node):
        span = node.span
        comments = (
            each.span.text.strip()
            for each in required.attached
            if each.rule
            and each.rule.source is span.source
            and span.start <= each.rule.start < span.stop
            and not span.start <= each.span.start < span.stop
        )
        code = span.text
        if is_kept:
            code = f"not {code}" if isinstance(node, Operand) else f"not ({code})"
        source = Source(span.source.name, "\n".join([*comments, code]))
        yield read_expression(source, required.options, required.folder)


def _rules(node: Node) -> Iterator[tuple[Node, bool]]:
    """Yield each condition of an expression, and whether an accepted URL has to match it."""
    for each in conjuncts(node):
        if isinstance(each, Not):
            yield from ((part, False) for part in disjuncts(each.child))
        else:
            yield each, True
