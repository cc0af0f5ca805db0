"""`wildfilter add`."""

from collections.abc import Iterator
from pathlib import Path

import click

from wildfilter.api.adding import STEPS, Added, add
from wildfilter.api.loading import filter_of
from wildfilter.api.saving import as_diff, changes_between, save
from wildfilter.base.source import Source, encoded, excerpt, plural, printable
from wildfilter.cli.filters import document_of, only_given, say_warnings
from wildfilter.cli.inputs import ProblemLog, read_batches
from wildfilter.cli.layout import takes_layout
from wildfilter.cli.options import FilterOptions, takes_filter
from wildfilter.cli.terminal import Exit, Output, say, steps_option
from wildfilter.formats.reading import read_text
from wildfilter.formats.registry import EXPRESSION
from wildfilter.urllists.changes import Changes, changes_in
from wildfilter.urllists.layout import Layout

_MOST_GROUPS = 20


@click.command("add")
@click.argument("arguments", nargs=-1, metavar="FILTER")
@click.option("--block", metavar="EXPR", multiple=True, help="Reject the URLs that this matches.")
@click.option("--allow", metavar="EXPR", multiple=True, help="Accept the URLs that this matches.")
@click.option("--diff", "shows_diff", is_flag=True, help="Print a unified diff, and write nothing.")
@click.option("--urls", metavar="FILE", multiple=True, help="Show which of these URLs go or come.")
@takes_filter
@takes_layout
@steps_option(STEPS)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    block: tuple[str, ...],
    allow: tuple[str, ...],
    shows_diff: bool,
    urls: tuple[str, ...],
    steps: int,
) -> Exit:
    """Edit a filter's file to block or allow more, and prove that nothing else changes.

    Nothing is written without a proof. Exits 1 if the edit is refused, 2 if EXPR has a mistake,
    and 3 if the proof is undecided. --block or --allow may be repeated.

    \b
    Examples:
      wildfilter add conf/ --block site:example.net --diff --urls crawled.txt
      wildfilter add wildfilter.toml --task docs --allow 'site:example.org/manual'
    """
    if bool(block) == bool(allow):
        raise click.UsageError("give either --block EXPR or --allow EXPR")
    given = only_given(options, arguments)
    if not shows_diff and (not given.is_path or given.text == "-"):
        raise click.UsageError("only a file can be edited; --diff shows the edit of any filter")
    document = document_of(given, options)
    sources = (Source("--allow" if allow else "--block", text) for text in allow or block)
    values = options.values(EXPRESSION.read_options)
    expressions = [filter_of(read_text(each, EXPRESSION.name, values, Path())) for each in sources]
    say_warnings(filter_of(document))
    batches = read_batches(urls, layout) if urls else iter(())
    added = add(document, expressions, accept=bool(allow), steps=steps)
    for each in expressions:
        say_warnings(each)
    with ProblemLog() as log:
        counted = changes_in(document.node, added.document.node, batches, log.add)
    changes = changes_between(document, added.document)
    if shows_diff:
        Output().write(encoded(as_diff(changes)))
    elif not added.doubt:
        save(changes)
        for changed, _ in changes:
            say(printable(f"edited {changed.name}"))
    for line in _proof_lines(added, bool(changes), bool(allow)):
        say(printable(line))
    if changes and not added.doubt:
        for before, after in zip(document.filters, added.document.filters, strict=True):
            if before is not document.chosen and before.node != after.node:
                say(printable(f"note: the filter for {before.name} builds on this one"))
    for line in _url_lines(counted) if urls else ():
        say(line)
    return log.status or (Exit.UNDECIDED if added.doubt else Exit.YES)


def _proof_lines(added: Added, is_edited: bool, accept: bool) -> Iterator[str]:
    verdict = "allowed" if accept else "blocked"
    if added.doubt:
        yield f"not proved, so nothing was written: {added.doubt}"
        yield "hint: allow more with --steps, or check and apply the --diff yourself"
        return
    if is_edited:
        yield f"proved: these URLs are {verdict}, and no other verdict changes"
    else:
        yield f"nothing changed: these URLs are already {verdict}"
    yield from (f"note: {note}" for note in added.notes)
    if name := added.document.chosen.name:
        yield f"note: this holds for {name} only; --kind and --task choose another"
    if accept and is_edited:
        yield "note: no exclusion applies to these URLs any more; add 'and not ...' to keep one"


def _url_lines(counted: Changes) -> Iterator[str]:
    """The URLs that change, grouped by what decided them before."""
    gone, come = counted.only("left"), counted.only("right")
    yield f"of {plural(counted.total, 'URL')}, {gone:,} go and {come:,} come"
    for group in counted.groups[:_MOST_GROUPS]:
        verdict = "accepted" if group.only == "left" else "rejected"
        yield printable(f"  {group.count:,} {verdict} until now ({group.left})")
        yield from (f"    {excerpt(url, 120)}" for url in group.examples)
    if hidden := counted.groups[_MOST_GROUPS:]:
        yield f"  ... and {plural(len(hidden), 'smaller group')}"
