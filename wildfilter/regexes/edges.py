"""Rewrites that spare a regex the lookahead at its start or its end."""

from functools import reduce

from wildfilter.base.errors import Inexpressible
from wildfilter.regexes.charset import CharSet
from wildfilter.regexes.tree import (
    EMPTY,
    NEVER,
    Alt,
    Anchor,
    Chars,
    Look,
    Repeat,
    Seq,
    Text,
    Tree,
    alt,
    letters_of,
    map_children,
    members_of,
    one_of,
    seq,
)


def consuming(tree: Tree) -> Tree:
    """Make a lookahead at the very end consume what it sees, which a search cannot tell apart."""
    match tree:
        case Look(body, False, False):
            return consuming(body)
        case Look(body, True, False) if (members := members_of(body)) is not None:
            return alt(one_of(~members), Anchor.END)
        case Seq([*head, last]):
            return seq(*head, consuming(last))
        case Alt() | Repeat(most=1):
            return map_children(tree, consuming)
    return tree


def split_by_start(tree: Tree, starts: CharSet) -> tuple[Tree, Tree]:
    """Return trees for the empty matches, and for those that begin with one of `starts`.

    Raises Inexpressible if a lookaround, a group or an inner `^` stands at the start.
    """
    match tree:
        case Text() | Chars():
            first, *rest = letters_of(tree)
            members = members_of(first)
            assert members is not None
            return NEVER, _then(one_of(members & starts), seq(*rest))
        case Anchor.END:
            return tree, NEVER
        case Seq(items):
            empty: Tree = EMPTY
            longer: Tree = NEVER
            for at, item in enumerate(items):
                nothing, something = split_by_start(item, starts)
                longer = union(longer, _then(empty, _then(something, seq(*items[at + 1 :]))))
                if (empty := _then(empty, nothing)) == NEVER:
                    break
            return empty, longer
        case Alt(branches):
            empties, longers = zip(*(split_by_start(b, starts) for b in branches), strict=True)
            return reduce(union, empties), reduce(union, longers)
        case Repeat(most=0):
            return EMPTY, NEVER
        case Repeat(body, least, most):
            empty, longer = split_by_start(body, starts)
            if empty in (EMPTY, NEVER):
                further = max(least - 1, 0) if empty == NEVER else 0
                more = EMPTY if most == 1 else Repeat(body, further, most - 1 if most else None)
                return empty if least else EMPTY, _then(longer, more)
    raise Inexpressible("its first character cannot be told without lookahead")


def union(first: Tree, second: Tree) -> Tree:
    """Match either of two results of `split_by_start`."""
    if EMPTY in (first, second):
        return EMPTY
    return alt(*dict.fromkeys(tree for tree in (first, second) if tree != NEVER))


def _then(first: Tree, second: Tree) -> Tree:
    return NEVER if NEVER in (first, second) else seq(first, second)
