"""Prints a tree in the syntax of dk.brics.automaton, where a pattern must match the whole text."""

import re

from wildfilter.base.errors import Inexpressible
from wildfilter.regexes.charset import ASTRAL, NO_CONTROLS, CharSet
from wildfilter.regexes.cost import is_unambiguous
from wildfilter.regexes.dialects.writer import class_members, quantifier
from wildfilter.regexes.expand import from_start
from wildfilter.regexes.tree import (
    EMPTY,
    Alt,
    Anchor,
    Atomic,
    Backref,
    Chars,
    Look,
    Repeat,
    Seq,
    Text,
    Tree,
    alt,
    contains,
    items_of,
    letters_of,
    members_of,
    seq,
    walk,
)

_SPECIAL = re.compile(r'[-|&?*+{}~\[\]^.#@"()<>\\]')
_SPECIAL_IN_CLASS = re.compile(r"[-\[\]^\\]")
# A file cannot hold half of a surrogate pair, so it is written as a negated class.
SURROGATE = "[^ -\ud7ff\ue000-\uffff]"
_MAX_FORKS = 64


def write_brics(tree: Tree) -> str:
    """Print a `canonical` tree. The result is exact on text without control characters."""
    if contains(tree, Backref):
        raise Inexpressible("dk.brics has no backreference")
    tree = from_start(tree)
    return _BricsWriter(not _only_runs_are_wide(tree)).to_end(items_of(tree)) or "()"


def counts_characters(tree: Tree) -> bool:
    """Return whether it matters that a character beyond U+FFFF is two UTF-16 units, not one."""
    nodes = list(walk(tree))
    starred = [n.body for n in nodes if isinstance(n, Repeat) and (n.least, n.most) == (0, None)]
    return contains(tree, Look, Atomic) or sum(map(_is_wide, nodes)) > sum(map(_is_wide, starred))


def _only_runs_are_wide(tree: Tree) -> bool:
    """Return whether treating a surrogate pair as two characters changes no verdict."""
    if not counts_characters(tree):
        return True
    nodes = list(walk(tree))
    runs = [n.body for n in nodes if isinstance(n, Repeat) and (n.least, n.most) == (0, None)]
    whole = sum(isinstance(run, Chars) and run.members >= ASTRAL for run in runs)
    texts = [node.text for node in nodes if isinstance(node, Text)]
    return sum(map(_is_wide, nodes)) == whole and all(text.isascii() for text in texts)


def _is_wide(tree: Tree) -> bool:
    """Return whether the node is a class that holds a character beyond U+FFFF."""
    return isinstance(tree, Chars) and bool(tree.members & ASTRAL)


class _BricsWriter:
    def __init__(self, by_character: bool) -> None:
        self.by_character = by_character
        self.forks = 0

    def to_end(self, items: tuple[Tree, ...]) -> str:
        """Write a pattern for the texts that start with a match of the items."""
        tests = (at for at, item in enumerate(items) if contains(item, Look, Anchor, Atomic))
        if (at := next(tests, None)) is None:
            return self._regular(seq(*items)) + ".*"
        self.forks += 1
        if self.forks > _MAX_FORKS:
            raise Inexpressible("it has too many lookaheads to write out")
        return self._regular(seq(*items[:at])) + self._test(items[at], items[at + 1 :])

    def _test(self, tree: Tree, rest: tuple[Tree, ...]) -> str:
        """Write a node that holds an assertion, and all that follows it, by using `&` and `~`."""
        match tree:
            case Anchor.END:
                return f"(()&{self.to_end(rest) or '()'})" if rest else ""
            case Look(body, negated, behind=False):
                seen = self.to_end(items_of(body))
                complement = "~" if negated else ""
                return f"({complement}({seen})&{self.to_end(rest) or '()'})"
            case Alt(branches):
                ways = [self.to_end((*items_of(branch), *rest)) or "()" for branch in branches]
                return f"({'|'.join(ways)})"
            case Repeat(body, 0, 1):
                return self._test(alt(body, EMPTY), rest)
            case Atomic(Repeat(body, least, None, False)) if members_of(body):
                return self.to_end((Repeat(body, least, None), Look(body, negated=True), *rest))
            case Atomic(Repeat(body, 0, 1, False)) if is_unambiguous(body):
                return self._test(alt(body, Look(body, negated=True)), rest)
        raise Inexpressible(r"dk.brics has no lookbehind, \b, atomic group or repeated lookahead")

    def _regular(self, tree: Tree) -> str:
        match tree:
            case Text() | Seq():
                return "".join([self._item(item) for item in letters_of(tree)])
        return self._item(tree)

    def _item(self, tree: Tree) -> str:
        if (members := members_of(tree)) is not None:
            return self._class(members & NO_CONTROLS)
        if isinstance(tree, Alt):
            return f"({'|'.join([self._regular(branch) or '()' for branch in tree.branches])})"
        if isinstance(tree, Repeat):
            body = self._regular(tree.body)
            if not members_of(tree.body):
                body = f"({body})"
            return body + quantifier(tree.least, tree.most)
        return self._regular(tree)

    def _class(self, members: CharSet) -> str:
        narrow, wide = members - ASTRAL, members & ASTRAL
        if wide == ASTRAL and not self.by_character:
            return f"[^{_ranges(NO_CONTROLS - members)}]" if members != NO_CONTROLS else "."
        if wide != ASTRAL and len(wide) > _MAX_FORKS:
            raise Inexpressible("dk.brics has no class of characters beyond U+FFFF")
        if len(members) == 1 and narrow and " " not in narrow:
            return _SPECIAL.sub(r"\\\g<0>", "".join(narrow))
        options = [f"[{_ranges(narrow)}]"] if narrow else []
        if not wide:
            return options[0] if options else "#"
        if wide == ASTRAL:
            options.append(SURROGATE + "{2}")
        else:
            options.extend(wide)
        return f"({'|'.join(options)})"


def _ranges(members: CharSet) -> str:
    return class_members(
        list(members.ranges()), lambda char: _SPECIAL_IN_CLASS.sub(r"\\\g<0>", char)
    )
