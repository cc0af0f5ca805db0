"""The URLs that a Python caller passes to a function, as an iterable, a column or an open file."""

import io
import os
from collections.abc import Iterable, Iterator
from itertools import islice

from wildfilter.api.columns import is_text, refuse_table, values_of
from wildfilter.api.url_lists import ListedUrls
from wildfilter.base.errors import WildfilterError
from wildfilter.base.progress import Progress, no_progress, reporting
from wildfilter.base.source import BOM, excerpt
from wildfilter.urllists.records import Batch, Record
from wildfilter.urllists.validity import is_url, is_url_alone

_BATCH = 4096  # URLs


def given_urls(
    urls: Iterable[object], function: str, progress: Progress = no_progress
) -> Iterator[str]:
    """Yield the function's URLs, each as `checked_url` gives it."""
    if isinstance(urls, ListedUrls):  # its reader has checked them, unless it was told not to
        return reporting(urls, progress)
    return (checked_url(item, function) for item in given_items(urls, function, progress))


def given_items(urls: Iterable[object], function: str, progress: Progress) -> Iterator[object]:
    """Yield what a caller gave the function as its URLs, and report the progress."""
    if isinstance(urls, str | bytes | os.PathLike):
        raise TypeError(f"{function}() takes an iterable of URLs; for a file, give read_urls(path)")
    refuse_table(urls, function)
    items = _urls_in(urls, function) if isinstance(urls, io.TextIOBase) else values_of(urls)
    return reporting(items, progress)


def checked_url(item: object, function: str) -> str:
    """Return the URL without its line end, or "" for a null. Refuse what a command would refuse."""
    text = item.rstrip("\r\n") if is_text(item) else ""
    if text and not is_url(text):
        problem = f"{function}() got text that is not a URL: {excerpt(text, 100)}"
        hint = 'leave it out, or use read_urls(path), which with input="list" takes any text'
        raise WildfilterError(f"{problem}\nhint: {hint}")
    return text


def _urls_in(file: Iterable[str], function: str) -> Iterator[str]:
    """Yield the lines of an open file, which must not be a log or a table passing for a list."""
    for number, line in enumerate(file, 1):
        if not (text := line.removeprefix(BOM).strip()):
            continue
        if not is_url_alone(text):
            problem = f"line {number} of the file is not a URL: {excerpt(text, 100)}"
            raise WildfilterError(f"{problem}\nhint: give read_urls(path) to {function}()")
        yield text


def batches_of_urls(urls: Iterable[object], function: str, progress: Progress) -> Iterator[Batch]:
    """Group a caller's URLs into batches, numbered from 1 as if they were the lines of a list."""

    def batch(records: list[Record]) -> Batch:
        return Batch("<urls>", "list", lambda _report: records)

    records = ((at, url, url) for at, url in enumerate(given_urls(urls, function, progress), 1))
    return map(batch, iter(lambda: list(islice(records, _BATCH)), []))
