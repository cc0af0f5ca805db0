"""`wildfilter seeds`."""

import sys
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

import click

from wildfilter.base.errors import MatchTimeout, WildfilterError
from wildfilter.base.files import opened, replacing
from wildfilter.base.ledger import will_write
from wildfilter.base.locking import locked
from wildfilter.base.source import encoded, excerpt, plural, printable
from wildfilter.cli.filters import chosen_filter, document_of, first_given, normalising
from wildfilter.cli.inputs import open_input, read_batches, say_problems
from wildfilter.cli.layout import takes_layout
from wildfilter.cli.options import FilterOptions, takes_filter
from wildfilter.cli.terminal import Exit, Output, say, show_json
from wildfilter.engine.explaining.decider import compile_decider
from wildfilter.engine.matching.compiler import compile_normaliser
from wildfilter.formats.nutch.injector import (
    Dropped,
    Injector,
    Policy,
    StoredLine,
    admit,
    merged,
    rechecked,
)
from wildfilter.formats.nutch.seed_list import Seed, read_seed, remarks_on, seed_files
from wildfilter.formats.registry import NO_NORMALIZE
from wildfilter.model.normaliser import normalisers_in
from wildfilter.urllists.blocks import Problem, blocks_of
from wildfilter.urllists.groups import Groups
from wildfilter.urllists.kinds import kind_of
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.validity import is_url_alone

_MOST_EXAMPLES = 10


def _nutch_flag(flag: str) -> str:
    """Nutch takes its flags in any case. Single letters keep theirs, for the sake of -D."""
    return flag.lower() if len(flag) > 1 else flag


@click.command("seeds", context_settings={"token_normalize_func": _nutch_flag})
@click.argument("arguments", nargs=-1, metavar="FILTER SEEDS")
@takes_filter
@takes_layout
@click.option("--no-filter", "-nofilter", is_flag=True, help="Do not filter.")
@click.option("-nonormalize", "as_written", is_flag=True, hidden=True)
@click.option(
    "--into",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="LIST",
    help="Merge the surviving seeds into this seed list.",
)
@click.option("--update", "-update", is_flag=True, help="Merge metadata into existing entries.")
@click.option("--overwrite", "-overwrite", is_flag=True, help="Replace existing entries.")
@click.option(
    "--filter-normalize-all",
    "-filternormalizeall",
    "recheck",
    is_flag=True,
    help="Check the existing entries too, and remove those that fail.",
)
@click.option("--all", "everything", is_flag=True, help="List every dropped seed, however many.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    no_filter: bool,
    as_written: bool,
    into: Path | None,
    update: bool,
    overwrite: bool,
    recheck: bool,
    everything: bool,
    as_json: bool,
) -> Exit:
    """Show what Nutch's injector would keep, and why it would drop the rest.

    SEEDS is a file or a folder, of seed lists or of any other --input kind.
    Exits 1 if a seed is dropped.

    \b
    Examples:
      wildfilter seeds conf/ urls/
      wildfilter seeds conf/ new.txt --into urls/seed.txt --update
    """
    # Here every format is normalised by default, so --no-normalize applies to them all.
    as_written = bool(options.given.pop(NO_NORMALIZE, as_written))
    given, names = first_given(options, arguments)
    if as_written:
        options.given[NO_NORMALIZE] = (True,)
    scope = chosen_filter(document_of(given, options))
    if not names:
        raise click.UsageError("give SEEDS: a seed list, or a folder of them")
    node = (scope if as_written else normalising(scope))._node
    injector = Injector(
        None if as_written else compile_normaliser(normalisers_in(node)[0]),
        None if no_filter else compile_decider(node),
    )
    if into:
        will_write(into, rewrites=True)
    # Another update of a list in a SEEDS folder has its draft there, which is no seed file.
    with locked(into) if into else nullcontext():
        files = [str(file) for name in names for file in seed_files(Path(name))]
    most = sys.maxsize if everything else _MOST_EXAMPLES
    dropped, repeated = Groups[str](most), Groups[str](most)
    kept: dict[str, Seed] = {}
    status, added = Exit.YES, 0
    drops: list[Dropped] = []
    duplicates: list[Seed] = []
    for result in _admitted(injector, files, layout):
        if isinstance(result, Problem):
            status = max(status, say_problems([result]))
        elif isinstance(result, Dropped):
            dropped.add(result.cause, _example(result.seed, result.url))
            if as_json:
                drops.append(result)
        elif kept.setdefault(result.url, result) is not result:
            repeated.add("duplicates of earlier seeds", _example(result, result.url))
            if as_json:
                duplicates.append(result)
    removed = Groups[str](sys.maxsize)  # list them all: they are about to leave the file
    changed = Groups[str](sys.maxsize)
    summary = f"{plural(len(kept), 'seed')} kept, {dropped.counts.total():,} dropped"
    if into and status == Exit.UNUSABLE and not (kept or dropped.counts):
        raise WildfilterError(printable(f"the input gave only errors, so nothing went to {into}"))
    if into:
        policy: Policy = "overwrite" if overwrite else "update" if update else "keep"
        with locked(into):
            added = _merge(injector, into, kept, policy, removed if recheck else None, changed)
        summary += f"; {into}: {added:,} added, {changed.counts.total():,} changed"
    elif update or overwrite or recheck:
        say("note: without --into, there are no existing entries to change")
    _say_groups("Dropped", dropped)
    _say_groups("Left out", repeated)
    _say_groups(f"Removed from {into}", removed)
    _say_groups(f"Changed in {into}", changed)
    say(summary)
    if as_json:
        report = _as_dict(kept.values(), drops, duplicates)
        if into:
            counts = {"changed": changed.counts.total(), "removed": removed.counts.total()}
            report["into"] = {"path": str(into), "added": added, **counts}
        show_json(report)
    else:
        Output().write(encoded("".join(f"{seed}\n" for seed in kept.values())))
    return max(status, Exit.NO if dropped.counts or removed.counts else Exit.YES)


def _as_dict(
    kept: Iterable[Seed], dropped: Iterable[Dropped], duplicates: Iterable[Seed]
) -> dict[str, object]:
    def described(seed: Seed) -> dict[str, object]:
        return {
            "url": seed.url,
            "metadata": seed.metadata,
            "source": seed.source,
            "line": seed.line,
        }

    return {
        "kept": [described(seed) for seed in kept],
        "dropped": [described(each.seed) | {"reason": each.cause} for each in dropped],
        "duplicates": [described(seed) for seed in duplicates],
    }


def _lines(name: str) -> Iterator[StoredLine | Problem]:
    with open_input(name) as (stream, source):
        for block in blocks_of(stream, source):
            if isinstance(block, Problem):
                yield block
            else:
                yield from (StoredLine(t, read_seed(t, source, n)) for n, t in block.lines())


def _seeds(name: str, layout: Layout) -> Iterator[Seed | Problem]:
    """Read a seed list as the injector does, or take the URLs of any other kind of list."""
    if kind_of(name, layout) != "list" or layout.column is not None or layout.field:
        yield from _extracted(name, layout)
        return
    for line in _lines(name):
        if isinstance(line, Problem):
            yield line
        elif seed := line.seed:
            if seed.url and not is_url_alone(seed.url):
                message = f"not a URL: {excerpt(seed.url, 100)}"
                hint = "start each line with a whole URL, or give --input KIND for another layout"
                yield Problem(seed.source, seed.line, message, is_error=False, hint=hint)
            yield seed


def _extracted(name: str, layout: Layout) -> Iterator[Seed | Problem]:
    for batch in read_batches([name], layout, progress=False):
        for entry in batch.entries():
            if isinstance(entry, Problem):
                yield entry
                continue
            number, text, url = entry
            if batch.block and (listed := read_seed(text, batch.source, number)):
                yield listed  # a seed list under a log's name keeps its metadata
            elif url[0] == "#" or any(character in url for character in "\t\r\n"):
                yield Problem(batch.source, number, f"a seed list cannot hold '{excerpt(url)}'")
            else:
                yield Seed(url, "", batch.source, number)


def _admitted(
    injector: Injector, names: Iterable[str], layout: Layout
) -> Iterator[Seed | Dropped | Problem]:
    for seed in (seed for name in names for seed in _seeds(name, layout)):
        if isinstance(seed, Problem):
            yield seed
            continue
        for remark in remarks_on(seed) if seed.url else ():
            yield Problem(seed.source, seed.line, remark, is_error=False)
        try:
            yield admit(injector, seed)
        except MatchTimeout as error:
            yield Problem(seed.source, seed.line, str(error))


def _merge(
    injector: Injector,
    path: Path,
    seeds: dict[str, Seed],
    policy: Policy,
    removed: Groups[str] | None,
    changed: Groups[str],
) -> int:
    """How many seeds are added. With `removed`, the stored entries are checked again."""
    lines = []
    for line in _lines(str(path)) if path.exists() else ():
        if isinstance(line, Problem):
            raise WildfilterError(f"{path}:{line.line}: {line.message}; the list is unchanged")
        lines.append(line)
    stored = []
    for result in lines if removed is None else rechecked(injector, lines):
        if isinstance(result, StoredLine):
            stored.append(result)
        elif removed is not None:
            removed.add(result.cause, _example(result.seed, result.url))
    result_lines = merged(injector, stored, seeds, policy)
    for each in result_lines:
        if (old := each.was) and (new := each.seed):
            cause = "a new URL" if new.url != old.url else "new metadata"
            changed.add(cause, printable(f"{old.source}:{old.line}: {old} is now {new}"))
    if result_lines != lines or not path.exists():
        _store(path, result_lines)
    return len(result_lines) - len(stored)


def _store(path: Path, lines: list[StoredLine]) -> None:
    has_mark = False
    if path.is_file():
        with opened(path) as stream:
            has_mark = stream.read(len(BOM_UTF8)) == BOM_UTF8
    with replacing(path) as stream:
        if has_mark:
            stream.write(BOM_UTF8)
        stream.writelines(encoded(line.text) for line in lines)


def _example(seed: Seed, url: str) -> str:
    written = f" (written as {excerpt(seed.url, 200)})" if seed.url not in ("", url) else ""
    return f"{printable(seed.source)}:{seed.line}: {excerpt(url, 200)}{written}"


def _say_groups(heading: str, groups: Groups[str]) -> None:
    for cause, count, examples in groups.largest_first():
        say(f"{heading}, {plural(count, 'seed')}: {cause}")
        say("\n".join(f"  {each}" for each in examples))
        if count > len(examples):
            say(f"  ... and {count - len(examples):,} more, which --all lists")
