"""Reads the URLs that a log says were fetched, or that text holds. Other lines are left out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from typing import IO

from wildfilter.urllists.blocks import Block, Problem, first_lines, list_blocks
from wildfilter.urllists.entries import Batch, Entries, Frame
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.lines import by_block, is_skipped
from wildfilter.urllists.log_lines import FETCHES, HTTRACK_HEADER, NUTCH_DENIAL, SIGNATURES, WEB_URL

_PUNCTUATION = ".,;:!?'*\u2019\u2026"
_OPENERS = {")": "(", "]": "[", "}": "{"}


def read(stream: IO[bytes], source: str, layout: Layout) -> Iterator[Batch]:
    kind = str(layout.kind)
    lines, blocks = first_lines(list_blocks(stream, source), is_skipped)
    first = lines[-1] if lines else ""
    frame = Frame(first) if first.startswith(HTTRACK_HEADER) else None
    parse = partial(_fetches, FETCHES[kind]) if kind in FETCHES else _mentions
    is_empty = not is_skipped(first) and not frame
    if kind == "nutch-log":
        blocks = _without_denied(blocks)
    for batch in by_block(blocks, source, layout, parse, frame):
        is_empty = is_empty and not any(batch.entries())
        yield batch
    if is_empty:
        is_genuine = kind in SIGNATURES and bool(SIGNATURES[kind].search(first))
        yield nothing_found(source, kind, is_genuine=is_genuine)


def nothing_found(source: str, kind: str, *, is_genuine: bool = False) -> Batch:
    """Report a file with text but no URL. Only a genuine log can show that nothing was fetched."""
    hint = "" if is_genuine else "name its kind with --input"
    if kind == "scrapy-log":
        hint = "Scrapy logs its fetches only with LOG_LEVEL=DEBUG"
    message = f"no URL is found, with the file read as {kind}"
    problem = Problem(source, 1, message, is_error=bool(hint), hint=hint)
    return Batch(source, [problem].copy, kind=kind)


def _fetches(pattern: re.Pattern[str], block: Block) -> Entries:
    for number, line in block.lines():
        if not is_skipped(line) and (found := pattern.search(line)):
            yield number, line, found[found.lastindex or 0]


def _without_denied(blocks: Iterator[Block | Problem]) -> Iterator[Block | Problem]:
    """Blank the lines on URLs that robots.txt denied, which may be logged in the next block."""
    for block, following in pairwise(chain(blocks, [None])):
        near = (each.data for each in (block, following) if isinstance(each, Block))
        denied = {url for data in near for url in NUTCH_DENIAL.findall(data)}
        if isinstance(block, Block) and denied:
            lines = block.data.splitlines(keepends=True)
            kept = (line if denied.isdisjoint(line.split()) else b" \n" for line in lines)
            yield replace(block, data=b"".join(kept))
        elif block:
            yield block


def _mentions(block: Block) -> Entries:
    for number, line in block.lines():
        if not is_skipped(line) and (found := WEB_URL.search(line)):
            url = found[0].partition("](")[0]  # a Markdown link whose text is the URL
            if line.endswith("'", 0, found.start()):
                url = url.partition("'")[0]
            yield number, line, _without_punctuation(url)


def _without_punctuation(url: str) -> str:
    """Remove the punctuation after a URL. A bracket that the URL itself opened stays."""
    unopened = {close: url.count(close) - url.count(opener) for close, opener in _OPENERS.items()}
    end = len(url)
    while (last := url[end - 1]) in _PUNCTUATION or unopened.get(last, 0) > 0:
        unopened[last] = unopened.get(last, 0) - 1
        end -= 1
    return url[:end]
