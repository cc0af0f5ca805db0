"""Searches for a simple regex without compiling it, which pays if it is tried on few texts.

The tree is read item by item, keeping the set of positions at which a match could have arrived.
That set is an integer, with a bit for each position.
"""

from functools import lru_cache

from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import CharSet

_MAX_LENGTH = 300
_MAX_DEPTH = 2  # of nested repeats, each of which multiplies the work


class NeedsEngine(Exception):
    """Raised for a regex or a text that is left to a real engine."""


def is_found(tree: rx.Tree, text: str) -> bool:
    """Tell whether the regex matches somewhere in the text. May raise NeedsEngine."""
    for item in rx.items_of(tree):
        if type(item) is rx.Text and item.text not in text and not item.ignore_case:
            return False
    if len(text) > _MAX_LENGTH or not (text.isascii() and text.isprintable()):
        raise NeedsEngine
    return bool(_ends(tree, text, (2 << len(text)) - 1, 0))


def _ends(tree: rx.Tree, text: str, starts: int, depth: int) -> int:
    """Return where the matches end that begin at `starts`. `depth` counts enclosing repeats."""
    ends = 0
    if isinstance(tree, rx.Text):  # several times as fast as `match`
        subject, at = text.lower() if tree.ignore_case else text, -1
        while (at := subject.find(tree.text, at + 1)) >= 0:
            ends |= 1 << at
        return (ends & starts) << len(tree.text)
    if isinstance(tree, rx.Chars):
        return (starts & _places(tree.members, text)) << 1
    if isinstance(tree, rx.Seq):
        for item in tree.items:
            starts = starts and _ends(item, text, starts, depth)
        return starts
    if isinstance(tree, rx.Group):
        return _ends(tree.body, text, starts, depth)
    if isinstance(tree, rx.Repeat):
        return _ends_of_repeat(tree, text, starts, depth + 1)
    if isinstance(tree, rx.Alt):
        for branch in tree.branches:
            ends |= _ends(branch, text, starts, depth)
        return ends
    if tree is rx.Anchor.START:
        return starts & 1
    if tree is rx.Anchor.END or tree is rx.Anchor.LINE_END:
        return starts & 1 << len(text)
    raise NeedsEngine


def _ends_of_repeat(tree: rx.Repeat, text: str, starts: int, depth: int) -> int:
    if tree.minimum > 1 or tree.maximum not in (1, None) or depth > _MAX_DEPTH:
        raise NeedsEngine
    fresh = ends = _ends(tree.body, text, starts, depth)
    if tree.maximum is None and isinstance(tree.body, rx.Chars):
        places = _places(tree.body.members, text)
        ends |= ((ends & places) + places) ^ places  # the carry runs to the end of each stretch
    elif tree.maximum is None:
        while fresh := _ends(tree.body, text, fresh, depth) & ~ends:
            ends |= fresh
    return ends if tree.minimum else ends | starts


def _places(members: CharSet, text: str) -> int:
    """Return the positions at which the text has one of the characters."""
    return int(text.encode().translate(_digits(members.bounds))[::-1] or b"0", 2)


@lru_cache(maxsize=1024)
def _digits(bounds: tuple[int, ...]) -> bytes:
    """Build a table that turns each character of a set into "1", and any other into "0"."""
    return bytes(b"01"[chr(code) in CharSet(bounds)] for code in range(256))
