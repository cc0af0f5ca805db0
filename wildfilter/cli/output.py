"""Where a command's result goes, and the bar that shows its progress."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import click

from wildfilter.base.files import replacing
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import encoded, printable
from wildfilter.cli.terminal import Output

_SECONDS_BEFORE_A_BAR = 0.5
_SECONDS_PER_FRAME = 0.1

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def write_text(text: str, output: str | Path | None = None) -> None:
    """Replace the file with the text. With no file, or `-`, write to standard output."""
    if output is None or output == "-":
        Output().write(encoded(text))
    else:
        with replacing(Path(output)) as stream:
            stream.write(encoded(text))


def show_json(value: object) -> None:
    """Write the value to standard output, as one line of JSON."""
    write_text(f"{json.dumps(value)}\n")


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Give a callback that draws a bar on a terminal, once the work has proved to be long."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    due, draw = time.monotonic() + _SECONDS_BEFORE_A_BAR, None
    with ExitStack() as stack:

        def advance(done: int, total: int | None) -> None:
            nonlocal due, draw
            if time.monotonic() >= due:
                draw = draw or stack.enter_context(_rich_bar(label))
                draw(done, total)
                due = time.monotonic() + _SECONDS_PER_FRAME

        yield advance


@contextmanager
def _rich_bar(label: str) -> Iterator[Progress]:
    from rich import console, markup, progress  # slow to load

    # No thread draws the bar: `--jobs` may fork, and a child would inherit that thread's locks.
    with progress.Progress(
        console=console.Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task(markup.escape(printable(label)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)
