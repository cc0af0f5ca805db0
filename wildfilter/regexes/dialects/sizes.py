"""Checks that a tree fits the size limits of RE2 and PCRE. The sizes are overestimates."""

from collections.abc import Iterator
from functools import lru_cache

from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import CharSet

_MAX_RE2_INSTRUCTIONS = 680_000  # of 8 bytes each, in two thirds of RE2's default 8 MiB
_MAX_PCRE_BYTES = 60_000  # of 64 KiB
_MAX_PCRE_NESTING = 250


def fits_re2(tree: rx.Tree) -> bool:
    return _re2_instructions(tree) <= _MAX_RE2_INSTRUCTIONS


def fits_pcre(tree: rx.Tree, *, has_case_flag: bool) -> bool:
    return (
        _pcre_bytes(tree, has_case_flag) <= _MAX_PCRE_BYTES and _nesting(tree) <= _MAX_PCRE_NESTING
    )


def _re2_instructions(tree: rx.Tree) -> int:
    """Estimate the size of RE2's program. RE2 unrolls every counted repeat."""
    match tree:
        case rx.Text(value, ignore_case):
            return len(_utf8(value)) * (3 if ignore_case else 1)
        case rx.Chars(members):
            return _re2_class(members)
        case rx.Repeat(body, minimum, maximum):
            return 2 + max(1, minimum, maximum or 0) * (1 + _re2_instructions(body))
    return 2 + sum(1 + _re2_instructions(child) for child in rx.children(tree))


@lru_cache(maxsize=256)
def _re2_class(members: CharSet) -> int:
    """Count a class's instructions: one for each node and each fork in its trie of UTF-8 bytes."""
    paths = [path for first, last in members.ranges() for path in _byte_ranges(first, last)]
    nodes = {path[: at + 1] for path in paths for at in range(len(path))}
    return len(nodes) + len(paths)


def _byte_ranges(first: int, last: int) -> Iterator[tuple[tuple[int, int], ...]]:
    """Split a range of code points into pieces whose UTF-8 is a sequence of byte ranges."""
    cuts = [0x7F, 0x7FF, 0xFFFF]  # where the encoding grows by a byte
    for mask in (0x3F, 0xFFF, 0x3FFFF):
        if first > 0x7F and first | mask != last | mask:
            if first & mask:
                cuts.append(first | mask)
            if last & mask != mask:
                cuts.append((last & ~mask) - 1)
    for cut in cuts:
        if first <= cut < last:
            yield from _byte_ranges(first, cut)
            yield from _byte_ranges(cut + 1, last)
            return
    yield tuple(zip(_utf8(chr(first)), _utf8(chr(last)), strict=True))


def _pcre_bytes(tree: rx.Tree, has_case_flag: bool) -> int:
    """Estimate the size of PCRE's program. PCRE unrolls repeats of all but single characters."""
    inner = sum(3 + _pcre_bytes(child, has_case_flag) for child in rx.children(tree))
    match tree:
        case rx.Text(value, False):
            return 2 * len(_utf8(value))
        case rx.Text(value):  # in (?i:...), or else with a class for each letter
            return 6 + len(_utf8(value)) * (2 if has_case_flag else 33)
        case rx.Chars(members):
            return 40 + 5 * len(members.bounds)
        case rx.Repeat(body, minimum, maximum) if rx.members_of(body) is None:
            return max(minimum + 1, maximum or 0) * (10 + inner)
        case rx.Group() | rx.Look():
            return 6 + inner
    return 3 + inner


def _nesting(tree: rx.Tree) -> int:
    """Return the depth of parentheses. An alternation needs its own only within a sequence."""
    if isinstance(tree, rx.Seq):
        depths = (_nesting(item) + (1 if isinstance(item, rx.Alt) else 0) for item in tree.items)
        return max(depths, default=0)
    deepest = max(map(_nesting, rx.children(tree)), default=0)
    return deepest if isinstance(tree, rx.Alt) else deepest + 1


def _utf8(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")
