"""`wildfilter serve`."""

import secrets
from dataclasses import replace
from pathlib import Path

import click

from wildfilter.base.source import printable
from wildfilter.cli.clashes import check_clashes
from wildfilter.cli.filters import document_of, only_given
from wildfilter.cli.inputs import takes_layout
from wildfilter.cli.options import FilterOptions, filter_command
from wildfilter.cli.terminal import say
from wildfilter.formats.registry import EXPRESSION, NO_NORMALIZE, format_of, readable
from wildfilter.urllists.layout import Layout

_FIELDS = ("task", "kind", "size", "agent", "spider", "ignore_case")


@filter_command("serve", "[FILTER]")
@click.option("--urls", metavar="PATH", help="Open the page with this list, or folder of lists.")
@click.option("--write", is_flag=True, help="Let the page save FILTER. A new .wf is created.")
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
      wildfilter serve --urls crawl.log
      wildfilter serve wildfilter.toml
      wildfilter serve conf/ --urls crawled.txt.gz --write
    """
    from wildfilter.web.app import listen
    from wildfilter.web.form import Form
    from wildfilter.web.served import ACCEPT_ALL, UNSAVED
    from wildfilter.web.url_lists import read_named
    from wildfilter.web.workbench import Workbench

    if not urls and layout != Layout():
        raise click.UsageError("--input, --column and --field go with --urls")
    listed = read_named(urls, layout) if urls else None
    for problem in listed.problems if listed else ():
        say(problem)
    if write and len(arguments) == 1 and not options.expressions and _is_new(Path(arguments[0])):
        Path(arguments[0]).write_text(ACCEPT_ALL)
        say(printable(f"created {arguments[0]}, which accepts every URL"))
    form, path, values = Form({UNSAVED: ACCEPT_ALL}), None, options.values()
    fields = {name: values[name] for name in _FIELDS if name in values}
    if arguments or options.expressions:
        given = only_given(options, arguments)
        path = Path(given.text) if given.is_path and not given.piped else None
        form = Form({} if path else {UNSAVED: (given.piped or given).text})
        fields["format"] = given.format.name
        if "task" in values:
            document_of(given, options)  # an unknown task is an error
    elif options.format:
        form, fields["format"] = Form({UNSAVED: ""}), readable(options.format).name
    if write and path is None:
        raise click.UsageError("--write needs a FILTER to save to, such as new.wf")
    flags = [*fields, "normalize"] if NO_NORMALIZE.name in values else [*fields]
    bench = Workbench(replace(form, **fields), path, values, listed, write, flags)
    served = [str(file.source.path) for file in bench.served.files.values() if file.source.path]
    check_clashes(lists=[*served, urls] if urls else served)
    token = secrets.token_urlsafe(32)
    server = listen(bench, token, port)
    say(f"Test Filters is at http://127.0.0.1:{server.port}/#token={token} (Ctrl-C stops it)")
    server.serve_forever()


def _is_new(path: Path) -> bool:
    return format_of(path) is EXPRESSION and not path.exists()
