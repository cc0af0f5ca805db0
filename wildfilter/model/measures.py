"""The numbers that a filter can compare, as in `depth > 8`.

To add one, add it to `MEASURES`. The parser, matcher, explainer, prover and writers find it there.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from wildfilter.model.nodes import PATH, QUERY, URL, Regex, Test, View
from wildfilter.regexes.charset import chars
from wildfilter.regexes.tree import (
    ANY,
    ANY_RUN,
    EMPTY,
    Anchor,
    Atomic,
    Backref,
    Chars,
    Group,
    Look,
    Repeat,
    Text,
    Tree,
    items_of,
    optional,
    seq,
    star,
)


@dataclass(frozen=True, slots=True)
class Measure:
    """A count that is taken of one part of the URL."""

    view: View
    count: Callable[[str], int]
    #: For a number above 0: a regex that is found in the part if its count is at least that.
    at_least: Callable[[int], Tree]
    #: How an explanation gives the count, which takes the place of `{}`.
    remark: str
    #: The lowest count that any URL has.
    least: int = 0


def depth_required(test: Test) -> int:
    """Return N if the test is the expansion of `depth >= N`, and otherwise 0."""
    if not isinstance(test, Regex):
        return 0
    counts = (item.least + 1 for item in items_of(test.tree) if isinstance(item, Repeat))
    return next((count for count in counts if test.tree == _has_items("/", count)), 0)


def _count_items(separator: str, text: str) -> int:
    items = text.split(separator)
    return len(items) - items.count("")


def _count_repeats(path: str) -> int:
    """Count how often the most frequent segment occurs."""
    segments = [segment for segment in path.split("/") if segment]
    if len(set(segments)) == len(segments):  # true of most paths, and quicker than counting
        return min(len(segments), 1)
    return max(Counter(segments).values())


def _has_characters(number: int) -> Tree:
    return seq(Anchor.START, _times(ANY, number))


def _has_items(separator: str, number: int) -> Tree:
    """Match this many items. They share no character with separators, so there is one way."""
    gap, char = Text(separator), Chars(~chars(separator))
    item = seq(Repeat(char, 1, None), Repeat(gap, 1, None))
    return seq(Anchor.START, star(gap), _times(item, number - 1), char)


def _has_repeats(number: int) -> Tree:
    """Match a segment and its copies. An atomic group takes the nearest, so no others are tried."""
    if number == 1:
        return _has_items("/", 1)
    slash, char = Text("/"), Chars(~chars("/"))
    first = seq(optional(seq(ANY_RUN, slash)), Group(Repeat(char, 1, None), 1), Look(slash))
    copy = seq(Repeat(ANY, 0, None, lazy=True), slash, Backref(1), Look(char, negated=True))
    return seq(Anchor.START, first, _times(Atomic(copy), number - 1))


def _times(tree: Tree, number: int) -> Tree:
    if number == 0:
        return EMPTY
    return tree if number == 1 else Repeat(tree, number, number)


MEASURES: Mapping[str, Measure] = {
    "depth": Measure(PATH, partial(_count_items, "/"), partial(_has_items, "/"), "its depth is {}"),
    "length": Measure(URL, len, _has_characters, "its length is {}", least=1),
    "params": Measure(
        QUERY, partial(_count_items, "&"), partial(_has_items, "&"), "its parameter count is {}"
    ),
    "repeats": Measure(PATH, _count_repeats, _has_repeats, "its repeat count is {}"),
}
