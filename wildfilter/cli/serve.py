"""`wildfilter serve`."""

from dataclasses import replace
from pathlib import Path

import click

from wildfilter.cli.filters import FilterOptions, format_for, takes_filter, the_project
from wildfilter.cli.terminal import say
from wildfilter.web.workbench import Form, open_workbench

_EXAMPLE = Form(
    text="site:example.com and not ext:gif,css\n  and not (*/archive/* and not */archive/2026/*)",
    urls="https://www.example.com/archive/2026/news\nhttps://example.com/logo.gif?v=2",
)


@click.command("serve")
@click.argument("path", required=False, metavar="[FILTER]")
@takes_filter
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    metavar="N",
    show_default=True,
    help="0 takes any free port.",
)
def command(options: FilterOptions, path: str | None, port: int) -> None:
    """Serve the Test Filters page on this machine. Needs the extra `web`.

    \b
    Example:
      wildfilter serve wildfilter.toml
    """
    from wildfilter.web.app import listen

    if bool(path) + len(options.expressions) > 1:
        raise click.UsageError("give one filter: a FILTER file, or -e EXPRESSION in quotes")
    form = _EXAMPLE
    if path:
        form = Form(format=format_for(path, options.format))
    elif options.expressions:
        form = Form(options.expressions[0], options.format or "wildfilter")
    if options.task is not None and path and (project := the_project(options, [path])):
        project.url_filter(options.task)  # an unknown task is an error
    size = "" if options.size is None else str(options.size)
    form = replace(form, task=options.task or "", kind=options.chosen_kind, size=size)
    form = replace(form, agent=options.agent)
    server = listen(open_workbench(form, Path(path) if path else None, options.reading), port)
    say(f"Test Filters is at http://127.0.0.1:{server.port}/ (Ctrl-C stops it)")
    server.serve_forever()
