"""Tells URLs from other text. A filter judges any text, so a block list would pass the rest."""

import re
import unicodedata
from collections.abc import Iterable

from wildfilter.base.option_names import option
from wildfilter.base.source import excerpt
from wildfilter.model.urls import has_empty_label
from wildfilter.urllists.blocks import Block, Problem

_HOST = r"[^/?#,;|\s]++(?:[/?#]|\Z)"
_WITH_HOST = re.compile(rf"[a-z][a-z0-9+.-]*://{_HOST}", re.ASCII | re.IGNORECASE)
# The scheme, any user info, the host as group 1, and any port.
_AUTHORITY = re.compile(
    r"[A-Za-z][A-Za-z0-9+.-]*://(?:[^/?#\\,;|\s]*@)?"
    r"(\[[\w:.%]*\]|[^\x00-,/:-@\[-^`{-\x7f]++)(?::[^/?#\\,;|\s@]*+)?(?:[/?#\\]|\Z)"
)
# What browsers drop from a host or read as a dot, and prose that runs on from its last label.
_DISGUISE = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u3002\ufe00-\ufe0f\U000e0100-\U000e01ef]"
    r"|\.[A-Za-z]++[^\x00-\x7f\xc0-\u024f][^.]*+\Z"
)
_WITHOUT_HOST = re.compile(
    r"(?:mailto|tel|sms|javascript):"
    # Any other word before a colon is a scheme, unless it is a label, a term or a port's host.
    r"|(?!(?:https?|ur[il]|site|host|ext|path|scheme|re|user-agent|allow|disallow|sitemap):)"
    r"[a-z][a-z0-9+-]+:(?!\s|\Z|//[^/]|https?://|\d{1,5}(?:[/?#]|\Z))",
    re.ASCII | re.IGNORECASE,
)
# A comment, a number or a second URL follows the URL.
_MORE_FIELDS = re.compile(r" #| \d+(?: |\Z)| \w+://|\A[^?]*?,https?://")
_UNUSUAL_LINE = re.compile(rb"\n(?!https?://(?:[A-Za-z0-9_-]++\.?+)++(?::\d++)?[/?#\r\n]|\Z)")
_SECOND_FIELD = re.compile(rb" (?:\d+(?:\s|\Z)|\w+://|#)")
_LONE_CR = re.compile(rb"\r(?!\n)")
SCHEMELESS = re.compile(r"(?://)?(?:[\w-]+(?:\.[\w-]+)+\.?|localhost)(?::\d+)?(?:[/?#]\S*)?")


def is_url(text: str) -> bool:
    """Check a cell or a field, whose end is known."""
    if found := _AUTHORITY.match(text):
        if ".." in f".{found[1]}":
            return False
        return text.isascii() or _is_undisguised(found[1])
    return bool(_WITHOUT_HOST.match(text))


def _is_undisguised(host: str) -> bool:
    """Check that a browser would read the host as it is written, apart from letter case."""
    is_normal = host.isprintable() and unicodedata.is_normalized("NFKC", host)
    return is_normal and not _DISGUISE.search(host)


def is_url_alone(text: str) -> bool:
    """Check the text of a line, where other fields may follow the URL."""
    return is_url(text) and not ((" " in text or "," in text) and _MORE_FIELDS.search(text))


def has_host(text: str) -> bool:
    """Check for a URL with a host, which a value such as `sha1:3F56` cannot pass for."""
    return bool(_WITH_HOST.match(text))


def are_mostly_urls(values: Iterable[str]) -> bool:
    """Check whether a column with these values is a column of URLs. Empty ones do not count."""
    found = [has_host(value) for value in values if value]
    return 2 * sum(found) > len(found)


def holds_only_urls(block: Block) -> bool:
    """Check quickly that every line is a web URL. False means that each line needs checking."""
    data = block.data
    if b"\r" in data and _LONE_CR.search(data):
        return False
    if (b" " in data and _SECOND_FIELD.search(data)) or (b"," in data and b",http" in data):
        return False
    return not _UNUSUAL_LINE.search(b"\n" + data)


def not_a_url(source: str, line: int, text: str, hint: str, *, is_listed: bool) -> Problem:
    """Describe a bad line. `is_listed` says that `--input list` would find the same text."""
    if SCHEMELESS.fullmatch(text):
        hint = "add a scheme, such as https://"
    elif has_empty_label(text):
        hint = "the host has an empty label: remove the extra dot"
    elif has_host(text) and not is_url(text):
        hint = "write the host plainly, with no escape, full-width character or text run into it"
    if is_listed:
        hint += f" ({option('input', 'list')} judges any text)"
    return Problem(source, line, f"not a URL: {excerpt(text, 100)}", hint=hint)
