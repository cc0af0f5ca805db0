"""Fits a filter to examples, and finds where their support for it is weak."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from wildfilter.base.progress import Progress, no_progress
from wildfilter.engine.matching.reference import evaluate
from wildfilter.learning.beam import Condition, RuleList, search
from wildfilter.learning.candidates import Candidate, candidates_of, operand_of
from wildfilter.learning.formula import formula_of
from wildfilter.model.nodes import Node, Operand


@dataclass(frozen=True, slots=True)
class Fit:
    node: Node
    #: The examples that it gets wrong.
    mistakes: tuple[str, ...]
    #: Each operand, or item of a list, that only one example calls for, and that example.
    weak: tuple[tuple[Operand, str], ...]


def fit(examples: Mapping[str, bool], progress: Progress = no_progress) -> Fit:
    """Fit a filter to URLs that are wanted (True) or not. Their order makes no difference."""
    urls = sorted(examples)
    wanted = int("".join("1" if examples[url] else "0" for url in reversed(urls)), 2)
    everything = (1 << len(urls)) - 1
    candidates = candidates_of(urls)
    found = search(candidates, wanted, len(urls), progress)
    for candidate in list(_named(found)):
        better = _best_substitute(found, candidate, candidates, everything)
        found = _swapped(found, candidate, better)
    node = formula_of(found)
    weak = []
    for candidate in _named(found):
        decided = _decided(found, candidate) & everything
        support = min(decided & candidate.matched, decided & ~candidate.matched, key=_rarity)
        if support.bit_count() == 1:
            weak.append((operand_of([candidate]), urls[support.bit_length() - 1]))
    mistakes = tuple(url for url in examples if evaluate(node, url) != examples[url])
    return Fit(node, mistakes, tuple(weak))


def _rarity(examples: int) -> tuple[bool, int]:
    return not examples, examples.bit_count()


def _named(found: RuleList) -> Iterator[Candidate]:
    conditions = (condition for rule in found.rules for condition in rule.conditions)
    return iter(dict.fromkeys(each for condition in conditions for each in condition.listed))


def _swapped(found: RuleList, old: Candidate, new: Candidate) -> RuleList:
    def swap(condition: Condition) -> Condition:
        listed = tuple(new if each is old else each for each in condition.listed)
        return condition._replace(listed=listed)

    rules = (rule._replace(conditions=tuple(map(swap, rule.conditions))) for rule in found.rules)
    return replace(found, rules=tuple(rules))


def _decided(found: RuleList, candidate: Candidate) -> int:
    """Find the examples whose verdict depends on this candidate."""
    opposite = replace(candidate, matched=~candidate.matched)
    return found.accepted ^ _swapped(found, candidate, opposite).accepted


def _best_substitute(
    found: RuleList, old: Candidate, candidates: Sequence[Candidate], everything: int
) -> Candidate:
    """Choose the likeliest candidate that gives the same verdicts.

    If `site:gov` were meant, twenty examples would hardly all be on one site. So the more examples
    a candidate matches, the more its breadth counts against it.
    """
    decided = _decided(found, old) & everything
    matched = decided & old.matched
    is_listed = any(
        old in condition.listed and len(condition.listed) > 1
        for rule in found.rules
        for condition in rule.conditions
    )
    equals = [
        each
        for each in candidates
        if each.matched & decided == matched and (each.kind.term == old.kind.term or not is_listed)
    ]
    count = matched.bit_count()
    return min([old, *equals], key=lambda each: each.kind.cost + count * each.kind.breadth)
