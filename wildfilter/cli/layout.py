"""The options that say how a list of URLs is laid out."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from wildfilter.urllists.layout import KINDS, Layout


def takes_layout(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add --input, --column and --field. The command gets them as `layout`."""

    @click.option(
        "--input",
        "input_kind",
        type=click.Choice(list(KINDS), case_sensitive=False),
        metavar="KIND",
        help=f"How the URLs are laid out, if the name and content do not tell: {', '.join(KINDS)}.",
    )
    @click.option("--column", metavar="NAME", help="The URL is this column or JSON key, or a.b.")
    @click.option(
        "--field", type=click.IntRange(1), metavar="N", help="The URL is the Nth word of the line."
    )
    @wraps(command)
    def with_layout(
        *given: Any, input_kind: str | None, column: str | None, field: int | None, **values: Any
    ) -> Any:
        layout = Layout(column, field, kind=input_kind)
        if conflict := layout.conflict("--"):
            raise click.UsageError(conflict[1])
        return command(*given, layout=layout, **values)

    return with_layout


#: For files of +URL and -URL lines. The command gets `layout`.
takes_signed_layout = click.option(
    "--input",
    "layout",
    type=click.Choice(["list"], case_sensitive=False),
    callback=lambda _context, _option, kind: Layout(is_signed=True, kind=kind),
    help="Take any text after the sign, and not only a URL.",
)
