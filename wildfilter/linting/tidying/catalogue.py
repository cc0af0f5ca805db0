"""Every rewrite, in the order in which they apply."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from wildfilter.linting.checks.hosts import escape_dots
from wildfilter.linting.checks.regexes import escape_question_marks
from wildfilter.linting.tidying.idioms import (
    as_characters,
    as_depth,
    as_ext,
    as_length,
    as_query_has,
    as_repeats,
    as_schemes,
)
from wildfilter.linting.tidying.sites import as_site, with_home_page
from wildfilter.model.nodes import URL, Const, Node, Operand, Regex
from wildfilter.regexes.charset import NO_CONTROLS
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.dialects.writer import JAVA, write
from wildfilter.regexes.tree import DOT, Chars, Tree, transform

_NOT_HTTP = read_java("^(?!https?:)")


@dataclass(frozen=True, slots=True)
class Rewrite:
    kind: str
    sentence: str  # what changes, for the user
    #: Gives None where it does not apply, or the intent is unclear. New operands keep the span.
    apply: Callable[[Operand], Node | None]
    #: Whether the intent is clear only in an operand that lets URLs in.
    only_accepting: bool = False
    is_exact: bool = False  # it never changes a verdict
    takes_implied: bool = False  # it also applies to operands that a reader has added


def _repaired(repair: Callable[[str], str], operand: Operand) -> Node | None:
    """Apply one of lint's autofixes to a regex's text."""
    if not isinstance(operand.test, Regex) or operand.view != URL:
        return None
    typed = operand.test.java or write(transform(operand.test.tree, _as_java_dot), JAVA)
    if (text := repair(typed)) == typed:
        return None
    return replace(operand, test=Regex(read_java(text), text, text))


def _as_site(operand: Operand) -> Node | None:
    """Rewrite a pattern as `site:`. That covers any scheme, so a reader's guard for http goes."""
    if operand.span.is_written:
        return as_site(operand)
    is_guard = isinstance(operand.test, Regex) and operand.test.tree == _NOT_HTTP
    return Const(False) if is_guard else None


def _as_java_dot(tree: Tree) -> Tree:
    """Replace another syntax's dot by Java's. They differ only at line breaks."""
    return DOT if isinstance(tree, Chars) and tree.members >= NO_CONTROLS else tree


REWRITES = (
    Rewrite(
        "dots",
        "an unescaped dot in a name now matches only a dot",
        partial(_repaired, escape_dots),
    ),
    Rewrite(
        "question-mark",
        "an unescaped ? before a query now matches a question mark",
        partial(_repaired, escape_question_marks),
    ),
    Rewrite(
        "site",
        "a name now covers its subdomains, on any scheme and port, and no other host",
        _as_site,
        takes_implied=True,
    ),
    Rewrite(
        "whole-site",
        "a site now includes its home page and its subdomains, on any scheme and port",
        with_home_page,
        only_accepting=True,
    ),
    Rewrite("ext", "an ending is now sought in the path, in any case, even before a query", as_ext),
    Rewrite("repeats", "a loop is now any path segment that occurs three times", as_repeats),
    Rewrite("depth", "a path's depth is now its segments, not its slashes", as_depth),
    Rewrite("length", "line breaks now count too", as_length),
    Rewrite("query-has", "a parameter is now known by its whole name, in any case", as_query_has),
    Rewrite("characters", "a class is spelt as patterns", as_characters, is_exact=True),
    Rewrite("schemes", "a list of schemes is spelt as patterns", as_schemes, is_exact=True),
)
