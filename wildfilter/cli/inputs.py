"""The FILE arguments: lists of URLs, their progress, and the lines that cannot be used."""

from collections import Counter
from collections.abc import Iterator, Sequence

import click

from wildfilter.api.reading import input_files, read_files
from wildfilter.base.progress import no_progress
from wildfilter.base.source import plural
from wildfilter.cli.clashes import check_clashes
from wildfilter.cli.output import progress_bar
from wildfilter.cli.terminal import Exit, say
from wildfilter.urllists.blocks import Note, Problem
from wildfilter.urllists.entries import Batch
from wildfilter.urllists.layout import Layout

jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Use N processes."
)

_MAX_SHOWN = 10  # errors about lines, and as many warnings


def read_batches(names: Sequence[str], layout: Layout, progress: bool = True) -> Iterator[Batch]:
    """Read each file or folder in turn, lazily. A missing file or a clash fails at once."""
    files = input_files(names)
    check_clashes(lists=files)

    def batches() -> Iterator[Batch]:
        with progress_bar("Reading") as bar:
            yield from read_files(files, layout, bar if progress else no_progress)

    return batches()


class ProblemLog:
    """Prints the first few problems of a command's lists, and their totals when its block ends."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._hints: set[str] = set()

    @property
    def bad_lines(self) -> int:
        return self._counts["bad line"]

    @property
    def status(self) -> Exit:
        return Exit.UNUSABLE if self.bad_lines else Exit.YES

    def add(self, problem: Problem) -> None:
        if isinstance(problem, Note):
            say(problem)
            return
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
