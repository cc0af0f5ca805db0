r"""Java's named character classes, such as `\w`, `\p{Alpha}` and `\p{IsGreek}`."""

import re
import string

from wildfilter.regexes.charset import (
    DIGITS,
    EVERYTHING,
    LETTERS,
    LINE_BREAKS,
    WORD,
    CharSet,
    between,
    both_cases,
    chars,
    unicode_class,
)

VERTICAL_SPACE = LINE_BREAKS | chars("\x0b\x0c")
_HORIZONTAL_SPACE = chars(" \t\xa0\u1680\u180e\u202f\u205f\u3000") | between("\u2000", "\u200a")
_CATEGORY = re.compile("L[ultmoC]?|M[nec]?|N[dlo]?|Z[slp]?|C[cfosn]?|P[dsecoif]?|S[mcko]?")
_NAME = re.compile(r"[A-Za-z0-9 _-]+")

_ASCII = {
    "ASCII": between("\x00", "\x7f"),
    "Alnum": LETTERS | DIGITS,
    "Alpha": LETTERS,
    "Blank": chars(" \t"),
    "Cntrl": between("\x00", "\x1f") | chars("\x7f"),
    "Digit": DIGITS,
    "Graph": between("!", "~"),
    "Lower": between("a", "z"),
    "Print": between(" ", "~"),
    "Punct": chars(string.punctuation),
    "Space": chars(string.whitespace),
    "Upper": between("A", "Z"),
    "XDigit": chars(string.hexdigits),
}
_LATIN_1 = {"L1": between("\x00", "\xff"), "all": EVERYTHING}

# The values below are members of a class in the syntax of the `regex` package.
_UNICODE_POSIX = {
    "ALNUM": r"\p{Alphabetic}\p{Nd}",
    "ALPHA": r"\p{Alphabetic}",
    "BLANK": r"\p{Zs}\t",
    "CNTRL": r"\p{Cc}",
    "DIGIT": r"\p{Nd}",
    "GRAPH": r"^\p{Z}\p{Cc}\p{Cs}\p{Cn}",
    "LOWER": r"\p{Lowercase}",
    "PRINT": r"^\p{Zl}\p{Zp}\p{Cc}\p{Cs}\p{Cn}",
    "PUNCT": r"\p{P}",
    "SPACE": r"\p{White_Space}",
    "UPPER": r"\p{Uppercase}",
    "XDIGIT": r"\p{Nd}\p{Hex_Digit}",
}
_BINARY = _UNICODE_POSIX | {
    "ALPHABETIC": r"\p{Alphabetic}",
    "ASSIGNED": r"^\p{Cn}",
    "CONTROL": r"\p{Cc}",
    "HEXDIGIT": r"\p{Nd}\p{Hex_Digit}",
    "HEX_DIGIT": r"\p{Nd}\p{Hex_Digit}",
    "IDEOGRAPHIC": r"\p{Ideographic}",
    "LETTER": r"\p{L}",
    "LOWERCASE": r"\p{Lowercase}",
    "PUNCTUATION": r"\p{P}",
    "TITLECASE": r"\p{Lt}",
    "UPPERCASE": r"\p{Uppercase}",
    "WHITESPACE": r"\p{White_Space}",
    "WHITE_SPACE": r"\p{White_Space}",
    "WORD": r"\p{Alphabetic}\p{M}\p{Nd}\p{Pc}\p{Join_Control}",
}
_METHODS = {
    "LD": r"\p{L}\p{Nd}",
    "javaAlphabetic": r"\p{Alphabetic}",
    "javaDefined": r"^\p{Cn}",
    "javaDigit": r"\p{Nd}",
    "javaISOControl": r"\p{Cc}",
    "javaIdeographic": r"\p{Ideographic}",
    "javaLetter": r"\p{L}",
    "javaLetterOrDigit": r"\p{L}\p{Nd}",
    "javaLowerCase": r"\p{Lowercase}",
    "javaSpaceChar": r"\p{Z}",
    "javaTitleCase": r"\p{Lt}",
    "javaUpperCase": r"\p{Uppercase}",
}
_CASED = {r"\p{Lowercase}", r"\p{Uppercase}", r"\p{Lt}"}


def shorthand_class(letter: str, unicode: bool) -> CharSet:
    r"""Return the class `\d`, `\h`, `\s`, `\v` or `\w`, or for a capital letter its complement."""
    if letter.isupper():
        return ~shorthand_class(letter.lower(), unicode)
    if letter in "hv":
        return _HORIZONTAL_SPACE if letter == "h" else VERTICAL_SPACE
    if unicode:
        return unicode_class(_BINARY[{"d": "DIGIT", "s": "SPACE", "w": "WORD"}[letter]])
    return {"d": DIGITS, "s": _ASCII["Space"], "w": WORD}[letter]


def property_class(name: str, ignore_case: bool, unicode: bool) -> CharSet | None:
    r"""Return the class `\p{name}`, or None for a name that is unknown."""
    key, equals, value = name.partition("=")
    if equals:
        match key.lower():
            case "sc" | "script":
                return _named("Script", value)
            case "blk" | "block":
                return _named("Block", value)
            case "gc" | "general_category":
                return _category(value, ignore_case)
        return None
    if name.startswith("In"):
        return _named("Block", name[2:])
    if name.startswith("Is"):
        if binary := _BINARY.get(name[2:].upper()):
            return _unicode(binary, ignore_case)
        return _category(name[2:], ignore_case) or _named("Script", name[2:])
    if unicode and name.upper() in _UNICODE_POSIX:
        return _unicode(_UNICODE_POSIX[name.upper()], ignore_case)
    return _category(name, ignore_case)


def _category(name: str, ignore_case: bool) -> CharSet | None:
    if name in _ASCII:
        return both_cases(_ASCII[name]) if ignore_case else _ASCII[name]
    if name in _METHODS:
        return _unicode(_METHODS[name], ignore_case)
    if ignore_case and name in ("Lu", "Ll", "Lt"):
        name = "LC"
    return unicode_class(rf"\p{{gc={name}}}") if _CATEGORY.fullmatch(name) else _LATIN_1.get(name)


def _unicode(members: str, ignore_case: bool) -> CharSet:
    return unicode_class(r"\p{Cased}" if ignore_case and members in _CASED else members)


def _named(kind: str, name: str) -> CharSet | None:
    import regex  # slow to import, and most patterns name no Unicode class

    try:
        return unicode_class(rf"\p{{{kind}={name}}}") if _NAME.fullmatch(name) else None
    except regex.error:
        return None
