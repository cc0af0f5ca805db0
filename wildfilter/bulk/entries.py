"""Where each line keeps its URL."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import IO

from wildfilter.bulk.blocks import Block, Problem, blocks_of
from wildfilter.bulk.tables import Entry, Header, read_table
from wildfilter.source import excerpt


@dataclass(frozen=True, slots=True)
class Batch:
    """Some lines of a file. It pickles, so another process can take them apart."""

    source: str
    entries: Callable[[], Iterable[Entry | Problem]]
    header: Header | None = None


@dataclass(frozen=True, slots=True)
class Layout:
    """With neither a column nor a field, the URL is what precedes the first tab."""

    column: str | None = None
    field: int | None = None


def batches_of(stream: IO[bytes], source: str, layout: Layout) -> Iterator[Batch]:
    blocks = blocks_of(stream, source)
    read: Callable[[Block], Iterable[Entry | Problem]] = _listed
    if layout.field is not None:
        read = partial(_in_field, layout.field)
    elif layout.column is not None:
        opening, is_json = _opening(blocks)
        blocks = chain(opening, blocks)
        if not is_json:
            for header, rows in read_table(blocks, layout.column):
                yield Batch(source, rows.copy, header)
            return
        read = partial(_in_json, layout.column)
    for block in blocks:
        yield Batch(source, partial(read, block) if isinstance(block, Block) else [block].copy)


def _listed(block: Block) -> Iterator[Entry | Problem]:
    for number, line in block.lines():
        url = (line.partition("\t")[0] if "\t" in line else line).strip()
        if url and url[0] != "#":
            yield number, line, url
        elif not _is_skipped(line):
            yield Problem(block.source, number, "skipped: it starts with a tab", is_error=False)


def _is_skipped(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")


def _in_field(field: int, block: Block) -> Iterator[Entry | Problem]:
    for number, line in block.lines():
        # Not str.split(), which would cut a URL at a no-break space.
        fields = [word for word in line.replace("\t", " ").rstrip("\r\n").split(" ") if word]
        if _is_skipped(line):
            continue
        if len(fields) < field:
            yield Problem(block.source, number, f"the line has no field {field}")
        else:
            yield number, line, fields[field - 1]


def _opening(blocks: Iterator[Block | Problem]) -> tuple[list[Block | Problem], bool]:
    """The blocks up to the first line that says something, and whether that is JSON."""
    seen = []
    for block in blocks:
        seen.append(block)
        for _, line in block.lines() if isinstance(block, Block) else ():
            if not _is_skipped(line):
                return seen, line.lstrip().startswith("{") or _object_in(line) is not None
    return seen, True


def _object_in(line: str) -> dict[str, object] | None:
    """In CDXJ, a key and a time come before the object."""
    start = 0 if line.lstrip().startswith("{") else line.find(" {")
    try:
        return dict(json.loads(line[start:])) if start >= 0 else None
    except (ValueError, RecursionError):
        return None


def _in_json(key: str, block: Block) -> Iterator[Entry | Problem]:
    for number, line in block.lines():
        if _is_skipped(line) or line.startswith(("!", "@")):  # CDXJ's own remarks
            continue
        if (record := _object_in(line)) is None:
            yield Problem(block.source, number, "the line holds no valid JSON object")
            continue
        keys = [key] if key in record else [k for k in record if k.casefold() == key.casefold()]
        if len(keys) != 1:
            known = excerpt(", ".join(record))
            yield Problem(block.source, number, f"no key '{key}' among: {known}")
        elif isinstance(url := record[keys[0]], str):
            yield number, line, url.strip()
        else:
            message = f"skipped: its '{key}' is not text"
            yield Problem(block.source, number, message, is_error=url is not None)
