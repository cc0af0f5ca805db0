"""Rules that never fire, or whose firing changes nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from wildfilter.base.findings import Cause, Finding, finding
from wildfilter.base.source import excerpt
from wildfilter.engine.explaining.reason import describe, listed
from wildfilter.engine.rewriting.logic import start_of, starts_clash
from wildfilter.engine.rewriting.recover import matches_everything
from wildfilter.linting.probing import all_matching
from wildfilter.linting.questions import Questions
from wildfilter.model.nodes import ANYTHING, FirstMatch, Node, Not, Operand, Regex, children_of

_CATCH_ALL = re.compile(r"[+-]\^?\(?(?:\.[*+]?|@)?\)?\$?")


def is_catch_all(node: Node) -> bool:
    """Whether it matches everything, and was plainly meant to, as `+.` and `*` are."""
    if isinstance(node, Operand) and node.test == ANYTHING:
        return True
    if isinstance(node, Operand) and node.span.text in ("+^.", "-^."):
        return isinstance(node.test, Regex) and node.test.java == "^."
    is_plain = not isinstance(node, Operand) or _CATCH_ALL.fullmatch(node.span.text) is not None
    return is_plain and matches_everything(node)


def rule_findings(questions: Questions, listing: FirstMatch) -> Iterator[Finding]:
    checker = _Checker(questions, listing)
    for at, rule in enumerate(listing.rules):
        if rule.span.is_written:
            with questions.about(rule.span):
                if found := checker.dead(at) or checker.idle(at):
                    yield found


class _Checker:
    def __init__(self, questions: Questions, listing: FirstMatch) -> None:
        self.questions = questions
        self.listing = listing
        self.rules = listing.rules
        self.tests = children_of(listing)
        self.starts = [start_of(test) for test in self.tests]
        self.matching = all_matching(self.tests)
        self.catch_alls = [at for at, test in enumerate(self.tests) if is_catch_all(test)]

    def dead(self, at: int) -> Finding | None:
        rule = self.rules[at]

        def earlier(url: str) -> int | None:
            return next((other for other in self.matching(url) if other < at), None)

        if not (cover := self.questions.cover([rule.when], self.tests, earlier)):
            return None  # an empty cover means that it matches nothing, which is another finding
        is_agreed = all(self.rules[other].accept == rule.accept for other in cover)
        sources = {self.rules[each].span.source for each in (at, *cover)}
        if is_agreed and sources != {self.listing.span.source}:
            return None  # a file of seeds starts the crawl too, and may hold others tomorrow
        names = listed([describe(self.rules[other].span) for other in cover], "and")
        verb = "matches" if len(cover) == 1 else "together match"
        message = f"this rule can never fire: {names} {verb} all of its URLs first"
        example = self.questions.example(rule.when)
        removal = "remove it"
        if self.listing.removal_advice:
            removal += f" ({self.listing.removal_advice})"
        if is_agreed:
            found = finding("dead-rule", rule.span, message, removal, example)
        else:
            fix = f"{self._promotion(cover[0])}, or {removal}"
            found = finding("dead-rule", rule.span, message, fix, example, "error")
        return replace(found, cause=self._hiding(cover[0])) if len(cover) == 1 else found

    def _hiding(self, at: int) -> Cause | None:
        """What to say of a rule that leaves several others dead."""
        span = self.rules[at].span
        if not span.is_written:
            return None
        fix = "narrow it, or, if it is meant, remove the rules that it hides"
        if at in self.catch_alls and self.listing.winner != "longest":
            fix = f"move it to the {'end' if self.listing.winner == 'first' else 'start'}"
        return Cause(span, f"this rule, {excerpt(span.text, 60)}, hides", fix)

    def idle(self, at: int) -> Finding | None:
        if at in self.catch_alls:
            return None
        rule = self.rules[at]
        end = next((self.rules[later] for later in self.catch_alls if later > at), None)
        default = end.accept if end else self.listing.default
        if self.listing.allows_redundancy:
            return None
        if default != rule.accept or self._has_effect(at):
            return None
        if not rule.accept:
            return self._nothing_to_reject(at)
        if end is None or not self.questions.find(rule.when):
            return None
        message = f"this rule is pointless: {describe(end.span)} accepts its URLs, and all others"
        fix = f"to accept only what is listed, make line {end.span.line} reject"
        example = self.questions.example(self.listing, Not(rule.when))
        return finding("pointless-accept", rule.span, message, fix, example)

    def _has_effect(self, at: int) -> bool:
        """Whether a later rule would give the other verdict to some URL that it decides.

        The rules of its own sign that follow it do not count, or a copy would make it pointless.
        """
        rules, accept = self.rules, self.rules[at].accept
        turn = next((n for n in range(at, len(rules)) if rules[n].accept != accept), None)
        if turn is None:
            return False
        own = self.questions.find(self.tests[at]) or ""
        if self._overrules(at, own):
            return True
        # A lucky guess spares a proof over all the later rules.
        other = self.questions.find(self.tests[turn]) or ""
        if self._overrules(at, own + other) or self._overrules(at, other + own):
            return True

        def rival(url: str) -> int | None:
            return next((n for n in self.matching(url) if n < at), None)

        rest = FirstMatch(rules[turn:], self.listing.default)
        wanted = [self.tests[at], Not(rest) if accept else rest]
        return self.questions.cover(wanted, self.tests, rival) is None

    def _overrules(self, at: int, url: str) -> bool:
        """Whether the rule decides the URL, and the next that matches would decide otherwise."""
        match self.matching(url):
            case [first, second, *_] if first == at:
                return self.rules[second].accept != self.rules[at].accept
        return False

    def _nothing_to_reject(self, at: int) -> Finding | None:
        """An earlier accept rule wholly inside this one is a deliberate exception, not a fault."""
        test, find = self.tests[at], self.questions.find
        for other, rule in enumerate(self.rules[:at]):
            if not rule.accept or starts_clash(self.starts[other], self.starts[at]):
                continue
            first = FirstMatch(self.rules[: other + 1], False)
            if (
                find(rule.when, test)
                and find(rule.when, Not(test))
                and find(rule.when, test, first)
            ):
                message = (
                    f"this rule has nothing to reject: {describe(rule.span)} accepts first, "
                    "and what gets past the rules above is rejected anyway"
                )
                fix = self._promotion(other)
                example = self.questions.example(rule.when, test, first)
                return finding("nothing-to-reject", self.rules[at].span, message, fix, example)
        return None

    def _promotion(self, rival: int) -> str:
        ways = {"first": "move it above", "last": "move it after", "longest": "make it longer than"}
        span, winner = self.rules[rival].span, self.listing.winner
        if winner == "first" and self.listing.allows_redundancy:  # settings, in a fixed order
            return f"narrow {describe(span)}, which is always tried first"
        return f"{ways[winner]} {f'line {span.line}' if winner == 'first' else describe(span)}"
