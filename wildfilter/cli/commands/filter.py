"""`wildfilter filter`."""

import sys
from pathlib import Path

import click

from wildfilter.api.filter import documents_of
from wildfilter.api.filtering import Outputs, filter_lists
from wildfilter.api.url_lists import input_files
from wildfilter.base.progress import no_progress
from wildfilter.cli.clashes import check_clashes
from wildfilter.cli.filters import the_filter
from wildfilter.cli.inputs import ProblemLog, jobs_option, takes_layout
from wildfilter.cli.options import FilterOptions, filter_command, output_option
from wildfilter.cli.output import progress_bar
from wildfilter.cli.terminal import Exit, Output
from wildfilter.urllists.layout import Layout


@filter_command("filter", "FILTER [FILE]...")
@takes_layout
@click.option("-v", "--invert", is_flag=True, help="Print the rejected lines instead.")
@click.option("-c", "--count", is_flag=True, help="Print only how many lines there are.")
@click.option("--sign", is_flag=True, help="Print every line, after + or -.")
@output_option
@click.option(
    "--rejected",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the rejected lines to this file.",
)
@jobs_option
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    invert: bool,
    count: bool,
    sign: bool,
    output: Path | None,
    rejected: Path | None,
    jobs: int,
) -> Exit:
    """Print the lines whose URL is accepted.

    Reads standard input if no FILE is given, and decompresses .gz, .bz2, .xz and .zst files.
    A folder stands for its files. An index, a sitemap or a dump comes out as one.
    Parquet goes to -o FILE.

    \b
    Examples:
      wildfilter filter -e 'site:example.com' urls.txt.gz
      wildfilter filter scope.wf links.csv --rejected dropped.csv
      wildfilter filter conf/ wget.log --count
    """
    if sign and (invert or count):
        raise click.UsageError("--sign prints every line, so it goes with neither -v nor -c")
    if rejected == Path("-"):
        raise click.UsageError("--rejected takes a file; -v prints the rejected lines")
    if output and rejected and output.resolve() == rejected.resolve():
        raise click.UsageError("-o and --rejected name the same file")
    scope, names = the_filter(options, arguments)
    check_clashes(documents_of(scope), input_files(names), [output, rejected])
    outputs = Outputs(Output(), output, rejected, invert, sign, count)
    with ProblemLog() as log, progress_bar("Filtering") as bar:
        is_printing = not (count or output) and sys.stdout.isatty()
        filter_lists(
            scope, names, layout, outputs, log.add, no_progress if is_printing else bar, jobs
        )
    return log.status
