"""A beam search for the cheapest rule list that fits the examples.

The first rule that matches decides, so a rule has to be right only on the examples that earlier
rules left. A rule has one or two conditions, which is enough for any formula that uses up to four
operands once each. Sets of examples are the bits of an integer.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from math import lgamma
from typing import NamedTuple

from wildfilter.base.progress import Progress
from wildfilter.learning.candidates import Candidate

_MAX_NAMED = 300  # candidates in one filter
_MAX_RULES = 12
_MAX_LONE = 3  # steps that settle one example each; more would list the examples back
_MAX_PAIRED = 36  # candidates that are tried two at a time
_WIDE_STEPS = 7  # after these, the beam narrows
_PATIENCE = 8  # sizes in a row that may bring nothing better

# These are on the scale of `OperandKind.cost`.
_MISTAKE = 40
_LIST_DISCOUNT = 3
_NEGATION = 0.5
_THIN_SUPPORT = 5  # divided by the number of examples that a step settles
_PER_NAT = 1.5  # the likely cost of what is still to be separated


class Condition(NamedTuple):
    listed: tuple[Candidate, ...]
    is_negated: bool = False

    @property
    def matched(self) -> int:
        found = 0
        for candidate in self.listed:
            found |= candidate.matched
        return ~found if self.is_negated else found


class LearnedRule(NamedTuple):
    accept: bool
    conditions: tuple[Condition, ...]

    @property
    def matched(self) -> int:
        found = -1
        for condition in self.conditions:
            found &= condition.matched
        return found


@dataclass(frozen=True, slots=True)
class RuleList:
    rules: tuple[LearnedRule, ...]
    default: bool

    @property
    def accepted(self) -> int:
        found = -1 if self.default else 0
        for rule in reversed(self.rules):
            found = found | rule.matched if rule.accept else found & ~rule.matched
        return found


class _State(NamedTuple):
    cost: float
    left: int  # the examples that no rule has matched
    rules: tuple[LearnedRule, ...]
    lone: int
    is_exact: bool = True


class _Step(NamedTuple):
    cost: float
    settled: int
    conditions: tuple[Condition, ...]
    extends: bool = False  # whether it lengthens a list in the last rule


def search(
    candidates: Sequence[Candidate], wanted: int, count: int, progress: Progress
) -> RuleList:
    """Find the cheapest rule list. States compete with those that name as many candidates."""
    start = _State(0, (1 << count) - 1, (), 0)
    best, best_size = start, 0
    by_size: dict[int, dict[int, _State]] = defaultdict(dict, {0: {start.left: start}})
    width = max(4, min(24, 12_000 // count))
    for size in range(_MAX_NAMED):
        states = by_size.pop(size, {}).values()
        if (not states and not by_size) or size > best_size + _PATIENCE:
            break
        leader = min([best, *states], key=lambda state: _final_cost(state, wanted))
        if leader is not best:
            best, best_size = leader, size
        limit = _final_cost(best, wanted)
        promising = [state for state in states if state.cost + _LIST_DISCOUNT < limit]
        for state in _beam(promising, wanted, width >> max(0, (size - _WIDE_STEPS) // 2)):
            for step in _steps(state, candidates, wanted):
                after = _taken(state, step, wanted)
                if after.cost < limit and after.lone <= _MAX_LONE:
                    same_size = by_size[size + (1 if step.extends else len(step.conditions))]
                    if after.left not in same_size or after.cost < same_size[after.left].cost:
                        same_size[after.left] = after
        progress(size, None)
    accepted, rejected = _counts(best.left, wanted)
    found = RuleList(best.rules, accepted > rejected)
    while len(found.rules) < _MAX_RULES and (
        better := _with_extra_rule(found, candidates, wanted, count)
    ):
        found = better
    return _reordered(found, wanted, count)


def _beam(states: list[_State], wanted: int, width: int) -> list[_State]:
    """Keep the best states, and the best exact ones, which a broad rule would crowd out."""
    ranked = sorted(
        states, key=lambda state: state.cost + _PER_NAT * _label_entropy(state.left, wanted)
    )
    exact = [state for state in ranked if state.is_exact]
    return list({each.left: each for each in ranked[: max(1, width)] + exact[:width]}.values())


def _with_extra_rule(
    found: RuleList, candidates: Sequence[Candidate], wanted: int, count: int
) -> RuleList | None:
    """Insert the one rule that fixes the most mistakes. Give None if none fixes several."""
    left = (1 << count) - 1
    wrong = (found.accepted ^ wanted) & left
    helpful = [each for each in candidates if (each.matched & wrong).bit_count() > _MAX_LONE]
    best, max_gain = None, _MAX_LONE
    for place, rule in enumerate(found.rules):
        for candidate in helpful:
            settled = candidate.matched & left
            plus, minus = _counts(settled, wanted)
            if (gain := (settled & wrong).bit_count() - min(plus, minus)) > max_gain:
                new = LearnedRule(plus > minus, (Condition((candidate,)),))
                rules = (*found.rules[:place], new, *found.rules[place:])
                best, max_gain = RuleList(rules, found.default), gain
        left &= ~rule.matched
    return best


def _reordered(found: RuleList, wanted: int, count: int) -> RuleList:
    """Move one rule at a time, for as long as that reduces the mistakes."""

    def mistakes(rule_list: RuleList) -> int:
        return ((rule_list.accepted ^ wanted) & ((1 << count) - 1)).bit_count()

    best = found
    for old, new in permutations(range(len(found.rules)), 2):
        rules = list(found.rules)
        rules.insert(new, rules.pop(old))
        best = min(best, RuleList(tuple(rules), found.default), key=mistakes)
    return found if best is found else _reordered(best, wanted, count)


def _counts(examples: int, wanted: int) -> tuple[int, int]:
    """Count the wanted examples and the unwanted ones."""
    count = (examples & wanted).bit_count()
    return count, examples.bit_count() - count


def _final_cost(state: _State, wanted: int) -> float:
    return state.cost + _MISTAKE * min(_counts(state.left, wanted))


def _label_entropy(examples: int, wanted: int) -> float:
    """Measure how mixed the labels are, as the log of the binomial coefficient."""
    plus, minus = _counts(examples, wanted)
    return lgamma(plus + minus + 1) - lgamma(plus + 1) - lgamma(minus + 1)


def _taken(state: _State, step: _Step, wanted: int) -> _State:
    plus, minus = _counts(step.settled, wanted)
    cost = state.cost + step.cost + _MISTAKE * min(plus, minus) + _THIN_SUPPORT / (plus + minus)
    earlier = state.rules[:-1] if step.extends else state.rules
    rules = (*earlier, LearnedRule(plus > minus, step.conditions))
    lone = state.lone + (plus + minus == 1)
    is_exact = state.is_exact and not (plus and minus)
    return _State(cost, state.left ^ step.settled, rules, lone, is_exact)


def _steps(state: _State, candidates: Sequence[Candidate], wanted: int) -> Iterator[_Step]:
    live = [each for each in candidates if each.matched & state.left]
    if state.rules:
        yield from _longer_lists(state, live, wanted)
    if len(state.rules) == _MAX_RULES:
        return
    cheapest: dict[int, Candidate] = {}
    for candidate in live:
        matched = candidate.matched & state.left
        if matched not in cheapest or candidate.kind.cost < cheapest[matched].kind.cost:
            cheapest[matched] = candidate
    cheapest.pop(state.left, None)
    mixed: list[_Step] = []
    for matched in sorted(cheapest, key=int.bit_count, reverse=True):
        candidate = cheapest[matched]
        cost = candidate.kind.cost
        for step in (
            _Step(cost, matched, (Condition((candidate,)),)),
            _Step(cost + _NEGATION, state.left ^ matched, (Condition((candidate,), True),)),
        ):
            fewer, more = sorted(_counts(step.settled, wanted))
            if 2 * fewer <= more:  # a wrong sign must not rule out an operand
                yield step
            if fewer and matched.bit_count() > 1 and len(mixed) < 2 * _MAX_PAIRED:
                mixed.append(step)
    for first, second in combinations(mixed, 2):
        both = first.settled & second.settled
        if both & wanted in (0, both) and both.bit_count() > 1:
            yield _Step(first.cost + second.cost, both, first.conditions + second.conditions)


def _longer_lists(state: _State, live: list[Candidate], wanted: int) -> Iterator[_Step]:
    accept, conditions = state.rules[-1]
    wrong = state.left & (~wanted if accept else wanted)
    for condition in conditions:
        term = condition.listed[0].kind.term
        if condition.is_negated or not term:
            continue
        others = tuple(each for each in conditions if each is not condition)
        reach = state.left & others[0].matched if others else state.left
        for candidate in live:
            if candidate.kind.term == term:
                settled = candidate.matched & reach
                if settled and not settled & wrong:
                    longer = (*others, Condition((*condition.listed, candidate)))
                    yield _Step(candidate.kind.cost - _LIST_DISCOUNT, settled, longer, True)
