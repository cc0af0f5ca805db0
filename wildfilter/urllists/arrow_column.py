"""The URLs of many lines or rows as one column. Needs the extra `columns`."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from wildfilter.engine.matching.arrow import arrays
from wildfilter.engine.matching.arrow.arrays import Flags, Texts, Urls, np
from wildfilter.engine.matching.arrow.matcher import ColumnMatcher
from wildfilter.urllists.blocks import Block, Problem
from wildfilter.urllists.bulk import Bulk
from wildfilter.urllists.readers.lines import listed_urls
from wildfilter.urllists.records import Batch, Records, Report

_TAB, _LF, _CR = b"\t\n\r"
_MAX_UNUSUAL = 0.1  # of the lines; with more, reading them all one by one is quicker
_PLAIN_ORIGIN = r"^https?://[\w-]+(?:\.[\w-]+)*\.?(?::\d+)?(?:[?#]|$)"


@dataclass(frozen=True, slots=True)
class UrlColumn:
    """A row is usual if it is a web URL and nothing else. The list's reader reads the others."""

    urls: Urls  # of use for the usual rows only
    unusual: dict[int, str]  # the URLs that the reader found, by row
    has_url: Flags  # false for a comment, a blank line, a bad line or a null
    is_judged: Flags  # it has a URL, or is a row without one, which is rejected
    problems: list[Problem]
    lines: Texts | None = None  # of a plain list, each with its ending

    def verdicts(self, mask: ColumnMatcher, matches: Callable[[str], bool]) -> Flags:
        verdicts = mask(self.urls) & self.has_url
        verdicts[list(self.unusual)] = list(map(matches, self.unusual.values()))
        return verdicts

    def signed_lines(self, accepted: Flags) -> bytes:
        """Give the judged lines of a plain list, each after + or -."""
        assert self.lines
        lines = self.lines.where(self.is_judged)
        signs = np.where(accepted[self.is_judged], ord("+"), ord("-"))
        return np.insert(lines.data, lines.starts, signs).tobytes()


def column_of(bulk: Bulk) -> UrlColumn | None:
    """Make one column of the batches, or give None if they are better read one by one."""
    first = bulk.batches[0]
    if first.block is None:
        return column_of_rows(first)
    data = b"".join(batch.block.data for batch in bulk.batches if batch.block)
    return _of_lines(replace(first.block, data=data))


def column_of_rows(batch: Batch) -> UrlColumn:
    """Make a column of a batch from Parquet."""
    assert batch.rows
    texts, is_null = arrays.texts_of(batch.rows.urls), arrays.flags_of(batch.rows.urls.is_null())
    urls = Urls(texts)
    is_usual = _usual_urls(urls) | is_null
    is_usual[texts.rows_at(arrays.positions_outside(texts.data, "!", "~"))] = False
    column = _with_unusual_rows(urls, is_usual, batch.rows.parse_row)
    column.has_url[is_null] = False
    return column


def _with_unusual_rows(
    urls: Urls,
    is_usual: Flags,
    parse_row: Callable[[int, Report], Records],
    lines: Texts | None = None,
) -> UrlColumn:
    column = UrlColumn(urls, {}, is_usual.copy(), is_usual.copy(), [], lines)
    for row in np.flatnonzero(~is_usual).tolist():
        for _, _, url in parse_row(row, column.problems.append):
            column.is_judged[row] = True
            if url:
                column.unusual[row], column.has_url[row] = url, True
    return column


def _usual_urls(urls: Urls) -> Flags:
    """Find the rows that are surely web URLs, among those that are all printable ASCII."""
    texts, (origins, indexes) = urls.rows, urls.origins
    is_usual = _plain_origins(origins).take(indexes)
    commas = arrays.positions_of(texts.data, ",")
    suspects = np.zeros(len(texts), bool)
    suspects[texts.rows_at(commas[texts.data.take(commas + 1, mode="clip") == ord("h")])] = True
    is_usual[suspects] &= ~texts.where(suspects).search(",http")
    return is_usual


def _plain_origins(origins: Texts) -> Flags:
    """Do what a search for `_PLAIN_ORIGIN` does. That is slow, so it skips scheme-and-name rows."""
    data, is_https = origins.data, origins.start_with("https://")
    hosts = origins.starts + len("http://") + is_https
    is_plain = (is_https | origins.start_with("http://")) & (hosts < origins.ends)
    is_letter = (data | np.uint8(0x20)) - np.uint8(ord("a")) < 26
    is_expected = is_letter | (data - np.uint8(ord("0")) < 10) | (data == ord("-"))
    is_expected[1:] |= (data[1:] == ord(".")) & is_expected[:-1]
    is_expected[hosts[is_plain, None] - (1, 2, 3)] = True  # the `://`
    is_plain[origins.rows_at(np.flatnonzero(~is_expected))] = False
    is_plain[~is_plain] = origins.where(~is_plain).search(_PLAIN_ORIGIN)
    return is_plain


def _of_lines(block: Block) -> UrlColumn | None:
    """Make a column of a block that ends in a line feed."""
    data = np.frombuffer(block.data, np.uint8)
    stops = arrays.positions_outside(data, "!", "~")
    kinds = data[stops]
    if (data[stops[kinds == _CR] + 1] != _LF).any():  # a lone CR ends a line too
        return None
    line_feeds = np.flatnonzero(kinds == _LF)
    lines = Texts(data, np.append(0, stops[line_feeds] + 1))
    first_stops = np.append(0, line_feeds[:-1] + 1)
    urls = Urls(lines, stops[first_stops])
    enders = kinds[first_stops]
    is_usual = ((enders == _LF) | (enders == _CR) | (enders == _TAB)) & _usual_urls(urls)
    if np.count_nonzero(~is_usual) > _MAX_UNUSUAL * len(lines):
        return None

    def parse_row(row: int, report: Report) -> Records:
        line = block.data[lines.offsets[row] : lines.offsets[row + 1]]
        return listed_urls(Block(block.source, block.first_line + row, line), report)

    return _with_unusual_rows(urls, is_usual, parse_row, lines)
