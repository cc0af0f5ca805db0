"""`wildfilter convert`."""

import sys
from pathlib import Path

import click

from wildfilter.checking import check_translation
from wildfilter.cli.filters import FilterOptions, only_filter, takes_filter
from wildfilter.cli.inputs import protect
from wildfilter.cli.terminal import say
from wildfilter.files import replacing
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.registry import FORMATS, READERS, WRITERS, writer
from wildfilter.loading import named_format
from wildfilter.model import described
from wildfilter.translation import translate


@click.command("convert", epilog="\b\nFormats to write:\n  " + "\n  ".join(WRITERS))
@click.argument("arguments", nargs=-1, metavar="FILTER")
@takes_filter
@click.option("--to", "target", metavar="FORMAT", required=True, help="The format to write.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="-",
    help="Write this file instead of standard output.",
)
@click.option("--optimize", is_flag=True, help="Merge rules so that the crawler runs them faster.")
@click.option("--url-column", default="url", metavar="NAME", help="For SQL: the URL's column.")
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    target: str,
    output: str,
    optimize: bool,
    url_column: str,
) -> None:
    """Translate a filter, exactly or not at all.

    Exits 1, and names what is in the way, if the format cannot express the filter.

    \b
    Examples:
      wildfilter convert -e '*example.com* and not *.gif' --to nutch-regex
      wildfilter convert conf/regex-urlfilter.txt --to wildfilter -o scope.wf
    """
    writer(target)
    scope = only_filter(options, arguments)
    if arguments and target != (options.formats or [named_format(Path(arguments[0]))])[0]:
        protect(arguments, Path(output))  # a file may only be rewritten in its own format
    writing = translate(scope._node, target, WriteOptions(optimize, url_column))
    if target in READERS:
        say(check_translation(scope, writing, target))
    text = writing.text
    if writing.forms:
        say(f"note: exact on {described(writing.forms)}")
    if caveat := FORMATS[target].caveat:
        say(f"note: {caveat}")
    if output == "-":
        sys.stdout.buffer.write(text.encode())
    else:
        with replacing(Path(output)) as stream:
            stream.write(text.encode())
