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

_REMEMBERED = 4  # how many recent foldings are kept
_EDGE = -1  # the neighbour of a list's first and last rule


class Test(NamedTuple):
    """A rule, or a member of any other list seen as one."""

    accept: bool
    when: Node


class Fold(NamedTuple):
    """The claim that the first of these rules to match, by their numbers, has this verdict."""

    numbers: tuple[int, ...]
    accept: bool


class Folder:
    """Folds the lists of one question after another, which are often the same lists.

    `can_fold` tells whether the matcher's verdict on a node is what the proof takes it to mean.
    """

    def __init__(self, can_fold: Callable[[Node], bool]) -> None:
        self._can_fold = can_fold
        self._recent: dict[tuple[int, ...], Folding] = {}

    def fold(self, parts: Sequence[Node]) -> "Folding | None":
        """Fold all the long lists in the nodes. Return None if there are none."""
        lists = {id(node): node for node in self._long_lists(parts)}
        if not lists:
            return None
        key = tuple(lists)
        folding = self._recent.pop(key, None) or Folding([*lists.values()], self._can_fold)
        self._recent = dict([*self._recent.items(), (key, folding)][-_REMEMBERED:])
        folding.refold()
        return folding

    def _long_lists(self, parts: Sequence[Node]) -> Iterator[Node]:
        pending, seen = list(parts), set()
        while pending:
            if id(node := pending.pop()) in seen:
                continue
            seen.add(id(node))
            pending += (children := nodes.children_of(node))
            match node:
                case nodes.Operand(nodes.Site(names)):
                    if len(names) >= MIN_LIST and self._can_fold(node):
                        yield node
                case _ if len(children) >= MIN_LIST:
                    yield node


class Folding:
    """The long lists of a question. Equal rules have one number, whichever list they are in."""

    def __init__(self, lists: Sequence[Node], can_fold: Callable[[Node], bool]) -> None:
        self._nodes = lists  # keeps the identities below alive
        numbers: dict[tuple[Test, int], int] = {}
        self._lists: dict[int, tuple[list[int], bool]] = {}
        for node in lists:
            tests, default = _as_rules(node)
            # What cannot be folded may differ from an equal node, so it counts by identity.
            keys = [(test, 0 if can_fold(test.when) else id(test.when)) for test in tests]
            row = [numbers.setdefault(key, len(numbers)) for key in keys]
            self._lists[id(node)] = _in_standard_order(row, tests), default
        self.tests = [test for test, _ in numbers]
        self._never_folded = {number for (_, identity), number in numbers.items() if identity}
        self.refold()
        self._joined = _always_adjacent(row for row, _ in self._lists.values())

    def refold(self) -> None:
        """Undo every `unfold`, for the next question."""
        self._unfolded = set(self._never_folded)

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

    def first_matches(self, folds: Sequence[Fold], text: str) -> list[int | None]:
        """Return for each fold the number of its first rule that matches the text, if any does."""
        matching = set(self._matching(text)) if folds else set()
        return [next(filter(matching.__contains__, fold.numbers), None) for fold in folds]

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


def _as_rules(node: Node) -> tuple[list[Test], bool]:
    """Restate a list of any kind as rules and a default."""
    match node:
        case nodes.FirstMatch(rules, default):
            return [Test(rule.accept, rule.when) for rule in rules], default
        case nodes.And(children):
            return [Test(False, nodes.negation(child)) for child in children], True
        case nodes.Operand(nodes.Site(names)):
            return [Test(True, replace(node, test=nodes.Site((name,)))) for name in names], False
    return [Test(True, child) for child in nodes.children_of(node)], False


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
