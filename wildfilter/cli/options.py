"""The options that commands share. The formats declare those for reading and writing FILTER."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click

from wildfilter.cli import sections
from wildfilter.formats.format import Option
from wildfilter.formats.registry import READ_OPTIONS, WRITE_OPTIONS

Command = Callable[..., Any]

_PAIR = "NAME=VALUE"
_filter_option = partial(
    click.option, multiple=True, cls=sections.SharedOption, section=sections.FILTER
)


@dataclass(frozen=True, slots=True)
class FilterOptions:
    """What the command line says about FILTER: its -e texts, --from formats and other options."""

    expressions: tuple[str, ...]
    formats: tuple[str, ...]
    #: The formats' options that were given, each with all its values in their order.
    given: dict[Option, tuple[Any, ...]]

    @property
    def format(self) -> str | None:
        return self.formats[0] if self.formats else None

    def values(self, options: Iterable[Option] = READ_OPTIONS) -> dict[str, Any]:
        """Give the value of each of these options that was used, by its name."""
        return {
            option.name: _value(option, values)
            for option in options
            if (values := self.given.get(option))
        }

    def without(self, option: Option) -> "FilterOptions":
        return replace(self, given={key: self.given[key] for key in self.given if key != option})

    def for_the_left(self) -> "FilterOptions":
        """Give the options of `diff`'s left side, which takes the first of two values."""
        return replace(self, given={option: values[::-1] for option, values in self.given.items()})

    def repeated(self) -> dict[str, list[Any]]:
        """Find the options that take one value and were given more, with those values."""
        by_flag: dict[str, list[Any]] = {}
        for option, values in self.given.items():
            for value in values:
                if option.metavar == _PAIR:
                    by_flag.setdefault(f"{option.flags[-1]} {value[0]}", []).append(value[1])
                elif not option.repeatable:
                    by_flag.setdefault(option.flags[-1], []).append(value)
        return {flag: values for flag, values in by_flag.items() if len(values) > 1}


#: The command gets `output`: a Path, or None for standard output.
output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    callback=lambda _context, _option, name: None if name in (None, "-") else Path(name),
    help="Write this file instead of standard output.",
)


def steps_option(default: int) -> Command:
    """Declare --steps, the budget of a command's proofs."""
    return click.option(
        "--steps",
        type=click.IntRange(1),
        default=default,
        metavar="N",
        show_default=True,
        help="How much work the proofs may take.",
    )


def filter_command(name: str, metavar: str, **settings: Any) -> Callable[[Command], click.Command]:
    """Declare a command that reads a filter. It gets a FilterOptions, and then its `arguments`."""
    command = click.command(name, **{"cls": sections.Sectioned, **settings})
    arguments = click.argument("arguments", nargs=-1, metavar=metavar)
    return lambda function: command(arguments(_takes_filter(function)))


def _takes_filter(command: Command) -> Command:
    """Add the options for reading. The command gets them first, as one FilterOptions."""

    @_filter_option(
        "-e",
        "--expression",
        "expressions",
        metavar="EXPRESSION",
        help="The filter itself, in place of FILTER.",
    )
    @_filter_option(
        "--from",
        "formats",
        metavar="FORMAT",
        help="The format of FILTER, where its name does not tell.",
    )
    @wraps(command)
    def with_options(expressions: tuple[str, ...], formats: tuple[str, ...], **values: Any) -> Any:
        given = _taken(READ_OPTIONS, values)
        return command(FilterOptions(expressions, formats, given), **values)

    _declare(READ_OPTIONS, with_options)
    return with_options


def takes_write_options(command: Command) -> Command:
    """Add the options for writing. The command gets those that were given as `writing`."""

    @wraps(command)
    def with_options(*arguments: Any, **values: Any) -> Any:
        writing = {option: given[-1] for option, given in _taken(WRITE_OPTIONS, values).items()}
        return command(*arguments, writing=writing, **values)

    _declare(WRITE_OPTIONS, with_options)
    return with_options


def _value(option: Option, values: tuple[Any, ...]) -> Any:
    if option.metavar == _PAIR:
        return dict(values)
    return values if option.repeatable else values[-1]


def _declare(options: tuple[Option, ...], command: Command) -> None:
    for option in reversed(options):
        settings: dict[str, Any] = {"multiple": True, "metavar": option.metavar}
        if not option.metavar:
            settings = {"is_flag": True}
        elif option.choices:
            settings = {"multiple": True, "type": click.Choice(option.choices)}
        settings |= {"cls": sections.SharedOption, "section": sections.FORMATS}
        click.option(*option.flags, option.name, help=option.help, **settings)(command)


def _taken(options: tuple[Option, ...], values: dict[str, Any]) -> dict[Option, tuple[Any, ...]]:
    """Remove these options from Click's values, and give those that were used."""
    given: dict[Option, tuple[Any, ...]] = {}
    for option in options:
        if not (value := values.pop(option.name)):
            continue
        if option.metavar == _PAIR:
            if not all("=" in pair for pair in value):
                raise click.BadParameter(f"write {_PAIR}", param_hint=option.flags[-1])
            value = tuple(tuple(pair.split("=", 1)) for pair in value)
        given[option] = value if option.metavar else (True,)
    return given
