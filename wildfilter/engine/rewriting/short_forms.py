"""Reads the short regexes of an export as terms again, which they equal on well-formed URLs.

An import gives its reader the terms back, and in a proof they cancel against the original's.
"""

from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from wildfilter.base.errors import Inexpressible
from wildfilter.engine.rewriting.recover import recover_tree
from wildfilter.model.as_regex import url_tree
from wildfilter.model.nodes import (
    QUERY,
    URL,
    Assumption,
    Node,
    Operand,
    Regex,
    Term,
    map_operands,
    operands_in,
)
from wildfilter.model.url_forms import WELL_FORMED, WELL_FORMED_URLS, UrlForm
from wildfilter.regexes.simplify import canonical
from wildfilter.regexes.tree import Text, items_of, walk


def short_form_assumptions(node: Node) -> tuple[Assumption, ...]:
    """Return the assumption under which the node's short forms are exact, if it has any."""
    return (WELL_FORMED_URLS,) if any(map(_has_short_form, operands_in(node))) else ()


def with_terms(node: Node, form: UrlForm = WELL_FORMED) -> Node:
    """Replace each short form by its term. The result agrees with the node on URLs of the form."""
    if not any(_has_short_form(each, form) for each in operands_in(node)):
        return node
    return map_operands(node, lambda operand: _as_terms(operand, form))


def for_proof(node: Node, form: UrlForm = WELL_FORMED) -> Node:
    """Spell the node so that it cancels against its export, on URLs of the form.

    Short forms become terms. A term on the query has no short form, so it becomes its regex.
    """
    return map_operands(with_terms(node, form), _query_as_regex)


def _query_as_regex(operand: Operand) -> Node:
    if isinstance(operand.test, Term):
        with suppress(Inexpressible):  # then no export holds it
            node = operand.test.expansion(operand.span)
            if all(each.view == QUERY for each in operands_in(node)):
                return map_operands(node, lambda e: Operand(Regex(url_tree(e)), URL, e.span))
    return operand


def _has_short_form(operand: Operand, form: UrlForm = WELL_FORMED) -> bool:
    """Return whether the operand's regex starts a URL as a short form does, at any place."""
    if not isinstance(operand.test, Regex):
        return False
    scheme = items_of(form.scheme)[-2]
    pairs = (pair for tree in walk(operand.test.tree) for pair in pairwise(items_of(tree)))
    return any(
        first == scheme and isinstance(second, Text) and second.text.startswith("://")
        for first, second in pairs
    )


def _as_terms(operand: Operand, form: UrlForm) -> Node:
    test = operand.test
    if not (isinstance(test, Regex) and operand.view == URL and _has_short_form(operand, form)):
        return operand
    node = recover_tree(canonical(test.tree), form)
    if all(each.view == URL for each in operands_in(node)):
        return operand  # it holds no term, so it stays as its author wrote it
    return map_operands(node, lambda term: replace(term, span=operand.span))
