"""What the commands write: results to standard output, and all else to standard error."""

import os
import sys
from collections.abc import Iterable
from enum import IntEnum
from typing import TextIO

import click

from wildfilter.base.styled import Line, unstyled
from wildfilter.base.wording import error_message

_MAX_ERRORS = 10
_COLOURS = {"normal": "", "good": "green", "bad": "red", "dim": "dim"}


class Exit(IntEnum):
    """An exit status."""

    YES = 0
    NO = 1
    UNUSABLE = 2
    UNDECIDED = 3
    INTERRUPTED = 130


class Output:
    """Standard output. Once its reader has left, as `head` does, the rest is dropped.

    A closed pipe must not end a command, because its exit status and its files are still to come.
    """

    def __init__(self) -> None:
        self.is_closed = False

    def write(self, data: bytes) -> None:
        try:
            sys.stdout.buffer.write(data)
            sys.stdout.buffer.flush()
        except BrokenPipeError:
            self.is_closed = True
            discard(sys.stdout)


def discard(stream: TextIO) -> None:
    """Send what the stream still holds, and all that follows, to the null device."""
    with open(os.devnull, "wb") as null:
        os.dup2(null.fileno(), stream.fileno())


def say(message: object) -> None:
    """Print a line on standard error."""
    _echo(str(message), sys.stderr)


def say_error(error: BaseException) -> None:
    """Print an error, and the first few of those that are attached to it as notes."""
    messages = [error_message(error), *getattr(error, "__notes__", ())]
    for message in messages[:_MAX_ERRORS]:
        say(f"error: {message}")
    if len(messages) > _MAX_ERRORS:
        say("... and more errors")


def _echo(text: str, stream: TextIO) -> None:
    try:
        click.echo(text, err=stream is sys.stderr)
    except BrokenPipeError:
        discard(stream)


def show(lines: Iterable[Line]) -> None:
    """Print lines on standard output, in colour if it is a terminal."""
    if not sys.stdout.isatty() or os.environ.get("NO_COLOR"):
        _echo(unstyled(lines), sys.stdout)
        return
    from rich.console import Console  # slow to load
    from rich.text import Text

    console = Console(soft_wrap=True)
    for line in lines:
        styled = (
            (text, f"{_COLOURS[style]}{' bold' * bold}".strip()) for text, style, bold in line
        )
        console.print(Text.assemble(*styled))
