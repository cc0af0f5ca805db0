"""What may be quoted from a file that holds other settings beside the scope, such as a password.

Such a file is told by its text, so that it is also safe when it is broken or in the wrong format.
A file that is wrongly taken for one is only quoted more briefly.
"""

import re
from functools import lru_cache

from wildfilter.base.source import Source, Span

_SAMPLE_SIZE = 2**18
_SETTINGS = re.compile(
    r"""
    \A\W{0,9}?(?:<[?!a-z]|\{\s*["'])                        # XML or JSON
    | ^\ufeff?[ \t]*+[A-Za-z][\w.-]*+[ \t]*+=(?!=)          # key = value
    | ^\ufeff?[ \t-]*+["']?[a-z][\w-]*+["']?:(?!\S)         # key: value
    | ^(?:[^\#\n]*?[ \t])?--?[A-Za-z%][\w%-]*+[ \t=]\S      # a command's option and its value
    """,
    re.VERBOSE | re.MULTILINE,
)
_SECRET_NAME = r"passw(?:or)?d|passphrase|secret|token|credential|authori[sz]ation|api[_-]?key"
_PASSWORD = re.compile(
    r"(?<![^\s/\"'=>,\[])[\w.%+~-]++:(?!//|@)(?P<secret>[^\s/\"'<>]+)@(?=[\w\[])"
)
_NAMED_SECRET = re.compile(rf"(?i)\A[\w. \t-]*?(?:{_SECRET_NAME})\w*+[ \t=:]++(?P<secret>.+)")
_DISABLED_SETTING = re.compile(
    rf"(?i:{_SECRET_NAME})|<\w+[\s>]|^\W*+(?:[\w.-]++[ \t]*=|[a-z][\w-]*+[\"']?:\s)", re.MULTILINE
)
#: What stands around a value, and tells nothing of another: punctuation, operators and plain tags.
_FRAME = re.compile(r"(?:</?\w+>|\b(?:and|or|not)\b|\W)*+", re.IGNORECASE)
_KEY = re.compile(r"""\W*+(?:[\w.-]++["']?[ \t]*+[=:](?!/)|property name="\w+" value=)|""")


@lru_cache(maxsize=8)
def has_settings(source: Source) -> bool:
    """Whether the file is one of settings, rather than of rules alone."""
    return bool(_SETTINGS.search(source.text, 0, _SAMPLE_SIZE))


def is_private(comment: Span) -> bool:
    """Whether a comment among settings is a disabled setting, or may hold a secret."""
    is_suspect = _DISABLED_SETTING.search(comment.text) or _PASSWORD.search(comment.text)
    return bool(is_suspect) and has_settings(comment.source)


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
