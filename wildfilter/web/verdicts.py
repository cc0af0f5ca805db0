"""Gives the verdict on every URL of a list, with its cause."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import compress, islice, repeat
from typing import NamedTuple

from wildfilter.base.errors import MatchTimeout
from wildfilter.engine.explaining.decider import Decision, compile_decider
from wildfilter.engine.matching.compiler import compile_normaliser
from wildfilter.model.nodes import And, FirstMatch, Named, Node
from wildfilter.model.normaliser import Malformed, Normalised, normalisers_in
from wildfilter.web.texts import TextRange, place_of

_MAX_TIMEOUTS = 3
_MAX_SECONDS = 60


class RowCause(NamedTuple):
    """What decides some URLs. `accepted` is None if they have no verdict."""

    label: str
    accepted: bool | None
    place: TextRange | None = None

    @property
    def id(self) -> str:
        """A name that outlasts edits elsewhere in the filter."""
        return f"{self.label} {self.place and self.place[:3]}"


@dataclass(frozen=True, slots=True)
class ListVerdicts:
    """The verdict and cause of each URL in a list."""

    subjects: Sequence[str]  # each URL as the filter sees it
    causes: list[RowCause]  # each one once
    numbers: list[int]  # for each URL, the index of its cause
    accepted: list[bool | None]  # for each URL
    passed: dict[RowCause, list[int]]  # in a chain: the accepted URLs that each rule let through


def judged(node: Node, urls: Sequence[str]) -> ListVerdicts:
    """Judge each URL, within the page's time limit."""
    number_of: dict[RowCause, int] = {}
    found = islice(_causes(node, urls), len(urls))
    numbers = [number_of.setdefault(cause, len(number_of)) for cause in found]
    causes = list(number_of)
    accepted = [causes[number].accepted for number in numbers]
    subjects = _subjects(node, urls, accepted)
    passed = _passed(_chained_lists(node, urls, subjects), accepted)
    return ListVerdicts(subjects, causes, numbers, accepted, passed)


def _cause_of(decision: Decision) -> RowCause:
    return RowCause(decision.cause, decision.accepted, place_of(decision.span))


def _causes(node: Node, urls: Sequence[str]) -> Iterator[RowCause]:
    """Yield each URL's cause. Once that has taken too long, yield "not tried" without end."""
    decide = compile_decider(node)
    cause_of = cache(_cause_of)
    timeouts, deadline = 0, time.monotonic() + _MAX_SECONDS
    reason = f"the list took more than {_MAX_SECONDS} s"
    for url in urls:
        if time.monotonic() > deadline:
            break
        try:
            yield cause_of(decide(url))
        except MatchTimeout as error:
            yield RowCause(f"no verdict: {error}", None)
            timeouts += 1
            if timeouts == _MAX_TIMEOUTS:
                reason = f"a regex ran out of time on {timeouts} earlier URLs"
                break
    yield from repeat(RowCause(f"not tried, because {reason}", None))


def _chained_lists(
    node: Node, urls: Sequence[str], subjects: Sequence[str], is_chained: bool = False
) -> Iterator[tuple[FirstMatch, Sequence[str]]]:
    """Yield each rule list that is one of a chain, with the URLs as it sees them."""
    match node:
        case Normalised(_, child):
            yield from _chained_lists(child, subjects, subjects, is_chained)
        case Named(_, child):
            yield from _chained_lists(child, urls, subjects, is_chained)
        case And(children):
            for child in children:
                yield from _chained_lists(child, urls, subjects, is_chained=True)
        case FirstMatch() if is_chained:
            yield node, urls


def _passed(
    lists: Iterator[tuple[FirstMatch, Sequence[str]]], accepted: list[bool | None]
) -> dict[RowCause, list[int]]:
    """Find the rule that let each accepted URL through each list. None of them decides alone."""
    passed: dict[RowCause, list[int]] = defaultdict(list)
    cause_of = cache(_cause_of)
    for rules, urls in lists:
        decide = compile_decider(rules)
        for at in compress(range(len(urls)), accepted):
            with suppress(MatchTimeout):  # the URL has its verdict, and only a count is short
                passed[cause_of(decide(urls[at]))].append(at)
    return {cause: indexes for cause, indexes in passed.items() if cause.place}


def _subjects(node: Node, urls: Sequence[str], accepted: list[bool | None]) -> Sequence[str]:
    """Normalise each URL that has a verdict and a normal form. Leave the others as they are."""
    if not (normalisers := normalisers_in(node)):
        return urls
    normalise, subjects = compile_normaliser(normalisers[0]), list(urls)
    for at, verdict in enumerate(accepted):
        if verdict is not None:
            with suppress(Malformed, MatchTimeout):
                subjects[at] = normalise(urls[at])
    return subjects
