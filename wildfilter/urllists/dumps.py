"""Reads Nutch's text dumps, in which a record has many lines: readdb, readlinkdb and readseg."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import IO

from wildfilter.base.limits import MAX_LINE_BYTES
from wildfilter.urllists.blocks import Problem, list_blocks, too_long
from wildfilter.urllists.entries import Batch, Entry
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.lines import batch_of, is_skipped
from wildfilter.urllists.logs import nothing_found

_SEGMENT_START = re.compile(r"Recno:: \d+\s*$")
_DATABASE_START = re.compile(r"(\S[^\t]*)\t(?:Version: \d|Inlinks:|(key):\t)")


@dataclass(slots=True)
class _Record:
    line: int
    url: str | None
    start: re.Pattern[str] | None  # set if it may hold a page's text, where any line can occur
    text: list[str] = field(default_factory=list)
    size: int = 0


def read(stream: IO[bytes], source: str, layout: Layout) -> Iterator[Batch]:
    record: _Record | None = None
    has_text = False
    for block in list_blocks(stream, source):
        done: list[Entry | Problem] = [block] if isinstance(block, Problem) else []
        for number, line in () if isinstance(block, Problem) else block.lines():
            if started := _started(record, number, line):
                if record:
                    done.append(_entry(record, source))
                record = started
            if record:
                _add(record, line)
            elif not is_skipped(line):
                has_text = True
        yield batch_of(done.copy, source, layout)
    if record:
        yield batch_of([_entry(record, source)].copy, source, layout)
    elif has_text:
        yield nothing_found(source, str(layout.kind))


def _started(current: _Record | None, number: int, line: str) -> _Record | None:
    if current and current.start and not current.start.match(line):
        return None
    if _SEGMENT_START.match(line):
        return _Record(number, None, _SEGMENT_START)
    if found := _DATABASE_START.match(line):
        return _Record(number, found[1], _DATABASE_START if found[2] else None)
    return None


def _add(record: _Record, line: str) -> None:
    if record.url is None and line.startswith("URL:: "):
        record.url = line.removeprefix("URL:: ").strip()
    record.size += len(line)
    if record.size <= MAX_LINE_BYTES:
        record.text.append(line)


def _entry(record: _Record, source: str) -> Entry | Problem:
    if record.size > MAX_LINE_BYTES:
        return Problem(source, record.line, too_long("record"))
    if record.url is None:
        return Problem(source, record.line, "the record has no URL:: line")
    return record.line, "".join(record.text), record.url
