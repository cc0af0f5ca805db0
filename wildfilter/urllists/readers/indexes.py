"""Reads the indexes of web archives, CDX and CDXJ. Either name is in use for either layout."""

from collections.abc import Iterator
from functools import partial

from wildfilter.base.errors import ParseError
from wildfilter.base.option_names import for_reader
from wildfilter.base.source import Source
from wildfilter.urllists.blocks import Block, Problem, Report, first_lines
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.readers.json_records import (
    NO_OBJECT,
    is_header,
    is_remark,
    object_in,
    url_in,
)
from wildfilter.urllists.readers.lines import CDX_LEGEND, fields_of
from wildfilter.urllists.readers.list_file import ListFile
from wildfilter.urllists.records import Batch, Frame, Records

_USUAL_FIELD = 3  # after the sort key and the time, in every common layout


def read(file: ListFile) -> Iterator[Batch]:
    first, blocks = first_lines(file.blocks(), is_remark)
    header = [line for line in first if is_remark(line) and is_header(line, "url")]
    field = file.layout.field or _USUAL_FIELD
    if first and CDX_LEGEND.match(first[-1]):
        header.append(first[-1])
        if not (field := file.layout.field or _url_field(first[-1])):
            where = Source(file.source, first_line=len(first)).whole
            hint = for_reader("give --field N", "give field=N")
            raise ParseError("the CDX header has no field 'a', the URL", where, hint)
    frame = Frame("".join(header)) if header else None
    return file.by_block(blocks, partial(_captures, file.kind, file.layout, field), frame)


def _url_field(legend: str) -> int:
    """Number the original URL's field, or give 0. The legend has a letter for each field."""
    letters = legend.split()
    return letters.index("a") if "a" in letters else 0


def _captures(kind: str, layout: Layout, field: int, block: Block, report: Report) -> Records:
    for number, line in block.lines():
        if is_remark(line):
            continue
        if CDX_LEGEND.match(line):
            if not layout.field and _url_field(line) != field:
                report(Problem(block.source, number, "this header moves the URL: split the file"))
        elif (item := object_in(line)) is not None:
            usual = "uri" if "uri" in item and "url" not in item else "url"  # OpenWayback, pywb
            url = url_in(item, layout.column or usual, block.source, number, report)
            if url is not None:
                yield number, line, url
        elif kind == "cdxj" or " {" in line:
            report(Problem(block.source, number, NO_OBJECT))
        elif len(fields := fields_of(line)) < field:
            report(Problem(block.source, number, f"the line has no field {field}"))
        else:
            yield number, line, fields[field - 1]
