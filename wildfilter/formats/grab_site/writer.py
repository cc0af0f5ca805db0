"""Writes an ignore list. What the filter requires becomes a line that finds its absence."""

import re

from wildfilter.base.errors import Inexpressible
from wildfilter.engine.rewriting.combined import check_dialect
from wildfilter.engine.rewriting.portable import check_operands
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.include_exclude import Entry, as_lists, as_written
from wildfilter.formats.common.rule_comments import Comments, hashed
from wildfilter.model import nodes
from wildfilter.model.as_regex import form_assumptions
from wildfilter.model.url_forms import WELL_FORMED
from wildfilter.regexes import tree as rx
from wildfilter.regexes.dialects import writer
from wildfilter.regexes.dialects.java_reader import read_java

#: What Python's `re` and RE2 read alike, since grab-site runs either.
_DIALECT = writer.STDLIB_RULES
_NOTE = "an ignore list only narrows a crawl: it adds no host, and a start URL is always fetched"
_ASCII = nodes.Assumption("ASCII URLs", read_java(r"^[ -~]*\z"))
_reads_by_unicode = re.compile(r"\(\?i|\\[dDwWsS]").search
#: Flags, which would reach other lines once those are joined, and ArchiveBot's placeholders.
_needs_rewriting = re.compile(r"\(\?[a-z]+\)|\{[a-z]").search


def write(node: nodes.Node, options: WriteOptions) -> Writing:
    comments = Comments(node, options.documents)
    lines, patterns = hashed(comments.heading), []
    for entry in _entries(node):
        patterns.append(_line(entry))
        lines += [*hashed(comments.above(entry.tests, patterns[-1])), patterns[-1]]
    assumptions = form_assumptions(node, WELL_FORMED)
    if any(map(_reads_by_unicode, patterns)):
        assumptions += (_ASCII,)
    return Writing("\n".join([*lines, *hashed(comments.rest()), ""]), assumptions, (_NOTE,))


def ignore_lines(node: nodes.Node) -> list[str]:
    """Return the lines that are found in the URLs which the filter rejects."""
    return [_line(entry) for entry in _entries(node)]


def _entries(node: nodes.Node) -> list[Entry]:
    check_operands(node, _check_regex)
    check_dialect(node, _DIALECT)
    return as_lists(node, WELL_FORMED, includes=False).exclude


def _check_regex(operand: nodes.Operand) -> None:
    if not isinstance(test := operand.test, nodes.Regex):
        return
    if rx.contains(test.tree, rx.Backref):
        raise Inexpressible("grab-site joins all lines into one regex, which breaks backreferences")
    if test.written and rx.contains(test.tree, rx.Atomic):
        raise Inexpressible("RE2 and Python before 3.11 lack atomic groups and possessive repeats")


def _without_atomic(tree: rx.Tree) -> rx.Tree:
    """Drop the atomic groups that wildcards and terms have only to limit backtracking."""
    return rx.transform(tree, lambda each: each.body if isinstance(each, rx.Atomic) else each)


def _line(entry: Entry) -> str:
    text = as_written(entry, "python")
    if not text or _needs_rewriting(text.removeprefix("(?i)")):
        text = writer.write(_without_atomic(entry.tree), _DIALECT) or "."
    if text.startswith("(?i)"):
        return f"(?i:{text.removeprefix('(?i)')})"
    # A first # would start a comment, and editors drop a space at either end.
    return f"(?:{text})" if text[0] in "# \ufeff" or text != text.strip() else text
