"""Reads lists of URLs from files, folders and standard input."""

import os
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import files_in, opened
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import printable
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.kinds import batches_of
from wildfilter.urllists.layout import KINDS, Layout
from wildfilter.urllists.records import Batch


def read_urls(
    path: str | os.PathLike[str],
    input: str | None = None,
    column: str | None = None,
    field: int | None = None,
) -> Iterator[str]:
    """Lazily read the URLs of a list, or of a folder of lists, as `wildfilter filter` does.

    A bad line raises WildfilterError. A row whose URL is empty or null is left out.
    """
    layout = Layout(column, field, kind=input)
    if input is not None and input not in KINDS:
        raise WildfilterError(f"input must be one of {', '.join(KINDS)}")
    if field is not None and field < 1:
        raise WildfilterError("field counts from 1")
    if conflict := layout.conflict():
        raise WildfilterError(conflict[1])
    batches = read_files(input_files([os.fspath(path)]), layout)
    return (url for batch in batches for _, _, url in batch.records(_raise_errors))


def _raise_errors(problem: Problem) -> None:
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
    sizes = [os.path.getsize(name) if name != "-" and os.path.isfile(name) else 0 for name in files]
    done, total = 0, sum(sizes)
    for name, size in zip(files, sizes, strict=True):
        with open_input(name) as (stream, source):
            for batch in batches_of(stream, source, layout):
                yield batch
                if size:
                    progress(done + os.lseek(stream.fileno(), 0, os.SEEK_CUR), total)
        done += size
