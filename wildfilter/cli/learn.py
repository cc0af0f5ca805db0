"""`wildfilter learn`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import click

from wildfilter.base.errors import WildfilterError
from wildfilter.base.source import excerpt, printable
from wildfilter.base.styled import line_of
from wildfilter.cli.inputs import read_batches, say_problems
from wildfilter.cli.layout import takes_signed_layout
from wildfilter.cli.terminal import Exit, say, show
from wildfilter.language.printer import print_expression
from wildfilter.mining.learning.learner import learn
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.layout import Layout


class _Example(NamedTuple):
    is_wanted: bool
    place: str


@click.command("learn")
@click.argument("names", nargs=-1, metavar="FILE...")
@takes_signed_layout
def command(names: tuple[str, ...], layout: Layout) -> Exit:
    """Print a short expression that fits lines of +URL (wanted) and -URL (unwanted).

    Exits 1 if it cannot separate them all, and says which it gets wrong. It also says which
    operands rest on a single example.

    \b
    Example:
      wildfilter learn examples.txt > scope.wf
    """
    if not names:
        raise click.UsageError("give a FILE of +URL and -URL lines, or - for standard input")
    examples, status = _read(names, layout)
    with _progress() as advance:
        learned = learn({url: each.is_wanted for url, each in examples.items()}, advance)
    show(map(line_of, print_expression(learned.node).split("\n")))
    for operand, url in learned.lone:
        text = print_expression(operand)
        say(printable(f"{examples[url].place}: {text} rests on a single example: {_short(url)}"))
    for url in learned.mistakes:
        is_wanted, place = examples[url]
        say(printable(f"{place}: cannot separate: {'+' if is_wanted else '-'}{_short(url)}"))
    if learned.mistakes:
        say(f"the expression is wrong on {len(learned.mistakes):,} of {len(examples):,} examples")
    return max(status, Exit.NO if learned.mistakes else Exit.YES)


def _short(url: str) -> str:
    return excerpt(url, 200)


def _read(names: Sequence[str], layout: Layout) -> tuple[dict[str, _Example], Exit]:
    examples: dict[str, _Example] = {}
    conflicts: dict[str, str] = {}
    status = Exit.YES
    for batch in read_batches(names, layout):
        for entry in batch.entries():
            if isinstance(entry, Problem):
                status = max(status, say_problems([entry]))
                continue
            number, line, url = entry
            example = _Example(line.lstrip()[0] == "+", f"{batch.source}:{number}")
            first = examples.setdefault(url, example)
            if first.is_wanted != example.is_wanted:
                message = f"{first.place} and {example.place} give both signs to {_short(url)}"
                conflicts.setdefault(url, printable(message))
    if conflicts:
        message, *others = conflicts.values()
        error = WildfilterError(message)
        for other in others:
            error.add_note(other)
        raise error
    signs = {each.is_wanted for each in examples.values()}
    missing = [form for sign, form in ((True, "+URL"), (False, "-URL")) if sign not in signs]
    if missing:
        problem = f"no {' or '.join(missing)} line in {', '.join(names)}"
        raise WildfilterError(printable(f"{problem}: give both wanted and unwanted examples"))
    return examples, status


@contextmanager
def _progress() -> Iterator[Callable[[], None]]:
    """The search does not know its length, so this counts its rounds."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn

    text = "searching, round {task.completed}"
    with Progress(SpinnerColumn(), text, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda: bar.advance(task)
