"""`wildfilter diff`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import click

from wildfilter.bulk.blocks import Problem
from wildfilter.bulk.entries import Layout
from wildfilter.bulk.groups import Groups
from wildfilter.cli.filters import FilterOptions, takes_filter, two_filters
from wildfilter.cli.inputs import read_batches, say_problems, takes_layout
from wildfilter.cli.terminal import Exit, show, show_json, steps_option
from wildfilter.comparison import STEPS, compare
from wildfilter.errors import MatchTimeout
from wildfilter.explaining.decider import compile_decider
from wildfilter.explaining.report import Line, heading, line_of
from wildfilter.filter import Filter
from wildfilter.source import excerpt, plural, printable

_SIDES = ("left", "right")
_MOST_GROUPS = 20


class _InOrder(click.Command):
    """Click forgets whether -e stood before or after the path, and here that says which is left."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.allow_interspersed_args = False
        before_the_path, _, _ = self.make_parser(ctx).parse_args(list(args))
        ctx.allow_interspersed_args = True
        ctx.meta["expression first"] = "expressions" in before_the_path
        return super().parse_args(ctx, args)


@click.command("diff", cls=_InOrder)
@click.argument("arguments", nargs=-1, metavar="FILTER FILTER")
@takes_filter
@takes_layout
@click.option("--urls", metavar="FILE", help="Also show what the change does to these URLs.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@steps_option(STEPS)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    urls: str | None,
    as_json: bool,
    steps: int,
) -> Exit:
    """Prove that two filters accept the same URLs, or show one that differs.

    Exits 0 if they do, 1 if they differ, and 3 if that cannot be decided. --from names the format
    of each file whose name does not tell; give it twice for two formats.

    \b
    Examples:
      wildfilter diff old/regex-urlfilter.txt conf/regex-urlfilter.txt --urls crawled.txt
      wildfilter diff conf/regex-urlfilter.txt -e 'site:example.com and not ext:gif'
    """
    pair = two_filters(options, arguments, click.get_current_context().meta["expression first"])
    comparison = compare(*pair, steps=steps)
    report: dict[str, Any] = asdict(comparison)
    for side in _SIDES:
        url = report[f"only_{side}"]
        reasons = url and {
            name: f.explain(url).reason for name, f in zip(_SIDES, pair, strict=True)
        }
        report[f"only_{side}_reasons"] = reasons
    status = {"equivalent": Exit.YES, "undecided": Exit.UNDECIDED}.get(comparison.relation, Exit.NO)
    if urls is not None:
        report["urls"], trouble = _changes(pair, urls, layout)
        status = trouble or (Exit.NO if report["urls"]["groups"] else status)
    if as_json:
        show_json(report)
    else:
        show(_lines(report))
    return status


def _changes(pair: Sequence[Filter], name: str, layout: Layout) -> tuple[dict[str, Any], Exit]:
    """The URLs whose verdict changes, grouped by what decides them on each side."""
    matches_left, matches_right = (each.matches for each in pair)
    left, right = (compile_decider(each._node) for each in pair)
    status, total, groups = Exit.YES, 0, Groups[tuple[bool, str, str]]()
    for batch in read_batches([name], layout):
        for entry in batch.entries():
            if isinstance(entry, Problem):
                status = max(status, say_problems([entry]))
                continue
            number, _, url = entry
            try:
                if matches_left(url) != matches_right(url):
                    groups.add((*left(url), right(url).cause), url)
                total += 1
            except MatchTimeout as error:
                status = say_problems([Problem(batch.source, number, str(error))])
    listed = [
        {"only": _SIDES[not in_left], "left": a, "right": b, "count": count, "examples": examples}
        for (in_left, a, b), count, examples in groups.largest_first()
    ]
    counts = {
        f"only_{side}": sum(n for (in_left, _, _), n in groups.counts.items() if in_left == is_left)
        for side, is_left in zip(_SIDES, (True, False), strict=True)
    }
    return {"total": total, **counts, "groups": listed}, status


def _lines(report: dict[str, Any]) -> Iterator[Line]:
    relation = report["relation"]
    yield [
        (relation.upper(), "good" if relation == "equivalent" else "bad", True),
        (f"  {printable(report['reason'])}", "plain", False),
    ]
    for side in _SIDES:
        if url := report[f"only_{side}"]:
            yield from heading(f"Only the {side} accepts  {printable(url)}")
            reasons = report[f"only_{side}_reasons"]
            yield from (line_of(f"  {name + ':':6} {reasons[name]}") for name in _SIDES)
    if changes := report.get("urls"):
        sides = ", ".join(f"{changes[f'only_{side}']:,} only by the {side}" for side in _SIDES)
        yield from heading(f"Of {plural(changes['total'], 'URL')}, accepted: {sides}")
        for group in changes["groups"][:_MOST_GROUPS]:
            causes = "; ".join(f"{side}: {group[side]}" for side in _SIDES)
            yield line_of(f"  {group['count']:,} only by the {group['only']} ({causes})")
            yield from (line_of(f"    {excerpt(url, 120)}", "dim") for url in group["examples"])
        if hidden := changes["groups"][_MOST_GROUPS:]:
            yield line_of(f"  ... and {plural(len(hidden), 'smaller group')}, which --json lists")
