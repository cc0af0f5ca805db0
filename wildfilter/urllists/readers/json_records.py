"""Reads JSON Lines, and finds the URL in a JSON object, for CDXJ and JSON arrays too."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice, takewhile

from wildfilter.base.source import Source
from wildfilter.urllists.blocks import SAMPLE_LINES, Block, Problem, Report, lines_in, peeked
from wildfilter.urllists.readers.list_file import ListFile
from wildfilter.urllists.readers.url_column import check_empty_url_column, only_url_column
from wildfilter.urllists.records import Batch, Frame, Records

NO_OBJECT = "the line holds no valid JSON object"
_CDXJ_METADATA = ("!", "@")
_MAX_DEPTH = 4  # of the objects that are searched for a key of URLs
_MISSING = object()


def read(file: ListFile) -> Iterator[Batch]:
    key, blocks = peeked(file.blocks(), partial(_key, file))
    header, blocks = peeked(blocks, partial(_header, key))
    return file.by_block(blocks, partial(_records, key), Frame(header) if header else None)


def _key(file: ListFile, blocks: Iterator[Block]) -> str:
    lines = islice(lines_in(blocks), SAMPLE_LINES)
    records = (object_in(line) for line in lines if not is_header(line, "url"))
    return url_key(filter(None, records), file.layout.column, file.source)


def _header(key: str, blocks: Iterator[Block]) -> str:
    above = takewhile(lambda line: is_remark(line) or is_header(line, key), lines_in(blocks))
    return "".join(line for line in above if is_header(line, key))


def _records(key: str, block: Block, report: Report) -> Records:
    for number, line in block.lines():
        if is_remark(line):
            continue
        if (record := object_in(line)) is None:
            report(Problem(block.source, number, NO_OBJECT))
            continue
        url = url_in(record, key, block.source, number, report)
        if url or (url is not None and not is_header(line, key)):
            yield number, line, url


def object_in(line: str) -> dict[str, object] | None:
    """Parse the JSON object in a line, if any. In CDXJ, a key and a time come before it."""
    start = 0 if line.lstrip().startswith("{") else line.find(" {")
    try:
        return dict(json.loads(line[start:])) if start >= 0 else None
    except (ValueError, RecursionError):
        return None


def is_remark(line: str) -> bool:
    """Check for a blank line, a comment or CDXJ metadata."""
    text = line.lstrip()
    return not text or text.startswith(("#", "//", *_CDXJ_METADATA))


def is_header(line: str, key: str) -> bool:
    """Check for CDXJ metadata, or the object that names a file's format, as in a WACZ's pages."""
    if line.startswith(_CDXJ_METADATA):
        return True
    record = {} if is_remark(line) else object_in(line) or {}
    return str(record.get("format")).startswith("json-") and _value(record, key) is _MISSING


def url_key(records: Iterable[Mapping[str, object]], column: str | None, source: str) -> str:
    """Choose the key from a file's first records: `column`, or `url`, or the only one of URLs."""
    wanted = "url" if column is None else column
    values, has_key = defaultdict(list), False
    for record in records:
        if (value := _value(record, wanted)) is not _MISSING:
            if value or column is not None:
                return wanted
            has_key = True
        for key, text in _texts(record):
            values[key].append(text)
    samples, where = list(values.items()), Source(source).whole
    if has_key or not samples:
        check_empty_url_column(samples, where)
        return wanted
    return list(values)[only_url_column(samples, column, where)]


def _texts(record: Mapping[str, object], depth: int = 1) -> Iterator[tuple[str, str]]:
    """Yield each dotted path with its text, which is empty for a value of another type."""
    for key, value in record.items():
        if isinstance(value, dict) and value and depth < _MAX_DEPTH:
            yield from ((f"{key}.{path}", text) for path, text in _texts(value, depth + 1))
        else:
            yield key, value.strip() if isinstance(value, str) else ""


def url_in(
    record: Mapping[str, object], key: str, source: str, line: int, report: Report
) -> str | None:
    """Give the record's URL, which is empty if it is null or left out. Report any other type."""
    url = _value(record, key)
    if url is None or url is _MISSING:
        return ""
    if isinstance(url, str):
        return url.strip()
    report(Problem(source, line, f"'{key}' is not text"))
    return None


def _value(record: Mapping[str, object], key: str) -> object:
    """Look a key up as written, then in any letter case, and then as a dotted path."""
    if key in record:
        return record[key]
    if alike := [name for name in record if name.casefold() == key.casefold()]:
        return record[alike[0]] if len(alike) == 1 else _MISSING
    for at in (at for at, character in enumerate(key) if character == "."):
        inner = _value(record, key[:at])
        if inner is None:
            return None
        if isinstance(inner, dict) and (found := _value(inner, key[at + 1 :])) is not _MISSING:
            return found
    return _MISSING
