"""JSON with the lists `include` and `exclude`, of regexes for JavaScript's RegExp."""

from wildfilter.engine.rewriting.combined import search_tree
from wildfilter.engine.rewriting.portable import check_operands
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.lists import Entry, as_json, as_lists, as_written, replaces_scope
from wildfilter.model.nodes import Node, Operand, Regex
from wildfilter.regexes.dialects.brics_writer import counts_characters
from wildfilter.regexes.dialects.javascript import check_javascript, write_javascript

_NOTE = (
    "search the whole URL with new RegExp(pattern), without flags; "
    "an exclude wins, and an empty include list keeps the rest"
)


def write(node: Node, options: WriteOptions) -> Writing:
    check_operands(node, check_operand)
    lists = as_lists(node, includes=replaces_scope(node, options))
    return Writing(as_json(lists, _pattern), notes=(_NOTE,))


def _pattern(entry: Entry) -> str:
    text = as_written(entry, "javascript")
    return text if text and not counts_characters(entry.tree) else write_javascript(entry.tree)


def check_operand(operand: Operand) -> None:
    """Raise Inexpressible for a regex that JavaScript cannot run with the same meaning."""
    if isinstance(operand.test, Regex):
        check_javascript(operand.test.tree)
        write_javascript(search_tree(operand))
