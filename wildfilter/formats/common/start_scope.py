"""Joins the scheme, host and folder that a start URL implies into one regex without lookahead."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import Prover, Undecided, differing
from wildfilter.engine.rewriting.logic import as_boolean, both, disjuncts, either, push_not
from wildfilter.formats.base import WriteOptions
from wildfilter.model import nodes
from wildfilter.model.as_regex import FINAL_DOT, path_tree, url_tree
from wildfilter.model.comments import rule_spans
from wildfilter.model.nodes import Assumption, Node, Not, Operand, Regex
from wildfilter.model.url_forms import UrlForm
from wildfilter.regexes import tree as rx
from wildfilter.regexes.dialects.java_reader import read_java

_MAX_OPERANDS = 300
_SLASH = rx.Text("/")


def with_start_scope(node: Node, form: UrlForm, options: WriteOptions) -> Node:
    """Shorten a crawl's filter for a target of this form, if the result is proved to be equal."""
    operands = list(nodes.operands_in(node))
    if not options.start_urls or len(operands) > _MAX_OPERANDS or not any(map(_is_host, operands)):
        return node
    prover, old = Prover(budgets.SEARCH), push_not(as_boolean(node))
    # Only a crawler that normalises its URLs makes a test needless.
    assumed = [form.assumption] if form.assumption else []
    given = assumed if form.has_path else []
    with suppress(Undecided):
        for scheme in map(read_java, ("^https://", "^https?://")):
            if not prover.find(old, Not(Operand(Regex(scheme))), assumptions=options.limits):
                short = replace(form, scheme=scheme, host_end=_SLASH, has_lower_case_host=True)
                new = _without_implied(_joined(old, short, prover), prover, given)
                if not prover.find(differing(old, new), assumptions=[*options.limits, *assumed]):
                    return new
    return node


def _is_host(operand: Operand) -> bool:
    """Spot a reader's own test of a host: a name, or a regex that ends with the authority."""
    if isinstance(operand.test, Regex) and not operand.span.is_written:
        return operand.view == nodes.URL and rx.items_of(operand.test.tree)[-1:] == (_SLASH,)
    return operand.view == nodes.HOST and isinstance(operand.test, nodes.Glob)


def _host_tree(host: Operand, form: UrlForm) -> rx.Tree:
    """Build the host's tree. A crawler that normalises its URLs leaves no final dot."""
    items = rx.items_of(url_tree(host, form))
    return rx.seq(*[each for each in items if each != FINAL_DOT or not form.has_path])


def _joined(node: Node, form: UrlForm, prover: Prover) -> Node:
    match node:
        case Operand() if _is_host(node):
            return replace(node, test=Regex(_host_tree(node, form)), view=nodes.URL)
        case nodes.Or(children):
            return either(_joined(each, form, prover) for each in children)
        case nodes.And(children):
            for host, other in permutations(children, 2):
                if isinstance(host, Operand) and _is_host(host):
                    ways = [_on_host(host, each, form, prover) for each in disjuncts(other)]
                    if all(ways):
                        rest = (each for each in children if each not in (host, other))
                        return both([either(filter(None, ways)), *rest])
            return both(_joined(each, form, prover) for each in children)
    return node


def _on_host(host: Operand, test: Node, form: UrlForm, prover: Prover) -> Node | None:
    """Say "this host and this test" with one operand, or return None."""
    if not isinstance(test, Operand):
        return None
    if test.view != nodes.PATH:
        return None if prover.find(test, Not(host)) else test
    tree = rx.seq(*rx.items_of(_host_tree(host, form))[:-1], path_tree(test, form))
    label = " and ".join(each.label or each.span.text for each in (host, test))
    return Operand(Regex(tree), nodes.URL, test.span.holding(label), label)


def _without_implied(node: Node, prover: Prover, given: Sequence[Assumption]) -> Node:
    """Drop each of a reader's own tests that its neighbours make needless."""
    if not isinstance(node, nodes.And | nodes.Or):
        return node
    join = both if isinstance(node, nodes.And) else either
    parts = [_without_implied(each, prover, given) for each in node.children]
    for part in [each for each in parts if not any(rule_spans(each))]:
        others = [each for each in parts if each is not part]
        if not prover.find(differing(join(parts), join(others)), assumptions=given):
            parts = others
    return join(parts)
