"""Finds a table's separator, header and column of URLs, from its first lines."""

import csv
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from wildfilter.base.errors import ParseError
from wildfilter.base.limits import MAX_LINE_BYTES
from wildfilter.base.source import Span
from wildfilter.urllists.readers.url_column import check_empty_url_column, only_url_column
from wildfilter.urllists.validity import SCHEMELESS, are_mostly_urls, has_host

_SEPARATORS = "\t,;|"  # a table of one column is split at the first, which URLs do not hold
_MAX_TITLE_ROWS = 30


class _Row(NamedTuple):
    lines: range  # its indexes among the first lines
    cells: tuple[str, ...]

    @property
    def width(self) -> int:
        """Count the cells, ignoring the empty ones with which a spreadsheet pads a title."""
        return max((at for at, cell in enumerate(self.cells, 1) if cell), default=0)

    @property
    def has_url(self) -> bool:
        return any(map(has_host, self.cells))


class Shape(NamedTuple):
    """How a table's first lines read with one separator."""

    separator: str
    header: _Row  # with no lines if the table has none; numbers then name the columns
    body: list[_Row]
    is_named: bool = False  # whether the header names the wanted column
    is_regular: bool = False  # whether most rows have a URL, and as many cells as the header


def shape_of(lines: Sequence[str], column: str = "url") -> Shape:
    """Prefer a separator that gives the column's name, then regular rows, then more columns."""
    shapes = (_shape(lines, separator, column) for separator in _SEPARATORS)
    return max(shapes, key=lambda s: (s.is_named, s.is_regular, s.header.width))


def is_table(lines: Sequence[str]) -> bool:
    """Check whether a file that starts with these lines is unmistakably a table."""
    shape = shape_of(lines)
    if shape.is_named:
        return len(lines) == 1 or any(row.has_url for row in shape.body)
    return shape.is_regular and len(shape.header.cells) > 1


def url_position(shape: Shape, column: str | None, where: Span) -> int:
    """Give the index of the column of URLs: `column`, or `url`, or the only one there is."""
    wanted = "url" if column is None else column
    rows = [row for row in shape.body if row.has_url]
    samples = [(name, _values(rows, at)) for at, name in enumerate(shape.header.cells)]
    match _positions(shape.header, wanted):
        case [at]:
            if column is None and not any(_values(shape.body, at)):
                check_empty_url_column(samples, where)
            return at
        case [] if column is None and not shape.body and shape.header.width > 1:
            return 0  # there is no row, as when an earlier run accepted none
        case []:
            return only_url_column(samples, column, where)
    raise ParseError(f"several columns are named '{wanted}'", where, "rename all but one")


def _shape(lines: Sequence[str], separator: str, column: str) -> Shape:
    rows = _rows(lines, separator)
    top = rows[:_MAX_TITLE_ROWS]
    for at, row in enumerate(top):
        if _positions(row, column) and not row.has_url:
            # A title of one cell may be the column's name too.
            named = [x for x in top[at : at + 2] if _positions(x, column) and not x.has_url]
            header = max(named, key=lambda each: each.width) if row.width == 1 else row
            return Shape(separator, header, rows[rows.index(header) + 1 :], is_named=True)
    return _unnamed_shape(rows, separator)


def _unnamed_shape(rows: list[_Row], separator: str) -> Shape:
    """Take for the header the widest row above the first that holds a URL in the usual place."""
    with_url = [row for row in rows if row.has_url]
    if not with_url:
        return Shape(separator, rows[0] if rows else _Row(range(0), ()), rows[1:])
    [(size, count)] = Counter(len(row.cells) for row in with_url).most_common(1)
    usual = [row for row in with_url if len(row.cells) == size]
    columns = [at for at in range(size) if are_mostly_urls(_values(usual, at))]

    def url_cells(row: _Row) -> list[str]:
        return [row.cells[at] for at in columns if at < len(row.cells)]

    above = rows[: min(rows.index(usual[0]), _MAX_TITLE_ROWS)]
    titles = [row for row in above if not (row.has_url or any(map(_is_address, url_cells(row))))]
    numbered = _Row(range(0), tuple(str(at) for at in range(1, size + 1)))
    header = max(titles, key=lambda row: row.width, default=numbered)
    body = [row for row in rows if row.lines.start >= header.lines.stop]
    filled = sum(len(row.cells) != size or any(url_cells(row)) for row in body)
    is_regular = bool(columns) and header.width <= size <= len(header.cells) and 2 * count > filled
    return Shape(separator, header, body, is_regular=is_regular)


def _rows(lines: Sequence[str], separator: str) -> list[_Row]:
    csv.field_size_limit(MAX_LINE_BYTES)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, start = [], 0
    for cells in reader:
        rows.append(_Row(range(start, reader.line_num), tuple(map(str.strip, cells))))
        start = reader.line_num
    return [row for row in rows if row.width]


def _values(rows: list[_Row], at: int) -> list[str]:
    return [row.cells[at] for row in rows if at < len(row.cells)]


def _positions(header: _Row, column: str) -> list[int]:
    exact = [at for at, name in enumerate(header.cells) if name == column]
    wanted = column.strip().casefold()
    return exact or [at for at, name in enumerate(header.cells) if name.casefold() == wanted]


def _is_address(cell: str) -> bool:
    """Tell a URL that lacks its scheme from a column's name, such as `page.url`."""
    is_name = "/" not in cell and cell.lower().endswith(("url", "uri", "link", "href"))
    return not is_name and bool(SCHEMELESS.fullmatch(cell))
