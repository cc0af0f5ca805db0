"""Leaves out the rules that can decide no URL of a crawl, such as a ban on other schemes."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.engine.proving.site_lists import lists_in
from wildfilter.engine.rewriting.logic import map_rule_lists
from wildfilter.model import nodes
from wildfilter.model.nodes import Node

_MAX_QUESTIONS = 40  # for each sign, since a job may have thousands of seeds


def without_idle_rules(
    node: Node,
    assumptions: Sequence[nodes.Assumption],
    may_go: Callable[[nodes.Rule], bool] = lambda rule: True,
) -> Node:
    """Remove the rules that are proved to change no verdict on URLs that meet the assumptions.

    Such a rule matches none of those URLs, or rejects only what nothing after it would accept.
    """
    prover = Prover(budgets.QUICK)
    asked = {True: 0, False: 0}

    def is_idle(rule: nodes.Rule, later: Sequence[nodes.Rule], default: bool) -> bool:
        if asked[rule.accept] >= _MAX_QUESTIONS or not may_go(rule) or any(lists_in(rule.when)):
            return False
        asked[rule.accept] += 1
        with suppress(Undecided):  # in doubt, a rule is kept
            if prover.find(rule.when, assumptions=assumptions) is None:
                return True
            accepted = nodes.any_of(each.when for each in later if each.accept)
            if not rule.accept and not default and not isinstance(accepted, nodes.Const):
                return prover.find(rule.when, accepted, assumptions=assumptions) is None
        return False

    def kept(listing: nodes.FirstMatch) -> list[nodes.Rule]:
        rules, default = listing.rules, listing.default
        return [
            each for at, each in enumerate(rules) if not is_idle(each, rules[at + 1 :], default)
        ]

    return map_rule_lists(node, kept)
