"""`wildfilter learn`."""

import click

from wildfilter.api.learning import learn_from, read_examples
from wildfilter.base.source import excerpt, printable
from wildfilter.base.styled import line_of
from wildfilter.cli.inputs import ProblemLog, read_batches, takes_signed_layout
from wildfilter.cli.output import json_option, progress_bar, show_json
from wildfilter.cli.terminal import Exit, say, show
from wildfilter.urllists.layout import Layout


@click.command("learn")
@click.argument("names", nargs=-1, metavar="FILE...")
@takes_signed_layout
@json_option
def command(names: tuple[str, ...], layout: Layout, as_json: bool) -> Exit:
    """Print a short expression that fits lines of +URL (wanted) and -URL (unwanted).

    Exits 1 if it cannot separate them all, and says which it gets wrong. It also says which
    operands rest on a single example.

    \b
    Example:
      wildfilter learn examples.txt > scope.wf
    """
    if not names:
        raise click.UsageError("give a FILE of +URL and -URL lines, or - for standard input")
    with ProblemLog() as log:
        examples = read_examples(read_batches(names, layout), log.add)
    with progress_bar("Searching") as progress:
        learned = learn_from(examples, progress, ", ".join(names))
    if as_json:
        show_json(learned.to_dict())
    else:
        show(map(line_of, learned.expression.split("\n")))
    for operand, each in learned.weak:
        url = excerpt(each.url, 200)
        say(printable(f"{each.place}: {operand} rests on a single example: {url}"))
    for each in learned.mistakes:
        signed = ("+" if each.is_wanted else "-") + excerpt(each.url, 200)
        say(printable(f"{each.place}: cannot separate: {signed}"))
    if learned.mistakes:
        say(f"the expression is wrong on {len(learned.mistakes):,} of {learned.total:,} examples")
    return max(log.status, Exit.NO if learned.mistakes else Exit.YES)
