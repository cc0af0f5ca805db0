"""The URLs of many lines or rows as one column. Needs the extra `columns`."""

from collections.abc import Callable
from dataclasses import dataclass

from wildfilter.engine.matching.arrays import (
    Flags,
    Texts,
    Urls,
    flags_of,
    np,
    pc,
    pieces,
    positions_outside,
)
from wildfilter.engine.matching.columns import ColumnMatcher
from wildfilter.urllists.blocks import Block, NoUrl, Problem
from wildfilter.urllists.bulk import Bulk
from wildfilter.urllists.entries import Entries
from wildfilter.urllists.lines import listed_urls

_TAB, _LF, _CR = b"\t\n\r"
_MOST_UNUSUAL = 0.1  # of the lines; with more, reading them all one by one is quicker


@dataclass(frozen=True, slots=True)
class Column:
    """A row is usual if it is a web URL and nothing else. The list's reader reads the others."""

    texts: Texts  # of use for the usual rows only
    unusual: dict[int, str]  # the URLs that the reader found, by row
    has_url: Flags  # false for a comment, a blank line, a bad line or a null
    is_judged: Flags  # it has a URL, or is a row without one, which is rejected
    problems: list[Problem]
    lines: Texts | None = None  # of a plain list, each with its ending

    def verdicts(self, mask: ColumnMatcher, matches: Callable[[str], bool]) -> Flags:
        verdicts = mask(self.texts) & self.has_url
        verdicts[list(self.unusual)] = list(map(matches, self.unusual.values()))
        return verdicts

    def first_urls(self, wanted: Flags, most: int) -> list[str]:
        rows = np.flatnonzero(wanted)[:most].tolist()
        return [self.unusual[row] if row in self.unusual else self.texts[row] for row in rows]


def column_of(bulk: Bulk) -> Column | None:
    """None if the batches are better read one by one."""
    first = bulk.batches[0]
    if first.block is None:
        from wildfilter.urllists.parquet import Rows

        assert isinstance(first.entries, Rows)
        return first.entries.column()
    data = b"".join(batch.block.data for batch in bulk.batches if batch.block)
    return _of_lines(Block(first.source, first.block.first_line, data))


def with_unusual_rows(
    texts: Texts, is_usual: Flags, read: Callable[[int], Entries], lines: Texts | None = None
) -> Column:
    column = Column(texts, {}, is_usual.copy(), is_usual.copy(), [], lines)
    for row in np.flatnonzero(~is_usual).tolist():
        for entry in read(row):
            if isinstance(entry, NoUrl):
                column.is_judged[row] = True
            elif isinstance(entry, Problem):
                column.problems.append(entry)
            else:
                column.unusual[row] = entry[2]
                column.has_url[row] = column.is_judged[row] = True
    return column


def usual_urls(texts: Texts) -> Flags:
    """Find the rows that are surely web URLs, among those that are all printable ASCII."""
    is_usual = Urls(texts).is_web.copy()
    data, starts, ends = texts.data, texts.starts, texts.offsets[1:]
    if not len(data):
        return is_usual
    hosts = starts + len("http://") + (data.take(starts + len("http"), mode="clip") == ord("s"))
    is_usual &= (hosts < ends) & ~np.isin(data.take(hosts, mode="clip"), list(b"/?#"))
    # Few rows hold a separator, so only those are searched.
    suspects = np.zeros(len(texts), bool)
    separators = (data == ord(",")) | (data == ord(";")) | (data == ord("|"))
    suspects[texts.rows_at(np.flatnonzero(separators))] = True
    runs_on = pc.match_substring_regex(texts.where(suspects).array, "^[^/]*//[^/]*[,;|]|,http")
    is_usual[suspects] &= ~flags_of(runs_on)
    return is_usual


def _of_lines(block: Block) -> Column | None:
    """For a block that ends in a line feed."""
    data = np.frombuffer(block.data, np.uint8)
    stops = positions_outside(data, "!", "~")
    kinds = data[stops]
    if (data[stops[kinds == _CR] + 1] != _LF).any():  # a lone CR ends a line too
        return None
    line_feeds = np.flatnonzero(kinds == _LF)
    lines = Texts(data, np.append(0, stops[line_feeds] + 1))
    first_stops = np.append(0, line_feeds[:-1] + 1)
    texts = pieces(data, lines.starts, stops[first_stops])
    is_usual = np.isin(kinds[first_stops], (_TAB, _LF, _CR)) & usual_urls(texts)
    if np.count_nonzero(~is_usual) > _MOST_UNUSUAL * len(lines):
        return None

    def read(row: int) -> Entries:
        line = block.data[lines.offsets[row] : lines.offsets[row + 1]]
        return listed_urls(Block(block.source, block.first_line + row, line))

    return with_unusual_rows(texts, is_usual, read, lines)
