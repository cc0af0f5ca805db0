"""Reads lists of URLs from files, folders and standard input.

Every command imports this, so the readers, which are slow to load, are imported on first use.
"""

from __future__ import annotations

import io
import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, TYPE_CHECKING

from wildfilter.api.columns import is_text, refuse_table, values_of
from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import files_in, opened
from wildfilter.base.option_names import option
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import BOM, excerpt, printable
from wildfilter.urllists.layout import KINDS, Layout

if TYPE_CHECKING:
    from wildfilter.urllists.blocks import Problem
    from wildfilter.urllists.records import Batch, Record

_BATCH = 4096  # URLs


def read_urls(
    path: str | os.PathLike[str],
    input: str | None = None,
    column: str | None = None,
    field: int | None = None,
    *,
    progress: Progress = no_progress,
) -> Iterator[str]:
    """Lazily read the URLs of a list, or of a folder of lists, as `wildfilter filter` does.

    `input` is the kind of list, where its name and content do not tell. The URL is in `column` of
    a table, or is word number `field` of a line. `progress(done, total)` is called with bytes.
    A bad line raises WildfilterError. A row whose URL is empty or null is left out.
    """
    layout = layout_of(input, column, field)
    batches = read_files(input_files([os.fspath(path)]), layout, progress)
    return ListedUrls(batches)


class ListedUrls(Iterator[str]):
    """The URLs of a list. Their records stay at hand, so that `survey` can read the statuses."""

    def __init__(self, batches: Iterable[Batch]) -> None:
        self.records = (
            (each, record) for each in batches for record in each.records(raise_if_error)
        )

    def __next__(self) -> str:
        _, (_, _, url) = next(self.records)
        return url


def layout_of(input: str | None, column: str | None, field: int | None) -> Layout:
    """Check the keywords that say where a list has its URLs, and return them as a layout."""
    layout = Layout(column, field, kind=input)
    if input is not None and input not in KINDS:
        raise WildfilterError(f"input= must be one of {', '.join(KINDS)}")
    if field is not None and field < 1:
        raise WildfilterError("field= counts from 1")
    if conflict := layout.conflict(option):
        raise WildfilterError(conflict[1])
    return layout


def raise_if_error(problem: Problem) -> None:
    """Raise a bad line as an error. This is the library's `Report`, since it prints nothing."""
    if problem.is_error:
        raise WildfilterError(f"{problem}\nhint: {problem.hint}" if problem.hint else str(problem))


def given_urls(
    urls: Iterable[object], function: str, progress: Progress = no_progress
) -> Iterator[str]:
    """Yield the URLs that a caller gave the function, without line ends. A null gives ""."""
    return map(url_text, given_items(urls, function, progress))


def url_text(url: object) -> str:
    return url.rstrip("\r\n") if is_text(url) else ""


def given_items(urls: Iterable[object], function: str, progress: Progress) -> Iterator[object]:
    """Yield what a caller gave the function as its URLs, and report the progress."""
    if isinstance(urls, str | bytes | os.PathLike):
        raise TypeError(f"{function}() takes an iterable of URLs; for a file, give read_urls(path)")
    refuse_table(urls, function)
    if isinstance(urls, io.TextIOBase):
        urls = _urls_in(urls, function)
    total, done = len(urls) if isinstance(urls, Sized) else None, 0
    for done, url in enumerate(values_of(urls), 1):
        yield url
        if done % _BATCH == 0:
            progress(done, total)
    progress(done, total)


def _urls_in(file: Iterable[str], function: str) -> Iterator[str]:
    """Yield the lines of an open file, which must not be a log or a table passing for a list."""
    from wildfilter.urllists.validity import is_url_alone

    for number, line in enumerate(file, 1):
        if not (text := line.removeprefix(BOM).strip()):
            continue
        if not is_url_alone(text):
            problem = f"line {number} of the file is not a URL: {printable(excerpt(text, 100))}"
            raise WildfilterError(f"{problem}\nhint: give read_urls(path) to {function}()")
        yield text


def batches_of_urls(urls: Iterable[object], function: str, progress: Progress) -> Iterator[Batch]:
    """Group a caller's URLs into batches, numbered from 1 as if they were the lines of a list."""
    from wildfilter.urllists.records import Batch

    def batch(records: list[Record]) -> Batch:
        return Batch("<urls>", "list", lambda _report: records)

    records = ((at, url, url) for at, url in enumerate(given_urls(urls, function, progress), 1))
    return map(batch, iter(lambda: list(islice(records, _BATCH)), []))


def input_files(names: Sequence[str]) -> list[str]:
    """Replace each folder by its files. No name, or `-`, stands for standard input.

    A missing file fails here, before anything is written.
    """
    files = []
    for name in names or ["-"]:
        if name == "-" or not stat.S_ISDIR(os.stat(name).st_mode):
            files.append(name)
        elif inside := files_in(Path(name)):
            files += map(str, inside)
        else:
            raise WildfilterError(printable(f"{name}: the folder has no file to read"))
    return files


@contextmanager
def open_input(name: str) -> Iterator[tuple[IO[bytes], str]]:
    """Open a file, or standard input for `-`. Give its plain bytes, and its name in messages."""
    if name != "-":
        with opened(Path(name)) as stream:
            yield stream, name
    elif sys.stdin.closed:
        raise WildfilterError("standard input holds the filter, so name a file of URLs")
    else:
        yield sys.stdin.buffer, "<stdin>"


def read_files(
    files: Sequence[str], layout: Layout, progress: Progress = no_progress
) -> Iterator[Batch]:
    """Read the files in turn. Progress is in bytes as stored, so a pipe reports none."""
    from wildfilter.urllists.kinds import batches_of

    sizes = [os.path.getsize(name) if name != "-" and os.path.isfile(name) else 0 for name in files]
    done, total = 0, sum(sizes)
    for name, size in zip(files, sizes, strict=True):
        with open_input(name) as (stream, source):
            for batch in batches_of(stream, source, layout):
                yield batch
                if size:
                    progress(done + os.lseek(stream.fileno(), 0, os.SEEK_CUR), total)
        done += size
