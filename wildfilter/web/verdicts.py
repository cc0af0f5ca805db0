"""The verdict on every URL of a list, with its cause. Nothing here explains a URL."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from wildfilter.base.errors import MatchTimeout
from wildfilter.engine.explaining.decider import Decider, Decision, compile_decider
from wildfilter.engine.matching.compiler import compile_normaliser
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Malformed, normalisers_in
from wildfilter.web.texts import Place, place_of

_MOST_TIMEOUTS = 3
_MOST_SECONDS = 60


class Cause(NamedTuple):
    """What decides some URLs. `accepted` is None if they have no verdict."""

    label: str
    accepted: bool | None
    place: Place | None = None


@dataclass(frozen=True, slots=True)
class Verdicts:
    subjects: Sequence[str]  # each URL as the filter sees it
    causes: list[Cause]  # each one once
    numbers: list[int]  # for each URL, the index of its cause
    accepted: list[bool | None]  # for each URL


def judged(node: Node, urls: Sequence[str]) -> Verdicts:
    results = _in_time(compile_decider(node), urls)
    # The decider has one object for each rule or operand, even where two of them read the same.
    identities = list(map(id, results))
    examples = dict(zip(identities, range(len(results)), strict=True))
    causes: dict[Cause, int] = {}
    number_of = {
        identity: causes.setdefault(_cause_of(results[at]), len(causes))
        for identity, at in examples.items()
    }
    numbers = [number_of[identity] for identity in identities]
    accepted = [result.accepted for result in results]
    return Verdicts(_subjects(node, urls, accepted), list(causes), numbers, accepted)


def _subjects(node: Node, urls: Sequence[str], accepted: list[bool | None]) -> Sequence[str]:
    """The normalised form of each URL that has one, and has a verdict. The others as they are."""
    if not (normalisers := normalisers_in(node)):
        return urls
    normalise, subjects = compile_normaliser(normalisers[0]), list(urls)
    for at, verdict in enumerate(accepted):
        if verdict is not None:
            with suppress(Malformed, MatchTimeout):
                subjects[at] = normalise(urls[at])
    return subjects


def _cause_of(result: Decision | Cause) -> Cause:
    if isinstance(result, Cause):
        return result
    return Cause(result.cause, result.accepted, place_of(result.span))


def _in_time(decide: Decider, urls: Sequence[str]) -> list[Decision | Cause]:
    """The result for each URL. When that would take too long, the rest are left undecided."""
    results: list[Decision | Cause] = []
    timeouts, deadline = 0, time.monotonic() + _MOST_SECONDS
    reason = f"the list took more than {_MOST_SECONDS} s"
    for url in urls:
        if time.monotonic() > deadline:
            break
        try:
            results.append(decide(url))
        except MatchTimeout as error:
            results.append(Cause(f"no verdict: {error}", None))
            timeouts += 1
            if timeouts == _MOST_TIMEOUTS:
                reason = f"a regex ran out of time on {timeouts} earlier URLs"
                break
    untried = Cause(f"not tried, because {reason}", None)
    return results + [untried] * (len(urls) - len(results))
