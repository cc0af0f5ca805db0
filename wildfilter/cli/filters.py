"""The FILTER argument, and the options that say how to read it."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from wildfilter.cli.terminal import say
from wildfilter.errors import WildfilterError
from wildfilter.files import read_stream
from wildfilter.filter import Filter
from wildfilter.formats.base import ReadOptions
from wildfilter.formats.registry import PROJECT, format_of, reader
from wildfilter.loading import from_source, from_text, load_path, named_format
from wildfilter.projects.project import KINDS, Project, filter_with_sizes, limits_of
from wildfilter.projects.reader import project_at
from wildfilter.projects.sizes import read_size
from wildfilter.seeds.normaliser import Normaliser, load_normaliser

_MOST_WARNINGS = 10


@dataclass(frozen=True, slots=True)
class FilterOptions:
    expressions: tuple[str, ...]
    formats: tuple[str, ...]
    ignore_case: bool
    properties: dict[str, str]
    agent: str
    task: str | None
    kind: str | None
    size: int | None

    @property
    def format(self) -> str | None:
        return self.formats[0] if self.formats else None

    @property
    def chosen_kind(self) -> str:
        return self.kind or KINDS[0]

    @property
    def reading(self) -> ReadOptions:
        return ReadOptions(self.ignore_case, self.agent, self.properties)


def _properties(ctx: click.Context, param: click.Parameter, given: Sequence[str]) -> dict[str, str]:
    if not all("=" in setting for setting in given):
        raise click.BadParameter("write NAME=VALUE")
    return dict(setting.split("=", 1) for setting in given)


def _size(ctx: click.Context, param: click.Parameter, given: str | None) -> int | None:
    try:
        return None if given is None else round(read_size(given))
    except WildfilterError as error:
        raise click.BadParameter(str(error)) from None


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
        help="For a Nutch conf folder: set a property.",
    ),
    click.option("--agent", default="*", metavar="NAME", help="For robots.txt: the crawler."),
    click.option("--task", metavar="NAME", help="For a project: add this task's filter."),
    click.option("--kind", type=click.Choice(KINDS), help="For a project; link by default."),
    click.option("--size", metavar="SIZE", callback=_size, help="For a project: such as 20kB."),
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
    if options.expressions:
        _check_fit(options, [options.format or "wildfilter"])
        found = _from_expression(options.expressions[0], options.format, options)
    elif arguments:
        format = format_for(arguments[0], options.format)
        _check_fit(options, [format])
        found, arguments = _from_path(arguments[0], format, options), arguments[1:]
    else:
        raise click.UsageError("give a FILTER file, or -e EXPRESSION")
    if warn:
        _say_warnings(found)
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
    chosen: Sequence[str | None] = options.formats
    if len(chosen) < 2:
        telling = [is_text or format_of(Path(name)) is not None for is_text, name in given]
        if all(telling):  # then it can only be meant to override the names
            telling = [is_text and bool(paths) for is_text, _ in given]
        chosen = [None if tells else options.format for tells in telling]
    sides = [
        (is_text, text, format or "wildfilter" if is_text else format_for(text, format))
        for (is_text, text), format in zip(given, chosen, strict=True)
    ]
    _check_fit(options, [format for _, _, format in sides])
    pair = []
    for is_text, text, format in sides:
        pair.append((_from_expression if is_text else _from_path)(text, format, options))
        _say_warnings(pair[-1])
        if format == PROJECT and options.size is None:
            project = project_at(Path(text), options.reading)
            if limits_of(project, options.task, options.chosen_kind):
                say(f"note: the size limits in {text} are not compared; --size applies them")
    return pair


def the_project(options: FilterOptions, arguments: Sequence[str]) -> Project | None:
    """If FILTER is one."""
    if options.expressions or format_for(arguments[0], options.format) != PROJECT:
        return None
    return project_at(Path(arguments[0]), options.reading)


def the_normaliser(options: FilterOptions, arguments: Sequence[str]) -> Normaliser:
    """The conf folder's, if FILTER is one, and else Nutch's default."""
    is_folder = not options.expressions and Path(arguments[0]).is_dir()
    normaliser = load_normaliser(Path(arguments[0]) if is_folder else None, options.properties)
    for warning in normaliser.warnings:
        say(warning)
    return normaliser


def format_for(name: str, given: str | None) -> str:
    if name == "-" and given in (None, PROJECT):
        raise click.UsageError("a filter on standard input needs --from FORMAT, and is no project")
    if not Path(name).exists() and any(mark in name for mark in ("*", "://", "site:", " or ")):
        raise click.UsageError(
            f"there is no file {name!r}; to give an expression, put -e before it"
        )
    if given not in (None, PROJECT):
        reader(given)
    return given or named_format(Path(name))


def _check_fit(options: FilterOptions, formats: list[str]) -> None:
    """An option that would do nothing is a mistake."""
    if PROJECT in formats:
        return
    if (options.task, options.kind, options.size) != (None, None, None):
        raise click.UsageError("--task, --kind and --size are for a project, and FILTER is none")
    if options.properties and "nutch-conf" not in formats:
        raise click.UsageError("-D sets a property of a Nutch conf folder, and FILTER is none")
    if options.agent != "*" and "robots" not in formats:
        raise click.UsageError("--agent is for a robots.txt, and FILTER is none")


def _from_expression(text: str, format: str | None, options: FilterOptions) -> Filter:
    return from_text(text, "<expression>", format or "wildfilter", options.reading)


def _from_path(name: str, format: str, options: FilterOptions) -> Filter:
    if name == "-":
        click.get_current_context().meta["stdin is taken"] = True
        return from_source(read_stream(sys.stdin.buffer, "<stdin>"), format, options.reading)
    if format == PROJECT:
        project = project_at(Path(name), options.reading)
        return filter_with_sizes(project, options.task, options.chosen_kind, options.size)
    return load_path(Path(name), format, options.reading)


def _say_warnings(found: Filter) -> None:
    for warning in found.warnings[:_MOST_WARNINGS]:
        say(warning)
    if (more := len(found.warnings) - _MOST_WARNINGS) > 0:
        say(f"... and {more:,} more warnings, which `wildfilter lint` lists")
