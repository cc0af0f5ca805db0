"""Reads URLs from CSV and TSV files, in which a quoted cell may span several lines."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, dropwhile, islice
from typing import IO, NamedTuple

from wildfilter.base.errors import ParseError
from wildfilter.base.limits import MAX_LINE_BYTES
from wildfilter.base.source import Source, Span, excerpt
from wildfilter.urllists.blocks import SAMPLE_BYTES, SAMPLE_LINES, Block, Problem, list_blocks
from wildfilter.urllists.entries import Batch, Entry, Header
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.lines import batch_of
from wildfilter.urllists.validity import SCHEMELESS, are_mostly_urls, has_host

_SEPARATORS = "\t,;|"  # a table of one column is split at the first, which URLs do not hold
_MAX_TITLE_ROWS = 30
_BATCH_CHARACTERS = 2**18


class _Line(NamedTuple):
    line: int
    text: str


class _Shape(NamedTuple):
    """How a table's first lines read with one separator."""

    header: Header
    url_columns: list[int]
    is_regular: bool  # most rows have a URL, and as many cells as the header


def read(stream: IO[bytes], source: str, layout: Layout) -> Iterator[Batch]:
    """Yield the rows in batches, each with the header. Lines above the header are skipped."""
    pending: list[Entry | Problem] = []
    lines = _lines(list_blocks(stream, source), pending)
    opening = _opening(lines)
    if not opening:
        yield batch_of(pending.copy, source, layout)
        return
    header, at = _header(opening, source, layout.column)
    for title in opening:
        if title.line < header.line and _is_row(title, header, at):
            message = f"this row stands above the header, which is on line {header.line}"
            pending.append(Problem(source, title.line, message))
    below = (line for line in chain(opening, lines) if line.line > header.last_line)
    size = 0
    for row in _rows(below, header, at):
        pending.append(row)
        size += len(row.message if isinstance(row, Problem) else row[1])
        if size > _BATCH_CHARACTERS:
            yield replace(batch_of(pending.copy().copy, source, layout), header=header)
            pending.clear()
            size = 0
    yield replace(batch_of(pending.copy, source, layout), header=header)


def is_table(lines: Sequence[str]) -> bool:
    """Check whether a file that starts with these lines is unmistakably a table."""
    readings = _readings([_Line(*each) for each in enumerate(lines, 1)], "")
    shape = _shape(readings)
    if _named_header(readings, "url"):
        return shape is not None or len(lines) == 1
    return shape is not None and shape.is_regular and len(shape.header.names) > 1


def only_url_column(
    names: Sequence[str], of_urls: Sequence[str], column: str | None, where: Span
) -> str:
    """Give the only column of URLs, when none is named `column`, or `url`. Otherwise, fail."""
    if column is None and len(of_urls) == 1:
        return of_urls[0]
    if column is None and of_urls:
        message = f"several columns hold URLs: {excerpt(', '.join(of_urls), 200)}"
        raise ParseError(message, where, "choose one with --column NAME")
    message = "no column holds URLs" if column is None else f"no column is named '{column}'"
    hint = f"give --column NAME; the columns are: {excerpt(', '.join(names), 200)}"
    raise ParseError(message, where, hint)


def _lines(blocks: Iterator[Block | Problem], problems: list[Entry | Problem]) -> Iterator[_Line]:
    for block in blocks:
        if isinstance(block, Problem):
            problems.append(block)
        else:
            yield from map(_Line._make, block.lines())


def _opening(lines: Iterator[_Line]) -> list[_Line]:
    """Take the lines from which the header and the column of URLs are told."""
    opening, size = [], 0
    for line in islice(dropwhile(lambda line: not line.text.strip(), lines), SAMPLE_LINES):
        opening.append(line)
        if (size := size + len(line.text)) > SAMPLE_BYTES:
            break
    return opening


def _header(opening: list[_Line], source: str, column: str | None) -> tuple[Header, int]:
    """Find the header and its separator. Return it with the index of the URL column."""
    readings = _readings(opening, source)
    wanted = "url" if column is None else column
    header = _named_header(readings, wanted)
    url_columns: list[int] = []
    if not header and (shape := _shape(readings)):
        header, url_columns, _ = shape
    header = header or max((row for rows in readings for row in rows[:1]), key=_width)
    where = Source(source, first_line=header.line).whole
    match _positions(header, wanted):
        case [at]:
            return header, at
        case [] if column is None and len(opening) == 1 and not url_columns and _width(header) > 1:
            return header, 0  # there is no row, as when an earlier run accepted none
        case []:
            only_url_column(header.names, [header.names[at] for at in url_columns], column, where)
            return header, url_columns[0]
    raise ParseError(f"several columns are named '{wanted}'", where, "rename all but one")


def _readings(opening: list[_Line], source: str) -> list[list[Header]]:
    """Split the lines at each separator in turn. Any of the rows may be the header."""
    csv.field_size_limit(MAX_LINE_BYTES)
    readings = []
    for separator in _SEPARATORS:
        reader, rows, at = _RowReader(separator), [], 0
        while at < len(opening):
            first = opening[at]
            try:
                cells, taken = reader.cells(first, iter(opening[at + 1 :]))
            except _BrokenQuotes:
                cells, taken = _unquoted(first, separator), [first]
            at += len(taken)
            text = "".join(line.text for line in taken)
            if text.strip():
                rows.append(Header(source, first.line, text, separator, (*cells,), taken[-1].line))
        readings.append(rows)
    return readings


def _named_header(readings: list[list[Header]], column: str) -> Header | None:
    """Find the row that names the column. A title may do so too, but has fewer cells."""
    named: list[Header] = []
    for rows in readings:
        top = dropwhile(lambda row: not _positions(row, column), rows[:_MAX_TITLE_ROWS])
        has_named = False
        for row in top:
            is_data = any(map(has_host, row.names))
            if is_data and has_named:
                break
            if _positions(row, column) and not is_data:
                named.append(row)
                has_named = True
    return max(named, key=_width, default=None)


def _shape(readings: list[list[Header]]) -> _Shape | None:
    """Choose the separator that gives a column of URLs, and if possible other columns too."""
    shapes = filter(None, map(_shape_of, readings))
    return max(shapes, key=lambda s: (s.is_regular, len(s.header.names)), default=None)


def _shape_of(rows: list[Header]) -> _Shape | None:
    with_url = [row for row in rows if any(map(has_host, row.names))]
    if not with_url:
        return None
    [(size, count)] = Counter(len(row.names) for row in with_url).most_common(1)
    cells = zip(*(row.names for row in with_url if len(row.names) == size), strict=True)
    columns = [at for at, values in enumerate(cells) if are_mostly_urls(values)]
    first = next(row for row in with_url if len(row.names) == size)
    above = [row for row in rows if row.line < first.line and not any(map(has_host, row.names))]
    titles = [row for row in above if not any(map(_is_address, _cells(row, columns)))]
    numbers = tuple(str(at) for at in range(1, size + 1))
    no_header = replace(first, line=rows[0].line, text="", names=numbers, last_line=0)
    header = max(titles[:_MAX_TITLE_ROWS], key=_width, default=no_header)
    if not columns or len(header.names) <= columns[-1]:
        return None
    body = [row for row in rows if row.line > header.last_line and any(row.names)]
    filled = sum(len(row.names) != size or any(_cells(row, columns)) for row in body)
    is_regular = _width(header) <= size <= len(header.names) and 2 * count > filled
    return _Shape(header, columns, is_regular)


def _is_address(cell: str) -> bool:
    """Tell a URL that lacks its scheme from a column's name, such as `page.url`."""
    is_name = "/" not in cell and cell.lower().endswith(("url", "uri", "link", "href"))
    return not is_name and bool(SCHEMELESS.fullmatch(cell))


def _cells(row: Header, columns: list[int]) -> list[str]:
    return [row.names[at] for at in columns if at < len(row.names)]


def _width(row: Header) -> int:
    """Count the columns, ignoring the empty cells with which a spreadsheet pads a title."""
    return max((at for at, name in enumerate(row.names, 1) if name), default=0)


def _positions(header: Header, column: str) -> list[int]:
    exact = [at for at, name in enumerate(header.names) if name == column]
    wanted = column.strip().casefold()
    return exact or [at for at, name in enumerate(header.names) if name.casefold() == wanted]


def _unquoted(line: _Line, separator: str) -> list[str]:
    """Split a line as if quotes meant nothing."""
    return [cell.strip() for cell in line.text.split(separator)]


def _is_row(line: _Line, header: Header, at: int) -> bool:
    """Check whether a line, taken alone, has every column and a URL in its place."""
    cells = _unquoted(line, header.separator)
    return len(cells) >= len(header.names) and has_host(cells[at].strip('"'))


class _BrokenQuotes(Exception):
    def __init__(self, cause: str, taken: list[_Line]) -> None:
        super().__init__(f"the row's quotes are broken: {cause}")
        self.taken = taken


class _RowReader:
    """Parses a row at a time with one `csv.reader`, which is slow to make."""

    def __init__(self, separator: str) -> None:
        self._first: _Line | None = None
        self._rest: Iterator[_Line] = iter(())
        self._taken: list[_Line] = []
        self._reader = csv.reader(self, delimiter=separator, skipinitialspace=True, strict=True)

    def cells(self, first: _Line, rest: Iterator[_Line]) -> tuple[list[str], list[_Line]]:
        """Parse the row that starts on `first`. Return its cells, and the lines that it spans."""
        self._first, self._rest, self._taken = first, rest, []
        try:
            return list(map(str.strip, next(self._reader))), self._taken
        except csv.Error as error:
            raise _BrokenQuotes(str(error), self._taken) from error

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        line, self._first = self._first or next(self._rest), None
        self._taken.append(line)
        return line.text.rstrip(" \r\n") + "\n"


def _rows(lines: Iterator[_Line], header: Header, at: int) -> Iterator[Entry | Problem]:
    """Yield the data rows. After broken quotes, report the row's first line and reread the rest."""
    reader = _RowReader(header.separator)
    first = next(lines, None)
    while first:
        try:
            cells, taken = reader.cells(first, lines)
            if len(taken) > 1 and any("\n" in c for c in cells[at : at + 1]):
                raise _BrokenQuotes("the URL runs over several lines", taken)
            if len(taken) > 1 and any(cells[len(header.names) :]):
                raise _BrokenQuotes("it runs into a later row", taken)
            if len(taken) > 1 and sum(_is_row(line, header, at) for line in taken) > 1:
                raise _BrokenQuotes("it takes in lines that are rows themselves", taken)
        except _BrokenQuotes as error:
            if header.separator == "\t" and _is_row(first, header, at):  # TSV often has no quoting
                yield _entry(_unquoted(first, "\t"), [first], header, at)
            else:
                yield Problem(header.source, first.line, str(error))
            # The open quote ran to the last line, so only that one can start a longer row.
            for line in error.taken[1:-1]:
                yield from _rows(iter([line]), header, at)
            if len(error.taken) > 1:
                first = error.taken[-1]
                continue
        else:
            is_blank = not any(cells) and first.text.strip() != '""'
            if not is_blank and (*cells,) != header.names:  # joined files repeat the header
                yield _entry(cells, taken, header, at)
        first = next(lines, None)


def _entry(cells: list[str], taken: list[_Line], header: Header, at: int) -> Entry | Problem:
    number, text = taken[0]
    if len(taken) > 1:
        text = "".join(line.text for line in taken)
    url = cells[at] if at < len(cells) else ""
    if text[0] == "#" and (at == 0 or at >= len(cells)):
        return Problem(header.source, number, "skipped: it starts with #", is_error=False)
    if any(cells[len(header.names) :]):
        message = f"more cells than the header has: is a '{header.separator}' not in quotes?"
        return Problem(header.source, number, message)
    if at >= len(cells) and "://" in text:
        return Problem(header.source, number, f"the row ends before its '{header.names[at]}'")
    return number, text, url
