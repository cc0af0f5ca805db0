"""For crawlers that keep a URL if an include is found in it and no exclude is."""

import json
from collections.abc import Callable
from dataclasses import dataclass

from wildfilter.base.errors import RegexError
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.engine.proving.shapes import shape
from wildfilter.engine.rewriting.combined import combined, merged_by_kind
from wildfilter.engine.rewriting.logic import as_boolean, both, conjuncts, disjuncts, push_not
from wildfilter.engine.rewriting.recover import recover
from wildfilter.engine.rewriting.rule_lists import MAX_BY_HAND, with_sites_joined
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.reach import takes_any_host
from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.model.url_forms import UrlForm
from wildfilter.regexes.dialects.syntax_reader import read_syntax
from wildfilter.regexes.simplify import canonical
from wildfilter.regexes.tree import ANY, Tree


@dataclass(frozen=True, slots=True)
class Entry:
    """A tree that is found where any of the tests passes."""

    tests: list[Node]
    tree: Tree


@dataclass(frozen=True, slots=True)
class Lists:
    """A crawler's two lists. Without includes, whatever is not excluded is kept."""

    include: list[Entry]
    exclude: list[Entry]


def as_lists(
    node: Node,
    form: UrlForm,
    max_apart: int = MAX_BY_HAND,
    includes: bool = True,
) -> Lists:
    """Arrange the filter as lists, for URLs of the form. What has another shape needs lookahead.

    A list of more than `max_apart` tests is merged into tries. Without `includes`, each requirement
    is an exclude too.
    """
    required, excluded = required_and_excluded(with_sites_joined(node))
    if excluded == [nodes.Const(True)]:
        return Lists([], [Entry(excluded, ANY)])
    if not includes:
        unmet = (part for part in conjuncts(required) if not _passes_the_web(part))
        required, excluded = (
            nodes.Const(True),
            [*(push_not(nodes.negation(part)) for part in unmet), *excluded],
        )
    included = [] if required == nodes.Const(True) else list(disjuncts(required))

    def entries(tests: list[Node]) -> list[Entry]:
        if len(tests) > max_apart:
            return [Entry(group, tree) for group, tree in merged_by_kind(tests, form)]
        return [Entry([test], combined(test, form)) for test in tests]

    return Lists(entries(included), entries(excluded))


def replaces_scope(node: Node, options: WriteOptions) -> bool:
    """Decide whether to write includes, where they would replace the start URLs' own scope.

    They would widen the crawl if the source relies on such a scope, or if they take in the front
    page of a host that they do not name.
    """
    required, _ = required_and_excluded(node)
    return not takes_any_host(required) and not options.reaches


def _passes_the_web(node: Node) -> bool:
    """Return whether every http or https URL passes the test, as with a test of the scheme."""
    try:
        return (
            Prover(budgets.QUICK).find(nodes.Not(node), assumptions=[shape("^https?://")]) is None
        )
    except Undecided:
        return False


def own_text(entry: Entry) -> str | None:
    """Return the Java text of an entry that is one regex and needs no guard on backtracking."""
    match entry.tests:
        case [nodes.Operand(nodes.Regex(tree, str(text)), view)] if (
            view == nodes.URL and text.isprintable()
        ):
            return text if canonical(tree) == entry.tree else None
    return None


def as_written(entry: Entry, syntax: str) -> str | None:
    """Return the entry's own text, if it means the same in this syntax."""
    if not (text := own_text(entry)):
        return None
    try:
        return text if canonical(read_syntax(text, syntax)) == entry.tree else None
    except RegexError:  # only Java can read it
        return None


def as_json(lists: Lists, write: Callable[[Entry], str]) -> str:
    both_lists = {"include": lists.include, "exclude": lists.exclude}
    patterns = {
        name: [write(each) or "." for each in listed] for name, listed in both_lists.items()
    }
    return json.dumps(patterns, indent=2, ensure_ascii=False) + "\n"


def required_and_excluded(node: Node) -> tuple[Node, list[Node]]:
    """Split the filter into what an accepted URL must match, and what it must not."""
    node = push_not(as_boolean(nodes.map_operands(node, _folded)))
    if node == nodes.Const(False):
        return nodes.Const(True), [nodes.Const(True)]
    excluded: list[Node] = []
    requirements = []
    for part in conjuncts(node):
        if _only_excludes(part):
            excluded.append(push_not(nodes.negation(part)))
        else:
            requirements.append(part)
    return both(requirements), excluded


def _only_excludes(node: Node) -> bool:
    """Return whether it accepts URLs that no operand matches. As an include, it would take all."""
    match node:
        case nodes.And(children):
            return all(map(_only_excludes, children))
        case nodes.Or(children):
            return any(map(_only_excludes, children))
    return isinstance(node, nodes.Not)


def _folded(operand: nodes.Operand) -> Node:
    recovered = recover(operand)
    return recovered if isinstance(recovered, nodes.Const) else operand
