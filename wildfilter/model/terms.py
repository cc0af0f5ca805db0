"""The terms that are shorthand for basic tests: comparisons and `query has`."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from wildfilter.base.errors import Inexpressible
from wildfilter.base.source import Span, excerpt
from wildfilter.model.measures import MEASURES
from wildfilter.model.nodes import (
    QUERY,
    Const,
    Glob,
    Node,
    Not,
    Operand,
    Regex,
    Term,
    Wild,
    glob,
)
from wildfilter.regexes.charset import chars
from wildfilter.regexes.dialects.writer import STDLIB, write
from wildfilter.regexes.simplify import harden
from wildfilter.regexes.tree import (
    ANY_RUN,
    NEVER,
    Anchor,
    Chars,
    Text,
    Tree,
    alt,
    optional,
    seq,
    star,
    text,
)
from wildfilter.regexes.trie import choice

COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}

_LARGEST_COUNT = 65_535  # the maximum that PCRE allows in a counted repeat
_IN_NAME = Chars(~chars("&="))
_AFTER_NAME = alt(Chars(chars("&=")), Anchor.END)
_SPECIAL_IN_LIST = re.compile(r'[\\*?",()#\s]')


def bound(name: str, comparison: str, number: int, span: Span) -> Operand:
    return Operand(Bound(name, comparison, number), MEASURES[name].view, span)


def query_has(patterns: tuple[Glob, ...], span: Span) -> Operand:
    caseless = (glob(pattern.pieces, ignore_case=True) for pattern in patterns)
    return Operand(QueryHas(tuple(dict.fromkeys(caseless))), QUERY, span)


@dataclass(frozen=True)
class Bound(Term):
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
        measure, least = MEASURES[self.name], self.threshold
        if least == 0:
            return Const(not self.is_upper, span)
        if least > _LARGEST_COUNT:
            raise Inexpressible(f"a portable regex cannot count beyond {_LARGEST_COUNT:,}")
        reached = Regex(measure.at_least(least))
        if self.is_upper:
            return Not(Operand(reached, measure.view, span, f"{self.name} >= {least}"))
        return Operand(reached, measure.view, span)

    def spelling(self) -> tuple[str, list[str]]:
        return f"{self.name} {self.comparison} ", [str(self.number)]

    def remark(self, subject: str) -> str:
        measure = MEASURES[self.name]
        return measure.remark.format(measure.count(subject))


@dataclass(frozen=True)
class QueryHas(Term):
    """The query has a parameter, not empty, whose name is covered by one of the patterns."""

    patterns: tuple[Glob, ...]

    def holds(self, subject: str) -> bool:
        return self._compiled.match(subject) is not None

    def expansion(self, span: Span) -> Node:
        return Operand(Regex(self._tree()), QUERY, span)

    def spelling(self) -> tuple[str, list[str]]:
        return "query has ", [_written_name(pattern) for pattern in self.patterns]

    def remark(self, subject: str) -> str:
        found = next(filter(self.holds, subject.split("&")), None)
        return f"it has the parameter {excerpt(found, 40)}" if found else ""

    def required_texts(self) -> Sequence[str]:
        longest = [
            max((piece for piece in pattern.pieces if isinstance(piece, str)), key=len, default="")
            for pattern in self.patterns
        ]
        return longest if all(longest) else ()

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return re.compile(write(harden(self._tree()), STDLIB))

    def _tree(self) -> Tree:
        start = seq(Anchor.START, optional(seq(ANY_RUN, Text("&"))))
        if Glob((Wild.RUN,)) in self.patterns:
            return Chars(~chars("&"))
        # A trie would part the wildcards of one pattern, and `harden` needs them side by side.
        simple = [_name_tree(each) for each in self.patterns if each.pieces.count(Wild.RUN) < 2]
        others = [_name_tree(each) for each in self.patterns if each.pieces.count(Wild.RUN) >= 2]
        names = alt(choice(simple), *others) if simple else alt(*others)
        return seq(start, names, _AFTER_NAME)


def escaped(literal: str) -> str:
    """Escape the text for use as an item of a list."""
    return _SPECIAL_IN_LIST.sub(r"\\\g<0>", literal)


def _written_name(pattern: Glob) -> str:
    wildcards = {Wild.ONE: "?", Wild.RUN: "*"}
    return "".join(escaped(p) if isinstance(p, str) else wildcards[p] for p in pattern.pieces)


def _name_tree(pattern: Glob) -> Tree:
    trees = []
    for piece in pattern.pieces:
        if isinstance(piece, Wild):
            trees.append(_IN_NAME if piece is Wild.ONE else star(_IN_NAME))
        elif "&" in piece or "=" in piece:
            return NEVER
        else:
            trees.append(text(piece, ignore_case=True))
    return seq(*trees)
