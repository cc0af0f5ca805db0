"""The options that say how to read FILTER."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from typing import Any

import click

from wildfilter.errors import WildfilterError
from wildfilter.formats.base import ReadOptions
from wildfilter.projects.project import KINDS
from wildfilter.projects.sizes import read_size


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
