"""Boolean rewrites, and rule lists as expressions."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from os.path import commonprefix
from typing import NamedTuple

from wildfilter.base.source import NOWHERE
from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.regexes.simplify import literal_start

_MAX_GROWTH = 3  # of the flat form, before a rule list is halved
_MAX_COMPARISONS = 200  # for each rule, likewise
_MAX_LEVELS = 32  # leaves room under the language's limit for halving, and for the rules' tests
_MAX_START = 100  # characters of a test's fixed start that are compared


class _Run(NamedTuple):
    """Neighbouring rules with one verdict."""

    accept: bool
    tests: list[Node]


def conjuncts(node: Node) -> tuple[Node, ...]:
    """List the nodes that, joined with `and`, make this one."""
    if isinstance(node, nodes.And):
        return node.children
    return () if node == nodes.Const(True) else (node,)


def disjuncts(node: Node) -> tuple[Node, ...]:
    """List the nodes that, joined with `or`, make this one."""
    if isinstance(node, nodes.Or):
        return node.children
    return () if node == nodes.Const(False) else (node,)


def both(parts: Iterable[Node]) -> Node:
    """Join the nodes with `and`, folding constants away."""
    return _folded(nodes.all_of, parts, False)


def either(parts: Iterable[Node]) -> Node:
    """Join the nodes with `or`, folding constants away."""
    return _folded(nodes.any_of, parts, True)


def _folded(join: Callable[[list[Node]], Node], parts: Iterable[Node], decisive: bool) -> Node:
    kept: list[Node] = []
    for node in parts:
        if not isinstance(node, nodes.Const):
            kept.append(node)
        elif node.value == decisive:
            return node
    return join(kept)


def signed_operands(
    node: Node, is_accepting: bool = True, is_in_rule: bool = False
) -> Iterator[tuple[nodes.Operand, bool, bool]]:
    """Yield each operand, whether its match counts for a URL, and whether it is in a rule."""
    if isinstance(node, nodes.Operand):
        yield node, is_accepting, is_in_rule
    elif isinstance(node, nodes.FirstMatch):
        for rule in node.rules:
            yield from signed_operands(rule.when, is_accepting == rule.accept, True)
    else:
        is_accepting = is_accepting != isinstance(node, nodes.Not)
        for child in nodes.children_of(node):
            yield from signed_operands(child, is_accepting, is_in_rule)


def push_not(node: Node, negate: bool = False) -> Node:
    """Move each `not` down to the operands, and drop names and constants. Rule lists stay."""
    match node:
        case nodes.Not(child):
            return push_not(child, not negate)
        case nodes.Named(_, child):
            return push_not(child, negate)
        case nodes.And(children) | nodes.Or(children):
            join = both if isinstance(node, nodes.And) != negate else either
            return join([push_not(child, negate) for child in children])
        case nodes.FirstMatch(rules, default) if negate:
            flipped = tuple(replace(rule, accept=not rule.accept) for rule in rules)
            return replace(node, rules=flipped, default=not default)
    return nodes.negation(node) if negate else node


def as_boolean(node: Node) -> Node:
    """Rewrite the node with only `and`, `or`, `not` and operands, or else as one constant."""
    match node:
        case nodes.Not(child):
            return nodes.negation(as_boolean(child))
        case nodes.Named(_, child):
            return as_boolean(child)
        case nodes.And(children):
            return both([as_boolean(child) for child in children])
        case nodes.Or(children):
            return either([as_boolean(child) for child in children])
        case nodes.FirstMatch(rules, default):
            tests = [nodes.Rule(rule.accept, as_boolean(rule.when)) for rule in rules]
            return as_formula(deciding_rules(tests, default)[0])
    return node


def cut_at_catch_all(
    rules: Iterable[nodes.Rule], default: bool, is_catch_all: Callable[[Node], bool]
) -> tuple[list[nodes.Rule], nodes.Rule, list[nodes.Rule]]:
    """Split a list into the rules above its first catch-all, that rule, and the rules below it.

    The default counts as a last rule. Rules that are constantly false are dropped.
    """
    rules = [
        *(rule for rule in rules if rule.when != nodes.Const(False)),
        nodes.Rule(default, nodes.Const(True)),
    ]
    at = next(at for at, rule in enumerate(rules) if is_catch_all(rule.when))
    return rules[:at], rules[at], rules[at + 1 :]


def deciding_rules(
    rules: Iterable[nodes.Rule], default: bool
) -> tuple[list[nodes.Rule], list[nodes.Rule]]:
    """Split a list into the rules that matter if the default is to reject, and the idle ones.

    A rule is idle if it stands after a catch-all, or just before one with the same verdict.
    """
    above, last, below = cut_at_catch_all(rules, default, lambda test: test == nodes.Const(True))
    end = len(above)
    while end and above[end - 1].accept == last.accept:
        end -= 1
    return [*above[:end], last] if last.accept else above[:end], [*above[end:], *below]


def as_formula(rules: Sequence[nodes.Rule], *, nested: bool = False) -> Node:
    """Say with `and`, `or` and `not` what the rules accept. The default is to reject.

    The flat form, `(B or D and not C) and not A`, suits other programs' lists. The `nested` form,
    `not A and (B or not C and D)`, suits people, since it names each rule once and in its order.
    Where a form would grow too large or too deep, the second half of the rules repeats the
    exclusions of the first.
    """
    if not any(rule.accept for rule in rules):
        return nodes.Const(False)
    runs = [
        _Run(accept, [rule.when for rule in run])
        for accept, run in groupby(rules, lambda rule: rule.accept)
    ]
    opening = [] if runs[0].accept else runs.pop(0).tests  # these exclusions apply to all the rest
    if nested:
        accepted = _nested(runs, _last_overlaps(runs), range(len(runs)), _MAX_LEVELS)
    else:
        accepted = _flat(runs, len(rules))
    if accepted is None:
        rest = rules[len(opening) :]
        first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        rejected = either(rule.when for rule in first if not rule.accept)
        if nested:  # a copy has no place in the file, so that no comment is attached to it
            rejected = nodes.map_operands(rejected, lambda operand: replace(operand, span=NOWHERE))
        later = both([nodes.negation(rejected), as_formula(second, nested=nested)])
        accepted = either([as_formula(first, nested=nested), later])
    if nested:
        return both([*map(nodes.negation, opening), accepted])
    required = [nodes.negation(test) for test in opening if isinstance(test, nodes.Not)]
    excluded = [test for test in opening if not isinstance(test, nodes.Not)]
    return both([*required, accepted, nodes.negation(either(excluded))])


def _flat(runs: list[_Run], size: int) -> Node | None:
    """Join the accepting runs, each less the earlier exclusions that can overlap it.

    Give None if that would be too large or too slow for a list of `size` rules.
    """
    room, comparisons = _MAX_GROWTH * size, _MAX_COMPARISONS * size
    earlier: list[tuple[str, Node]] = []
    terms = []
    for accept, tests in runs:
        if not accept:
            earlier += [(start_of(test), test) for test in tests]
            continue
        accepted = either(tests)
        start = start_of(accepted) if earlier else ""
        overlapping = [test for s, test in earlier if not starts_clash(s, start)]
        room, comparisons = room - len(overlapping), comparisons - len(earlier)
        if min(room, comparisons) < 0:
            return None
        terms.append(both([accepted, nodes.negation(either(overlapping))]))
    return either(terms)


def _nested(runs: list[_Run], overlaps: list[int], part: range, levels: int) -> Node | None:
    """Put each exclusion around only the runs that it can affect. None if that is too deep."""
    if not levels:
        return None
    choices: list[Node] = []
    at = part.start
    while at < part.stop:
        last = at
        if runs[at].accept:
            choices += runs[at].tests
        else:
            scanned = at
            while scanned <= last:
                last = min(max(last, overlaps[scanned]), part.stop - 1)
                scanned += 1
            if (rest := _nested(runs, overlaps, range(at + 1, last + 1), levels - 1)) is None:
                return None
            choices.append(both([*map(nodes.negation, runs[at].tests), rest]))
        at = last + 1
    return either(choices) if choices else nodes.Const(False)


def _last_overlaps(runs: list[_Run]) -> list[int]:
    """Find for each rejecting run the last accepting run that may overlap it, or else the next.

    Two tests share no URL unless the fixed start of one begins with that of the other.
    """
    starts = [[start_of(test)[:_MAX_START] for test in run.tests] for run in runs]
    last_equal: dict[str, int] = {}
    last_longer: dict[str, int] = {}
    for at, run in enumerate(runs):
        if run.accept:
            for start in starts[at]:
                last_equal[start] = at
                last_longer.update(dict.fromkeys(_prefixes(start), at))

    def last_overlap(start: str) -> int:
        return max(last_longer.get(start, 0), *(last_equal.get(p, 0) for p in _prefixes(start)))

    return [
        at if run.accept else max(at + 1, *map(last_overlap, starts[at]))
        for at, run in enumerate(runs)
    ]


def _prefixes(text: str) -> list[str]:
    return [text[:length] for length in range(len(text) + 1)]


def start_of(node: Node) -> str:
    """Find the text that every URL that the node matches starts with."""
    match node:
        case nodes.Operand(nodes.Glob([str(start), *_], False), view) if view == nodes.URL:
            return start
        case nodes.Operand(nodes.Regex(tree), view) if view == nodes.URL:
            return literal_start(tree)
        case nodes.Or(children):
            return commonprefix([start_of(child) for child in children])  # noqa: RUF071
        case nodes.And(children):
            return max([start_of(child) for child in children], key=len)
    return ""


def starts_clash(start: str, other: str) -> bool:
    """Return whether no text can start with both."""
    return not (start.startswith(other) or other.startswith(start))


def map_rule_lists(node: Node, change: Callable[[nodes.FirstMatch], Iterable[nodes.Rule]]) -> Node:
    """Give each rule list in the filter the rules that `change` makes of it."""
    match node:
        case nodes.FirstMatch():
            return replace(node, rules=tuple(change(node)))
        case nodes.And(children) | nodes.Or(children):
            return replace(node, children=tuple(map_rule_lists(each, change) for each in children))
        case nodes.Not(child) | nodes.Named(_, child):
            return replace(node, child=map_rule_lists(child, change))
    return node


def in_written_order(listing: nodes.FirstMatch) -> Iterable[nodes.Rule]:
    """Where the last rule wins, put neighbours with one verdict back in the order of their file."""
    if listing.winner != "last":
        return listing.rules
    runs = groupby(listing.rules, lambda rule: (rule.accept, rule.span.source))
    return (rule for _, run in runs for rule in sorted(run, key=lambda rule: rule.span.start))
