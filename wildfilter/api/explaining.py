"""Explains many URLs, of which some may time out."""

from collections.abc import Iterable, Iterator

from wildfilter.api.filter import Filter
from wildfilter.base.errors import MatchTimeout
from wildfilter.engine.explaining.explanation import Explanation


def explain_each(
    scope: Filter, urls: Iterable[str]
) -> Iterator[tuple[str, Explanation | MatchTimeout]]:
    """Yield each URL with its explanation, or with the time-out that prevented one."""
    for url in urls:
        try:
            yield url, scope.explain(url)
        except MatchTimeout as error:
            yield url, error
