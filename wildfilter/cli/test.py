"""`wildfilter test`."""

from collections import Counter

import click

from wildfilter.api.filter import Filter
from wildfilter.base.errors import MatchTimeout, WildfilterError
from wildfilter.base.source import excerpt, printable
from wildfilter.base.styled import Line, line_of
from wildfilter.cli.filters import the_filter
from wildfilter.cli.inputs import read_batches, say_problems
from wildfilter.cli.layout import takes_signed_layout
from wildfilter.cli.options import FilterOptions, takes_filter
from wildfilter.cli.terminal import Exit, say, show
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.entries import Entry
from wildfilter.urllists.layout import Layout


@click.command("test")
@click.argument("arguments", nargs=-1, metavar="FILTER FILE...")
@takes_filter
@takes_signed_layout
def command(options: FilterOptions, arguments: tuple[str, ...], layout: Layout) -> Exit:
    """Check lines of +URL (must be accepted) and -URL (must be rejected).

    Exits 1 if any fails. `wildfilter filter --sign` writes such lines. A blank and # start a
    comment.

    \b
    Example:
      wildfilter test conf/regex-urlfilter.txt expected.txt
    """
    scope, names = the_filter(options, arguments)
    if not names:
        raise click.UsageError("give a FILE of +URL and -URL lines, or - for standard input")
    status, counts = Exit.YES, Counter[bool]()
    for batch in read_batches(names, layout, progress=False):
        for entry in batch.entries():
            result = _failure(scope, batch.source, entry)
            if isinstance(result, Problem):
                status = max(status, say_problems([result]))
                continue
            counts[not result] += 1
            if result:
                show(result)
    if not counts and status == Exit.YES:
        raise WildfilterError(f"nothing to check: no +URL or -URL line in {', '.join(names)}")
    say(f"{counts[True]:,} passed, {counts[False]:,} failed")
    return max(status, Exit.NO if counts[False] else Exit.YES)


def _failure(scope: Filter, source: str, entry: Entry | Problem) -> list[Line] | Problem:
    """The lines that report a failed expectation. Empty if it holds."""
    if isinstance(entry, Problem):
        return entry
    number, line, url = entry
    sign = line.lstrip()[0]
    try:
        if scope.matches(url) == (sign == "+"):
            return []
        reason = scope.explain(url).reason
    except MatchTimeout as error:
        return Problem(source, number, str(error))
    expected = "accepted" if sign == "+" else "rejected"
    heading = f"{printable(source)}:{number}: should be {expected}: {excerpt(url, 200)}"
    return [line_of(heading, "bad"), line_of(f"  {reason}")]
