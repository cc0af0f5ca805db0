"""The command line: its entry point, and how errors become exit statuses."""

import atexit
import gc
import sys
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

import click

from wildfilter import __version__
from wildfilter.base.errors import TranslationError, WildfilterError
from wildfilter.base.extras import MissingExtra
from wildfilter.base.option_names import naming_flags
from wildfilter.cli.process import Terminated, catching_signals, prepare_streams
from wildfilter.cli.terminal import Exit, discard, say_error

_COMMANDS = (
    "add",
    "convert",
    "diff",
    "explain",
    "filter",
    "formats",
    "learn",
    "lint",
    "seeds",
    "serve",
    "stats",
    "survey",
    "test",
    "tidy",
)
# Modules and rules live until the run ends, so collecting as often as Python would frees nothing.
_OBJECTS_PER_COLLECTION = 50_000


class _Commands(click.Group):
    """Turns every expected failure into a message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        prepare_streams()
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        atexit.register(gc.freeze)  # a last collection would take a tenth of a short run
        try:
            with catching_signals(), naming_flags():
                status = super().invoke(ctx) or Exit.YES
            sys.stdout.flush()
        except KeyboardInterrupt:
            status = Exit.INTERRUPTED
        except (WildfilterError, MissingExtra, Terminated) as error:
            say_error(error)
            status = Exit.NO if isinstance(error, TranslationError) else Exit.UNUSABLE
        except OSError as error:
            _abandon_output()
            say_error(error)
            status = Exit.UNUSABLE
        ctx.exit(status)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Wrap a long summary, which Click would cut off."""
        rows = [(name, each.get_short_help_str(200)) for name, each in self.commands.items()]
        with formatter.section("Commands"):
            formatter.write_dl(rows)


def _abandon_output() -> None:
    """Drop output that cannot be written, or Python would fail again as it flushes at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        discard(sys.stdout)


class _OnDemand(Mapping[str, click.Command]):
    """The commands by name. A run imports only the module of its own."""

    def __getitem__(self, name: str) -> click.Command:
        if name not in _COMMANDS:
            raise KeyError(name)
        command: click.Command = import_module(f"wildfilter.cli.commands.{name}").command
        return command

    def __iter__(self) -> Iterator[str]:
        return iter(_COMMANDS)

    def __len__(self) -> int:
        return len(_COMMANDS)


@click.group(
    cls=_Commands, commands=_OnDemand(), context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(__version__, prog_name="wildfilter", message="%(prog)s %(version)s")
def main() -> None:
    """URL filters that people can read: match, explain, compare and translate them.

    Most commands take a FILTER: a .wf file, a crawler's own file or a Nutch conf folder, or
    -e EXPRESSION in its place. `wildfilter COMMAND --help` has the options and more examples.

    \b
    Examples:
      wildfilter explain -e 'not ext:gif' https://example.com/a.gif
      wildfilter lint conf/
      wildfilter survey crawl.log
      wildfilter filter conf/regex-urlfilter.txt urls.txt
      wildfilter convert scope.wf --to nutch-regex

    Exit status: 0 yes or done, 1 no, 2 unusable input, 3 undecided.
    """
