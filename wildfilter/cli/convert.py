"""`wildfilter convert`."""

import sys
from pathlib import Path

import click

from wildfilter.checking import checked_translation
from wildfilter.cli.filters import FilterOptions, format_for, only_filter, takes_filter, the_project
from wildfilter.cli.inputs import protect
from wildfilter.cli.terminal import say
from wildfilter.files import replacing
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.registry import WRITERS, writer
from wildfilter.projects.project import limits_of, without_sizes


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
    scope = only_filter(options, arguments)
    if arguments and target != format_for(arguments[0], options.format):
        protect(arguments, Path(output))  # a file may only be rewritten in its own format
    notes = []
    if project := the_project(options, arguments):
        limits = limits_of(project, options.task, options.chosen_kind)
        notes = without_sizes(limits, ignore_sizes, "--ignore-sizes leaves size limits out")
        scope = project.url_filter(options.task, options.chosen_kind)
    text, remarks = checked_translation(scope, target, WriteOptions(optimize, url_column))
    for line in [*remarks, *(f"note: {note}" for note in notes)]:
        say(line)
    if output == "-":
        sys.stdout.buffer.write(text.encode())
    else:
        with replacing(Path(output)) as stream:
            stream.write(text.encode())
