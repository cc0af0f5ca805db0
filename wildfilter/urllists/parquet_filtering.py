"""Copies the accepted and the rejected rows of Parquet files. Needs the extra `columns`."""

from collections.abc import Callable, Generator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, suppress
from functools import partial
from typing import IO, Any

from wildfilter.base.errors import MatchTimeout, WildfilterError
from wildfilter.base.source import printable
from wildfilter.engine.matching.arrow.arrays import Flags, pa
from wildfilter.urllists.arrow_column import column_of_rows
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.filtering import Selection, Written
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.parquet_output import Encoding, RowWriter, encoding_of, named_range
from wildfilter.urllists.partitions import partitions_of
from wildfilter.urllists.readers.parquet import open_table, parquet_errors
from wildfilter.urllists.records import Batch


def filter_parquet(
    selection: Selection,
    arguments: Sequence[str],
    names: Sequence[str],
    open_input: Callable[[str], AbstractContextManager[tuple[IO[bytes], str]]],
    layout: Layout,
    target: IO[bytes] | None,
    rejected: IO[bytes] | None,
) -> Generator[Written]:
    """Write whole rows. `names` are the files that `arguments`, which may be folders, stand for."""
    partitions = partitions_of(arguments, names)
    outputs = [(target, selection.wanted), (rejected, False)]
    first: Encoding | None = None
    with ExitStack() as stack:
        writers: list[tuple[RowWriter, bool]] = []
        for name in names:
            with open_input(name) as opened, open_table(*opened, layout, whole_rows=True) as table:
                with parquet_errors(table.source):
                    added = _unstored_columns(table.file, partitions[name])
                    fields = [pa.field(key, column(0, 0).type) for key, column in added.items()]
                    encoding = encoding_of(table.file, fields, table.source)
                if first is None:
                    first = encoding
                    for stream, verdict in outputs:
                        if stream:
                            writer = RowWriter(stream, encoding)
                            writers.append((stack.enter_context(closing(writer)), verdict))
                elif encoding.meaning != first.meaning:
                    message = f"{name} and {names[0]} differ in schema: filter them one at a time"
                    raise WildfilterError(printable(message))
                for writer, _ in writers:
                    writer.compress_like(table.file)
                start = 0
                for batch, records in table.batches():
                    accepted, refused, problems = _verdicts(selection, batch)
                    for key, column in added.items():
                        records = records.append_column(key, column(start, len(records)))
                    start += len(records)
                    for writer, verdict in writers:
                        writer.write(records, accepted if verdict else refused)
                    count = int((accepted if selection.wanted else refused).sum())
                    yield Written(count, bool((accepted | refused).any()), problems)


def _verdicts(selection: Selection, batch: Batch) -> tuple[Flags, Flags, list[Problem]]:
    """Flag the accepted rows and the rejected ones. A bad row is neither."""
    assert batch.rows
    column = column_of_rows(batch)
    with suppress(MatchTimeout):  # then going row by row finds which row is to blame
        accepted = column.verdicts(selection.mask, selection.matches)
        return accepted, column.is_judged & ~accepted, column.problems
    accepted, rejected = column.is_judged & False, column.is_judged & False
    problems: list[Problem] = []
    for (row, _, _), verdict in batch.judged(selection.matches, problems, rejected=False):
        (accepted if verdict else rejected)[row - batch.rows.first_row] = True
    return accepted, rejected, problems


def _unstored_columns(file: Any, partition: dict[str, Any]) -> dict[str, Callable[[int, int], Any]]:
    """Find the columns that the file only implies, as functions of a start and a count."""
    columns: dict[str, Callable[[int, int], Any]] = {}
    if index := named_range(file):
        name, numbers = index
        columns[name] = lambda start, count: pa.array(numbers[start : start + count], pa.int64())
    stored = {name.casefold() for name in file.schema_arrow.names}
    for name, value in partition.items():
        if name.casefold() not in stored:
            columns[name] = partial(_repeated, value)
    return columns


def _repeated(value: Any, start: int, count: int) -> Any:
    return pa.repeat(value, count)
