"""Finds the rule, operand or list entry that decides a URL, at about the speed of matching.

A filter is flattened into an ordered list of cases, of which the first that matches decides. The
matcher's compiler runs that list, with its own plan and index.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby
from typing import NamedTuple

from wildfilter.base.source import Span, excerpt
from wildfilter.engine.explaining.list_entries import ListEntry
from wildfilter.engine.explaining.reason import default_cause, describe, listed
from wildfilter.engine.explaining.shortcuts import SiteIndex, index_of
from wildfilter.engine.matching.compiler import compile_choice, compile_normaliser
from wildfilter.model import nodes
from wildfilter.model.blocklists.site_list import Hit, SiteList
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Malformed, Normalised, drop_cause


@dataclass(frozen=True, slots=True, eq=False)
class Decision:
    """A verdict and what decided it.

    A decider returns the same object for all the URLs that one rule, operand or entry decides, so
    a caller can cache what it derives from one.
    """

    accepted: bool
    cause: str  # such as `*.gif`, `not site:example.com` or `line 3 (-[?])`
    span: Span  # of the rule, operand or group that decided
    entry: ListEntry | None = None  # within a `site:` operand: the entry, or the exception to it


Decider = Callable[[str], Decision]


@dataclass(frozen=True, slots=True)
class _Context:
    """What a node's decisions depend on, besides the node."""

    finds_entries: bool
    is_negated: bool = False  # under an odd number of `not`s
    stage: str = ""  # the labels of the stages around the node

    def decision(self, value: bool, cause: str, span: Span) -> Decision:
        return Decision(value != self.is_negated, self.stage + cause, span)

    def negated(self) -> "_Context":
        return replace(self, is_negated=not self.is_negated)

    def within(self, stage: nodes.Named) -> "_Context":
        return replace(self, stage=f"{self.stage}{stage.label}: ")


class _Case(NamedTuple):
    """A condition, and the decision for the URLs that meet it."""

    when: Node
    decision: Callable[[], Decision]  # a long list has many cases that no URL meets


def compile_decider(node: Node, *, entries: bool = False) -> Decider:
    """Compile a function that gives each URL's decision.

    With `entries`, a decision by a `site:` term has its entry, which costs a second reading of the
    list.
    """
    return _decider(node, _Context(entries))


def _decider(node: Node, context: _Context) -> Decider:
    match node:
        case nodes.Not(child):
            return _decider(child, context.negated())
        case Normalised():
            return _normalising(node, context)
        case nodes.Named(_, child):
            return _decider(child, context.within(node))
        case nodes.FirstMatch():
            return _rule_list(node, context)
        case nodes.Operand() if sites := _sites_with_entries(node, context):
            return _by_entry(sites, _whole(node, True, context), _whole(node, False, context))
    # The first child that forces a group's value decides. If none does, all decide together.
    forced = not isinstance(node, nodes.And)
    otherwise = _whole(node, not forced, context)
    parts = list(_cases(node, forced, context))
    steps: list[Decider] = []
    for is_case, run in groupby(parts, lambda part: isinstance(part, _Case)):
        if is_case:
            steps.append(_first_case([part for part in run if isinstance(part, _Case)], otherwise))
        else:
            steps += (part for part in run if not isinstance(part, _Case))
    is_one_list = len(steps) == 1 and isinstance(parts[0], _Case)
    return steps[0] if is_one_list else _in_turn(steps, otherwise)


def _cases(node: Node, value: bool, context: _Context) -> Iterator[_Case | Decider]:
    """Yield, in order, the ways in which the node can have this value.

    A part that finds its verdict and its cause in one pass is yielded as its own decider.
    """
    match node:
        case nodes.Not(child):
            yield from _cases(child, not value, context.negated())
        case nodes.Named(_, child) if not isinstance(node, Normalised):
            yield from _cases(child, value, context.within(node))
        case nodes.Named() | nodes.FirstMatch():
            yield _decider(node, context)
        case nodes.Operand() if _sites_with_entries(node, context):
            yield _decider(node, context)
        case nodes.And(children) | nodes.Or(children) if value == isinstance(node, nodes.Or):
            for child in children:
                yield from _cases(child, value, context)
        case _:
            yield _Case(
                node if value else nodes.negation(node), partial(_whole, node, value, context)
            )


def _whole(
    node: nodes.Operand | nodes.Const | nodes.And | nodes.Or, value: bool, context: _Context
) -> Decision:
    """Return the decision for a node that has this value, with the whole node as the cause."""
    if isinstance(node, nodes.Const):
        cause = node.span.text or "no filter applies"
    elif isinstance(node, nodes.Operand):
        cause = short_name(node) if value else f"not {short_name(node)}"
    else:
        names = listed([*map(short_name, node.children)], "and")
        cause = f"{'all' if value else 'none'} of {names}"
    return context.decision(value, cause, node.span)


def _first_case(cases: Sequence[_Case], otherwise: Decision) -> Decider:
    conditions = [case.when for case in cases]
    return compile_choice(conditions, lambda n: cases[n - 1].decision() if n else otherwise)


def _in_turn(steps: Sequence[Decider], otherwise: Decision) -> Decider:
    """Join deciders: the first whose verdict is not that of `otherwise` decides."""

    def decide_in_turn(url: str) -> Decision:
        for decide in steps:
            if (decision := decide(url)).accepted != otherwise.accepted:
                return decision
        return otherwise

    return decide_in_turn


def _normalising(stage: Normalised, context: _Context) -> Decider:
    normalise, decide = compile_normaliser(stage.normaliser), _decider(stage.child, context)
    dropped = cache(lambda cause: context.decision(False, cause, stage.span))

    def decide_normalised(url: str) -> Decision:
        try:
            return decide(normalise(url))
        except Malformed as error:
            return dropped(drop_cause(stage, error).text)

    return decide_normalised


def _sites_with_entries(operand: nodes.Operand, context: _Context) -> SiteIndex | None:
    test = operand.test
    if context.finds_entries and isinstance(test, nodes.Site | SiteList) and test.origins:
        return index_of(test)
    return None


def _by_entry(index: SiteIndex, matched: Decision, unmatched: Decision) -> Decider:
    locator, hit_for = index.locator, index.sites.hit

    @cache
    def decision(hit: Hit) -> Decision:
        _, is_exception = hit
        whole = unmatched if is_exception else matched
        return Decision(whole.accepted, whole.cause, whole.span, locator.locate(hit))

    return lambda url: decision(hit) if (hit := hit_for(url)) else unmatched


def _rule_list(node: nodes.FirstMatch, context: _Context) -> Decider:
    sources = {node.span.source, *(rule.span.source for rule in node.rules)}
    names_file = bool(context.stage and node.span.source.path) or len(sources) > 1

    def decision(number: int) -> Decision:
        if number:
            rule = node.rules[number - 1]
            return context.decision(rule.accept, describe(rule.span, names_file), rule.span)
        return context.decision(node.default, default_cause(node, names_file), node.span)

    return compile_choice(nodes.children_of(node), decision)


def short_name(node: Node) -> str:
    """Name a node in a few words, as a cause or a message refers to it."""
    match node:
        case nodes.Operand(span=span) | nodes.Const(span=span):
            return excerpt(span.text, 60)
        case nodes.Not(child):
            return f"not {short_name(child)}"
        case Normalised(_, child):
            return short_name(child)
        case nodes.Named(label):
            return label
        case nodes.FirstMatch(span=span):
            return span.source.name
        case nodes.And(children) | nodes.Or(children):
            operator = "and" if isinstance(node, nodes.And) else "or"
            return f"({short_name(children[0])} {operator} ...)"
