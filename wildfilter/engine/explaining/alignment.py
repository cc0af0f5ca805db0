"""Lines a regex tree up with a text, with the least edit distance.

An edit is a character that is missing, extra or wrong, or two that are swapped. The result only
points at things, and never gives a verdict: atomic groups may backtrack here, and a backreference
stands for any text.

The fuzzy matching of the `regex` package cannot replace this: it tells where the text has an edit,
but not where the pattern has it, and it counts a swap as two edits.
"""

from collections.abc import Iterable
from typing import NamedTuple

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import NOWHERE
from wildfilter.engine.matching.search import regex_search
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import CharSet

NO_GROUP = -1
_MAX_STEPS = 300_000  # for one tree
_PAIRS_PER_EDIT = 3  # a swap breaks so many pairs of neighbours, and other edits fewer


class Branch(NamedTuple):
    """A branch that was taken, and the text that it covered."""

    among: int  # how many branches its alternation has
    group: int
    start: int
    stop: int


class Alignment(NamedTuple):
    """The lesser of two is the better: it has fewer edits, or gets further before the first."""

    edits: int = 0
    remaining: int = 0  # how much of the text is left at the first edit
    group: int = NO_GROUP  # the innermost group around the first edit
    choice: Branch = Branch(0, NO_GROUP, 0, 0)  # at the widest alternation


#: The best alignment that ends at each offset in the text.
_Row = dict[int, Alignment]


class _TooLong(Exception):
    pass


def align(
    tree: rx.Tree, text: str, max_edits: int, within: tuple[int, int] | None = None
) -> Alignment | None:
    """Find the best place for the tree in the text, or the best way to cover exactly `within`.

    Return None if it takes more edits than allowed, or too long to find.
    """
    if _lost_pairs(tree, text) > _PAIRS_PER_EDIT * max_edits:
        return None
    starts = [within[0]] if within else range(len(text) + 1)
    try:
        row = _Aligner(text, max_edits).after(tree, dict.fromkeys(starts, Alignment()), NO_GROUP)
    except (_TooLong, MatchTimeout):
        return None
    return row.get(within[1]) if within else min(row.values(), default=None)


def _lost_pairs(tree: rx.Tree, text: str) -> int:
    """Count the pairs of neighbouring characters that the tree requires, and the text lacks."""
    folded = text.lower()
    literals = (item.text for item in rx.items_of(tree) if isinstance(item, rx.Text))
    return sum(
        literal[at : at + 2] not in folded
        for literal in map(str.lower, filter(str.isascii, literals))
        for at in range(len(literal) - 1)
    )


class _Aligner:
    def __init__(self, text: str, max_edits: int) -> None:
        self.text, self.max_edits = text, max_edits
        self.steps = 0

    def after(self, tree: rx.Tree, row: _Row, group: int) -> _Row:
        """Return the alignments that end after the tree, given those that end before it."""
        self.steps += len(row) + 1
        if self.steps > _MAX_STEPS:
            raise _TooLong
        if not row:
            return row
        if (members := rx.members_of(tree)) is not None:
            return self._character(members, row, group)
        match tree:
            case rx.Group(body, number):
                return self.after(body, row, number)
            case rx.Atomic(body):
                return self.after(body, row, group)
            case rx.Backref():
                return self.after(rx.ANY_RUN, row, group)
            case rx.Alt(branches):
                return self._branches(branches, row, group)
            case rx.Repeat():
                return self._repeat(tree, row, group)
            case rx.Look() | rx.Anchor():
                return self._assertion(tree, row, group)
            case rx.Text() | rx.Seq() | rx.Chars():
                return self._sequence(rx.letters_of(tree), row, group)

    def _edited(self, row: _Row, group: int, taken: int) -> _Row:
        """Return the row after one more edit, which consumes `taken` characters of the text."""
        length = len(self.text)
        return {
            at + taken: Alignment(way.edits + 1, way.remaining, way.group, way.choice)
            if way.edits
            else Alignment(1, length - at, group, way.choice)
            for at, way in row.items()
            if way.edits < self.max_edits and at + taken <= length
        }

    def _with_extras(self, row: _Row, group: int) -> _Row:
        """Extend the row by skipping characters that the tree does not expect."""
        row, fresh = dict(row), row
        while fresh:
            fresh = _improve(row, self._edited(fresh, group, 1))
        return row

    def _character(self, members: CharSet, row: _Row, group: int) -> _Row:
        text, row = self.text, self._with_extras(row, group)
        result = {at + 1: way for at, way in row.items() if at < len(text) and text[at] in members}
        _improve(result, self._edited(row, group, 1))
        _improve(result, self._edited(row, group, 0))
        return result

    def _sequence(self, items: Iterable[rx.Tree], row: _Row, group: int) -> _Row:
        earlier: _Row = {}
        first, first_group = None, group
        for item in items:
            result = self.after(item, row, group)
            second = rx.members_of(item.body if isinstance(item, rx.Group) else item)
            if first and second:
                swapped = {
                    at: way
                    for at, way in earlier.items()
                    if len(pair := self.text[at : at + 2]) == 2
                    if pair[0] in second and pair[1] in first
                }
                _improve(result, self._edited(swapped, first_group, 2))
            if not row and not result:
                break
            earlier, row = row, result
            first, first_group = second, item.number if isinstance(item, rx.Group) else group
        return row

    def _branches(self, branches: tuple[rx.Tree, ...], row: _Row, group: int) -> _Row:
        result: _Row = {}
        for branch in branches:
            if self.max_edits or not isinstance(branch, rx.Group):
                _improve(result, self.after(branch, row, group))
                continue
            for start, way in row.items():
                for stop, found in self.after(branch, {start: way}, group).items():
                    choice = Branch(len(branches), branch.number, start, stop)
                    is_widest = choice.among >= found.choice.among
                    result.setdefault(stop, found._replace(choice=choice) if is_widest else found)
        return result

    def _repeat(self, tree: rx.Repeat, row: _Row, group: int) -> _Row:
        for _ in range(tree.minimum):
            row = self.after(tree.body, row, group)
        result, rounds = dict(row), tree.minimum
        while row and rounds != tree.maximum:
            row = _improve(result, self.after(tree.body, row, group))
            rounds += 1
        return result

    def _assertion(self, tree: rx.Look | rx.Anchor, row: _Row, group: int) -> _Row:
        if tree is rx.Anchor.START:
            return {0: row[0]} if 0 in row else {}
        if rx.contains(tree, rx.Backref):
            return row
        search = regex_search(rx.ungrouped(tree), NOWHERE)
        if isinstance(tree, rx.Anchor):
            row = self._with_extras(row, group)
        result = {
            at: way
            for at, way in row.items()
            if (found := search(self.text, at)) and found.start() == at
        }
        if isinstance(tree, rx.Look):
            _improve(result, self._edited(row, group, 0))
        return result


def _improve(row: _Row, other: _Row) -> _Row:
    """Take into the row what is better in the other, and return that."""
    better = {at: way for at, way in other.items() if at not in row or way < row[at]}
    row.update(better)
    return better
