"""The text of a file, exactly as it was read, and places in it."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from wildfilter.base.quoting import Quoting

BOM = "\ufeff"

# Not str.splitlines(): crawlers do not end a line at a form feed or at U+2028.
LINE_BREAK = re.compile(r"\r\n|\r|\n")
LINE = re.compile(r"[^\r\n]+")
_UNPRINTABLE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)


@dataclass(frozen=True, eq=False)
class Source:
    """A file's untouched text, and the name by which messages refer to it.

    The byte-order mark and the line ends are kept, and bytes that are not UTF-8 are held as
    surrogates, so `encoded(source.text)` gives back the bytes that were read.
    """

    name: str
    text: str = field(default="", repr=False)  # it may hold a password
    path: Path | None = None  # None for text that came from no file
    first_line: int = 1  # above 1 for an extract from a file that is too large to keep
    #: Whether it holds other settings beside the rules, so that only the rules may be quoted.
    has_settings: bool = False

    @property
    def whole(self) -> "Span":
        return Span(self, 0, len(self.text))

    @property
    def line_end(self) -> str:
        """Return the line end that new lines should get: that of the first line."""
        found = LINE_BREAK.search(self.text)
        return found[0] if found else "\n"

    @property
    def line_count(self) -> int:
        return len(self._line_starts)

    def span_at(self, offset: int, length: int = 1) -> "Span":
        return Span(self, offset, min(offset + length, len(self.text)))

    def line(self, number: int) -> "Span":
        """Return the line with this number, without its line end."""
        start = self._line_starts[number - self.first_line]
        found = LINE.match(self.text, start)
        return Span(self, start, found.end() if found else start)

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column, from 1. As in an editor, a byte-order mark takes none."""
        index = bisect_right(self._line_starts, offset) - 1
        start = self._line_starts[index]
        if offset > start and self.text.startswith(BOM, start):
            start += 1
        return self.first_line + index, offset - start + 1

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a file of settings as blanks, so that its passwords stay on this machine."""
        if not self.has_settings:
            return Source, (self.name, self.text, self.path, self.first_line)
        blanks = LINE.sub(lambda line: " " * len(line[0]), self.text)
        return Source, (self.name, blanks, None, self.first_line, True)

    @cached_property
    def _line_starts(self) -> "array[int]":
        return array("L", chain([0], (found.end() for found in LINE_BREAK.finditer(self.text))))


@dataclass(frozen=True, slots=True)
class Span:
    """The characters of a source from `start` up to `stop`.

    A reader may make something else of them, as when it resolves the escapes in a TOML string.
    Then `value` is the result, and `offsets` says where in the source each of its characters
    starts, and where the last one ends. So a part of the value still has its exact place.
    """

    source: Source
    start: int
    stop: int
    value: str | None = None
    offsets: Sequence[int] | None = field(default=None, compare=False)
    quoting: Quoting = field(default=Quoting.NONE, compare=False)  # how an edit must be escaped

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.stop] if self.value is None else self.value

    @property
    def is_written(self) -> bool:
        """Return whether it has a place in its source, unlike a rule that a format implies."""
        return self.start >= 0

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0] if self.is_written else 0

    @property
    def column(self) -> int:
        return self.source.position(self.start)[1] if self.is_written else 0

    @property
    def starts_line(self) -> bool:
        """Return whether it is written with only white space before it on its line."""
        if not self.is_written:
            return False
        return not self.source.text[self.source.line(self.line).start : self.start].strip()

    def __str__(self) -> str:
        if not self.is_written:
            return self.source.name
        return f"{self.source.name}:{self.line}:{self.column}"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle a span with its own text if its source will be blank."""
        value, offsets = self.value, self.offsets
        if self.source.has_settings and value is None:
            value, offsets = self.text, range(self.start, self.stop + 1)
        return Span, (self.source, self.start, self.stop, value, offsets, self.quoting)

    def part(self, start: int, stop: int | None = None) -> "Span":
        """Return the span of `self.text[start:stop]`."""
        length = self.stop - self.start if self.value is None else len(self.value)
        start, stop, _ = slice(start, stop).indices(length)
        stop = max(start, stop)
        source, quoting = self.source, self.quoting
        if self.value is None:
            return Span(source, self.start + start, self.start + stop, None, None, quoting)
        if self.offsets is None:
            return replace(self, value=self.value[start:stop])
        offsets = self.offsets[start : stop + 1]
        return Span(source, offsets[0], offsets[-1], self.value[start:stop], offsets, quoting)

    def through(self, last: "Span") -> "Span":
        """Return the span from the start of this one to the end of that one."""
        return Span(self.source, self.start, last.stop, None, None, self.quoting)

    def quoted(self, quoting: Quoting) -> "Span":
        """Return this span, marked as lying inside a value with that quoting."""
        return replace(self, quoting=quoting)

    def strip(self, characters: str | None = None) -> "Span":
        text = self.text
        return self.part(len(text) - len(text.lstrip(characters)), len(text.rstrip(characters)))

    def matches(self, pattern: re.Pattern[str]) -> Iterator["Span"]:
        return (self.part(*found.span()) for found in pattern.finditer(self.text))

    def lines(self) -> Iterator["Span"]:
        """Yield every line that is not empty, without its line end."""
        return self.matches(LINE)

    def sub(self, pattern: re.Pattern[str], change: Callable[[re.Match[str]], str]) -> "Span":
        """Substitute as `pattern.sub` does, keeping the place of each character in the source."""
        text = self.text
        if not pattern.search(text):
            return self
        if self.value is not None and self.offsets is None:
            return self.holding(pattern.sub(change, text))
        places = self.offsets or range(self.start, self.stop + 1)
        pieces, offsets, done = [], array("L"), 0
        for found in pattern.finditer(text):
            replacement = change(found)
            pieces += [text[done : found.start()], replacement]
            offsets.extend(places[done : found.start()])
            offsets.extend([places[found.start()]] * len(replacement))
            done = found.end()
        offsets.extend(places[done:])
        return replace(self, value="".join(pieces) + text[done:], offsets=offsets)

    def holding(self, value: str) -> "Span":
        """Return this place with another text, whose parts then all share the whole place."""
        return self if value == self.text else replace(self, value=value, offsets=None)


def implied(source: Source, description: str = "") -> Span:
    """Make the span of a rule that a format implies and nobody wrote. Its text describes it."""
    return Span(source, -1, -1, description)


NOWHERE = implied(Source("<filter>"))


def encoded(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def printable(text: str) -> str:
    """Escape the characters that would be invisible, or would control a terminal."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def excerpt(text: str, width: int = 80) -> str:
    """Make text printable, and leave out its middle if it is longer than `width`."""
    if len(text) > width:
        tail = width // 3
        text = f"{text[: width - tail - 3]}...{text[-tail:]}"
    return printable(text)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
