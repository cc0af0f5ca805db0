"""What the commands write: results to standard output, and all else to standard error."""

import json
import os
import sys
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import Any

import click

from wildfilter.explaining.report import Line, plain_text

_COLOURS = {"plain": "", "good": "green", "bad": "red", "dim": "dim"}


class Exit(IntEnum):
    YES = 0
    NO = 1
    UNUSABLE = 2
    UNDECIDED = 3
    INTERRUPTED = 130


def steps_option(default: int) -> Callable[..., Any]:
    text = "How much work the proofs may take."
    return click.option(
        "--steps",
        type=click.IntRange(1),
        default=default,
        metavar="N",
        show_default=True,
        help=text,
    )


def say(message: object) -> None:
    click.echo(str(message), err=True)


def show_json(value: object) -> None:
    click.echo(json.dumps(value))


def show(lines: Iterable[Line]) -> None:
    """In colour on a terminal. Rich is slow to load, so nothing else loads it."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        click.echo(plain_text(lines))
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for line in lines:
        styled = (
            (text, f"{_COLOURS[style]}{' bold' * bold}".strip()) for text, style, bold in line
        )
        console.print(Text.assemble(*styled))
