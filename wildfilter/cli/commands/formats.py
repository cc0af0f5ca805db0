"""`wildfilter formats`."""

import click

from wildfilter.base.styled import line_of
from wildfilter.cli.output import json_option, show_json
from wildfilter.cli.terminal import show
from wildfilter.formats.format import Format
from wildfilter.formats.registry import FORMATS


@click.command("formats")
@json_option
def command(as_json: bool) -> None:
    """List the formats that can be read and written."""
    if as_json:
        show_json({"formats": [_as_dict(each) for each in FORMATS.values()]})
        return
    width = max(map(len, FORMATS))
    lines = [line_of(f"{'Name':{width}}  Read  Write  What it is", "dim")]
    for each in FORMATS.values():
        read, write = ("yes" if function else "-" for function in (each.read, each.write))
        files = [name for name in each.file_names if not name.endswith("/")]
        names = f" ({', '.join(files)})" if files else ""
        lines.append(line_of(f"{each.name:{width}}  {read:4}  {write:5}  {each.summary}{names}"))
    show(lines)


def _as_dict(format: Format) -> dict[str, object]:
    uses = {"read": bool(format.read), "write": bool(format.write)}
    return {"name": format.name, "summary": format.summary, **uses, "files": format.file_names}
