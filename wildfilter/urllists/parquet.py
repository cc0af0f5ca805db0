"""Reads and writes Parquet files, a batch of rows at a time. Needs the extra `columns`."""

import io
import shutil
import tempfile
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from json import JSONDecodeError
from typing import IO, Any

from wildfilter.base.errors import WildfilterError
from wildfilter.base.extras import from_extra
from wildfilter.base.source import excerpt, printable
from wildfilter.engine.matching.arrays import (
    as_strings,
    flags_of,
    holds_text,
    pa,
    pc,
    positions_outside,
    texts_of,
)
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.columns import Column, usual_urls, with_unusual_rows
from wildfilter.urllists.entries import Batch, Entries
from wildfilter.urllists.filtering import Selection, row_verdicts
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.lines import batch_of
from wildfilter.urllists.parquet_output import (
    MAX_BYTES,
    Encoding,
    RowWriter,
    encoding_of,
    int96_unit,
    named_range,
)
from wildfilter.urllists.partitions import partitions_of

with from_extra("columns", "pyarrow"):
    import pyarrow.parquet as pq

_MAX_ROWS = 2**16  # in a batch


@dataclass(frozen=True, slots=True)
class Rows:
    """The URLs of a batch, as large strings. Calling it gives entries, numbered by row."""

    source: str
    first_row: int
    urls: Any

    def __call__(self) -> Entries:
        return self._entries(0, self.urls.to_pylist())

    def column(self) -> Column:
        texts = texts_of(self.urls)
        is_null = flags_of(self.urls.is_null())
        is_usual = usual_urls(texts) | is_null
        is_usual[texts.rows_at(positions_outside(texts.data, "!", "~"))] = False
        column = with_unusual_rows(
            texts, is_usual, lambda row: self._entries(row, [self.urls[row].as_py()])
        )
        column.has_url[is_null] = False
        return column

    def _entries(self, start: int, urls: list[str | None]) -> Entries:
        texts = ((url or "").strip() for url in urls)
        entries = [(row, f"{url}\n", url) for row, url in enumerate(texts, self.first_row + start)]
        return batch_of(entries.copy, self.source, Layout(column="")).entries()


@dataclass(frozen=True, slots=True)
class Table:
    """An open file. `path` leads to the URLs: a column's name, and then fields of structs."""

    source: str
    file: Any
    path: list[str]
    whole_rows: bool

    def batches(self) -> Iterator[tuple[Batch, Any]]:
        """Each batch, with its Arrow record batch."""
        about = self.file.metadata
        size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        rows = max(1, min(_MAX_ROWS, MAX_BYTES * about.num_rows // max(1, size)))
        columns = None if self.whole_rows else [".".join(self.path)]
        first_row = 1
        with _reporting(self.source):
            # Asked for all row groups at once, the reader keeps memory from each.
            for group in range(about.num_row_groups):
                for records in self.file.iter_batches(rows, [group], columns, use_threads=False):
                    urls = records.column(self.path[0])
                    for name in self.path[1:]:
                        urls = pc.struct_field(urls, [name])
                    urls = as_strings(urls)
                    urls.validate(full=True)
                    entries = Rows(self.source, first_row, urls)
                    yield Batch(self.source, entries, kind="parquet"), records
                    first_row += len(records)


def read(stream: IO[bytes], source: str, layout: Layout) -> Iterator[Batch]:
    with open_table(stream, source, layout) as table:
        yield from (batch for batch, _ in table.batches())


@contextmanager
def open_table(
    stream: IO[bytes], source: str, layout: Layout, whole_rows: bool = False
) -> Iterator[Table]:
    with ExitStack() as stack:
        if not (isinstance(stream, io.BufferedReader) and stream.seekable()):
            # Parquet is read from its end, which a pipe or a compressed file does not allow.
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, copy)
            stream = copy
        with _reporting(source):
            unit = int96_unit(stream, source) if whole_rows else None
            file = pq.ParquetFile(
                stream,
                buffer_size=2**20,
                pre_buffer=False,
                page_checksum_verification=True,
                coerce_int96_timestamp_unit=unit,
            )
            fields = list(file.schema_arrow)
        yield Table(source, file, _url_path(fields, layout.column or "url", source), whole_rows)


@contextmanager
def _reporting(source: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeDecodeError, JSONDecodeError) as error:
        reason = " ".join(str(error).split())
        message = f"{source}: cannot be read as Parquet: {excerpt(reason, 200)}"
        raise WildfilterError(printable(message)) from error


def _url_path(fields: list[Any], name: str, source: str) -> list[str]:
    """Look a name up as written and then in any letter case. A column wins over a dotted path."""
    known = list(_paths(fields, []))
    for spelling in (str, str.casefold):
        found = [each for each in known if spelling(".".join(each[0])) == spelling(name)]
        if found := [each for each in found if len(each[0]) == 1] or found:
            break
    texts = ", ".join(".".join(path) for path, kind in known if holds_text(kind)) or "none"
    if len(found) != 1:
        problem = f"{'more than one' if found else 'no'} column is named '{name}'"
    elif not holds_text(found[0][1]):
        problem = f"the column '{name}' holds {excerpt(str(found[0][1]))}, not text"
    else:
        return found[0][0]
    advice = f"give --column; the columns of text are: {excerpt(texts, 200)}"
    raise WildfilterError(printable(f"{source}: {problem}: {advice}"))


def _paths(fields: list[Any], above: list[str]) -> Iterator[tuple[list[str], Any]]:
    for field in fields:
        path = [*above, field.name]
        yield path, field.type
        if pa.types.is_struct(field.type):
            yield from _paths(list(field.type), path)


def filter_parquet(
    selection: Selection,
    arguments: Sequence[str],
    names: Sequence[str],
    open_input: Callable[[str], AbstractContextManager[tuple[IO[bytes], str]]],
    layout: Layout,
    target: IO[bytes] | None,
    rejected: IO[bytes] | None,
) -> Generator[tuple[int, bool, list[Problem]]]:
    """Write whole rows. `names` are the files that `arguments`, which may be folders, stand for.

    Yields for each batch how many rows have the wanted verdict, whether any has a verdict, and
    the problems.
    """
    partitions = partitions_of(arguments, names)
    outputs = [(target, selection.wanted), (rejected, False)]
    first: Encoding | None = None
    with ExitStack() as stack:
        writers: list[tuple[RowWriter, bool]] = []
        for name in names:
            with open_input(name) as opened, open_table(*opened, layout, whole_rows=True) as table:
                with _reporting(table.source):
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
                    accepted, refused, problems = row_verdicts(selection, batch)
                    for key, column in added.items():
                        records = records.append_column(key, column(start, len(records)))
                    start += len(records)
                    for writer, verdict in writers:
                        writer.write(records, accepted if verdict else refused)
                    count = int((accepted if selection.wanted else refused).sum())
                    yield count, bool((accepted | refused).any()), problems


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
