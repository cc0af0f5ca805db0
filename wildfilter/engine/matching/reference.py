"""The definition of a verdict: one operand at a time, with no index and no generated code."""

from collections.abc import Callable
from functools import lru_cache

from wildfilter.engine.matching.search import glob_search, regex_search
from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Malformed, Normalised
from wildfilter.regexes.charset import ascii_lower
from wildfilter.regexes.cost import safe_length
from wildfilter.regexes.simplify import for_search, harden
from wildfilter.regexes.tree import Tree


def evaluate(
    node: Node, url: str, test: Callable[[nodes.Operand, str], bool] | None = None
) -> bool:
    """Return the node's verdict on the URL. The faster evaluators are tested against this.

    `test` takes the place of `passes`.
    """
    match node:
        case nodes.Operand():
            return any((test or passes)(node, subject) for subject in node.view.read(url))
        case nodes.Const(value):
            return value
        case nodes.Not(child):
            return not evaluate(child, url, test)
        case Normalised(_, child):
            try:
                return evaluate(child, node.normaliser(url), test)
            except Malformed:
                return False
        case nodes.Named(_, child):
            return evaluate(child, url, test)
        case nodes.And(children) | nodes.Or(children):
            join: Callable[..., bool] = all if isinstance(node, nodes.And) else any
            return join(evaluate(child, url, test) for child in children)
        case nodes.FirstMatch(rules, default):
            return next((rule.accept for rule in rules if evaluate(rule.when, url, test)), default)


def passes(operand: nodes.Operand, subject: str) -> bool:
    """Tell whether the operand's test accepts the part of the URL that it reads."""
    match test := operand.test:
        case nodes.Glob(pieces, ignore_case):
            folded = ascii_lower(subject) if ignore_case else subject
            # Most patterns of a long list fail the first test, and are never compiled.
            has_texts = all(piece in folded for piece in pieces if isinstance(piece, str))
            return has_texts and bool(glob_search(test)(subject))
        case nodes.Regex(tree):
            return bool(regex_search(_searchable(tree), operand.span)(subject))
        case nodes.Site(names):
            return any(subject == name or subject.endswith(f".{name}") for name in names)
        case nodes.Ext(extensions):
            return any(ascii_lower(subject).endswith(f".{ending}") for ending in extensions)
        case nodes.Term():
            return test.holds(subject)


@lru_cache(maxsize=4096)
def _searchable(tree: Tree) -> Tree:
    return harden(for_search(tree))


def remark_on(operand: nodes.Operand, url: str) -> str:
    """Say what a term measured or found in the URL. Return "" for other operands."""
    if not isinstance(operand.test, nodes.Term):
        return ""
    return "; ".join(map(operand.test.remark, operand.view.read(url)))


def match_in(operand: nodes.Operand, url: str) -> tuple[str, int, int]:
    """Return the subject that a matching operand accepts, and the start and stop of the match."""
    subject = next(subject for subject in operand.view.read(url) if passes(operand, subject))
    match operand.test:
        case nodes.Regex(tree):
            as_written = len(subject) <= safe_length(tree)
            found = regex_search(tree if as_written else _searchable(tree), operand.span)(subject)
            return subject, found.start(), found.end()
        case nodes.Glob() as pattern:
            found = glob_search(pattern)(subject)
            return subject, found.start(), found.end()
    return subject, 0, len(subject)
