"""The format of a text: certain where its signs are unmistakable, and otherwise only a hint."""

import json
import re
from contextlib import suppress

from wildfilter.base.source import BOM
from wildfilter.formats.format import Format
from wildfilter.formats.registry import EXPRESSION, FORMATS

_MAX_SAMPLE = 200_000
_MAX_LINE = 300
_MAX_COMMAND = 2000  # the sign of a command may stand at the end of one long line
#: A heading, a setting, markup or words: what no list of patterns or names has on a line.
_FOREIGN_LINE = re.compile(r'\[[\w .-]+\]$|"?[\w.-]+"?(?:[=:]?\s+[^\s#]|:$)|<[\w?!/]|[{}]$')
#: A line of a hosts file, of a list for ad blockers, or of one for dnsmasq.
_BLOCKING_LINE = re.compile(
    r"(?:0\.0\.0\.0|127\.0\.0\.1)\s+\w|\|\|[\w.-]+\^|(?:address|local|server)=/[\w.-]+/"
)


def unmistakable_format(text: str) -> Format | None:
    """Return the format of which the text has all the signs, if there is exactly one."""
    outline = _outline(text)
    found = [
        each
        for each in FORMATS.values()
        if each.signs.certain
        and all(re.search(sign, outline, re.MULTILINE) for sign in each.signs.certain)
    ]
    return found[0] if len(found) == 1 else None


def other_format(text: str, named: Format) -> Format | None:
    """Return the text's unmistakable format, if it shows no sign of the one that was named."""
    if (certain := unmistakable_format(text)) in (None, named):
        return None
    lines, signs = _lines(text), named.signs
    has_sign = any(map(re.compile(signs.telltale).search, lines + _lines(_outline(text))))
    return None if has_sign and all(map(re.compile(signs.every_line).match, lines)) else certain


def likely_format(text: str) -> str | None:
    """Name the readable format that the text resembles, or return None.

    Formats that look alike, such as Nutch's two lists of domains, give the commoner one.
    """
    if certain := unmistakable_format(text):
        return certain.name
    lines = _lines(text)
    known = [each for each in FORMATS.values() if each.signs.telltale]
    sure = [
        (each.name, re.compile(each.signs.telltale)) for each in known if not each.signs.every_line
    ]
    for line in lines:
        for name, telltale in sure:
            if telltale.search(line):
                return name
    if lines and lines[0].startswith(("<", "{", '["')):  # markup or data of some other program
        return None
    for format in reversed(known):  # the narrower formats first
        has_shape = all(map(re.compile(format.signs.every_line).match, lines))
        if has_shape and any(map(re.compile(format.signs.telltale).search, lines)):
            return format.name
    return EXPRESSION.name if len(lines) == 1 and "*" in lines[0] else None


def foreign_line(text: str, format: str) -> str | None:
    """Find a line which shows that the text is not the list of rules that it was read as."""
    if likely_format(text) == format:
        return None
    return next(filter(_FOREIGN_LINE.match, _lines(text)), None)


def is_block_list(text: str) -> bool:
    """Check whether most lines block a site, in a form that `site:@` reads."""
    lines = [line for line in _lines(text) if not line.startswith("!")]
    return 2 * sum(bool(_BLOCKING_LINE.match(line)) for line in lines) > len(lines)


def _outline(text: str) -> str:
    """Return the text as `Signs` describes it."""
    text = text.removeprefix(BOM)
    if text.lstrip().startswith("{"):
        with suppress(ValueError, RecursionError):
            members = json.loads(text).items()
            text = "{\n" + "".join(f"{key}: {json.dumps(value)}\n" for key, value in members)
    lines = (line.rstrip()[:_MAX_COMMAND] for line in text[:_MAX_SAMPLE].splitlines())
    return "".join(f"{line}\n" for line in lines if not re.match(r"\s*(?:#(?!!/)|$)", line))


def _lines(text: str) -> list[str]:
    """Return the first lines, without blank ones and comments."""
    sample = text[:_MAX_SAMPLE].removeprefix(BOM)
    stripped = (line.strip()[:_MAX_LINE] for line in sample.splitlines())
    return [line for line in stripped if line and not line.startswith("#")]
