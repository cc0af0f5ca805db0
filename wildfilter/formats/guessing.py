"""The format that a text looks like. It is only ever a hint: no file is read by it."""

import re

_MAX_SAMPLE = 200_000
_MAX_LINE = 300
#: One line that gives a format away. The first that is found wins.
_TELLING_LINES = {
    "heritrix": r"org\.archive\.(?:modules|crawler)\.",
    "nutch-conf": r"^<configuration\b",
    "stormcrawler-json": r'stormcrawler\.filtering\.URLFilters"',
    "httrack-project": r"^(?:WildCardFilters|CurrentUrl)=|^File generated automatically on ",
    "project": r"^\[(?:filters|tasks)[.\]]",
    "browsertrix": r"^(?:seeds|seedFile|scopeType|scope(?:In|Ex)cludeRx|include|exclude):(?: |$)",
    "robots": r"(?i)^user-agent *:",
    "wget": r"(?i)^(?:(?:accept|reject|(?:in|ex)clude)(?:[-_]?(?:regex|directories|domains))?"
    r"|domains|regex[-_]?type|recursive|reclevel|span[-_]?hosts|no[-_]?parent) *=",
    "nutch-fast": r"^DenyPath(?:Query)? ",
    "ignore-list": r"\{(?:any_start_netloc|primary_netloc|primary_url)\}",
    "surt": r"^\+?[a-z]+://\([\w-]*(?:,|$)",
}
#: What every line looks like, and what one of them has besides.
_SHAPES = {
    "nutch-suffix": (r"[+-]I?$|\.[\w.]+$", r"^\."),
    "httrack": (r"[+-]\S", r"^[+-]\*|^[+-][\w.:/-]+/\*(?: |$)|\*\["),
    "nutch-automaton": (r"[+-][^^]", r"^\+\.\*$"),
    "stormcrawler": (r"[+-].", r"localhost\|127\\\."),
    "nutch-regex": (r"[+-].|[<>]", r"^[+-]"),
    "nutch-domain": (r"[\w-]+(?:\.[\w-]+)*$", r"\."),
    "nutch-prefix": (r"[a-z]+:[^\s*\\]*$", "://"),
    "wildfilter": (r".", r"(?:^|[\s(])(?:(?:site|ext|host|path|query|re):\S|(?i:and|or|not) )"),
}
#: A heading, a setting, markup or words: what no list of patterns or names has on a line.
_FOREIGN_LINE = re.compile(r'\[[\w .-]+\]$|"?[\w.-]+"?(?:[=:]?\s+[^\s#]|:$)|<[\w?!/]|[{}]$')


def likely_format(text: str) -> str | None:
    """Name the readable format that the text resembles, or return None.

    Formats that look alike, such as Nutch's two lists of domains, give the commoner one.
    """
    lines = _lines(text)

    def any_has(pattern: str) -> bool:
        return any(map(re.compile(pattern).search, lines))

    for name, pattern in _TELLING_LINES.items():
        if any_has(pattern):
            return name
    if lines and lines[0].startswith(("<", "{", '["')):  # markup or data of some other program
        return None
    for name, (every, one) in _SHAPES.items():
        if all(map(re.compile(every).match, lines)) and any_has(one):
            return name
    return "wildfilter" if len(lines) == 1 and "*" in lines[0] else None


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
