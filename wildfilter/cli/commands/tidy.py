"""`wildfilter tidy`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from wildfilter.api.loading import filter_of
from wildfilter.api.tidying import Tidying, tidy, with_counts
from wildfilter.base.source import Span, plural, printable
from wildfilter.base.wording import line_ranges
from wildfilter.cli.clashes import check_clashes
from wildfilter.cli.filters import document_of, only_given, say_warnings
from wildfilter.cli.inputs import ProblemLog, read_batches, takes_layout
from wildfilter.cli.options import FilterOptions, filter_command, output_option, steps_option
from wildfilter.cli.output import json_option, progress_bar, show_json, write_text
from wildfilter.cli.terminal import Exit, say
from wildfilter.engine.proving import budgets
from wildfilter.formats.registry import EXPRESSION
from wildfilter.model.comments import by_source
from wildfilter.urllists.layout import Layout


@filter_command("tidy", "FILTER")
@takes_layout
@output_option
@click.option("--urls", metavar="FILE", multiple=True, help="Count how many of these URLs change.")
@json_option
@steps_option(budgets.SEARCH)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    output: Path | None,
    urls: tuple[str, ...],
    as_json: bool,
    steps: int,
) -> Exit:
    """Write the .wf file that a filter's author meant.

    Unlike convert, this changes verdicts. Each kind of change goes to standard error, with its
    lines and a URL that shows it.

    \b
    Examples:
      wildfilter tidy conf/regex-urlfilter.txt -o scope.wf --urls crawled.txt
    """
    given = only_given(options, arguments)
    rewrites = output is not None and given.format is EXPRESSION and given.is_file(output)
    document = document_of(given, options)
    scope = filter_of(document)
    check_clashes([document], urls, [output], rewrites=rewrites)
    say_warnings(scope)
    batches = read_batches(urls, layout) if urls else None
    with progress_bar("Tidying") as progress:
        folder = output.parent if output else None
        tidying = tidy(scope, folder=folder, steps=steps, progress=progress)
    with ProblemLog() as log:
        if batches is not None:
            tidying = with_counts(tidying, batches, log.add)
    name = next((source.name for source in document.sources), "")  # a bare conf folder has none
    for line in _report(tidying, name):
        say(printable(line))
    if output or not as_json:
        write_text(tidying.text, output)
    if as_json:
        show_json(tidying.to_dict())
    return log.status


def _report(tidying: Tidying, name: str) -> Iterator[str]:
    for change in tidying.changes:
        yield f"{change.kind}: {change.sentence}"
        if change.spans:
            yield f"  {_lines(change.spans, name)}"
        if change.url:
            yield f"  now {'accepted' if change.is_accepted else 'rejected'}: {change.url}"
        else:
            yield "  no URL was found whose verdict changes, and none is ruled out"
        if tidying.total is not None:
            yield f"  changes {change.count:,} of your URLs"
    if needless := [each.rule.span for each in tidying.dead_rules if not each.is_overruled]:
        yield f"note: rules that decide nothing are left out ({_lines(needless, name)})"
    if overruled := [each.rule.span for each in tidying.dead_rules if each.is_overruled]:
        lines = _lines(overruled, name)
        yield f"warning: rules that an earlier one overrules became comments ({lines})"
        yield "  if they were meant to work, fix their order first: lint shows how"
    if not tidying.changes:
        yield "no change of meaning"
    yield from (f"note: {note}" for note in tidying.notes)
    if tidying.holds_on:
        yield f"note: this report is complete only on {tidying.holds_on}"
    if tidying.total is not None:
        changed = sum(change.count for change in tidying.changes)
        yield f"changed: {changed:,} of {plural(tidying.total, 'URL')}"


def _lines(spans: Iterable[Span], main_file: str) -> str:
    """List the spans' lines, and name each file but the main one."""
    return "; ".join(
        line_ranges(span.line for span in own)
        + ("" if source.name == main_file else f" of {source.name}")
        for source, own in by_source(spans).items()
    )
