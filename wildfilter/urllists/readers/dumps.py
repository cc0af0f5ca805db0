"""Reads Nutch's text dumps, in which a record has many lines: readdb, readlinkdb and readseg."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wildfilter.base.limits import MAX_LINE_BYTES
from wildfilter.urllists.blocks import is_skipped, too_long
from wildfilter.urllists.readers.list_file import ListFile
from wildfilter.urllists.records import Batch, Record

_SEGMENT_START = re.compile(r"Recno:: \d+\s*$")
_DATABASE_START = re.compile(r"(\S[^\t]*)\t(?:Version: \d|Inlinks:|(key):\t)")


@dataclass(slots=True)
class _OpenRecord:
    line: int
    url: str | None
    start: re.Pattern[str] | None  # set if it may hold a page's text, where any line can occur
    text: list[str] = field(default_factory=list)
    size: int = 0

    def add(self, line: str) -> None:
        if self.url is None and line.startswith("URL:: "):
            self.url = line.removeprefix("URL:: ").strip()
        self.size += len(line)
        if self.size <= MAX_LINE_BYTES:
            self.text.append(line)

    def close(self, file: ListFile) -> Iterator[Record]:
        if self.size > MAX_LINE_BYTES:
            file.report(self.line, too_long("record"))
        elif self.url is None:
            file.report(self.line, "the record has no URL:: line")
        else:
            yield self.line, "".join(self.text), self.url


def read(file: ListFile) -> Iterator[Batch]:
    current: _OpenRecord | None = None
    has_text = False
    for block in file.blocks():
        records: list[Record] = []
        for number, line in block.lines():
            if started := _started(current, number, line):
                records += current.close(file) if current else ()
                current = started
            if current:
                current.add(line)
            elif not is_skipped(line):
                has_text = True
        yield file.batch(records)
    if current:
        yield file.batch(list(current.close(file)))
    elif has_text:
        file.report_no_urls()


def _started(current: _OpenRecord | None, number: int, line: str) -> _OpenRecord | None:
    if current and current.start and not current.start.match(line):
        return None
    if _SEGMENT_START.match(line):
        return _OpenRecord(number, None, _SEGMENT_START)
    if found := _DATABASE_START.match(line):
        return _OpenRecord(number, found[1], _DATABASE_START if found[2] else None)
    return None
