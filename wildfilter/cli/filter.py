"""`wildfilter filter`."""

import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import click

from wildfilter.bulk.blocks import encoded
from wildfilter.bulk.entries import Layout
from wildfilter.bulk.jobs import in_order
from wildfilter.bulk.sifting import LineWriter, Sieve, sift
from wildfilter.cli.filters import the_filter
from wildfilter.cli.inputs import jobs_option, protect, read_batches, say_problems, takes_layout
from wildfilter.cli.options import FilterOptions, takes_filter
from wildfilter.cli.terminal import Exit
from wildfilter.files import replacing


@click.command("filter")
@click.argument("arguments", nargs=-1, metavar="FILTER [FILE]...")
@takes_filter
@takes_layout
@click.option("-v", "--invert", is_flag=True, help="Print the rejected lines instead.")
@click.option("-c", "--count", is_flag=True, help="Print only how many lines there are.")
@click.option("--sign", is_flag=True, help="Print every line, after + or -.")
@click.option(
    "--rejected",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Also write the rejected lines to this file.",
)
@jobs_option
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    invert: bool,
    count: bool,
    sign: bool,
    rejected: Path | None,
    jobs: int,
) -> Exit:
    """Print the lines whose URL is accepted.

    Reads standard input if no FILE is given, and decompresses .gz, .bz2 and .xz files.

    \b
    Examples:
      wildfilter filter -e 'site:example.com' urls.txt.gz
      wildfilter filter scope.wf links.csv --column url --rejected dropped.csv
      wildfilter filter conf/ crawl.log --field 4 --count
    """
    if sign and (invert or count):
        raise click.UsageError("--sign prints every line, so it goes with neither -v nor -c")
    if rejected:
        protect(arguments, rejected)
    scope, names = the_filter(options, arguments)
    batches = read_batches(names, layout, progress=count or not sys.stdout.isatty())
    sieve = Sieve(scope.matches, not invert, sign, keeps_rejected=rejected is not None)
    status, total, columns = Exit.YES, 0, None
    with ExitStack() as stack:
        shown = None if count else LineWriter(sys.stdout.buffer)
        dropped = LineWriter(stack.enter_context(replacing(rejected))) if rejected else None
        for sifted in in_order(partial(sift, sieve), batches, jobs):
            header = b""
            if sifted.header and sifted.header.names != columns:
                header, columns = encoded(sifted.header.text), sifted.header.names
            for writer, lines in ((shown, sifted.shown), (dropped, sifted.rejected)):
                if writer:
                    writer.write(header + lines)
            total += sifted.count
            status = max(status, say_problems(sifted.problems))
    if count:
        click.echo(total)
    return status
