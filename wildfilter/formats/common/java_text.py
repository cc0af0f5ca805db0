"""A rule file's text, as a crawler in Java decodes it."""

import re

from wildfilter.base.files import NOT_UTF8
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import BOM, Span, encoded, excerpt
from wildfilter.formats.common.spelling import intended_host
from wildfilter.model.reading import Reading
from wildfilter.model.urls import is_site_name
from wildfilter.regexes.charset import has_no_controls

BLANKS = "".join(map(chr, range(0x21)))  # what Java's trim() removes
_UNDECODED = re.compile(r"[\udc80-\udcff]+")


def decoded(text: Span) -> Span:
    """Decode as Java does: invalid bytes become U+FFFD, and a byte-order mark stays."""
    return text.sub(_UNDECODED, lambda run: encoded(run[0]).decode("utf-8", "replace"))


def trimmed(span: Span) -> Span:
    return span.strip(BLANKS)


def fits_a_line(entry: str, markers: str) -> bool:
    """Return whether the text can be a line of its own. `markers` start other kinds of line."""
    return has_no_controls(entry) and entry == entry.strip(BLANKS) and entry[0] not in markers


def is_garbled(text: str) -> bool:
    return "\ufffd" in text or "\x00" in text


def read_rule_text(text: Span, reading: Reading) -> Span:
    """Decode a file of rules as Java does, and warn of what its encoding does to them."""
    text = decoded(text)
    if text.text.startswith(BOM):
        message = "the byte-order mark is read as part of line 1, which changes its meaning"
        fix = "save the file as UTF-8 without a byte-order mark"
        reading.warn("byte-order-mark", text.part(0, 1), message, fix, replacement="")
    if is_garbled(text.text):
        rules = (line for line in text.lines() if not line.text.startswith("#"))
        if line := next((line for line in rules if is_garbled(line.text)), None):
            message = f"{NOT_UTF8}; the crawler reads it garbled"
            reading.warn("not-utf8", line, message, "save the file as UTF-8")
    return text


def name_findings(name: Span, folds_case: bool = False) -> list[Finding]:
    """Warn of an entry that is compared literally with host names, and is not one."""
    text = name.text.lower()
    if is_site_name(text.removesuffix(".")) and (folds_case or text == name.text):
        return []
    guess = intended_host((text.lstrip("+").split() or [""])[0])
    fix = f"write {guess}" if guess else "write a bare host name in lower case"
    message = f"'{excerpt(name.text)}' is taken literally, and matches no normal host"
    return [finding("not-a-host", name, message, fix)]
