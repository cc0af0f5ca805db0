"""`wildfilter seeds`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import starmap
from pathlib import Path

import click

from wildfilter.api.seeds import SeedCheck, admit_seeds, read_seeds, seed_files
from wildfilter.base.errors import WildfilterError
from wildfilter.base.source import excerpt, plural, printable
from wildfilter.base.wording import and_more
from wildfilter.cli.clashes import check_clashes
from wildfilter.cli.filters import chosen_filter, document_of, first_given
from wildfilter.cli.inputs import ProblemLog, takes_layout
from wildfilter.cli.options import FilterOptions, filter_command
from wildfilter.cli.output import json_option, show_json, write_text
from wildfilter.cli.terminal import Exit, say
from wildfilter.formats.registry import NO_NORMALIZE
from wildfilter.formats.seeds import Dropped, Policy, Seed
from wildfilter.urllists.layout import Layout

_MAX_EXAMPLES = 10


def _nutch_flag(flag: str) -> str:
    """Lower-case a flag, since Nutch takes any case. A single letter, such as -D, keeps its own."""
    return flag.lower() if len(flag) > 1 else flag


@filter_command("seeds", "FILTER SEEDS", context_settings={"token_normalize_func": _nutch_flag})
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
@json_option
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
    if as_written:
        options = replace(options, given=options.given | {NO_NORMALIZE: (True,)})
    # Seeds are normalised whatever the format, so --no-normalize applies to every format here.
    given, names = first_given(options.without(NO_NORMALIZE), arguments)
    document = document_of(given, options)
    scope = chosen_filter(document)
    if not names:
        raise click.UsageError("give SEEDS: a seed list, or a folder of them")
    files = seed_files(names, into)
    check_clashes([document], outputs=[into])
    check_clashes(lists=files)  # LIST keeps its entries, so it may be among them
    with ProblemLog() as log:
        seeds = read_seeds(files, layout, log.add)
        normalize = NO_NORMALIZE not in options.given
        check = admit_seeds(scope, seeds, log.add, normalize=normalize, apply_filter=not no_filter)
    if into and log.status and not (check.kept or check.dropped):
        raise WildfilterError(printable(f"the input gave only errors, so nothing went to {into}"))
    if into:
        policy: Policy = "overwrite" if overwrite else "update" if update else "keep"
        check = check.merge_into(into, policy, recheck=recheck)
    elif update or overwrite or recheck:
        say("note: without --into, there are no existing entries to change")
    _say_report(check, None if everything else _MAX_EXAMPLES)
    if as_json:
        show_json(check.to_dict())
    else:
        write_text("".join(f"{seed}\n" for seed in check.kept))
    has_losses = check.dropped or (check.merge and check.merge.removed)
    return max(log.status, Exit.NO if has_losses else Exit.YES)


def _say_report(check: SeedCheck, limit: int | None) -> None:
    """Print the seeds that were not kept. The limit never hides a change to the stored list."""
    _say_groups("Dropped", map(_described, check.dropped), limit)
    duplicates = (
        Dropped(each, each.url, "duplicates of earlier seeds") for each in check.duplicates
    )
    _say_groups("Left out", map(_described, duplicates), limit)
    summary = f"{plural(len(check.kept), 'seed')} kept, {len(check.dropped):,} dropped"
    if merge := check.merge:
        _say_groups(f"Removed from {merge.path}", map(_described, merge.removed))
        _say_groups(f"Changed in {merge.path}", starmap(_described_change, merge.changed))
        summary += f"; {merge.path}: {merge.added:,} added, {len(merge.changed):,} changed"
    say(summary)


def _described(dropped: Dropped) -> tuple[str, str]:
    seed, url = dropped.seed, dropped.url
    written = f" (written as {excerpt(seed.url, 200)})" if seed.url not in ("", url) else ""
    return dropped.cause, f"{printable(seed.source)}:{seed.line}: {excerpt(url, 200)}{written}"


def _described_change(old: Seed, new: Seed) -> tuple[str, str]:
    cause = "a new URL" if new.url != old.url else "new metadata"
    return cause, printable(f"{old.source}:{old.line}: {old} is now {new}")


def _say_groups(heading: str, seeds: Iterable[tuple[str, str]], limit: int | None = None) -> None:
    """Print pairs of a cause and a seed's line, grouped by cause, with the largest group first."""
    groups = defaultdict(list)
    for cause, line in seeds:
        groups[cause].append(line)
    for cause, lines in sorted(groups.items(), key=lambda group: -len(group[1])):
        say(f"{heading}, {plural(len(lines), 'seed')}: {cause}")
        say("\n".join(f"  {line}" for line in lines[:limit]))
        if limit and len(lines) > limit:
            say(f"  {and_more(len(lines) - limit)}")
