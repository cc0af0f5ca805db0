"""Lines a regex tree up with a text, with the least edit distance.

An edit is a character that is missing, extra or wrong, or two that are swapped. The wrong letter
case counts as one edit however often it occurs, and so do spaces and commas that were meant as
layout. The result only points at things, and never gives a verdict: atomic groups may backtrack
here, and a backreference stands for any text.

The fuzzy matching of the `regex` package cannot replace this: it tells where the text has an edit,
but not where the pattern has it, and it counts a swap as two edits.
"""

from enum import IntEnum
from typing import NamedTuple

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import NOWHERE
from wildfilter.engine.matching.search import regex_search
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import CharSet, chars

NO_GROUP = -1
_MAX_STEPS = 300_000  # for one tree
_PAIRS_PER_EDIT = 3  # the most pairs of neighbouring characters that one edit can break
_FEW_MEMBERS = 8  # a character that fits a larger class does so by chance
_STRAYS = " ,\t\xa0\"'"
_SEPARATORS = ", "


class Slip(IntEnum):
    """A kind of edit. Where two would do, the earlier is the likelier."""

    STRAY = 1  # the pattern has a space, a comma or a quote that the text lacks
    LIST = 2  # the pattern has a comma or a space between what were meant as alternatives
    CASE = 3
    SWAP = 4
    TYPO = 5
    OTHER = 6  # a class or a lookaround fails


class Change(NamedTuple):
    """The text would need `new` in place of the `taken` characters at an offset."""

    slip: Slip
    at: int
    taken: int
    new: str


class Branch(NamedTuple):
    """A branch that was taken, and the text that it covered."""

    among: int  # how many branches its alternation has
    group: int
    start: int
    stop: int


class Alignment(NamedTuple):
    """One way to line a tree up with a text.

    Alignments compare as tuples, and the least is the best: it has the fewest edits, then the most
    hits, then the latest first edit. A hit is a character of the text that the pattern spells out.
    """

    edits: int = 0
    cost: int = 0  # -2 for each hit, and -1 for each letter in the place of another
    remaining: int = 0  # how much of the text is left at the first edit
    changes: tuple[Change, ...] = ()
    group: int = NO_GROUP  # the innermost group around the first edit
    choice: Branch = Branch(0, NO_GROUP, 0, 0)  # at the widest alternation
    hits: int = 0  # a bit mask of the hits' offsets


#: The best alignment that ends at each offset in the text.
_Row = dict[int, Alignment]


class _TooLong(Exception):
    pass


def align(
    tree: rx.Tree,
    text: str,
    max_edits: int,
    within: tuple[int, int] | None = None,
    watched: int | None = None,
) -> Alignment | None:
    """Find the best place for the tree in the text, or the best way to cover exactly `within`.

    Return None if it takes more edits than allowed, or too long to find. With `watched`, the
    result's group is the one that meets the text at that offset.
    """
    if _lost_pairs(tree, text) > _PAIRS_PER_EDIT * max_edits:
        return None
    starts = dict.fromkeys([within[0]] if within else range(len(text) + 1), Alignment())
    try:
        row = _Aligner(text, max_edits, watched).after(tree, starts, NO_GROUP)
    except (_TooLong, MatchTimeout):
        return None
    return row.get(within[1]) if within else min(row.values(), default=None)


def _lost_pairs(tree: rx.Tree, text: str) -> int:
    """Count the pairs of neighbouring characters that the tree requires, and the text lacks."""
    folded, separators = text.lower(), _separators(text)

    def lost(tree: rx.Tree) -> int:
        match tree:
            case rx.Group(body) | rx.Repeat(body, minimum=1):
                return lost(body)
            case rx.Alt(branches):
                return min(map(lost, branches))
            case rx.Seq(items):
                texts = "".join(item.text for item in items if isinstance(item, rx.Text))
                return 0 if is_list(texts) else sum(map(lost, items))
            case rx.Text(literal) if literal.isascii() and not is_list(literal):
                literal = literal.lower()
                return sum(literal[at : at + 2] not in folded for at in range(len(literal) - 1))
        return 0

    def is_list(literal: str) -> bool:
        return any(each in literal for each in separators)

    return lost(tree)


def _separators(text: str) -> list[str]:
    """List the characters that may stand for `|`. One that the text has is meant as it is."""
    return [each for each in _SEPARATORS if each not in text]


class _Aligner:
    def __init__(self, text: str, max_edits: int, watched: int | None) -> None:
        self.text, self.max_edits, self.watched = text, max_edits, watched
        self.separators = [chars(each) for each in _separators(text)]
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

    def _edited(self, row: _Row, group: int, slip: Slip, taken: int, new: str = "") -> _Row:
        """Return the row after one more change, which consumes `taken` characters of the text."""
        length, result = len(self.text), {}
        is_habit = slip <= Slip.CASE
        for at, way in row.items():
            is_free = is_habit and way.edits and _is_same_habit(way.changes[-1].slip, slip)
            if (is_free or way.edits < self.max_edits) and at + taken <= length:
                result[at + taken] = Alignment(
                    way.edits + (not is_free),
                    way.cost,
                    way.remaining if way.edits else length - at,
                    (*way.changes, Change(slip, at, taken, new)),
                    way.group if way.edits else group,
                    way.choice,
                    way.hits,
                )
        return result

    def _with_extras(self, row: _Row, group: int) -> _Row:
        """Extend the row by skipping characters that the tree does not expect."""
        row, fresh = dict(row), row
        while fresh:
            fresh = _improve(row, self._edited(fresh, group, Slip.TYPO, 1))
        return row

    def _character(self, members: CharSet, row: _Row, group: int) -> _Row:
        text, row, size = self.text, self._watch(self._with_extras(row, group), group), len(members)
        result = {at + 1: way for at, way in row.items() if at < len(text) and text[at] in members}
        if size <= _FEW_MEMBERS:
            result = {after: _hit(way, after - 1) for after, way in result.items()}
        if not self.max_edits:
            return result
        char = max(members) if 0 < size <= 2 else ""
        if not char or char.lower() != min(members).lower():
            _improve(result, self._edited(row, group, Slip.OTHER, 1))
            _improve(result, self._edited(row, group, Slip.OTHER, 0))
            return result
        if char.isalpha():
            _improve(result, self._other_letter(char, row, group))
        _improve(result, self._edited(row, group, Slip.TYPO, 1, char))
        missing = Slip.STRAY if char in _STRAYS else Slip.TYPO
        _improve(result, self._edited(row, group, missing, 0, char))
        return result

    def _other_letter(self, letter: str, row: _Row, group: int) -> _Row:
        """Return the row after a letter for which the text has another, or the other case."""
        recased, wrong = {}, {}
        for at, way in row.items():
            if (found := self.text[at : at + 1]) == letter.swapcase():
                recased[at] = _hit(way, at)
            elif way.edits < self.max_edits and found.isalpha():
                wrong[at] = way._replace(cost=way.cost - 1)
        result = self._edited(wrong, group, Slip.TYPO, 1, letter)
        return result | self._edited(recased, group, Slip.CASE, 1, letter)

    def _watch(self, row: _Row, group: int) -> _Row:
        if self.watched is None or self.watched not in row:
            return row
        return {**row, self.watched: row[self.watched]._replace(group=group)}

    def _sequence(self, items: list[rx.Tree], row: _Row, group: int) -> _Row:
        start, earlier, ended = row, _Row(), _Row()
        first, first_group = None, group
        for index, item in enumerate(items):
            result = self.after(item, row, group)
            second = rx.members_of(item.body if isinstance(item, rx.Group) else item)
            second_group = item.number if isinstance(item, rx.Group) else group
            if self.max_edits and first and second:
                _improve(result, self._swapped(earlier, first, second, first_group))
            if second in self.separators and 0 < index < len(items) - 1:
                # Read as `|`, it ends one alternative and starts the next.
                _improve(ended, self._edited(row, second_group, Slip.LIST, 0))
                _improve(result, self._edited(start, second_group, Slip.LIST, 0))
            earlier, row = row, result
            first, first_group = second, second_group
        _improve(ended, row)
        return ended

    def _swapped(self, row: _Row, first: CharSet, second: CharSet, group: int) -> _Row:
        """Return the row after two characters that the text has in the other order."""
        result: _Row = {}
        for at, way in row.items():
            if len(pair := self.text[at : at + 2]) == 2 and pair[0] in second and pair[1] in first:
                is_spelt = max(len(first), len(second)) <= 2
                way = _hit(_hit(way, at), at + 1) if is_spelt else way
                slip = Slip.SWAP if is_spelt else Slip.OTHER
                result |= self._edited({at: way}, group, slip, 2, pair[::-1])
        return result

    def _branches(self, branches: tuple[rx.Tree, ...], row: _Row, group: int) -> _Row:
        result: _Row = {}
        for branch in branches:
            if self.max_edits and _lost_pairs(branch, self.text) > _PAIRS_PER_EDIT * self.max_edits:
                continue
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
            row = self._watch(self._with_extras(row, group), group)
        result = {
            at: way
            for at, way in row.items()
            if (found := search(self.text, at)) and found.start() == at
        }
        if isinstance(tree, rx.Look):
            _improve(result, self._edited(row, group, Slip.OTHER, 0))
        return result


def _hit(way: Alignment, at: int) -> Alignment:
    return way._replace(cost=way.cost - 2, hits=way.hits | 1 << at)


def _is_same_habit(earlier: Slip, later: Slip) -> bool:
    return earlier is later or max(earlier, later) <= Slip.LIST


def _improve(row: _Row, other: _Row) -> _Row:
    """Take into the row what is better in the other, and return that."""
    better = {at: way for at, way in other.items() if at not in row or way < row[at]}
    row.update(better)
    return better
