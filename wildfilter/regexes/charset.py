"""Sets of Unicode code points, stored as ranges."""

import re
import string
import sys
from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

_LIMIT = sys.maxunicode + 1
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


@dataclass(frozen=True, slots=True)
class CharSet:
    """An immutable set of characters.

    `bounds` is sorted, and alternates between the first code point of a range and the one after its
    last.
    """

    bounds: tuple[int, ...] = ()

    def ranges(self) -> Iterator[tuple[int, int]]:
        """Yield the first and last code point of each range."""
        return zip(self.bounds[::2], (stop - 1 for stop in self.bounds[1::2]), strict=True)

    def __contains__(self, char: str) -> bool:
        return bisect_right(self.bounds, ord(char)) % 2 == 1

    def __iter__(self) -> Iterator[str]:
        return (chr(code) for first, last in self.ranges() for code in range(first, last + 1))

    def __bool__(self) -> bool:
        return bool(self.bounds)

    def __len__(self) -> int:
        return sum(self.bounds[1::2]) - sum(self.bounds[::2])

    def __invert__(self) -> "CharSet":
        return CharSet(tuple(sorted({0, _LIMIT}.symmetric_difference(self.bounds))))

    def __or__(self, other: "CharSet") -> "CharSet":
        return from_ranges([*self.ranges(), *other.ranges()])

    def __and__(self, other: "CharSet") -> "CharSet":
        return ~(~self | ~other)

    def __sub__(self, other: "CharSet") -> "CharSet":
        return ~(~self | other)

    def __le__(self, other: "CharSet") -> bool:
        return not self - other


def from_ranges(ranges: Iterable[tuple[int, int]]) -> CharSet:
    bounds: list[int] = []
    for first, last in sorted(ranges):
        if bounds and first <= bounds[-1]:
            bounds[-1] = max(bounds[-1], last + 1)
        else:
            bounds += (first, last + 1)
    return CharSet(tuple(bounds))


def chars(members: Iterable[str]) -> CharSet:
    return from_ranges((ord(char), ord(char)) for char in members)


def between(first: str, last: str) -> CharSet:
    return CharSet((ord(first), ord(last) + 1)) if first <= last else NOTHING


def both_cases(members: CharSet) -> CharSet:
    """Add the other case of each ASCII letter in the set."""
    return members | chars(char.swapcase() for char in members & LETTERS)


def ascii_lower(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_ASCII_LOWER)


def has_no_controls(text: str) -> bool:
    """Return whether every character is in NO_CONTROLS.

    All printable characters are, and `isprintable` is the faster test.
    """
    return text.isprintable() or all(char in NO_CONTROLS for char in text)


def utf16_units(text: str) -> str:
    """Replace each character beyond U+FFFF by its surrogate pair, as Java and JavaScript do."""
    if text.isascii():
        return text
    return re.sub("[\U00010000-\U0010ffff]", lambda found: _surrogates(ord(found[0])), text)


def _surrogates(code: int) -> str:
    high, low = divmod(code - 0x10000, 0x400)
    return chr(0xD800 + high) + chr(0xDC00 + low)


@cache
def unicode_class(members: str) -> CharSet:
    """Return what `[members]` matches in the `regex` package, which has the Unicode tables."""
    import regex  # slow to import, and most patterns name no Unicode class

    runs = regex.finditer(f"[{members}]+", _every_character())
    return from_ranges((run.start(), run.end() - 1) for run in runs)


@cache
def stdlib_class(members: str) -> CharSet:
    """Return what `[members]` matches in the standard library's `re`."""
    runs = re.finditer(f"[{members}]+", _every_character())
    return from_ranges((run.start(), run.end() - 1) for run in runs)


@cache
def _every_character() -> str:
    return (
        array("I", range(_LIMIT)).tobytes().decode(f"utf-32-{sys.byteorder[0]}e", "surrogatepass")
    )


NOTHING = CharSet()
EVERYTHING = ~NOTHING
DIGITS = between("0", "9")
LETTERS = chars(string.ascii_letters)
WORD = LETTERS | DIGITS | chars("_")
LINE_BREAKS = chars("\n\r\x85\u2028\u2029")
SURROGATES = between("\ud800", "\udfff")
ASTRAL = between("\U00010000", "\U0010ffff")
CONTROLS = between("\x00", "\x1f") | between("\x7f", "\x9f") | LINE_BREAKS
#: Translations and proofs are about non-empty strings of these characters.
NO_CONTROLS = ~(CONTROLS | SURROGATES)
