"""Copies the accepted or rejected lines of lists to their outputs."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Protocol

from wildfilter.api.filter import Filter, node_of
from wildfilter.api.url_lists import input_files, open_input, read_files
from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import replacing_all
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import printable
from wildfilter.urllists.bulk import in_bulk
from wildfilter.urllists.filtering import Filtered, Selection, Written, filter_batches
from wildfilter.urllists.jobs import in_order
from wildfilter.urllists.kinds import kind_of
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.outputs import ListWriter, check_name, check_one_kind, copyable
from wildfilter.urllists.records import Report


class Pipe(Protocol):
    """A stream whose reader may leave before the end."""

    is_closed: bool

    def write(self, data: bytes) -> None: ...


@dataclass(frozen=True, slots=True)
class Outputs:
    """Says which lines go where."""

    stdout: Pipe
    target: Path | None = None  # takes the lines in place of `stdout`
    rejected: Path | None = None  # takes the rejected lines as well
    invert: bool = False  # the rejected lines are the wanted ones
    sign: bool = False  # every line is written, after + or -
    count: bool = False  # `stdout` gets only the number of wanted lines


def filter_lists(
    scope: Filter,
    names: Sequence[str],
    layout: Layout,
    outputs: Outputs,
    report: Report,
    progress: Progress = no_progress,
    jobs: int = 1,
) -> None:
    """Filter the named files and folders. The output files are replaced together or not at all."""
    files = input_files(names)
    batches = read_files(files, layout, progress)
    target, rejected, sign = outputs.target, outputs.rejected, outputs.sign
    paths = [path for path in (target, rejected) if path]
    shows = bool(target) or not outputs.count
    selection = Selection(
        node_of(scope), scope.matches, not outputs.invert, sign, bool(rejected), shows
    )
    kinds = {kind_of(name, layout): name for name in files}
    copies = (shows and not sign) or bool(rejected)
    if sign and target:
        check_name(target, "list")
    if copies and "parquet" in kinds:
        _check_parquet_outputs(kinds, outputs)
    elif copies:
        batches = copyable(batches, [path for path in paths if not (sign and path == target)])
    with replacing_all(paths) as streams:
        shown, dropped = (streams[path] if path else None for path in (target, rejected))
        if copies and "parquet" in kinds:
            from wildfilter.urllists.parquet_filtering import filter_parquet  # loads Arrow

            steps = filter_parquet(selection, names, files, open_input, layout, shown, dropped)
        else:
            jobs = 1 if "parquet" in kinds else jobs  # a process with Arrow's threads must not fork
            results = in_order(partial(filter_batches, selection), in_bulk(batches, files), jobs)
            steps = _write(selection, chain.from_iterable(results), outputs.stdout, shown, dropped)
        wanted = _run(steps, report, paths)
        if outputs.count:  # before the files are replaced, since this output too may fail
            for stream in streams.values():
                stream.flush()
            outputs.stdout.write(f"{wanted}\n".encode())


def _check_parquet_outputs(kinds: dict[str, str], outputs: Outputs) -> None:
    check_one_kind(kinds)
    if outputs.sign:
        raise WildfilterError("with Parquet, --sign does not go with --rejected")
    if not (outputs.target or outputs.count):
        raise WildfilterError("Parquet is written to a file: give -o FILE, or -c or --sign")
    for path in filter(None, (outputs.target, outputs.rejected)):
        check_name(path, "parquet")


def _write(
    selection: Selection,
    results: Iterable[Filtered],
    stdout: Pipe,
    target: IO[bytes] | None,
    rejected: IO[bytes] | None,
) -> Generator[Written]:
    shown = ListWriter((target or stdout).write) if selection.keeps_shown else None
    dropped = ListWriter(rejected.write) if rejected else None
    for each in results:
        if shown:
            shown.write(
                each.shown, each.source, each.header, None if selection.sign else each.frame
            )
        if dropped:
            dropped.write(each.rejected, each.source, each.header, each.frame)
        yield Written(each.count, bool(each.shown or each.rejected), each.problems)
        if stdout.is_closed and not rejected:
            break
    for writer in filter(None, (shown, dropped)):
        writer.finish()


def _run(steps: Generator[Written], report: Report, paths: list[Path]) -> int:
    """Take every step, and count the wanted lines. Fail if the input gave only errors."""
    wanted, bad_lines, has_result = 0, 0, False
    with closing(steps):
        for step in steps:
            wanted += step.wanted
            has_result = has_result or step.has_output or step.wanted > 0
            for problem in step.problems:
                bad_lines += problem.is_error
                report(problem)
    if bad_lines and paths and not has_result:
        message = f"the input gave only errors, so nothing went to {' and '.join(map(str, paths))}"
        raise WildfilterError(printable(message))
    return wanted
