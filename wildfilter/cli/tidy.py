"""`wildfilter tidy`."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

import click

from wildfilter.api.loading import filter_of
from wildfilter.api.tidying import STEPS, Tidying, tidy
from wildfilter.api.translation import size_limit_notes, undecided_notes
from wildfilter.base.files import replacing
from wildfilter.base.ledger import will_write
from wildfilter.base.source import Span, encoded, plural, printable
from wildfilter.cli.convert import is_same_file
from wildfilter.cli.filters import document_of, only_given, say_warnings
from wildfilter.cli.inputs import ProblemLog, read_batches
from wildfilter.cli.layout import takes_layout
from wildfilter.cli.options import FilterOptions, output_option, takes_filter
from wildfilter.cli.terminal import Exit, Output, say, steps_option
from wildfilter.formats.registry import EXPRESSION
from wildfilter.linting.rewrites.effects import Verdicts
from wildfilter.urllists.groups import Groups
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.tally import tally

_UNCHANGED = "unchanged"
_OTHER = "other"


@click.command("tidy")
@click.argument("arguments", nargs=-1, metavar="FILTER")
@takes_filter
@takes_layout
@output_option
@click.option("--urls", metavar="FILE", multiple=True, help="Count how many of these URLs change.")
@steps_option(STEPS)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    output: str,
    urls: tuple[str, ...],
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
    path = None if output == "-" else Path(output)
    if path:
        will_write(path, rewrites=given.format is EXPRESSION and is_same_file(given, path))
    document = document_of(given, options)
    for note in size_limit_notes(document, leave_out=True, remedy=""):
        say(note)
    for note in undecided_notes(filter_of(document)):
        say(f"note: {note}")
    say_warnings(filter_of(document))
    batches = read_batches(urls, layout) if urls else iter(())
    tidying = tidy(document, path.parent if path else None, steps)
    with ProblemLog() as log:
        groups = tally(batches, partial(_kinds, tidying.verdicts), log.add).groups
    if document.chosen.name:
        say(printable(f"note: this is the filter for {document.chosen.name} only"))
    name = next((source.name for source in document.sources), "")  # a bare conf folder has none
    for line in _report(tidying, name, groups if urls else None):
        say(printable(line))
    if path:
        with replacing(path) as stream:
            stream.write(encoded(tidying.text))
    else:
        Output().write(encoded(tidying.text))
    return log.status


def _kinds(verdicts: Verdicts, url: str) -> list[str]:
    """Return the kind of change to the URL's verdict, as its one key in a tally."""
    if verdicts.before(url) == verdicts.after(url):
        return [_UNCHANGED]
    step = verdicts.cause(url)
    return [step.rewrite.kind if step else _OTHER]


def _report(tidying: Tidying, name: str, groups: Groups[str] | None) -> Iterator[str]:
    counts, examples = (groups.counts, groups.examples) if groups else (Counter[str](), {})

    def shown(url: str) -> str:
        return f"now {'accepted' if tidying.verdicts.after(url) else 'rejected'}: {url}"

    for effect in tidying.effects:
        kind = effect.rewrite.kind
        yield f"{kind}: {effect.rewrite.sentence}"
        yield f"  {_lines(effect.spans, name)}"
        if url := next(iter(examples.get(kind, ())), effect.url):
            yield f"  {shown(url)}"
        else:
            yield "  no URL was found whose verdict changes, and none is ruled out"
        if groups:
            yield f"  changes {counts[kind]:,} of your URLs"
    for kind in sorted(counts.keys() - {_UNCHANGED, *(e.rewrite.kind for e in tidying.effects)}):
        yield f"{kind}: URLs outside what the proofs cover"
        yield f"  {shown(examples[kind][0])}"
        yield f"  changes {counts[kind]:,} of your URLs"
    if spare := [rule.span for rule in tidying.dead_rules if not rule.is_overruled]:
        yield f"note: rules that never fire became comments ({_lines(spare, name)})"
    if overruled := [rule.span for rule in tidying.dead_rules if rule.is_overruled]:
        lines = _lines(overruled, name)
        yield f"warning: rules that an earlier one overrules became comments ({lines})"
        yield "  if they were meant to work, mend their order first: lint shows how"
    if not tidying.effects:
        yield "no change of meaning"
    yield from (f"note: {note}" for note in tidying.notes)
    if tidying.holds_on:
        yield f"note: this report is complete only on {tidying.holds_on}"
    if groups:
        changed = counts.total() - counts[_UNCHANGED]
        yield f"changed: {changed:,} of {plural(counts.total(), 'URL')}"


def _lines(spans: Iterable[Span], main_file: str) -> str:
    """As in "lines 3, 7-9". Any file but the main one is named."""
    files: dict[str, set[int]] = {}
    for span in spans:
        files.setdefault(span.source.name, set()).add(span.line)
    parts = []
    for name, numbers in files.items():
        ranges = []
        for _, pairs in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
            first, *others = (number for _, number in pairs)
            ranges.append(f"{first}-{others[-1]}" if others else str(first))
        place = f"line{'s' if len(numbers) > 1 else ''} {', '.join(ranges)}"
        parts.append(place if name == main_file else f"{place} of {name}")
    return "; ".join(parts)
