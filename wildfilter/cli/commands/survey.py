"""`wildfilter survey`."""

from collections.abc import Iterator
from textwrap import wrap

import click

from wildfilter.api.filter import documents_of
from wildfilter.api.surveying import Survey, accepted_fetches, survey_of
from wildfilter.api.url_lists import input_files
from wildfilter.base.source import excerpt, plural, printable
from wildfilter.base.styled import Line, bar, heading, line_of
from wildfilter.cli.clashes import check_clashes
from wildfilter.cli.filters import the_filter
from wildfilter.cli.inputs import ProblemLog, read_batches, takes_layout
from wildfilter.cli.options import FilterOptions, filter_command
from wildfilter.cli.output import json_option, show_json, write_text
from wildfilter.cli.terminal import Exit, say, show
from wildfilter.urllists.layout import Layout

_MAX_ROWS = 4
_MAX_RULE = 400  # characters; -o and --json have all of it
_TITLES = {"shapes": "Path shapes"}


@filter_command("survey", "[FILE]...")
@click.option("--filter", "path", metavar="FILTER", help="Survey only what this lets through.")
@takes_layout
@json_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="Write a .wf file that rejects the traps.",
)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    path: str | None,
    layout: Layout,
    as_json: bool,
    output: str | None,
) -> Exit:
    """Show where a crawl's fetches went, and propose rules against its traps.

    \b
    Examples:
      wildfilter survey crawl.log -o no-traps.wf
      wildfilter survey hadoop.log --filter conf/regex-urlfilter.txt --json
    """
    if path is not None and options.expressions:
        raise click.UsageError("give one filter: --filter FILTER, or -e EXPRESSION")
    if path is None and not options.expressions and (options.formats or options.given):
        raise click.UsageError("the options for reading a filter need --filter FILTER")
    if output == "-" and as_json:
        raise click.UsageError("--json and -o - would both write to standard output")
    scope = None
    if path is not None or options.expressions:
        scope, _ = the_filter(options, [] if path is None else [path])
    check_clashes(() if scope is None else documents_of(scope), input_files(arguments), [output])
    with ProblemLog() as log:
        found = survey_of(accepted_fetches(read_batches(arguments, layout), log.add, scope))
    if log.bad_lines and not found.total:
        return log.status  # nothing was read, which must not pass for a clean crawl
    if as_json:
        show_json(found.to_dict())
    elif output != "-":
        show(_lines(found))
    if output is not None:
        write_text(found.text, output)
    if output not in (None, "-"):
        say(printable(f"wrote {output}"))
    return log.status


def _lines(found: Survey) -> Iterator[Line]:
    yield line_of(plural(found.total, "URL"))
    if found.is_estimate:
        yield line_of("The other counts are estimates, from a random sample.", "dim")
    for title, rows in found.tables.items():
        if title != "unexplained":
            yield from _table(_TITLES.get(title, title.capitalize()), rows[:_MAX_ROWS], found.total)
    if found.suggestions:
        share = found.blocked / found.total
        rules = plural(len(found.suggestions), "rule")
        yield from heading(f"{rules} would block {plural(found.blocked, 'URL')} ({share:.1%})")
    else:
        yield from heading("No rule to propose")
    for each in found.suggestions:
        yield bar(each.count, found.total, excerpt(each.expression, _MAX_RULE), "bad")
        yield from _wrapped(each.why, "      ")
        yield from (line_of(f"      {excerpt(url, 94)}", "dim") for url in each.examples[:2])
    for note in found.notes:
        yield from _wrapped(f"note: {note}", "")
    if rest := found.total - found.blocked:
        title = f"No rule explains {plural(rest, 'URL')} ({rest / found.total:.1%})"
        yield from _table(title, found.tables["unexplained"][: 2 * _MAX_ROWS], found.total)


def _table(title: str, rows: list[tuple[str, int]], total: int) -> Iterator[Line]:
    if rows:
        yield from heading(title)
    for name, count in rows:
        yield bar(count, total, excerpt(name, 64), "normal")


def _wrapped(text: str, indent: str) -> list[Line]:
    lines = wrap(printable(text), 94, break_long_words=False, break_on_hyphens=False)
    return [line_of(indent + line) for line in lines]
