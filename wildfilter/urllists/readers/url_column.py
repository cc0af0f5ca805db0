"""Chooses the column of a table, or the key of JSON objects, that holds the URLs."""

import re
from collections.abc import Sequence

from wildfilter.base.errors import ParseError
from wildfilter.base.option_names import option
from wildfilter.base.source import Span, excerpt
from wildfilter.urllists.validity import are_mostly_urls

#: Each column's name, with its values in the first rows.
Samples = Sequence[tuple[str, Sequence[str]]]

_REFERRER = re.compile("referr?er", re.IGNORECASE)


def only_url_column(samples: Samples, column: str | None, where: Span) -> int:
    """Find the only column of URLs, when none is named `column`, or `url`. Otherwise, fail."""
    found = [at for at, (_, values) in enumerate(samples) if are_mostly_urls(values)]
    names = excerpt(", ".join(samples[at][0] for at in found), 200)
    if column is not None:
        message = f"no column is named '{column}'"
    elif not found:
        message = "no column holds URLs"
    elif len(found) > 1:
        message = f"several columns hold URLs: {names}"
    elif _REFERRER.search(names):
        message = f"the only URLs are the referrers in '{names}', as in a web server's access log"
    else:
        return found[0]
    columns = excerpt(", ".join(name for name, _ in samples), 200)
    hint = f"give {option('column', 'NAME')}; the columns are: {columns}"
    raise ParseError(message, where, hint)


def check_empty_url_column(samples: Samples, where: Span) -> None:
    """Refuse to go by an empty `url` column, which would reject every row, if another has URLs."""
    if others := [name for name, values in samples if are_mostly_urls(values)]:
        names = excerpt(", ".join(others), 200)
        message = f"the column 'url' is empty in the first rows, and the URLs are in: {names}"
        hint = f"give {option('column', 'NAME')}, or {option('column', 'url')} if that is meant"
        raise ParseError(message, where, hint)
