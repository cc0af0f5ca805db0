"""The numbers that a filter can compare, as in `depth > 8`.

To add one, add it to `MEASURES`. The parser, matcher, explainer, prover and writers find it there.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from wildfilter.model.nodes import PATH, QUERY, URL, Regex, Test, View
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import chars


@dataclass(frozen=True, slots=True)
class Measure:
    """A count that is taken of one part of the URL."""

    view: View
    count: Callable[[str], int]
    #: For a number above 0: a regex that is found in the part if its count is at least that.
    at_least: Callable[[int], rx.Tree]
    #: How an explanation gives the count, which takes the place of `{}`.
    remark: str
    #: The lowest count that any URL has.
    minimum: int = 0


def depth_required(test: Test) -> int:
    """Return N if the test is the expansion of `depth >= N`, and otherwise 0."""
    if not isinstance(test, Regex):
        return 0
    counts = (item.minimum + 1 for item in rx.items_of(test.tree) if isinstance(item, rx.Repeat))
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


def _has_characters(number: int) -> rx.Tree:
    return rx.seq(rx.Anchor.START, _times(rx.ANY, number))


def _has_items(separator: str, number: int) -> rx.Tree:
    """Match this many items. They share no character with separators, so there is one way."""
    gap, char = rx.Text(separator), rx.Chars(~chars(separator))
    item = rx.seq(rx.Repeat(char, 1, None), rx.Repeat(gap, 1, None))
    return rx.seq(rx.Anchor.START, rx.star(gap), _times(item, number - 1), char)


def _has_repeats(number: int) -> rx.Tree:
    """Match a segment and its copies. An atomic group takes the nearest, so no others are tried."""
    if number == 1:
        return _has_items("/", 1)
    slash, char = rx.Text("/"), rx.Chars(~chars("/"))
    first = rx.seq(
        rx.optional(rx.seq(rx.ANY_RUN, slash)),
        rx.Group(rx.Repeat(char, 1, None), 1),
        rx.Look(slash),
    )
    copy = rx.seq(
        rx.Repeat(rx.ANY, 0, None, lazy=True), slash, rx.Backref(1), rx.Look(char, negated=True)
    )
    return rx.seq(rx.Anchor.START, first, _times(rx.Atomic(copy), number - 1))


def _times(tree: rx.Tree, number: int) -> rx.Tree:
    if number == 0:
        return rx.EMPTY
    return tree if number == 1 else rx.Repeat(tree, number, number)


MEASURES: Mapping[str, Measure] = {
    "depth": Measure(PATH, partial(_count_items, "/"), partial(_has_items, "/"), "its depth is {}"),
    "length": Measure(URL, len, _has_characters, "its length is {}", minimum=1),
    "params": Measure(
        QUERY, partial(_count_items, "&"), partial(_has_items, "&"), "its parameter count is {}"
    ),
    "repeats": Measure(PATH, _count_repeats, _has_repeats, "its repeat count is {}"),
}
