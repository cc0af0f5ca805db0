"""What a reader is given: an open list, with helpers that make checked batches of its records."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import IO

from wildfilter.base.option_names import option
from wildfilter.urllists.blocks import Block, Problem, Report, chunks_of, list_blocks
from wildfilter.urllists.layout import KINDS, Layout
from wildfilter.urllists.records import Batch, Frame, Header, Parse, Record, Records
from wildfilter.urllists.validity import is_url, not_a_url


def column_hint() -> str:
    """Return the advice for a column in which a value is not a URL."""
    return f"check that the column holds whole URLs, or name another with {option('column')}"


@dataclass(frozen=True, slots=True)
class ListFile:
    stream: IO[bytes]
    source: str
    kind: str
    layout: Layout
    #: What the reader has found wrong since its last batch. The next batch takes these along.
    problems: list[Problem] = field(default_factory=list)

    def blocks(self) -> Iterator[Block]:
        return list_blocks(chunks_of(self.stream), self.source, self.problems.append)

    def report(self, line: int, message: str, *, is_error: bool = True, hint: str = "") -> None:
        self.problems.append(Problem(self.source, line, message, is_error, hint))

    def report_no_urls(self, hint: str = "", is_error: bool = True) -> None:
        hint = hint or f"name its kind with {option('input')}"
        message = f"no URL is found, with the file read as {self.kind}"
        self.report(1, message, is_error=is_error, hint=hint if is_error else "")

    def batch(
        self, records: Sequence[Record], frame: Frame | None = None, header: Header | None = None
    ) -> Batch:
        """Make a batch of records that are already parsed."""
        parse = self.checked(partial(_parsed, records))
        return Batch(self.source, self.kind, parse, header=header, frame=frame)

    def by_block(
        self,
        blocks: Iterable[Block],
        parse: Callable[[Block, Report], Records],
        frame: Frame | None = None,
    ) -> Iterator[Batch]:
        """Make a batch of each block, for the kinds whose lines can each be parsed alone."""
        for block in blocks:
            yield Batch(self.source, self.kind, self.checked(partial(parse, block)), frame=frame)

    def checked(self, parse: Parse) -> Parse:
        """Wrap a parser so that a record whose URL is not one is reported instead."""
        if self.layout.kind == "list":  # the user asked for a verdict on any text
            return parse
        hint = "write a whole URL"
        if self.layout.field:
            hint = f"check that {option('field')} numbers the URLs"
        elif self.kind != "list" and KINDS[self.kind].takes_column:
            hint = column_hint()
        return partial(only_urls, parse, self.source, hint, self.kind == "list")


def _parsed(records: Records, report: Report) -> Records:
    return records


def only_urls(parse: Parse, source: str, hint: str, is_listed: bool, report: Report) -> Records:
    """Yield the parser's records, but report those whose URL is neither empty nor a URL."""
    for record in parse(report):
        number, _, url = record
        if is_url(url) or not url:
            yield record
        else:
            report(not_a_url(source, number, url, hint, is_listed=is_listed))
