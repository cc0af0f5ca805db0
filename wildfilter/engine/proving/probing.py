"""Tries rules on a few URLs each, and compiles as few regexes as it can.

In a list of thousands of rules, compiling them all costs more than the rest of `lint`.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from wildfilter.engine.matching.index import candidate_nodes
from wildfilter.engine.matching.reference import evaluate
from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Malformed, Normalised, Normaliser
from wildfilter.regexes import tree as rx
from wildfilter.regexes.interpreter import NeedsEngine, is_found


def matches(node: Node, url: str) -> bool:
    """Give the verdict of `evaluate`, without compiling a regex that is simple to interpret."""
    if tree := url_regex(node):
        with suppress(NeedsEngine):
            return is_found(tree, url)
    return evaluate(node, url)


def plainly_implies(node: Node, other: Node) -> bool:
    """Tell, by their form alone, that `other` matches all that `node` does. False proves nothing.

    That is so if they are equal, or if `other` only seeks a text, as `news` and `.+news.+` do, and
    `node` spells it out.
    """
    if node == other:
        return True
    tree, sought = url_regex(node), url_regex(other)
    if tree is None or sought is None:
        return False
    wanted = list(rx.items_of(rx.ungrouped(sought)))
    margins = [0, 0]  # the fewest characters before the text, and after it
    for end in (0, -1):
        if wanted and isinstance(run := wanted[end], rx.Repeat) and run.body == rx.DOT:
            margins[end] = run.minimum
            del wanted[end]
    if len(wanted) != 1 or not isinstance(text := wanted[0], rx.Text) or text.ignore_case:
        return False
    items = rx.items_of(rx.ungrouped(tree))
    for at, item in enumerate(items):
        if isinstance(item, rx.Text) and not item.ignore_case and text.text in item.text:
            before, _, after = item.text.partition(text.text)
            room_before = rx.width(rx.Seq(items[:at]))[0] + len(before)
            room_after = rx.width(rx.Seq(items[at + 1 :]))[0] + len(after)
            if room_before >= margins[0] and room_after >= margins[1]:
                return True
    return False


def all_matching(parts: Sequence[Node]) -> Callable[[str], list[int]]:
    """Build a function that gives the indexes of all the nodes that match."""
    candidates = candidate_nodes(parts)
    return lambda url: [at for at in candidates(url) if matches(parts[at], url)]


def verdicts_of(node: Node) -> Callable[[str], bool]:
    """Build a matcher for a filter that will see only a few URLs for each of its rules."""
    match node:
        case Normalised(_, child):
            return partial(_normalised_verdict, node.normaliser, verdicts_of(child))
        case nodes.Named(_, child):
            return verdicts_of(child)
        case nodes.FirstMatch(rules, default):
            candidates = candidate_nodes(nodes.children_of(node))
            return lambda url: next(
                (rules[n].accept for n in candidates(url) if matches(rules[n].when, url)), default
            )
        case nodes.And(children):
            stages = [verdicts_of(child) for child in children]
            return lambda url: all(stage(url) for stage in stages)
        case nodes.Not(child):
            inner = verdicts_of(child)
            return lambda url: not inner(url)
        case nodes.Or(children):
            any_matching = all_matching(children)
            return lambda url: bool(any_matching(url))
    return partial(matches, node)


def _normalised_verdict(normaliser: Normaliser, accepts: Callable[[str], bool], url: str) -> bool:
    try:
        return accepts(normaliser(url))
    except Malformed:
        return False


def url_regex(node: Node) -> rx.Tree | None:
    """Return the node's tree, if it is a regex on the whole URL."""
    match node:
        case nodes.Operand(nodes.Regex(tree), nodes.URL):
            return tree
    return None
