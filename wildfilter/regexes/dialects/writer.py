"""Prints a tree in the dialect of one regex engine."""

import math
import string
from collections.abc import Callable
from dataclasses import dataclass, replace

from wildfilter.base.errors import Inexpressible
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import DIGITS, EVERYTHING, WORD, CharSet, both_cases, chars
from wildfilter.regexes.trie import LONG_LIST

_SPECIAL = frozenset("\\.^$|?*+()[]{}")
_SPECIAL_IN_CLASS = frozenset("\\^-[]")
_SPACE = chars(" \t\n\v\f\r")
_URL_PUNCTUATION = "/?#:@&="  # in the order in which people list it
_QUANTIFIERS = {(0, 1): "?", (0, None): "*", (1, None): "+"}
_LETTER, _MARK = r"[\p{L}\p{Nd}]", r"\p{Mn}"
_AFTER_WORD = rf"_|{_LETTER}{_MARK}*"
_BEFORE_WORD = rf"_|{_LETTER}|{_MARK}(?<={_LETTER}{_MARK}+)"


@dataclass(frozen=True, slots=True)
class Dialect:
    """The features and spellings of one regex engine.

    The defaults describe Java on text without line breaks, where `.` is any character and `$` is
    the end.
    """

    name: str
    any_char: str = "."
    dot: str = "."
    end: str = "$"
    line_end: str = "$"
    boundary: str | None = r"\b"
    code_point: str = r"\x{{{:x}}}"
    escaped: str = ""  # characters to write as code points, for the sake of the file around them
    has_shorthands: bool = True  # \d and \w hold ASCII only
    has_space: bool = False  # \s holds ASCII only, on the text that the pattern will see
    shorthand_flag: str = ""  # what a pattern must start with for those to be so
    has_case_flag: bool = True  # (?i) affects ASCII only
    case_flag: str = "i"  # the letters of that flag
    has_unicode_case_flag: bool = False  # (?i) exists, but also folds k, s and what is not ASCII
    has_possessive_group: bool = False  # (?:ab)?+ works
    ascii_flag: str | None = ""  # makes (?i:\1) fold ASCII only; None if nothing does
    has_plain_groups: bool = False  # a short pattern has (a|b), as people write it, for (?:a|b)
    has_atomic: bool = True
    has_backtracking: bool = True  # lookaround, atomic groups and backreferences
    has_varying_lookbehind: bool = True
    largest_count: float = math.inf  # of nested repeats, multiplied


JAVA = Dialect("Java", has_possessive_group=True)
#: For the rules that people read and edit in a crawler's file.
JAVA_RULES = replace(JAVA, has_plain_groups=True, has_space=True)

#: For RE2, Go and Rust. Rust's \d and \w, and every engine's (?i), reach beyond ASCII.
RE2 = Dialect(
    "RE2",
    boundary=None,
    has_shorthands=False,
    has_case_flag=False,
    has_unicode_case_flag=True,
    has_backtracking=False,
    largest_count=1000,
)

#: For the `regex` package, and exact on every string.
PYTHON = Dialect(
    "Python",
    any_char="(?s:.)",
    dot=r"[^\n\r\x85\u2028\u2029]",
    end=r"\Z",
    line_end=r"(?=(?:\r\n|(?<!\r)\n|[\r\x85\u2028\u2029])?\Z)",
    boundary=rf"(?u:(?<={_AFTER_WORD})(?!{_BEFORE_WORD})|(?<!{_AFTER_WORD})(?={_BEFORE_WORD}))",
    code_point=r"\U{:08x}",
    has_shorthands=False,
    has_case_flag=False,
    ascii_flag="(?a)",
)

#: For the standard library's `re`, and exact on every string.
STDLIB = replace(PYTHON, name="Python's re", boundary=None, has_varying_lookbehind=False)
#: For the rules that people read and edit in a Python crawler's file. URLs have no line breaks.
STDLIB_RULES = replace(
    STDLIB,
    any_char=".",
    dot=".",
    end="$",
    line_end="$",
    has_shorthands=True,
    has_space=True,
    has_case_flag=True,
    has_plain_groups=True,
)


def write(tree: rx.Tree, dialect: Dialect) -> str:
    """Print the tree as a pattern. Raises Inexpressible for a construct that the dialect lacks."""
    caseless = dialect.has_case_flag and ignores_case_throughout(tree)
    if dialect.has_unicode_case_flag and is_long(tree):
        dialect = replace(dialect, has_unicode_case_flag=False)
    if dialect.has_plain_groups and not _may_capture(tree):
        dialect = replace(dialect, has_plain_groups=False)
    writer = _Writer(dialect, caseless)
    pattern = writer.write(tree)
    return writer.flags + pattern


def _may_capture(tree: rx.Tree) -> bool:
    """Return whether further groups would upset no numbering, and be too few to cost time."""
    choices = sum(isinstance(node, rx.Alt | rx.Repeat) for node in rx.walk(tree))
    return choices <= 2 * LONG_LIST and not rx.contains(tree, rx.Backref, rx.Atomic)


def ignores_case_throughout(tree: rx.Tree) -> bool:
    """Return whether the tree has letters, and their ASCII case matters nowhere."""
    has_cased = False
    classes = set()
    for node in rx.walk(tree):
        if isinstance(node, rx.Backref) or (
            isinstance(node, rx.Text) and rx.has_letters(node.text)
        ):
            if not node.ignore_case:
                return False
            has_cased = True
        elif isinstance(node, rx.Chars):
            classes.add(node.members)
    return has_cased and all(members == both_cases(members) for members in classes)


def folds_as_ascii(text: str) -> bool:
    """Return whether Unicode folds only ASCII into the text. It folds others into k and s."""
    return text.isascii() and "k" not in text and "s" not in text


def is_long(tree: rx.Tree) -> bool:
    """Return whether it has more texts than people would read, as the trie of a list has."""
    return sum(isinstance(node, rx.Text) and node.ignore_case for node in rx.walk(tree)) > LONG_LIST


class _Writer:
    def __init__(self, dialect: Dialect, caseless: bool) -> None:
        self.dialect = dialect
        self.caseless = caseless
        self.flags = f"(?{dialect.case_flag})" if caseless else ""
        self.opening = "(" if dialect.has_plain_groups else "(?:"
        self.groups = 0
        self.copies = 1
        # Trees from several patterns may share group numbers, so groups are numbered afresh.
        self.numbers: dict[int, int] = {}

    def write(self, tree: rx.Tree) -> str:
        match tree:
            case rx.Text():
                return self._text(tree)
            case rx.Chars(members):
                return self._class(members)
            case rx.Seq(items):
                return self._sequence(items)
            case rx.Alt(branches):
                return "|".join([self.write(branch) for branch in branches])
            case rx.Repeat():
                return self._repeat(tree)
            case rx.Group(body, number):
                self.numbers[number] = self.groups = self.groups + 1
                return f"({self.write(body)})"
            case rx.Atomic(body):
                return self._atomic(body)
            case rx.Look():
                return self._look(tree)
            case rx.Backref():
                return self._backref(tree)
            case rx.Anchor.START:
                return "^"
            case rx.Anchor.END:
                return self.dialect.end
            case rx.Anchor.LINE_END:
                return self.dialect.line_end
            case rx.Anchor.BOUNDARY:
                return self.dialect.boundary or self._lacks(r"word boundary \b like Java's")

    def _lacks(self, construct: str) -> str:
        raise Inexpressible(f"{self.dialect.name} has no {construct}")

    def _sequence(self, items: tuple[rx.Tree, ...]) -> str:
        parts: list[str] = []
        for at, item in enumerate(items):
            part = self._choice(item) if isinstance(item, rx.Alt) else self.write(item)
            if at and part[:1].isdigit() and isinstance(items[at - 1], rx.Backref | rx.Atomic):
                parts.append("(?:)")  # or the digit would join a group's number
            parts.append(part)
        return "".join(parts)

    def _choice(self, tree: rx.Alt) -> str:
        """Write a group of alternatives, with one case flag if every branch would need it."""
        if self.caseless or not (self._has_flag_for(tree) and ignores_case_throughout(tree)):
            return f"{self.opening}{self.write(tree)})"
        self.caseless = True
        branches = self.write(tree)
        self.caseless = False
        return f"(?{self.dialect.case_flag}:{branches})"

    def _has_flag_for(self, tree: rx.Text | rx.Alt) -> bool:
        if self.dialect.has_case_flag:
            return True
        if not self.dialect.has_unicode_case_flag or self.copies > 1:
            return False
        texts = tree.branches if isinstance(tree, rx.Alt) else [tree]
        return all(isinstance(each, rx.Text) and folds_as_ascii(each.text) for each in texts)

    def _text(self, tree: rx.Text) -> str:
        letters = [self._char(char, _SPECIAL) for char in tree.text]
        plain = "".join(letters)
        if self.caseless or not tree.ignore_case:
            return plain
        if self._has_flag_for(tree):
            return f"(?{self.dialect.case_flag}:{plain})"
        return "".join(
            f"[{char}{char.upper()}]" if char in string.ascii_lowercase else letter
            for char, letter in zip(tree.text, letters, strict=True)
        )

    def _char(self, char: str, special: frozenset[str]) -> str:
        if char in self.dialect.escaped or char == " " or not char.isprintable():
            code = ord(char)
            return rf"\x{code:02x}" if code < 256 else self.dialect.code_point.format(code)
        return f"\\{char}" if char in special else char

    def _class(self, members: CharSet) -> str:
        if members in (rx.ANY.members, rx.DOT.members):
            return self.dialect.any_char if members == EVERYTHING else self.dialect.dot
        if not members:
            return r"[^\s\S]"
        if self.dialect.has_shorthands and members in (DIGITS, WORD):
            self.flags = self.flags or self.dialect.shorthand_flag
            return r"\d" if members == DIGITS else r"\w"
        if self.dialect.has_space and members in (_SPACE, ~_SPACE):
            self.flags = self.flags or self.dialect.shorthand_flag
            return r"\s" if members == _SPACE else r"\S"
        negated = "\U0010ffff" in members
        listed = ~members if negated else members
        spans = [
            (first, last)
            for first, last in listed.ranges()
            if not (self.caseless and "A" <= chr(first) <= chr(last) <= "Z")
        ]
        inside = class_members(spans, lambda char: self._char(char, _SPECIAL_IN_CLASS))
        if inside.endswith("\\-") and (ord("-"), ord("-")) in _split(spans):
            inside = inside[:-2] + "-"  # it comes last, where it needs no escape
        return f"[^{inside}]" if negated else f"[{inside}]"

    def _repeat(self, tree: rx.Repeat) -> str:
        outer = self.copies
        self.copies *= max(1, tree.minimum, tree.maximum or 0)
        if self.copies > self.dialect.largest_count:
            self._lacks(f"repeat count above {self.dialect.largest_count:,.0f}")
        body = self.write(tree.body)
        self.copies = outer
        if rx.members_of(tree.body) is None and not isinstance(tree.body, rx.Group):
            body = f"{self.opening}{body})"
        greedy = body + quantifier(tree.minimum, tree.maximum)
        return f"{greedy}?" if tree.lazy else greedy

    def _atomic(self, body: rx.Tree) -> str:
        if not self.dialect.has_backtracking:
            self._lacks("atomic group or possessive repeat")
        if not self.dialect.has_atomic:  # a lookahead is atomic: capture there, then consume
            number = self.groups = self.groups + 1
            return rf"(?=({self.write(body)}))\{number}"
        if isinstance(body, rx.Repeat) and not body.lazy and rx.members_of(body.body) is not None:
            return f"{self.write(body)}+"
        if self.dialect.has_possessive_group and _is_simple_option(body):
            return f"{self.write(body)}+"
        return f"(?>{self.write(body)})"

    def _look(self, tree: rx.Look) -> str:
        if not self.dialect.has_backtracking:
            self._lacks("lookbehind" if tree.behind else "lookahead")
        if tree.behind and not self.dialect.has_varying_lookbehind and _varies(tree.body):
            self._lacks("lookbehind of varying length")
        direction = "<" if tree.behind else ""
        sign = "!" if tree.negated else "="
        return f"(?{direction}{sign}{self.write(tree.body)})"

    def _backref(self, tree: rx.Backref) -> str:
        if not self.dialect.has_backtracking:
            self._lacks("backreference")
        number = self.numbers[tree.number]
        if number > 99:
            self._lacks("backreference to a group after the 99th")
        if not tree.ignore_case or self.caseless:
            return f"\\{number}"
        if self.dialect.ascii_flag is None:
            return self._lacks("backreference that ignores case")
        self.flags = self.flags or self.dialect.ascii_flag
        return f"(?{self.dialect.case_flag}:\\{number})"


def _is_simple_option(tree: rx.Tree) -> bool:
    """Return whether it is `x?`, where x cannot capture or be empty. Engines differ on those."""
    match tree:
        case rx.Repeat(body, 0, 1, False):
            return rx.width(body)[0] > 0 and not rx.contains(body, rx.Group)
    return False


def _varies(tree: rx.Tree) -> bool:
    """Return whether a lookbehind's length varies. For PCRE, even an optional anchor counts."""
    is_open = any(
        isinstance(node, rx.Repeat) and node.minimum != node.maximum for node in rx.walk(tree)
    )
    return is_open or len({*rx.width(tree)}) > 1


def class_members(spans: list[tuple[int, int]], escape: Callable[[str], str]) -> str:
    """Write the inside of a class as people do: letters, digits, punctuation, and a dash last."""
    return "".join(
        escape(chr(first)) if first == last else f"{escape(chr(first))}-{escape(chr(last))}"
        for first, last in sorted(_split(spans), key=_customary_order)
    )


def _split(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Split short ranges, and punctuation before the digits, into single characters."""
    pieces: list[tuple[int, int]] = []
    for first, last in spans:
        if last - first < 2 or (last - first < 4 and not chr(first).isalnum() and last < 128):
            pieces += [(code, code) for code in range(first, last + 1)]
        elif ord("+") <= first < ord("0") and last == ord("9"):
            pieces += [*((code, code) for code in range(first, ord("0"))), (ord("0"), last)]
        else:
            pieces.append((first, last))
    return pieces


def _customary_order(span: tuple[int, int]) -> tuple[int, int]:
    char = chr(span[0])
    if char in string.ascii_letters:
        return 0, span[0]
    if char in string.digits:
        return 1, span[0]
    if char in _URL_PUNCTUATION:
        return 2, _URL_PUNCTUATION.index(char)
    return 4 if span == (ord("-"), ord("-")) else 3, span[0]


def quantifier(minimum: int, maximum: int | None) -> str:
    if symbol := _QUANTIFIERS.get((minimum, maximum)):
        return symbol
    if maximum is None:
        return f"{{{minimum},}}"
    return f"{{{minimum}}}" if minimum == maximum else f"{{{minimum},{maximum}}}"
