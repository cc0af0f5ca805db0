"""Checks a filter against lines of +URL, which it must accept, and -URL, which it must reject."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from wildfilter.api.filter import Filter
from wildfilter.api.url_lists import input_files, raise_if_error, read_files
from wildfilter.base.errors import MatchTimeout, WildfilterError
from wildfilter.base.source import printable
from wildfilter.urllists.blocks import Problem
from wildfilter.urllists.layout import Layout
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
    """How many lines held, and those that did not.

    Each of the `failures` has `source`, `line`, `url`, `expected` and `reason`.
    """

    passed: int
    failures: tuple[Failure, ...]

    def to_dict(self) -> dict[str, Any]:
        """Return what `test --json` prints."""
        return {"passed": self.passed, "failures": [asdict(each) for each in self.failures]}


def check_expectations(scope: Filter, path: str | os.PathLike[str]) -> ExpectationCheck:
    """Check a file's lines of +URL, which must be accepted, and -URL, which must be rejected.

    Raises WildfilterError for a bad line, and for a file that has nothing to check.
    """
    batches = read_files(input_files([os.fspath(path)]), Layout(is_signed=True))
    check = expectations_on(scope, batches, raise_if_error)
    if not (check.passed or check.failures):
        raise WildfilterError(printable(f"nothing to check: no +URL or -URL line in {path}"))
    return check


def expectations_on(scope: Filter, batches: Iterable[Batch], report: Report) -> ExpectationCheck:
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
