"""Trees to and from JavaScript's RegExp without flags: UTF-16 units, and no atomic groups."""

from collections import Counter
from dataclasses import replace

from wildfilter.base.errors import Inexpressible, UnsupportedRegex
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import (
    ASTRAL,
    SURROGATES,
    CharSet,
    between,
    chars,
    from_ranges,
    utf16_units,
)
from wildfilter.regexes.dialects.writer import Dialect, write

_DIALECT = Dialect(
    "JavaScript",
    boundary=None,
    code_point=r"\u{:04x}",
    has_case_flag=False,
    ascii_flag=None,
    has_plain_groups=True,
    has_atomic=False,
)
_HIGH, _LOW = between("\ud800", "\udbff"), between("\udc00", "\udfff")


def write_javascript(tree: rx.Tree) -> str:
    return write(_in_units(tree), _DIALECT)


def write_javascript_for_ascii(tree: rx.Tree) -> str:
    """Print a tree for subjects in ASCII, where a negated class needs no surrogate pairs."""

    def convert(node: rx.Tree) -> rx.Tree:
        if isinstance(node, rx.Chars) and node.members >= ASTRAL:
            return node
        return _in_units(node) if isinstance(node, rx.Text | rx.Chars) else node

    return write(rx.transform(tree, convert), _DIALECT)


def check_javascript(tree: rx.Tree) -> None:
    """Raise Inexpressible if JavaScript would accept the pattern but match it differently."""
    if _commits_to_empty_repeat(tree):
        raise Inexpressible("JavaScript differs on an atomic repeat of what can be empty")
    certain = {item.number for item in rx.items_of(tree) if isinstance(item, rx.Group)}
    if any(isinstance(node, rx.Backref) and node.number not in certain for node in rx.walk(tree)):
        raise Inexpressible("JavaScript differs on a backreference to a group that may be unset")


def _commits_to_empty_repeat(tree: rx.Tree) -> bool:
    inside = (
        each for node in rx.walk(tree) if isinstance(node, rx.Atomic) for each in rx.walk(node)
    )
    return any(isinstance(node, rx.Repeat) and rx.width(node.body)[0] == 0 for node in inside)


def _in_units(tree: rx.Tree) -> rx.Tree:
    match tree:
        case rx.Text(value):
            return replace(tree, text=utf16_units(value))
        case rx.Repeat(rx.Chars(members) as body, minimum, None) if members >= ASTRAL:
            run = replace(tree, body=rx.Chars(members | SURROGATES), minimum=0)
            first = (
                _in_units(body) if minimum == 1 else rx.Repeat(_in_units(body), minimum, minimum)
            )
            return rx.seq(first, run) if minimum else run
        case rx.Chars(members) if members >= ASTRAL:
            return rx.alt(rx.Chars(members - SURROGATES), rx.seq(rx.Chars(_HIGH), rx.Chars(_LOW)))
        case rx.Chars(members) if members & ASTRAL:
            return rx.alt(rx.Chars(members - SURROGATES - ASTRAL), *_pairs(members & ASTRAL))
    return rx.map_children(tree, _in_units)


def _pairs(members: CharSet) -> list[rx.Tree]:
    """Spell characters beyond U+FFFF as surrogate pairs, with one branch for each first half."""
    lows: dict[str, list[tuple[int, int]]] = {}
    for first, last in members.ranges():
        while first <= last:
            end = min(last, first | 0x3FF)  # 1,024 characters in a row share a first half
            high, low = tuple(utf16_units(chr(first)))
            lows.setdefault(high, []).append((ord(low), ord(low) + end - first))
            first = end + 1
    return [rx.seq(rx.Text(high), rx.Chars(from_ranges(ranges))) for high, ranges in lows.items()]


def from_javascript(tree: rx.Tree) -> rx.Tree:
    """Undo `write_javascript`: give a parsed pattern whole characters and atomic groups."""
    uses = Counter(node.number for node in rx.walk(tree) if isinstance(node, rx.Backref))
    if uses:
        tree = _renumbered(rx.transform(tree, lambda node: _with_atomic_groups(node, uses)))
    if _commits_to_empty_repeat(tree):
        raise UnsupportedRegex("an atomic repeat of what can be empty")
    tree = rx.transform(tree, _in_characters)
    for node in rx.walk(tree):
        members = chars(node.text) if isinstance(node, rx.Text) else rx.members_of(node)
        if members and members & SURROGATES and not members >= SURROGATES:
            raise UnsupportedRegex("half of a surrogate pair")
    return tree


def _with_atomic_groups(tree: rx.Tree, uses: Counter[int]) -> rx.Tree:
    if not isinstance(tree, rx.Seq):
        return tree
    items: list[rx.Tree] = []
    for item in tree.items:
        match items[-1:]:
            case [rx.Look(rx.Group(body, n), False, False)] if (
                item == rx.Backref(n) and uses[n] == 1
            ):
                items[-1] = rx.Atomic(body)
            case _:
                items.append(item)
    return rx.seq(*items)


def _renumbered(tree: rx.Tree) -> rx.Tree:
    numbers = sorted(node.number for node in rx.walk(tree) if isinstance(node, rx.Group))
    new = {number: at for at, number in enumerate(numbers, 1)}
    return rx.transform(
        tree,
        lambda n: replace(n, number=new[n.number]) if isinstance(n, rx.Group | rx.Backref) else n,
    )


def _in_characters(tree: rx.Tree) -> rx.Tree:
    """Convert one node from UTF-16 units to characters, given that its children are converted."""
    match tree:
        case rx.Chars(members):  # a class takes a pair's halves, or else nothing of it
            return rx.Chars(members | ASTRAL if members >= SURROGATES else members - ASTRAL)
        case rx.Text() | rx.Seq():
            return _paired(rx.letters_of(tree))
        case rx.Alt(branches):
            classes = [rx.members_of(branch) for branch in branches]
            if None not in classes and any(each and each & ASTRAL for each in classes):
                members = from_ranges(span for each in classes if each for span in each.ranges())
                return rx.one_of(members | SURROGATES if members >= ASTRAL else members)
    return tree


def _paired(letters: list[rx.Tree]) -> rx.Tree:
    items: list[rx.Tree] = []
    for letter in letters:
        highs, lows = rx.members_of(items[-1]) if items else None, rx.members_of(letter)
        if highs and lows and highs.bounds[0] >= 0xD800 and highs <= _HIGH and lows <= _LOW:
            offsets = [0x10000 + (ord(high) - 0xD800) * 0x400 - 0xDC00 for high in highs]
            spans = ((at + first, at + last) for at in offsets for first, last in lows.ranges())
            items[-1] = rx.one_of(from_ranges(spans))
        else:
            items.append(letter)
    return rx.seq(*items)
