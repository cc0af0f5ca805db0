"""The FILTER argument, and the options that say how to read it."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from wildfilter.cli.terminal import say
from wildfilter.files import read_stream
from wildfilter.filter import Filter
from wildfilter.formats.base import ReadOptions
from wildfilter.formats.registry import format_of
from wildfilter.loading import from_source, from_text, load
from wildfilter.seeds.normaliser import Normaliser, load_normaliser

_MOST_WARNINGS = 10


@dataclass(frozen=True, slots=True)
class FilterOptions:
    expressions: tuple[str, ...]
    formats: tuple[str, ...]
    ignore_case: bool
    properties: dict[str, str]
    agent: str


def _properties(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    if not all("=" in setting for setting in given):
        raise click.BadParameter("write NAME=VALUE")
    return dict(setting.split("=", 1) for setting in given)


_OPTIONS = (
    click.option(
        "-e",
        "--expression",
        "expressions",
        metavar="EXPRESSION",
        multiple=True,
        help="The filter itself, in place of FILTER.",
    ),
    click.option(
        "--from",
        "formats",
        metavar="FORMAT",
        multiple=True,
        help="The format of FILTER, where its name does not tell.",
    ),
    click.option("-i", "--ignore-case", is_flag=True, help="Patterns ignore ASCII case."),
    click.option(
        "-D",
        "properties",
        metavar="NAME=VALUE",
        multiple=True,
        callback=_properties,
        help="Set a property of a Nutch conf folder.",
    ),
    click.option(
        "--agent", default="*", metavar="NAME", help="For robots.txt: the crawler's name."
    ),
)


def takes_filter(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options. The command gets them first, as one FilterOptions."""

    @wraps(command)
    def with_options(**values: Any) -> Any:
        options = FilterOptions(*(values.pop(each.name) for each in fields(FilterOptions)))
        return command(options, **values)

    for option in reversed(_OPTIONS):
        option(with_options)
    return with_options


def the_filter(
    options: FilterOptions, arguments: Sequence[str], warn: bool = True
) -> tuple[Filter, Sequence[str]]:
    """The command's one filter, and the arguments that follow it."""
    if len(options.expressions) > 1 or len(options.formats) > 1:
        raise click.UsageError("give one filter; join expressions with 'and' or 'or'")
    format = options.formats[0] if options.formats else None
    if options.properties and not _folder(options, arguments):
        raise click.UsageError("-D sets a property of a Nutch conf folder, and FILTER is none")
    if options.expressions:
        found = from_expression(options.expressions[0], format, options)
    elif arguments:
        found, arguments = from_path(arguments[0], format, options), arguments[1:]
    else:
        raise click.UsageError("give a FILTER file, or -e EXPRESSION")
    if warn:
        say_warnings(found)
    return found, arguments


def only_filter(options: FilterOptions, arguments: Sequence[str], warn: bool = True) -> Filter:
    if len(arguments) + len(options.expressions) > 1:
        raise click.UsageError("give one filter: a FILTER file, or -e EXPRESSION in quotes")
    return the_filter(options, arguments, warn)[0]


def two_filters(
    options: FilterOptions, paths: Sequence[str], expression_first: bool
) -> list[Filter]:
    """One --from is for the files whose names do not tell. Two are for the left and the right."""
    given = [(False, name) for name in paths] + [(True, text) for text in options.expressions]
    if len(given) != 2 or len(options.formats) > 2:
        raise click.UsageError("give two filters, each a FILTER file or -e EXPRESSION")
    if paths and options.expressions and expression_first:
        given.reverse()
    formats: list[str | None] = [*options.formats] or [None]
    if len(formats) == 1:
        telling = [is_text or format_of(Path(name)) is not None for is_text, name in given]
        if all(telling):  # then it can only be meant to override the names
            telling = [is_text and bool(paths) for is_text, _ in given]
        formats = [None if tells else formats[0] for tells in telling]
    pair = [
        (from_expression if is_text else from_path)(text, format, options)
        for (is_text, text), format in zip(given, formats, strict=True)
    ]
    for each in pair:
        say_warnings(each)
    return pair


def the_normaliser(options: FilterOptions, arguments: Sequence[str]) -> Normaliser:
    """The conf folder's, if FILTER is one, and else Nutch's default."""
    normaliser = load_normaliser(_folder(options, arguments), options.properties)
    for warning in normaliser.warnings:
        say(warning)
    return normaliser


def _folder(options: FilterOptions, arguments: Sequence[str]) -> Path | None:
    is_folder = not options.expressions and arguments and Path(arguments[0]).is_dir()
    return Path(arguments[0]) if is_folder else None


def from_expression(text: str, format: str | None, options: FilterOptions) -> Filter:
    return from_text(
        text,
        "<expression>",
        format or "wildfilter",
        ReadOptions(options.ignore_case, agent=options.agent),
    )


def from_path(name: str, format: str | None, options: FilterOptions) -> Filter:
    if name == "-":
        if format is None:
            raise click.UsageError("a filter on standard input needs --from FORMAT")
        click.get_current_context().meta["stdin is taken"] = True
        source = read_stream(sys.stdin.buffer, "<stdin>")
        return from_source(source, format, ReadOptions(options.ignore_case, agent=options.agent))
    if not Path(name).exists() and any(mark in name for mark in ("*", "://", "site:", " or ")):
        raise click.UsageError(
            f"there is no file {name!r}; to give an expression, put -e before it"
        )
    return load(
        name,
        format,
        ignore_case=options.ignore_case,
        agent=options.agent,
        properties=options.properties,
    )


def say_warnings(found: Filter) -> None:
    for warning in found.warnings[:_MOST_WARNINGS]:
        say(warning)
    if (more := len(found.warnings) - _MOST_WARNINGS) > 0:
        say(f"... and {more:,} more warnings, which `wildfilter lint` lists")
