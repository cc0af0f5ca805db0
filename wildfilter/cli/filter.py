"""`wildfilter filter`."""

import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO

import click

from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import replacing_all
from wildfilter.base.ledger import will_write
from wildfilter.base.source import encoded, printable
from wildfilter.cli.filters import the_filter
from wildfilter.cli.inputs import input_files, jobs_option, open_input, read_batches, say_problems
from wildfilter.cli.layout import takes_layout
from wildfilter.cli.options import FilterOptions, takes_filter
from wildfilter.cli.terminal import Exit, Output
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.bulk import in_bulk
from wildfilter.urllists.entries import Batch, Header
from wildfilter.urllists.filtering import Filtered, ListWriter, Selection, filter_batches
from wildfilter.urllists.jobs import in_order
from wildfilter.urllists.kinds import kind_of
from wildfilter.urllists.layout import Layout

_TEXT_SUFFIXES = {".txt", ".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xml"}


@click.command("filter")
@click.argument("arguments", nargs=-1, metavar="FILTER [FILE]...")
@takes_filter
@takes_layout
@click.option("-v", "--invert", is_flag=True, help="Print the rejected lines instead.")
@click.option("-c", "--count", is_flag=True, help="Print only how many lines there are.")
@click.option("--sign", is_flag=True, help="Print every line, after + or -.")
@click.option(
    "-o",
    "--output",
    "target",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the lines to this file, not to standard output.",
)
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
    target: Path | None,
    rejected: Path | None,
    jobs: int,
) -> Exit:
    """Print the lines whose URL is accepted.

    Reads standard input if no FILE is given, and decompresses .gz, .bz2, .xz and .zst files.
    A folder stands for its files. An index, a sitemap or a dump comes out as one.
    Parquet goes to -o FILE.

    \b
    Examples:
      wildfilter filter -e 'site:example.com' urls.txt.gz
      wildfilter filter scope.wf links.csv --rejected dropped.csv
      wildfilter filter conf/ wget.log --count
    """
    if sign and (invert or count):
        raise click.UsageError("--sign prints every line, so it goes with neither -v nor -c")
    if rejected == Path("-"):
        raise click.UsageError("--rejected takes a file; -v prints the rejected lines")
    if target == Path("-"):
        target = None
    if target and rejected and target.resolve() == rejected.resolve():
        raise click.UsageError("-o and --rejected name the same file")
    paths = [path for path in (target, rejected) if path]
    for path in paths:
        will_write(path)
    scope, names = the_filter(options, arguments)
    files = input_files(names)
    batches = read_batches(files, layout, progress=count or bool(target) or not sys.stdout.isatty())
    shows = bool(target) or not count
    selection = Selection(scope._node, scope.matches, not invert, sign, bool(rejected), shows)
    kinds = {kind_of(name, layout): name for name in files}
    copies = (shows and not sign) or bool(rejected)
    if copies:
        batches = _of_one_kind(batches)
    if "parquet" in kinds:
        jobs = 1  # Arrow is loaded to read it, and a process that has its threads must not fork
    copies_parquet = copies and "parquet" in kinds
    if copies_parquet:
        _check_one_kind(kinds)
    if copies_parquet and sign:
        raise click.UsageError("with Parquet, --sign does not go with --rejected")
    if copies_parquet and not (target or count):
        raise click.UsageError("Parquet is written to a file: give -o FILE, or -c or --sign")
    for path in paths:
        _check_name(path, copies_parquet)
    with replacing_all(paths) as streams:
        shown, dropped = (streams[path] if path else None for path in (target, rejected))
        if copies_parquet:
            from wildfilter.urllists.parquet import filter_parquet

            steps = filter_parquet(selection, names, files, open_input, layout, shown, dropped)
        else:
            results = in_order(partial(filter_batches, selection), in_bulk(batches, files), jobs)
            steps = _write_lines(selection, chain.from_iterable(results), shown, dropped)
        status, total, has_result = Exit.YES, 0, False
        with closing(steps):
            for wanted, has_lines, problems in steps:
                total, has_result = total + wanted, has_result or has_lines or wanted > 0
                status = max(status, say_problems(problems))
        if status == Exit.UNUSABLE and paths and not has_result:
            unwritten = " and ".join(map(str, paths))
            raise WildfilterError(
                printable(f"the input gave only errors, so nothing went to {unwritten}")
            )
        if count:  # before the files are replaced, since this output too may fail
            for stream in streams.values():
                stream.flush()
            Output().write(f"{total}\n".encode())
    return status


def _write_lines(
    selection: Selection,
    results: Iterable[Filtered],
    target: IO[bytes] | None,
    rejected: IO[bytes] | None,
) -> Generator[tuple[int, bool, list[Problem]]]:
    """Write each batch, and yield its count, whether it had lines to write, and its problems."""
    output = Output()
    shown = ListWriter((target or output).write) if selection.keeps_shown else None
    dropped = ListWriter(rejected.write) if rejected else None
    above: Header | None = None
    for filtered in results:
        header = b""
        if (shown or dropped) and filtered.header:
            if above:
                _check_same_columns(filtered.header, above)
            else:
                header, above = encoded(filtered.header.text), filtered.header
        if shown:
            frame = None if selection.sign else filtered.frame
            shown.write(header + filtered.shown, filtered.source, frame)
        if dropped:
            dropped.write(header + filtered.rejected, filtered.source, filtered.frame)
        yield filtered.count, bool(filtered.shown or filtered.rejected), filtered.problems
        if output.is_closed and not rejected:
            break
    for writer in filter(None, (shown, dropped)):
        writer.finish()


def _of_one_kind(batches: Iterable[Batch]) -> Iterator[Batch]:
    """Check the kinds as the files are read, since content may tell them."""
    kinds: dict[str, str] = {}
    for batch in batches:
        kinds.setdefault(batch.kind, batch.source)
        _check_one_kind(kinds)
        yield batch


def _check_one_kind(kinds: dict[str, str]) -> None:
    """Refuse to copy several kinds of list to one output. `kinds` gives a file of each."""
    if len(kinds) > 1:
        found = " and ".join(f"{name} is {kind}" for kind, name in kinds.items())
        advice = "filter them one at a time, or give --sign for the URLs"
        raise WildfilterError(printable(f"{found}, so they cannot share an output: {advice}"))


def _check_name(path: Path, gets_parquet: bool) -> None:
    """Refuse an output whose name promises another format: `filter` converts nothing."""
    kind = kind_of(str(path))
    says_text = kind != "list" or bool(_TEXT_SUFFIXES.intersection(path.suffixes))
    if gets_parquet != (kind == "parquet") and says_text:
        content = "Parquet" if gets_parquet else "text"
        message = f"{path} would hold {content}, since filter converts nothing: give another name"
        raise WildfilterError(printable(message))


def _check_same_columns(header: Header, above: Header) -> None:
    """Refuse a table whose rows would be misread under the first table's header."""
    if header.separator != above.separator and min(len(header.names), len(above.names)) > 1:
        fact = f"is separated by {header.separator!r}, but {above.source} by {above.separator!r}"
    elif [name.casefold() for name in header.names] != [name.casefold() for name in above.names]:
        fact = f"has other columns than {above.source}"
    else:
        return
    raise WildfilterError(printable(f"{header.source} {fact}: filter them one at a time"))
