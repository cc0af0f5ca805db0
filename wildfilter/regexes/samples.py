"""Generates short texts that a regex matches.

Anchors, lookaround and atomicity are ignored, so a regex that has them may not match its sample.
"""

import string
from functools import lru_cache

from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import NO_CONTROLS, CharSet

_USUAL = f"{string.ascii_lowercase}1234567890/-._?=&{string.ascii_uppercase}{string.punctuation}é"
LONGEST_SAMPLE = 100_000  # a longer repeat is cut short, so its sample may not match


@lru_cache(maxsize=4096)
def usual_member(members: CharSet) -> str:
    """Pick the member that is most usual in a URL. Return "" if none is in NO_CONTROLS."""
    usual = next((char for char in _USUAL if char in members), None)
    return usual or next(iter(members & NO_CONTROLS), "")


def unusualness(char: str) -> int:
    """Rank a character for sorting: those that are usual in URLs come first."""
    return _USUAL.index(char) if char in _USUAL else len(_USUAL)


def sample(tree: rx.Tree, wildcard: str = "a", rounds: int = 0) -> str:
    """Build a text by taking the first branch of every alternation.

    An unbounded repeat runs `rounds` times, or its minimum if that is more. A `.` outside any
    repeat becomes `wildcard`.
    """
    groups: dict[int, str] = {}

    def visit(node: rx.Tree, wildcard: str) -> str:
        match node:
            case rx.Text(value):
                return value
            case rx.Chars(members):
                is_dot = members in (rx.ANY.members, rx.DOT.members)
                return wildcard if is_dot else usual_member(members)
            case rx.Seq(items):
                return "".join([visit(item, wildcard) for item in items])
            case rx.Alt([body, *_]) | rx.Atomic(body):
                return visit(body, wildcard)
            case rx.Repeat(body, minimum, maximum):
                count = max(minimum, rounds) if maximum is None else minimum
                return (visit(body, "a") * count)[:LONGEST_SAMPLE] if count else ""
            case rx.Group(body, number):
                groups[number] = visit(body, wildcard)
                return groups[number]
            case rx.Backref(number):
                return groups.get(number, "")
        return ""

    return visit(tree, wildcard)
