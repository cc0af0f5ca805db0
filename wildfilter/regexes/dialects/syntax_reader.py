"""Java's regex reader, extended by the table in `syntaxes` to four other syntaxes.

A class such as `.` takes one character here. In JavaScript it takes one UTF-16 unit, and in PCRE
without (*UTF) one byte. The crawlers that use them percent-encode what would show the difference.
"""

import re
from dataclasses import replace

from wildfilter.base.errors import UnsupportedRegex
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import ASTRAL, NOTHING, WORD, CharSet, between, both_cases, chars
from wildfilter.regexes.dialects.java_classes import property_class
from wildfilter.regexes.dialects.java_quirks import as_java_behaves, check_groups_are_set
from wildfilter.regexes.dialects.java_reader import QUANTIFIERS, JavaReader, check_copies
from wildfilter.regexes.dialects.javascript import from_javascript
from wildfilter.regexes.dialects.syntaxes import (
    JAVASCRIPT,
    PCRE,
    PCRE_UTF,
    POSIX,
    PYTHON,
    SYNTAXES,
    Syntax,
    ascii_class,
)

_UTF = "(*UTF)"
_ENDS: dict[str, rx.Tree] = {"A": rx.Anchor.START, "z": rx.Anchor.END, "Z": rx.END_OR_FINAL_NEWLINE}
_BEYOND_ASCII = between("\x80", "\U0010ffff")
_FLAGS = re.compile(r"\?([a-zA-Z]*)(?:-([a-zA-Z]+))?([:)])")
_LEADING_FLAGS = re.compile(r"(?:\(\?[a-z]+\))*")
_NAMED_CLASS = re.compile(r"\[([:.=])([^\]]*)\1\]")
_LOOSE_COUNT = re.compile(r"\{[ ,]*[0-9][0-9 ,]*\}")
_NUMBER = re.compile("[1-9][0-9]?")
_CLASS_NAMES = "Alnum Alpha Blank Cntrl Digit Graph Lower Print Punct Space Upper XDigit"
_JAVA_CLASS_NAMES = {name.lower(): name for name in _CLASS_NAMES.split()}


def read_syntax(pattern: str, name: str, ignore_case: bool = False) -> rx.Tree:
    """Parse a pattern. Raises RegexError if its engine rejects it, or if we do not support it."""
    syntax = PCRE_UTF if name == "pcre" and pattern.startswith(_UTF) else SYNTAXES[name]
    reader = _SyntaxReader(pattern, "i" if ignore_case else "", syntax)
    tree = reader.whole()
    check_copies(tree)
    if syntax is JAVASCRIPT:
        tree = from_javascript(tree)
    if syntax is JAVASCRIPT or syntax is POSIX:
        check_groups_are_set(tree)
    # The constructs that are refused for Java are those on which these engines disagree too.
    return as_java_behaves(tree, reader.groups)


class _SyntaxReader(JavaReader):
    def __init__(self, pattern: str, flags: str, syntax: Syntax) -> None:
        self.syntax = syntax
        self._is_pcre = syntax.name == PCRE.name
        super().__init__(pattern, flags, has_quotes=self._is_pcre)
        if syntax is PCRE_UTF:
            self.at = len(_UTF)

    def _match(self, pattern: re.Pattern[str] | None) -> re.Match[str] | None:
        """Consume the pattern if it comes next."""
        found = pattern.match(self.pattern, self.at) if pattern else None
        if found:
            self.at = found.end()
        return found

    def _sequence(self) -> rx.Tree:
        items = []
        closes = self.depth > 0 or self.syntax is not POSIX  # there, a lone ) is a literal
        while (char := self.peek()) not in ("", "|") and not (char == ")" and closes):
            if (position := self._position()) is not None:
                items.append(position)
            elif (atom := self._atom()) is not None:
                items.append(self._quantified(atom))
        return rx.seq(*items)

    def _position(self) -> rx.Tree | None:
        """Parse an anchor if one comes next. It takes no quantifier."""
        if self.accept("^"):
            return rx.Anchor.START
        if self.accept("$"):
            return rx.END_OR_FINAL_NEWLINE if self.syntax.dollar_allows_newline else rx.Anchor.END
        if self.peek() != "\\" or not (kind := self.syntax.anchors.get(self.peek_raw(1))):
            return None
        self.at += 2
        if kind in _ENDS:
            return _ENDS[kind]
        word = rx.Chars(self._shorthand("w"))
        start = rx.seq(rx.Look(word, negated=True, behind=True), rx.Look(word))
        end = rx.seq(rx.Look(word, behind=True), rx.Look(word, negated=True))
        either = rx.alt(start, end)
        return {"<": start, ">": end, "b": either, "B": rx.Look(either, negated=True)}[kind]

    def _atom(self) -> rx.Tree | None:
        start = self.at
        if self._bounds():
            self.fail(f"this {self.pattern[start]} has nothing to repeat", start)
        if found := self._match(self.syntax.named_reference):
            name = found[found.lastindex or 0]
            return self._reference(
                self._names.get(name) or self.refuse("a name of no earlier group")
            )
        match char := self.take():
            case "(":
                return self._group()
            case "[":
                return rx.one_of(self.char_class())
            case ".":
                return rx.ANY if "s" in self.flags else rx.Chars(self.syntax.dot)
            case "\\":
                return self._escaped()
        return self._literal(char)

    def _literal(self, char: str) -> rx.Tree:
        if self._is_split(char) and self.peek() in (*QUANTIFIERS, "{"):
            self.refuse(f"a repeat of {char}, of which {self.syntax.name} repeats only a part")
        return rx.one_of(self._cases(chars(char)))

    def _is_split(self, char: str) -> bool:
        """Return whether the engine sees several bytes or UTF-16 units in the character."""
        if self.syntax is PCRE:
            return not char.isascii()
        return self.syntax is JAVASCRIPT and char in ASTRAL

    def _cases(self, members: CharSet) -> CharSet:
        """Add the other cases of the members if (?i) is in force."""
        if "i" not in self.flags:
            return members
        if "a" in self.flags:
            return both_cases(members)
        if any(char.lower() != char.upper() for char in members & _BEYOND_ASCII):
            self.refuse("ignoring the case of a letter beyond ASCII")
        members, folds = both_cases(members), self.syntax.folds
        return members | chars("".join(folds[letter] for letter in folds if letter in members))

    def _bounds(self) -> tuple[int, int | None] | None:
        """Parse a quantifier if one comes next."""
        if self.peek() in QUANTIFIERS:
            return QUANTIFIERS[self.take()]
        if self.peek() != "{":
            return None
        if not (found := self._match(self.syntax.count)):
            if self.syntax is POSIX:
                self.fail(r"this { starts no count such as {2,5}; \{ is a literal brace", self.at)
            if self._is_pcre and self._match(_LOOSE_COUNT):
                self.refuse("a count such as {,5} or {2, 5}, on which versions of PCRE differ")
            return None
        minimum, maximum = found[1] or "0", found[3] if found[2] else found[1]
        largest = self.syntax.largest_count
        if len(minimum + maximum) > 20 or not int(minimum) <= int(maximum or largest) <= largest:
            self.fail("this count is reversed or too large", found.start())
        return int(minimum), int(maximum) if maximum else None

    def _quantified(self, atom: rx.Tree) -> rx.Tree:
        if not (bounds := self._bounds()):
            return atom
        repeat = rx.Repeat(atom, *bounds)
        if self.syntax is POSIX:  # a+? is (a+)?
            self.descend()
            stacked = self._quantified(repeat)
            self.depth -= 1
            return stacked
        modifier = self.take_while(self.syntax.modifiers, 1)
        if modifier == "+" and self.syntax is PYTHON and len({*rx.width(atom)}) > 1:
            self.refuse("a possessive repeat of a group, on which versions of Python differ")
        return rx.Atomic(repeat) if modifier == "+" else replace(repeat, lazy=modifier == "?")

    def _group_kind(self) -> str | None:
        if self._is_pcre and self.peek() == "*":
            self.refuse("a verb or setting such as (*SKIP), other than a leading (*UTF)")
        if self.peek() != "?" or self.syntax is POSIX:
            self.groups += 1
            return "("
        if found := self._match(self.syntax.named_group):
            if found[1] in self._names:
                self.fail(f"two groups are named {found[1]}")
            self._names[found[1]] = self.groups = self.groups + 1
            return "("
        for kind in self.syntax.groups:
            if self.pattern.startswith(kind, self.at + 1):
                self.at += 1 + len(kind)
                return kind
        return self._inline_flags()

    def _inline_flags(self) -> str | None:
        opening = self.pattern[self.at - 1 : self.at + 2]
        if not self.syntax.flags:
            self.fail(f"{self.syntax.name} has no group or flag that starts with {opening}")
        found = self._match(_FLAGS) or self.refuse(f"a group that starts with {opening}")
        on, off, end = found.groups("")
        if unknown := set(on + off) - set(self.syntax.flags):
            self.refuse(f"the flag (?{min(unknown)})")
        if self.syntax is PYTHON:
            is_leading = _LEADING_FLAGS.fullmatch(self.pattern, 0, self.at)
            if (end == ")" and not is_leading) or "a" in off or set(on) & set(off):
                self.fail("Python takes flags at the very start, or as in (?i:...)", found.start())
        self.flags = (self.flags | set(on)) - set(off)
        return end if end == ":" else None

    def _behind(self, body: rx.Tree) -> rx.Tree:
        if rx.contains(body, rx.Backref):
            raise UnsupportedRegex("a backreference in a lookbehind")
        ways = rx.branches_of(body) if self._is_pcre else (body,)
        if self.syntax is JAVASCRIPT:
            if self._bounds():
                self.fail("a lookbehind cannot be repeated")
        elif any(len({*rx.width(way)}) > 1 for way in ways):
            self.fail(f"{self.syntax.name} needs a lookbehind to have a fixed length")
        return body

    def _escaped(self) -> rx.Tree:
        numbered = self.syntax.numbered
        is_character = numbered and numbered.match(self.pattern, self.at)
        if not is_character and (found := self._match(_NUMBER)):
            if self.syntax is POSIX:  # its references have one digit
                self.at = found.start() + 1
            return self._reference(int(self.pattern[found.start() : self.at]))
        meant = self.escape(self.take_raw())
        return rx.one_of(meant) if isinstance(meant, CharSet) else self._literal(meant)

    def _reference(self, number: int) -> rx.Tree:
        if number > self.groups or (number > 9 and self.peek().isdigit()):
            self.refuse(rf"\{number}, which is an octal escape or refers to no earlier group")
        if "i" in self.flags and self.syntax is not PCRE and "a" not in self.flags:
            self.refuse("a backreference that ignores case beyond ASCII")
        return rx.Backref(number, "i" in self.flags)

    def _shorthand(self, letter: str) -> CharSet:
        members = (ascii_class if "a" in self.flags else self.syntax.members)(letter.lower())
        return ~members if letter.isupper() else members

    def escape(self, letter: str) -> str | CharSet:
        syntax = self.syntax
        if not letter:
            self.fail("the pattern ends in a backslash")
        if letter in syntax.shorthands:
            return self._shorthand(letter)
        if syntax.numbered and (found := syntax.numbered.match(self.pattern, self.at - 1)):
            self.at = found.end()
            code = int(found["hex"], 16) if found["hex"] else int(found["octal"], 8)
            if code > 0x10FFFF:
                self.fail("this number is beyond the last character")
            if code > 0x7F and syntax is PCRE:
                self.refuse("a byte beyond ASCII; for a character, start with (*UTF)")
            return chr(code)
        if letter in syntax.controls:
            return syntax.controls[letter]
        is_plain = syntax.plain_letters and syntax.plain_letters.match(letter)
        if letter.isascii() and letter.isalnum() and not is_plain:
            if syntax is PYTHON and letter != "N" and letter.isalpha():
                self.fail(rf"\{letter} is not an escape that Python allows here", self.at - 2)
            self.refuse(rf"the escape \{letter} in {syntax.name}'s syntax")
        return letter

    def char_class(self) -> CharSet:
        start = self.at - 1
        if self._is_pcre and _NAMED_CLASS.match(self.pattern, start):
            self.fail("a named class belongs inside brackets, as in [[:digit:]]")
        negated = self.accept("^")
        members, first = NOTHING, self.at
        # Only JavaScript has an empty class. Elsewhere, a ] in first place is a member.
        while self.peek() != "]" or (self.at == first and self.syntax is not JAVASCRIPT):
            if not self.peek():
                self.fail("this character class is not closed", start)
            members |= self._range()
        self.take()
        return ~members if negated else members

    def _range(self) -> CharSet:
        first = self._member()
        if not self._is_at_range():
            return self._as_set(first)
        self.take()
        last = self._member()
        if isinstance(first, str) and isinstance(last, str):
            if first > last or (self.syntax is POSIX and self._is_at_range()):
                self.fail("this range of characters is reversed, or runs into another")
            return self._cases(between(first, last))
        if self.syntax is not JAVASCRIPT:
            self.fail("a range cannot start or end in a class; put the - last")
        return self._as_set(first) | chars("-") | self._as_set(last)

    def _is_at_range(self) -> bool:
        return self.peek() == "-" and self.peek_raw(1) not in ("]", "")

    def _as_set(self, member: str | CharSet) -> CharSet:
        return self._cases(chars(member)) if isinstance(member, str) else member

    def _member(self) -> str | CharSet:
        if self.syntax.has_named_classes and (found := self._match(_NAMED_CLASS)):
            return self._named_class(found)
        char = self.take()
        if self.syntax is POSIX and char == "[" and self.peek() in (":", ".", "="):
            self.fail(f"this [{self.peek()} is not closed")
        member: str | CharSet = char
        if char == "\\" and self.syntax is not POSIX:
            member = "\b" if self.accept("b") else self.escape(self.take_raw())
        if isinstance(member, str) and self._is_split(member):
            self.refuse(f"{member} in a class, where {self.syntax.name} takes it apart")
        return member

    def _named_class(self, found: re.Match[str]) -> CharSet:
        name = _JAVA_CLASS_NAMES.get(found[2]) if found[1] == ":" else None
        if self._is_pcre and found[0] == "[:word:]":
            return WORD
        members = property_class(name, "i" in self.flags, unicode=False) if name else None
        return members or self.refuse(f"the class {found[0]}")
