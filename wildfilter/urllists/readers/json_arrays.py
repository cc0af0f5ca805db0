"""Reads one JSON array, of URLs or of objects that hold them, an item at a time."""

import codecs
import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO

from wildfilter.base.errors import ParseError
from wildfilter.base.limits import MAX_LINE_BYTES
from wildfilter.base.option_names import option
from wildfilter.base.source import Source
from wildfilter.urllists.blocks import CHUNK, SAMPLE_LINES, checked_opening, peeked, too_long
from wildfilter.urllists.readers.json_records import url_in, url_key
from wildfilter.urllists.readers.list_file import ListFile
from wildfilter.urllists.records import Batch, Frame

_FRAME = Frame("[", ",", "\n]\n", frozenset({"a JSON array"}))
_BLANKS = re.compile(r"[ \t\r\n]*")
_DELIMITER = re.compile(r"[ \t\r\n]*[,\]]")
_DECODER = json.JSONDecoder()


def read(file: ListFile) -> Iterator[Batch]:
    def key_in(start: Iterator[tuple[int, str, object]]) -> str:
        objects = (item for _, _, item in islice(start, SAMPLE_LINES) if isinstance(item, dict))
        return url_key(objects, file.layout.column, file.source)

    key, items = peeked(_Array(file.stream, file.source).items(), key_in)
    records, size = [], 0
    for line, text, item in items:
        if isinstance(item, str | None):
            records.append((line, text, (item or "").strip()))
        elif not isinstance(item, dict):
            file.report(line, "the item is no URL or object")
        elif (url := url_in(item, key, file.source, line, file.problems.append)) is not None:
            records.append((line, text, url))
        if (size := size + len(text)) > CHUNK:
            yield file.batch(records, _FRAME)
            records, size = [], 0
    yield file.batch(records, _FRAME)


class _Array:
    """A window on the stream's text, which grows only to hold one item."""

    def __init__(self, stream: IO[bytes], source: str) -> None:
        self._stream, self._source = stream, source
        self._decode = codecs.getincrementaldecoder("utf-8")("surrogateescape").decode
        self._text = self._decode(checked_opening(stream.read(CHUNK), source))
        self._at, self._line = 0, 1

    def items(self) -> Iterator[tuple[int, str, object]]:
        """Yield each item's line, its text with the white space before it, and its value."""
        if self._peek() != "[":
            hint = f"for one object on each line, give {option('input', 'jsonl')}"
            raise self._error("this is not a JSON array", self._start(), hint)
        self._take(self._start() + 1)
        if self._peek() == "]":
            self._take(self._start() + 1)
        else:
            while True:
                value, end, after = self._item()
                line = self._line_at(self._start())
                yield line, self._take(end), value
                if self._take(after).endswith("]"):
                    break
        if self._peek():
            hint = "a crawler that appends to its output writes several arrays: split the file"
            raise self._error("there is more after the array", self._start(), hint)

    def _item(self) -> tuple[object, int, int]:
        """Parse the next item. Return it, its end, and the end of the comma or bracket after it."""
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._start())
                if delimiter := _DELIMITER.match(self._text, end):
                    return value, end, delimiter.end()
                fault = self._error("not valid JSON: expected , or ]", end)
            except json.JSONDecodeError as error:
                fault = self._error(f"not valid JSON: {error.msg.removesuffix(' at')}", error.pos)
            except (ValueError, RecursionError):
                fault = self._error("the item is nested too deeply, or has a huge number", self._at)
            if len(self._text) - self._at > MAX_LINE_BYTES:
                raise self._error(f"{fault.message}, or {too_long('item')}", self._start())
            if not self._grow():
                raise fault

    def _start(self) -> int:
        blanks = _BLANKS.match(self._text, self._at)
        return blanks.end() if blanks else self._at

    def _peek(self) -> str:
        """Give the next character that is not white space, or nothing at the end."""
        while self._start() == len(self._text):
            if len(self._text) - self._at > CHUNK:
                self._take(len(self._text))
            if not self._grow():
                return ""
        return self._text[self._start()]

    def _grow(self) -> bool:
        rest = self._text[self._at :]
        data = self._stream.read(max(CHUNK, min(len(rest), MAX_LINE_BYTES - len(rest))))
        self._text, self._at = rest + self._decode(data, not data), 0
        return bool(data)

    def _take(self, end: int) -> str:
        taken, self._at = self._text[self._at : end], end
        self._line += taken.count("\n")
        return taken

    def _line_at(self, at: int) -> int:
        return self._line + self._text.count("\n", self._at, at)

    def _error(self, message: str, at: int, hint: str = "") -> ParseError:
        return ParseError(message, Source(self._source, first_line=self._line_at(at)).whole, hint)
