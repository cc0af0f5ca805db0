"""Judges the columns that callers hold, which may have nulls, chunks and any string layout."""

from collections.abc import Sequence
from typing import Any

from wildfilter.engine.matching.arrow import arrays
from wildfilter.engine.matching.arrow.arrays import Flags, Urls, np, pa
from wildfilter.engine.matching.arrow.matcher import compile_columns
from wildfilter.engine.matching.compiler import Matcher
from wildfilter.model.nodes import Node

_SLICE = 2**18  # rows that are judged at once, which bounds the working memory


class Masks:
    """One filter's verdicts on columns. A null gives False."""

    def __init__(self, node: Node, matches: Matcher) -> None:
        self._match = compile_columns(node, matches)

    def of_strings(self, values: Sequence[str | None]) -> Flags:
        try:
            return self.of_arrow(pa.array(values, pa.large_string()))
        except UnicodeEncodeError:  # Arrow's strings cannot hold a lone surrogate, but `Texts` can
            verdicts = np.fromiter((each is not None for each in values), bool, len(values))
            urls = [each for each in values if each is not None]
            verdicts[verdicts.copy()] = self._match(Urls(arrays.texts_from(urls)))
            return verdicts

    def of_arrow(self, column: Any) -> Flags:
        """Judge an Arrow array, or a pandas array that is stored as one."""
        if not isinstance(column, pa.Array | pa.ChunkedArray):
            column = pa.array(column)
        verdicts = np.zeros(len(column), bool)
        if column.null_count == len(column):
            return verdicts
        if not arrays.holds_text(column.type):
            raise TypeError(f"a URL must be text or null, not {column.type}")
        for start in range(0, len(column), _SLICE):
            urls = arrays.as_strings(column.slice(start, _SLICE))
            rows = verdicts[start : start + _SLICE]
            if urls.null_count:
                is_valid = arrays.flags_of(urls.is_valid())
                rows[is_valid] = self._match(Urls(arrays.texts_of(urls.drop_null())))
            else:
                rows[:] = self._match(Urls(arrays.texts_of(urls)))
        return verdicts

    def as_arrow(self, column: Any) -> Any:
        """Judge an Arrow array, and give booleans that are chunked if it is."""
        verdicts = arrays.booleans(self.of_arrow(column))
        return pa.chunked_array([verdicts]) if isinstance(column, pa.ChunkedArray) else verdicts
