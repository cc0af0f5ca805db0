"""CSV and TSV files, in which a quoted cell may run over several lines."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, dropwhile, islice

from wildfilter.bulk.blocks import Block, Problem
from wildfilter.errors import ParseError
from wildfilter.limits import MAX_LINE_BYTES
from wildfilter.source import Source, Span, excerpt

#: A line's number, its text with its ending, and its URL.
Entry = tuple[int, str, str]

_SEPARATORS = "\t,;|"  # a table of one column is split at the first, which URLs do not hold
_TITLE_LINES = 30
_BATCH_CHARACTERS = 2**18


@dataclass(frozen=True, slots=True)
class Header:
    source: str
    line: int
    text: str
    separator: str
    names: tuple[str, ...]


def read_table(
    blocks: Iterator[Block | Problem], column: str
) -> Iterator[tuple[Header, list[Entry | Problem]]]:
    """The rows in batches, each with the header. Whatever stands above the header is a title."""
    csv.field_size_limit(MAX_LINE_BYTES)
    pending: list[Entry | Problem] = []
    lines = _lines(blocks, pending)
    opening = list(islice(dropwhile(lambda line: not line.text.strip(), lines), _TITLE_LINES))
    header, at = _header(opening, column)
    below = (line for line in chain(opening, lines) if line.line > header.line)
    size = 0
    for row in _rows(below, header, at):
        pending.append(row)
        size += len(row.message if isinstance(row, Problem) else row[1])
        if size > _BATCH_CHARACTERS:
            yield header, pending.copy()
            pending.clear()
            size = 0
    yield header, pending


def _lines(blocks: Iterator[Block | Problem], problems: list[Entry | Problem]) -> Iterator[Span]:
    for block in blocks:
        if isinstance(block, Problem):
            problems.append(block)
        else:
            source = Source(block.source)
            yield from (Span(source, number, 1, text) for number, text in block.lines())


def _header(opening: list[Span], column: str) -> tuple[Header, int]:
    """Of the lines that name the column, the one with most cells: a title may name it too."""
    readings = [
        Header(line.source.name, line.line, line.text, separator, _names(line.text, separator))
        for line in opening
        for separator in _SEPARATORS
        if line.text.strip()
    ]
    named = [header for header in readings if _positions(header, column)]
    header = max(named or readings, key=lambda header: sum(map(bool, header.names)))
    where = Span(Source(header.source), header.line, 1, header.text)
    match _positions(header, column):
        case [at]:
            return header, at
        case []:
            known = excerpt(", ".join(header.names), 200)
            raise ParseError(f"no column is named '{column}'", where, f"the columns are: {known}")
    raise ParseError(f"several columns are named '{column}'", where, "rename all but one")


def _names(line: str, separator: str) -> tuple[str, ...]:
    cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    return tuple(cell.strip() for cell in cells)


def _positions(header: Header, column: str) -> list[int]:
    exact = [at for at, name in enumerate(header.names) if name == column]
    wanted = column.strip().casefold()
    return exact or [at for at, name in enumerate(header.names) if name.casefold() == wanted]


def _rows(lines: Iterator[Span], header: Header, at: int) -> Iterator[Entry | Problem]:
    taken: list[Span] = []

    def feed() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line.text.rstrip(" \r\n") + "\n"

    reader = csv.reader(feed(), delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        taken.clear()
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            yield Problem(header.source, taken[0].line, f"the row's quotes are broken: {error}")
            continue
        number, text = taken[0].line, "".join(line.text for line in taken)
        url = cells[at] if at < len(cells) else ""
        if not any(cells) or (text[0] == "#" and (at == 0 or not url)):
            continue
        if any(cells[len(header.names) :]):
            message = f"more cells than the header has: is a '{header.separator}' not in quotes?"
            yield Problem(header.source, number, message)
        elif not url:
            message = f"skipped: nothing in the column '{header.names[at]}'"
            yield Problem(header.source, number, message, is_error=at >= len(cells))
        else:
            yield number, text, url
