"""A block list's file, which may be far larger than any other that a filter names."""

import re
from collections.abc import Iterator
from pathlib import Path

from wildfilter.base.errors import ParseError
from wildfilter.base.files import opened
from wildfilter.base.source import Source, implied

MAX_LIST_BYTES = 2**30
MAX_LIST_ENTRIES = 20_000_000

_BLOCK_BYTES = 2**18


def read_list_file(path: Path) -> Source:
    """Read a regular file or a pipe, within the limits on a list's size."""
    if path.is_char_device() or path.is_block_device():
        message = "this is a device, and a list must be a regular file or a pipe"
        raise ParseError(message, implied(Source(str(path))))
    if path.is_file():
        # A first pass keeps nothing, so that a refusal takes no memory.
        for _ in _checked_blocks(path):
            pass
        with opened(path) as stream:
            data = stream.read()
    else:  # a pipe can be read only once
        data = b"".join(_checked_blocks(path))
    return Source(str(path), data.decode("utf-8", "surrogateescape"), path)


def check_list_size(name: str, size: int, entries: int) -> None:
    if size > MAX_LIST_BYTES:
        message = f"the list is larger than the limit of {MAX_LIST_BYTES >> 30} GiB"
    elif entries > MAX_LIST_ENTRIES:
        message = f"the list has more entries than the limit of {MAX_LIST_ENTRIES:,}"
    else:
        return
    raise ParseError(message, implied(Source(name)))


def _checked_blocks(path: Path) -> Iterator[bytes]:
    size = entries = 0
    with opened(path) as stream:
        while block := stream.read(_BLOCK_BYTES) + stream.readline(_BLOCK_BYTES):
            size += len(block)
            entries += _line_count(block)
            check_list_size(str(path), size, entries)
            yield block


def _line_count(block: bytes) -> int:
    """Count the lines that end in the block, besides empty ones and comments."""
    text = b"\n" + block
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\n\n" in text:
        text = re.sub(rb"\n\n+", b"\n", text)
    comments = sum(text.count(b"\n" + mark) for mark in (b"#", b"!", b"[A") if mark[:1] in text)
    return text.count(b"\n") - 1 - comments
