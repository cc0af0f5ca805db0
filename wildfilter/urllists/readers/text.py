"""Reads the first web URL in each line of any text."""

import re
from collections.abc import Iterator

from wildfilter.base.source import plural
from wildfilter.urllists.blocks import Note, is_skipped
from wildfilter.urllists.readers.list_file import ListFile
from wildfilter.urllists.records import Batch

# An ideographic full stop ends a sentence, except between the labels of a host.
WEB_URL = re.compile(
    r"(?i:https?)://(?:[^\s/?#\u3002]*+\u3002(?=[0-9A-Za-z\uff10-\uff5a]))*+"
    r'[^\s\x00-\x1f<>"`\u201c\u201d\u3002\uff0c]+'
)
# An ellipsis, a dash or Markdown's underscore after a host, which would change its last label.
_RUN_ON = re.compile(r"(\w+://[^/?#]*\.(?!(?i:xn--))[A-Za-z]{2,}+)(?:\.\.++|--|[_-]++$)[^./?#]*+")
_PUNCTUATION = ".,;:!?'*\u2019\u2026"
_OPENERS = {")": "(", "]": "[", "}": "{"}


def read(file: ListFile) -> Iterator[Batch]:
    with_url = without_url = number = 0
    for block in file.blocks():
        records = []
        for number, line in block.lines():
            if is_skipped(line):
                continue
            if found := WEB_URL.search(line):
                records.append((number, line, _url(found)))
            else:
                without_url += 1
        with_url += len(records)
        yield file.batch(records)
    if without_url and with_url:
        message = f"has {plural(without_url, 'line')} with no URL, left out of every result"
        file.problems.append(Note(file.source, number, message))
    elif without_url:
        file.report_no_urls()


def _url(found: re.Match[str]) -> str:
    """Remove the punctuation after a URL. A bracket that the URL itself opened stays."""
    url = found[0].partition("](")[0]  # a Markdown link whose text is the URL
    if found.string.endswith("'", 0, found.start()):
        url = url.partition("'")[0]
    unopened = {close: url.count(close) - url.count(opener) for close, opener in _OPENERS.items()}
    end = len(url)
    while (last := url[end - 1]) in _PUNCTUATION or unopened.get(last, 0) > 0:
        unopened[last] = unopened.get(last, 0) - 1
        end -= 1
    return host[1] if (host := _RUN_ON.fullmatch(url, 0, end)) else url[:end]
