"""Reads Parquet files, a batch of rows at a time. Needs the extra `columns`."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from json import JSONDecodeError
from typing import IO, Any

from wildfilter.base.errors import WildfilterError
from wildfilter.base.extras import from_extra
from wildfilter.base.option_names import option
from wildfilter.base.source import Source, excerpt, printable
from wildfilter.engine.matching.arrow.arrays import as_strings, holds_text, pa, pc
from wildfilter.urllists.blocks import SAMPLE_LINES
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.parquet_output import MAX_BYTES, int96_unit
from wildfilter.urllists.readers.list_file import ListFile, column_hint, only_urls
from wildfilter.urllists.readers.url_column import check_empty_url_column
from wildfilter.urllists.records import Batch, Records, Report, Rows
from wildfilter.urllists.statuses import is_status_column

with from_extra("columns", "pyarrow"):
    import pyarrow.parquet as pq

_MAX_ROWS = 2**16  # in a batch


@dataclass(frozen=True, slots=True)
class ParquetTable:
    """An open file. `path` leads to the URLs: a column's name, and then fields of structs."""

    source: str
    file: Any
    path: list[str]
    whole_rows: bool

    def batches(self) -> Iterator[tuple[Batch, Any]]:
        """Yield each batch, with its Arrow record batch."""
        about = self.file.metadata
        size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
        count = max(1, min(_MAX_ROWS, MAX_BYTES * about.num_rows // max(1, size)))
        names = self.file.schema_arrow.names
        status = [x for x in names if is_status_column(x) and names.count(x) == 1][:1]
        columns = None if self.whole_rows else [".".join(self.path), *status]
        first_row = 1
        with parquet_errors(self.source):
            # Asked for all row groups at once, the reader keeps memory from each.
            for group in range(about.num_row_groups):
                for records in self.file.iter_batches(count, [group], columns, use_threads=False):
                    urls = _strings(records, self.path)
                    parse_row = partial(_parse_row, self.source, first_row, urls)
                    rows = Rows(first_row, urls, parse_row, *map(records.column, status))
                    parse = partial(_parse, self.source, first_row, urls)
                    yield Batch(self.source, "parquet", parse, rows=rows), records
                    first_row += len(records)


def read(file: ListFile) -> Iterator[Batch]:
    with open_table(file.stream, file.source, file.layout) as table:
        yield from (batch for batch, _ in table.batches())


def _strings(records: Any, path: list[str]) -> Any:
    values = records.column(path[0])
    for name in path[1:]:
        values = pc.struct_field(values, [name])
    strings = as_strings(values)
    strings.validate(full=True)
    return strings


def _parse(source: str, first_row: int, urls: Any, report: Report) -> Records:
    texts = ((url or "").strip() for url in urls.to_pylist())
    records = ((row, f"{url}\n", url) for row, url in enumerate(texts, first_row))
    return only_urls(lambda _: records, source, column_hint(), False, report)


def _parse_row(source: str, first_row: int, urls: Any, row: int, report: Report) -> Records:
    return _parse(source, first_row + row, urls[row : row + 1], report)


@contextmanager
def open_table(
    stream: IO[bytes], source: str, layout: Layout, whole_rows: bool = False
) -> Iterator[ParquetTable]:
    with ExitStack() as stack:
        if not (isinstance(stream, io.BufferedReader) and stream.seekable()):
            # Parquet is read from its end, which a pipe or a compressed file does not allow.
            copy = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, copy)
            stream = copy
        with parquet_errors(source):
            unit = int96_unit(stream, source) if whole_rows else None
            file = pq.ParquetFile(
                stream,
                buffer_size=2**20,
                pre_buffer=False,
                page_checksum_verification=True,
                coerce_int96_timestamp_unit=unit,
            )
            path = _url_path(list(file.schema_arrow), layout.column or "url", source)
            if layout.column is None and not any(_first_values(file, path)):
                texts = (each for each, kind in _paths(file.schema_arrow, []) if holds_text(kind))
                samples = [(".".join(each), _first_values(file, each)) for each in texts]
                check_empty_url_column(samples, Source(source).whole)
        yield ParquetTable(source, file, path, whole_rows)


def _first_values(file: Any, path: list[str]) -> list[str]:
    batches = file.iter_batches(SAMPLE_LINES, columns=[".".join(path)], use_threads=False)
    return [url or "" for first in islice(batches, 1) for url in _strings(first, path).to_pylist()]


@contextmanager
def parquet_errors(source: str) -> Iterator[None]:
    """Turn the errors of a damaged file into WildfilterError."""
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
    advice = f"give {option('column')}; the columns of text are: {excerpt(texts, 200)}"
    raise WildfilterError(printable(f"{source}: {problem}: {advice}"))


def _paths(fields: list[Any], above: list[str]) -> Iterator[tuple[list[str], Any]]:
    for field in fields:
        path = [*above, field.name]
        yield path, field.type
        if pa.types.is_struct(field.type):
            yield from _paths(list(field.type), path)
