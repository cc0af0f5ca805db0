"""A command's help: its own options first, and then the shared ones under their headings."""

from typing import Any

import click

FILTER = "Naming the filter"
LISTS = "Reading lists of URLs"
FORMATS = "For particular formats"


class SharedOption(click.Option):
    """An option that several commands have, and that their help lists under `section`."""

    def __init__(self, *arguments: Any, section: str, **settings: Any) -> None:
        super().__init__(*arguments, **settings)
        self.section = section


class Sectioned(click.Command):
    """A command whose help sets the shared options apart."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {
            title: [] for title in ("Options", FILTER, LISTS, FORMATS)
        }
        for each in self.get_params(ctx):
            if isinstance(each, click.Option) and (row := each.get_help_record(ctx)):
                sections[each.section if isinstance(each, SharedOption) else "Options"].append(row)
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)
