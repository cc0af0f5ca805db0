"""A whole filter as one regex tree, of a size linear in the filter."""

from collections.abc import Callable, Iterator

from wildfilter.engine.rewriting.logic import as_boolean, disjuncts, push_not
from wildfilter.engine.rewriting.portable import check_operands
from wildfilter.engine.rewriting.rule_lists import MAX_BY_HAND, hosts_and_paths, merge_lists
from wildfilter.model import nodes
from wildfilter.model.as_regex import host_and_path_tree, url_tree
from wildfilter.model.nodes import Node
from wildfilter.model.url_forms import ANY_STRING, UrlForm
from wildfilter.regexes import tree as rx
from wildfilter.regexes.dialects.writer import Dialect, write
from wildfilter.regexes.simplify import anchored, canonical, for_search, harden
from wildfilter.regexes.trie import LONG_LIST, trie

_MAX_IN_A_ROW = 500  # Java takes a stack frame for each lookahead in a row
_TreeOf = Callable[[Node], rx.Tree | None]


def check_regexes(node: Node) -> None:
    """Raise Inexpressible, naming every regex on a URL's part that no regex on the URL can say."""
    check_operands(
        node, lambda operand: isinstance(operand.test, nodes.Regex) and url_tree(operand)
    )


def check_dialect(node: Node, dialect: Dialect, *, has_controls: bool = False) -> None:
    """Raise Inexpressible, naming every regex which the dialect cannot express."""

    def attempt(operand: nodes.Operand) -> None:
        if isinstance(operand.test, nodes.Regex):
            write(search_tree(operand, has_controls=has_controls), dialect)

    check_operands(node, attempt)


def combined(node: Node, form: UrlForm = ANY_STRING, *, has_controls: bool = False) -> rx.Tree:
    """Build a tree that is found in exactly those URLs of the form that the node accepts.

    Text with control characters counts only with `has_controls`, which rules out simpler trees.
    """

    def tree_of(part: Node) -> rx.Tree | None:
        """Build the tree of a part that needs no lookahead."""
        if isinstance(part, nodes.Operand):
            return search_tree(part, form, has_controls=has_controls)
        sides = None if form is ANY_STRING else hosts_and_paths(part)
        if sides is None or sum(map(len, sides)) > MAX_BY_HAND:  # tries serve long lists better
            return None
        return _guarded(host_and_path_tree(*sides, form))

    node = push_not(as_boolean(node))
    tree = tree_of(node)
    return rx.seq(rx.Anchor.START, _at_start(node, tree_of)) if tree is None else tree


def search_tree(
    operand: nodes.Operand, form: UrlForm = ANY_STRING, *, has_controls: bool = False
) -> rx.Tree:
    """Build the operand's tree so that an engine searches it without needless backtracking."""
    tree = url_tree(operand, form)
    if isinstance(operand.test, nodes.Regex):
        tree = for_search(tree) if has_controls else canonical(tree)
    return harden(tree) if form is ANY_STRING else _guarded(tree)


def _guarded(tree: rx.Tree) -> rx.Tree:
    """Add atomic groups if the tree has three runs or more. With two, backtracking is cheap."""
    hardened = harden(tree)
    return hardened if sum(isinstance(each, rx.Atomic) for each in rx.walk(hardened)) > 1 else tree


def _at_start(node: Node, tree_of: _TreeOf) -> rx.Tree:
    """Build a tree that matches at the start of the accepted URLs."""
    if (tree := tree_of(node)) is not None:
        return anchored(tree)
    match node:
        case nodes.Const(value):
            return rx.EMPTY if value else rx.Look(rx.EMPTY, negated=True)
        case nodes.Not(child):
            return _ahead(_at_start(child, tree_of), negated=True)
        case nodes.And(children):
            # A lookahead is atomic, so a late failure does not retry the earlier choices.
            required = [child for child in children if not isinstance(child, nodes.Not)]
            excluded = [child.child for child in children if isinstance(child, nodes.Not)]
            row = [_ahead(_at_start(child, tree_of)) for child in required]
            if excluded:
                row.append(_ahead(_any_at_start(excluded, tree_of), negated=True))
            while len(row) > _MAX_IN_A_ROW:
                starts = range(0, len(row), _MAX_IN_A_ROW)
                row = [rx.Look(rx.seq(*row[start : start + _MAX_IN_A_ROW])) for start in starts]
            return rx.seq(*row)
    return _any_at_start(list(disjuncts(node)), tree_of)


def _ahead(tree: rx.Tree, negated: bool = False) -> rx.Tree:
    """Build a lookahead for the tree, without putting one directly inside another."""
    match tree:
        case rx.Look(body, inner, behind=False):
            return rx.Look(body, negated=inner != negated)
        case rx.Alt(branches) if negated:
            looks = [each for each in branches if isinstance(each, rx.Look) and not each.behind]
            if looks and (others := [each for each in branches if each not in looks]):
                branches = (*looks, rx.alt(*others))
            if looks:
                return rx.seq(*[_ahead(each, negated=True) for each in branches])
    return rx.Look(tree, negated=negated)


def _any_at_start(parts: list[Node], tree_of: _TreeOf) -> rx.Tree:
    parts = merge_lists(parts)
    trees = [_at_start(node, tree_of) for node in parts if isinstance(node, nodes.Operand)]
    others = [_at_start(node, tree_of) for node in parts if not isinstance(node, nodes.Operand)]
    return rx.alt(*(merge_trees(trees) if len(trees) > LONG_LIST else trees), *others)


def merge_trees(trees: list[rx.Tree]) -> list[rx.Tree]:
    """Merge the trees into a trie. Those with backreferences stay apart, to keep their groups."""
    referring = [rx.contains(tree, rx.Backref) for tree in trees]
    free = [tree for tree, refers in zip(trees, referring, strict=True) if not refers]
    apart = [tree for tree, refers in zip(trees, referring, strict=True) if refers]
    return [trie(free), *apart] if free else apart


def merged_by_kind(tests: list[Node], form: UrlForm) -> Iterator[tuple[list[Node], rx.Tree]]:
    """Yield few trees, of which one is found where any test passes, each with its tests."""
    by_kind: dict[object, list[Node]] = {}
    for at, test in enumerate(tests):
        by_kind.setdefault(_kind(test) or at, []).append(test)
    for group in by_kind.values():
        trees = [combined(test, form) for test in merge_lists(group)]
        for tree in merge_trees(trees):
            yield group, tree


def _kind(test: Node) -> str | None:
    """Name the tests that merge well with this one: an anchored trie is tried at one place only."""
    if not isinstance(test, nodes.Operand):
        return None
    if isinstance(test.test, nodes.Site | nodes.Ext):
        return type(test.test).__name__
    tree = search_tree(test)
    if rx.contains(tree, rx.Backref):
        return None
    return "anchored" if rx.is_anchored(tree) else "floating"
