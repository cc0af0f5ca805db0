"""`wildfilter explain`."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from wildfilter.api.filter import documents_of
from wildfilter.api.loading import normalising
from wildfilter.base.errors import MatchTimeout
from wildfilter.base.privacy import masked
from wildfilter.base.source import excerpt, printable
from wildfilter.cli.clashes import check_clashes
from wildfilter.cli.filters import the_filter
from wildfilter.cli.inputs import ProblemLog, read_batches, takes_layout
from wildfilter.cli.options import FilterOptions, filter_command
from wildfilter.cli.output import show_json, write_text
from wildfilter.cli.terminal import Exit, say, show
from wildfilter.engine.explaining.explanation import Explanation
from wildfilter.formats.registry import NO_NORMALIZE
from wildfilter.urllists.layout import Layout


@filter_command("explain", "FILTER URL...")
@takes_layout
@click.option("--all", "everything", is_flag=True, help="Show every operand, however many.")
@click.option("--normalize", is_flag=True, help="Normalise as Nutch does, whatever the FILTER.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object for each URL.")
@click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write a report to this file: a summary, then each explanation.",
)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    everything: bool,
    normalize: bool,
    as_json: bool,
    html: Path | None,
) -> Exit:
    """Show why each URL passes or fails.

    A URL of - reads URLs from standard input. Exits 1 if any is rejected.

    \b
    Examples:
      wildfilter explain -e '*example.com* and not *.gif' https://example.com/logo.gif
      wildfilter explain conf/regex-urlfilter.txt 'https://example.com/?page=2'
    """
    if normalize and NO_NORMALIZE in options.given:
        raise click.UsageError("give --normalize or --no-normalize, not both")
    scope, urls = the_filter(options, arguments)
    if normalize:
        scope = normalising(scope)
    if not urls:
        raise click.UsageError("give at least one URL to explain")
    if "-" not in urls and layout != Layout():
        raise click.UsageError("--input, --column and --field are for standard input: give -")
    check_clashes(documents_of(scope), ["-"] if "-" in urls else [], [html])
    report = None
    if html:
        from wildfilter.api.html_report import HtmlReport  # loads the matcher, which is slow

        report = HtmlReport(scope)
    status, is_first, said = Exit.YES, True, set[str]()
    with ProblemLog() as log:
        for url in _urls(urls, layout, log):
            result: Explanation | MatchTimeout
            try:
                result = scope.explain(url)
            except MatchTimeout as error:
                result = error
            if report:
                report.add(url, result)
            if isinstance(result, MatchTimeout):
                say(f"error: {result}")
                status = Exit.UNUSABLE
                continue
            status = max(status, Exit.YES if result.accepted else Exit.NO)
            if as_json:
                show_json(result.to_dict())
            else:
                lines = result.lines(everything, said=said)
                show(lines if is_first else [[], *lines])
                said.update(result.notes)
            is_first = False
    # A run that judged nothing replaces nothing.
    if report and (report.rows or not log.bad_lines):
        expression = excerpt(options.expressions[0], 2000) if options.expressions else None
        flags = [*_flags(options), *["--normalize"] * normalize]
        write_text(report.text(expression, flags, log.bad_lines), html)
    return max(status, log.status)


def _flags(options: FilterOptions) -> Iterator[str]:
    """Spell the filter's options as they were given, with secrets masked."""
    for option, values in options.given.items():
        for value in values:
            text = masked("=".join(value) if isinstance(value, tuple) else str(value))
            yield option.flags[-1] + (f" {shlex.quote(text)}" if option.metavar else "")


def _urls(arguments: Sequence[str], layout: Layout, log: ProblemLog) -> Iterator[str]:
    """Yield the arguments, with the URLs of standard input in place of `-`."""
    for argument in arguments:
        if argument == "-":
            for batch in read_batches(["-"], layout, progress=False):
                yield from (url for _, _, url in batch.records(log.add))
        elif os.path.isfile(argument):
            problem = f"{argument} is a file, not a URL; to read it, give: - < {argument}"
            raise click.UsageError(printable(problem))
        else:
            yield argument
