"""Reads CSV and TSV files with the csv module, so a quoted cell may span several lines.

After broken quotes, nothing tells a row from a line inside a cell, so the reading stops.
"""

import csv
from collections.abc import Iterator
from itertools import chain, dropwhile, islice

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Source
from wildfilter.urllists.blocks import CHUNK, SAMPLE_BYTES, SAMPLE_LINES
from wildfilter.urllists.readers.headers import shape_of, url_position
from wildfilter.urllists.readers.list_file import ListFile
from wildfilter.urllists.records import Batch, Header, Record
from wildfilter.urllists.validity import has_host

_FENCE = ("```",)  # ends a table that was copied from Markdown; its opening passes for a title

_Line = tuple[int, str]
_Row = tuple[int, str, list[str]]  # its first line's number, its text, and its cells


def read(file: ListFile) -> Iterator[Batch]:
    """Yield the rows in batches, each with the header. A title above the header is skipped."""
    lines = chain.from_iterable(block.lines() for block in file.blocks())
    if not (opening := _opening(lines)):
        return
    texts, column = [text for _, text in opening], file.layout.column
    shape = shape_of(texts, "url" if column is None else column)
    start, stop = shape.header.lines.start, shape.header.lines.stop
    header = Header(file.source, "".join(texts[start:stop]), shape.separator, shape.header.cells)
    header_line, _ = opening[start]
    at = url_position(shape, column, Source(file.source, first_line=header_line).whole)
    for number, text in opening[:start]:
        if _has_url(text.split(header.separator), at, len(header.names)):
            file.report(number, f"this row stands above the header, which is on line {header_line}")
    records, size = [], 0
    try:
        for number, text, cells in _rows(chain(opening[stop:], lines), header, at, file):
            if record := _record(number, text, cells, header, at, file):
                records.append(record)
            if (size := size + len(text)) > CHUNK:
                yield file.batch(records, header=header)
                records, size = [], 0
    except ParseError:  # the rows so far are sound
        yield file.batch(records, header=header)
        raise
    yield file.batch(records, header=header)


def _opening(lines: Iterator[_Line]) -> list[_Line]:
    """Take the lines from which the header and the column of URLs are told."""
    opening, size = [], 0
    for number, text in islice(dropwhile(lambda line: line[1].isspace(), lines), SAMPLE_LINES):
        opening.append((number, text))
        if (size := size + len(text)) > SAMPLE_BYTES:
            break
    return opening


def _rows(lines: Iterator[_Line], header: Header, at: int, file: ListFile) -> Iterator[_Row]:
    taken: list[_Line] = []  # the lines of the row that is being parsed

    def recorded() -> Iterator[str]:
        for number, text in lines:
            taken.append((number, text))
            yield text.rstrip(" \r\n") + "\n"

    reader = csv.reader(recorded(), delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        taken.clear()
        try:
            if (cells := next(reader, None)) is None:
                return
        except csv.Error as error:
            yield from _unquoted_rows(taken, header, str(error), file)
            continue
        if len(taken) == 1:
            yield *taken[0], cells
        elif header.separator == "\t" and _hides_rows(taken, header, at):
            yield from _unquoted_rows(taken, header, "it takes in lines that are rows", file)
        else:
            yield taken[0][0], "".join(text for _, text in taken), cells


def _hides_rows(lines: list[_Line], header: Header, at: int) -> bool:
    """Check whether unrelated quotes have joined rows of a TSV file, which may have no quoting."""
    urls = sum(_has_url(text.split("\t"), at, 2) for _, text in lines)
    return urls > 1 or _are_tab_rows(lines, header)


def _are_tab_rows(lines: list[_Line], header: Header) -> bool:
    """Check whether each line is a whole row of a TSV file, if quotes mean nothing."""
    tabs = {text.count("\t") for _, text in lines if not text.isspace()}
    return header.separator == "\t" and tabs == {len(header.names) - 1} != {0}


def _has_url(cells: list[str], at: int, min_cells: int) -> bool:
    return len(cells) >= max(min_cells, at + 1) and has_host(cells[at].strip(' "\r\n'))


def _unquoted_rows(lines: list[_Line], header: Header, cause: str, file: ListFile) -> list[_Row]:
    """Deal with lines whose quotes are broken. Raise ParseError unless the row's end is clear."""
    if _are_tab_rows(lines, header):
        return [(number, text, text.split("\t")) for number, text in lines]
    number, text = lines[0]
    message = f"the row's quotes are broken: {cause}"
    after_quotes = text.rpartition('"')[2].strip(" \r\n")[:1]
    if len(lines) > 1 or text.count('"') % 2 or after_quotes not in ("", header.separator):
        hint = 'close the quote, and write "" for a quote inside a cell; no later row was read'
        raise ParseError(message, Source(file.source, first_line=number).whole, hint)
    file.report(number, message)
    return []


def _record(
    number: int, text: str, cells: list[str], header: Header, at: int, file: ListFile
) -> Record | None:
    """Give a row's record, or None if the row is blank, repeats the header or is reported."""
    cells = list(map(str.strip, cells))
    if (not any(cells) and text.strip() != '""') or (*cells,) in (header.names, _FENCE):
        return None
    url = cells[at] if at < len(cells) else ""
    if text[0] == "#" and (at == 0 or at >= len(cells)):
        file.report(number, "skipped: it starts with #", is_error=False)
    elif any(cells[len(header.names) :]):
        message = f"more cells than the header has: is a '{header.separator}' not in quotes?"
        file.report(number, message)
    elif at >= len(cells) and "://" in text:
        file.report(number, f"the row ends before its '{header.names[at]}'")
    elif "\n" in url:
        file.report(number, "the URL runs over several lines")
    else:
        return number, text, url
    return None
