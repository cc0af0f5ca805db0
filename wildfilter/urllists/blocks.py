"""Splits a stream of bytes into blocks of whole lines, and reports lines that are too long."""

import io
import re
import sys
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import IO, TypeVar

from wildfilter.base.errors import ParseError
from wildfilter.base.files import NOT_UTF8
from wildfilter.base.limits import MAX_LINE_BYTES
from wildfilter.base.source import Source, printable

CHUNK = 2**18  # under the limit, so only a block's first line can be too long
# A list's kind and its column of URLs are told from at most this much of it.
SAMPLE_LINES, SAMPLE_BYTES = 1000, 2**20
_LATER_BOM = re.compile(rb"(?<![^\r\n])(?:\xef\xbb\xbf)+")
_LINE_END = re.compile(rb"\r\n?|\n|\Z")
# UTF-16 and UTF-32, gzip, zip, xz, zstd and bzip2
_NOT_TEXT = re.compile(
    rb"\xff\xfe|\xfe\xff|.?\x00|\x1f\x8b|PK\x03\x04|\xfd7zXZ|\(\xb5/\xfd|BZh\d1AY"
)

Item = TypeVar("Item")
Found = TypeVar("Found")


@dataclass(frozen=True, slots=True)
class Problem:
    """An error or warning about an input line. It does not stop the run."""

    source: str
    line: int
    message: str
    is_error: bool = True
    hint: str = ""  # how to fix it; said once for all the lines that share it

    def __str__(self) -> str:
        severity = "error" if self.is_error else "warning"
        return printable(f"{self.source}:{self.line}: {severity}: {self.message}")


@dataclass(frozen=True, slots=True)
class Note(Problem):
    """Says how a file was read. Its message continues a sentence that starts with the file."""

    is_error: bool = False

    def __str__(self) -> str:
        return printable(f"note: {self.source} {self.message}")


#: Is called with each problem that reading a list finds.
Report = Callable[[Problem], None]


@dataclass(frozen=True, slots=True)
class Block:
    source: str
    first_line: int
    data: bytes
    has_more: bool = False  # whether part of the next line has arrived already

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line, with its number and line ending. `encoded` restores its bytes."""
        if len(self.data) > 4 * CHUNK:  # StringIO would take four bytes for each character
            lines = self.data.splitlines(keepends=True)
            return enumerate((x.decode("utf-8", "surrogateescape") for x in lines), self.first_line)
        text = self.data.decode("utf-8", "surrogateescape")
        return enumerate(io.StringIO(text, newline=""), self.first_line)


def chunks_of(stream: IO[bytes]) -> Iterator[bytes]:
    """Yield a stream's bytes as they arrive, without waiting for a whole chunk."""
    return iter(partial(getattr(stream, "read1", stream.read), CHUNK), b"")


def list_blocks(chunks: Iterable[bytes], source: str, report: Report) -> Iterator[Block]:
    """Like `blocks_in`, but also drop the byte-order marks that joining files leaves."""
    for block in blocks_in(chunks, source, report):
        has_bom = BOM_UTF8[:1] in block.data and BOM_UTF8 in block.data  # one byte is quicker
        yield replace(block, data=_LATER_BOM.sub(b"", block.data)) if has_bom else block


def blocks_in(chunks: Iterable[bytes], source: str, report: Report) -> Iterator[Block]:
    """Join chunks into blocks. Lines end at LF, CRLF or CR, and a byte-order mark is dropped."""
    number = 1
    for data, has_more in _whole_lines(chunks):
        if number == 1:
            data = checked_opening(data, source)
        end = _LINE_END.search(data) if len(data) > MAX_LINE_BYTES else None
        if end and end.start() > MAX_LINE_BYTES:
            report(Problem(source, number, too_long("line")))
            data, number = data[end.end() :], number + 1
        if data:
            yield Block(source, number, data, has_more)
        number += _line_feeds(data)
        if b"\r" in data:
            number += data.count(b"\r") - data.count(b"\r\n")


def _line_feeds(data: bytes) -> int:
    if numpy := sys.modules.get("numpy"):  # four times as quick, but not worth loading for this
        return int(numpy.count_nonzero(numpy.frombuffer(data, numpy.uint8) == ord("\n")))
    return data.count(b"\n")


def too_long(what: str) -> str:
    return f"the {what} is longer than the limit of {MAX_LINE_BYTES >> 20} MiB"


def lines_in(blocks: Iterable[Block]) -> Iterator[str]:
    return (line for block in blocks for _, line in block.lines())


def is_skipped(line: str) -> bool:
    """Check for a blank line or a comment."""
    return line.lstrip()[:1] in ("", "#")


def peeked(
    items: Iterator[Item], look: Callable[[Iterator[Item]], Found]
) -> tuple[Found, Iterator[Item]]:
    """Let `look` take as many items as it needs. Return its result, and all the items again."""
    seen: list[Item] = []

    def recorded() -> Iterator[Item]:
        for item in items:
            seen.append(item)
            yield item

    return look(recorded()), chain(seen, items)


def first_lines(
    blocks: Iterator[Block], is_preamble: Callable[[str], bool]
) -> tuple[list[str], Iterator[Block]]:
    """Look at the preamble and the line after it. Return those lines, and all the blocks again."""

    def look(start: Iterator[Block]) -> list[str]:
        lines = []
        for line in lines_in(start):
            lines.append(line)
            if not is_preamble(line):
                break
        return lines

    return peeked(blocks, look)


def checked_opening(data: bytes, source: str) -> bytes:
    """Check that a file's first bytes are not compressed or UTF-16, and remove the BOM."""
    if _NOT_TEXT.match(data):
        hint = "save it as UTF-8; a compressed file's name must end in .gz, .bz2, .xz or .zst"
        raise ParseError(NOT_UTF8, Source(source).span_at(0), hint)
    return data.removeprefix(BOM_UTF8)


def _whole_lines(chunks: Iterable[bytes]) -> Iterator[tuple[bytes, bool]]:
    """Yield whole lines as they arrive, and whether more has. An overlong line is cut short."""
    pending = bytearray()
    for chunk in chunks:
        # A final CR may be half of a CRLF, so it waits for the next chunk.
        cut = chunk.rfind(b"\n") + 1
        cut = max(cut, chunk.rfind(b"\r", cut, -1) + 1)
        if cut or pending.endswith(b"\r"):
            whole, pending = b"".join((pending, memoryview(chunk)[:cut])), bytearray(chunk[cut:])
            yield whole, bool(pending)
        elif len(pending) <= MAX_LINE_BYTES + len(BOM_UTF8) or chunk.endswith(b"\r"):
            pending += chunk
    if pending:
        yield bytes(pending), False
