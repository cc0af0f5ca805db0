"""Expands a regex into a list of simple alternatives. This is the inverse of `trie`."""

from wildfilter.regexes import tree as rx
from wildfilter.regexes.simplify import anchored

_LARGEST_CLASS = 6
_LARGEST_COUNT = 8
_ALWAYS_ALLOWED = 16


class _TooMany(Exception):
    pass


def expand(tree: rx.Tree) -> list[rx.Tree] | None:
    """Return trees without choices that together match the same, or None if there are too many.

    Choices are alternations, small classes and short counted repeats. The limit grows with the
    number of branches, so a large trie expands, but a long product of choices does not.
    """
    limit = _ALWAYS_ALLOWED + 2 * sum(_options(node) for node in rx.walk(tree))
    try:
        return list(dict.fromkeys(_expand(tree, limit)))
    except _TooMany:
        return None


def _options(tree: rx.Tree) -> int:
    if isinstance(tree, rx.Repeat):
        return int(tree.maximum == 1)
    return len(tree.branches) if isinstance(tree, rx.Alt) else 0


def _expand(tree: rx.Tree, limit: int) -> list[rx.Tree]:
    match tree:
        case rx.Chars(members) if len(members) <= _LARGEST_CLASS:
            return [rx.Text(char) for char in members]
        case rx.Alt(branches):
            return _within(limit, [way for branch in branches for way in _expand(branch, limit)])
        case rx.Seq(items):
            return _product([_expand(item, limit) for item in items], limit)
        case rx.Repeat(body, minimum, maximum) if maximum is not None and maximum <= _LARGEST_COUNT:
            ways = _expand(body, limit)
            counts = range(minimum, maximum + 1)
            return _within(limit, [way for n in counts for way in _product([ways] * n, limit)])
        case rx.Repeat(rx.Chars() as body, minimum, None) if 0 < minimum <= _LARGEST_COUNT:
            return [rx.seq(*[body] * minimum, rx.Repeat(body, 0, None))]
    return [tree]


def _product(factors: list[list[rx.Tree]], limit: int) -> list[rx.Tree]:
    heads: list[list[rx.Tree]] = [[]]
    for factor in factors:
        if len(heads) * len(factor) > limit:
            raise _TooMany
        if len(factor) == 1:
            for head in heads:
                head.append(factor[0])
        else:
            heads = [[*head, way] for head in heads for way in factor]
    ways = [rx.seq(*head) for head in heads]
    if any(isinstance(way, rx.Seq) and len(way.items) > 10_000 for way in ways):
        raise _TooMany
    return ways


def _within(limit: int, ways: list[rx.Tree]) -> list[rx.Tree]:
    if len(ways) > limit:
        raise _TooMany
    return ways


def from_start(tree: rx.Tree) -> rx.Tree:
    """Do what `anchored` does, and also remove an inner `^`, as in `(^|/)a`, where possible."""
    result = anchored(tree)
    if rx.Anchor.START in rx.walk(result) and (ways := expand(tree)):
        return rx.alt(*[anchored(way) for way in ways])
    return result
