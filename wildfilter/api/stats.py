"""Counts how many URLs of a list each rule or operand of a filter hits."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from heapq import nlargest
from typing import Any

from wildfilter.api.filter import Filter, node_of
from wildfilter.api.given_urls import batches_of_urls
from wildfilter.api.url_lists import raise_if_error
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import Source, Span, excerpt, plural
from wildfilter.base.styled import BAR_WIDTH, Line, bar, heading, line_of
from wildfilter.base.wording import and_more
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.engine.matching.hits import compile_hits, seconds_per_url, targets_of
from wildfilter.language.block_lists import read_block_list
from wildfilter.model.blocklists import site_list
from wildfilter.model.nodes import Node, Operand, any_of, map_operands
from wildfilter.urllists.records import Batch, Report
from wildfilter.urllists.tally import tally

_ACCEPTED = -1  # the key that counts accepted URLs; the other keys number the targets
_SLOWEST = 3
_MAX_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Hits:
    """The URLs that one rule, operand or default hit, and its mean time for a URL, if measured."""

    label: str
    count: int
    examples: list[str] = field(repr=False)
    seconds: float | None = field(repr=False)
    span: Span = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {
            "text": self.span.text,
            "source": self.span.source.name,
            "line": self.span.line,
            "column": self.span.column,
            "hits": self.count,
            "examples": self.examples,
            "microseconds": None if self.seconds is None else round(self.seconds * 1e6, 2),
        }


@dataclass(frozen=True, slots=True)
class Stats:
    """How many URLs a filter accepted and rejected, and the `hits` of its parts in source order.

    Each of the hits has a `label`, a `count` and `examples`. An implied rule is listed only if hit.
    """

    total: int
    accepted: int
    rejected: int
    hits: tuple[Hits, ...] = field(repr=False)

    @property
    def never_fired(self) -> list[Hits]:
        """The rules, operands and lists that no URL hit."""
        return [each for each in self.hits if not each.count]

    @property
    def slowest(self) -> list[Hits]:
        """Those that took the most `seconds` for a URL, slowest first."""
        timed = (each for each in self.hits if each.seconds is not None)
        return nlargest(_SLOWEST, timed, key=lambda each: each.seconds or 0)

    def to_dict(self) -> dict[str, Any]:
        """Return what `stats --json` prints."""
        return {
            "total": self.total,
            "accepted": self.accepted,
            "rejected": self.rejected,
            "operands": [each.to_dict() for each in self.hits],
            "never_fired": [each.to_dict() for each in self.never_fired],
            "slowest": [each.to_dict() for each in self.slowest],
        }

    def lines(self, everything: bool = False) -> Iterator[Line]:
        """Write the report. It cuts long lists short, unless `everything` is asked for."""
        total, limit = self.total, None if everything else _MAX_SHOWN
        yield line_of(plural(total, "URL"))
        yield bar(self.accepted, total, "accepted", "good")
        yield bar(self.rejected, total, "rejected", "bad")
        if fired := [each for each in self.hits if each.count]:
            yield from heading("Hits")
            largest = {id(each) for each in sorted(fired, key=lambda each: -each.count)[:limit]}
            indent = " " * (len(bar(0, total, "", "normal")[0][0]) + BAR_WIDTH + 4)
            for each in (each for each in fired if id(each) in largest):
                yield bar(each.count, total, each.label, "normal")
                yield line_of(indent + excerpt(each.examples[0], 70), "dim")
            yield from _more(fired, limit)
        if idle := self.never_fired:
            yield from heading("Never fired")
            yield from (line_of(f"  {each.label}") for each in idle[:limit])
            yield from _more(idle, limit)
        if slowest := self.slowest:
            yield from heading("Slowest, each run on its own")
            for each in slowest:
                yield line_of(f"  {(each.seconds or 0) * 1e6:8,.1f} µs a URL  {each.label}")


def _more(items: Sequence[Hits], limit: int | None) -> Iterator[Line]:
    if limit and len(items) > limit:
        yield line_of(f"  {and_more(len(items) - limit)}", "dim")


def stats(scope: Filter, urls: Iterable[str | None], *, progress: Progress = no_progress) -> Stats:
    """Count the URLs that the filter accepts, and those that each rule, operand or list hits.

    A rule is hit when it is the first of its file to match, and an operand or a list of sites
    whenever it matches. A null is rejected. `progress(done, total)` is called with counts of URLs.
    """
    return stats_on(scope, batches_of_urls(urls, "stats", progress), raise_if_error)


def stats_on(scope: Filter, batches: Iterable[Batch], report: Report, jobs: int = 1) -> Stats:
    """Do what `stats` does, on lists whose bad lines go to `report`."""
    node = map_operands(node_of(scope), _by_list)
    counted = tally(batches, _Keys(node), report, without_url=(), jobs=jobs)
    counts, examples = counted.counts, counted.examples
    targets = targets_of(node)
    seconds = seconds_per_url(targets, counted.sample)
    has_one_file = len({span.source for span, _ in targets}) == 1
    hits = tuple(
        Hits(_label(span, has_one_file), counts[at], examples.get(at, []), seconds.get(at), span)
        for at, (span, _) in enumerate(targets)
        if span.is_written or counts[at]
    )
    return Stats(counted.total, counts[_ACCEPTED], counted.total - counts[_ACCEPTED], hits)


def _by_list(operand: Operand) -> Node:
    """Split a `site:` term into an operand for each of its files, and one for its other names."""
    origins = site_list.origins_of(operand.test)
    files = [each for each in origins if isinstance(each, Source)]
    if not files or len(origins) == 1:
        return operand
    # Listings are merged as a term is read, so each file is read again.
    listings = {f"site:@{file.name}": read_block_list(file)[0] for file in files}
    if items := [each for each in origins if not isinstance(each, Source)]:
        entries = tuple(each for _, entry in items for each in site_list.spellings(entry))
        listings["site:" + ",".join(item.text for item, _ in items)] = site_list.Listing(entries)
    return any_of(
        site_list.sites([listing], replace(operand.span, value=text, offsets=None))
        for text, listing in listings.items()
    )


@dataclass(frozen=True)
class _Keys:
    """Gives a URL's keys. Compiled code cannot be pickled, so each process compiles its own."""

    node: Node

    @cached_property
    def _compiled(self) -> tuple[Callable[[str], bool], Callable[[str], list[int]]]:
        return compile_matcher(self.node), compile_hits(self.node)

    def __call__(self, url: str) -> list[int]:
        matches, hits = self._compiled
        return [_ACCEPTED, *hits(url)] if matches(url) else hits(url)


def _label(span: Span, has_one_file: bool) -> str:
    if not span.is_written:
        text = span.text or "no rule matched"
        return text if has_one_file else f"{excerpt(span.source.name)}: {text}"
    text = excerpt(span.text, 60)
    if not has_one_file:
        return f"{excerpt(f'{span.source.name}:{span.line}')}: {text}"
    return text if span.source.line_count == 1 else f"line {span.line}: {text}"
