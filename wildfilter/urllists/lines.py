"""Reads a plain list, signed lines or lines of fields, and checks the URLs of every kind."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

from wildfilter.base.source import excerpt
from wildfilter.urllists.blocks import Block, NoUrl, Problem, first_lines, list_blocks
from wildfilter.urllists.entries import Batch, Entries, Frame
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.validity import holds_only_urls, is_url, is_url_alone, not_a_url

CDX_LEGEND = re.compile(r"\s*CDX(?:[ \t]+[A-Za-z])+\s*$")
_COMMENT = re.compile(r"\s#.*")


def read(stream: IO[bytes], source: str, layout: Layout) -> Iterator[Batch]:
    return read_blocks(list_blocks(stream, source), source, layout)


def read_blocks(blocks: Iterator[Block | Problem], source: str, layout: Layout) -> Iterator[Batch]:
    if layout.field is not None:
        first, blocks = first_lines(blocks, is_skipped)
        frame = Frame(first[-1]) if first and CDX_LEGEND.match(first[-1]) else None
        yield from by_block(blocks, source, layout, partial(_in_field, layout.field), frame)
    elif layout.is_signed:
        yield from by_block(blocks, source, layout, _signed)
    else:
        for block in blocks:
            if isinstance(block, Problem):
                yield Batch(source, [block].copy)
            elif layout.takes_any_text:
                yield Batch(source, partial(_listed, block))
            else:
                yield Batch(source, partial(listed_urls, block), block=block)


def by_block(
    blocks: Iterator[Block | Problem],
    source: str,
    layout: Layout,
    parse: Callable[[Block], Entries],
    frame: Frame | None = None,
) -> Iterator[Batch]:
    """Make a batch of each block, for the kinds whose lines can each be read alone."""
    for block in blocks:
        entries = [block].copy if isinstance(block, Problem) else partial(parse, block)
        yield batch_of(entries, source, layout, frame)


def batch_of(
    entries: Callable[[], Entries], source: str, layout: Layout, frame: Frame | None = None
) -> Batch:
    checked = partial(_checked, entries, source, layout)
    return Batch(source, checked, frame=frame, kind=layout.kind or "list")


def is_skipped(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def fields_of(line: str) -> list[str]:
    # Not str.split(), which would cut a URL at a no-break space.
    return [word for word in line.replace("\t", " ").rstrip("\r\n").split(" ") if word]


def listed_urls(block: Block) -> Entries:
    """Read the lines of a plain list."""
    if holds_only_urls(block):
        return _listed(block)
    hint = "for URLs among other text, give --input text"
    return (
        each
        if isinstance(each, Problem) or is_url_alone(each[2])
        else not_a_url(block.source, each[0], each[2], hint, is_listed=True)
        for each in _listed(block)
    )


def _checked(entries: Callable[[], Entries], source: str, layout: Layout) -> Entries:
    """Replace each entry whose URL is empty, or is no URL, by its problem."""
    hint = "write a whole URL"
    if layout.field:
        hint = "check that --field numbers the URLs"
    elif layout.column is not None or layout.kind in ("table", "jsonl", "json"):
        hint = "check that the column holds whole URLs, or name another with --column"
    for entry in entries():
        if isinstance(entry, Problem) or is_url(entry[2]):
            yield entry
        elif not entry[2]:
            yield NoUrl(source, entry[0], text=entry[1])
        elif layout.takes_any_text:
            yield entry
        else:
            yield not_a_url(source, entry[0], entry[2], hint, is_listed=layout.kind == "list")


def _listed(block: Block) -> Entries:
    for number, line in block.lines():
        url = (line.partition("\t")[0] if "\t" in line else line).strip()
        if url and url[0] != "#":
            yield number, line, url
        elif not is_skipped(line):
            yield Problem(block.source, number, "the line starts with a tab, so it has no URL")


def _signed(block: Block) -> Entries:
    for entry in _listed(block):
        if isinstance(entry, Problem):
            yield entry
            continue
        number, line, text = entry
        url = _COMMENT.sub("", text[1:]).strip()
        if text[0] == "-" or (text[0] == "+" and url):  # `filter --sign` writes - for a null
            yield number, line, url
        else:
            message = f"expected +URL or -URL, but found '{excerpt(text)}'"
            yield Problem(block.source, number, message)


def _in_field(field: int, block: Block) -> Entries:
    for number, line in block.lines():
        if is_skipped(line) or CDX_LEGEND.match(line):
            continue
        if len(fields := fields_of(line)) < field:
            yield Problem(block.source, number, f"the line has no field {field}")
        else:
            yield number, line, fields[field - 1]
