"""The terms that are shorthand for basic tests: comparisons and `query has`."""

import operator
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from wildfilter.base.errors import Inexpressible
from wildfilter.base.source import Span, excerpt
from wildfilter.model import nodes
from wildfilter.model.as_regex import pieces_tree
from wildfilter.model.measures import MEASURES
from wildfilter.model.nodes import Node
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import chars
from wildfilter.regexes.dialects.writer import STDLIB, write
from wildfilter.regexes.simplify import harden
from wildfilter.regexes.trie import choice

COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

_LARGEST_COUNT = 65_535  # the maximum that PCRE allows in a counted repeat
_IN_NAME = rx.Chars(~chars("&="))
_AFTER_NAME = rx.alt(rx.Chars(chars("&=")), rx.Anchor.END)
_IN_VALUE = rx.Chars(~chars("&"))
_AFTER_VALUE = rx.alt(rx.Text("&"), rx.Anchor.END)
_SPECIAL_IN_LIST = re.compile(r'[\\*?",()#\s]')


def bound(name: str, comparison: str, number: int, span: Span) -> nodes.Operand:
    return nodes.Operand(Bound(name, comparison, number), MEASURES[name].view, span)


def query_has(patterns: tuple[nodes.Glob, ...], span: Span) -> nodes.Operand:
    caseless = (nodes.glob(pattern.pieces, ignore_case=True) for pattern in patterns)
    return nodes.Operand(QueryHas(tuple(dict.fromkeys(caseless))), nodes.QUERY, span)


@dataclass(frozen=True)
class Bound(nodes.Term):
    """A measure compared with a number, as in `depth > 8`."""

    name: str
    comparison: str
    number: int

    @property
    def is_upper(self) -> bool:
        return self.comparison in ("<", "<=")

    @property
    def threshold(self) -> int:
        """Give the lowest count that a lower bound accepts, or that an upper bound rejects."""
        return self.number + 1 if self.comparison in (">", "<=") else self.number

    def holds(self, subject: str) -> bool:
        count = MEASURES[self.name].count(subject)
        return bool(COMPARISONS[self.comparison](count, self.number))

    def expansion(self, span: Span) -> Node:
        measure, minimum = MEASURES[self.name], self.threshold
        if minimum == 0:
            return nodes.Const(not self.is_upper, span)
        if minimum > _LARGEST_COUNT:
            raise Inexpressible(f"a portable regex cannot count beyond {_LARGEST_COUNT:,}")
        reached = nodes.Regex(measure.at_least(minimum))
        if self.is_upper:
            return nodes.Not(
                nodes.Operand(reached, measure.view, span, f"{self.name} >= {minimum}")
            )
        return nodes.Operand(reached, measure.view, span)

    def spelling(self) -> tuple[str, list[str]]:
        return f"{self.name} {self.comparison} ", [str(self.number)]

    def remark(self, subject: str) -> str:
        measure = MEASURES[self.name]
        return measure.remark.format(measure.count(subject))


@dataclass(frozen=True)
class QueryHas(nodes.Term):
    """The query has a parameter, not empty, that one of the patterns covers.

    A pattern is for the name alone, or is `name=value`.
    """

    patterns: tuple[nodes.Glob, ...]

    def holds(self, subject: str) -> bool:
        return self._compiled.match(subject.lstrip("&")) is not None

    def expansion(self, span: Span) -> Node:
        groups = self._groups()
        operands = []
        for group in groups:
            label = "query has " + ",".join(map(_written, group)) if len(groups) > 1 else ""
            operands.append(nodes.Operand(nodes.Regex(_tree(group)), nodes.QUERY, span, label))
        return nodes.any_of(operands)

    def spelling(self) -> tuple[str, list[str]]:
        return "query has ", [_written(pattern) for pattern in self.patterns]

    def remark(self, subject: str) -> str:
        found = next(filter(self.holds, subject.split("&")), None)
        return f"it has the parameter {excerpt(found, 40)}" if found else ""

    def required_texts(self) -> Sequence[str]:
        longest = []
        for pattern in self.patterns:
            texts = (piece for piece in pattern.pieces if isinstance(piece, str))
            longest.append(max((text.removesuffix("=") for text in texts), key=len, default=""))
        return longest if all(longest) else ()

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile("|".join(write(harden(_tree(each)), STDLIB) for each in self._groups()))

    def _groups(self) -> list[tuple[nodes.Glob, ...]]:
        """Separate the bare names from those with a value, since they end differently."""
        names = tuple(each for each in self.patterns if name_and_value(each)[1] is None)
        pairs = tuple(each for each in self.patterns if name_and_value(each)[1] is not None)
        return [group for group in (names, pairs) if group]


def name_and_value(pattern: nodes.Glob) -> tuple[nodes.Glob, nodes.Glob | None]:
    """Split a parameter's pattern at its first `=`. A bare name has no value."""
    for at, piece in enumerate(pattern.pieces):
        if isinstance(piece, str) and "=" in piece:
            before, _, after = piece.partition("=")
            name = nodes.glob([*pattern.pieces[:at], before], True)
            return name, nodes.glob([after, *pattern.pieces[at + 1 :]], True)
    return pattern, None


def escaped(literal: str) -> str:
    """Escape the text for use as an item of a list."""
    return _SPECIAL_IN_LIST.sub(r"\\\g<0>", literal)


def _written(pattern: nodes.Glob) -> str:
    wildcards = {nodes.Wild.ONE: "?", nodes.Wild.RUN: "*"}
    return "".join(escaped(p) if isinstance(p, str) else wildcards[p] for p in pattern.pieces)


def _tree(patterns: tuple[nodes.Glob, ...]) -> rx.Tree:
    """Build the tree for patterns of which either all or none have a value."""
    if nodes.ANYTHING in patterns:
        return _IN_VALUE
    ways = [way for pattern in patterns for way in _ways(pattern)]
    # A trie would part the wildcards of one pattern, and `harden` needs them side by side.
    simple = [way for way in ways if _count_runs(way) < 2]
    others = [way for way in ways if _count_runs(way) >= 2]
    start = rx.seq(rx.Anchor.START, rx.optional(rx.seq(rx.ANY_RUN, rx.Text("&"))))
    end = _AFTER_NAME if name_and_value(patterns[0])[1] is None else _AFTER_VALUE
    return rx.seq(start, rx.alt(choice(simple), *others) if simple else rx.alt(*others), end)


def _count_runs(tree: rx.Tree) -> int:
    return sum(isinstance(item, rx.Repeat) for item in rx.items_of(tree))


def _ways(pattern: nodes.Glob) -> Iterator[rx.Tree]:
    name, value = name_and_value(pattern)
    if value is None:
        yield _covered(name, _IN_NAME)
        return
    yield rx.seq(_covered(name, _IN_NAME), rx.Text("="), _covered(value, _IN_VALUE))
    if value.pieces in ((), nodes.ANYTHING.pieces):  # a missing value counts as an empty one
        yield rx.seq(_IN_NAME if name == nodes.ANYTHING else rx.EMPTY, _covered(name, _IN_NAME))


def _covered(pattern: nodes.Glob, char: rx.Chars) -> rx.Tree:
    return pieces_tree(pattern.pieces, char.members, partial(rx.text, ignore_case=True))
