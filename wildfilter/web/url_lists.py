"""The lists of URLs that the page has loaded."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO, Any

from wildfilter.api.url_lists import input_files, read_files
from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import COMPRESSED, opened
from wildfilter.base.source import encoded, excerpt
from wildfilter.model import urls as parts
from wildfilter.urllists.blocks import Note, Problem
from wildfilter.urllists.kinds import batches_of
from wildfilter.urllists.layout import KINDS, Layout
from wildfilter.urllists.records import Batch
from wildfilter.urllists.statuses import fetches_of
from wildfilter.web.form import Refusal

MAX_BYTES = 128 * 2**20
MAX_URLS = 500_000

_MAX_PROBLEMS = 20
_BLOCK_BYTES = 2**20


@dataclass(frozen=True, eq=False)
class UrlList:
    """A loaded list. `skipped` counts the lines with no URL, besides blanks and comments."""

    id: str = ""
    name: str = ""
    urls: tuple[str, ...] = ()
    statuses: tuple[int, ...] = ()  # each URL's HTTP status, or 0
    skipped: int = 0
    problems: tuple[str, ...] = ()

    @cached_property
    def hosts(self) -> list[str]:
        """Give the host of each URL, which is empty where it has none."""
        return ["".join(parts.host(url)) for url in self.urls]

    def summary(self) -> dict[str, Any]:
        counts = {"total": len(self.urls), "skipped": self.skipped}
        return {"list": self.id, "name": self.name, **counts, "problems": self.problems}


def layout_of(kind: str, column: str, field: str) -> Layout:
    """Make a layout from the page's fields, of which any may be empty."""
    if kind and kind not in KINDS:
        raise Refusal(f"the kinds of list are {', '.join(KINDS)}", field="input")
    if field and not (field.isdecimal() and len(field) < 10 and int(field)):
        raise Refusal("the field is a number, from 1", field="field")
    layout = Layout(column or None, int(field) if field else None, kind=kind or None)
    if conflict := layout.conflict():
        name, message = conflict
        raise Refusal(message, field=name)
    return layout


def read_upload(stream: IO[bytes], name: str, layout: Layout) -> UrlList:
    """Read an uploaded list, decompressing it if its name says so."""
    suffix = Path(name).suffix.lower()
    if suffix not in COMPRESSED:
        return _read_stream(stream, name, layout)
    with TemporaryDirectory() as folder:
        path = Path(folder, f"list{suffix}")
        with path.open("wb") as copy:
            copyfileobj(stream, copy)
        try:
            with opened(path) as plain:
                return _read_stream(plain, name, layout)
        except WildfilterError as error:
            raise WildfilterError(str(error).replace(str(path), excerpt(name))) from error


def read_named(name: str, layout: Layout) -> UrlList:
    """Read a file, or a folder of them, as `wildfilter filter` does."""
    return _collected(read_files(input_files([name]), layout), name)


def _read_stream(stream: IO[bytes], name: str, layout: Layout) -> UrlList:
    """Read a list from a copy of the stream, since a reader may need to seek."""
    with TemporaryFile() as copy:
        while block := stream.read(_BLOCK_BYTES):
            copy.write(block)
            if copy.tell() > MAX_BYTES:
                raise _too_large(name)
        copy.seek(0)
        return _collected(batches_of(copy, name, layout), name)


def _collected(batches: Iterable[Batch], name: str) -> UrlList:
    urls: list[str] = []
    statuses: list[int] = []
    shown: list[Problem] = []
    skipped = size = 0

    def report(problem: Problem) -> None:
        nonlocal skipped
        skipped += not isinstance(problem, Note)
        if len(shown) < _MAX_PROBLEMS:
            shown.append(problem)

    digest = hashlib.sha256(encoded(name))
    for batch in batches:
        fetches = list(fetches_of(batch, batch.records(report)))
        urls += (url for url, _ in fetches)
        statuses += (status for _, status in fetches)
        digest.update(repr(fetches).encode())
        size += sum(len(url) for url, _ in fetches)
        if len(urls) + skipped > MAX_URLS or size > MAX_BYTES:
            raise _too_large(name)
    hints = dict.fromkeys(f"fix: {problem.hint}" for problem in shown if problem.hint)
    problems = (*map(str, shown), *hints)
    return UrlList(digest.hexdigest()[:32], name, tuple(urls), tuple(statuses), skipped, problems)


def _too_large(name: str) -> Refusal:
    return Refusal(
        f"{excerpt(name)} is over the page's limit of {MAX_URLS:,} URLs or {MAX_BYTES >> 20} MiB "
        "uncompressed: load a sample, or use `wildfilter filter`",
        413,
    )
