"""Reads lists of URLs from files, folders and standard input.

Every command imports this, so the readers, which are slow to load, are imported on first use.
"""

from __future__ import annotations

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING

from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import files_in, opened
from wildfilter.base.option_names import option
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import printable
from wildfilter.urllists.layout import KINDS, Layout

if TYPE_CHECKING:
    from wildfilter.urllists.blocks import Problem
    from wildfilter.urllists.records import Batch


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
    return ListedUrls(read_files(input_files([os.fspath(path)]), layout, progress))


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
