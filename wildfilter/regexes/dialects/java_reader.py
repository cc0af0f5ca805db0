"""Parses Java 17's regex syntax into the tree, by recursive descent."""

import re
import string

from wildfilter.base.errors import UnsupportedRegex
from wildfilter.base.limits import MAX_REGEX_COPIES
from wildfilter.regexes.charset import LINE_BREAKS, CharSet, chars
from wildfilter.regexes.dialects.java_classes import VERTICAL_SPACE
from wildfilter.regexes.dialects.java_quirks import (
    as_java_behaves,
    as_java_looks_behind,
    as_java_searches,
)
from wildfilter.regexes.dialects.java_scanner import Scanner
from wildfilter.regexes.tree import (
    ANY,
    DOT,
    EMPTY,
    END_OR_FINAL_NEWLINE,
    Anchor,
    Atomic,
    Backref,
    Chars,
    Group,
    Look,
    Repeat,
    Text,
    Tree,
    alt,
    children,
    members_of,
    one_of,
    seq,
    text,
    walk,
)

# Ordinary characters, short of the last one if a quantifier or a comment could follow it.
_LITERAL_RUN = re.compile(r"[^\\\[(){|?*+.^$]+(?![?*+{])")
_LARGEST_COUNT = 2**31 - 1
QUANTIFIERS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
_NOT_INSIDE_CRLF = Look(seq(Look(Text("\r"), behind=True), Text("\n")), negated=True)
_LINE_BREAK = alt(Text("\r\n"), Chars(VERTICAL_SPACE))


def read_java(pattern: str, ignore_case: bool = False) -> Tree:
    """Parse a pattern. Raises RegexError if Java rejects it, or if we do not support it."""
    reader = JavaReader(pattern, "i" if ignore_case else "")
    tree = reader.alternatives()
    if reader.take():
        reader.fail("this ) closes nothing")
    if "{" in pattern or ("+" in pattern and "(" in pattern):
        check_copies(tree)
    if "(" in pattern or reader.has_backreference:
        tree = as_java_behaves(tree, reader.groups)
    return as_java_searches(tree, pattern) if "!" in pattern or r"\B" in pattern else tree


def check_copies(tree: Tree) -> None:
    """Refuse a tree that would be too large once an engine unrolls its counted repeats."""

    def size(node: Tree) -> int:
        inner = 1 + sum([size(child) for child in children(node)])
        if isinstance(node, Repeat) and node.most != 1:
            return (inner - 1) * (node.least + 1)  # x+ becomes xx*, so nested ones double
        return inner

    if size(tree) - sum(1 for _ in walk(tree)) > MAX_REGEX_COPIES:
        raise UnsupportedRegex(f"repeat counts past the limit of {MAX_REGEX_COPIES:,} copies")


class JavaReader(Scanner):
    """Parses Java's syntax. `syntax_reader` overrides the steps in which other syntaxes differ."""

    def __init__(self, pattern: str, flags: str, has_quotes: bool = True) -> None:
        super().__init__(pattern, flags, has_quotes)
        self.groups = 0
        self.has_backreference = False
        self._names: dict[str, int] = {}

    def alternatives(self) -> Tree:
        branches = [self._sequence()]
        while self.accept("|"):
            branches.append(self._sequence())
        return alt(*branches)

    def _sequence(self) -> Tree:
        items = []
        while self.peek() not in ("", "|", ")"):
            if "x" not in self.flags and (run := _LITERAL_RUN.match(self.pattern, self.at)):
                self.at = run.end()
                items.append(text(run[0], self.ignores_case()))
            elif (atom := self._atom()) is not None:
                items.append(self._quantified(atom))
        return seq(*items)

    def _atom(self) -> Tree | None:
        """Parse one atom. Return None for inline flags, which take no quantifier."""
        if self.peek() == "{":  # Java repeats the empty string here
            return EMPTY
        match char := self.take():
            case "(":
                return self._group()
            case "[":
                return one_of(self.char_class())
            case "\\":
                return self._escaped()
            case ".":
                if "s" in self.flags:
                    return ANY
                return Chars(~chars("\n")) if self._unix else DOT
            case "^":
                return self._line_start() if "m" in self.flags else Anchor.START
            case "$":
                return self._line_end() if "m" in self.flags else self._last_line_end()
            case "?" | "*" | "+":
                self.fail(f"this {char} has nothing to repeat")
        return text(char, self.ignores_case())

    def _quantified(self, atom: Tree) -> Tree:
        if self.peek() in QUANTIFIERS:
            least, most = QUANTIFIERS[self.take()]
        elif self.accept("{"):
            least, most = self._count()
        else:
            return atom
        if r"\R" in self.pattern and Text("\r\n") in walk(atom):
            self.refuse(r"\R inside a repeat")
        if not self.accept("+"):
            return Repeat(atom, least, most, lazy=self.accept("?"))
        # Java's possessive repeat commits to each round, not only to the whole.
        committed = least > 1 and members_of(atom) is None
        return Atomic(Repeat(Atomic(atom) if committed else atom, least, most))

    def _count(self) -> tuple[int, int | None]:
        start = self.at - 1
        least = most = self.take_while(string.digits, 99) if self.peek_raw().isdigit() else ""
        if self.accept(","):
            most = self.take_while(string.digits, 99)
        if not least or not self.accept("}"):
            self.fail(r"this { starts no count such as {2} or {2,5}; \{ is a literal brace", start)
        if not int(least) <= int(most or _LARGEST_COUNT) <= _LARGEST_COUNT:
            self.fail("this count is reversed or too large", start)
        return int(least), int(most) if most else None

    def _group(self) -> Tree | None:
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
                return Look(body, negated=kind == "!")
            case "<=" | "<!":
                return Look(self._behind(body), kind == "<!", behind=True)
            case ">":
                return Atomic(body)
        return Group(body, number) if kind == "(" else body

    def _behind(self, body: Tree) -> Tree:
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

    def _escaped(self) -> Tree:
        match letter := self.take_raw():
            case "A" | "G":
                return Anchor.START
            case "z":
                return Anchor.END
            case "Z":
                return self._last_line_end()
            case "b" | "B":
                if "U" in self.flags or self.pattern.startswith("{g", self.at):
                    self.refuse(r"\b under (?U), and the grapheme boundary \b{g}")
                return Anchor.BOUNDARY if letter == "b" else Look(Anchor.BOUNDARY, negated=True)
            case "R":
                return _LINE_BREAK
            case "X":
                self.refuse(r"the grapheme cluster \X")
            case "k" | "1" | "2" | "3" | "4" | "5" | "6" | "7" | "8" | "9":
                self.has_backreference = True
                return Backref(self._referred_group(letter), self.ignores_case())
        found = self.escape(letter)
        return one_of(found) if isinstance(found, CharSet) else text(found, self.ignores_case())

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

    def _line_start(self) -> Tree:
        after_break = Look(Text("\n") if self._unix else Chars(LINE_BREAKS), behind=True)
        inside = EMPTY if self._unix else _NOT_INSIDE_CRLF
        return Look(seq(alt(Anchor.START, after_break), inside, ANY))

    def _line_end(self) -> Tree:
        line_break = Text("\n") if self._unix else seq(_NOT_INSIDE_CRLF, Chars(LINE_BREAKS))
        return Look(alt(Anchor.END, line_break))

    def _last_line_end(self) -> Tree:
        return END_OR_FINAL_NEWLINE if self._unix else Anchor.LINE_END
