"""Reads the pages in Browsertrix Crawler's log. A page gives the first line that names it."""

import json
import re
from collections.abc import Iterator

from wildfilter.urllists.blocks import is_skipped
from wildfilter.urllists.readers.list_file import ListFile
from wildfilter.urllists.readers.log_lines import SIGNATURES
from wildfilter.urllists.records import Batch

# A log that is limited to some contexts may have only one of the two messages.
_EVENT = re.compile(r'"message": ?"(?:Starting page|Page Finished)"')


def read(file: ListFile) -> Iterator[Batch]:
    seen: set[str] = set()  # a page is started again for each retry
    is_genuine = is_blank = True
    for block in file.blocks():
        records = []
        for number, line in block.lines():
            if is_blank and not is_skipped(line):
                is_genuine, is_blank = bool(SIGNATURES[file.kind].search(line)), False
            if not _EVENT.search(line):
                continue
            if (page := _page(line)) is None:
                file.report(number, "this entry is cut off, or names no page")
            elif page not in seen:
                seen.add(page)
                records.append((number, line, page))
        yield file.batch(records)
    if not seen and not is_blank:
        file.report_no_urls(is_error=not is_genuine)


def _page(line: str) -> str | None:
    try:
        page = json.loads(line[line.index("{") :])["details"]["page"]  # Docker may add a prefix
    except (ValueError, RecursionError, KeyError, TypeError):
        return None
    return page if isinstance(page, str) else None
