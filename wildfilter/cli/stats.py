"""`wildfilter stats`."""

from collections.abc import Iterator, Sequence

import click

from wildfilter.api.filter import node_of
from wildfilter.api.reading import input_files
from wildfilter.api.stats import Hits, Stats, stats
from wildfilter.base.source import excerpt, plural
from wildfilter.base.styled import BAR_WIDTH, Line, bar, heading, line_of
from wildfilter.base.wording import and_more
from wildfilter.cli.filters import the_filter
from wildfilter.cli.inputs import ProblemLog, jobs_option, read_batches
from wildfilter.cli.layout import takes_layout
from wildfilter.cli.options import FilterOptions, takes_filter
from wildfilter.cli.output import json_option, show_json
from wildfilter.cli.terminal import Exit, show
from wildfilter.urllists.kinds import kind_of
from wildfilter.urllists.layout import Layout

_MAX_SHOWN = 20


@click.command("stats")
@click.argument("arguments", nargs=-1, metavar="FILTER [FILE]...")
@takes_filter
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
        result = stats(node_of(scope), read_batches(files, layout), log.add, jobs)
    if as_json:
        show_json(result.to_dict())
    else:
        show(_lines(result, None if everything else _MAX_SHOWN))
    return log.status


def _lines(result: Stats, limit: int | None) -> Iterator[Line]:
    total = result.total
    yield line_of(plural(total, "URL"))
    yield bar(result.accepted, total, "accepted", "good")
    yield bar(result.rejected, total, "rejected", "bad")
    if fired := [each for each in result.hits if each.count]:
        yield from heading("Hits")
        largest = {id(each) for each in sorted(fired, key=lambda each: -each.count)[:limit]}
        indent = " " * (len(bar(0, total, "", "normal")[0][0]) + BAR_WIDTH + 4)
        for each in (each for each in fired if id(each) in largest):
            yield bar(each.count, total, each.label, "normal")
            yield line_of(indent + excerpt(each.examples[0], 70), "dim")
        yield from _more(fired, limit)
    if idle := result.never_fired:
        yield from heading("Never fired")
        yield from (line_of(f"  {each.label}") for each in idle[:limit])
        yield from _more(idle, limit)
    if slowest := result.slowest:
        yield from heading("Slowest, each run on its own")
        for each in slowest:
            yield line_of(f"  {(each.seconds or 0) * 1e6:8,.1f} µs a URL  {each.label}")


def _more(items: Sequence[Hits], limit: int | None) -> Iterator[Line]:
    if limit and len(items) > limit:
        yield line_of(f"  {and_more(len(items) - limit)}", "dim")
