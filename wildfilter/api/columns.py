"""`Filter.mask` and `rejected_by` for each kind of column. It never imports pandas or Polars."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeGuard

from wildfilter.base.extras import MissingExtra
from wildfilter.model.nodes import Node

if TYPE_CHECKING:
    from wildfilter.engine.matching.arrow.masks import Masks

_MIN_URLS_FOR_ARROW = 200_000  # a shorter list is judged before Arrow would have loaded
_KINDS = "a pandas or Polars Series, a Polars expression, an Arrow or NumPy array, or a list"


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
            flags = self._masks.of_arrow(column.to_arrow())
            return sys.modules["polars"].Series(column.name, flags)
        if _is_a(column, "polars", "Expr"):
            self._masks  # noqa: B018 - a missing extra must fail now, not inside the query
            return _mapped(column, self.mask, "Boolean")
        if _is_arrow(column):
            return self._masks.as_arrow(column)
        if _is_a(column, "numpy", "ndarray") and column.ndim == 1:
            return sys.modules["numpy"].array(self._of_list(column.tolist()), bool)
        raise TypeError(f"mask() takes {_KINDS}, not {type(column).__name__}")

    def rejected_by(self, column: Any) -> Any:
        if isinstance(column, list | tuple):
            return self._causes(column)
        if _is_a(column, "pandas", "Series"):
            return sys.modules["pandas"].Series(
                self._causes(column), index=column.index, name=column.name, dtype=object
            )
        if _is_a(column, "polars", "Series"):
            polars = sys.modules["polars"]
            return polars.Series(column.name, self._causes(column), dtype=polars.String)
        if _is_a(column, "polars", "Expr"):
            return _mapped(column, self.rejected_by, "String")
        if _is_arrow(column):
            arrow = sys.modules["pyarrow"]
            causes = arrow.array(self._causes(column), arrow.string())
            is_chunked = isinstance(column, arrow.ChunkedArray)
            return arrow.chunked_array([causes]) if is_chunked else causes
        if _is_a(column, "numpy", "ndarray") and column.ndim == 1:
            return sys.modules["numpy"].array(self._causes(column), object)
        raise TypeError(f"rejected_by() takes {_KINDS}, not {type(column).__name__}")

    @cached_property
    def _rejecter(self) -> Callable[[str], str | None]:
        from wildfilter.api.rejections import compile_rejecter  # loads the explainer

        return compile_rejecter(self.node)

    def _causes(self, column: Any) -> list[str | None]:
        rejecter = self._rejecter
        return [
            rejecter(each) if type(each) is str or is_text(each) else None
            for each in values_of(column)
        ]

    @cached_property
    def _masks(self) -> "Masks":
        from wildfilter.engine.matching.arrow.masks import Masks  # needs the extra `columns`

        return Masks(self.node, self.matches)

    def _of_list(self, values: Sequence[object]) -> list[bool]:
        if len(values) >= _MIN_URLS_FOR_ARROW:
            with suppress(MissingExtra):  # a list needs no extra: the loop gives the same verdicts
                return list(self._masks.of_strings(_strings(values)).tolist())
        matches = self.matches
        return [is_text(each) and matches(each) for each in values]

    def _of_pandas(self, series: Any) -> Any:
        if getattr(series.dtype, "storage", "").startswith("pyarrow"):
            flags = self._masks.of_arrow(series.array)
        else:
            flags = self._masks.of_strings(_strings(series.to_numpy(object).tolist()))
        return sys.modules["pandas"].Series(flags, index=series.index, name=series.name)


def _mapped(expression: Any, function: Callable[[Any], Any], result_type: str) -> Any:
    """Apply a function of Series to a Polars expression, in whatever batches its query has."""
    dtype = getattr(sys.modules["polars"], result_type)
    return expression.map_batches(function, return_dtype=dtype, is_elementwise=True)


def values_of(column: Any) -> Iterable[Any]:
    """Return a column's values as Python objects. Any other iterable is returned as it is."""
    if _is_arrow(column):
        column = column.to_pylist()
    elif _is_a(column, "polars", "Series") or _is_a(column, "pandas", "Series"):
        column = column.to_list()
    values: Iterable[Any] = column
    return values


def _strings(values: Sequence[Any]) -> Sequence[str | None]:
    """Return the values with None for every kind of null."""
    if set(map(type, values)) <= {str, type(None)}:
        return values
    return [each if is_text(each) else None for each in values]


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


def _is_arrow(column: object) -> bool:
    return _is_a(column, "pyarrow", "Array") or _is_a(column, "pyarrow", "ChunkedArray")


def _is_a(column: object, library: str, name: str) -> bool:
    return isinstance(column, getattr(sys.modules.get(library), name, ()))
