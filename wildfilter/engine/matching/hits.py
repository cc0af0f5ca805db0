"""Finds the rules and operands that a URL hits, and measures how long each takes to run.

A rule is hit when it is the first of its list to match. Any other operand is hit when it matches.
"""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import Span
from wildfilter.engine.matching.compiler import (
    compile_all,
    compile_choice,
    compile_matcher,
    through_normaliser,
)
from wildfilter.engine.matching.search import regex_search
from wildfilter.model.nodes import URL, FirstMatch, Node, Operand, Regex, children_of, operands_in
from wildfilter.model.normaliser import Normalised, drop_cause

_MAX_TIMED = 2000  # tests
_TIMED_SEARCHES = 200_000
_SECONDS_PER_TEST = 0.5


class Target(NamedTuple):
    """What a URL can hit: a rule, an operand outside rule lists, or a default (with no test)."""

    span: Span
    test: Node | None


def targets_of(node: Node) -> list[Target]:
    """List the filter's targets in source order."""
    targets = []
    for unit in _units(node):
        if isinstance(unit, FirstMatch):
            targets += [Target(rule.span, rule.when) for rule in unit.rules]
            targets.append(Target(unit.span, None))
        elif isinstance(unit, Normalised):
            targets += [*targets_of(unit.child), Target(drop_cause(unit), None)]
        else:
            targets.append(Target(unit.span, unit))
    return targets


def compile_hits(node: Node, start: int = 0) -> Callable[[str], list[int]]:
    """Compile a function that gives the targets that a URL hits, numbered from `start`."""
    operands: dict[int, Operand] = {}
    finders = []
    for unit in _units(node):
        stop = start + len(targets_of(unit))
        if isinstance(unit, Operand):
            operands[start] = unit
        else:
            finders.append(_compile_unit(unit, start, default=stop - 1))
        start = stop
    if operands:
        numbers, matching = list(operands), compile_all(list(operands.values()))
        finders.append(lambda url: [numbers[at] for at in matching(url)])
    return lambda url: [number for find in finders for number in find(url)]


def _compile_unit(
    unit: FirstMatch | Normalised, start: int, default: int
) -> Callable[[str], list[int]]:
    if isinstance(unit, FirstMatch):
        return compile_choice(children_of(unit), lambda n: [start + n - 1 if n else default])
    return through_normaliser(unit, compile_hits(unit.child, start), [default])


def _units(node: Node) -> Iterator[Operand | FirstMatch | Normalised]:
    if isinstance(node, Operand | FirstMatch) or (
        isinstance(node, Normalised) and node.normaliser.steps
    ):
        yield node
    else:
        for child in children_of(node):
            yield from _units(child)


def seconds_per_url(targets: Sequence[Target], sample: Sequence[str]) -> dict[int, float]:
    """Time each written test alone, by its number. If there are too many, prefer regexes."""
    tests = [(at, test) for at, (span, test) in enumerate(targets) if test and span.is_written]
    tests.sort(key=lambda pair: not any(isinstance(o.test, Regex) for o in operands_in(pair[1])))
    del tests[_MAX_TIMED:]
    sample = sample[: _TIMED_SEARCHES // max(1, len(tests))]
    return {at: _timed(test, sample) for at, test in tests} if sample else {}


def _timed(test: Node, sample: Sequence[str]) -> float:
    """Return the mean time of a test. A regex runs as written, as a crawler would run it."""
    check: Callable[[str], object]
    if isinstance(test, Operand) and isinstance(test.test, Regex) and test.view == URL:
        check = regex_search(test.test.tree, test.span)
    else:
        check = compile_matcher(test)
    spent = []
    for url in [sample[0], *sample]:  # the first call compiles, and is not counted
        start = time.process_time()
        with suppress(MatchTimeout):  # only the time matters here, not the verdict
            check(url)
        spent.append(time.process_time() - start)
        if spent[-1] > _SECONDS_PER_TEST and len(spent) > 1:
            break
    return sum(spent[1:]) / len(spent[1:])
