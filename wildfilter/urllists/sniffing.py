"""Tells a list's kind from its first lines, where they are unmistakable."""

import re
from collections.abc import Iterator, Sequence

from wildfilter.urllists.readers.headers import is_table
from wildfilter.urllists.readers.lines import CDX_LEGEND
from wildfilter.urllists.readers.log_lines import ACCESS, FETCHES, SIGNATURES
from wildfilter.urllists.readers.text import WEB_URL
from wildfilter.urllists.validity import is_url_alone

#: The kinds that one of a file's first two lines shows. A log may show its kind on any line.
_OPENINGS = {
    "cdxj": re.compile(r'!OpenWayback|\S+\)/\S* \d{4}\S* (?:\w+ )?\{"'),
    "cdx": re.compile(rf"{CDX_LEGEND.pattern}|\S+\)/\S* \d{{14}} \w+:"),
    "sitemap": re.compile(r"\s*<(?:\?xml|(?:\w+:)?(?:urlset|sitemapindex))"),
    "json": re.compile(r'\s*\[\s*(?:["{\]]|null|$)'),
    "browsertrix-log": SIGNATURES["browsertrix-log"],
    "jsonl": re.compile(r'\s*\{\s*"'),
    "nutch-dump": re.compile(r"Recno:: \d|\S+\t(?:Version: \d|Inlinks:|key:\t)"),
}
_MARKUP = re.compile(r"\s*(?:\{|<[!a-z][\w-]*[\s>])", re.IGNORECASE)
# What stands before a URL in a rule, or inside another URL that lacks its scheme.
_NOT_PROSE = re.compile(r"""\s*(?:[+-]?\^?|["']|[^\s/]*/\S*)""")
_SEPARATORS = (",", ";", "|", "\t")
# After a URL and a separator: an HTTP status, a quoted cell, or words.
_NEXT_CELL = re.compile(r'^[^\s,;]+[,;](?:[1-5]\d\d\s*$|"|\S* +\S)')
_MAX_CHARACTERS = 4000  # looked at in each line
_MIN_LINES = 3  # so that one odd line does not decide

DOUBTFUL, ACCESS_LOG = "doubtful", "access-log"


def sniff(lines: Iterator[str], named: str) -> str | None:
    """Give the kind, DOUBTFUL, ACCESS_LOG or None. `named` is what the name tells.

    Lines are taken only as needed, so a plain list from a slow pipe is not held back.
    """
    seen: list[str] = []
    kind, urls = None, 0
    for line in lines:
        seen.append(line)
        shown = _shown_by(line[:_MAX_CHARACTERS], len(seen), named)
        kind = kind or shown
        urls += not shown and _is_listed(line)
        if urls and len(seen) == 1:
            return DOUBTFUL if _are_rows(line, lines) else "list"
        if kind and len(seen) >= _MIN_LINES and 2 * urls < len(seen):
            return kind
    if kind and 2 * urls < len(seen):
        return kind
    if seen and is_table(seen):
        return "table"
    return "list" if urls and 2 * urls >= len(seen) else _unstructured(seen)


def _is_listed(line: str) -> bool:
    """Check for a line of a plain list. Wget logs a failure as the URL and a colon."""
    url = line.partition("\t")[0].strip()
    return is_url_alone(url) and not url.endswith(":") and ("://" in url or " " not in url)


def _are_rows(first: str, rest: Iterator[str]) -> bool:
    """Check whether every line may be a row that starts with its URL, with no header above."""
    if not _NEXT_CELL.search(first[:_MAX_CHARACTERS]):
        return False
    return {bool(_NEXT_CELL.search(line[:_MAX_CHARACTERS])) for line in rest} == {True}


def _shown_by(line: str, number: int, named: str) -> str | None:
    if named in FETCHES and FETCHES[named].search(line):
        return named
    opened = (kind for kind, start in _OPENINGS.items() if number <= 2 and start.match(line))
    logged = (kind for kind, signature in SIGNATURES.items() if signature.search(line))
    return next(opened, None) or next(logged, None)


def _unstructured(lines: Sequence[str]) -> str | None:
    """Tell text that holds URLs from a list of bad lines, and from a page or a ragged table."""
    before = [line[: url.start()] for line in lines if (url := WEB_URL.search(line))]
    requests = sum(bool(ACCESS.search(line[:_MAX_CHARACTERS])) for line in lines)
    if 2 * requests > len(lines) or any(map(ACCESS.search, before)):
        return ACCESS_LOG
    prose = [text for text in before if not _NOT_PROSE.fullmatch(text[:_MAX_CHARACTERS])]
    if not prose:
        return None
    cells = sum(text.removesuffix('"').endswith(_SEPARATORS) for text in prose)
    if _MARKUP.match(lines[0]) or 2 * cells > len(prose):
        return DOUBTFUL
    words = sum(len(line.split(None, 1)) == 1 and not WEB_URL.search(line) for line in lines)
    return "text" if len(prose) > words + len(before) - len(prose) else None
