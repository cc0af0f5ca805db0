"""Counts how often each rule decides and each operand matches, and measures their running time."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import Span
from wildfilter.engine.matching.compiler import (
    compile_all,
    compile_first,
    compile_matcher,
    compile_normaliser,
)
from wildfilter.engine.matching.search import regex_search
from wildfilter.model.nodes import (
    URL,
    FirstMatch,
    Node,
    Normalised,
    Operand,
    Regex,
    children_of,
    operands_in,
)
from wildfilter.model.normaliser import Malformed, drop_cause, normalising_assumptions
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.bulk import Bulk
from wildfilter.urllists.entries import Batch
from wildfilter.urllists.groups import Groups, Key

if TYPE_CHECKING:
    from wildfilter.engine.matching.arrays import Flags
    from wildfilter.engine.matching.columns import ColumnMatcher
    from wildfilter.engine.matching.compiler import Matcher
    from wildfilter.urllists.columns import Column

_SAMPLE = 1000  # URLs
_MOST_PASSES = 20  # over a column, one for each rule; with more, an index is quicker
_MOST_TIMED = 2000  # rules
_TIMED_SEARCHES = 200_000
_SECONDS_PER_RULE = 0.5

#: What is counted as a whole, in one row or several.
_Unit = Operand | FirstMatch | Normalised


@dataclass(frozen=True, slots=True)
class Row:
    """A row of the report: a rule, an operand outside any rule list, or a list's default.

    A default has no `test`.
    """

    span: Span
    test: Node | None


@dataclass(slots=True)
class Tally:
    verdicts: Groups[bool] = field(default_factory=Groups)
    hits: Groups[int] = field(default_factory=Groups)  # by the row's index
    sample: list[str] = field(default_factory=list)

    def merge(self, later: "Tally") -> None:
        self.verdicts.merge(later.verdicts)
        self.hits.merge(later.hits)
        self.sample += later.sample[: _SAMPLE - len(self.sample)]


@dataclass(frozen=True)
class Tallier:
    """Tallies one batch at a time.

    Compiled matchers cannot be pickled, so each worker process compiles its own on first use.
    """

    node: Node

    @cached_property
    def _units(self) -> list[tuple[int, _Unit]]:
        """List the units, each with the index of its first row."""
        units, start = [], 0
        for unit in _units(self.node):
            units.append((start, unit))
            start += len(rows_of(unit))
        return units

    @cached_property
    def _hits(self) -> Callable[[str], list[int]]:
        rows = [row for row, unit in self._units if isinstance(unit, Operand)]
        matching = compile_all([unit for _, unit in self._units if isinstance(unit, Operand)])
        lists = [
            (row - 1, len(unit.rules) + 1, compile_first(children_of(unit)))
            for row, unit in self._units
            if isinstance(unit, FirstMatch)
        ]
        stages = [
            (row, _stage_hits(unit)) for row, unit in self._units if isinstance(unit, Normalised)
        ]

        def hits(url: str) -> list[int]:
            deciding = [before + (first(url) or default) for before, default, first in lists]
            for start, stage_hits in stages:
                deciding += [start + row for row in stage_hits(url)]
            return deciding + [rows[at] for at in matching(url)]

        return hits

    @cached_property
    def _matches(self) -> Callable[[str], bool]:
        return compile_matcher(self.node)

    def _judge(self, url: str) -> tuple[bool, list[int]]:
        return self._matches(url), self._hits(url)

    @cached_property
    def _column_matchers(self) -> "dict[Node, tuple[ColumnMatcher, Matcher]]":
        """For the filter and each of its rows. Empty if a pass for each would not do."""
        tests = [row.test for row in rows_of(self.node) if row.test]
        if len(tests) > _MOST_PASSES or normalising_assumptions(self.node):
            return {}
        from wildfilter.engine.matching.columns import compile_columns

        matchers = {test: compile_matcher(test) for test in (self.node, *tests)}
        return {test: (compile_columns(test, each), each) for test, each in matchers.items()}

    def __call__(self, work: Batch | Bulk) -> tuple[Tally, list[Problem]]:
        if isinstance(work, Bulk) and self._column_matchers:
            from wildfilter.urllists.columns import column_of

            with suppress(MatchTimeout):  # then going line by line finds which line is to blame
                if column := column_of(work):
                    return self._tally_column(column), column.problems
        tally = Tally()
        problems: list[Problem] = []
        rejected: tuple[bool, list[int]] = (False, [])  # a row with no URL meets no rule
        for batch in work.batches if isinstance(work, Bulk) else [work]:
            for (_, _, url), (verdict, rows) in batch.judged(self._judge, problems, rejected):
                tally.verdicts.add(verdict, url)
                for row in rows:
                    tally.hits.add(row, url)
                if url and len(tally.sample) < _SAMPLE:
                    tally.sample.append(url)
        return tally, problems

    def _tally_column(self, column: "Column") -> Tally:
        def passing(test: Node) -> "Flags":
            return column.verdicts(*self._column_matchers[test])

        def add(groups: Groups[Key], key: Key, wanted: "Flags") -> None:
            if wanted.any():
                groups.counts[key] = int(wanted.sum())
                groups.examples[key] = column.first_urls(wanted, groups.most_examples)

        tally = Tally(sample=column.first_urls(column.has_url, _SAMPLE))
        accepted = passing(self.node)
        add(tally.verdicts, True, accepted)
        add(tally.verdicts, False, column.is_judged & ~accepted)
        for start, unit in self._units:
            if isinstance(unit, Operand):
                add(tally.hits, start, accepted if unit is self.node else passing(unit))
                continue
            assert isinstance(unit, FirstMatch)
            undecided = column.has_url
            for row, rule in enumerate(unit.rules, start):
                decided = undecided & passing(rule.when)
                add(tally.hits, row, decided)
                undecided = undecided & ~decided
            add(tally.hits, start + len(unit.rules), undecided)
        return tally


def _stage_hits(stage: Normalised) -> Callable[[str], list[int]]:
    """The rows that score for the normalised URL, counted from the stage's first row."""
    normalise, hits = compile_normaliser(stage.normaliser), Tallier(stage.child)._hits
    dropped = [len(rows_of(stage.child))]

    def stage_hits(url: str) -> list[int]:
        try:
            return hits(normalise(url))
        except Malformed:
            return dropped

    return stage_hits


def _units(node: Node) -> Iterator[_Unit]:
    if isinstance(node, Normalised) and not node.normaliser.steps:
        yield from _units(node.child)
    elif isinstance(node, _Unit):
        yield node
    else:
        for child in children_of(node):
            yield from _units(child)


def rows_of(node: Node) -> list[Row]:
    rows = []
    for unit in _units(node):
        if isinstance(unit, FirstMatch):
            rows += [*(Row(rule.span, rule.when) for rule in unit.rules), Row(unit.span, None)]
        elif isinstance(unit, Normalised):
            rows += [*rows_of(unit.child), Row(drop_cause(unit), None)]
        else:
            rows.append(Row(unit.span, unit))
    return rows


def seconds_per_url(rows: Sequence[Row], sample: Sequence[str]) -> dict[int, float]:
    """Time each test alone, as a crawler would run it. If there are too many, prefer regexes."""
    tests = [(at, row.test) for at, row in enumerate(rows) if row.test and row.span.line]
    tests.sort(key=lambda pair: not any(isinstance(o.test, Regex) for o in operands_in(pair[1])))
    del tests[_MOST_TIMED:]
    sample = sample[: _TIMED_SEARCHES // max(1, len(tests))]
    return {at: _timed(_as_written(test), sample) for at, test in tests} if sample else {}


def _as_written(test: Node) -> Callable[[str], object]:
    match test:
        case Operand(Regex(tree), view, span) if view == URL:
            return regex_search(tree, span)
    return compile_matcher(test)


def _timed(check: Callable[[str], object], sample: Sequence[str]) -> float:
    spent = []
    for url in [sample[0], *sample]:  # the first call compiles
        start = time.process_time()
        with suppress(MatchTimeout):  # only the time matters here, not the verdict
            check(url)
        spent.append(time.process_time() - start)
        if spent[-1] > _SECONDS_PER_RULE and len(spent) > 1:
            break
    return sum(spent[1:]) / len(spent[1:])
