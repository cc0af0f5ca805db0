"""Rewrites that preserve whether a regex is found in a string, but not which part it matches.

`for_search` drops what a search does not need, and `canonical` gives equivalent spellings one tree.

`harden` protects backtracking engines. A run is a starred character class, such as `.*`. Given
`.*a.*b.*c`, an engine tries every combination of positions for `a` and `b`, which takes polynomial
time. But the earliest `a` is as good as any, because the next run can consume whatever lies
between. So each run and the fixed text after it become a lazy atomic group, which is never retried.
`canonical` undoes this, so that a hardened regex reads back as the original.
"""

from dataclasses import replace
from functools import lru_cache

from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import EVERYTHING, NO_CONTROLS, CharSet


def for_search(tree: rx.Tree) -> rx.Tree:
    """Remove unused groups, and shorten the repeats at either end: `a*bc+` becomes `bc`."""
    used = {node.number for node in rx.walk(tree) if isinstance(node, rx.Backref)}
    if rx.contains(tree, rx.Group):
        tree = rx.ungrouped(tree, kept=used)
    return _trim(_trim(tree, 0), -1)


def _trim(tree: rx.Tree, edge: int) -> rx.Tree:
    """Cut the repeats at one end to their minimum. `edge` is 0 for the start, -1 for the end."""
    items = list(rx.items_of(tree))
    while items and isinstance(item := items[edge], rx.Repeat) and not rx.contains(item, rx.Group):
        if item.minimum:
            items[edge] = (
                item.body if item.minimum == 1 else rx.Repeat(item.body, item.minimum, item.minimum)
            )
            break
        del items[edge]
    if items and isinstance(item := items[edge], rx.Alt):
        items[edge] = rx.alt(*[_trim(branch, edge) for branch in item.branches])
    return rx.seq(*items)


@lru_cache(maxsize=4096)
def canonical(tree: rx.Tree) -> rx.Tree:
    """Normalise the tree, so that many equivalent spellings become equal.

    The result is equivalent to the tree on text without control characters or line breaks.
    """

    def unify(node: rx.Tree) -> rx.Tree:
        if (
            isinstance(node, rx.Chars)
            and len(node.members) >= len(NO_CONTROLS)
            and node.members >= NO_CONTROLS
        ):
            return rx.ANY
        return rx.Anchor.END if node in (rx.Anchor.LINE_END, rx.END_OR_FINAL_NEWLINE) else node

    tree = _relax(for_search(rx.transform(tree, unify)))
    return for_search(rx.alt(*[_unanchor(branch) for branch in rx.branches_of(tree)]))


def _unanchor(tree: rx.Tree) -> rx.Tree:
    items = rx.items_of(tree)
    while items[:2] == (rx.Anchor.START, rx.Anchor.START):
        items = items[1:]
    while items[-2:] == (rx.Anchor.END, rx.Anchor.END):
        items = items[:-1]
    if items[:2] == (rx.Anchor.START, rx.ANY_RUN):
        items = items[2:]
    if items[-2:] == (rx.ANY_RUN, rx.Anchor.END):
        items = items[:-2]
    return rx.EMPTY if items in ((rx.Anchor.START,), (rx.Anchor.END,)) else rx.seq(*items)


def anchored(tree: rx.Tree) -> rx.Tree:
    """Return a tree that matches at the start of exactly the strings in which `tree` is found."""
    branches = rx.branches_of(tree)
    if all(map(rx.is_anchored, branches)):
        return rx.alt(*[rx.seq(*rx.items_of(branch)[1:]) for branch in branches])
    return rx.seq(rx.ANY_RUN, tree)


def harden(tree: rx.Tree) -> rx.Tree:
    """Rewrite `.*a.*b` as `(?>.*?a).*b`, which a backtracking engine matches in linear time."""
    if isinstance(tree, rx.Alt):
        return rx.map_children(tree, harden)
    if _leads_to_run(EVERYTHING, rx.items_of(tree)):
        tree = rx.seq(rx.Anchor.START, rx.ANY_RUN, tree)
    return _commit(tree)


def _commit(tree: rx.Tree) -> rx.Tree:
    """Make each run, with the fixed items after it, atomic if an equal run follows."""
    if not isinstance(tree, rx.Seq):
        return rx.map_children(tree, _commit) if _is_transparent(tree) else tree
    result: list[rx.Tree] = []
    items, at = tree.items, 0
    while at < len(items):
        members = _run_members(items[at])
        if members is not None and (length := _leads_to_run(members, items, at + 1)):
            run = rx.Repeat(rx.Chars(members), 0, None, lazy=True)
            result.append(rx.Atomic(rx.seq(run, *items[at + 1 : at + 1 + length])))
            at += 1 + length
        else:
            result.append(_commit(items[at]))
            at += 1
    return rx.seq(*result)


def _relax(tree: rx.Tree) -> rx.Tree:
    """Undo `harden`, and make lazy repeats greedy where that cannot change the result."""
    if not isinstance(tree, rx.Seq):
        if isinstance(tree, rx.Repeat):
            return (
                replace(tree, body=_relax(tree.body), lazy=False) if _has_no_groups(tree) else tree
            )
        return rx.map_children(tree, _relax) if _is_transparent(tree) else tree
    result: list[rx.Tree] = []  # in reverse
    for item in reversed(tree.items):
        if isinstance(item, rx.Atomic) and result and (inner := rx.items_of(item.body)):
            members = _run_members(inner[0])
            lazy = isinstance(inner[0], rx.Repeat) and inner[0].lazy
            following = (*inner[1:], result[-1])
            if lazy and members and 0 < _leads_to_run(members, following) == len(inner) - 1:
                result += reversed(rx.items_of(_relax(item.body)))
                continue
        result.append(_relax(item))
    return rx.seq(*reversed(result))


def _is_transparent(tree: rx.Tree) -> bool:
    """Return whether the order in which the node's children try their options is irrelevant."""
    return isinstance(tree, rx.Alt) or (
        isinstance(tree, rx.Look) and not tree.behind and _has_no_groups(tree)
    )


def _has_no_groups(tree: rx.Tree) -> bool:
    return not rx.contains(tree, rx.Group)


def _run_members(tree: rx.Tree) -> CharSet | None:
    """Return the characters of `x` if the tree is a run `x*`, and otherwise None."""
    if isinstance(tree, rx.Repeat) and (tree.minimum, tree.maximum) == (0, None):
        return rx.members_of(tree.body)
    return None


def _leads_to_run(members: CharSet, items: tuple[rx.Tree, ...], start: int = 0) -> int:
    """Count the fixed items between `start` and the next run of `members`.

    Return 0 if no such run follows, or if an item can match a character outside `members`.
    """
    stop = start
    while stop < len(items) and isinstance(items[stop], rx.Text | rx.Chars):
        stop += 1
    if stop == len(items) or _run_members(items[stop]) != members:
        return 0
    if members != EVERYTHING:
        letters = map(rx.members_of, rx.letters_of(rx.seq(*items[start:stop])))
        if not all(letter is not None and letter <= members for letter in letters):
            return 0
    return stop - start


def literal_start(tree: rx.Tree) -> str:
    """Return the literal prefix of every string in which the tree is found. It may be empty."""
    match rx.items_of(tree):
        case [rx.Anchor.START, rx.Text(start, False), *_]:
            return start
    return ""
