"""`wildfilter convert`."""

import re
from pathlib import Path
from typing import Any

import click

from wildfilter.api.loading import filter_of
from wildfilter.api.translation import STEPS, remarks_on, size_limit_notes, translate
from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import replacing
from wildfilter.base.ledger import will_write
from wildfilter.base.source import encoded, printable
from wildfilter.cli.filters import Given, document_of, only_given, say_warnings
from wildfilter.cli.options import FilterOptions, output_option, takes_filter, takes_write_options
from wildfilter.cli.terminal import Output, say, steps_option
from wildfilter.formats.registry import WRITABLE, Format, Option, writable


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
    if path:
        is_whole = given.format is format and not format.other_settings
        will_write(path, rewrites=is_whole and is_same_file(given, path))
    document = document_of(given, options)
    notes = size_limit_notes(document, ignore_sizes, "--ignore-sizes leaves size limits out")
    if ignore_sizes and not notes:
        notes.append("warning: --ignore-sizes does nothing here: the filter has no size limit")
    if document.chosen.name:
        notes.append(f"note: this is the filter for {document.chosen.name} only")
    for option in writing:
        if option not in format.write_options:
            notes.append(f"warning: {option.flags[-1]} does nothing for {target}")
    scope = filter_of(document)
    say_warnings(scope)
    values = {option.name: value for option, value in writing.items()}
    translation = translate(scope, target, values, path.parent if path else None, steps)
    if path and format.other_settings and path.is_file():
        _check_nothing_is_lost(path, translation.text, format)
    for line in [*remarks_on(translation), *notes]:
        say(line)
    if path:
        with replacing(path) as stream:
            stream.write(encoded(translation.text))
    else:
        Output().write(encoded(translation.text))


def _check_nothing_is_lost(path: Path, text: str, format: Format) -> None:
    """Refuse to write part of a configuration over a file that holds other settings too."""
    old = path.read_text("utf-8-sig", errors="replace")
    for found in re.finditer(format.other_settings, old, re.MULTILINE):
        if found[0].strip() not in text.splitlines():
            line = old.count("\n", 0, found.start()) + 1
            message = (
                f"{path}:{line}: this file holds other settings, which a translation would "
                "replace; write to another file, and paste it in"
            )
            raise WildfilterError(printable(message))


def is_same_file(given: Given, output: Path) -> bool:
    source = Path(given.text)
    return given.is_path and source.is_file() and output.is_file() and output.samefile(source)
