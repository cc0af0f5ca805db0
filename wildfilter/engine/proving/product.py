"""Finds a short text that some automata accept and the others reject.

This is a best-first search of their product, which runs all the automata in step. It prefers states
that are close to acceptance, so the text is short but not always the shortest.
"""

import heapq
from collections.abc import Sequence
from functools import lru_cache

from wildfilter.regexes.automaton import ACCEPTED, DEAD, Automaton, Budget, State, partition
from wildfilter.regexes.charset import NO_CONTROLS, CharSet
from wildfilter.regexes.samples import unusualness, usual_member

#: An automaton, and whether it must accept.
Goal = tuple[Automaton, bool]

_DISTANCE_WEIGHT = 3  # weight of the estimated distance left, against the length so far


class StateLimitReached(Exception):
    """Raised when the search has visited as many states as it was allowed to."""


def find_text(goals: Sequence[Goal], budget: Budget, max_states: int) -> str | None:
    """Find a non-empty text without control characters that meets every goal.

    A result of None proves that there is no such text.
    """
    hopeless = [DEAD if wanted else ACCEPTED for _, wanted in goals]
    seen: set[tuple[State, ...]] = set()
    pending = [(0, 0, "", tuple(automaton.start for automaton, _ in goals))]
    for _ in range(max_states):
        if not pending:
            return None
        _, _, text, states = heapq.heappop(pending)
        running = list(zip(goals, states, strict=True))
        if text and all(each.accepts(state) == wanted for (each, wanted), state in running):
            return text
        chars = _choices(frozenset().union(*[each.sets(state) for (each, _), state in running]))
        budget.spend(len(chars) * (1 + len(goals)))
        rows = [each.steps(state, chars) for (each, _), state in running]
        for char, *reached in zip(chars, *rows, strict=True):
            following = tuple(reached)
            if following in seen or any(map(tuple.__eq__, following, hopeless)):
                continue
            seen.add(following)
            pairs = zip(goals, following, strict=True)
            ahead = sum([each.distance(state) for (each, wanted), state in pairs if wanted])
            heapq.heappush(
                pending, (len(text) + _DISTANCE_WEIGHT * ahead, len(seen), text + char, following)
            )
    raise StateLimitReached


@lru_cache(maxsize=8192)
def _choices(sets: frozenset[CharSet]) -> str:
    """Pick one character from each class of characters that the sets cannot tell apart."""
    return "".join(sorted(map(usual_member, partition(sets, NO_CONTROLS)), key=unusualness))
