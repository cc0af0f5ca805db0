"""The terms that are shorthand for basic tests: comparisons and `query has`."""

import operator
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from wildfilter.base.errors import Inexpressible
from wildfilter.base.source import Span, excerpt
from wildfilter.model import nodes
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
    """The query has a parameter, not empty, whose name is covered by one of the patterns."""

    patterns: tuple[nodes.Glob, ...]

    def holds(self, subject: str) -> bool:
        return self._compiled.match(subject) is not None

    def expansion(self, span: Span) -> Node:
        return nodes.Operand(nodes.Regex(self._tree()), nodes.QUERY, span)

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

    def _tree(self) -> rx.Tree:
        start = rx.seq(rx.Anchor.START, rx.optional(rx.seq(rx.ANY_RUN, rx.Text("&"))))
        if nodes.Glob((nodes.Wild.RUN,)) in self.patterns:
            return rx.Chars(~chars("&"))
        # A trie would part the wildcards of one pattern, and `harden` needs them side by side.
        simple = [
            _name_tree(each) for each in self.patterns if each.pieces.count(nodes.Wild.RUN) < 2
        ]
        others = [
            _name_tree(each) for each in self.patterns if each.pieces.count(nodes.Wild.RUN) >= 2
        ]
        names = rx.alt(choice(simple), *others) if simple else rx.alt(*others)
        return rx.seq(start, names, _AFTER_NAME)


def escaped(literal: str) -> str:
    """Escape the text for use as an item of a list."""
    return _SPECIAL_IN_LIST.sub(r"\\\g<0>", literal)


def _written_name(pattern: nodes.Glob) -> str:
    wildcards = {nodes.Wild.ONE: "?", nodes.Wild.RUN: "*"}
    return "".join(escaped(p) if isinstance(p, str) else wildcards[p] for p in pattern.pieces)


def _name_tree(pattern: nodes.Glob) -> rx.Tree:
    trees = []
    for piece in pattern.pieces:
        if isinstance(piece, nodes.Wild):
            trees.append(_IN_NAME if piece is nodes.Wild.ONE else rx.star(_IN_NAME))
        elif "&" in piece or "=" in piece:
            return rx.NEVER
        else:
            trees.append(rx.text(piece, ignore_case=True))
    return rx.seq(*trees)
