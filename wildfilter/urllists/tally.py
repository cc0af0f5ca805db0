"""Counts the URLs of a list by key, such as the rule that decides each."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Generic, TypeVar

from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.jobs import in_order
from wildfilter.urllists.records import Batch, Report

Key = TypeVar("Key", bound=Hashable)
_SAMPLE = 1000  # URLs
_MAX_EXAMPLES = 3


@dataclass(slots=True)
class Tally(Generic[Key]):
    total: int = 0  # of the URLs, whatever their keys
    counts: Counter[Key] = field(default_factory=Counter)
    examples: dict[Key, list[str]] = field(default_factory=dict)  # the first URLs of each key
    sample: list[str] = field(default_factory=list)  # the first URLs


def tally(
    batches: Iterable[Batch],
    keys_of: Callable[[str], Sequence[Key]],
    report: Report,
    *,
    without_url: Sequence[Key] | None = None,
    jobs: int = 1,
) -> Tally[Key]:
    """Count each URL under each of its keys, and report the lines that have no verdict.

    A row with no URL has the keys `without_url`, or is reported if there are none. With more than
    one job, `keys_of` must be picklable.
    """
    whole: Tally[Key] = Tally()
    for part, problems in in_order(partial(_tally_batch, keys_of, without_url), batches, jobs):
        whole.total += part.total
        whole.counts.update(part.counts)
        for key, examples in part.examples.items():
            whole.examples[key] = [*whole.examples.get(key, ()), *examples][:_MAX_EXAMPLES]
        whole.sample += part.sample[: _SAMPLE - len(whole.sample)]
        for problem in problems:
            report(problem)
    return whole


def _tally_batch(
    keys_of: Callable[[str], Sequence[Key]], without_url: Sequence[Key] | None, batch: Batch
) -> tuple[Tally[Key], list[Problem]]:
    part: Tally[Key] = Tally()
    problems: list[Problem] = []
    for (_, _, url), keys in batch.judged(keys_of, problems, without_url):
        part.total += 1
        for key in keys:
            part.counts[key] += 1
            if part.counts[key] <= _MAX_EXAMPLES:
                part.examples.setdefault(key, []).append(url)
        if url and len(part.sample) < _SAMPLE:
            part.sample.append(url)
    return part, problems
