"""The FILTER argument."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from wildfilter.api.filter import Filter
from wildfilter.api.format_options import inapplicable
from wildfilter.api.loading import sized_filter
from wildfilter.base.files import read_source, read_stream
from wildfilter.base.source import Source, printable
from wildfilter.base.wording import and_more
from wildfilter.cli.clashes import STDIN, check_clashes
from wildfilter.cli.options import FilterOptions
from wildfilter.cli.terminal import say
from wildfilter.formats.discovery import check_named, opening_of, required_format, unknown_format
from wildfilter.formats.documents import read_path, read_text
from wildfilter.formats.format import Format
from wildfilter.formats.guessing import unmistakable_format
from wildfilter.formats.registry import EXPRESSION, format_of, readable
from wildfilter.model.document import Document, raise_errors

_MAX_WARNINGS = 10


@dataclass(frozen=True, slots=True)
class Given:
    """A filter as the command line names it: by its path, or with -e by its text."""

    text: str
    format: Format
    is_path: bool
    folder: Path | None = None  # for a pipe: where the files that its text names are
    piped: Source | None = None  # standard input, if it was read to tell its format

    def is_file(self, other: Path) -> bool:
        """Check whether the filter is that file, under any name."""
        own = Path(self.text)
        return self.is_path and own.is_file() and other.is_file() and own.samefile(other)


def expression(text: str, format: str | None) -> Given:
    """Name a filter by its text. Without a format, it is an expression."""
    return Given(text, readable(format) if format else EXPRESSION, is_path=False)


def path(name: str, format: str | None) -> Given:
    """Name a filter by its path. Without a format, the name or else the content must tell it."""
    if not Path(name).exists() and any(mark in name for mark in ("*", "://", "site:", " or ")):
        raise click.UsageError(f"there is no file {name!r}; for an expression, put -e before it")
    if format:
        check_named(name, text := opening_of(Path(name)), readable(format))
        certain = unmistakable_format(text) if readable(format).signs.certain else None
        if certain and certain.name != format:
            say(printable(f"warning: {name} is read as {format}, but looks like {certain.name}"))
        return Given(name, readable(format), is_path=True)
    piped = _standard_input() if name == "-" else None
    if piped is None:
        found = required_format(Path(name))
    elif certain := unmistakable_format(piped.text):
        found = certain
    else:
        raise unknown_format(STDIN, piped.text)
    if not format_of(Path(name)):
        say(printable(f"note: {STDIN if piped else name} is read as {found.name}, by its content"))
    return Given(name, found, is_path=True, piped=piped)


def _standard_input() -> Source:
    if sys.stdin.closed:
        raise click.UsageError("standard input can hold only one filter")
    with sys.stdin.buffer as stream:  # once it is closed, no URLs can be expected there
        return read_stream(stream, STDIN)


def first_given(options: FilterOptions, arguments: Sequence[str]) -> tuple[Given, Sequence[str]]:
    """Find the command's one filter, and the arguments that follow it."""
    if len(options.expressions) > 1 or len(options.formats) > 1:
        raise click.UsageError("give one filter; join expressions with 'and' or 'or'")
    if options.expressions:
        given = expression(options.expressions[0], options.format)
    elif arguments:
        given, arguments = path(arguments[0], options.format), arguments[1:]
    else:
        raise click.UsageError("give a FILTER file, or -e EXPRESSION")
    check_options(options, [given])
    for option, values in options.repeated().items():
        if len(set(values)) > 1:
            raise click.UsageError(printable(f"{option} is given with different values: give one"))
    return given, arguments


def only_given(options: FilterOptions, arguments: Sequence[str]) -> Given:
    """Find the filter of a command that takes no other argument."""
    if len(arguments) + len(options.expressions) > 1:
        raise click.UsageError("give one filter: a FILTER file, or -e EXPRESSION in quotes")
    return first_given(options, arguments)[0]


def check_options(options: FilterOptions, filters: Sequence[Given]) -> None:
    """Refuse an option that none of the filters' formats has, since it would do nothing."""
    for option in options.given:
        if not any(option in given.format.read_options for given in filters):
            raise click.UsageError(inapplicable(option))


def document_of(given: Given, options: FilterOptions) -> Document:
    """Read the filter, and raise its errors."""
    format, values = given.format.name, options.values(given.format.read_options)
    if not given.is_path:
        document = read_text(Source("<expression>", given.text), format, values, Path())
    elif given.text == "-":
        document = read_text(given.piped or _standard_input(), format, values, given.folder)
    elif given.folder:
        document = read_text(read_source(Path(given.text)), format, values, given.folder)
    else:
        document = read_path(Path(given.text), format, values)
    check_clashes([document])
    raise_errors(document)
    return document


def chosen_filter(document: Document) -> Filter:
    """Give the filter that the options choose, with --size applied, and print its warnings."""
    scope = sized_filter(document)
    say_warnings(scope)
    return scope


def say_warnings(scope: Filter) -> None:
    """Print the first few of the filter's warnings."""
    for warning in scope.warnings[:_MAX_WARNINGS]:
        say(warning)
    if (more := len(scope.warnings) - _MAX_WARNINGS) > 0:
        say(and_more(more, "`wildfilter lint`", "more warning"))


def the_filter(options: FilterOptions, arguments: Sequence[str]) -> tuple[Filter, Sequence[str]]:
    """Read the command's one filter, and give it with the arguments that follow it."""
    given, rest = first_given(options, arguments)
    return chosen_filter(document_of(given, options)), rest
