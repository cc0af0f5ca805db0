"""`wildfilter convert`."""

import sys
from pathlib import Path

import click

from wildfilter.cli.filters import chosen, loaded, only_given
from wildfilter.cli.inputs import protect
from wildfilter.cli.options import FilterOptions, takes_filter
from wildfilter.cli.terminal import say
from wildfilter.files import replacing
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.registry import WRITERS, writer
from wildfilter.projects.project import Project, for_translation
from wildfilter.read_back import checked_translation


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
@click.option("--ignore-sizes", is_flag=True, help="For a project: leave size limits out.")
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    target: str,
    output: str,
    optimize: bool,
    url_column: str,
    ignore_sizes: bool,
) -> None:
    """Translate a filter, exactly or not at all.

    Exits 1, and names what is in the way, if the format cannot express the filter.

    \b
    Examples:
      wildfilter convert -e '*example.com* and not *.gif' --to nutch-regex
      wildfilter convert conf/regex-urlfilter.txt --to wildfilter -o scope.wf
    """
    writer(target)
    given = only_given(options, arguments)
    if given.is_path and given.format != target:
        protect([given.text], Path(output))  # a file may only be rewritten in its own format
    scope, notes = loaded(given, options), list[str]()
    if isinstance(scope, Project):
        kind, remedy = options.chosen_kind, "--ignore-sizes leaves size limits out"
        scope, notes = for_translation(scope, options.task, kind, ignore_sizes, remedy)
    writing = WriteOptions(optimize, url_column)
    text, remarks = checked_translation(chosen(scope, options), target, writing)
    for line in [*remarks, *notes]:
        say(line)
    if output == "-":
        sys.stdout.buffer.write(text.encode())
    else:
        with replacing(Path(output)) as stream:
            stream.write(text.encode())
