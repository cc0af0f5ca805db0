"""`wildfilter test`."""

import click

from wildfilter.api.expectations import expectations_on
from wildfilter.base.errors import WildfilterError
from wildfilter.base.source import excerpt, printable
from wildfilter.base.styled import line_of
from wildfilter.cli.filters import the_filter
from wildfilter.cli.inputs import ProblemLog, read_batches, takes_signed_layout
from wildfilter.cli.options import FilterOptions, filter_command
from wildfilter.cli.output import json_option, show_json
from wildfilter.cli.terminal import Exit, say, show
from wildfilter.urllists.layout import Layout


@filter_command("test", "FILTER FILE...")
@takes_signed_layout
@json_option
def command(
    options: FilterOptions, arguments: tuple[str, ...], layout: Layout, as_json: bool
) -> Exit:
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
    with ProblemLog() as log:
        check = expectations_on(scope, read_batches(names, layout), log.add)
    if not (check.passed or check.failures or log.status):
        raise WildfilterError(f"nothing to check: no +URL or -URL line in {', '.join(names)}")
    if as_json:
        show_json(check.to_dict())
    else:
        for each in check.failures:
            place, url = f"{printable(each.source)}:{each.line}", excerpt(each.url, 200)
            heading = line_of(f"{place}: should be {each.expected}: {url}", "bad")
            show([heading, line_of(f"  {each.reason}")])
    say(f"{check.passed:,} passed, {len(check.failures):,} failed")
    return max(log.status, Exit.NO if check.failures else Exit.YES)
