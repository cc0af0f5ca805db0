"""Turns another program's rules into the nodes of an expression, in the order of their file."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from wildfilter.base.source import Source, Span
from wildfilter.engine.proving.coverage import without_absorbed
from wildfilter.engine.rewriting.logic import (
    as_boolean,
    as_formula,
    both,
    deciding_rules,
    disjuncts,
    either,
)
from wildfilter.engine.rewriting.rule_lists import merge_lists
from wildfilter.formats.expression.wildcards import with_wildcards
from wildfilter.model import nodes
from wildfilter.model.comments import by_source, count_before
from wildfilter.model.nodes import Node


def imported(node: Node, comments: Sequence[Span]) -> tuple[Node, list[Span]]:
    """Rewrite the node without rule lists, and make a comment of each rule that has no effect."""
    places = by_source(comments)
    left_out: list[Span] = []

    def convert(node: Node) -> Node:
        match node:
            case nodes.FirstMatch():
                rules, idle = deciding_rules(
                    map(_located, with_wildcards(node.rules)), node.default
                )
                rules, absorbed = without_absorbed(rules)
                left_out.extend(rule.span for rule in idle + absorbed if rule.span.is_written)
                rules = list(_merged(rules, places))
                if node.winner == "longest":  # sorted by length, so nesting would help no reader
                    return as_boolean(nodes.FirstMatch(tuple(rules), False))
                return as_formula(rules, nested=True)
            case nodes.Named(_, child):
                return convert(child)
            case nodes.Not(child):
                return nodes.negation(convert(child))
            case nodes.And(children):
                return both(map(convert, children))
            case nodes.Or(children):
                return either(map(convert, children))
        return node

    result = _sorted(convert(node))
    kept = {(each.span.source, each.span.start) for each in nodes.operands_in(result)}
    gone = (span for span in dict.fromkeys(left_out) if (span.source, span.start) not in kept)
    return result, [span.holding(f"# no effect: {span.text}") for span in gone]


def _located(rule: nodes.Rule) -> nodes.Rule:
    """Give the rule's span to each operand that has none of its own."""
    when = nodes.map_operands(
        rule.when, lambda each: each if each.span.is_written else replace(each, span=rule.span)
    )
    return replace(rule, when=when)


def _merged(rules: list[nodes.Rule], comments: dict[Source, list[Span]]) -> Iterator[nodes.Rule]:
    """Merge neighbouring `site:` rules, and likewise `ext:`, unless a comment parts them."""

    def kind(rule: nodes.Rule) -> object:
        test = rule.when
        if not isinstance(test, nodes.Operand) or not isinstance(test.test, nodes.Site | nodes.Ext):
            return None
        span = test.span
        own = comments.get(span.source, []) if span.is_written else []
        ends = (span.start, span.source.line(span.line).stop) if own else ()
        between = [count_before(own, end) for end in ends]
        return rule.accept, type(test.test), test.view, span.source, between

    for key, group in groupby(rules, kind):
        run = list(group)
        if key:
            run = [replace(run[0], when=either(rule.when for rule in run))]
        for rule in run:
            yield replace(rule, when=either(merge_lists(list(disjuncts(rule.when)))))


def _sorted(node: Node) -> Node:
    """Put the children of each `and` and `or` in the order in which they were written."""
    if isinstance(node, nodes.Not):
        return nodes.Not(_sorted(node.child))
    if not isinstance(node, nodes.And | nodes.Or):
        return node
    children = [_sorted(child) for child in node.children]
    places = {at: span for at, child in enumerate(children) if (span := _place(child))}
    if len({span.source for span in places.values()}) == 1:
        in_turn = iter(sorted(places, key=lambda at: places[at].start))
        children = [children[next(in_turn) if at in places else at] for at in range(len(children))]
    return type(node)(tuple(children))


def _place(node: Node) -> Span | None:
    return next((each.span for each in nodes.operands_in(node) if each.span.is_written), None)
