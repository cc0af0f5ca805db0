"""`wildfilter diff`."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple, dataclass, replace
from pathlib import Path
from typing import Any

import click

from wildfilter.api.comparison import STEPS, Comparison, compare
from wildfilter.api.filter import Filter
from wildfilter.api.translation import undecided_notes
from wildfilter.base.source import excerpt, plural, printable
from wildfilter.base.styled import Line, heading, line_of
from wildfilter.cli.filters import (
    Given,
    check_options,
    chosen_filter,
    document_of,
    expression,
    path,
)
from wildfilter.cli.inputs import read_batches, say_problems
from wildfilter.cli.layout import takes_layout
from wildfilter.cli.options import FilterOptions, takes_filter
from wildfilter.cli.terminal import Exit, say, show, show_json, steps_option
from wildfilter.formats.registry import format_of
from wildfilter.model.document import Document
from wildfilter.urllists.changes import Changes
from wildfilter.urllists.layout import Layout

_STATUSES = {"equivalent": Exit.YES, "undecided": Exit.UNDECIDED}
_MOST_GROUPS = 20
_MOST_HOSTS = 10
_HEADINGS = {"wider": "THE RIGHT ACCEPTS LESS", "narrower": "THE RIGHT ACCEPTS MORE"}


class _InOrder(click.Command):
    """Records whether -e came before the path, which Click forgets. The first is the left side."""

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
@click.option(
    "--urls", metavar="FILE", multiple=True, help="Also show what the change does to these URLs."
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@steps_option(STEPS)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    urls: tuple[str, ...],
    as_json: bool,
    steps: int,
) -> Exit:
    """Prove that two filters accept the same URLs, or show one that differs.

    Exits 0 if they do, 1 if they differ, and 3 if that cannot be decided. A file whose name does
    not tell its format has that of the other, unless --from names one; give --from twice for two.
    Given twice, --agent, --task, --kind, --size and -D NAME are also for the left and then the
    right.

    \b
    Examples:
      wildfilter diff old/regex-urlfilter.txt conf/regex-urlfilter.txt --urls crawled.txt
      wildfilter diff conf/regex-urlfilter.txt -e 'site:example.com and not ext:gif'
    """
    is_expression_first = click.get_current_context().meta["expression first"]
    sides = _sides(options, arguments, is_expression_first)
    check_options(options, sides)
    for option, values in options.repeated().items():
        if len(values) > 2:
            raise click.UsageError(f"give {option} once for both sides, or once for each")
    left, left_document = _filter(sides[0], options.for_the_left())
    right, right_document = _filter(sides[1], options)
    batches = read_batches(urls, layout) if urls else iter(())
    comparison = compare(left, right, steps=steps)
    if comparison.relation == "equivalent" and _sizes_differ(left_document, right_document):
        reason = "both accept the same URLs, but their size limits differ; --size applies them"
        comparison = replace(comparison, relation="different", reason=reason)
    comparison = _limited_to(comparison, left_document.chosen.name, right_document.chosen.name)
    report = _Report(left, right, comparison, Changes() if urls else None)
    status = _STATUSES.get(report.comparison.relation, Exit.NO)
    if report.changes:
        trouble = say_problems(report.changes.count(left._node, right._node, batches))
        status = trouble or (Exit.NO if report.changes.groups.counts else status)
    if as_json:
        show_json(report.to_dict())
    else:
        show(report.lines())
    return status


def _sides(options: FilterOptions, names: Sequence[str], is_expression_first: bool) -> list[Given]:
    """One --from is for the files whose names do not tell. Two are for the left and the right."""
    texts, formats = options.expressions, options.formats
    if len(names) + len(texts) != 2 or len(formats) > 2:
        raise click.UsageError("give two filters, each a FILTER file or -e EXPRESSION")
    files, typed = [(path, name) for name in names], [(expression, text) for text in texts]
    pair = [*typed, *files] if is_expression_first else [*files, *typed]
    if len(formats) == 2:
        return [make(text, format) for (make, text), format in zip(pair, formats, strict=True)]
    if len(names) == 2 and not formats:
        return [_like(name, other) for name, other in (names, names[::-1])]
    meant = [(path, name) for name in names if not format_of(Path(name))] or files or typed
    return [make(text, options.format if (make, text) in meant else None) for make, text in pair]


def _like(name: str, other: str) -> Given:
    """A side whose name tells no format is taken for another version of the other side."""
    format = format_of(Path(other))
    if format_of(Path(name)) or not format or Path(other).is_dir():
        return path(name, None)
    is_pipe = name == "-" or not Path(name).is_file()
    say(printable(f"note: {name} is read as {format.name}, like {other}; --from says otherwise"))
    return replace(path(name, format.name), folder=Path(other).parent if is_pipe else None)


def _filter(side: Given, options: FilterOptions) -> tuple[Filter, Document]:
    document = document_of(side, options)
    if document.chosen.size_limits and "size" not in document.options:
        say(f"note: the size limits in {side.text} are not compared; --size applies them")
    scope = chosen_filter(document)
    for note in undecided_notes(scope):
        say(f"note: {note}")
    return scope, document


def _sizes_differ(left: Document, right: Document) -> bool:
    """Whether two documents of one format have different size limits, which were not applied."""
    on_left, on_right = (
        {(limit.is_maximum, limit.size) for limit in each.chosen.size_limits}
        for each in (left, right)
    )
    return left.format == right.format and "size" not in left.options and on_left != on_right


def _limited_to(comparison: Comparison, left: str, right: str) -> Comparison:
    """A claim about one agent or task must not read as one about the whole file."""
    if left and right and left != right:
        limit = f"this compares {left} on the left with {right} on the right"
    elif left or right:
        limit = f"this holds for {left or right} only"
    else:
        return comparison
    return replace(comparison, reason=f"{comparison.reason}; {limit}")


@dataclass(frozen=True, slots=True)
class _Report:
    left: Filter
    right: Filter
    comparison: Comparison
    changes: Changes | None

    def _reasons(self, url: str | None) -> dict[str, str] | None:
        if url is None:
            return None
        return {"left": self.left.explain(url).reason, "right": self.right.explain(url).reason}

    def to_dict(self) -> dict[str, Any]:
        report = asdict(self.comparison)
        report["only_left_reasons"] = self._reasons(self.comparison.only_left)
        report["only_right_reasons"] = self._reasons(self.comparison.only_right)
        if changes := self.changes:
            report["urls"] = {
                "total": changes.total,
                "only_left": changes.only("left"),
                "only_right": changes.only("right"),
                "groups": [
                    {**change._asdict(), "count": count, "examples": examples}
                    for change, count, examples in changes.groups.largest_first()
                ],
                "hosts": [
                    {"host": host, "only": only, "count": count, "examples": examples}
                    for (only, host), count, examples in changes.hosts.largest_first()
                ],
            }
        return report

    def lines(self) -> Iterator[Line]:
        relation, only_left, only_right, reason, _ = astuple(self.comparison)
        yield [
            (
                _HEADINGS.get(relation, relation.upper()),
                "good" if relation == "equivalent" else "bad",
                True,
            ),
            (f"  {printable(reason)}", "normal", False),
        ]
        for side, url in (("left", only_left), ("right", only_right)):
            if reasons := self._reasons(url):
                yield from heading(f"Only the {side} accepts  {printable(url)}")
                yield from (line_of(f"  {name + ':':6} {text}") for name, text in reasons.items())
        if self.changes:
            yield from _change_lines(self.changes)
            unproved = [
                side for side, url in (("left", only_left), ("right", only_right)) if not url
            ]
            if any(map(self.changes.only, unproved)):
                yield line_of("Some of these differ where the proof does not reach.")


def _change_lines(changes: Changes) -> Iterator[Line]:
    sides = ", ".join(f"{changes.only(side):,} only by the {side}" for side in ("left", "right"))
    yield from heading(f"Of {plural(changes.total, 'URL')}, accepted: {sides}")
    groups = list(changes.groups.largest_first())
    for (only, left, right), count, examples in groups[:_MOST_GROUPS]:
        yield line_of(f"  {count:,} only by the {only} (left: {left}; right: {right})")
        yield from (line_of(f"    {excerpt(url, 120)}", "dim") for url in examples)
    if hidden := groups[_MOST_GROUPS:]:
        yield line_of(f"  ... and {plural(len(hidden), 'smaller group')}, which --json lists")
    hosts = list(changes.hosts.largest_first())
    if hosts:
        yield from heading("By host")
    for (only, host), count, _ in hosts[:_MOST_HOSTS]:
        yield line_of(f"  {count:,} only by the {only}: {excerpt(host) or 'no host'}")
    if len(hosts) > _MOST_HOSTS:
        yield line_of(f"  ... and {len(hosts) - _MOST_HOSTS:,} more, which --json lists")
