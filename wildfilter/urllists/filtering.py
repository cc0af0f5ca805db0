"""Separates the accepted lines of a list from the rejected ones, keeping their bytes unchanged."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from wildfilter.base.errors import MatchTimeout, WildfilterError
from wildfilter.base.source import encoded, printable
from wildfilter.model.nodes import Node
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.bulk import Bulk
from wildfilter.urllists.entries import Batch, Frame, Header

if TYPE_CHECKING:
    from wildfilter.engine.matching.arrays import Flags, Texts
    from wildfilter.engine.matching.columns import ColumnMatcher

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
        """Compiled on first use, so that the engine loads in a worker and not before a fork."""
        from wildfilter.engine.matching.columns import compile_columns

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


def filter_batches(selection: Selection, work: Batch | Bulk) -> list[Filtered]:
    if isinstance(work, Batch):
        return [filter_batch(selection, work)]
    with suppress(MatchTimeout):  # then going line by line finds which line is to blame
        if filtered := _filter_bulk(selection, work):
            return [filtered]
    return [filter_batch(selection, batch) for batch in work.batches]


def _filter_bulk(selection: Selection, bulk: Bulk) -> Filtered | None:
    from wildfilter.urllists.columns import column_of

    column = column_of(bulk)
    if column is None or (column.lines is None and selection.keeps_shown):
        return None
    accepted = column.verdicts(selection.mask, selection.matches)
    refused = column.is_judged & ~accepted
    wanted = accepted if selection.wanted else refused
    shown = rejected = b""
    if lines := column.lines:
        if selection.sign:
            shown = _signed(lines.where(column.is_judged), accepted[column.is_judged])
        elif selection.keeps_shown:
            shown = lines.where(wanted).data.tobytes()
        if selection.keeps_rejected:
            rejected = lines.where(refused).data.tobytes()
    source = bulk.batches[0].source
    return Filtered(source, None, None, shown, rejected, int(wanted.sum()), column.problems)


def _signed(lines: "Texts", accepted: "Flags") -> bytes:
    from wildfilter.engine.matching.arrays import np

    return np.insert(lines.data, lines.starts, np.where(accepted, ord("+"), ord("-"))).tobytes()


def row_verdicts(selection: Selection, batch: Batch) -> tuple["Flags", "Flags", list[Problem]]:
    """For a batch of Parquet: the accepted rows and the rejected ones. A bad row is neither."""
    from wildfilter.urllists.parquet import Rows

    assert isinstance(batch.entries, Rows)
    column = batch.entries.column()
    with suppress(MatchTimeout):
        accepted = column.verdicts(selection.mask, selection.matches)
        return accepted, column.is_judged & ~accepted, column.problems
    accepted, rejected = column.is_judged & False, column.is_judged & False
    problems: list[Problem] = []
    for (row, _, _), verdict in batch.judged(selection.matches, problems, rejected=False):
        (accepted if verdict else rejected)[row - batch.entries.first_row] = True
    return accepted, rejected, problems


def filter_batch(selection: Selection, batch: Batch) -> Filtered:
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


def _repeats(later: Frame, earlier: Frame) -> bool:
    """Whether the earlier header serves both. A JSON header is a title, and says no layout."""
    are_titles = later.opening.startswith("{") and earlier.opening.startswith("{")
    return are_titles or later.opening.split() == earlier.opening.split()


class ListWriter:
    """Writes the entries of several files as one valid file."""

    def __init__(self, write: Callable[[bytes], object]) -> None:
        self._write = write
        self._frame: Frame | None = None
        self._first_source = ""
        self._has_entries = self._is_mid_line = False

    def write(self, entries: bytes, source: str, frame: Frame | None = None) -> None:
        if not entries and not frame:
            return
        if self._frame and self._frame.closing:
            if not (frame and frame.closing and frame.declares <= self._frame.declares):
                raise self._clash(source)
        elif frame and frame != self._frame:
            if frame.closing and self._first_source:
                raise self._clash(source)
            if not self._frame or not _repeats(frame, self._frame):
                self._write_lines(encoded(frame.opening))
            self._frame = frame
        self._first_source = self._first_source or source
        if not (frame and frame.closing):
            self._write_lines(entries)
        elif entries:
            self._write(encoded(frame.separator) + entries if self._has_entries else entries)
            self._has_entries = True

    def finish(self) -> None:
        if self._frame and self._frame.closing:
            self._write(encoded(self._frame.closing))

    def _write_lines(self, lines: bytes) -> None:
        """Add a file's missing final line break only if more follows."""
        if lines:
            self._write(b"\n" + lines if self._is_mid_line else lines)
            self._is_mid_line = not lines.endswith((b"\n", b"\r"))

    def _clash(self, source: str) -> WildfilterError:
        message = (
            f"{source} and {self._first_source} differ in kind or in what they declare, so they"
            " cannot share an output: filter them one at a time, or give --sign for the URLs"
        )
        return WildfilterError(printable(message))
