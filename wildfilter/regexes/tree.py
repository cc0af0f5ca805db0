"""The regex syntax tree. The parser resolves flags, so a node means the same in any context."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass, replace
from enum import Enum

from wildfilter.regexes.charset import (
    EVERYTHING,
    LINE_BREAKS,
    NOTHING,
    CharSet,
    ascii_lower,
    both_cases,
    chars,
)

has_letters = re.compile("[A-Za-z]").search


@dataclass(frozen=True, slots=True)
class Text:
    """Literal text. With `ignore_case`, it is in lower case and has at least one ASCII letter."""

    text: str
    ignore_case: bool = False


@dataclass(frozen=True, slots=True)
class Chars:
    members: CharSet


@dataclass(frozen=True, slots=True)
class Seq:
    items: tuple["Tree", ...]


@dataclass(frozen=True, slots=True)
class Alt:
    branches: tuple["Tree", ...]


@dataclass(frozen=True, slots=True)
class Repeat:
    body: "Tree"
    minimum: int
    maximum: int | None
    lazy: bool = False


@dataclass(frozen=True, slots=True)
class Group:
    body: "Tree"
    number: int


@dataclass(frozen=True, slots=True)
class Atomic:
    body: "Tree"


@dataclass(frozen=True, slots=True)
class Look:
    body: "Tree"
    negated: bool = False
    behind: bool = False


@dataclass(frozen=True, slots=True)
class Backref:
    """A backreference to the nearest `Group` on its left that has this number."""

    number: int
    ignore_case: bool = False


class Anchor(Enum):
    START = "the start"
    END = "the very end"
    LINE_END = "the end, or before a final line break: Java's $"
    BOUNDARY = "Java's word boundary, which knows Unicode letters"


Tree = Text | Chars | Seq | Alt | Repeat | Group | Atomic | Look | Backref | Anchor
_WRAPPERS = (Repeat, Group, Atomic, Look)

EMPTY = Seq(())
NEVER = Chars(NOTHING)
ANY = Chars(EVERYTHING)
DOT = Chars(~LINE_BREAKS)
ANY_RUN = Repeat(ANY, 0, None)
#: The `$` of Python and PCRE.
END_OR_FINAL_NEWLINE = Look(Seq((Repeat(Text("\n"), 0, 1), Anchor.END)))


def text(value: str, ignore_case: bool = False) -> Tree:
    if ignore_case and has_letters(value):
        return Text(ascii_lower(value), True)
    return Text(value) if value else EMPTY


def one_of(members: CharSet) -> Tree:
    """Build a node for one character of the set: `Text` where possible, and otherwise `Chars`."""
    if 0 < len(members) <= 2:
        first = chr(members.bounds[0])
        if len(members) == 1 or members == both_cases(chars(first)):
            return text(first, ignore_case=len(members) == 2)
    return Chars(members)


def seq(*trees: Tree) -> Tree:
    """Concatenate the trees, flattening nested sequences and joining adjacent texts."""
    items: list[Tree] = []
    for tree in trees:
        for item in items_of(tree):
            last = items[-1] if items else None
            if isinstance(item, Text) and isinstance(last, Text) and _joinable(last, item):
                items[-1] = Text(last.text + item.text, last.ignore_case or item.ignore_case)
            else:
                items.append(item)
    return items[0] if len(items) == 1 else Seq(tuple(items))


def _joinable(left: Text, right: Text) -> bool:
    if left.ignore_case == right.ignore_case:
        return True
    return not has_letters(right.text if left.ignore_case else left.text)


def alt(*trees: Tree) -> Tree:
    branches = tuple(branch for tree in trees for branch in branches_of(tree))
    if not branches:
        return NEVER
    return Alt(branches) if len(branches) > 1 else branches[0]


def star(body: Tree) -> Tree:
    return Repeat(body, 0, None)


def optional(body: Tree) -> Tree:
    return Repeat(body, 0, 1)


def items_of(tree: Tree) -> tuple[Tree, ...]:
    return tree.items if isinstance(tree, Seq) else (tree,)


def is_anchored(tree: Tree) -> bool:
    return items_of(tree)[:1] == (Anchor.START,)


def branches_of(tree: Tree) -> tuple[Tree, ...]:
    return tree.branches if isinstance(tree, Alt) else (tree,)


def letters_of(tree: Tree) -> list[Tree]:
    """Return the tree's items, with each text split into single characters."""
    letters: list[Tree] = []
    for item in items_of(tree):
        if isinstance(item, Text):
            letters += (text(char, item.ignore_case) for char in item.text)
        else:
            letters.append(item)
    return letters


def members_of(tree: Tree) -> CharSet | None:
    """Return the characters that a class or a one-character text matches, and otherwise None."""
    if isinstance(tree, Text) and len(tree.text) == 1:
        return chars(tree.text + tree.text.upper() if tree.ignore_case else tree.text)
    return tree.members if isinstance(tree, Chars) else None


def children(tree: Tree) -> Iterable[Tree]:
    if isinstance(tree, _WRAPPERS):
        return (tree.body,)
    if isinstance(tree, Seq):
        return tree.items
    return tree.branches if isinstance(tree, Alt) else ()


def walk(tree: Tree) -> Iterator[Tree]:
    pending = [tree]
    while pending:
        tree = pending.pop()
        yield tree
        pending += children(tree)


def tree_height(tree: Tree) -> int:
    levels, row = -1, [tree]
    while row:
        levels, row = levels + 1, [child for parent in row for child in children(parent)]
    return levels


def contains(tree: Tree, *kinds: type) -> bool:
    return any(isinstance(node, kinds) for node in walk(tree))


def map_children(tree: Tree, change: Callable[[Tree], Tree]) -> Tree:
    if isinstance(tree, Seq):
        return seq(*[change(item) for item in tree.items])
    if isinstance(tree, Alt):
        return alt(*[change(branch) for branch in tree.branches])
    if isinstance(tree, _WRAPPERS):
        body = change(tree.body)
        return tree if body is tree.body else replace(tree, body=body)
    return tree


def transform(tree: Tree, change: Callable[[Tree], Tree]) -> Tree:
    """Apply `change` to every node, children first."""

    def visit(node: Tree) -> Tree:
        return change(map_children(node, visit))

    return visit(tree)


def ungrouped(tree: Tree, kept: Container[int] = ()) -> Tree:
    """Replace each capturing group by its body, unless its number is in `kept`."""
    return transform(
        tree,
        lambda node: node.body if isinstance(node, Group) and node.number not in kept else node,
    )


def width(tree: Tree) -> tuple[int, int | None]:
    """Return the minimum and maximum length of a match. A maximum of None means unbounded."""
    match tree:
        case Text(value):
            return len(value), len(value)
        case Chars():
            return 1, 1
        case Seq(parts) | Alt(parts):
            widths = [width(part) for part in parts]
            lows = [low for low, _ in widths]
            highs = [high for _, high in widths if high is not None]
            bounded = len(highs) == len(lows)
            if isinstance(tree, Seq):
                return sum(lows), sum(highs) if bounded else None
            return min(lows), max(highs) if bounded else None
        case Repeat(body, minimum, maximum):
            low, high = width(body)
            if high == 0 or maximum == 0:
                return 0, 0
            return low * minimum, None if high is None or maximum is None else high * maximum
        case Group(body) | Atomic(body):
            return width(body)
        case Backref():
            return 0, None
        case Look() | Anchor():
            return 0, 0
