"""Every rewrite, in the order in which they apply."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from wildfilter.linting.checks.hosts import escape_dots
from wildfilter.linting.checks.regexes import escape_question_marks
from wildfilter.linting.tidying.idioms import (
    as_characters,
    as_ext,
    as_length,
    as_query_has,
    as_repeats,
)
from wildfilter.linting.tidying.sites import as_site, with_home_page
from wildfilter.model.nodes import URL, Node, Operand, Regex
from wildfilter.regexes.charset import NO_CONTROLS
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.dialects.writer import JAVA, write
from wildfilter.regexes.tree import DOT, Chars, Tree, transform


@dataclass(frozen=True, slots=True)
class Rewrite:
    kind: str
    sentence: str  # what changes, for the user
    #: Gives None where it does not apply, or the intent is unclear. New operands keep the span.
    apply: Callable[[Operand], Node | None]
    #: Whether the intent is clear only in an operand that lets URLs in.
    only_accepting: bool = False
    is_exact: bool = False  # it never changes a verdict


def _repaired(repair: Callable[[str], str], operand: Operand) -> Node | None:
    if not isinstance(operand.test, Regex) or operand.view != URL:
        return None
    typed = operand.test.java or write(transform(operand.test.tree, _as_java_dot), JAVA)
    if (text := repair(typed)) == typed:
        return None
    return replace(operand, test=Regex(read_java(text), text, text))


def _as_java_dot(tree: Tree) -> Tree:
    """The dots of other syntaxes differ from Java's only at line breaks."""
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
        as_site,
    ),
    Rewrite(
        "whole-site",
        "a site now includes its home page and its subdomains, on any scheme and port",
        with_home_page,
        only_accepting=True,
    ),
    Rewrite("ext", "an ending is now sought in the path, in any case, even before a query", as_ext),
    Rewrite("repeats", "a loop is now any path segment that occurs three times", as_repeats),
    Rewrite("length", "line breaks now count too", as_length),
    Rewrite("query-has", "a parameter is now known by its whole name, in any case", as_query_has),
    Rewrite("characters", "a class is spelt as patterns", as_characters, is_exact=True),
)
