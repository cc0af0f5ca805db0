"""JSON with the lists `include` and `exclude`, of regexes for JavaScript's RegExp."""

from wildfilter.engine.rewriting.combined import search_tree
from wildfilter.engine.rewriting.portable import check_operands
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.include_exclude import (
    Entry,
    as_json,
    as_lists,
    as_written,
    replaces_scope,
)
from wildfilter.model.as_regex import form_assumptions
from wildfilter.model.nodes import Node, Operand, Regex
from wildfilter.model.url_forms import LOWER_CASE_HOST
from wildfilter.regexes.dialects.brics_writer import counts_characters
from wildfilter.regexes.dialects.javascript import (
    check_javascript,
    write_javascript,
    write_javascript_for_ascii,
)

_NOTE = (
    "search the whole URL with new RegExp(pattern), without flags; "
    "an exclude wins, and an empty include list keeps the rest"
)


def write(node: Node, options: WriteOptions) -> Writing:
    check_operands(node, check_operand)
    lists = as_lists(node, LOWER_CASE_HOST, includes=replaces_scope(node, options))
    return Writing(as_json(lists, _pattern), form_assumptions(node, LOWER_CASE_HOST), (_NOTE,))


def _pattern(entry: Entry) -> str:
    if any(form_assumptions(test, LOWER_CASE_HOST) for test in entry.tests):
        return write_javascript_for_ascii(entry.tree)
    text = as_written(entry, "javascript")
    return text if text and not counts_characters(entry.tree) else write_javascript(entry.tree)


def check_operand(operand: Operand) -> None:
    """Raise Inexpressible for a regex that JavaScript cannot run with the same meaning."""
    if isinstance(operand.test, Regex):
        check_javascript(operand.test.tree)
        write_javascript(search_tree(operand))
