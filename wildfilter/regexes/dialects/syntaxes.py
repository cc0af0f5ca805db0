"""How the regex syntaxes of JavaScript, Python, POSIX and PCRE differ from Java's."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from wildfilter.regexes.charset import EVERYTHING, CharSet, between, chars, stdlib_class
from wildfilter.regexes.dialects.java_classes import shorthand_class

_CONTROLS = {"f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_NO_LINE_FEED = ~chars("\n")
_LOOKS = ("=", "!", "<=", "<!")
_JAVASCRIPT_SPACE = chars(" \t\n\v\f\r\xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff") | between(
    "\u2000", "\u200a"
)


def ascii_class(letter: str) -> CharSet:
    return shorthand_class(letter, unicode=False)


def _javascript_class(letter: str) -> CharSet:
    return _JAVASCRIPT_SPACE if letter == "s" else ascii_class(letter)


@dataclass(frozen=True, slots=True)
class Syntax:
    """The features of one syntax. The defaults are what most of the four have in common."""

    name: str
    dot: CharSet = _NO_LINE_FEED
    dollar_allows_newline: bool = True  # $ also matches before a final line feed
    #: After a backslash: the letters of classes, with `members` for those in lower case.
    shorthands: str = "dDsSwW"
    members: Callable[[str], CharSet] = ascii_class
    #: After a backslash: what stands for a position, and how Java or GNU spell that position.
    anchors: Mapping[str, str] = field(default_factory=dict)
    controls: Mapping[str, str] = field(default_factory=dict)
    #: After a backslash: a character by its number, which is the group `hex` or `octal`.
    numbered: re.Pattern[str] | None = None
    #: The letters that stand for themselves after a backslash. Any other is refused.
    plain_letters: re.Pattern[str] | None = None
    groups: tuple[str, ...] = ()  # what may follow `(?`, besides names and flags
    named_group: re.Pattern[str] | None = None
    named_reference: re.Pattern[str] | None = None
    flags: str = ""
    count: re.Pattern[str] = re.compile(r"\{(?=[0-9,])([0-9]*)(,?)([0-9]*)\}")
    largest_count: int = 2**31 - 1
    modifiers: str = "?+"  # after a quantifier: lazy and possessive
    has_named_classes: bool = False  # such as [[:digit:]]
    #: Under (?i), the characters beyond ASCII that equal an ASCII letter.
    folds: Mapping[str, str] = field(default_factory=dict)


JAVASCRIPT = Syntax(
    "JavaScript",
    dot=~chars("\n\r\u2028\u2029"),
    dollar_allows_newline=False,
    members=_javascript_class,
    anchors={"b": "b", "B": "B"},
    controls=_CONTROLS | {"v": "\v"},
    numbered=re.compile(
        r"[xu](?P<hex>(?<=x)[0-9a-fA-F]{2}|(?<=u)[0-9a-fA-F]{4})|(?P<octal>0[0-7]{,2})"
    ),
    plain_letters=re.compile("[^ck0-9]"),
    groups=(":", *_LOOKS),
    named_group=re.compile(r"\?<([A-Za-z_$][\w$]*)>", re.ASCII),
    named_reference=re.compile(r"\\k<([\w$]+)>"),
    count=re.compile(r"\{([0-9]+)(,?)([0-9]*)\}"),
    modifiers="?",
)
PYTHON = Syntax(
    "Python",
    members=lambda letter: stdlib_class(f"\\{letter}"),
    anchors={"A": "A", "Z": "z", "b": "b", "B": "B"},
    controls=_CONTROLS | {"a": "\a", "v": "\v"},
    numbered=re.compile(
        r"[xuU](?P<hex>(?<=x)[0-9a-fA-F]{2}|(?<=u)[0-9a-fA-F]{4}|(?<=U)[0-9a-fA-F]{8})"
        r"|(?P<octal>0[0-7]{,2}|[1-3][0-7]{2})"
    ),
    groups=(":", ">", *_LOOKS),
    named_group=re.compile(r"\?P<([A-Za-z_]\w*)>", re.ASCII),
    named_reference=re.compile(r"\(\?P=(\w+)\)"),
    flags="ais",
    folds={"i": "\u0130\u0131", "k": "\u212a", "s": "\u017f"},
)
#: Extended regular expressions, with glibc's additions, in the C locale.
POSIX = Syntax(
    "POSIX",
    dot=EVERYTHING,
    dollar_allows_newline=False,
    shorthands="sSwW",
    anchors={"`": "A", "'": "z", "b": "b", "B": "B", "<": "<", ">": ">"},
    plain_letters=re.compile("."),
    largest_count=32_767,
    modifiers="",
    has_named_classes=True,
)
PCRE = Syntax(
    "PCRE",
    shorthands="dDhHsSvVwW",
    anchors={"A": "A", "Z": "Z", "z": "z", "b": "b", "B": "B"},
    controls=_CONTROLS | {"a": "\a", "e": "\x1b"},
    numbered=re.compile(
        r"x(?P<brace>\{)?(?P<hex>(?(brace)[0-9a-fA-F]+|[0-9a-fA-F]{1,2}))(?(brace)\})"
        r"|(?P<octal>0[0-7]{,2})"
    ),
    groups=(":", ">", *_LOOKS),
    named_group=re.compile(r"\?P?<([A-Za-z_]\w{,31})>", re.ASCII),
    named_reference=re.compile(r"\(\?P=(\w+)\)|\\k<(\w+)>"),
    flags="is",
    count=JAVASCRIPT.count,
    largest_count=65_535,
    has_named_classes=True,
)
#: For a pattern that starts with (*UTF).
PCRE_UTF = replace(PCRE, folds={"k": "\u212a", "s": "\u017f"})

SYNTAXES = {"javascript": JAVASCRIPT, "python": PYTHON, "posix": POSIX, "pcre": PCRE}
