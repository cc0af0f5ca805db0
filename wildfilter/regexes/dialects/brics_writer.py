"""Prints a tree in the syntax of dk.brics.automaton, where a pattern must match the whole text."""

import re
from itertools import pairwise

from wildfilter.base.errors import Inexpressible
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import ASTRAL, NO_CONTROLS, CharSet
from wildfilter.regexes.cost import is_unambiguous
from wildfilter.regexes.dialects.writer import class_members, quantifier
from wildfilter.regexes.expand import from_start

_SPECIAL = re.compile(r'[-|&?*+{}~\[\]^.#@"()<>\\]')
_SPECIAL_IN_CLASS = re.compile(r"[-\[\]^\\]")
# A file cannot hold half of a surrogate pair, so it is written as a negated class.
SURROGATE = "[^ -\ud7ff\ue000-\uffff]"
_MAX_FORKS = 64


def write_brics(tree: rx.Tree) -> str:
    """Print a `canonical` tree. The result is exact on text without control characters."""
    if rx.contains(tree, rx.Backref):
        raise Inexpressible("dk.brics has no backreference")
    tree = from_start(tree)
    return _BricsWriter(not _only_runs_are_wide(tree)).to_end(rx.items_of(tree)) or "()"


def counts_characters(tree: rx.Tree) -> bool:
    """Return whether it matters that a character beyond U+FFFF is two UTF-16 units, not one."""
    if not rx.contains(tree, rx.Backref) or _captures_whole_characters(tree):
        tree = rx.transform(tree, _without_safe_runs)
    wide, wide_runs = (sum(map(_is_wide, each)) for each in (rx.walk(tree), _starred(tree)))
    return rx.contains(tree, rx.Look, rx.Atomic) or wide > wide_runs


def _starred(tree: rx.Tree) -> list[rx.Tree]:
    """List each `x` for which the tree has an `x*`."""
    repeats = (node for node in rx.walk(tree) if isinstance(node, rx.Repeat))
    return [each.body for each in repeats if (each.minimum, each.maximum) == (0, None)]


def _captures_whole_characters(tree: rx.Tree) -> bool:
    """Return whether every group starts with ASCII text and is followed by some."""

    def is_ascii(item: rx.Tree) -> bool:
        return isinstance(item, rx.Text) and item.text.isascii()

    return sum(isinstance(node, rx.Group) for node in rx.walk(tree)) == sum(
        isinstance(item, rx.Group)
        and is_ascii((*rx.items_of(item.body), item)[0])
        and is_ascii(after)
        for item, after in pairwise(rx.items_of(tree))
    )


def _without_safe_runs(tree: rx.Tree) -> rx.Tree:
    """Count a `[^/]+` after ASCII text as a star, since it starts at a whole character."""

    def is_safe(before: rx.Tree, item: rx.Tree) -> bool:
        while isinstance(before, rx.Repeat) and before.minimum:
            before = before.body
        match before, item:
            case rx.Text(text), rx.Repeat(rx.Chars(members), 1, None):
                return text.isascii() and members >= ASTRAL
        return False

    if not isinstance(tree, rx.Seq):
        return tree
    pairs = pairwise([rx.EMPTY, *tree.items])
    return rx.seq(*[rx.ANY_RUN if is_safe(before, item) else item for before, item in pairs])


def _only_runs_are_wide(tree: rx.Tree) -> bool:
    """Return whether treating a surrogate pair as two characters changes no verdict."""
    if not counts_characters(tree):
        return True
    nodes = list(rx.walk(tree))
    whole = sum(isinstance(run, rx.Chars) and run.members >= ASTRAL for run in _starred(tree))
    texts = [node.text for node in nodes if isinstance(node, rx.Text)]
    return sum(map(_is_wide, nodes)) == whole and all(text.isascii() for text in texts)


def _is_wide(tree: rx.Tree) -> bool:
    """Return whether the node is a class that holds a character beyond U+FFFF."""
    return isinstance(tree, rx.Chars) and bool(tree.members & ASTRAL)


class _BricsWriter:
    def __init__(self, by_character: bool) -> None:
        self.by_character = by_character
        self.forks = 0

    def to_end(self, items: tuple[rx.Tree, ...]) -> str:
        """Write a pattern for the texts that start with a match of the items."""
        tests = (
            at for at, item in enumerate(items) if rx.contains(item, rx.Look, rx.Anchor, rx.Atomic)
        )
        if (at := next(tests, None)) is None:
            return self._regular(rx.seq(*items)) + ".*"
        self.forks += 1
        if self.forks > _MAX_FORKS:
            raise Inexpressible("it has too many lookaheads to write out")
        return self._regular(rx.seq(*items[:at])) + self._test(items[at], items[at + 1 :])

    def _test(self, tree: rx.Tree, rest: tuple[rx.Tree, ...]) -> str:
        """Write a node that holds an assertion, and all that follows it, by using `&` and `~`."""
        match tree:
            case rx.Anchor.END:
                return f"(()&{self.to_end(rest) or '()'})" if rest else ""
            case rx.Look(body, negated, behind=False):
                seen = self.to_end(rx.items_of(body))
                complement = "~" if negated else ""
                return f"({complement}({seen})&{self.to_end(rest) or '()'})"
            case rx.Alt(branches):
                ways = [self.to_end((*rx.items_of(branch), *rest)) or "()" for branch in branches]
                return f"({'|'.join(ways)})"
            case rx.Repeat(body, 0, 1):
                return self._test(rx.alt(body, rx.EMPTY), rest)
            case rx.Atomic(rx.Repeat(body, minimum, None, False)) if rx.members_of(body):
                return self.to_end(
                    (rx.Repeat(body, minimum, None), rx.Look(body, negated=True), *rest)
                )
            case rx.Atomic(rx.Repeat(body, 0, 1, False)) if is_unambiguous(body):
                return self._test(rx.alt(body, rx.Look(body, negated=True)), rest)
        raise Inexpressible(r"dk.brics has no lookbehind, \b, atomic group or repeated lookahead")

    def _regular(self, tree: rx.Tree) -> str:
        match tree:
            case rx.Text() | rx.Seq():
                return "".join([self._item(item) for item in rx.letters_of(tree)])
        return self._item(tree)

    def _item(self, tree: rx.Tree) -> str:
        if (members := rx.members_of(tree)) is not None:
            return self._class(members & NO_CONTROLS)
        if isinstance(tree, rx.Alt):
            return f"({'|'.join([self._regular(branch) or '()' for branch in tree.branches])})"
        if isinstance(tree, rx.Repeat):
            body = self._regular(tree.body)
            if not rx.members_of(tree.body):
                body = f"({body})"
            return body + quantifier(tree.minimum, tree.maximum)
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
