"""A verdict with a short name for its cause, fast enough for every URL of a crawl."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from wildfilter.base.source import Span, excerpt
from wildfilter.engine.explaining.reason import default_cause, describe, listed
from wildfilter.engine.matching.compiler import compile_first, compile_matcher, compile_normaliser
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
    negation,
)
from wildfilter.model.normaliser import Malformed, drop_cause


class Decision(NamedTuple):
    """`cause` holds for the URL: `*.gif`, `not site:example.com` or `line 3 (-[?])`."""

    accepted: bool
    cause: str
    span: Span  # of the rule, operand or group that decided


Decider = Callable[[str], Decision]


def compile_decider(node: Node, positive: bool = True, stage: str = "") -> Decider:
    """`positive` is false under an odd number of `not`s."""

    def decision(value: bool, cause: str, span: Span = node.span) -> Decision:
        return Decision(value == positive, stage + cause, span)

    match node:
        case Not(child):
            return compile_decider(child, not positive, stage)
        case Normalised(_, child):
            normalise = compile_normaliser(node.normaliser)
            decide = compile_decider(child, positive, stage)

            def decide_normalised(url: str) -> Decision:
                try:
                    return decide(normalise(url))
                except Malformed as error:
                    return decision(False, drop_cause(node, error).text)

            return decide_normalised
        case Named(label, child):
            return compile_decider(child, positive, f"{stage}{label}: ")
        case Const(value, span):
            return lambda _: decision(value, span.text or "no filter applies")
        case Operand():
            matches, text = compile_matcher(node), short_name(node)
            unmatched, matched = decision(False, f"not {text}"), decision(True, text)
            return lambda url: matched if matches(url) else unmatched
        case FirstMatch(rules, default, span):
            first = compile_first([rule.when for rule in rules])
            sources = {span.source, *(rule.span.source for rule in rules)}
            names_file = bool(stage and span.source.path) or len(sources) > 1
            decisions = [decision(default, default_cause(node, names_file))]
            decisions += [decision(r.accept, describe(r.span, names_file), r.span) for r in rules]
            return lambda url: decisions[first(url)]
        case And(children) | Or(children):
            is_and = isinstance(node, And)
            first = compile_first([negation(c) for c in children] if is_and else children)
            names = listed([short_name(child) for child in children], "and")
            together = decision(is_and, f"{'all' if is_and else 'none'} of {names}")
            deciders = cache(lambda at: compile_decider(children[at], positive, stage))
            return lambda url: deciders(number - 1)(url) if (number := first(url)) else together


def short_name(node: Node) -> str:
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
