"""Mistakes in a robots.txt as a whole, which none of its lines shows alone."""

import re
from collections.abc import Iterator

from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import BOM, Span

_PAGE = re.compile(
    rf"[{BOM}\s]*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?(<(?:!doctype\s+html|html|head|body)\b)",
    re.IGNORECASE | re.DOTALL,
)
_RECORD = re.compile(rf"{BOM}?\s*(user-agent|allow|disallow)\s*:\s*([^#\s]*)", re.IGNORECASE)


def file_findings(text: Span) -> Iterator[Finding]:
    if page := _PAGE.match(text.text):
        message = "this is an HTML page, not a robots.txt, and its markup forbids nothing"
        fix = "fetch the file again: the server may have sent an error or login page"
        yield finding("html-page", text.part(*page.span(1)), message, fix)
    yield from _joined_bans(text)


def _joined_bans(text: Span) -> list[Finding]:
    """A group ends only after a rule. So `*` without one shares the next agent's rules."""
    star: Span | None = None
    joined: Span | None = None
    has_rules = False
    findings = []
    for line in text.lines():
        if not (record := _RECORD.match(line.text)):
            continue
        field, value = record[1].lower(), record[2]
        if field == "user-agent":
            if has_rules:
                star, joined, has_rules = None, None, False
            if value == "*":
                star = line.part(record.start(1), record.end())
            elif star and not joined:
                joined = line
            continue
        has_rules = True
        if star and field == "allow" and value == "/":
            return []  # of two equally long rules, the Allow wins
        if star and joined and field == "disallow" and value in ("/", "/*", "*"):
            message = (
                f"this group has no rule of its own, so it joins that of line {joined.line}, "
                f"and line {line.line} bans every crawler"
            )
            fix = "put an empty Disallow: below it"
            findings.append(finding("joined-group", star, message, fix))
    return findings[:1]
