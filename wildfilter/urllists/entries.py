"""What every reader of a list is told, and what it gives: batches of entries."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from wildfilter.base.errors import MatchTimeout
from wildfilter.urllists.blocks import Block, NoUrl, Problem

Result = TypeVar("Result")

#: A line's number, its text with its ending, and its URL.
Entry = tuple[int, str, str]
Entries = Iterable[Entry | Problem]
#: Is called with each problem that reading a list finds.
Report = Callable[[Problem], None]


@dataclass(frozen=True, slots=True)
class Header:
    """A table's header. If it has none, the text is empty, and numbers name the columns."""

    source: str
    line: int
    text: str
    separator: str
    names: tuple[str, ...]
    last_line: int


@dataclass(frozen=True, slots=True)
class Frame:
    """The text around a file's entries, without which a selection of them would not be valid.

    A header line is a frame with no `closing`.
    """

    opening: str
    separator: str = ""
    closing: str = ""
    declares: frozenset[str] = frozenset()  # what the entries rely on, such as XML namespaces


@dataclass(frozen=True, slots=True)
class Batch:
    """A group of entries from one file. It can be pickled, so a worker process can parse them."""

    source: str
    entries: Callable[[], Entries]
    header: Header | None = None  # of a table
    frame: Frame | None = None
    block: Block | None = None  # of a plain list only: the bytes that `entries` reads
    kind: str = "list"

    def records(self, report: Report) -> Iterator[Entry]:
        """Yield the line number, text and URL of each record that has one. Report the others."""
        for entry in self.entries():
            if isinstance(entry, Problem):
                report(entry)
            else:
                yield entry

    def judged(
        self,
        judge: Callable[[str], Result],
        problems: list[Problem],
        rejected: Result | None = None,
    ) -> Iterator[tuple[Entry, Result]]:
        """Yield each entry with `judge(url)`. Bad lines and time-outs are added to `problems`.

        A row with no URL gets the result `rejected`. If none is given, it is a problem too.
        """
        for entry in self.entries():
            if isinstance(entry, Problem):
                if isinstance(entry, NoUrl) and rejected is not None:
                    yield (entry.line, entry.text, ""), rejected
                else:
                    problems.append(entry)
                continue
            try:
                yield entry, judge(entry[2])
            except MatchTimeout as error:
                problems.append(Problem(self.source, entry[0], str(error)))
