"""`wildfilter add`."""

from collections.abc import Iterator

import click

from wildfilter.api.adding import add_to, read_filter
from wildfilter.api.filter import documents_of
from wildfilter.api.loading import filter_of, load
from wildfilter.base.source import Source, excerpt, plural, printable
from wildfilter.base.wording import and_more
from wildfilter.cli.clashes import check_clashes
from wildfilter.cli.filters import document_of, only_given, say_warnings
from wildfilter.cli.inputs import ProblemLog, read_batches, takes_layout
from wildfilter.cli.options import FilterOptions, filter_command, steps_option
from wildfilter.cli.output import json_option, progress_bar, show_json, write_text
from wildfilter.cli.terminal import Exit, say
from wildfilter.engine.proving import budgets
from wildfilter.urllists.changes import Changes, changes_in
from wildfilter.urllists.layout import Layout

_MAX_GROUPS = 20


@filter_command("add", "FILTER")
@click.option("--block", metavar="EXPR", multiple=True, help="Reject the URLs that this matches.")
@click.option("--allow", metavar="EXPR", multiple=True, help="Accept the URLs that this matches.")
@click.option("--require", metavar="OTHER", multiple=True, help="Reject what that filter rejects.")
@click.option("--partly", is_flag=True, help="With --allow: let exclusions still reject some URLs.")
@click.option("--diff", "shows_diff", is_flag=True, help="Print a unified diff, and write nothing.")
@click.option("--urls", metavar="FILE", multiple=True, help="Show which of these URLs go or come.")
@takes_layout
@json_option
@steps_option(budgets.PROOF)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    block: tuple[str, ...],
    allow: tuple[str, ...],
    require: tuple[str, ...],
    partly: bool,
    shows_diff: bool,
    as_json: bool,
    urls: tuple[str, ...],
    steps: int,
) -> Exit:
    """Edit a filter's file to block or allow more, and prove that nothing else changes.

    Nothing is written without a proof. Exits 1 if the edit is refused, 2 if EXPR has a mistake,
    and 3 if the proof is undecided. --block, --allow or --require may be repeated.

    \b
    Examples:
      wildfilter add conf/ --block site:example.net --diff --urls crawled.txt
      wildfilter add conf/ --require no-traps.wf
      wildfilter add wildfilter.toml --task docs --allow 'site:example.org/manual'
    """
    if bool(block) + bool(allow) + bool(require) != 1:
        raise click.UsageError("give either --block EXPR, --allow EXPR or --require OTHER")
    if partly and not allow:
        raise click.UsageError("--partly goes with --allow")
    verb = "block" if block else "allow" if allow else "require"
    given = only_given(options, arguments)
    if not shows_diff and (not given.is_path or given.text == "-"):
        raise click.UsageError("only a file can be edited; --diff shows the edit of any filter")
    document = document_of(given, options)
    filters = [read_filter(Source(f"--{verb}", text), document) for text in block + allow]
    filters += map(load, require)
    check_clashes([each for scope in filters for each in documents_of(scope)], urls)
    say_warnings(filter_of(document))
    batches = read_batches(urls, layout) if urls else iter(())
    with progress_bar("Proving") as progress:
        added = add_to(document, verb, filters, steps, partly, progress)
    for each in filters:
        say_warnings(each)
    with ProblemLog() as log:
        counted = changes_in(document.node, added.document.node, batches, log.add)
    if not shows_diff and not added.doubt:
        added.save()
        for name in added.changed:
            say(printable(f"edited {name}"))
    if as_json:
        show_json(added.to_dict() | ({"urls": counted.to_dict()} if urls else {}))
    elif shows_diff:
        write_text(added.diff)
    for line in [*added.remarks, *(_url_lines(counted) if urls else ())]:
        say(printable(line))
    if added.doubt:
        say("hint: allow more with --steps, or check and apply the --diff yourself")
    return log.status or (Exit.UNDECIDED if added.doubt else Exit.YES)


def _url_lines(counted: Changes) -> Iterator[str]:
    """Describe the URLs that change, grouped by what decided them before."""
    gone, come = counted.only("left"), counted.only("right")
    yield f"of {plural(counted.total, 'URL')}, {gone:,} go and {come:,} come"
    for group in counted.groups[:_MAX_GROUPS]:
        verdict = "accepted" if group.only == "left" else "rejected"
        yield f"  {group.count:,} {verdict} until now ({group.left})"
        yield from (f"    {excerpt(url, 120)}" for url in group.examples)
    if hidden := counted.groups[_MAX_GROUPS:]:
        yield f"  {and_more(len(hidden), '--json', 'smaller group')}"
