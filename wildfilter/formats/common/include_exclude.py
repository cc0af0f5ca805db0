"""For crawlers that keep a URL if an include is found in it and no exclude is."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from wildfilter.base.errors import RegexError
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.engine.proving.shapes import shape
from wildfilter.engine.rewriting.combined import combined, merged_by_kind
from wildfilter.engine.rewriting.logic import as_boolean, both, conjuncts, disjuncts, push_not
from wildfilter.engine.rewriting.recover import recover
from wildfilter.engine.rewriting.rule_lists import MAX_BY_HAND, with_sites_joined
from wildfilter.engine.rewriting.spelling import agree_on_ascii
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.reach import takes_any_host
from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.model.url_forms import UrlForm
from wildfilter.regexes import tree as rx
from wildfilter.regexes.dialects.syntax_reader import read_syntax
from wildfilter.regexes.expand import expand
from wildfilter.regexes.simplify import canonical

_SCHEME, _HOST = re.compile("[a-z]+://"), re.compile("[a-z0-9.:-]+/")


@dataclass(frozen=True, slots=True)
class Entry:
    """A tree that is found where any of the tests passes."""

    tests: list[Node]
    tree: rx.Tree
    is_ascii: bool = False  # it is only run on URLs in ASCII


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
        return Lists([], [Entry(excluded, rx.ANY)])
    if not includes:
        unmet = (part for part in conjuncts(required) if not passes_the_web(part))
        required, excluded = (
            nodes.Const(True),
            [*(push_not(nodes.negation(part)) for part in unmet), *excluded],
        )
    included = [] if required == nodes.Const(True) else list(disjuncts(required))

    def as_seen(operand: nodes.Operand) -> Node:
        if form.has_lower_case_host and isinstance(test := operand.test, nodes.Regex):
            tree = (
                _with_lower_case_host(test.tree, form) if operand.view == nodes.URL else test.tree
            )
            return operand if tree is test.tree else replace(operand, test=nodes.Regex(tree))
        return operand

    def entries(tests: list[Node]) -> list[Entry]:
        apart = (([test], combined(nodes.map_operands(test, as_seen), form)) for test in tests)
        found = merged_by_kind(tests, form) if len(tests) > max_apart else apart
        if form.has_lower_case_host:  # every such form is in ASCII
            return [Entry(group, _with_lower_case_host(tree, form), True) for group, tree in found]
        return [Entry(group, tree) for group, tree in found]

    return Lists(entries(included), entries(excluded))


def replaces_scope(node: Node, options: WriteOptions) -> bool:
    """Decide whether to write includes, where they would replace the start URLs' own scope.

    They would widen the crawl if the source relies on such a scope, or if they take in the front
    page of a host that they do not name.
    """
    required, _ = required_and_excluded(node)
    return not takes_any_host(required) and not options.reaches


def passes_the_web(node: Node) -> bool:
    """Return whether every http or https URL passes the test, as with a test of the scheme."""
    try:
        return (
            Prover(budgets.QUICK).find(nodes.Not(node), assumptions=[shape("^https?://")]) is None
        )
    except Undecided:
        return False


def _with_lower_case_host(tree: rx.Tree, form: UrlForm) -> rx.Tree:
    """Stop ignoring the case of a host that a regex names, as in `^https?://(?i:a\\.com/)`."""
    match rx.items_of(tree):
        case [rx.Anchor.START, scheme, rx.Text(text, True), *rest] if all(
            isinstance(way, rx.Text) and _SCHEME.fullmatch(way.text)
            for way in expand(scheme) or [rx.ANY]
        ) and (host := _HOST.match(text)):
            fetched = rx.seq(*rx.items_of(form.scheme)[1:])
            if {*(expand(fetched) or [rx.ANY])} < {*(expand(scheme) or [])}:
                scheme = fetched
            path = rx.text(text[host.end() :], ignore_case=True)
            return rx.seq(rx.Anchor.START, scheme, rx.Text(host[0]), path, *rest)
    return tree


def _own_regex(entry: Entry) -> nodes.Regex | None:
    match entry.tests:
        case [nodes.Operand(nodes.Regex() as regex, view)] if view == nodes.URL:
            return regex
    return None


def own_text(entry: Entry) -> str | None:
    """Return the Java text of an entry that is one regex."""
    regex = _own_regex(entry)
    return regex.java if regex and regex.java and regex.java.isprintable() else None


def as_written(entry: Entry, syntax: str, flags: str = "") -> str | None:
    """Return the entry's own text after the flags, if that means the same in this syntax."""
    regex = _own_regex(entry)
    if not (regex and (text := regex.java or regex.written) and text.isprintable()):
        return None
    try:
        tree = read_syntax(flags + text, syntax)
    except RegexError:  # only its author's engine can read it
        return None
    if entry.is_ascii or regex.assumes_ascii:
        return flags + text if agree_on_ascii(tree, regex.tree) else None
    return flags + text if canonical(tree) == canonical(regex.tree) else None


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
