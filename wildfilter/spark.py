"""Filtering a Spark DataFrame. Needs the extra `spark`."""

import pickle
from functools import lru_cache
from itertools import islice

from wildfilter.api.filter import Filter, node_of
from wildfilter.base.errors import Inexpressible, TranslationError
from wildfilter.base.extras import MissingExtra, from_extra
from wildfilter.engine.rewriting.portable import assumptions_of
from wildfilter.formats.engines.sql import SPARK, condition, quoted
from wildfilter.model.nodes import Node, described, height, operands_in

with from_extra("spark", "pyspark"), from_extra("spark", "pandas"):
    import pandas
    from pyspark.sql import Column, DataFrame, functions
    from pyspark.sql.pandas.functions import pandas_udf

__all__ = ["filter_dataframe"]

_MAX_NATIVE_OPERANDS = 1000  # past this, an index in Python beats a regex in Java
_MAX_NATIVE_HEIGHT = 20  # Spark's parser and optimiser recurse


def filter_dataframe(
    frame: DataFrame, scope: Filter, column: str = "url", *, native: bool | None = None
) -> DataFrame:
    """Keep the rows whose URL the filter accepts. A row whose URL is NULL is dropped.

    With `native`, Spark does the work by itself. Without, the filter goes to the executors, which
    need wildfilter installed. By default it is native, unless it is very large or cannot be.
    """
    if native is None and _is_large(node_of(scope)):
        native = False
    if native is not False:
        try:
            return frame.where(_native(node_of(scope), column))
        except TranslationError:
            if native:
                raise
    return frame.where(_shipped(scope, column))


def _is_large(node: Node) -> bool:
    surplus = islice(operands_in(node), _MAX_NATIVE_OPERANDS, None)
    return any(surplus) or height(node) > _MAX_NATIVE_HEIGHT


def _native(node: Node, column: str) -> Column:
    problem, hint = "Spark cannot run this filter natively", "leave out native=True"
    if assumptions := assumptions_of(node):
        raise TranslationError(
            f"{problem}: it would be exact on {described(assumptions)}", hint=hint
        )
    try:
        return functions.expr(condition(node, SPARK, column))
    except Inexpressible as error:
        raise TranslationError(f"{problem}: {error}", hint=hint) from None


def _shipped(scope: Filter, column: str) -> Column:
    pickled = pickle.dumps(scope)

    def accepts(urls: pandas.Series) -> pandas.Series:
        shipped = _unpickled(pickled)
        try:
            return shipped.mask(urls)
        except MissingExtra:  # on this executor; a list needs no extra
            return pandas.Series(shipped.mask(urls.tolist()), dtype=bool)

    # Spark's stubs lack the form that it recommends, in which annotations tell the kind of UDF.
    udf = pandas_udf(accepts, "boolean")  # type: ignore[call-overload]
    judged: Column = udf(functions.col(quoted("`", column)))
    return judged


@lru_cache(maxsize=4)
def _unpickled(pickled: bytes) -> Filter:
    """Unpickle the filter once for each executor process, so that its tasks share one matcher."""
    scope: Filter = pickle.loads(pickled)
    return scope
