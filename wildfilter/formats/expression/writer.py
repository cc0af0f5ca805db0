"""Writes any filter as an expression."""

import re
from collections.abc import Sequence

from wildfilter.base.edits import TextEdit, edited, replace_span
from wildfilter.base.source import Span
from wildfilter.engine.rewriting.combined import check_regexes
from wildfilter.engine.rewriting.short_forms import short_form_assumptions, with_terms
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.rule_comments import comments_in
from wildfilter.formats.expression.imports import imported
from wildfilter.formats.expression.paragraphs import lay_out
from wildfilter.formats.registry import EXPRESSION
from wildfilter.language.printer import print_expression
from wildfilter.model.comments import Comment
from wildfilter.model.document import Document
from wildfilter.model.nodes import FirstMatch, Node, nodes_in, operands_in


def write(node: Node, options: WriteOptions) -> Writing:
    for document in options.documents:
        has_more = document.comments or len(document.sources) > 1
        if document.format == EXPRESSION.name and has_more and document.node == node:
            return Writing(_as_written(document, options))
    # Only a crawler's file can be an export. A regex in an expression stays exact on any string.
    is_import = any(isinstance(each, FirstMatch) for each in nodes_in(node))
    if assumptions := short_form_assumptions(node) if is_import else ():
        node = with_terms(node)
    if any(each.comments or each.format != EXPRESSION.name for each in options.documents):
        return Writing(as_expression(node, comments_in(node, options.documents)), assumptions)
    node, _ = imported(node, ())
    check_regexes(node)
    return Writing(print_expression(node) + "\n", assumptions)


def as_expression(node: Node, comments: Sequence[Comment], remarks: Sequence[Span] = ()) -> str:
    """Write a `.wf` file for a node whose operands are in the language's own views.

    Each of the `remarks` is the span of a rule that was left out, holding a comment that says why.
    """
    node, left_out = imported(node, [*(each.span for each in comments), *remarks])
    check_regexes(node)
    stand_ins = (Comment(span, "above") for span in [*remarks, *left_out])
    layout = lay_out([operand.span for operand in operands_in(node)], [*comments, *stand_ins])
    lines = [*layout.header, print_expression(node, layout.margins), *layout.footer]
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"


def _as_written(document: Document, options: WriteOptions) -> str:
    """Return the author's own text, respelling only operands that would change meaning there."""
    finds_its_lists = bool(
        document.folder and options.folder and document.folder.resolve() == options.folder.resolve()
    )
    edits: list[TextEdit] = []
    for operand in operands_in(document.node):
        span = operand.span
        is_site = span.text.startswith("site:")
        needs_its_list = is_site and "@" in span.text and not finds_its_lists
        if needs_its_list or (document.options.get("ignore_case") and not is_site):
            inside = [
                f"{comment.text}\n"
                for comment in document.comments
                if span.start < comment.start < span.stop
            ]
            edits.append(replace_span(span, "".join(inside) + print_expression(operand)))
    source = document.sources[0]
    text = edited(source, edits)
    return text if text.endswith(("\n", "\r")) else text + source.line_end
