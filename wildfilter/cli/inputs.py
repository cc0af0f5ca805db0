"""The FILE arguments: lists of URLs, their progress, and the lines that cannot be used."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import click

from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import files_in, opened
from wildfilter.base.ledger import will_read, will_read_stdin
from wildfilter.base.source import plural, printable
from wildfilter.cli.terminal import Exit, say
from wildfilter.urllists.blocks import Note, Problem
from wildfilter.urllists.entries import Batch
from wildfilter.urllists.kinds import batches_of
from wildfilter.urllists.layout import Layout

jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Use N processes."
)

_SECONDS_A_FRAME = 0.1
_MAX_SHOWN = 10  # errors about lines, and as many warnings


def input_files(names: Sequence[str]) -> list[str]:
    """Replace each folder by its files. No name, or `-`, stands for standard input."""
    files = []
    for name in names or ["-"]:
        if name == "-" or not os.path.isdir(name):
            files.append(name)
        elif inside := files_in(Path(name)):
            files += map(str, inside)
        else:
            raise WildfilterError(printable(f"{name}: the folder has no file to read"))
    return files


def read_batches(names: Sequence[str], layout: Layout, progress: bool = True) -> Iterator[Batch]:
    """Read each file or folder in turn."""
    names = input_files(names)
    for name in names:
        if name == "-":
            will_read_stdin()
        else:
            os.stat(name)  # fail before anything is written
            will_read(Path(name))
    return _batches(names, layout, progress and sys.stderr.isatty())


@contextmanager
def open_input(name: str) -> Iterator[tuple[IO[bytes], str]]:
    """The file's bytes, and what messages call it."""
    if name != "-":
        with opened(Path(name)) as stream:
            yield stream, name
    elif click.get_current_context().meta.get("stdin is taken"):
        raise click.UsageError("standard input holds the filter, so name a file of URLs")
    else:
        will_read_stdin()
        yield sys.stdin.buffer, "<stdin>"


def _batches(names: Sequence[str], layout: Layout, progress: bool) -> Iterator[Batch]:
    for name in names:
        with (
            open_input(name) as (stream, source),
            _bar(stream, source) if progress else nullcontext(lambda: None) as advance,
        ):
            for batch in batches_of(stream, source, layout):
                yield batch
                advance()


@contextmanager
def _bar(stream: IO[bytes], name: str) -> Iterator[Callable[[], None]]:
    """Progress is the position in the file as stored. A pipe has none, and gets no bar."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    size = os.fstat(stream.fileno()).st_size if Path(name).is_file() else 0
    # No thread draws the bar: `--jobs` may fork, and a child would inherit that thread's locks.
    with Progress(
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        disable=not size,
    ) as bar:
        task = bar.add_task(escape(name), total=size)
        drawn = 0.0

        def advance() -> None:
            nonlocal drawn
            if size and bar.get_time() - drawn > _SECONDS_A_FRAME:
                bar.update(task, completed=os.lseek(stream.fileno(), 0, os.SEEK_CUR), refresh=True)
                drawn = bar.get_time()

        yield advance


class ProblemLog:
    """Prints the first few problems of a command's lists, and their totals when its block ends."""

    def __init__(self) -> None:
        self.status = Exit.YES  # UNUSABLE after a bad line
        self._counts: Counter[str] = Counter()
        self._hints: set[str] = set()

    def add(self, problem: Problem) -> None:
        if isinstance(problem, Note):
            say(problem)
            return
        if problem.is_error:
            self.status = Exit.UNUSABLE
        noun = "bad line" if problem.is_error else "warning"
        self._counts[noun] += 1
        if self._counts[noun] <= _MAX_SHOWN:
            say(problem)
            if problem.hint and problem.hint not in self._hints:
                self._hints.add(problem.hint)
                say(f"  fix: {problem.hint}")

    def __enter__(self) -> "ProblemLog":
        return self

    def __exit__(self, *_: object) -> None:
        for noun, count in self._counts.items():
            if count > _MAX_SHOWN:
                say(f"{plural(count, noun)} in all; the first {_MAX_SHOWN} are shown")


@dataclass(slots=True)
class _Reported:
    """The problems of one command, across its files. Only the first few are printed."""

    counts: Counter[str] = field(default_factory=Counter)
    hints: set[str] = field(default_factory=set)

    def add(self, problem: Problem) -> None:
        noun = "bad line" if problem.is_error else "warning"
        self.counts[noun] += 1
        if self.counts[noun] <= _MAX_SHOWN:
            say(problem)
            if problem.hint and problem.hint not in self.hints:
                self.hints.add(problem.hint)
                say(f"  fix: {problem.hint}")

    def summarise(self) -> None:
        for noun, count in self.counts.items():
            if count > _MAX_SHOWN:
                say(f"{plural(count, noun)} in all; the first {_MAX_SHOWN} are shown")


def say_problems(problems: Iterable[Problem]) -> Exit:
    """Print the problems, and give the status that they earn."""
    status = Exit.YES
    for problem in problems:
        if isinstance(problem, Note):
            say(problem)
        else:
            _reported().add(problem)
        status = Exit.UNUSABLE if problem.is_error else status
    return status


def _reported() -> _Reported:
    context = click.get_current_context()
    if __name__ not in context.meta:
        context.meta[__name__] = _Reported()
        context.call_on_close(context.meta[__name__].summarise)
    reported: _Reported = context.meta[__name__]
    return reported
