"""Checks a filter against lines of +URL, which it must accept, and -URL, which it must reject."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from wildfilter.api.filter import Filter
from wildfilter.base.errors import MatchTimeout
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.records import Batch, Report


@dataclass(frozen=True, slots=True)
class Failure:
    """A line whose URL got the other verdict. `expected` is "accepted" or "rejected"."""

    source: str
    line: int
    url: str
    expected: str
    reason: str


@dataclass(frozen=True, slots=True)
class ExpectationCheck:
    """How many lines held, and those that did not."""

    passed: int
    failures: tuple[Failure, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"passed": self.passed, "failures": [asdict(each) for each in self.failures]}


def check_expectations(scope: Filter, batches: Iterable[Batch], report: Report) -> ExpectationCheck:
    """Compare each line's sign with the filter's verdict on its URL."""
    passed, failures = 0, []
    lines = ((batch.source, *record) for batch in batches for record in batch.records(report))
    for source, number, text, url in lines:
        must_accept = text.lstrip().startswith("+")
        try:
            if scope.matches(url) == must_accept:
                passed += 1
            else:
                expected = "accepted" if must_accept else "rejected"
                failures.append(Failure(source, number, url, expected, scope.explain(url).reason))
        except MatchTimeout as error:
            report(Problem(source, number, str(error)))
    return ExpectationCheck(passed, tuple(failures))
