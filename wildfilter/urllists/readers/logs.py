"""Reads the URLs that a crawler's log says were fetched. Its other lines are left out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise

from wildfilter.urllists.blocks import Block, Report, first_lines, is_skipped
from wildfilter.urllists.readers.list_file import ListFile
from wildfilter.urllists.readers.log_lines import FETCHES, HTTRACK_HEADER, NUTCH_DENIAL, SIGNATURES
from wildfilter.urllists.records import Batch, Frame, Records


def read(file: ListFile) -> Iterator[Batch]:
    lines, blocks = first_lines(file.blocks(), is_skipped)
    first = lines[-1] if lines else ""
    frame = Frame(first) if first.startswith(HTTRACK_HEADER) else None
    is_empty = not is_skipped(first) and not frame
    if file.kind == "nutch-log":
        blocks = _without_denied(blocks)
    for block in blocks:
        [batch] = file.by_block([block], partial(_fetches, FETCHES[file.kind]), frame)
        problems: list[object] = []
        is_empty = is_empty and not (any(batch.parse(problems.append)) or problems)
        yield replace(batch, log=block)
    if is_empty and file.kind == "scrapy-log":
        file.report_no_urls("Scrapy logs its fetches only with LOG_LEVEL=DEBUG")
    elif is_empty:  # only a genuine log can show that nothing was fetched
        file.report_no_urls(is_error=not SIGNATURES[file.kind].search(first))


def _fetches(pattern: re.Pattern[str], block: Block, report: Report) -> Records:
    for number, line in block.lines():
        if not is_skipped(line) and (found := pattern.search(line)):
            yield number, line, found[found.lastindex or 0]


def _without_denied(blocks: Iterator[Block]) -> Iterator[Block]:
    """Blank the lines on URLs that robots.txt denied, which may be logged in the next block."""
    for block, following in pairwise(chain(blocks, [Block("", 0, b"")])):
        if denied := {
            url for each in (block, following) for url in NUTCH_DENIAL.findall(each.data)
        }:
            lines = block.data.splitlines(keepends=True)
            kept = (line if denied.isdisjoint(line.split()) else b" \n" for line in lines)
            yield replace(block, data=b"".join(kept))
        else:
            yield block
