"""Reads the short regexes of an export as terms again, which they equal on well-formed URLs.

An import gives its reader the terms back, and in a proof they cancel against the original's.
"""

from dataclasses import replace
from itertools import pairwise

from wildfilter.engine.rewriting.recover import recover_tree
from wildfilter.model.as_regex import site_and_folder
from wildfilter.model.nodes import (
    HOST,
    URL,
    Assumption,
    Node,
    Operand,
    Regex,
    Site,
    map_operands,
    operands_in,
)
from wildfilter.model.url_forms import WELL_FORMED, WELL_FORMED_URLS, UrlForm
from wildfilter.regexes.simplify import canonical
from wildfilter.regexes.tree import Text, items_of, walk

_SCHEME = items_of(WELL_FORMED.scheme)[1]


def short_form_assumptions(node: Node) -> tuple[Assumption, ...]:
    """Return the assumption under which the node's short forms are exact, if it has any."""
    return (WELL_FORMED_URLS,) if any(map(_has_short_form, operands_in(node))) else ()


def with_terms(node: Node) -> Node:
    """Replace each short form by its term. The result agrees with the node on well-formed URLs."""
    return map_operands(node, _as_terms) if short_form_assumptions(node) else node


def with_sites(node: Node, form: UrlForm) -> Node:
    """Replace each regex for a whole site by its term. The two agree on URLs of the form."""

    def as_site(operand: Operand) -> Node:
        if isinstance(operand.test, Regex) and operand.view == URL:
            match site_and_folder(canonical(operand.test.tree), form):
                case names, "/" if form.has_path:
                    return Operand(Site(names), HOST, operand.span)
        return operand

    return map_operands(node, as_site)


def _has_short_form(operand: Operand) -> bool:
    """Return whether the operand's regex starts a URL as a short form does, at any place."""
    if not isinstance(operand.test, Regex):
        return False
    pairs = (pair for tree in walk(operand.test.tree) for pair in pairwise(items_of(tree)))
    return any(
        first == _SCHEME and isinstance(second, Text) and second.text.startswith("://")
        for first, second in pairs
    )


def _as_terms(operand: Operand) -> Node:
    if not (isinstance(operand.test, Regex) and operand.view == URL and _has_short_form(operand)):
        return operand
    node = recover_tree(canonical(operand.test.tree), WELL_FORMED)
    if all(each.view == URL for each in operands_in(node)):
        return operand  # it holds no term, so it stays as its author wrote it
    return map_operands(node, lambda term: replace(term, span=operand.span))
