"""`Filter.mask` for each kind of column. It never imports pandas or Polars itself."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeGuard

from wildfilter.base.extras import MissingExtra
from wildfilter.model.nodes import Node

_MIN_URLS_FOR_ARROW = 200_000  # a shorter list is judged before Arrow would have loaded
_SLICE = 2**18  # rows that are judged at once, which bounds the working memory


@dataclass(frozen=True)
class Masker:
    """Gives one filter's verdicts on columns. What needs Arrow is imported on first use."""

    node: Node
    matches: Callable[[str], bool]

    def mask(self, column: Any) -> Any:
        if isinstance(column, list | tuple):
            return self._of_list(column)
        if _is_a(column, "pandas", "Series"):
            return self._of_pandas(column)
        if _is_a(column, "polars", "Series"):
            return self._of_polars(column)
        if _is_a(column, "pyarrow", "Array") or _is_a(column, "pyarrow", "ChunkedArray"):
            return self._of_arrow(column)
        if _is_a(column, "numpy", "ndarray") and column.ndim == 1:
            return sys.modules["numpy"].array(self._of_list(column.tolist()), bool)
        kinds = "a pandas or Polars Series, an Arrow array or a list"
        raise TypeError(f"mask() takes {kinds}, not {type(column).__name__}")

    @cached_property
    def _match_texts(self) -> Callable[[Any], Any]:
        from wildfilter.engine.matching.columns import compile_columns

        return compile_columns(self.node, self.matches)

    def _of_list(self, values: Sequence[object]) -> list[bool]:
        if len(values) >= _MIN_URLS_FOR_ARROW:
            try:
                return list(self._flags_of_objects(values).tolist())
            except MissingExtra:
                pass  # a list needs no extra: the loop below gives the same verdicts
        matches = self.matches
        return [is_text(each) and matches(each) for each in values]

    def _of_pandas(self, series: Any) -> Any:
        from wildfilter.engine.matching.arrays import pa

        if getattr(series.dtype, "storage", "").startswith("pyarrow"):
            flags = self._flags_of_arrow(pa.array(series.array))
        else:
            flags = self._flags_of_objects(series.to_numpy(object).tolist())
        return sys.modules["pandas"].Series(flags, index=series.index, name=series.name)

    def _of_polars(self, series: Any) -> Any:
        import wildfilter.engine.matching.arrays  # noqa: F401  (names the extra, if it is missing)

        return sys.modules["polars"].Series(series.name, self._flags_of_arrow(series.to_arrow()))

    def _of_arrow(self, column: Any) -> Any:
        from wildfilter.engine.matching.arrays import booleans, pa

        verdicts = booleans(self._flags_of_arrow(column))
        return pa.chunked_array([verdicts]) if isinstance(column, pa.ChunkedArray) else verdicts

    def _flags_of_objects(self, values: Any) -> Any:
        from wildfilter.engine.matching.arrays import np, pa, texts_from

        if set(map(type, values)) <= {str, type(None)}:
            try:
                return self._flags_of_arrow(pa.array(values, pa.large_string()))
            except UnicodeEncodeError:
                pass  # Arrow's strings cannot hold a lone surrogate, but `Texts` can
        verdicts = np.fromiter(map(is_text, values), bool, len(values))
        urls = [each for each in values if isinstance(each, str)]
        verdicts[verdicts.copy()] = self._match_texts(texts_from(urls))
        return verdicts

    def _flags_of_arrow(self, column: Any) -> Any:
        from wildfilter.engine.matching.arrays import as_strings, flags_of, holds_text, np, texts_of

        verdicts = np.zeros(len(column), bool)
        if column.null_count == len(column):
            return verdicts
        if not holds_text(column.type):
            raise TypeError(f"a URL must be text or null, not {column.type}")
        for start in range(0, len(column), _SLICE):
            urls = as_strings(column.slice(start, _SLICE))
            rows = verdicts[start : start + _SLICE]
            if urls.null_count:
                rows[flags_of(urls.is_valid())] = self._match_texts(texts_of(urls.drop_null()))
            else:
                rows[:] = self._match_texts(texts_of(urls))
        return verdicts


def is_text(value: object) -> TypeGuard[str]:
    """Tell text from a null, which pandas writes as NaN, NA or NaT. Anything else is an error."""
    if isinstance(value, str):
        return True
    pandas = sys.modules.get("pandas")
    is_nan = isinstance(value, float) and value != value
    if value is None or is_nan or (pandas and (value is pandas.NA or value is pandas.NaT)):
        return False
    raise TypeError(f"a URL must be text or null, not {type(value).__name__}")


def refuse_table(items: object, function: str) -> None:
    """Refuse a DataFrame: iterating over it gives its columns, which would pass for a list."""
    if _is_a(items, "pandas", "DataFrame") or _is_a(items, "polars", "DataFrame"):
        raise TypeError(f"{function}() does not take a DataFrame: give one of its columns")


def _is_a(column: object, library: str, name: str) -> bool:
    return isinstance(column, getattr(sys.modules.get(library), name, ()))
