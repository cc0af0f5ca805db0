"""Reads a plain list, signed lines, or lines of fields."""

import re
from collections.abc import Iterator
from functools import partial

from wildfilter.base.option_names import option
from wildfilter.base.source import excerpt
from wildfilter.urllists.blocks import Block, Problem, Report, first_lines, is_skipped
from wildfilter.urllists.readers.list_file import ListFile
from wildfilter.urllists.records import Batch, Frame, Records
from wildfilter.urllists.validity import holds_only_urls, is_url_alone, not_a_url

CDX_LEGEND = re.compile(r"\s*CDX(?:[ \t]+[A-Za-z])+\s*$")
_COMMENT = re.compile(r"\s#.*")


def read(file: ListFile) -> Iterator[Batch]:
    blocks, layout = file.blocks(), file.layout
    if layout.field is not None:
        first, blocks = first_lines(blocks, is_skipped)
        frame = Frame(first[-1]) if first and CDX_LEGEND.match(first[-1]) else None
        return file.by_block(blocks, partial(_in_field, layout.field), frame)
    if layout.is_signed or layout.kind == "list":
        return file.by_block(blocks, _signed if layout.is_signed else _listed)
    return plain_batches(blocks)


def plain_batches(blocks: Iterator[Block]) -> Iterator[Batch]:
    return (Batch(each.source, "list", partial(listed_urls, each), block=each) for each in blocks)


def fields_of(line: str) -> list[str]:
    # Not str.split(), which would cut a URL at a no-break space.
    return [word for word in line.replace("\t", " ").rstrip("\r\n").split(" ") if word]


def listed_urls(block: Block, report: Report) -> Records:
    """Parse the lines of a plain list, and report those that are not URLs."""
    return _listed(block, report) if holds_only_urls(block) else _checked(block, report)


def _checked(block: Block, report: Report) -> Records:
    hint = f"for URLs among other text, give {option('input', 'text')}"
    for number, line, url in _listed(block, report):
        if is_url_alone(url):
            yield number, line, url
        else:
            report(not_a_url(block.source, number, url, hint, is_listed=True))


def _listed(block: Block, report: Report) -> Records:
    for number, line in block.lines():
        url = (line.partition("\t")[0] if "\t" in line else line).strip()
        if url and url[0] != "#":
            yield number, line, url
        elif not is_skipped(line):
            report(Problem(block.source, number, "the line starts with a tab, so it has no URL"))


def _signed(block: Block, report: Report) -> Records:
    for number, line, text in _listed(block, report):
        url = _COMMENT.sub("", text[1:]).strip()
        if text[0] == "-" or (text[0] == "+" and url):  # `filter --sign` writes - for a null
            yield number, line, url
        else:
            message = f"expected +URL or -URL, but found '{excerpt(text)}'"
            report(Problem(block.source, number, message))


def _in_field(field: int, block: Block, report: Report) -> Records:
    for number, line in block.lines():
        if is_skipped(line) or CDX_LEGEND.match(line):
            continue
        if len(fields := fields_of(line)) < field:
            report(Problem(block.source, number, f"the line has no field {field}"))
        else:
            yield number, line, fields[field - 1]
