"""Finds the rules and operands that others make needless.

Each proof is guided by counterexamples: find a URL that escapes the tests chosen so far, add a test
that matches it, and repeat. So only a few rules of a long list ever enter a proof.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from wildfilter.base.errors import MatchTimeout
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.examples import UNNAMED_SITE, UrlFinder, guesses, sample_of
from wildfilter.engine.proving.probing import all_matching, matches, plainly_implies
from wildfilter.engine.proving.prover import Undecided
from wildfilter.engine.rewriting.logic import map_rule_lists
from wildfilter.engine.rewriting.recover import matches_everything
from wildfilter.model import nodes
from wildfilter.model.nodes import Node

_MAX_RULES_TO_ABSORB = 100
_CATCH_ALL = re.compile(r"[+-]\^?\(?(?:\.[*+]?|@)?\)?\$?")


def is_catch_all(node: Node) -> bool:
    """Tell whether the node matches everything and was plainly meant to, as `+.` and `*` are."""
    if not isinstance(node, nodes.Operand):
        return matches_everything(node)
    if node.test == nodes.ANYTHING:
        return True
    if node.span.text in ("+^.", "-^."):
        return isinstance(node.test, nodes.Regex) and node.test.java == "^."
    return _CATCH_ALL.fullmatch(node.span.text) is not None and matches_everything(node)


def cover(
    finder: UrlFinder,
    wanted: Sequence[Node],
    tests: Sequence[Node],
    objecting: Callable[[str], int | None],
) -> list[int] | None:
    """Choose a minimal set of tests that match every URL that all the `wanted` nodes match.

    `objecting` gives the index of a test that matches a URL, if one may be chosen. The result is
    None if a URL escapes those tests, or would if a list file changed.
    """

    def escaping(chosen: list[int]) -> str | None:
        if any(plainly_implies(wanted[0], tests[at]) for at in chosen):
            return None
        for url in guesses(wanted[0], [UNNAMED_SITE]) if len(wanted) == 1 else ():
            if matches(wanted[0], url) and not any(matches(tests[at], url) for at in chosen):
                return url
        return finder.find(*wanted, nodes.Not(nodes.any_of(tests[at] for at in chosen)))

    chosen: list[int] = []
    while (url := escaping(chosen)) is not None:
        if (at := objecting(url)) is None:
            return None
        if at in chosen:
            raise Undecided(f"the matcher and the prover disagree on {url!r}", "unconfirmed")
        chosen.append(at)
    for at in chosen[:-1]:
        if escaping(rest := [other for other in chosen if other != at]) is None:
            chosen = rest
    uncovered = nodes.Not(nodes.any_of(tests[at] for at in chosen))
    return sorted(chosen) if finder.is_ruled_out_for_good(*wanted, uncovered) else None


class Coverage:
    """Answers questions about the rules of one list, by index. Each may raise Undecided."""

    def __init__(self, finder: UrlFinder, listing: nodes.FirstMatch) -> None:
        self._finder = finder
        self._rules = listing.rules
        self._default = listing.default
        self.tests = nodes.children_of(listing)
        self.matching = all_matching(self.tests)

    def cover_of(self, at: int) -> list[int] | None:
        """Find the earlier rules that take all of this rule's URLs, or None if it can fire.

        The list is empty for a rule that matches nothing.
        """
        return self._earlier_cover(at, self.tests[at])

    def has_effect(self, at: int) -> bool:
        """Tell whether the later rules would give the other verdict to a URL that it decides.

        The rules of its own sign that follow it do not count, or a copy would make it pointless.
        """
        rules, accept = self._rules, self._rules[at].accept
        turn = next((n for n in range(at, len(rules)) if rules[n].accept != accept), None)
        if turn is None:
            return False
        # A lucky guess spares a proof over all the later rules.
        own = self._finder.find(self.tests[at]) or ""
        if self._overrules(at, own):
            return True
        other = self._finder.find(self.tests[turn]) or ""
        if self._overrules(at, own + other) or self._overrules(at, other + own):
            return True
        rest = nodes.FirstMatch(rules[turn:], self._default)
        return self._earlier_cover(at, self.tests[at], nodes.Not(rest) if accept else rest) is None

    def is_absorbed(self, at: int) -> bool:
        """Tell whether one later, broader rule would accept all that this rule accepts."""
        rules, test, find = self._rules, self.tests[at], self._finder.find
        first = next(nodes.operands_in(test), None)
        url = sample_of(first) if rules[at].accept and first and first.view == nodes.URL else ""
        if not url:
            return False
        for later in self.matching(url):
            broader = self.tests[later]
            if later > at and rules[later].accept and not isinstance(broader, nodes.Const):
                rejected = [rule.when for rule in rules[at:later] if not rule.accept]
                if find(test, nodes.any_of([nodes.Not(broader), *rejected])) is None:
                    return find(broader, nodes.Not(test)) is not None  # else the later rule is dead
        return False

    def _earlier_cover(self, at: int, *wanted: Node) -> list[int] | None:
        def earlier(url: str) -> int | None:
            return next((other for other in self.matching(url) if other < at), None)

        return cover(self._finder, wanted, self.tests, earlier)

    def _overrules(self, at: int, url: str) -> bool:
        """Tell whether the rule decides the URL, and the next match would decide otherwise."""
        match self.matching(url):
            case [first, second, *_] if first == at:
                return self._rules[second].accept != self._rules[at].accept
        return False


@dataclass(frozen=True, slots=True)
class DeadRule:
    """A rule that decides nothing. `cover` decides its URLs, and is empty if it matches none."""

    rule: nodes.Rule
    cover: tuple[nodes.Rule, ...]

    @property
    def is_overruled(self) -> bool:
        return any(other.accept != self.rule.accept for other in self.cover)


def without_dead_rules(node: Node, finder: UrlFinder) -> tuple[Node, list[DeadRule]]:
    """Remove the written rules that are proved to be covered by others, and list them."""
    dead: list[DeadRule] = []

    def living(listing: nodes.FirstMatch) -> Iterator[nodes.Rule]:
        coverage, rules = Coverage(finder, listing), listing.rules
        for at, rule in enumerate(rules):
            with suppress(Undecided, MatchTimeout):  # in doubt, a rule is kept
                if rule.span.is_written and (found := coverage.cover_of(at)) is not None:
                    dead.append(DeadRule(rule, tuple(rules[other] for other in found)))
                    continue
            yield rule

    def needed(listing: nodes.FirstMatch) -> Iterator[nodes.Rule]:
        """Also drop an accepting rule that the accepting rules right below it cover."""
        rules = (rule for rule in living(listing) if rule.when != nodes.Const(False))
        for accept, group in groupby(rules, lambda rule: rule.accept):
            run = tuple(group)
            if accept and run[1:] and not matches_everything(run[-1].when):
                run = tuple(living(replace(listing, rules=run[::-1])))[::-1]
            yield from run

    living_only = map_rule_lists(node, needed)
    dead.sort(key=lambda each: (each.rule.span.source.name, each.rule.span.start))
    return living_only, dead


def without_absorbed(rules: Sequence[nodes.Rule]) -> tuple[list[nodes.Rule], list[nodes.Rule]]:
    """Split the rules into those to keep, and the accepting ones that a later rule absorbs.

    In a rule list those are harmless. In an expression they would be operands without effect.
    """
    if len(rules) > _MAX_RULES_TO_ABSORB:
        return list(rules), []
    finder = UrlFinder(budgets.SEARCH, steps_per_question=budgets.QUICK)
    coverage = Coverage(finder, nodes.FirstMatch(tuple(rules), False))
    kept: list[nodes.Rule] = []
    absorbed: list[nodes.Rule] = []
    for at, rule in enumerate(rules):
        with suppress(Undecided, MatchTimeout):  # in doubt, a rule is kept
            if rule.span.is_written and coverage.is_absorbed(at):
                absorbed.append(rule)
                continue
        kept.append(rule)
    return kept, absorbed
