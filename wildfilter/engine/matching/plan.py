"""How a filter is best evaluated: its tests grouped by part of the URL, each in its cheapest form.

The per-call matcher, the decider and the matcher for columns all work from plans, so they take the
same shortcuts. A plan gives a node's verdict, but no longer knows which of its operands decided.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from wildfilter.engine.rewriting.recover import as_glob
from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Normalised
from wildfilter.regexes.expand import expand
from wildfilter.regexes.simplify import canonical, for_search
from wildfilter.regexes.tree import Alt, Tree, contains

#: Up to this many prefixes or suffixes are quicker to try one by one than through an index.
MAX_AFFIXES = 40


@dataclass(frozen=True, slots=True)
class TestsByMethod:
    """The tests on one part of the URL, sorted by how they are run."""

    names: list[str] = field(default_factory=list)  # of sites, which are looked up in a set
    #: By string method (equals, startswith or endswith), and by whether case is ignored.
    affixes: dict[tuple[str, bool], list[nodes.Operand]] = field(default_factory=dict)
    others: list[nodes.Operand] = field(default_factory=list)  # wildcards, regexes and terms


@dataclass(frozen=True, eq=False)
class Tests:
    """True if any of the operands, which all have this view, matches."""

    view: nodes.View
    operands: tuple[nodes.Operand, ...]
    printable_ascii: bool  # whether the part is sure to be, which allows more shortcuts

    @cached_property
    def groups(self) -> TestsByMethod:
        groups = TestsByMethod()
        for operand in (simple for each in self.operands for simple in self._simplified(each)):
            if isinstance(test := operand.test, nodes.Site):
                groups.names.extend(test.names)
            elif isinstance(test, nodes.Glob) and (method := string_method(test)):
                groups.affixes.setdefault((method, test.ignore_case), []).append(operand)
            else:
                groups.others.append(operand)
        return groups

    def _simplified(self, operand: nodes.Operand) -> Sequence[nodes.Operand]:
        """Split an operand into alternatives of the cheapest kinds."""
        test, view, span = operand.test, operand.view, operand.span
        if isinstance(test, nodes.Ext):
            return nodes.endings(operand, test)
        if not isinstance(test, nodes.Regex):
            return [operand]
        if not self.printable_ascii:
            return [nodes.Operand(nodes.Regex(for_search(test.tree)), view, span)]
        return [nodes.Operand(each, view, span) for each in _alternatives(canonical(test.tree))]


@dataclass(frozen=True, slots=True)
class All:
    parts: tuple["Plan", ...]


@dataclass(frozen=True, slots=True)
class AnyOf:
    parts: tuple["Plan", ...]


@dataclass(frozen=True, slots=True)
class Negated:
    part: "Plan"


@dataclass(frozen=True, slots=True)
class Choice:
    """The first run that is true gives its verdict. A run is neighbouring rules of one sign."""

    runs: tuple[tuple[bool, "Plan"], ...]
    default: bool


Plan = nodes.Const | Tests | All | AnyOf | Negated | Choice | Normalised


def plan(node: Node, printable_ascii: bool = True) -> Plan:
    """Plan a node. With `printable_ascii`, the plan is exact only for such URLs."""
    match node:
        case nodes.Const():
            return node
        case nodes.Operand():
            return _any_of([node], printable_ascii)
        case Normalised() if node.normaliser.steps:
            return node
        case nodes.Named(_, child):
            return plan(child, printable_ascii)
        case nodes.Not(child):
            return Negated(plan(child, printable_ascii))
        case nodes.Or(children):
            return _any_of(children, printable_ascii)
        case nodes.And(children):
            parts = [
                plan(each, printable_ascii) for each in children if not isinstance(each, nodes.Not)
            ]
            if excluded := [each.child for each in children if isinstance(each, nodes.Not)]:
                parts.append(Negated(_any_of(excluded, printable_ascii)))
            return All(tuple(parts))
        case nodes.FirstMatch(rules, default):
            runs = [
                (accept, _any_of([rule.when for rule in run], printable_ascii))
                for accept, run in groupby(rules, lambda rule: rule.accept)
            ]
            return Choice(tuple(runs), default)


def string_method(pattern: nodes.Glob) -> str | None:
    """Name the string operation that does the pattern's job with its one text, if there is one."""
    match pattern.pieces:
        case [str()]:
            return "equals"
        case [str(), nodes.Wild.RUN]:
            return "startswith"
        case [nodes.Wild.RUN, str()]:
            return "endswith"
    return None


def literals_of(operand: nodes.Operand) -> list[str]:
    """Return the literal pieces of a wildcard pattern."""
    pieces = operand.test.pieces if isinstance(operand.test, nodes.Glob) else ()
    return [piece for piece in pieces if isinstance(piece, str)]


def _any_of(members: Iterable[Node], printable_ascii: bool) -> Plan:
    by_view: dict[nodes.View, list[nodes.Operand]] = {}
    compound: list[Plan] = []
    for node in members:
        for child in node.children if isinstance(node, nodes.Or) else (node,):
            if isinstance(child, nodes.Operand):
                by_view.setdefault(child.view, []).append(child)
            else:
                compound.append(plan(child, printable_ascii))
    tests: list[Plan] = [
        Tests(view, tuple(operands), printable_ascii and view.verbatim)
        for view, operands in by_view.items()
    ]
    parts = tests + compound
    return parts[0] if len(parts) == 1 else AnyOf(tuple(parts))


def _alternatives(tree: Tree) -> Sequence[nodes.Glob | nodes.Regex]:
    """Split a tree into alternatives, if string methods or an index then beat a search."""
    trees = expand(tree) or [tree]
    if len(trees) == 1:
        return [as_glob(trees[0]) or nodes.Regex(tree)]
    ways = [as_glob(way) or nodes.Regex(way) for way in map(canonical, trees)]
    is_long = len(ways) > MAX_AFFIXES and contains(tree, Alt)
    is_simple = all(isinstance(way, nodes.Glob) and _has_one_text(way) for way in ways)
    return ways if is_long or is_simple else [nodes.Regex(tree)]


def _has_one_text(pattern: nodes.Glob) -> bool:
    return len([piece for piece in pattern.pieces if piece is not nodes.Wild.RUN]) == 1
