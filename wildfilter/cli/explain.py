"""`wildfilter explain`."""

import os
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import click

from wildfilter.api.filter import Filter
from wildfilter.base.errors import MatchTimeout
from wildfilter.base.files import replacing
from wildfilter.base.ledger import will_read_stdin, will_write
from wildfilter.base.privacy import masked
from wildfilter.base.source import excerpt, plural, printable
from wildfilter.base.styled import Line
from wildfilter.cli.filters import normalising, the_filter
from wildfilter.cli.layout import takes_layout
from wildfilter.cli.options import FilterOptions, takes_filter
from wildfilter.cli.terminal import Exit, say, show, show_json
from wildfilter.engine.explaining.explanation import Explanation, report_lines
from wildfilter.formats.registry import NO_NORMALIZE
from wildfilter.urllists.layout import Layout


@click.command("explain")
@click.argument("arguments", nargs=-1, metavar="FILTER URL...")
@takes_filter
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
    if html:
        from wildfilter.engine.explaining import html_report  # a terminal does not need it

        will_write(html)
    if normalize and NO_NORMALIZE in options.given:
        raise click.UsageError("give --normalize or --no-normalize, not both")
    scope, urls = the_filter(options, arguments)
    if normalize:
        scope = normalising(scope)
    if not urls:
        raise click.UsageError("give at least one URL to explain")
    if "-" in urls:
        will_read_stdin()
    elif layout != Layout():
        raise click.UsageError("--input, --column and --field are for standard input: give -")
    rows = []
    unusable = 0
    status = Exit.YES
    said: set[str] = set()  # notes on the filter itself are shown once
    gap: list[Line] = []  # between two reports
    for url in _urls(urls, layout):
        if isinstance(url, Exit):
            status = max(status, url)
            unusable += url == Exit.UNUSABLE
            continue
        try:
            explanation = scope.explain(url)
        except MatchTimeout as error:
            say(f"error: {error}")
            status = Exit.UNUSABLE
            if html:
                rows.append(html_report.row_of(url, error))
            continue
        status = max(status, Exit.YES if explanation.accepted else Exit.NO)
        if html:
            rows.append(html_report.row_of(url, explanation))
        if as_json:
            show_json(explanation.to_dict())
        else:
            show([*gap, *report_lines(_without(explanation, said), everything)])
            gap = [[]]
            said.update(each.message for each in scope._findings)
    if html and (rows or status != Exit.UNUSABLE):  # a run that judged nothing replaces nothing
        tested = _tested(scope, options, normalize, unusable)
        with replacing(html) as stream:
            stream.write(html_report.report(tested, rows).encode())
    return status


def _tested(
    scope: Filter, options: FilterOptions, normalize: bool, unusable: int
) -> dict[str, list[str]]:
    """The head of the HTML report."""
    document = scope._documents[0]
    flags = []
    for option, values in options.given.items():
        for value in values:
            text = masked("=".join(value) if isinstance(value, tuple) else str(value))
            flags.append(option.flags[-1] + (f" {shlex.quote(text)}" if option.metavar else ""))
    if normalize:
        flags.append("--normalize")
    if options.expressions:
        name = excerpt(options.expressions[0], 2000)
    else:
        name = str(document.path or "standard input")
    files = dict.fromkeys(source.name for source in document.sources if source.path)
    return {
        "Filter": [name],
        "Format": [document.format],
        "Files": [file for file in files if file != name],
        "Options": flags or ["none"],
        "Warnings": [line for each in scope.warnings for line in str(each).splitlines()[:1]],
        "Left out": [f"{plural(unusable, 'unusable line')} of input"] if unusable else [],
    }


def _without(explanation: Explanation, notes: set[str]) -> Explanation:
    return replace(explanation, notes=tuple(n for n in explanation.notes if n not in notes))


def _urls(arguments: Sequence[str], layout: Layout) -> Iterator[str | Exit]:
    """Each URL, or for an unusable line, which is reported, the status that it earns."""
    for argument in arguments:
        if argument != "-":
            if os.path.isfile(argument):
                problem = f"{argument} is a file, not a URL; to read it, give: - < {argument}"
                raise click.UsageError(printable(problem))
            yield argument
        else:
            yield from _standard_input(layout)


def _standard_input(layout: Layout) -> Iterator[str | Exit]:
    # Imported here, so that explaining one URL starts quickly.
    from wildfilter.cli.inputs import read_batches, say_problems
    from wildfilter.urllists.blocks import Problem

    for batch in read_batches(["-"], layout, progress=False):
        for each in batch.entries():
            yield say_problems([each]) if isinstance(each, Problem) else each[2]
