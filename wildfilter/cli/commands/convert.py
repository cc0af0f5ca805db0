"""`wildfilter convert`."""

from pathlib import Path
from typing import Any

import click

from wildfilter.api.loading import filter_of
from wildfilter.api.translation import STEPS, check_replaceable, translate_document
from wildfilter.cli.clashes import check_clashes
from wildfilter.cli.filters import document_of, only_given, say_warnings
from wildfilter.cli.options import (
    FilterOptions,
    output_option,
    steps_option,
    takes_filter,
    takes_write_options,
)
from wildfilter.cli.output import write_text
from wildfilter.cli.terminal import say
from wildfilter.formats.registry import WRITABLE, Option, writable


@click.command("convert", epilog="\b\nFormats to write:\n  " + "\n  ".join(WRITABLE))
@click.argument("arguments", nargs=-1, metavar="FILTER")
@takes_filter
@click.option("--to", "target", metavar="FORMAT", required=True, help="The format to write.")
@output_option
@takes_write_options
@click.option("--ignore-sizes", is_flag=True, help="For a project: leave size limits out.")
@steps_option(STEPS)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    target: str,
    output: str,
    writing: dict[Option, Any],
    ignore_sizes: bool,
    steps: int,
) -> None:
    """Translate a filter, exactly or not at all.

    Exits 1, and names what is in the way, if the format cannot express the filter,
    or if the result would widen the crawl.

    \b
    Examples:
      wildfilter convert -e '*example.com* and not *.gif' --to nutch-regex
      wildfilter convert -e 'site:example.com' --to scrapy
      wildfilter convert conf/regex-urlfilter.txt --to wildfilter -o scope.wf
    """
    format = writable(target)
    given = only_given(options, arguments)
    path = None if output == "-" else Path(output)
    rewrites = bool(path and given.is_file(path)) and given.format is format
    rewrites = rewrites and not format.other_settings  # a fragment would lose the other settings
    document = document_of(given, options)
    check_clashes([document], outputs=[path], rewrites=rewrites)
    say_warnings(filter_of(document))
    translation = translate_document(
        document,
        target,
        {option.name: value for option, value in writing.items()},
        ignore_sizes=ignore_sizes,
        remedy="--ignore-sizes leaves size limits out",
        folder=path.parent if path else None,
        steps=steps,
    )
    if path:
        check_replaceable(path, translation.text, format)
    for line in translation.remarks:
        say(line)
    if ignore_sizes and not document.chosen.size_limits:
        say("warning: --ignore-sizes does nothing here: the filter has no size limit")
    for option in writing:
        if option not in format.write_options:
            say(f"warning: {option.flags[-1]} does nothing for {target}")
    write_text(translation.text, path)
