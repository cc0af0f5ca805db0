"""What may be quoted from a file that holds other settings beside the rules, such as a password.

Every file counts as one, unless its `Format` declares that it has only rules.
"""

import re

from wildfilter.base.source import Span

_SECRET_NAME = r"passw(?:or)?d|passphrase|secret|token|credential|authori[sz]ation|api[_-]?key"
_PASSWORD = re.compile(
    r"(?<![^\s/\"'=>,\[])[\w.%+~-]++:(?!//|@)(?P<secret>[^\s/\"'<>]{1,200})@(?=[\w\[])"
)
SECRET_PARAMETER = re.compile(
    r"(?i)[?&](?:[\w-]*(?:pass(?:w(?:or)?d)?|pwd|secret|api[_-]?key)|(?:(?:access|auth)[_-]?)?token)"
    r"=(?P<secret>[^&#]*)"
)
_SECRET_KEY = rf"(?i:(?:--)?(?:\w[\w.-]{{0,40}}?)?(?:{_SECRET_NAME}))"
_NAMED_SECRET = re.compile(
    rf"(?:\A\s*+{_SECRET_KEY}[ \t=:]++|(?<=[\s']){_SECRET_KEY}=)(?P<secret>[^']+)"
)
_DISABLED_SETTING = re.compile(
    rf"""
    {_SECRET_NAME} | \b(?:auth|pass|pwd|key|cookies?|login|user|proxy)["']?[ \t]*[:=]
    | </?\w[\w:]*+(?:[\s>]|/>)                # markup
    | ^[^\w\n]*+[\w.-]++[ \t]*=               # key = value
    | \w(?-i:[A-Z_])[a-z]++["']?:\s           # someKey: value
    | [ \t]--[\w-]++[ =]                      # --option value
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
_SETTING_LINE = re.compile(
    r"""[\ufeff\s\[-]*+(?:<[?!a-z]|\{\s*["']|["']?[A-Za-z][\w.-]*+["']?(?:\s*=(?!=)|:\s))"""
)
#: What stands around a value, and tells nothing of another: punctuation, operators and plain tags.
_FRAME = re.compile(r"(?:</?\w+>|\b(?:and|or|not)\b|\W)*+", re.IGNORECASE)
_KEY = re.compile(r"""\W*+(?:[\w.-]++["']?[ \t]*+[=:](?!/)|property name="\w+" value=)|""")


def is_among_settings(span: Span) -> bool:
    """Return whether the span lies in a file of settings, or on a line that looks like one."""
    source = span.source
    if source.has_settings or not span.is_written:
        return source.has_settings
    return bool(_SETTING_LINE.match(source.line(span.line).text))


def is_private(comment: Span) -> bool:
    """Return whether a comment among settings is a disabled setting, or may hold a secret."""
    patterns = (_DISABLED_SETTING, _PASSWORD) if comment.source.has_settings else ()
    return any(pattern.search(comment.text) for pattern in patterns)


def masked(text: str) -> str:
    """Replace each character of a URL's password, or of a secret after its key, with a star."""
    return _NAMED_SECRET.sub(_starred, _PASSWORD.sub(_starred, text))


def without_password(url: Span) -> Span:
    """Return the span of a start URL, with stars for its password in the text that it shows."""
    return url.sub(_PASSWORD, _starred)


def without_secret_parameters(url: Span) -> Span:
    """Return the span of a start URL, with stars for a password or an API key in its query."""
    return url.sub(SECRET_PARAMETER, _starred)


def elided(gap: str, starts_line: bool = False) -> str:
    """Replace the text beside a rule with dots, except for the line's key and for punctuation."""
    key = found[0] if starts_line and (found := _KEY.match(gap)) else ""
    return gap if _FRAME.fullmatch(gap, len(key)) else f"{key} ... "


def _starred(found: re.Match[str]) -> str:
    start, stop = (at - found.start() for at in found.span("secret"))
    return found[0][:start] + "*" * (stop - start) + found[0][stop:]
