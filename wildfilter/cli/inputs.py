"""The FILE arguments: lists of URLs, their layout, and the lines that cannot be used."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial, wraps
from typing import TYPE_CHECKING, Any

import click

from wildfilter.api.url_lists import input_files, read_files
from wildfilter.base.option_names import option
from wildfilter.base.progress import no_progress
from wildfilter.base.source import plural
from wildfilter.cli import sections
from wildfilter.cli.clashes import check_clashes
from wildfilter.cli.options import Command
from wildfilter.cli.output import progress_bar
from wildfilter.cli.terminal import Exit, say
from wildfilter.urllists.layout import KINDS, Layout

if TYPE_CHECKING:
    from wildfilter.urllists.blocks import Problem
    from wildfilter.urllists.records import Batch

jobs_option = click.option(
    "--jobs", type=click.IntRange(1, 256), default=1, metavar="N", help="Use N processes."
)

_layout_option = partial(click.option, cls=sections.SharedOption, section=sections.LISTS)

_MAX_SHOWN = 10  # errors about lines, and as many warnings


def takes_layout(command: Command) -> Command:
    """Add --input, --column and --field. The command gets them as `layout`."""

    @_layout_option(
        "--input",
        "input_kind",
        type=click.Choice(list(KINDS), case_sensitive=False),
        metavar="KIND",
        help=f"How the URLs are laid out, if the name and content do not tell: {', '.join(KINDS)}.",
    )
    @_layout_option("--column", metavar="NAME", help="The URL is this column or JSON key, or a.b.")
    @_layout_option(
        "--field", type=click.IntRange(1), metavar="N", help="The URL is the Nth word of the line."
    )
    @wraps(command)
    def with_layout(
        *given: Any, input_kind: str | None, column: str | None, field: int | None, **values: Any
    ) -> Any:
        layout = Layout(column, field, kind=input_kind)
        if conflict := layout.conflict(option):
            raise click.UsageError(conflict[1])
        return command(*given, layout=layout, **values)

    return with_layout


#: For files of +URL and -URL lines. The command gets `layout`.
takes_signed_layout = click.option(
    "--input",
    "layout",
    type=click.Choice(["list"], case_sensitive=False),
    callback=lambda _context, _option, kind: Layout(is_signed=True, kind=kind),
    help="Take any text after the sign, and not only a URL.",
)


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
        from wildfilter.urllists.blocks import Note  # a run that reads no list need not load it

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

    def __enter__(self) -> ProblemLog:
        return self

    def __exit__(self, *_: object) -> None:
        for noun, count in self._counts.items():
            if count > _MAX_SHOWN:
                say(f"{plural(count, noun)} in all; the first {_MAX_SHOWN} are shown")
