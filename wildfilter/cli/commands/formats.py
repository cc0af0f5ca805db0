"""`wildfilter formats`."""

import click

from wildfilter.base.styled import line_of
from wildfilter.cli.terminal import show
from wildfilter.formats.registry import FORMATS


@click.command("formats")
def command() -> None:
    """List the formats that can be read and written."""
    width = max(map(len, FORMATS))
    lines = [line_of(f"{'Name':{width}}  Read  Write  What it is", "dim")]
    for each in FORMATS.values():
        read, write = ("yes" if function else "-" for function in (each.read, each.write))
        files = [name for name in each.file_names if not name.endswith("/")]
        names = f" ({', '.join(files)})" if files else ""
        lines.append(line_of(f"{each.name:{width}}  {read:4}  {write:5}  {each.summary}{names}"))
    show(lines)
