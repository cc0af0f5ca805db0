"""Turns a rule list into the expression that a person would write."""

from dataclasses import dataclass, replace

from wildfilter.learning.beam import Condition, RuleList
from wildfilter.learning.candidates import operand_of
from wildfilter.model.nodes import Node, Not, all_of, any_of, negation
from wildfilter.model.terms import Bound


@dataclass(frozen=True, slots=True)
class _Group:
    """Parts that are joined by `or`, or else by `and`."""

    is_or: bool
    parts: tuple["Condition | _Group", ...]


def formula_of(found: RuleList) -> Node:
    """Write an accepting rule as `rule or rest`, and a rejecting one as `not rule and rest`."""
    rest: Condition | _Group = _Group(not found.default, ())  # an empty `and` is true
    for accept, conditions in reversed(found.rules):
        parts = [each._replace(is_negated=each.is_negated == accept) for each in conditions]
        rest = _joined(accept, [_joined(not accept, [*parts]), rest])
    return _node(rest)


def _joined(is_or: bool, parts: list[Condition | _Group]) -> Condition | _Group:
    """Join the parts, making one list of `site:a or site:b`, or of `not site:a and not site:b`."""
    lists: dict[str, Condition] = {}
    others = []
    for outer in parts:
        for part in outer.parts if isinstance(outer, _Group) and outer.is_or == is_or else [outer]:
            if isinstance(part, _Group) or part.is_negated == is_or or not part.listed[0].kind.term:
                others.append(part)
            else:
                term = part.listed[0].kind.term
                earlier = lists[term].listed if term in lists else ()
                lists[term] = part._replace(listed=earlier + part.listed)
    merged = (*lists.values(), *others)
    return merged[0] if len(merged) == 1 else _Group(is_or, merged)


def _node(part: Condition | _Group) -> Node:
    if isinstance(part, Condition):
        operand = operand_of(part.listed)
        if part.is_negated and isinstance(operand.test, Bound):
            return replace(operand, test=replace(operand.test, comparison="<="))
        return Not(operand) if part.is_negated else operand
    # `a and not b` reads better than `not b and a`, and `not (a and b)` than `not a or not b`.
    nodes = sorted(map(_node, part.parts), key=lambda node: isinstance(node, Not))
    if part.is_or and nodes and isinstance(nodes[0], Not):
        return Not(all_of(map(negation, nodes)))
    return any_of(nodes) if part.is_or else all_of(nodes)
