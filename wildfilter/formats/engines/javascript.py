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
from wildfilter.model.url_forms import LOWER_CASE_HOST, PARSED_URLS, WELL_FORMED
from wildfilter.regexes.dialects.brics_writer import counts_characters
from wildfilter.regexes.dialects.javascript import (
    check_javascript,
    write_javascript,
    write_javascript_for_ascii,
)

_NOTE = "test the whole URL with new RegExp(pattern); an exclude wins, and no includes means all"


def write(node: Node, options: WriteOptions) -> Writing:
    check_operands(node, check_operand)
    # Only a filter that stands alone, and has no term on the host or path, holds on every string.
    is_for_crawl = options.limits or options.reaches or form_assumptions(node, LOWER_CASE_HOST)
    form = LOWER_CASE_HOST if is_for_crawl else WELL_FORMED
    lists = as_lists(node, form, includes=replaces_scope(node, options))
    assumptions = (PARSED_URLS,) if is_for_crawl else ()
    return Writing(as_json(lists, _pattern), assumptions, (_NOTE,))


def _pattern(entry: Entry) -> str:
    if not entry.is_ascii and counts_characters(entry.tree):
        return write_javascript(entry.tree)
    return as_written(entry, "javascript") or write_javascript_for_ascii(entry.tree)


def check_operand(operand: Operand) -> None:
    """Raise Inexpressible for a regex that JavaScript cannot run with the same meaning."""
    if isinstance(operand.test, Regex):
        check_javascript(operand.test.tree)
        write_javascript(search_tree(operand))
