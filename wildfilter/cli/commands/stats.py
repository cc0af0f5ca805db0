"""`wildfilter stats`."""

import click

from wildfilter.api.stats import stats_on
from wildfilter.api.url_lists import input_files
from wildfilter.cli.filters import the_filter
from wildfilter.cli.inputs import ProblemLog, jobs_option, read_batches, takes_layout
from wildfilter.cli.options import FilterOptions, filter_command
from wildfilter.cli.output import json_option, show_json
from wildfilter.cli.terminal import Exit, show
from wildfilter.urllists.kinds import kind_of
from wildfilter.urllists.layout import Layout


@filter_command("stats", "FILTER [FILE]...")
@takes_layout
@click.option("--all", "everything", is_flag=True, help="Show every rule, however many.")
@json_option
@jobs_option
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    everything: bool,
    as_json: bool,
    jobs: int,
) -> Exit:
    """Count the hits of each rule or operand over many URLs.

    A rule scores when it is the first of its file to match. An operand scores when it matches.

    \b
    Examples:
      wildfilter stats conf/regex-urlfilter.txt urls.txt.gz
      wildfilter stats scope.wf crawl.log --json
    """
    scope, names = the_filter(options, arguments)
    files = input_files(names)
    if any(kind_of(name, layout) == "parquet" for name in files):
        jobs = 1  # Arrow is loaded to read it, and a process that has its threads must not fork
    with ProblemLog() as log:
        result = stats_on(scope, read_batches(files, layout), log.add, jobs)
    if as_json:
        show_json(result.to_dict())
    else:
        show(result.lines(everything))
    return log.status
