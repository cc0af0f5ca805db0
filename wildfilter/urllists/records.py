"""What every reader of a list gives: batches of records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeVar

from wildfilter.base.errors import MatchTimeout
from wildfilter.urllists.blocks import Block, Problem, Report

__all__ = ["Batch", "Frame", "Header", "Parse", "Record", "Records", "Report", "Rows"]

Result = TypeVar("Result")
_NO_URL = "the row has no URL"

#: A record's first line number, its text with the line ending, and its URL, which may be empty.
#: It is a plain tuple, since making a named one costs as much as judging the URL.
Record = tuple[int, str, str]
Records = Iterable[Record]
Parse = Callable[[Report], Records]


@dataclass(frozen=True, slots=True)
class Header:
    """A table's header. If it has none, the text is empty, and numbers name the columns."""

    source: str
    text: str
    separator: str
    names: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Frame:
    """The text around a file's records, without which a selection of them would not be valid.

    A header line is a frame with no `closing`.
    """

    opening: str
    separator: str = ""
    closing: str = ""
    declares: frozenset[str] = frozenset()  # what the records rely on, such as XML namespaces


@dataclass(frozen=True, slots=True)
class Rows:
    """The URLs of some rows of Parquet, as an Arrow array of large strings."""

    first_row: int
    urls: Any
    parse_row: Callable[[int, Report], Records]  # takes an index into `urls`
    statuses: Any = None  # the column of HTTP statuses, if there is one


@dataclass(frozen=True, slots=True)
class Batch:
    """A group of records from one file. It can be pickled, so a worker process can parse them."""

    source: str
    kind: str
    parse: Parse
    problems: Sequence[Problem] = ()  # found while the file was split into batches
    header: Header | None = None  # of a table
    frame: Frame | None = None
    block: Block | None = None  # of a plain list: the bytes that `parse` reads
    rows: Rows | None = None  # of Parquet
    log: Block | None = None  # of a log: all its lines, since a status may have its own

    def records(self, report: Report) -> Iterator[Record]:
        """Yield each record that has a URL, and then report the others."""
        problems = list(self.problems)
        for record in self.parse(problems.append):
            if record[2]:
                yield record
            else:
                problems.append(Problem(self.source, record[0], _NO_URL, is_error=False))
        for problem in sorted(problems, key=attrgetter("line")):
            report(problem)

    def judged(
        self,
        judge: Callable[[str], Result],
        problems: list[Problem],
        rejected: Result | None = None,
    ) -> Iterator[tuple[Record, Result]]:
        """Yield each record with `judge(url)`. Then add bad lines and time-outs to `problems`.

        A row with no URL gets the result `rejected`. If none is given, it is a problem too.
        """
        found = list(self.problems)
        for record in self.parse(found.append):
            number, _, url = record
            try:
                if url:
                    yield record, judge(url)
                elif rejected is not None:
                    yield record, rejected
                else:
                    found.append(Problem(self.source, number, _NO_URL, is_error=False))
            except MatchTimeout as error:
                found.append(Problem(self.source, number, str(error)))
        problems += sorted(found, key=attrgetter("line"))
