"""Finds the entry of a list of sites that decides a URL, and where that entry was written."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, repeat

from wildfilter.base.source import BOM, Source, Span
from wildfilter.model import urls
from wildfilter.model.blocklists.list_lines import (
    LineKind,
    Run,
    blocks,
    is_csv,
    line_at,
    lines_of,
    read_line,
    runs_and_lines,
)
from wildfilter.model.blocklists.site_list import Hit, spellings
from wildfilter.model.nodes import Origin

# Long files are searched, until so many searches show that indexing every entry is quicker.
_MAX_SEARCHES = 20
_LONG = 2**20  # characters

#: An item of the term; or a file, an offset in it, and how many lines further down the entry is.
_Position = Span | tuple[Source, int, int]
_Found = Iterable[tuple[Hit, _Position]]


@dataclass(frozen=True, slots=True)
class ListEntry:
    """An entry of a list as it was written: an item of the term, or a line of a file."""

    text: str
    source: str
    line: int


class EntryLocator:
    """Finds where a term's entries were written, by reading again: lists keep no line numbers."""

    def __init__(self, origins: tuple[Origin, ...]) -> None:
        self._origins = origins
        size = sum(len(each.text) for each in origins if isinstance(each, Source))
        self._searches_left = _MAX_SEARCHES if size > _LONG else 0

    def locate(self, hit: Hit) -> ListEntry | None:
        """Return the first item or line that has the entry."""
        is_indexed = self._searches_left <= 0
        self._searches_left -= 1
        position = self._index.get(hit) if is_indexed else self._search(hit)
        if position is None:
            return None
        if isinstance(position, Span):
            return ListEntry(position.text, position.source.name, position.line)
        source, offset, below = position
        if is_indexed:
            number = source.position(offset)[0] + below
            text = source.line(number).text
        else:
            line = line_at(source, offset)
            number, text = line.line, line.text
        text = text.removeprefix(BOM).replace("\t#", " #").partition(" #")[0]
        return ListEntry(text.strip(), source.name, number)

    def _search(self, hit: Hit) -> _Position | None:
        (name, _), _ = hit
        text = urls.punycode(name.partition("/")[0])  # a range may be written with a netmask
        return next((at for each, at in self._written(text) if each == hit), None)

    @cached_property
    def _index(self) -> dict[Hit, _Position]:
        return dict(reversed([*self._written("")]))

    def _written(self, wanted: str) -> _Found:
        """Give entries with their positions, skipping lines that cannot hold the wanted text."""
        return chain.from_iterable(
            chain.from_iterable(_in_file(origin, wanted))
            if isinstance(origin, Source)
            else [((each, False), origin[0]) for each in spellings(origin[1])]
            for origin in self._origins
        )


def _in_file(source: Source, wanted: str) -> Iterator[_Found]:
    """Yield a file's entries. Lines that may be element hiding, and so unused, come last."""
    in_csv = is_csv(source)
    doubtful: list[tuple[Hit, _Position]] = []
    for offset, part in _lines_with(source.text, wanted) if wanted else runs_and_lines(source.text):
        if isinstance(part, Run):
            yield from _in_run(source, offset, part)
            continue
        kind, entries = read_line(part, in_csv)
        found = [((entry, kind is LineKind.EXCEPTION), (source, offset, 0)) for entry in entries]
        if kind is LineKind.NAME_OR_HIDING:
            doubtful += found
        else:
            yield found
    yield doubtful


def _in_run(source: Source, offset: int, run: Run) -> Iterator[_Found]:
    while source.text[offset] in "\r\n":  # a run may start with blank lines
        offset += 1
    names = run.names.decode().split()
    hits = zip(zip(names, repeat("")), repeat(False))
    yield zip(hits, zip(repeat(source), repeat(offset), count()), strict=False)
    for below, name in enumerate(names):
        if "xn--" in name:
            yield [((each, False), (source, offset, below)) for each in spellings((name, ""))]


def _lines_with(text: str, wanted: str) -> Iterator[tuple[int, str]]:
    """Yield the lines that may hold the wanted name, with their offsets."""

    def may_hold(part: str) -> bool:
        return not part.isascii() or wanted in part.lower()

    for start, block in blocks(text):
        if may_hold(block):
            yield from (line for line in lines_of(block, start) if may_hold(line[1]))
