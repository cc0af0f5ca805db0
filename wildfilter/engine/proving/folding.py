"""Folds the long stretches of rules that a question's lists share, so that they cancel.

A proof takes a fold for two unknowns: its first matching rule accepts, or it rejects. Whatever is
proved for all values of those holds for the true ones. A text that is found is tried on the folded
rules, and those that turn out to matter are unfolded for the next attempt.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

from wildfilter.engine.proving.probing import all_matching
from wildfilter.model import nodes
from wildfilter.model.nodes import Node

#: A shorter list is quick to prove as it is.
MIN_LIST = 100
#: A shorter stretch is not worth its unknowns.
MIN_FOLD = 4

_EDGE = -1  # the neighbour of a list's first and last rule


class Test(NamedTuple):
    """A rule, or a member of any other list seen as one."""

    accept: bool
    when: Node


class Fold(NamedTuple):
    """The claim that the first of these rules to match, by their numbers, has this verdict."""

    numbers: tuple[int, ...]
    accept: bool


class Folding:
    """The long lists of a question. Equal rules have one number, whichever list they are in.

    `can_fold` tells whether the matcher's verdict on a node is what the proof takes it to mean.
    """

    def __init__(self, parts: Sequence[Node], can_fold: Callable[[Node], bool]) -> None:
        self._parts = parts  # keeps the identities below alive
        numbers: dict[tuple[Test, int], int] = {}
        self._lists: dict[int, tuple[list[int], bool]] = {}
        pending = list(parts)
        while pending:
            if id(node := pending.pop()) in self._lists:
                continue
            pending += nodes.children_of(node)
            long_list = _as_long_list(node)
            if long_list and (not isinstance(node, nodes.Operand) or can_fold(node)):
                tests, default = long_list
                # What cannot be folded may differ from an equal node, so it counts by identity.
                keys = [(test, 0 if can_fold(test.when) else id(test.when)) for test in tests]
                row = [numbers.setdefault(key, len(numbers)) for key in keys]
                self._lists[id(node)] = _in_standard_order(row, tests), default
        self.tests = [test for test, _ in numbers]
        self._unfolded = {number for (_, identity), number in numbers.items() if identity}
        self._joined = _always_adjacent(row for row, _ in self._lists.values())

    def unfold(self, numbers: Iterable[int]) -> None:
        self._unfolded.update(numbers)

    def folded(self, node: Node) -> tuple[list[tuple[bool, Node | Fold]], bool] | None:
        """Return a long list's rules, with folds in place of most, and its default."""
        if id(node) not in self._lists:
            return None
        row, default = self._lists[id(node)]
        rules: list[tuple[bool, Node | Fold]] = []
        for stretch in self._stretches(row):
            if len(stretch) < MIN_FOLD or stretch[0] in self._unfolded:
                rules += (self.tests[number] for number in stretch)
            else:
                verdicts = sorted({self.tests[number].accept for number in stretch})
                rules += ((accept, Fold(tuple(stretch), accept)) for accept in verdicts)
        return rules, default

    def first_match(self, fold: Fold, text: str) -> int | None:
        """Return the number of the fold's first rule that matches the text, if any does."""
        return next(filter(set(self._matching(text)).__contains__, fold.numbers), None)

    @cached_property
    def _matching(self) -> Callable[[str], list[int]]:
        return all_matching([test.when for test in self.tests])

    def _stretches(self, row: list[int]) -> Iterator[list[int]]:
        """Cut a list where another one differs from it, and around each unfolded rule."""
        start = 0
        for at, (number, following) in enumerate(pairwise([*row, _EDGE]), 1):
            if number not in self._joined or not self._unfolded.isdisjoint((number, following)):
                yield row[start:at]
                start = at


def _as_long_list(node: Node) -> tuple[list[Test], bool] | None:
    """Restate a long list of any kind as rules and a default."""
    match node:
        case nodes.FirstMatch(rules, default) if len(rules) >= MIN_LIST:
            return [Test(rule.accept, rule.when) for rule in rules], default
        case nodes.Or(children) if len(children) >= MIN_LIST:
            return [Test(True, child) for child in children], False
        case nodes.And(children) if len(children) >= MIN_LIST:
            return [Test(False, nodes.negation(child)) for child in children], True
        case nodes.Operand(nodes.Site(names)) if len(names) >= MIN_LIST:
            return [Test(True, replace(node, test=nodes.Site((name,)))) for name in names], False
    return None


def _in_standard_order(row: list[int], tests: list[Test]) -> list[int]:
    """Drop repeated rules, and sort neighbours that have one verdict. Neither changes a result."""
    verdicts = {number: test.accept for number, test in zip(row, tests, strict=True)}
    return [number for _, run in groupby(verdicts, verdicts.get) for number in sorted(run)]


def _always_adjacent(rows: Iterable[list[int]]) -> set[int]:
    """Find the rules that have one successor in every list, which never stands without them."""
    after: dict[int, set[int]] = defaultdict(set)
    before: dict[int, set[int]] = defaultdict(set)
    for row in rows:
        for number, following in pairwise([_EDGE, *row, _EDGE]):
            after[number].add(following)
            before[following].add(number)
    return {
        number
        for number, (following, *others) in after.items()
        if not others and following != _EDGE and len(before[following]) == 1
    }
