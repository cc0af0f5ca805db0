"""Rewrites that spare a regex the lookahead at its start or its end."""

from functools import reduce

from wildfilter.base.errors import Inexpressible
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import CharSet


def consuming(tree: rx.Tree) -> rx.Tree:
    """Make a lookahead at the very end consume what it sees, which a search cannot tell apart."""
    match tree:
        case rx.Look(body, False, False):
            return consuming(body)
        case rx.Look(body, True, False) if (members := rx.members_of(body)) is not None:
            return rx.alt(rx.one_of(~members), rx.Anchor.END)
        case rx.Seq([*head, last]):
            return rx.seq(*head, consuming(last))
        case rx.Alt() | rx.Repeat(maximum=1):
            return rx.map_children(tree, consuming)
    return tree


def split_by_start(tree: rx.Tree, starts: CharSet) -> tuple[rx.Tree, rx.Tree]:
    """Return trees for the empty matches, and for those that begin with one of `starts`.

    Raises Inexpressible if a lookaround, a group or an inner `^` stands at the start.
    """
    match tree:
        case rx.Text() | rx.Chars():
            first, *rest = rx.letters_of(tree)
            members = rx.members_of(first)
            assert members is not None
            return rx.NEVER, _then(rx.one_of(members & starts), rx.seq(*rest))
        case rx.Anchor.END:
            return tree, rx.NEVER
        case rx.Seq(items):
            empty: rx.Tree = rx.EMPTY
            longer: rx.Tree = rx.NEVER
            for at, item in enumerate(items):
                nothing, something = split_by_start(item, starts)
                longer = union(longer, _then(empty, _then(something, rx.seq(*items[at + 1 :]))))
                if (empty := _then(empty, nothing)) == rx.NEVER:
                    break
            return empty, longer
        case rx.Alt(branches):
            empties, longers = zip(*(split_by_start(b, starts) for b in branches), strict=True)
            return reduce(union, empties), reduce(union, longers)
        case rx.Repeat(maximum=0):
            return rx.EMPTY, rx.NEVER
        case rx.Repeat(body, minimum, maximum):
            empty, longer = split_by_start(body, starts)
            if empty in (rx.EMPTY, rx.NEVER):
                further = max(minimum - 1, 0) if empty == rx.NEVER else 0
                more = (
                    rx.EMPTY
                    if maximum == 1
                    else rx.Repeat(body, further, maximum - 1 if maximum else None)
                )
                return empty if minimum else rx.EMPTY, _then(longer, more)
    raise Inexpressible("its first character cannot be told without lookahead")


def union(first: rx.Tree, second: rx.Tree) -> rx.Tree:
    """Match either of two results of `split_by_start`."""
    if rx.EMPTY in (first, second):
        return rx.EMPTY
    return rx.alt(*dict.fromkeys(tree for tree in (first, second) if tree != rx.NEVER))


def _then(first: rx.Tree, second: rx.Tree) -> rx.Tree:
    return rx.NEVER if rx.NEVER in (first, second) else rx.seq(first, second)
