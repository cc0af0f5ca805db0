"""Regex trees as patterns for RE2, which Arrow runs. They are right on printable ASCII only."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_

from wildfilter.base.errors import Inexpressible
from wildfilter.regexes import tree as rx
from wildfilter.regexes.bounds import widened
from wildfilter.regexes.charset import between, chars
from wildfilter.regexes.cost import required_counts
from wildfilter.regexes.dialects.sizes import fits_re2
from wildfilter.regexes.dialects.writer import RE2, write
from wildfilter.regexes.simplify import for_search
from wildfilter.regexes.trie import trie

_RE2 = replace(RE2, has_shorthands=True)  # `_on_printable` leaves no text that ignores case
_PRINTABLE = between(" ", "~")
_ABSENT = chars("\0")  # stands for all other characters, since no row that counts has one
_MAX_RUNS = 64  # each open repeat can multiply RE2's states, and with too many it crawls
_MAX_TEXTS = 8  # single characters or prefixes, which are quicker to find without a regex
_CASES = 5  # into which a backreference is split; RE2's states grow with a power of this


@dataclass(frozen=True, slots=True)
class Searches:
    """How to look for some trees. A row that passes any of the first four tests surely has one."""

    any_character: bool = False
    characters: str = ""
    prefixes: tuple[str, ...] = ()
    pattern: str | None = None
    #: What a row that passes `pattern` may have as its last character, the one before, and so on.
    last_characters: tuple[str, ...] = ()
    #: Any other row that has one of the trees passes this pattern. The empty one passes all.
    suspect: str | None = None
    #: A character, and how many of it a suspect needs.
    needs: tuple[str, int] | None = None


def searches_for(trees: Sequence[rx.Tree]) -> Searches:
    searches = _exact([rx.ungrouped(tree) for tree in trees if _is_runnable(tree)])
    others = [tree for tree in trees if not _is_runnable(tree)]
    if searches.suspect is not None or not others:
        return searches
    wider = [for_search(_relaxed(case)) for tree in others for case in _cases(tree)]
    needs = reduce(and_, map(required_counts, others)).most_common(1)
    return replace(searches, suspect=_pattern(wider) or "", needs=needs[0] if needs else None)


def _exact(trees: list[rx.Tree]) -> Searches:
    """Plan the searches. Other tests are peeled off if RE2 can then read only a row's end."""
    characters, prefixes, endings = "", [], []
    for tree in trees:
        match rx.items_of(tree):
            case [rx.Chars(members)] | [rx.Anchor.START, rx.Chars(members)] if (
                members >= _PRINTABLE
            ):
                return Searches(any_character=True)
            case [rx.Text(value, False)] if len(value) == 1 and value.isascii():
                characters += value
            case [rx.Anchor.START, rx.Text(value, False)] if value.isascii():
                prefixes.append(value)
            case [*_, rx.Anchor.END]:
                endings.append(tree)
    is_all_sorted = len(characters) + len(prefixes) + len(endings) == len(trees)
    if not is_all_sorted or max(len(characters), len(prefixes)) > _MAX_TEXTS:
        characters, prefixes, rest = "", [], trees
    else:
        rest = endings
    pattern = _pattern(rest) if rest else None
    suspect = "" if rest and pattern is None else None
    return Searches(False, characters, tuple(prefixes), pattern, _last_characters(rest), suspect)


def _last_characters(trees: list[rx.Tree]) -> tuple[str, ...]:
    """List what a row's last characters may be, if every tree ends as an extension does."""
    backwards = []
    for tree in trees:
        match rx.items_of(tree):
            case [*_, rx.Text(value), rx.Anchor.END] if value.isascii():
                backwards.append(value[:-3:-1])
            case _:
                return ()
    return tuple("".join(each) + "".join(each).upper() for each in zip(*backwards, strict=False))


def _is_runnable(tree: rx.Tree) -> bool:
    return not any(
        isinstance(node, rx.Look | rx.Atomic | rx.Backref) or node is rx.Anchor.BOUNDARY
        for node in rx.walk(tree)
    )


def _pattern(trees: list[rx.Tree]) -> str | None:
    """Write one pattern for the trees. Return None if RE2 cannot run it quickly."""
    tree = rx.transform(trie(trees), _on_printable)
    runs = sum(isinstance(node, rx.Repeat) and node.maximum is None for node in rx.walk(tree))
    if runs > _MAX_RUNS or not fits_re2(tree):
        return None
    try:
        return write(tree, _RE2)
    except Inexpressible:
        return None


def _on_printable(node: rx.Tree) -> rx.Tree:
    """Confine a node to printable ASCII. None stays `[aA]`, which RE2 may merge with `a`."""
    if isinstance(node, rx.Chars):
        return rx.Chars(node.members & _PRINTABLE | _ABSENT)
    if isinstance(node, rx.Text) and not (node.text.isascii() and node.text.isprintable()):
        return rx.Chars(_ABSENT)
    if isinstance(node, rx.Text) and node.ignore_case:
        return rx.seq(*[rx.Chars(chars(each + each.upper()) | _ABSENT) for each in node.text])
    return rx.Anchor.END if node is rx.Anchor.LINE_END else node


def _relaxed(tree: rx.Tree) -> rx.Tree:
    """Build a tree that RE2 can run, and that is found wherever this one is."""

    def relax(node: rx.Tree) -> rx.Tree:
        if isinstance(node, rx.Look) or node is rx.Anchor.BOUNDARY:
            return rx.EMPTY
        return node.body if isinstance(node, rx.Atomic | rx.Group) else node

    return rx.transform(widened(tree), relax)


def _cases(tree: rx.Tree) -> list[rx.Tree]:
    """Split the tree into trees that together match the same, by how its first group begins.

    A widened backreference matches whatever its group could. In each case that is far less, so
    few URLs pass the rule against repeated path segments, which most Nutch files have.
    """
    items = rx.items_of(tree)
    for at, item in enumerate(items):
        if isinstance(item, rx.Group):
            groups = [rx.Group(body, item.number) for body in _by_first_choice(item.body)]
            return [rx.seq(*items[:at], group, *items[at + 1 :]) for group in groups] or [tree]
    return [tree]


def _by_first_choice(body: rx.Tree) -> Iterator[rx.Tree]:
    """Split a body such as `/[^/]+` by the first character of its repeat. Nothing for others."""
    match rx.letters_of(body):
        case [*before, rx.Repeat(repeated, 1, None, False)] if members := rx.members_of(repeated):
            characters = list(members & _PRINTABLE)
            for case in range(_CASES):
                yield rx.seq(*before, rx.Chars(chars(characters[case::_CASES])), rx.star(repeated))
