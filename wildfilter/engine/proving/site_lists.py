"""The list files behind `site:@`, which may hold other names tomorrow."""

from dataclasses import replace
from pathlib import Path

from wildfilter.base.source import Source
from wildfilter.model.blocklists.site_list import (
    Listing,
    origins_of,
    sites,
    spellings,
    without_origins,
)
from wildfilter.model.nodes import Node, Operand, map_operands, operands_in


def lists_in(node: Node) -> list[Path]:
    """List the list files that the node reads, once for each time that it names them."""
    origins = (origin for each in operands_in(node) for origin in origins_of(each.test))
    return [each.path for each in origins if isinstance(each, Source) and each.path]


def without_lists(operand: Operand) -> Operand:
    """Reduce a `site:` operand to the entries that are written in the term itself."""
    written = (each[1] for each in origins_of(operand.test) if not isinstance(each, Source))
    entries = tuple(spelling for entry in written for spelling in spellings(entry))
    return sites([Listing(entries)], operand.span)


def with_lists_copied(node: Node) -> Node:
    """Treat today's entries as written in place of each list file."""
    return map_operands(node, lambda each: replace(each, test=without_origins(each.test)))


def copy_notes(before: Node, after: Node | None = None) -> list[str]:
    """Write a note for each list file that `before` reads, and that `after` no longer does."""
    kept = {path.resolve() for path in lists_in(after)} if after else set()
    return [
        f"the names in {path} were copied: run this again when that file changes"
        for path in dict.fromkeys(lists_in(before))
        if path.resolve() not in kept
    ]
