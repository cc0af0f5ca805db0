"""Reads the indexes of web archives, CDX and CDXJ. Either name is in use for either layout."""

from collections.abc import Iterator
from functools import partial
from typing import IO

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Source
from wildfilter.urllists.blocks import Block, Problem, first_lines, list_blocks
from wildfilter.urllists.entries import Batch, Entries, Frame
from wildfilter.urllists.json_records import is_header, is_remark, object_in, url_in
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.lines import CDX_LEGEND, by_block, fields_of

_USUAL_FIELD = 3  # after the sort key and the time, in every common layout


def read(stream: IO[bytes], source: str, layout: Layout) -> Iterator[Batch]:
    first, blocks = first_lines(list_blocks(stream, source), is_remark)
    header = [line for line in first if is_remark(line) and is_header(line, "url")]
    field = layout.field or _USUAL_FIELD
    if first and CDX_LEGEND.match(first[-1]):
        header.append(first[-1])
        if not (field := layout.field or _url_field(first[-1])):
            where = Source(source, first_line=len(first)).whole
            raise ParseError("the CDX header has no field 'a', the URL", where, "give --field N")
    frame = Frame("".join(header)) if header else None
    return by_block(blocks, source, layout, partial(_captures, layout, field), frame)


def _url_field(legend: str) -> int:
    """Number the original URL's field, or give 0. The legend has a letter for each field."""
    letters = legend.split()
    return letters.index("a") if "a" in letters else 0


def _captures(layout: Layout, field: int, block: Block) -> Entries:
    for number, line in block.lines():
        if is_remark(line):
            continue
        if CDX_LEGEND.match(line):
            if not layout.field and _url_field(line) != field:
                yield Problem(block.source, number, "this header moves the URL: split the file")
        elif isinstance(url := _url(layout, field, line, block.source, number), str):
            yield number, line, url
        else:
            yield url


def _url(layout: Layout, field: int, line: str, source: str, number: int) -> str | Problem:
    if (record := object_in(line)) is not None:
        usual = "uri" if "uri" in record and "url" not in record else "url"  # OpenWayback, pywb
        return url_in(record, layout.column or usual, source, number)
    fields = fields_of(line)
    if layout.kind == "cdxj" or " {" in line:
        return Problem(source, number, "the line holds no valid JSON object")
    if len(fields) < field:
        return Problem(source, number, f"the line has no field {field}")
    return fields[field - 1]
