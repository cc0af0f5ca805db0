"""JSON with the lists `include` and `exclude`, of regexes for RE2, Go's regexp and Rust's regex.

These engines have no lookaround, so a filter must have the shape of the lists.
"""

from dataclasses import replace

from wildfilter.base.errors import Inexpressible, Obstacle
from wildfilter.engine.rewriting.logic import disjuncts
from wildfilter.engine.rewriting.portable import check_operands
from wildfilter.engine.rewriting.rule_lists import MAX_BY_HAND, hosts_and_paths, merge_lists
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.include_exclude import Entry, Lists, as_json, required_and_excluded
from wildfilter.model.as_regex import form_assumptions, host_and_path_tree, url_tree
from wildfilter.model.nodes import Const, Node, Operand, Regex, operands_in
from wildfilter.model.url_forms import ASCII, WELL_FORMED
from wildfilter.regexes.charset import SURROGATES
from wildfilter.regexes.dialects import writer
from wildfilter.regexes.dialects.sizes import fits_re2
from wildfilter.regexes.edges import consuming
from wildfilter.regexes.simplify import canonical
from wildfilter.regexes.tree import EMPTY, Chars, Text, Tree, transform, walk

#: On URLs in ASCII, it does not matter that (?i), and Rust's \d and \w, follow Unicode.
_FOR_ASCII = replace(
    writer.RE2, has_shorthands=True, has_space=True, has_case_flag=True, has_plain_groups=True
)
_FOLDED = "\u017f\u212a"
_NOTE = "search the whole URL; an exclude wins, and an empty include list keeps the rest"
_NO_SHAPE = (
    "RE2 has no lookahead to join this to the other tests; "
    "write any of some tests, and none of some others"
)


def write(node: Node, options: WriteOptions) -> Writing:
    required, excluded = required_and_excluded(node)
    check_operands(required, _check)
    for part in excluded:
        check_operands(part, _check)
    include = [] if required == Const(True) else _entries(required)
    lists = Lists(include, [entry for part in excluded for entry in _entries(part)])
    assumptions = form_assumptions(node, WELL_FORMED)
    if assumptions or options.limits:
        assumptions += (ASCII,)
    text = as_json(lists, lambda entry: _pattern(entry.tree, is_ascii=bool(assumptions)))
    return Writing(text, assumptions, (_NOTE,))


def _check(operand: Operand) -> None:
    _pattern(_tree(operand))


def _pattern(tree: Tree, is_ascii: bool = False) -> str:
    dialect = _FOR_ASCII if is_ascii and not any(map(_folds_into_ascii, walk(tree))) else writer.RE2
    pattern = writer.write(transform(tree, _without_surrogates), dialect)
    if not fits_re2(tree):
        raise Inexpressible("the pattern would be too large for RE2")
    return pattern


def _folds_into_ascii(tree: Tree) -> bool:
    """Return whether the node's text names the long s or the Kelvin sign, which (?i) would fold."""
    if isinstance(tree, Chars):
        return any((char in tree.members) != ("\U0010ffff" in tree.members) for char in _FOLDED)
    return isinstance(tree, Text) and any(char in tree.text for char in _FOLDED)


def _without_surrogates(tree: Tree) -> Tree:
    """Keep surrogates out of a class's text, for Rust. One with U+10FFFF names what it lacks."""
    if not isinstance(tree, Chars):
        return tree
    members = tree.members
    return Chars(members | SURROGATES if "\U0010ffff" in members else members - SURROGATES)


def _entries(node: Node) -> list[Entry]:
    if node == Const(True):
        return [Entry([node], EMPTY)]
    parts = list(disjuncts(node))
    return [
        Entry([part], _tree(part) if isinstance(part, Operand) else _host_and_path(part))
        for part in (merge_lists(parts) if len(parts) > MAX_BY_HAND else parts)
    ]


def _tree(operand: Operand) -> Tree:
    tree = url_tree(operand, WELL_FORMED)
    return consuming(canonical(tree) if isinstance(operand.test, Regex) else tree)


def _host_and_path(node: Node) -> Tree:
    """Build the tree of the one conjunction that needs no lookahead: a host and a path."""
    if not (sides := hosts_and_paths(node)):
        spans = dict.fromkeys(operand.span for operand in operands_in(node))
        raise Inexpressible([Obstacle(span, _NO_SHAPE) for span in spans])
    return host_and_path_tree(*sides, WELL_FORMED)
