"""`wildfilter diff`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from wildfilter.api.comparison import compare_on
from wildfilter.api.diffing import differs, report_lines, uncompared_notes, with_size_limits
from wildfilter.api.filter import Filter, documents_of
from wildfilter.base.source import printable
from wildfilter.cli.filters import (
    Given,
    check_options,
    chosen_filter,
    document_of,
    expression,
    path,
)
from wildfilter.cli.inputs import ProblemLog, read_batches, takes_layout
from wildfilter.cli.options import FilterOptions, filter_command, steps_option
from wildfilter.cli.output import json_option, show_json
from wildfilter.cli.sections import Sectioned
from wildfilter.cli.terminal import Exit, say, show
from wildfilter.engine.proving.budgets import PROOF
from wildfilter.formats.discovery import opening_of, told_format
from wildfilter.formats.guessing import likely_format
from wildfilter.formats.registry import FORMATS, format_of
from wildfilter.urllists.layout import Layout

_STATUSES = {False: Exit.YES, True: Exit.NO, None: Exit.UNDECIDED}  # by whether the filters differ


class _InOrder(Sectioned):
    """Records whether -e came before the path, which Click forgets. The first is the left side."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.allow_interspersed_args = False
        before_the_path, _, _ = self.make_parser(ctx).parse_args(list(args))
        ctx.allow_interspersed_args = True
        rest = super().parse_args(ctx, args)
        ctx.params["is_expression_first"] = "expressions" in before_the_path
        return rest


@filter_command("diff", "FILTER FILTER", cls=_InOrder)
@takes_layout
@click.option(
    "--urls", metavar="FILE", multiple=True, help="Also show what the change does to these URLs."
)
@json_option
@steps_option(PROOF)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    urls: tuple[str, ...],
    as_json: bool,
    steps: int,
    is_expression_first: bool,
) -> Exit:
    """Prove that two filters accept the same URLs, or show one that differs.

    Exits 0 if they do, 1 if they differ, and 3 if that cannot be decided. A file that does not
    tell its format has that of the other, unless --from names one; give --from twice for two.
    Given twice, --agent, --task, --kind, --size and -D NAME are also for the left and then the
    right.

    \b
    Examples:
      wildfilter diff old/regex-urlfilter.txt conf/regex-urlfilter.txt --urls crawled.txt
      wildfilter diff conf/regex-urlfilter.txt -e 'site:example.com and not ext:gif'
    """
    sides = _sides(options, arguments, is_expression_first)
    check_options(options, sides)
    for option, values in options.repeated().items():
        if len(values) > 2:
            raise click.UsageError(f"give {option} once for both sides, or once for each")
    left, right = _filter(sides[0], options.for_the_left()), _filter(sides[1], options)
    with ProblemLog() as log:
        batches = read_batches(urls, layout) if urls else None
        result = compare_on(left, right, batches, log.add, steps)
    result = with_size_limits(result, *documents_of(left), *documents_of(right))
    if as_json:
        show_json(result.to_dict())
    else:
        show(report_lines(result))
    return log.status or _STATUSES[differs(result)]


def _sides(options: FilterOptions, names: Sequence[str], is_expression_first: bool) -> list[Given]:
    """Return the left and the right filter, each with its format.

    One --from is for the files that tell no other format. Two are for the left and the right.
    """
    texts, formats = options.expressions, options.formats
    if len(names) + len(texts) != 2 or len(formats) > 2:
        raise click.UsageError("give two filters, each a FILTER file or -e EXPRESSION")
    files, typed = [(path, name) for name in names], [(expression, text) for text in texts]
    pair = [*typed, *files] if is_expression_first else [*files, *typed]
    if len(formats) == 2:
        return [make(text, format) for (make, text), format in zip(pair, formats, strict=True)]
    if len(names) == 2 and not formats:
        return [_like(name, other) for name, other in (names, names[::-1])]
    unnamed = [name for name in names if not format_of(Path(name))]
    asked = (None, FORMATS.get(options.format or ""))
    untold = [name for name in unnamed if told_format(Path(name)) in asked]
    meant = [(path, name) for name in untold or unnamed] or files or typed
    return [make(text, options.format if (make, text) in meant else None) for make, text in pair]


def _like(name: str, other: str) -> Given:
    """Return the named side. If it tells no format, it has that of the other side."""
    format = told_format(Path(other))
    if told_format(Path(name)) or not format or Path(other).is_dir():
        return path(name, None)
    guess = likely_format(opening_of(Path(name)))
    if guess and guess != format.name and not FORMATS[guess].signs.every_line:
        return path(name, None)  # its error names the likelier format
    is_pipe = name == "-" or not Path(name).is_file()
    say(printable(f"note: {name} is read as {format.name}, like {other}; --from says otherwise"))
    return replace(path(name, format.name), folder=Path(other).parent if is_pipe else None)


def _filter(side: Given, options: FilterOptions) -> Filter:
    document = document_of(side, options)
    scope = chosen_filter(document)
    for note in uncompared_notes(document, side.text):
        say(f"note: {note}")
    return scope
