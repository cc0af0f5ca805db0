"""Finds the HTTP status of each URL, in the kinds of list that have one."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from operator import itemgetter

from wildfilter.urllists.blocks import Block
from wildfilter.urllists.readers.log_lines import FETCHES
from wildfilter.urllists.records import Batch, Header, Record

#: A URL, and the HTTP status that it was answered with, or 0 if that is unknown.
Fetch = tuple[str, int]

_STATUS = r"([1-5]\d\d)"
_NAME = r"(?:(?:http|fetch|response)[ _-]?)?status(?:[ _-]?code)?"
is_status_column = re.compile(_NAME, re.IGNORECASE).fullmatch
_IN_JSON = rf'(?i)"{_NAME}"\s*:\s*"?{_STATUS}\b'
_IN_INDEX = rf"{_IN_JSON}|^\S+ \d+ \S+ \S+ {_STATUS} "
#: A pattern's last group to match is the status.
_IN_RECORD = {
    "heritrix-log": rf"^\s*\S+\s+{_STATUS}\s",
    "httrack-log": rf"^(?:[^\t]*\t){{3}}{_STATUS}\t",
    "scrapy-log": rf"\bCrawled \({_STATUS}\)",
    "cdx": _IN_INDEX,
    "cdxj": _IN_INDEX,
    "json": _IN_JSON,
    "jsonl": _IN_JSON,
    "nutch-dump": rf"\bnutch\.protocol\.code(?:=|: ){_STATUS}\b",
    "text": rf"(?i)\s{_NAME}[ =:]+{_STATUS}\b",
}
_WGET_ANSWER = re.compile(rf"HTTP.*(?:\.\.\.|…) ?{_STATUS}\b|^[\d :-]+ [^\d\s]+ {_STATUS}: ")
_WGET_SAVED = re.compile(r"\d URL ?:")


def fetches_of(batch: Batch, records: Iterable[Record]) -> Iterator[Fetch]:
    """Give the URL and the status of each of these records of the batch."""
    if batch.kind == "wget-log" and batch.log is not None:
        answers = _wget_answers(batch.log)
        return ((url, answers.get(number, 0)) for number, _, url in records)
    if batch.rows is not None and batch.rows.statuses is not None:
        cells, first = batch.rows.statuses.to_pylist(), batch.rows.first_row
        return ((url, status_in(cells[row - first])) for row, _, url in records)
    if batch.header is not None:
        read = _column_reader(batch.header)
    else:
        read = _reader(_IN_RECORD[batch.kind]) if batch.kind in _IN_RECORD else None
    if read is None:
        return zip(map(itemgetter(2), records), repeat(0))
    return ((url, read(text)) for _, text, url in records)


def status_in(value: object) -> int:
    """Read a cell as a status, or as 0. A column with gaps holds floats such as 404.0."""
    if isinstance(value, int):
        return value if 100 <= value < 600 else 0
    found = re.match(rf"{_STATUS}\b", str(value).strip())
    return int(found[1]) if found else 0


def _reader(pattern: str) -> Callable[[str], int]:
    search = re.compile(pattern).search
    return lambda text: int(found[found.lastindex or 0]) if (found := search(text)) else 0


def _column_reader(header: Header) -> Callable[[str], int] | None:
    named = (at for at, name in enumerate(header.names) if is_status_column(name))
    if (at := next(named, None)) is None:
        return None

    def read(text: str) -> int:
        cells = text.split(header.separator)
        if '"' in text:
            row = " ".join(text.splitlines())
            cells = next(csv.reader([row], delimiter=header.separator, skipinitialspace=True))
        return status_in(cells[at]) if at < len(cells) else 0

    return read


def _wget_answers(block: Block) -> dict[int, int]:
    """Give the status for each line that logs a fetch. Wget writes it some lines further on."""
    answers, fetch = {}, 0
    for number, line in block.lines():
        if FETCHES["wget-log"].search(line):
            fetch = number
            if _WGET_SAVED.search(line):  # with --no-verbose, a success takes one line
                answers[fetch] = 200
        elif found := _WGET_ANSWER.search(line):
            answers[fetch] = int(found[found.lastindex or 0])
    return answers
