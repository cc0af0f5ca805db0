"""Leaves out the rules that can decide no URL of a crawl, such as a ban on other schemes."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.engine.proving.site_lists import lists_in
from wildfilter.engine.rewriting.logic import map_rule_lists
from wildfilter.engine.rewriting.rule_lists import reachable_rules
from wildfilter.model import nodes
from wildfilter.model.nodes import Node

_MAX_QUESTIONS = 40  # for each sign, since a job may have thousands of seeds
_Given = Sequence[nodes.Assumption]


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
        if _never(prover, rule.when, assumptions=assumptions):
            return True
        accepted = nodes.any_of(each.when for each in later if each.accept)
        may_be_idle = not rule.accept and not default and not isinstance(accepted, nodes.Const)
        return may_be_idle and _never(prover, rule.when, accepted, assumptions=assumptions)

    def kept(listing: nodes.FirstMatch) -> list[nodes.Rule]:
        rules, default = listing.rules, listing.default
        return [
            each for at, each in enumerate(rules) if not is_idle(each, rules[at + 1 :], default)
        ]

    return map_rule_lists(node, kept)


def firing_rules(node: Node) -> tuple[list[nodes.Rule], bool]:
    """Do what `reachable_rules` does, but make no rule that can never be the first to match."""
    (rules, default), prover = reachable_rules(node), Prover(budgets.QUICK)

    def is_dead(at: int) -> bool:
        if at >= _MAX_QUESTIONS or rules[at].span.is_written:  # an author's own rule stays
            return False
        earlier = (nodes.Not(each.when) for each in rules[:at] if not any(lists_in(each.when)))
        return _never(prover, rules[at].when, *earlier)

    return [rule for at, rule in enumerate(rules) if not is_dead(at)], default


def _never(prover: Prover, test: Node, *others: Node, assumptions: _Given = ()) -> bool:
    """Return whether no URL passes all the tests. In doubt, or for a list file, some may."""
    with suppress(Undecided):
        return not any(lists_in(test)) and not prover.find(test, *others, assumptions=assumptions)
    return False
