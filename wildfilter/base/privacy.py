"""What may be quoted from a file that holds other settings beside the scope, such as a password."""

import re

from wildfilter.base.source import Span

_SECRET_NAME = r"passw(?:or)?d|passphrase|secret|token|credential|authori[sz]ation|api[_-]?key"
_PASSWORD = re.compile(
    r"(?<![^\s/\"'=>,\[])[\w.%+~-]++:(?!//|@)(?P<secret>[^\s/\"'<>]{1,200})@(?=[\w\[])"
)
_SECRET_KEY = rf"(?i:(?:--)?(?:\w[\w.-]{{0,40}}?)?(?:{_SECRET_NAME}))"
_NAMED_SECRET = re.compile(
    rf"(?:\A\s*+{_SECRET_KEY}[ \t=:]++|(?<=[\s']){_SECRET_KEY}=)(?P<secret>[^']+)"
)
_DISABLED_SETTING = re.compile(
    rf"""
    {_SECRET_NAME} | \b(?:auth|pass|pwd|key|cookies?|login|user|proxy)["']?[ \t]*[:=]
    | <\w+[\s>] | ^[^\w\n]*+[\w.-]++[ \t]*= | \w(?-i:[A-Z_])[a-z]++["']?:\s | [ \t]--[\w-]++[ =]
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
#: What stands around a value, and tells nothing of another: punctuation, operators and plain tags.
_FRAME = re.compile(r"(?:</?\w+>|\b(?:and|or|not)\b|\W)*+", re.IGNORECASE)
_KEY = re.compile(r"""\W*+(?:[\w.-]++["']?[ \t]*+[=:](?!/)|property name="\w+" value=)|""")


def is_private(comment: Span) -> bool:
    """Whether a comment among settings is a disabled setting, or may hold a secret."""
    is_suspect = _DISABLED_SETTING.search(comment.text) or _PASSWORD.search(comment.text)
    return bool(is_suspect) and comment.source.has_settings


def masked(text: str) -> str:
    """The text with a star for each character of a URL's password, or of a secret after its key."""
    return _NAMED_SECRET.sub(_starred, _PASSWORD.sub(_starred, text))


def without_password(url: Span) -> Span:
    """The place of a start URL, with stars for its password in the text that outputs show."""
    return url.sub(_PASSWORD, _starred)


def elided(gap: str, starts_line: bool = False) -> str:
    """Text beside a value of the scope. All but the line's key and punctuation becomes dots."""
    key = found[0] if starts_line and (found := _KEY.match(gap)) else ""
    return gap if _FRAME.fullmatch(gap, len(key)) else f"{key} ... "


def _starred(found: re.Match[str]) -> str:
    start, stop = (at - found.start() for at in found.span("secret"))
    return found[0][:start] + "*" * (stop - start) + found[0][stop:]
