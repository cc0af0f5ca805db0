"""Scans the low-level parts of Java's regex syntax: quoting, comments, escapes and classes."""

import re
import string
import unicodedata
from typing import NoReturn

from wildfilter.base.errors import RegexError, UnsupportedRegex
from wildfilter.base.limits import MAX_NESTING, reserve_stack
from wildfilter.regexes.charset import NOTHING, CharSet, between, both_cases, from_ranges
from wildfilter.regexes.dialects.java_classes import property_class, shorthand_class

_ESCAPE_OR_QUOTE = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\.|[^\\]+|\\", re.DOTALL)
_IGNORED = re.compile(r"(?:[ \t-\r]+|#[^\n\r\x85\u2028\u2029\x00]*)*")
_IGNORED_IN_UNIX_LINES = re.compile(r"(?:[ \t-\r]+|#[^\n\x00]*)*")
_CONTROL_ESCAPES = {"a": "\a", "e": "\x1b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}


class Scanner:
    """A cursor over a pattern, with the inline flags that are in force there."""

    def __init__(self, pattern: str, flags: str, has_quotes: bool = True) -> None:
        self.pattern, self._origins = _unquote(pattern) if has_quotes else (pattern, [])
        self.flags = frozenset(flags)
        self.at = 0
        self.depth = 0

    def fail(self, message: str, at: int | None = None, kind: type = RegexError) -> NoReturn:
        at = max(0, min(self.at - 1 if at is None else at, len(self.pattern) - 1))
        raise kind(message, self._origins[at] if self._origins else at)

    def refuse(self, construct: str) -> NoReturn:
        self.fail(construct, kind=UnsupportedRegex)

    def descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            self.refuse(f"nesting deeper than the limit of {MAX_NESTING} groups")
        reserve_stack(2 * self.depth)  # a group and the sequence in it

    def peek(self) -> str:
        """Return the next character, or "" at the end. Under (?x), skip blanks and comments."""
        if "x" in self.flags:
            ignored = _IGNORED_IN_UNIX_LINES if "d" in self.flags else _IGNORED
            if found := ignored.match(self.pattern, self.at):
                self.at += len(found[0])
        return self.peek_raw()

    def peek_raw(self, ahead: int = 0) -> str:
        return self.pattern[self.at + ahead : self.at + ahead + 1]

    def take(self) -> str:
        self.peek()
        return self.take_raw()

    def take_raw(self) -> str:
        char = self.peek_raw()
        self.at += len(char)
        return char

    def accept(self, char: str) -> bool:
        return self.peek() == char and bool(self.take())

    def take_while(self, allowed: str, maximum: int | None = None) -> str:
        taken: list[str] = []
        while len(taken) != maximum and (char := self.peek()) and char in allowed:
            taken.append(self.take())
        return "".join(taken)

    def escape(self, letter: str) -> str | CharSet:
        """Parse the rest of an escape, whose backslash and `letter` were just consumed."""
        match letter:
            case "":
                self.fail("the pattern ends in a backslash")
            case "d" | "D" | "h" | "H" | "s" | "S" | "v" | "V" | "w" | "W":
                return shorthand_class(letter, "U" in self.flags)
            case "p" | "P":
                return self._property() if letter == "p" else ~self._property()
            case "0":
                digits = self.take_while(string.octdigits, 3 if self.peek() < "4" else 2)
                return chr(int(digits, 8)) if digits else self.fail(r"\0 needs octal digits")
            case "x":
                return self._hexadecimal()
            case "u":
                return self._utf16()
            case "c":
                return chr(ord(self.take() or self.fail(r"\c needs a character")) ^ 64)
            case "N":
                return self._named_character()
        if letter.isascii() and letter.isalnum() and letter not in _CONTROL_ESCAPES:
            self.fail(rf"\{letter} is not an escape that Java allows here", self.at - 2)
        return _CONTROL_ESCAPES.get(letter, letter)

    def char_class(self) -> CharSet:
        """Parse a character class, whose `[` was just consumed."""
        start = self.at - 1
        self.descend()
        negated = self.peek_raw() == "^" and self.accept("^")
        members = self._union(start, first=True)
        while self.accept("&") and self.accept("&"):
            members &= self._union(start, first=False)
        self.take()
        self.depth -= 1
        return ~members if negated else members

    def _union(self, start: int, first: bool) -> CharSet:
        parts: list[CharSet] = []
        while (char := self.peek()) != "]" or (first and not parts):
            if not char:
                self.fail("this character class is not closed", start)
            if char == "&" and self.peek_raw(1) == "&":
                break
            if char == "&" and ("x" in self.flags or not first):
                self.refuse("a single & in a class, after && or under (?x)")
            parts.append(self.char_class() if self.accept("[") else self._range())
        if not parts:
            self.refuse("&& with nothing on one side")
        return from_ranges(span for part in parts for span in part.ranges())

    def _range(self) -> CharSet:
        first = last = self._class_member(in_range=self.peek_raw(2) == "-")
        if isinstance(first, CharSet):
            return first
        if self.peek() == "-" and self.peek_raw(1) not in ("[", "]", ""):
            self.take()
            last = self._class_member(in_range=True)
        members = between(first, last) if isinstance(last, str) and last else NOTHING
        if not members:
            self.fail("this range of characters is reversed, or ends in a class")
        return both_cases(members) if self.ignores_case() else members

    def _class_member(self, in_range: bool) -> str | CharSet:
        if (char := self.take()) != "\\":
            return char
        letter = self.take_raw()
        return "\x0b" if letter == "v" and in_range else self.escape(letter)

    def ignores_case(self) -> bool:
        if {"i", "u"} <= self.flags:
            self.refuse("Unicode case folding, (?iu)")
        return "i" in self.flags

    def _braced(self) -> str:
        end = self.pattern.find("}", self.at)
        if end < 0:
            self.fail("this { is not closed")
        name, self.at = self.pattern[self.at : end], end + 1
        return name

    def _property(self) -> CharSet:
        name = self._braced() if self.peek_raw() == "{" and self.accept("{") else self.take()
        members = property_class(name, "i" in self.flags, "U" in self.flags)
        if members is None:
            self.refuse(rf"the unknown character property \p{{{name}}}")
        return members

    def _named_character(self) -> str:
        name = self._braced() if self.accept("{") else self.fail(r"\N needs a {NAME}")
        try:
            char = unicodedata.lookup(name.strip())
        except (KeyError, UnicodeError):
            char = ""
        # Python also knows aliases, sequences and ideographs by names that Java does not.
        known = len(char) == 1 and unicodedata.name(char, "") == name.strip().upper()
        if not known or name.strip().upper().startswith(("CJK UNIFIED", "HANGUL SYLLABLE")):
            self.refuse(f"the unknown character name {name}")
        return char

    def _hexadecimal(self) -> str:
        if not self.accept("{"):
            return self._hex_digits(2)
        digits = self.take_while(string.hexdigits)
        if not digits or not self.accept("}") or int(digits, 16) > 0x10FFFF:
            self.fail(r"\x{...} needs a code point in hexadecimal")
        return chr(int(digits, 16))

    def _hex_digits(self, count: int) -> str:
        digits = self.take_while(string.hexdigits, count)
        if len(digits) < count:
            self.fail(f"this escape needs {count} hexadecimal digits")
        return chr(int(digits, 16))

    def _utf16(self) -> str:
        unit, resume = self._hex_digits(4), self.at
        if "\ud800" <= unit <= "\udbff" and self.accept("\\") and self.accept("u"):
            pair = unit + self._hex_digits(4)
            if "\udc00" <= pair[1] <= "\udfff":
                return pair.encode("utf-16", "surrogatepass").decode("utf-16")
        self.at = resume
        return unit


def _unquote(pattern: str) -> tuple[str, list[int]]:
    r"""Replace `\Q...\E` by escapes, as Java does before parsing.

    Also return the original offset of each character, or no offsets if there was no quote.
    """
    if r"\Q" not in pattern:
        return pattern, []
    pieces: list[tuple[str, int]] = []
    for found in _ESCAPE_OR_QUOTE.finditer(pattern):
        if found[1] is None:
            pieces += ((char, at) for at, char in enumerate(found[0], found.start()))
            continue
        for at, char in enumerate(found[1], found.start(1)):
            if char in string.digits and at == found.start(1):  # it must not extend an escape
                char = rf"\x3{char}"
            elif char.isascii() and not char.isalnum():
                char = f"\\{char}"
            pieces.append((char, at))
    return "".join(piece for piece, _ in pieces), [at for piece, at in pieces for _ in piece]
