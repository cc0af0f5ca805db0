"""Trees to and from JavaScript's RegExp without flags: UTF-16 units, and no atomic groups."""

from collections import Counter
from dataclasses import replace

from wildfilter.base.errors import Inexpressible, UnsupportedRegex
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
from wildfilter.regexes.tree import (
    Alt,
    Atomic,
    Backref,
    Chars,
    Group,
    Look,
    Repeat,
    Seq,
    Text,
    Tree,
    alt,
    items_of,
    letters_of,
    map_children,
    members_of,
    one_of,
    seq,
    transform,
    walk,
    width,
)

_DIALECT = Dialect(
    "JavaScript",
    boundary=None,
    code_point=r"\u{:04x}",
    has_case_flag=False,
    ascii_flag=None,
    has_plain_groups=True,
    has_atomic=False,
    shows_names=True,
)
_HIGH, _LOW = between("\ud800", "\udbff"), between("\udc00", "\udfff")


def write_javascript(tree: Tree) -> str:
    return write(_in_units(tree), _DIALECT)


def write_javascript_for_ascii(tree: Tree) -> str:
    """Print a tree for subjects in ASCII, where a negated class needs no surrogate pairs."""

    def convert(node: Tree) -> Tree:
        if isinstance(node, Chars) and node.members >= ASTRAL:
            return node
        return _in_units(node) if isinstance(node, Text | Chars) else node

    return write(transform(tree, convert), _DIALECT)


def check_javascript(tree: Tree) -> None:
    """Raise Inexpressible if JavaScript would accept the pattern but match it differently."""
    if _commits_to_empty_repeat(tree):
        raise Inexpressible("JavaScript differs on an atomic repeat of what can be empty")
    certain = {item.number for item in items_of(tree) if isinstance(item, Group)}
    if any(isinstance(node, Backref) and node.number not in certain for node in walk(tree)):
        raise Inexpressible("JavaScript differs on a backreference to a group that may be unset")


def _commits_to_empty_repeat(tree: Tree) -> bool:
    inside = (each for node in walk(tree) if isinstance(node, Atomic) for each in walk(node))
    return any(isinstance(node, Repeat) and width(node.body)[0] == 0 for node in inside)


def _in_units(tree: Tree) -> Tree:
    match tree:
        case Text(value):
            return replace(tree, text=utf16_units(value))
        case Repeat(Chars(members) as body, least, None) if members >= ASTRAL:
            run = replace(tree, body=Chars(members | SURROGATES), least=0)
            first = _in_units(body) if least == 1 else Repeat(_in_units(body), least, least)
            return seq(first, run) if least else run
        case Chars(members) if members >= ASTRAL:
            return alt(Chars(members - SURROGATES), seq(Chars(_HIGH), Chars(_LOW)))
        case Chars(members) if members & ASTRAL:
            return alt(Chars(members - SURROGATES - ASTRAL), *_pairs(members & ASTRAL))
    return map_children(tree, _in_units)


def _pairs(members: CharSet) -> list[Tree]:
    lows: dict[str, list[tuple[int, int]]] = {}
    for high, low in map(tuple, map(utf16_units, members)):
        lows.setdefault(high, []).append((ord(low), ord(low)))
    return [seq(Text(high), Chars(from_ranges(ranges))) for high, ranges in lows.items()]


def from_javascript(tree: Tree) -> Tree:
    """Undo `write_javascript`: give a parsed pattern whole characters and atomic groups."""
    uses = Counter(node.number for node in walk(tree) if isinstance(node, Backref))
    if uses:
        tree = _renumbered(transform(tree, lambda node: _with_atomic_groups(node, uses)))
    if _commits_to_empty_repeat(tree):
        raise UnsupportedRegex("an atomic repeat of what can be empty")
    tree = transform(tree, _in_characters)
    for node in walk(tree):
        members = chars(node.text) if isinstance(node, Text) else members_of(node)
        if members and members & SURROGATES and not members >= SURROGATES:
            raise UnsupportedRegex("half of a surrogate pair")
    return tree


def _with_atomic_groups(tree: Tree, uses: Counter[int]) -> Tree:
    if not isinstance(tree, Seq):
        return tree
    items: list[Tree] = []
    for item in tree.items:
        match items[-1:]:
            case [Look(Group(body, n), False, False)] if item == Backref(n) and uses[n] == 1:
                items[-1] = Atomic(body)
            case _:
                items.append(item)
    return seq(*items)


def _renumbered(tree: Tree) -> Tree:
    numbers = sorted(node.number for node in walk(tree) if isinstance(node, Group))
    new = {number: at for at, number in enumerate(numbers, 1)}
    return transform(
        tree, lambda n: replace(n, number=new[n.number]) if isinstance(n, Group | Backref) else n
    )


def _in_characters(tree: Tree) -> Tree:
    """Convert one node from UTF-16 units to characters, given that its children are converted."""
    match tree:
        case Chars(members):  # a class takes a pair's halves, or else nothing of it
            return Chars(members | ASTRAL if members >= SURROGATES else members - ASTRAL)
        case Text() | Seq():
            return _paired(letters_of(tree))
        case Alt(branches):
            classes = [members_of(branch) for branch in branches]
            if None not in classes and any(each and each & ASTRAL for each in classes):
                members = from_ranges(span for each in classes if each for span in each.ranges())
                return one_of(members | SURROGATES if members >= ASTRAL else members)
    return tree


def _paired(letters: list[Tree]) -> Tree:
    items: list[Tree] = []
    for letter in letters:
        highs, lows = members_of(items[-1]) if items else None, members_of(letter)
        if highs and lows and highs.bounds[0] >= 0xD800 and highs <= _HIGH and lows <= _LOW:
            offsets = [0x10000 + (ord(high) - 0xD800) * 0x400 - 0xDC00 for high in highs]
            spans = ((at + first, at + last) for at in offsets for first, last in lows.ranges())
            items[-1] = one_of(from_ranges(spans))
        else:
            items.append(letter)
    return seq(*items)
