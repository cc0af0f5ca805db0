"""The format that a text looks like. It is only ever a hint: no file is read by it."""

import re

from wildfilter.formats.registry import EXPRESSION, FORMATS

_MAX_SAMPLE = 200_000
_MAX_LINE = 300
#: A heading, a setting, markup or words: what no list of patterns or names has on a line.
_FOREIGN_LINE = re.compile(r'\[[\w .-]+\]$|"?[\w.-]+"?(?:[=:]?\s+[^\s#]|:$)|<[\w?!/]|[{}]$')


def likely_format(text: str) -> str | None:
    """Name the readable format that the text resembles, or return None.

    Formats that look alike, such as Nutch's two lists of domains, give the commoner one.
    """
    lines = _lines(text)
    known = [each for each in FORMATS.values() if each.telltale]
    sure = [(each.name, re.compile(each.telltale)) for each in known if not each.every_line]
    for line in lines:
        for name, telltale in sure:
            if telltale.search(line):
                return name
    if lines and lines[0].startswith(("<", "{", '["')):  # markup or data of some other program
        return None
    for format in reversed(known):  # the narrower formats first
        has_shape = all(map(re.compile(format.every_line).match, lines))
        if has_shape and any(map(re.compile(format.telltale).search, lines)):
            return format.name
    return EXPRESSION.name if len(lines) == 1 and "*" in lines[0] else None


def foreign_line(text: str, format: str) -> str | None:
    """Find a line which shows that the text is not the list of rules that it was read as."""
    if likely_format(text) == format:
        return None
    return next(filter(_FOREIGN_LINE.match, _lines(text)), None)


def _lines(text: str) -> list[str]:
    """Return the first lines, without blank ones and comments."""
    sample = text[:_MAX_SAMPLE].removeprefix("\ufeff")
    stripped = (line.strip()[:_MAX_LINE] for line in sample.splitlines())
    return [line for line in stripped if line and not line.startswith("#")]
