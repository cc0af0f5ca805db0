"""Static analysis for fast matching: the literals that a regex requires, and its worst-case cost.

Required literals let a matcher reject most URLs by a substring test, without running the regex.

The cost tells when a backtracking search is sure to end soon, and so needs no time limit. For a
subject of a given length, each node gets two upper bounds: `ways`, the number of different matches
that it can offer from one position, and `work`, the steps needed to try them all. In a sequence,
every way of one item runs all the later items again, so the bounds multiply. A repeated character
that cannot also begin the next item counts as one way, because giving a character back fails at
once.
"""

import math
from collections import Counter

from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import EVERYTHING, NOTHING, CharSet, both_cases

_SAFE_STEPS = 2e7  # a small part of the time limit
_LENGTHS = (4096, 1024, 256, 128)


def required_texts(tree: rx.Tree) -> list[tuple[rx.Text, ...]]:
    """Return groups of literals, such that every match contains a literal from each group."""
    match tree:
        case rx.Text():
            return [(tree,)]
        case rx.Seq(items):
            return [group for item in items for group in required_texts(item)]
        case rx.Group(body) | rx.Atomic(body) | rx.Look(body, negated=False):
            return required_texts(body)
        case rx.Repeat(body, minimum) if minimum:
            return required_texts(body)
        case rx.Alt(branches):
            return required_by_any([required_texts(branch) for branch in branches])
    return []


def required_by_any(requirements: list[list[tuple[rx.Text, ...]]]) -> list[tuple[rx.Text, ...]]:
    """Combine the required literals of several alternatives, taking the best group of each."""
    if not all(requirements):
        return []
    return [tuple(text for groups in requirements for text in max(groups, key=_shortest))]


def _shortest(group: tuple[rx.Text, ...]) -> int:
    return min(len(text.text) for text in group)


def required_counts(tree: rx.Tree) -> Counter[str]:
    """Count how many times, at least, each character occurs in every match."""
    counts: Counter[str] = Counter()
    groups: dict[int, Counter[str]] = {}
    for item in rx.items_of(tree):
        if isinstance(item, rx.Text) and not item.ignore_case:
            counts.update(item.text)
        elif isinstance(item, rx.Group):
            counts += groups.setdefault(item.number, required_counts(item.body))
        elif isinstance(item, rx.Backref) and not item.ignore_case:
            counts += groups.get(item.number, Counter())
    return counts


def safe_length(tree: rx.Tree) -> int:
    """Return a subject length up to which a backtracking search surely ends soon. It may be 0."""
    return next((n for n in _LENGTHS if _Estimate(tree, n).steps() <= _SAFE_STEPS), 0)


def is_unambiguous(tree: rx.Tree) -> bool:
    """Return whether the tree can match in only one way from any position."""
    return _Estimate(tree, _LENGTHS[0]).cost(tree, EVERYTHING)[0] == 1


def first_of(tree: rx.Tree, groups: dict[int, rx.Tree] | None = None) -> CharSet:
    """Return the characters that can begin a match, or EVERYTHING if that is hard to tell."""
    match tree:
        case rx.Text(value, ignore_case):
            return rx.members_of(rx.text(value[0], ignore_case)) or EVERYTHING
        case rx.Chars(members):
            return members
        case rx.Seq([body, *_]) | rx.Group(body) | rx.Atomic(body):
            return first_of(body, groups)
        case rx.Repeat(body, minimum) if minimum:
            return first_of(body, groups)
        case rx.Backref(number) if groups and number in groups:
            return both_cases(first_of(groups[number]))
        case rx.Alt(branches):
            members = NOTHING
            for branch in branches:
                members |= first_of(branch, groups)
            return members
    return EVERYTHING


class _Estimate:
    """Computes upper bounds on the cost of a search in a subject of the given length."""

    def __init__(self, tree: rx.Tree, length: int) -> None:
        self.tree = tree
        self.length = length
        self.groups = {
            node.number: node.body for node in rx.walk(tree) if isinstance(node, rx.Group)
        }

    def steps(self) -> float:
        starts = 1 if rx.is_anchored(self.tree) else self.length
        return starts * sum(self.cost(self.tree, EVERYTHING))

    def cost(self, tree: rx.Tree, follow: CharSet) -> tuple[float, float]:
        """Return `(ways, work)` for a node. `follow` holds the characters that can come next."""
        match tree:
            case rx.Seq(items):
                ways, work = 1.0, 1.0
                for item in reversed(items):
                    item_ways, item_work = self.cost(item, follow)
                    ways, work = item_ways * ways, item_work + item_ways * work
                    follow = first_of(item, self.groups)
                return ways, work
            case rx.Alt(branches):
                costs = [self.cost(branch, follow) for branch in branches]
                if _start_differently(branches):  # then all but one fail at once
                    return max(ways for ways, _ in costs), len(costs) + max(w for _, w in costs)
                return sum(ways for ways, _ in costs), sum(work for _, work in costs)
            case rx.Group(body):
                return self.cost(body, follow)
            case rx.Atomic(body) | rx.Look(body):
                return 1, sum(self.cost(body, EVERYTHING))
            case rx.Repeat():
                return self._repeat(tree, follow)
            case rx.Backref():
                return 1, self.length
        return 1, len(tree.text) if isinstance(tree, rx.Text) else 1

    def _repeat(self, tree: rx.Repeat, follow: CharSet) -> tuple[float, float]:
        rounds = max(
            tree.minimum, self.length if tree.maximum is None else min(tree.maximum, self.length)
        )
        stops = rounds - tree.minimum + 1
        if (members := rx.members_of(tree.body)) is not None:
            return stops if members & follow else 1, 2 * rounds + 1
        ways, work = self.cost(tree.body, EVERYTHING)
        paths = math.inf if rounds * math.log(ways) > 100 else ways**rounds
        return stops * paths, (rounds + 1) * paths * work


def _start_differently(branches: tuple[rx.Tree, ...]) -> bool:
    firsts = [next(iter(rx.items_of(branch)), None) for branch in branches]
    letters = {first.text[0].lower() for first in firsts if isinstance(first, rx.Text)}
    return len(letters) == len(branches)
