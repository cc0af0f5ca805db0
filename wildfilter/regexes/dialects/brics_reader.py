"""Parses the regex syntax of dk.brics.automaton, whose characters are UTF-16 code units."""

import re
from collections.abc import Callable
from typing import NoReturn

from wildfilter.base.errors import RegexError, UnsupportedRegex
from wildfilter.base.limits import MAX_NESTING, reserve_stack
from wildfilter.regexes import tree as rx
from wildfilter.regexes.automaton import Budget, OutOfSteps
from wildfilter.regexes.charset import DIGITS, between, from_ranges
from wildfilter.regexes.dialects.java_reader import QUANTIFIERS, check_copies
from wildfilter.regexes.elimination import without_lookaround

_REPEAT = re.compile(r"[?*+]|\{([0-9]{1,99})(,([0-9]{0,99}))?\}")
_INTERVAL = re.compile(r"(\+?\d{1,99})-(\+?\d{1,99})>")
_SYMBOLS: dict[str, rx.Tree] = {".": rx.ANY, "#": rx.NEVER, "@": rx.ANY_RUN}
_LARGEST_NUMBER = 2**31 - 1
_STEPS = 300_000


def read_brics(pattern: str) -> rx.Tree:
    """Return a tree that is found in exactly the texts that the pattern fully matches.

    Intersection (`&`) and complement (`~`) become lookaheads to the end of the text. That is wrong
    where something may follow them, so there they are converted by way of an automaton.
    """
    reader = _BricsReader(pattern)
    tree = reader.union() if pattern else rx.EMPTY
    if reader.at < len(pattern):
        raise RegexError("this ) closes nothing", reader.at)
    check_copies(tree)
    return rx.seq(rx.Anchor.START, tree, rx.Anchor.END)


class _BricsReader:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self.at = 0
        self.depth = 0
        self.budget = Budget(_STEPS)

    def fail(self, message: str, at: int | None = None, kind: type = RegexError) -> NoReturn:
        raise kind(message, min(self.at if at is None else at, len(self.pattern) - 1))

    def peek(self) -> str:
        return self.pattern[self.at : self.at + 1]

    def accept(self, char: str) -> bool:
        if self.peek() != char:
            return False
        self.at += 1
        return True

    def union(self) -> rx.Tree:
        return rx.alt(*self._separated("|", self._intersection))

    def _separated(self, separator: str, read: Callable[[], rx.Tree]) -> list[rx.Tree]:
        trees = [read()]
        while self.accept(separator):
            trees.append(read())
        return trees

    def _intersection(self) -> rx.Tree:
        *others, last = self._separated("&", self._sequence)
        return rx.seq(*[rx.Look(rx.seq(other, rx.Anchor.END)) for other in others], last)

    def _sequence(self) -> rx.Tree:
        items = [self._repeated()]
        while self.peek() not in ("", ")", "|", "&"):
            items[-1] = self._followed(items[-1])
            items.append(self._repeated())
        return rx.seq(*items)

    def _followed(self, tree: rx.Tree) -> rx.Tree:
        """Remove lookaheads from a tree that is followed by more, since they assume it is last."""
        try:
            return without_lookaround(tree, self.budget) if rx.contains(tree, rx.Look) else tree
        except OutOfSteps:
            self.fail(
                "a large & or ~ that is repeated, or has more after it", kind=UnsupportedRegex
            )

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.fail(f"nesting deeper than the limit of {MAX_NESTING}", kind=UnsupportedRegex)
        reserve_stack(2 * self.depth)  # a group and the sequence in it

    def _repeated(self) -> rx.Tree:
        outer, tree, is_stacked = self.depth, self._atom(), False
        self.depth = outer
        while found := _REPEAT.match(self.pattern, self.at):
            if is_stacked:
                self._descend()
            minimum, maximum = QUANTIFIERS.get(found[0]) or self._count(found)
            is_reversed = maximum is not None and maximum < minimum
            tree = rx.NEVER if is_reversed else rx.Repeat(self._followed(tree), minimum, maximum)
            self.at, is_stacked = found.end(), True
        if self.peek() == "{":
            self.fail(r"this { starts no count such as {2} or {2,5}; \{ is a literal brace")
        self.depth = outer
        return tree

    def _count(self, found: re.Match[str]) -> tuple[int, int | None]:
        minimum, maximum = found[1], found[3] if found[2] else found[1]
        if max(int(minimum), int(maximum or 0)) > _LARGEST_NUMBER:
            self.fail("this count is too large")
        return int(minimum), int(maximum) if maximum else None

    def _atom(self) -> rx.Tree:
        start = self.at
        if self.accept("~"):
            self._descend()
            return rx.seq(rx.Look(rx.seq(self._atom(), rx.Anchor.END), negated=True), rx.ANY_RUN)
        if self.accept("("):
            self._descend()
            tree = rx.EMPTY if self.peek() == ")" else self.union()
            return tree if self.accept(")") else self.fail("this group is not closed", start)
        if self.accept('"'):
            if (end := self.pattern.find('"', self.at)) < 0:
                self.fail("this quote is not closed", start)
            self.at = end + 1
            return rx.text(self.pattern[start + 1 : end])
        if self.accept("["):
            return self._class(start)
        if self.accept("<"):
            return self._interval(start)
        if self.peek() in _SYMBOLS:
            return _SYMBOLS[self._char()]
        return rx.Text(self._char())  # an operator is a literal where an operand is expected

    def _char(self) -> str:
        self.accept("\\")
        char = self.peek() or self.fail("the pattern ends too soon")
        self.at += 1
        return char

    def _class(self, start: int) -> rx.Tree:
        negated = self.accept("^")
        ranges: list[tuple[str, str]] = []
        while not ranges or not self.accept("]"):
            if not self.peek():
                self.fail("this character class is not closed", start)
            first = last = self._char()
            if self.accept("-"):
                if self.peek() == "]":
                    ranges.append(("-", "-"))
                else:
                    last = self._char()
            ranges.append((first, last))
        members = from_ranges((ord(first), ord(last)) for first, last in ranges if first <= last)
        return rx.one_of(~members if negated else members)

    def _interval(self, start: int) -> rx.Tree:
        found = _INTERVAL.match(self.pattern, self.at)
        if not found or max(map(int, found.groups())) > _LARGEST_NUMBER:
            self.fail(r"this < starts no range such as <1-12>; \< is a literal", start)
        self.at = found.end()
        low, high = sorted(map(int, found.groups()))
        if len(found[1]) == len(found[2]):
            return _numbers(str(low).zfill(len(found[1])), str(high).zfill(len(found[1])))
        widths = range(len(str(low)), len(str(high)) + 1)
        bounds = [(str(low).zfill(n), str(min(high, 10**n - 1))) for n in widths]
        return rx.seq(rx.star(rx.Text("0")), rx.alt(*[_numbers(*pair) for pair in bounds]))


def _numbers(low: str, high: str) -> rx.Tree:
    """Match the digit strings from `low` to `high`, which have the same length."""
    if low == high:
        return rx.text(low)
    if low[0] == high[0]:
        return rx.seq(rx.Text(low[0]), _numbers(low[1:], high[1:]))
    rest = len(low) - 1
    if (low[1:], high[1:]) == ("0" * rest, "9" * rest):
        return rx.seq(rx.one_of(between(low[0], high[0])), *[rx.Chars(DIGITS)] * rest)
    above = str(int(low[0]) + 1) + "0" * rest
    if low[1:] != "0" * rest:
        return rx.alt(_numbers(low, low[0] + "9" * rest), _numbers(above, high))
    below = str(int(high[0]) - 1) + "9" * rest
    return rx.alt(_numbers(low, below), _numbers(high[0] + "0" * rest, high))
