"""`wildfilter serve`."""

import secrets
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import click

from wildfilter.api.url_lists import open_input
from wildfilter.cli.clashes import check_clashes
from wildfilter.cli.filters import document_of, only_given
from wildfilter.cli.inputs import takes_layout
from wildfilter.cli.options import FilterOptions, takes_filter
from wildfilter.cli.sections import Sectioned
from wildfilter.cli.terminal import say
from wildfilter.urllists.layout import Layout

_EXAMPLE = "site:example.com and not ext:gif,css\n  and not (*/archive/* and not */archive/2026/*)"
_EXAMPLE_URLS = b"https://www.example.com/archive/2026/news\nhttps://example.com/logo.gif?v=2\n"
_FIELDS = ("task", "kind", "size", "agent", "ignore_case")


@click.command("serve", cls=Sectioned)
@click.argument("arguments", nargs=-1, metavar="[FILTER]")
@click.option("--urls", metavar="FILE", help="Open the page with these URLs.")
@click.option("--write", is_flag=True, help="Let the page save FILTER's files.")
@takes_filter
@takes_layout
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8765,
    metavar="N",
    show_default=True,
    help="0 takes any free port.",
)
def command(
    options: FilterOptions,
    arguments: tuple[str, ...],
    layout: Layout,
    urls: str | None,
    write: bool,
    port: int,
) -> None:
    """Serve the Test Filters page on this machine. Needs the extra `web`.

    \b
    Examples:
      wildfilter serve wildfilter.toml
      wildfilter serve conf/ --urls crawled.txt.gz --write
    """
    from wildfilter.web.app import listen
    from wildfilter.web.form import Form
    from wildfilter.web.served import UNSAVED
    from wildfilter.web.url_lists import read_list
    from wildfilter.web.workbench import Workbench

    form, path, values, listed = Form({UNSAVED: _EXAMPLE}), None, options.values(), None
    if arguments or options.expressions:
        given = only_given(options, arguments)
        path = Path(given.text) if given.is_path else None
        form = Form({} if path else {UNSAVED: given.text}, given.format.name)
        if "task" in values:
            document_of(given, options)  # an unknown task is an error
    else:
        listed = read_list(BytesIO(_EXAMPLE_URLS), "example", Layout())
    if write and path is None:
        raise click.UsageError("--write needs a FILTER file or folder to save to")
    if urls:
        with open_input(urls) as (stream, name):
            listed = read_list(stream, name, layout)
        for problem in listed.problems:
            say(problem)
    elif layout != Layout():
        raise click.UsageError("--input, --column and --field go with --urls")
    form = replace(form, **{name: values[name] for name in _FIELDS if name in values})
    bench = Workbench(form, path, values, listed, can_write=write)
    served = [str(file.source.path) for file in bench.served.files.values() if file.source.path]
    check_clashes(lists=[*served, urls] if urls else served)
    token = secrets.token_urlsafe(32)
    server = listen(bench, token, port)
    say(f"Test Filters is at http://127.0.0.1:{server.port}/#token={token} (Ctrl-C stops it)")
    server.serve_forever()
