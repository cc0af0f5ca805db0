"""Separates the accepted lines of a list from the rejected ones, keeping their bytes unchanged."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import encoded
from wildfilter.model.nodes import Node
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.bulk import Bulk
from wildfilter.urllists.records import Batch, Frame, Header

if TYPE_CHECKING:
    from wildfilter.engine.matching.arrow.matcher import ColumnMatcher

_SIGNED_WHOLE = ("list", "table", "jsonl")  # of the other kinds, --sign prints only the URLs


@dataclass(frozen=True)
class Selection:
    """Says which lines to output: those with the `wanted` verdict or, with `sign`, all of them."""

    node: Node
    matches: Callable[[str], bool]  # the node's matcher
    wanted: bool = True
    sign: bool = False
    keeps_rejected: bool = False
    keeps_shown: bool = True

    @cached_property
    def mask(self) -> "ColumnMatcher":
        """Compile on first use, so that the engine loads in a worker and not before a fork."""
        from wildfilter.engine.matching.arrow.matcher import compile_columns

        return compile_columns(self.node, self.matches)


@dataclass(frozen=True, slots=True)
class Filtered:
    """The output for one batch."""

    source: str
    header: Header | None
    frame: Frame | None
    shown: bytes
    rejected: bytes
    count: int  # of the lines with the wanted verdict
    problems: list[Problem]


class Written(NamedTuple):
    """What came of a batch, once it is written."""

    wanted: int  # how many lines have the wanted verdict
    has_output: bool
    problems: list[Problem]


def filter_batches(selection: Selection, work: Batch | Bulk) -> list[Filtered]:
    if isinstance(work, Batch):
        return [_filter_batch(selection, work)]
    with suppress(MatchTimeout):  # then going line by line finds which line is to blame
        if filtered := _filter_bulk(selection, work):
            return [filtered]
    return [_filter_batch(selection, batch) for batch in work.batches]


def _filter_bulk(selection: Selection, bulk: Bulk) -> Filtered | None:
    from wildfilter.urllists.arrow_column import column_of  # loads Arrow

    column = column_of(bulk)
    if column is None or (column.lines is None and selection.keeps_shown):
        return None
    accepted = column.verdicts(selection.mask, selection.matches)
    refused = column.is_judged & ~accepted
    wanted = accepted if selection.wanted else refused
    shown = rejected = b""
    if lines := column.lines:
        if selection.sign:
            shown = column.signed_lines(accepted)
        elif selection.keeps_shown:
            shown = lines.where(wanted).data.tobytes()
        if selection.keeps_rejected:
            rejected = lines.where(refused).data.tobytes()
    source = bulk.batches[0].source
    return Filtered(source, None, None, shown, rejected, int(wanted.sum()), column.problems)


def _filter_batch(selection: Selection, batch: Batch) -> Filtered:
    sign = selection.sign
    by_verdict: dict[bool, list[str]] = {True: [], False: []}
    signed = []
    problems: list[Problem] = []
    for (_, line, url), verdict in batch.judged(selection.matches, problems, rejected=False):
        by_verdict[verdict].append(line)
        if sign:  # of a log's line or a record, only the URL is of use to `wildfilter test`
            signed.append(
                ("+" if verdict else "-") + (line if batch.kind in _SIGNED_WHOLE else url + "\n")
            )
    join = (batch.frame.separator if batch.frame else "").join
    wanted = by_verdict[selection.wanted]
    rejected = encoded(join(by_verdict[False])) if selection.keeps_rejected else b""
    shown = encoded("".join(signed) if sign else join(wanted))
    return Filtered(batch.source, batch.header, batch.frame, shown, rejected, len(wanted), problems)
