"""`wildfilter convert`."""

from pathlib import Path
from typing import Any

import click

from wildfilter.api.format_options import check_write_options
from wildfilter.api.loading import filter_of
from wildfilter.api.translation import check_replaceable, translate_document
from wildfilter.base.source import printable
from wildfilter.cli.clashes import check_clashes
from wildfilter.cli.filters import document_of, only_given, say_warnings
from wildfilter.cli.options import (
    FilterOptions,
    filter_command,
    output_option,
    steps_option,
    takes_write_options,
)
from wildfilter.cli.output import json_option, show_json, write_text
from wildfilter.cli.terminal import say
from wildfilter.engine.proving import budgets
from wildfilter.formats.format import Option
from wildfilter.formats.registry import WRITABLE, format_of, writable


@filter_command("convert", "FILTER", epilog="\b\nFormats to write:\n  " + "\n  ".join(WRITABLE))
@click.option("--to", "target", metavar="FORMAT", help="The format to write, unless -o tells it.")
@output_option
@takes_write_options
@click.option("--ignore-sizes", is_flag=True, help="For a project: leave size limits out.")
@json_option
@steps_option(budgets.TRANSLATION)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    target: str | None,
    output: Path | None,
    writing: dict[Option, Any],
    ignore_sizes: bool,
    as_json: bool,
    steps: int,
) -> None:
    """Translate a filter, exactly or not at all.

    Exits 1, and names what is in the way, if the format cannot express the filter,
    or if the result would widen the crawl.

    \b
    Examples:
      wildfilter convert -e '*example.com* and not *.gif' --to nutch-regex
      wildfilter convert -e 'site:example.com' --to scrapy
      wildfilter convert conf/regex-urlfilter.txt -o scope.wf
    """
    format = writable(target or _format_named_by(output))
    check_write_options(format, writing)
    given = only_given(options, arguments)
    rewrites = bool(output and given.is_file(output)) and given.format is format
    rewrites = rewrites and not format.other_settings  # a fragment would lose the other settings
    document = document_of(given, options)
    check_clashes([document], outputs=[output], rewrites=rewrites)
    say_warnings(filter_of(document))
    translation = translate_document(
        document,
        format.name,
        {option.name: value for option, value in writing.items()},
        ignore_sizes=ignore_sizes,
        remedy="--ignore-sizes leaves size limits out",
        folder=output.parent if output else None,
        steps=steps,
    )
    if output:
        check_replaceable(output, translation.text, format)
    for line in translation.remarks:
        say(line)
    if ignore_sizes and not document.chosen.size_limits:
        say("warning: --ignore-sizes does nothing here: the filter has no size limit")
    if output or not as_json:
        write_text(translation.text, output)
    if as_json:
        show_json(translation.to_dict())


def _format_named_by(path: Path | None) -> str:
    if path and (format := format_of(path)):
        return format.name
    problem = f"the name {path} does not tell the format, so give" if path else "give"
    raise click.UsageError(printable(f"{problem} --to FORMAT: {', '.join(WRITABLE)}"))
