"""Finds the rule, operand or list entry that decides a URL, at about the speed of matching."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from wildfilter.base.source import Span, excerpt
from wildfilter.engine.explaining.entries import EntryLocator, ListEntry
from wildfilter.engine.explaining.reason import default_cause, describe, listed
from wildfilter.engine.matching.compiler import (
    INDEX_FROM,
    compile_first,
    compile_matcher,
    compile_normaliser,
)
from wildfilter.model.blocklists.site_list import Hit, SiteList, as_site_list
from wildfilter.model.nodes import (
    And,
    Const,
    FirstMatch,
    Named,
    Node,
    Normalised,
    Not,
    Operand,
    Or,
    children_of,
    negation,
)
from wildfilter.model.normaliser import Malformed, drop_cause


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


def compile_decider(node: Node, *, entries: bool = False) -> Decider:
    """Compile a function that gives each URL's decision.

    With `entries`, a decision by a `site:` term has its entry, which costs a second reading of the
    list.
    """
    return _decider(node, _Context(entries))


def _decider(node: Node, context: _Context) -> Decider:
    match node:
        case Not(child):
            return _decider(child, replace(context, is_negated=not context.is_negated))
        case Normalised():
            return _normalising(node, context)
        case Named(label, child):
            return _decider(child, replace(context, stage=f"{context.stage}{label}: "))
        case Const(value, span):
            decision = context.decision(value, span.text or "no filter applies", span)
            return lambda _: decision
        case Operand():
            return _operand(node, context)
        case FirstMatch():
            return _rule_list(node, context)
        case And() | Or():
            return _group(node, context)


def _normalising(stage: Normalised, context: _Context) -> Decider:
    normalise, decide = compile_normaliser(stage.normaliser), _decider(stage.child, context)
    dropped = cache(lambda cause: context.decision(False, cause, stage.span))

    def decide_normalised(url: str) -> Decision:
        try:
            return decide(normalise(url))
        except Malformed as error:
            return dropped(drop_cause(stage, error).text)

    return decide_normalised


def _operand(operand: Operand, context: _Context) -> Decider:
    text = short_name(operand)
    matched = context.decision(True, text, operand.span)
    unmatched = context.decision(False, f"not {text}", operand.span)
    if context.finds_entries and (sites := as_site_list(operand.test)) and sites.origins:
        return _by_entry(sites, matched, unmatched)
    matches = compile_matcher(operand)
    return lambda url: matched if matches(url) else unmatched


def _by_entry(sites: SiteList, matched: Decision, unmatched: Decision) -> Decider:
    locator, hit_for = EntryLocator(sites.origins), sites.hit

    @cache
    def decision(hit: Hit) -> Decision:
        _, is_exception = hit
        return replace(unmatched if is_exception else matched, entry=locator.locate(hit))

    return lambda url: decision(hit) if (hit := hit_for(url)) else unmatched


def _rule_list(node: FirstMatch, context: _Context) -> Decider:
    first = compile_first(children_of(node))
    sources = {node.span.source, *(rule.span.source for rule in node.rules)}
    names_file = bool(context.stage and node.span.source.path) or len(sources) > 1

    @cache
    def decision(number: int) -> Decision:
        if number:
            rule = node.rules[number - 1]
            return context.decision(rule.accept, describe(rule.span, names_file), rule.span)
        return context.decision(node.default, default_cause(node, names_file), node.span)

    return lambda url: decision(first(url))


def _group(node: And | Or, context: _Context) -> Decider:
    """The first child that forces the group's value decides. If none does, all decide together."""
    is_and, children = isinstance(node, And), node.children
    names = listed([*map(short_name, children)], "and")
    together = context.decision(is_and, f"{'all' if is_and else 'none'} of {names}", node.span)
    if len(children) > INDEX_FROM:
        first = compile_first([*map(negation, children)] if is_and else children)
        decider = cache(lambda number: _decider(children[number - 1], context))
        return lambda url: decider(number)(url) if (number := first(url)) else together
    deciders = [_decider(child, context) for child in children]

    def decide_in_turn(url: str) -> Decision:
        for decide in deciders:
            if (decision := decide(url)).accepted != together.accepted:
                return decision
        return together

    return decide_in_turn


def short_name(node: Node) -> str:
    """Name a node in a few words, as a cause or a message refers to it."""
    match node:
        case Operand(span=span) | Const(span=span):
            return excerpt(span.text, 60)
        case Not(child):
            return f"not {short_name(child)}"
        case Normalised(_, child):
            return short_name(child)
        case Named(label):
            return label
        case FirstMatch(span=span):
            return span.source.name
        case And(children) | Or(children):
            return f"({short_name(children[0])} {'and' if isinstance(node, And) else 'or'} ...)"
