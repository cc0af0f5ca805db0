"""Counts the URLs of a list on which two filters disagree, by cause and by host."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from wildfilter.engine.explaining.decider import compile_decider
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.model import urls
from wildfilter.model.nodes import Node
from wildfilter.urllists.records import Batch, Report
from wildfilter.urllists.tally import tally


@dataclass(frozen=True, slots=True)
class ByCause:
    """The URLs that `only` one side accepts, for one pair of causes on the left and the right."""

    only: str
    left: str
    right: str
    count: int
    examples: list[str]


@dataclass(frozen=True, slots=True)
class ByHost:
    """The URLs of one host that `only` one side accepts."""

    host: str
    only: str
    count: int
    examples: list[str]


@dataclass(frozen=True, slots=True)
class Changes:
    """How two filters differ on a list of `total` URLs. The largest groups come first."""

    total: int
    groups: tuple[ByCause, ...]
    hosts: tuple[ByHost, ...]

    def only(self, side: str) -> int:
        """Count the URLs that only the "left", or only the "right", accepts."""
        return sum(group.count for group in self.groups if group.only == side)

    def to_dict(self) -> dict[str, Any]:
        return {
            "total": self.total,
            "only_left": self.only("left"),
            "only_right": self.only("right"),
            "groups": [*map(asdict, self.groups)],
            "hosts": [*map(asdict, self.hosts)],
        }


def changes_in(left: Node, right: Node, batches: Iterable[Batch], report: Report) -> Changes:
    """Judge each URL by both filters, and group those on which they disagree."""
    left_matches, right_matches = compile_matcher(left), compile_matcher(right)
    decide_left, decide_right = compile_decider(left), compile_decider(right)

    def keys_of(url: str) -> list[tuple[type, tuple[str, ...]]]:
        if (in_left := left_matches(url)) == right_matches(url):
            return []
        only = "left" if in_left else "right"
        causes = decide_left(url).cause, decide_right(url).cause
        return [(ByCause, (only, *causes)), (ByHost, ("".join(urls.host(url)), only))]

    counted = tally(batches, keys_of, report)
    found: dict[type, list[Any]] = {ByCause: [], ByHost: []}
    for (kind, fields), count in counted.counts.most_common():
        found[kind].append(kind(*fields, count, counted.examples[kind, fields]))
    return Changes(counted.total, tuple(found[ByCause]), tuple(found[ByHost]))
