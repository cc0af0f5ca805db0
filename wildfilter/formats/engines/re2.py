"""JSON with the lists `include` and `exclude`, of regexes for RE2, Go's regexp and Rust's regex.

These engines have no lookaround, so a filter must have the shape of the lists.
"""

from wildfilter.base.errors import Inexpressible, Obstacle
from wildfilter.engine.rewriting.logic import conjuncts, disjuncts
from wildfilter.engine.rewriting.portable import check_operands
from wildfilter.engine.rewriting.rule_lists import MAX_BY_HAND, merge_lists
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.include_exclude import Entry, Lists, as_json, required_and_excluded
from wildfilter.model.as_regex import PATHS, form_assumptions, host_and_path_tree, url_tree
from wildfilter.model.nodes import HOST, Const, Node, Operand, Regex, View, operands_in
from wildfilter.model.url_forms import WELL_FORMED
from wildfilter.regexes.charset import SURROGATES
from wildfilter.regexes.dialects import writer
from wildfilter.regexes.dialects.sizes import fits_re2
from wildfilter.regexes.edges import consuming
from wildfilter.regexes.simplify import canonical
from wildfilter.regexes.tree import EMPTY, Chars, Tree, transform

_NOTE = (
    "search the whole URL (in Firecrawl, set regexOnFullURL); "
    "an exclude wins, and an empty include list keeps the rest"
)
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
    text = as_json(lists, lambda entry: _pattern(entry.tree))
    return Writing(text, form_assumptions(node, WELL_FORMED), (_NOTE,))


def _check(operand: Operand) -> None:
    _pattern(_tree(operand))


def _pattern(tree: Tree) -> str:
    pattern = writer.write(transform(tree, _without_surrogates), writer.RE2)
    if not fits_re2(tree):
        raise Inexpressible("the pattern would be too large for RE2")
    return pattern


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
    sides = [list(disjuncts(part)) for part in conjuncts(node)]
    hosts = [each for side in sides for each in _all_on(side, (HOST,))]
    paths = [each for side in sides for each in _all_on(side, PATHS)]
    if len(sides) != 2 or not hosts or not paths:
        spans = dict.fromkeys(operand.span for operand in operands_in(node))
        raise Inexpressible([Obstacle(span, _NO_SHAPE) for span in spans])
    return host_and_path_tree(hosts, paths, WELL_FORMED)


def _all_on(nodes: list[Node], views: tuple[View, ...]) -> list[Operand]:
    """Return the nodes if all are operands on these views, and otherwise none."""
    operands = [node for node in nodes if isinstance(node, Operand) and node.view in views]
    return operands if len(operands) == len(nodes) else []
