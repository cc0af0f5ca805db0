"""Tells a list's kind, from an option, its name or its content, and reads it as that kind."""

import os
from collections.abc import Iterator
from dataclasses import replace
from importlib import import_module
from itertools import chain, islice
from pathlib import PurePath
from typing import IO

from wildfilter.base.errors import ParseError
from wildfilter.base.files import COMPRESSED, stream_of
from wildfilter.base.option_names import option
from wildfilter.base.source import Source
from wildfilter.urllists.blocks import (
    SAMPLE_BYTES,
    SAMPLE_LINES,
    Note,
    chunks_of,
    is_skipped,
    lines_in,
    list_blocks,
    peeked,
)
from wildfilter.urllists.layout import KINDS, Layout
from wildfilter.urllists.readers.list_file import ListFile
from wildfilter.urllists.readers.log_lines import FETCHES
from wildfilter.urllists.records import Batch
from wildfilter.urllists.sniffing import ACCESS_LOG, DOUBTFUL, sniff

_NO_OPTIONS = Layout()
_PARQUET_START = b"PAR1\x15"


def kind_of(name: str, layout: Layout = _NO_OPTIONS) -> str:
    """Give the kind that the options or the name tell, or else `list`."""
    if layout.kind:
        return layout.kind
    if layout.is_signed or layout.field is not None:
        return "list"
    path = PurePath(os.path.abspath(name).lower())
    if path.suffix in COMPRESSED:
        path = path.with_suffix("")
    named = next((key for key, kind in KINDS.items() if any(map(path.match, kind.names))), "list")
    return named if layout.column is None or KINDS[named].takes_column else "list"


def detect_kind(stream: IO[bytes], source: str, layout: Layout) -> tuple[str, IO[bytes]]:
    """Tell a list's kind, which may be DOUBTFUL. Return it with a stream of the whole list."""
    named = kind_of(source, layout)
    is_told = layout.kind or layout.is_signed or layout.field or named == "parquet"
    if is_told and not (layout.kind == "list" and layout.column is not None):
        return named, stream
    kind, chunks = peeked(
        chunks_of(stream), lambda start: _by_content(start, source, named, layout.column)
    )
    return kind, stream_of(chunks, stream)


def batches_of(stream: IO[bytes], source: str, layout: Layout = _NO_OPTIONS) -> Iterator[Batch]:
    """Read a list of any kind. `source` is its name, and the stream is already decompressed."""
    kind, stream = detect_kind(stream, source, layout)
    if kind == DOUBTFUL:
        table, plain, text = (option("input", each) for each in ("table", "list", "text"))
        hint = f"give {table}, {plain}, or {text} for each line's first URL"
        raise ParseError("cannot tell what kind of list this is", Source(source).whole, hint)
    file = ListFile(stream, source, kind, layout)
    if kind != kind_of(source, layout) and layout.column is None:
        yield replace(file.batch([]), problems=[Note(source, 1, f"is read as {kind}")])
    for batch in import_module(f"wildfilter.urllists.readers.{KINDS[kind].module}").read(file):
        # A block that is judged in bulk has no place for problems.
        yield replace(batch, problems=[*file.problems], block=None) if file.problems else batch
        file.problems.clear()
    if file.problems:
        yield replace(file.batch([]), problems=file.problems)


def _by_content(chunks: Iterator[bytes], source: str, named: str, column: str | None) -> str:
    """Give the kind that the name tells, unless the content is unmistakably of another."""
    first, where = next(chunks, b""), Source(source).whole
    if first.startswith(_PARQUET_START):
        hint = f"give {option('input', 'parquet')}"
        raise ParseError("this is Parquet, but its name is not", where, hint)
    sample = _sample(chain([first], chunks))
    blocks = list_blocks(sample, source, lambda _: None)  # the list's reader reports its problems
    lines = (line for line in lines_in(blocks) if not is_skipped(line))
    shown = sniff(islice(lines, SAMPLE_LINES), named)
    if column is not None and shown == "browsertrix-log":
        return "jsonl"
    if column is not None and shown in ("json", "jsonl", "cdxj"):
        return shown
    if column is not None:
        return "table" if named == "list" else named
    if named == "table" and shown not in ("json", "jsonl"):
        return named  # a row may look like a URL, as https://example.com/a,200 does
    if shown in ("table", "text", DOUBTFUL, ACCESS_LOG) and named not in ("list", *FETCHES):
        return named
    if shown == ACCESS_LOG:
        message = "this is a web server's access log, whose requests name no host"
        text = option("input", "text")
        hint = f"put the scheme and host before each path; {text} would judge the referrers"
        raise ParseError(message, where, hint)
    return shown or named


def _sample(chunks: Iterator[bytes]) -> Iterator[bytes]:
    size = 0
    for chunk in chunks:
        yield chunk
        if (size := size + len(chunk)) >= SAMPLE_BYTES:
            return
