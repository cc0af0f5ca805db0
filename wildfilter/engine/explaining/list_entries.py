"""Finds the entry of a list of sites that decides a URL, and where that entry was written."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from wildfilter.base.source import BOM, Source, Span, excerpt
from wildfilter.model import urls
from wildfilter.model.blocklists.list_lines import (
    LineKind,
    blocks,
    is_csv,
    line_at,
    lines_of,
    read_line,
)
from wildfilter.model.blocklists.site_list import Hit, as_site_list, spellings
from wildfilter.model.nodes import Operand, Origin

_SHORT = 60  # an operand of this length is quoted whole, so its entry is in plain sight
_MAX_SEARCHES = 20  # after so many, it is quicker to index every entry

#: An item of the term, or a file and the offset of a line in it.
_Position = Span | tuple[Source, int]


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
        self._searches = 0

    def locate(self, hit: Hit) -> ListEntry | None:
        """Return the first item or line that has the entry."""
        self._searches += 1
        is_indexed = self._searches > _MAX_SEARCHES
        match self._index.get(hit) if is_indexed else self._search(hit):
            case Span() as item:
                return ListEntry(item.text, item.source.name, item.line)
            case source, offset:
                whole = source.line(source.position(offset)[0]) if is_indexed else None
                line = whole or line_at(source, offset)
                text = line.text.removeprefix(BOM).replace("\t#", " #").partition(" #")[0]
                return ListEntry(text.strip(), source.name, line.line)
        return None

    def _search(self, hit: Hit) -> _Position | None:
        (name, _), _ = hit
        text = urls.punycode(name.partition("/")[0])  # a range may be written with a netmask
        return next((at for each, at in _written(self._origins, text) if each == hit), None)

    @cached_property
    def _index(self) -> dict[Hit, _Position]:
        return dict(reversed([*_written(self._origins, "")]))


def entry_for(operand: Operand, url: str) -> tuple[ListEntry | None, str]:
    """Return the entry that matched, or the exception that overrode it, and a remark on it."""
    if not (sites := as_site_list(operand.test)):
        return None, ""
    has_file = any(isinstance(origin, Source) for origin in sites.origins)
    is_a_list = has_file or len(sites.origins) > 1
    if not is_a_list or not (hit := sites.hit(url)):
        return None, ""
    found = EntryLocator(sites.origins).locate(hit)
    if found is None or (not has_file and len(operand.span.text) <= _SHORT):
        return found, ""
    _, is_exception = hit
    noun = "the exception" if is_exception else "the entry"
    place = f"line {found.line} of {excerpt(found.source, 200)}"
    return found, f"by {noun} {excerpt(found.text, 60)}, {place}"


def _written(origins: Iterable[Origin], wanted: str) -> Iterator[tuple[Hit, _Position]]:
    """Yield entries with their positions, skipping lines that cannot hold the wanted text."""
    for origin in origins:
        if isinstance(origin, Source):
            yield from _in_file(origin, wanted)
        else:
            item, entry = origin
            yield from (((each, False), item) for each in spellings(entry))


def _in_file(source: Source, wanted: str) -> Iterator[tuple[Hit, _Position]]:
    """Yield a file's entries. Lines that may be element hiding, and so unused, come last."""

    def may_hold(text: str) -> bool:
        return not text.isascii() or wanted in text.lower()

    in_csv = is_csv(source)
    doubtful: list[tuple[Hit, _Position]] = []
    for start, block in blocks(source.text):
        for offset, text in lines_of(block, start) if may_hold(block) else ():
            kind, entries = read_line(text, in_csv) if may_hold(text) else (LineKind.BLANK, ())
            found = [((entry, kind is LineKind.EXCEPTION), (source, offset)) for entry in entries]
            if kind is LineKind.NAME_OR_HIDING:
                doubtful += found
            else:
                yield from found
    yield from doubtful
