"""Parses Java 17's regex syntax into the tree, by recursive descent."""

import re
import string
from functools import lru_cache

from wildfilter.base.errors import UnsupportedRegex
from wildfilter.base.limits import MAX_REGEX_COPIES
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import LINE_BREAKS, CharSet, chars
from wildfilter.regexes.dialects.java_classes import VERTICAL_SPACE
from wildfilter.regexes.dialects.java_quirks import (
    as_java_behaves,
    as_java_looks_behind,
    as_java_searches,
)
from wildfilter.regexes.dialects.java_scanner import Scanner

# Ordinary characters, short of the last one if a quantifier or a comment could follow it.
_LITERAL_RUN = re.compile(r"[^\\\[(){|?*+.^$]+(?![?*+{])")
_LARGEST_COUNT = 2**31 - 1
QUANTIFIERS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_NOT_INSIDE_CRLF = rx.Look(rx.seq(rx.Look(rx.Text("\r"), behind=True), rx.Text("\n")), negated=True)
_LINE_BREAK = rx.alt(rx.Text("\r\n"), rx.Chars(VERTICAL_SPACE))


@lru_cache(maxsize=2**15)  # an edit or a diff reads nearly the same rules twice
def read_java(pattern: str, ignore_case: bool = False) -> rx.Tree:
    """Parse a pattern. Raises RegexError if Java rejects it, or if we do not support it."""
    reader = JavaReader(pattern, "i" if ignore_case else "")
    tree = reader.whole()
    if "{" in pattern or ("+" in pattern and "(" in pattern):
        check_copies(tree)
    if "(" in pattern or reader.has_backreference:
        tree = as_java_behaves(tree, reader.groups)
    return as_java_searches(tree, pattern) if "!" in pattern or r"\B" in pattern else tree


def check_copies(tree: rx.Tree) -> None:
    """Refuse a tree that would be too large once an engine unrolls its counted repeats."""

    def size(node: rx.Tree) -> int:
        inner = 1 + sum([size(child) for child in rx.children(node)])
        if isinstance(node, rx.Repeat) and node.maximum != 1:
            return (inner - 1) * (node.minimum + 1)  # x+ becomes xx*, so nested ones double
        return inner

    if size(tree) - sum(1 for _ in rx.walk(tree)) > MAX_REGEX_COPIES:
        raise UnsupportedRegex(f"repeat counts past the limit of {MAX_REGEX_COPIES:,} copies")


class JavaReader(Scanner):
    """Parses Java's syntax. `syntax_reader` overrides the steps in which other syntaxes differ."""

    def __init__(self, pattern: str, flags: str, has_quotes: bool = True) -> None:
        super().__init__(pattern, flags, has_quotes)
        self.groups = 0
        self.has_backreference = False
        self._names: dict[str, int] = {}

    def whole(self) -> rx.Tree:
        """Parse the pattern to its end."""
        tree = self.alternatives()
        return self.fail("this ) closes nothing") if self.take() else tree

    def alternatives(self) -> rx.Tree:
        branches = [self._sequence()]
        while self.accept("|"):
            branches.append(self._sequence())
        return rx.alt(*branches)

    def _sequence(self) -> rx.Tree:
        items = []
        while self.peek() not in ("", "|", ")"):
            if "x" not in self.flags and (run := _LITERAL_RUN.match(self.pattern, self.at)):
                self.at = run.end()
                items.append(rx.text(run[0], self.ignores_case()))
            elif (atom := self._atom()) is not None:
                items.append(self._quantified(atom))
        return rx.seq(*items)

    def _atom(self) -> rx.Tree | None:
        """Parse one atom. Return None for inline flags, which take no quantifier."""
        if self.peek() == "{":  # Java repeats the empty string here
            return rx.EMPTY
        match char := self.take():
            case "(":
                return self._group()
            case "[":
                return rx.one_of(self.char_class())
            case "\\":
                return self._escaped()
            case ".":
                if "s" in self.flags:
                    return rx.ANY
                return rx.Chars(~chars("\n")) if self._unix else rx.DOT
            case "^":
                return self._line_start() if "m" in self.flags else rx.Anchor.START
            case "$":
                return self._line_end() if "m" in self.flags else self._last_line_end()
            case "?" | "*" | "+":
                self.fail(f"this {char} has nothing to repeat")
        return rx.text(char, self.ignores_case())

    def _quantified(self, atom: rx.Tree) -> rx.Tree:
        if self.peek() in QUANTIFIERS:
            minimum, maximum = QUANTIFIERS[self.take()]
        elif self.accept("{"):
            minimum, maximum = self._count()
        else:
            return atom
        if r"\R" in self.pattern and rx.Text("\r\n") in rx.walk(atom):
            self.refuse(r"\R inside a repeat")
        if not self.accept("+"):
            return rx.Repeat(atom, minimum, maximum, lazy=self.accept("?"))
        # Java's possessive repeat commits to each round, not only to the whole.
        committed = minimum > 1 and rx.members_of(atom) is None
        return rx.Atomic(rx.Repeat(rx.Atomic(atom) if committed else atom, minimum, maximum))

    def _count(self) -> tuple[int, int | None]:
        start = self.at - 1
        minimum = maximum = self.take_while(string.digits, 99) if self.peek_raw().isdigit() else ""
        if self.accept(","):
            maximum = self.take_while(string.digits, 99)
        if not minimum or not self.accept("}"):
            self.fail(r"this { starts no count such as {2} or {2,5}; \{ is a literal brace", start)
        if not int(minimum) <= int(maximum or _LARGEST_COUNT) <= _LARGEST_COUNT:
            self.fail("this count is reversed or too large", start)
        return int(minimum), int(maximum) if maximum else None

    def _group(self) -> rx.Tree | None:
        start, outer_flags = self.at - 1, self.flags
        kind = self._group_kind()
        if kind is None:
            return None
        number = self.groups
        self.descend()
        body = self.alternatives()
        if not self.accept(")"):
            self.fail("this group is not closed", start)
        self.depth -= 1
        self.flags = outer_flags
        match kind:
            case "=" | "!":
                return rx.Look(body, negated=kind == "!")
            case "<=" | "<!":
                return rx.Look(self._behind(body), kind == "<!", behind=True)
            case ">":
                return rx.Atomic(body)
        return rx.Group(body, number) if kind == "(" else body

    def _behind(self, body: rx.Tree) -> rx.Tree:
        return as_java_looks_behind(body, self.pattern)

    def _group_kind(self) -> str | None:
        if not self.accept("?"):
            self.groups += 1
            return "("
        if self.peek_raw() in (":", "=", "!", ">"):
            return self.take()
        if self.peek_raw() == "<" and self.accept("<"):
            if self.peek() in ("=", "!"):
                return "<" + self.take()
            if (name := self._group_name()) in self._names:
                self.fail(f"two groups are named {name}")
            self._names[name] = self.groups = self.groups + 1
            return "("
        self.flags |= self._flag_letters()
        if self.accept("-"):
            self.flags -= self._flag_letters()
        if "c" in self.flags:
            self.refuse("canonical equivalence, (?c)")
        if (end := self.take()) not in (":", ")"):
            self.fail("Java has no such group or flag")
        return end if end == ":" else None

    def _flag_letters(self) -> set[str]:
        return set(self.take_while("imsducxU").replace("U", "Uu"))

    def _group_name(self) -> str:
        name = self.take_while(string.ascii_letters + string.digits)
        if not name[:1].isalpha() or not self.accept(">"):
            self.fail("a group's name is a letter, then letters or digits, then >", self.at)
        return name

    def _escaped(self) -> rx.Tree:
        match letter := self.take_raw():
            case "A" | "G":
                return rx.Anchor.START
            case "z":
                return rx.Anchor.END
            case "Z":
                return self._last_line_end()
            case "b" | "B":
                if "U" in self.flags or self.pattern.startswith("{g", self.at):
                    self.refuse(r"\b under (?U), and the grapheme boundary \b{g}")
                boundary = rx.Anchor.BOUNDARY
                return boundary if letter == "b" else rx.Look(boundary, negated=True)
            case "R":
                return _LINE_BREAK
            case "X":
                self.refuse(r"the grapheme cluster \X")
            case "k" | "1" | "2" | "3" | "4" | "5" | "6" | "7" | "8" | "9":
                self.has_backreference = True
                return rx.Backref(self._referred_group(letter), self.ignores_case())
        found = self.escape(letter)
        return (
            rx.one_of(found) if isinstance(found, CharSet) else rx.text(found, self.ignores_case())
        )

    def _referred_group(self, letter: str) -> int:
        if letter == "k":
            name = self._group_name() if self.accept("<") else self.fail(r"\k needs a <name>")
            return self._names.get(name) or self.fail(f"no earlier group is named {name}")
        # Further digits belong to the number only while such a group exists.
        while (digit := self.peek()) and digit in string.digits:
            if int(letter + digit) > self.groups:
                break
            letter += self.take()
        return int(letter)

    @property
    def _unix(self) -> bool:
        return "d" in self.flags

    def _line_start(self) -> rx.Tree:
        after_break = rx.Look(rx.Text("\n") if self._unix else rx.Chars(LINE_BREAKS), behind=True)
        inside = rx.EMPTY if self._unix else _NOT_INSIDE_CRLF
        return rx.Look(rx.seq(rx.alt(rx.Anchor.START, after_break), inside, rx.ANY))

    def _line_end(self) -> rx.Tree:
        line_break = (
            rx.Text("\n") if self._unix else rx.seq(_NOT_INSIDE_CRLF, rx.Chars(LINE_BREAKS))
        )
        return rx.Look(rx.alt(rx.Anchor.END, line_break))

    def _last_line_end(self) -> rx.Tree:
        return rx.END_OR_FINAL_NEWLINE if self._unix else rx.Anchor.LINE_END
