"""Chooses the more readable form of a rule: wildcards and terms, or its author's regex."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

from wildfilter.engine.explaining.hints import has_foreign_choice, has_regex_syntax
from wildfilter.engine.matching.compiler import compile_all
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.rewriting.logic import as_boolean
from wildfilter.engine.rewriting.recover import matches_everything, recover
from wildfilter.language.printer import print_expression
from wildfilter.language.typos import operand_warnings
from wildfilter.model import nodes
from wildfilter.model.nodes import Node

_MAX_ALTERNATIVES = 5
_MAX_GROWTH = 1.5


def with_wildcards(rules: Sequence[nodes.Rule]) -> list[nodes.Rule]:
    """Turn catch-alls into constants, and give each regex its more readable form."""

    @cache
    def matcher() -> Callable[[str], Sequence[int]]:
        tests = [
            nodes.Const(False) if matches_everything(rule.when) else rule.when for rule in rules
        ]
        matching = compile_all(tests)
        return lambda url: list(matching(url))

    def is_shared(at: int, url: str) -> bool:
        return rules[at].accept and any(other != at for other in matcher()(url))

    changes = (partial(_readable, partial(is_shared, at)) for at in range(len(rules)))
    return [
        replace(rule, when=as_boolean(nodes.map_operands(rule.when, change)))
        for rule, change in zip(rules, changes, strict=True)
    ]


def _readable(is_shared: Callable[[str], bool], operand: nodes.Operand) -> Node:
    """Choose the regex or its wildcards. `is_shared` says if another rule matches a URL too."""
    recovered = as_boolean(recover(operand))
    if recovered is operand or isinstance(recovered, nodes.Const):
        return recovered
    if not isinstance(operand.test, nodes.Regex) or operand.view != nodes.URL:
        return recovered  # a regex on a part of the URL would have to spell out where that is
    parts = list(nodes.operands_in(recovered))
    growth = len(print_expression(recovered)) / len(print_expression(operand))
    if growth < 0.5 and not (operand.test.java and any(map(_misleads, parts))):
        return recovered  # the regex spells out a term, or would itself have to be respelt
    is_long = growth > (1 if len(parts) > _MAX_ALTERNATIVES else _MAX_GROWTH)
    if is_long or any(map(_misleads, parts)) or _has_redundant_part(parts, is_shared):
        return operand
    return recovered


def _misleads(part: nodes.Operand) -> bool:
    """Return whether the wildcard has a `?` where the regex had a dot, or looks like a mistake."""
    if not isinstance(part.test, nodes.Glob) or part.view != nodes.URL:
        return False
    if nodes.Wild.ONE in part.test.pieces:
        return True
    printed = replace(part, span=part.span.holding(print_expression(part)))
    return (
        has_foreign_choice(printed) or has_regex_syntax(printed) or any(operand_warnings(printed))
    )


def _has_redundant_part(parts: list[nodes.Operand], is_shared: Callable[[str], bool]) -> bool:
    """Return whether an alternative may have no effect, which is harmless only inside a regex."""
    if not 1 < len(parts) <= _MAX_ALTERNATIVES:
        return False
    for part in parts:
        if isinstance(part.test, nodes.Glob) and part.view == nodes.URL:
            url = "".join(piece if isinstance(piece, str) else "~" for piece in part.test.pieces)
            if is_shared(url) or any(evaluate(other, url) for other in parts if other is not part):
                return True
    return False
