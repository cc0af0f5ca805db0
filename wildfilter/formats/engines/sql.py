"""A WHERE condition for Spark SQL or DuckDB. Where the URL is NULL, it is never true."""

import re
import string
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from wildfilter.base.errors import Inexpressible
from wildfilter.engine.rewriting.combined import merge_trees
from wildfilter.engine.rewriting.logic import as_boolean, disjuncts
from wildfilter.engine.rewriting.portable import check_operands, expanded
from wildfilter.engine.rewriting.recover import recover
from wildfilter.engine.rewriting.rule_lists import MAX_BY_HAND, merge_lists, with_sites_joined
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.rule_comments import Comments, in_sql
from wildfilter.model import nodes, urls
from wildfilter.model.as_regex import subject_tree, url_tree
from wildfilter.model.nodes import Node
from wildfilter.model.terms import Bound
from wildfilter.regexes.dialects.sizes import fits_re2
from wildfilter.regexes.dialects.writer import (
    JAVA,
    RE2,
    Dialect,
    folds_as_ascii,
    ignores_case_throughout,
    is_long,
    write,
)
from wildfilter.regexes.simplify import canonical, for_search, harden
from wildfilter.regexes.tree import Text, Tree, is_anchored, transform, walk
from wildfilter.regexes.trie import LONG_LIST

_MAX_IN_A_TRIE = 1000  # RE2 limits the size of a pattern
_LINE_WIDTH = 100
_MAX_INTEGER = 2**63 - 1  # no count comes near it, so a larger number can be cut to it
_LEADING_COMMENTS = re.compile(r"(?:--.*\n)*")
_PARTS = {
    nodes.HOST: urls.HOST_PATTERN,
    nodes.PATH: urls.PATH_PATTERN,
    nodes.PATH_AND_QUERY: urls.PATH_AND_QUERY_PATTERN,
    nodes.QUERY: urls.QUERY_PATTERN,
}


@dataclass(frozen=True, slots=True)
class Engine:
    dialect: Dialect
    literal: Callable[[str], str]
    identifier: Callable[[str], str]
    starts_with: str
    ends_with: str
    search: str
    fits: Callable[[Tree], bool] = lambda tree: True  # whether the engine can compile it
    #: SQL that counts a measure in the URL's part `{}`. Other measures are written as regexes.
    measures: Mapping[str, str] = field(default_factory=dict)


def _spark_literal(text: str) -> str:
    """Quote the text. Spark substitutes `${name}` before it parses, even between quotes."""
    return "'" + re.sub(r"[\\']|(?<=\$)\{", r"\\\g<0>", text) + "'"


def _spark_identifier(name: str) -> str:
    if "${" in name:
        raise Inexpressible("Spark would take the ${ in the column's name for a variable")
    return quoted("`", name)


def quoted(quote: str, text: str) -> str:
    return quote + text.replace(quote, 2 * quote) + quote


SPARK = Engine(
    replace(JAVA, any_char=r"[\s\S]", end=r"\z"),
    _spark_literal,
    _spark_identifier,
    "startswith",
    "endswith",
    "regexp_like",
    measures={"length": "length({})"},
)
DUCKDB = Engine(
    replace(RE2, name="DuckDB's RE2", any_char="(?s:.)", has_shorthands=True),
    partial(quoted, "'"),
    partial(quoted, '"'),
    "starts_with",
    "ends_with",
    "regexp_matches",
    fits_re2,
    measures={
        "depth": "len(regexp_extract_all({}, '[^/]+'))",
        "length": "length({})",
        "params": "len(regexp_extract_all({}, '[^&]+'))",
        # The appended 0 is for an empty path. A NULL path still gives NULL.
        "repeats": "list_max(list_append(map_values(list_histogram("
        "regexp_extract_all({0}, '[^/]+'))), 0 * length({0})))",
    },
)


def condition(node: Node, engine: Engine, column: str, comments: Comments | None = None) -> str:
    """Write the condition. For Spark it is exact even on an empty string, or with a line break."""
    if not column or not column.isprintable():
        raise Inexpressible("the column's name must be printable text")
    writer = _Writer(engine, engine.identifier(column), comments)
    node = nodes.map_operands(
        node, lambda each: each if _is_counted(each, engine) else expanded(each)
    )
    # Without a flag for case, a site's name in one regex with its path would be spelt [aA].
    node = as_boolean(with_sites_joined(node) if engine.dialect.has_case_flag else node)
    check_operands(node, lambda each: isinstance(each.test, nodes.Regex) and writer.operand(each))
    return writer.write(node)


def _is_counted(operand: nodes.Operand, engine: Engine) -> bool:
    return isinstance(operand.test, Bound) and operand.test.name in engine.measures


@dataclass(frozen=True, slots=True)
class _Writer:
    engine: Engine
    column: str
    comments: Comments | None

    def write(self, node: Node) -> str:
        """Write a node so that it needs no more parentheses."""
        match node:
            case nodes.Const(value):
                return f"({self.column} IS NOT NULL)" if value else "FALSE"
            case nodes.Not(child):
                return _after("NOT", self.write(child))
            case nodes.And(children):
                parts = [
                    self.write(child) for child in children if not isinstance(child, nodes.Not)
                ]
                if excluded := [child.child for child in children if isinstance(child, nodes.Not)]:
                    tests = [test for child in excluded for test in disjuncts(child)]
                    parts.append(_after("NOT", self._any(tests)))
                return _joined("AND", parts)
        return self._any(list(disjuncts(node)))

    def _any(self, members: list[Node]) -> str:
        if self.comments and len(members) <= MAX_BY_HAND:
            return _joined("OR", [self._commented(node) for node in members])
        notes = self._notes([node for node in members if isinstance(node, nodes.Operand)])
        parts: list[str] = []
        by_view: dict[nodes.View, list[nodes.Operand]] = {}
        for node in merge_lists(members):
            if not isinstance(node, nodes.Operand):
                parts.append(self.write(node))
            elif node.view == nodes.HOST or isinstance(node.test, Bound):
                parts.append(self.operand(node))
            else:
                by_view.setdefault(node.view, []).append(node)
        for view, operands in by_view.items():
            is_list = len(operands) > LONG_LIST
            parts += self._tries(view, operands) if is_list else map(self.operand, operands)
        return notes + _joined("OR", parts)

    def _commented(self, node: Node) -> str:
        if isinstance(node, nodes.Operand):
            return self._notes([node]) + self.operand(node)
        return self.write(node)

    def _notes(self, tests: Sequence[Node]) -> str:
        return _comment_lines(self.comments.above(tests)) if self.comments and tests else ""

    def _tries(self, view: nodes.View, operands: list[nodes.Operand]) -> Iterator[str]:
        trees = [self._tree(operand) for operand in operands]
        for anchored in (True, False):
            group = [tree for tree in trees if is_anchored(tree) == anchored]
            for at in range(0, len(group), _MAX_IN_A_TRIE):
                batch = group[at : at + _MAX_IN_A_TRIE]
                merged = merge_trees(batch)
                for tree in merged if all(map(self.engine.fits, merged)) else batch:
                    yield self._search(self._part(view), tree)

    def operand(self, operand: nodes.Operand) -> str:
        match operand.test:
            case Bound(name, comparison, number):
                count = self.engine.measures[name].format(self._part(operand.view))
                return f"({count} {comparison} {min(number, _MAX_INTEGER)})"
            case nodes.Site(names) if len(names) > LONG_LIST:
                return self._listed_sites(names)
            case nodes.Site():
                return self._search(self.column, url_tree(operand))
            case nodes.Glob(pieces) if operand.view == nodes.HOST:
                host = self._host("".join(piece for piece in pieces if isinstance(piece, str)))
                return _joined("AND", [f"({host} <> '')", self._test(host, operand)])
        return self._test(self._part(operand.view), operand)

    def _test(self, subject: str, operand: nodes.Operand) -> str:
        """Write a test of the subject, without LIKE, which both engines match by backtracking."""
        engine = self.engine
        match operand.test:
            case nodes.Glob([str(text)], False):
                return f"({subject} = {engine.literal(text)})"
            case nodes.Glob([str(text), nodes.Wild.RUN], False):
                return f"{engine.starts_with}({subject}, {engine.literal(text)})"
            case nodes.Glob([nodes.Wild.RUN, str(text)], False):
                return f"{engine.ends_with}({subject}, {engine.literal(text)})"
            case nodes.Glob([nodes.Wild.RUN, str(text), nodes.Wild.RUN], False):
                return f"contains({subject}, {engine.literal(text)})"
        return self._search(subject, self._tree(operand))

    def _tree(self, operand: nodes.Operand) -> Tree:
        tree = subject_tree(operand.test)
        if self.engine.dialect.has_backtracking:
            return harden(for_search(tree))
        return tree if isinstance(operand.test, nodes.Glob | nodes.Ext) else canonical(tree)

    def _search(self, subject: str, tree: Tree) -> str:
        if not self.engine.dialect.has_case_flag and (letters := _letters_to_fold(tree)):
            subject = f"translate({subject}, '{letters.upper()}', '{letters}')"
            tree = transform(tree, lambda node: Text(node.text) if isinstance(node, Text) else node)
        pattern = self.engine.literal(write(tree, self.engine.dialect))
        if not self.engine.fits(tree):
            raise Inexpressible(f"the pattern would be too large for {self.engine.dialect.name}")
        return f"{self.engine.search}({subject}, {pattern})"

    def _extract(self, subject: str, pattern: str) -> str:
        return f"regexp_extract({subject}, {self.engine.literal(pattern)}, 1)"

    def _part(self, view: nodes.View) -> str:
        return self.column if view == nodes.URL else self._extract(self.column, _PARTS[view])

    def _host(self, letters: str) -> str:
        """Write the host with these letters in lower case. lower() would fold others into them."""
        folds = {
            other: letter
            for letter in sorted(set(letters))
            for other in (letter.upper() if letter.isascii() else urls.cases_of(letter))
            if other != letter
        }
        upper, lower = (self.engine.literal("".join(side)) for side in (folds, folds.values()))
        host = self._extract(self._part(nodes.HOST), r"^([\s\S]*?)\.?\z")
        return f"translate({host}, {upper}, {lower})" if folds else host

    def _listed_sites(self, names: tuple[str, ...]) -> str:
        """Write a set lookup of the host's last labels, for each length of name in labels."""
        host = self._host("".join(names))
        by_dots: dict[int, list[str]] = {}
        for name in names:
            by_dots.setdefault(name.count("."), []).append(self.engine.literal(name))
        parts = []
        for dots, listed in sorted(by_dots.items()):
            ending = self._extract(host, rf"(?:^|\.)((?:[^.]*\.){{{dots}}}[^.]*)\z")
            parts.append(f"({ending} IN ({', '.join(listed)}))")
        return _joined("OR", parts)


def _letters_to_fold(tree: Tree) -> str:
    """List the letters of a tree that ignores case, if RE2's (?i) would fold too much."""
    if not ignores_case_throughout(tree) or is_long(tree):
        return ""
    texts = "".join(node.text for node in walk(tree) if isinstance(node, Text))
    letters = "".join(letter for letter in string.ascii_lowercase if letter in texts)
    return "" if folds_as_ascii(texts) else letters


def _comment_lines(notes: list[str]) -> str:
    return "".join(f"{in_sql(note)}\n" for note in notes)


def _after(word: str, part: str) -> str:
    """Put the word before the part, and below the part's comments."""
    found = _LEADING_COMMENTS.match(part)
    assert found
    return f"{found[0]}{word} {part[found.end() :]}"


def _joined(operator: str, parts: list[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    if any(part.startswith("--") or "\n" in part for part in parts):
        lines = "\n".join([parts[0], *(_after(operator, part) for part in parts[1:])])
        return "(\n  " + lines.replace("\n", "\n  ") + "\n)"
    if sum(map(len, parts)) < _LINE_WIDTH:
        return "(" + f" {operator} ".join(parts) + ")"
    return "(" + f"\n{operator} ".join(parts).replace("\n", "\n  ") + ")"


def write_spark(node: Node, options: WriteOptions) -> Writing:
    return _write(SPARK, node, options)


def write_duckdb(node: Node, options: WriteOptions) -> Writing:
    return _write(DUCKDB, node, options)


def _write(engine: Engine, node: Node, options: WriteOptions) -> Writing:
    comments = Comments(node, options.documents)
    text = condition(recover(node), engine, options.values.get("url_column", "url"), comments)
    # No comment comes last, where it would swallow what follows the condition in a query.
    return Writing(f"{_comment_lines([*comments.heading, *comments.rest()])}{text}\n")
