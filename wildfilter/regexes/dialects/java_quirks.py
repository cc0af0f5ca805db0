"""Handles the cases where java.util.regex behaves differently from what its syntax suggests.

Each case is either rewritten to a tree that gives Java's result, or refused by name. There are four
kinds:

Empty iterations. Java leaves a loop after an iteration that matched no text, even if the minimum
count has not been reached.

Stale captures. Java does not always restore a group when it backtracks out of a repeat, a
lookaround or an atomic group, so a backreference may see text from an abandoned attempt.

Surrogate pairs. Java stores an astral character, one beyond U+FFFF, as two UTF-16 units, and may
start a search between them.

Lookbehind. Java computes its minimum and maximum length in UTF-16 units, counting a class as one
unit, and tries only those distances. An unbounded length can overflow.
"""

import re
from collections import Counter
from collections.abc import Iterator

from wildfilter.base.errors import RegexError, UnsupportedRegex
from wildfilter.regexes.charset import ASTRAL, SURROGATES
from wildfilter.regexes.tree import (
    ANY,
    NEVER,
    Alt,
    Anchor,
    Atomic,
    Backref,
    Chars,
    Group,
    Look,
    Repeat,
    Seq,
    Text,
    Tree,
    alt,
    children,
    contains,
    is_anchored,
    items_of,
    members_of,
    seq,
    transform,
    ungrouped,
    walk,
    width,
)


def as_java_behaves(tree: Tree, groups: int) -> Tree:
    """Check a whole pattern for empty iterations and stale captures.

    `groups` is its number of capturing groups. A backreference to a higher number never matches.
    """
    for node in walk(_without_nonempty_references(tree)):
        if isinstance(node, Repeat) and node.least > 1 and _is_sometimes_empty(node.body):
            # Java leaves a loop after an empty round, even short of its count.
            raise UnsupportedRegex("a counted repeat of a group that is empty only in some places")
        if isinstance(node, Atomic) and any(map(_repeats_empty_match, walk(node))):
            raise UnsupportedRegex("an atomic or possessive repeat of a group that can be empty")
    if not contains(tree, Backref):
        return tree
    tree = transform(tree, lambda n: NEVER if isinstance(n, Backref) and n.number > groups else n)
    _check_references(tree, frozenset(), _stale_groups(tree), set())
    return tree


def check_groups_are_set(tree: Tree) -> None:
    """Refuse a backreference to a group that may be unset, which not every engine lets fail."""
    try:
        _check_references(tree, frozenset(), _groups_in(tree), set())
    except UnsupportedRegex:
        raise UnsupportedRegex("a backreference to a group that may be unset") from None


def as_java_searches(tree: Tree, pattern: str) -> Tree:
    """Account for Java's empty matches between the halves of a surrogate pair.

    Java tries that position only if the pattern has no class that can hold an astral character.
    """
    if (
        not _matches_empty_inside_pair(tree, True)
        or _matches_empty_inside_pair(tree, False)
        or _holds_astral(tree)
    ):
        return tree
    if re.search(r"\[\^|&&|\\[pPWDS1-9k]", pattern):
        # With these constructs, whether Java starts inside a pair depends on their spelling.
        raise UnsupportedRegex("a pattern that can match inside a character beyond U+FFFF")
    return alt(tree, Chars(ASTRAL))


def _matches_empty_inside_pair(tree: Tree, with_looks: bool) -> bool:
    """Return whether the tree matches at a position where no character or anchor matches.

    Without `with_looks`, every lookaround counts as failing.
    """
    parts = (_matches_empty_inside_pair(child, with_looks) for child in children(tree))
    match tree:
        case Look(_, negated):
            return with_looks and all(parts) != negated
        case Alt():
            return any(parts)
        case Repeat(least=0):
            return True
    return isinstance(tree, Seq | Group | Atomic | Repeat) and all(parts)


def _without_nonempty_references(tree: Tree) -> Tree:
    """Put one character in place of each backreference to a group that is never empty."""
    if not contains(tree, Backref):
        return tree
    nonempty = {node.number for node in walk(tree) if isinstance(node, Group) and width(node)[0]}
    return transform(tree, lambda n: ANY if isinstance(n, Backref) and n.number in nonempty else n)


def _is_sometimes_empty(tree: Tree) -> bool:
    """Return whether the tree may match no text in one round of a repeat, yet fail to in another.

    A backreference to a group outside the repeat has the same text in every round.
    """
    low, high = width(tree)
    if low or high == 0:
        return False
    references = {node.number for node in walk(tree) if isinstance(node, Backref)}
    return contains(tree, Look, Anchor, Atomic) or bool(references & _groups_in(tree))


def _repeats_empty_match(tree: Tree) -> bool:
    return isinstance(tree, Repeat) and tree.most != 1 and width(tree.body)[0] == 0


def _groups_in(tree: Tree) -> set[int]:
    return {node.number for node in walk(tree) if isinstance(node, Group)}


def _stale_groups(tree: Tree) -> set[int]:
    """Return the groups whose text Java may keep from an abandoned attempt."""
    once = _run_once(seq(*items_of(tree)[1:])) if is_anchored(tree) else []
    references = Counter(node.number for node in walk(tree) if isinstance(node, Backref))
    harmless = {id(look) for look in once if _holds_its_references(look, references)}
    return {
        number
        for node in walk(tree)
        if (isinstance(node, Look | Atomic) and id(node) not in harmless)
        or (isinstance(node, Repeat) and (node.most != 1 or node.least))
        for number in _groups_in(node)
    }


def _run_once(tree: Tree) -> Iterator[Look]:
    """Yield the lookaheads that no choice precedes, which run no more often than the tree."""
    for item in items_of(tree):
        if isinstance(item, Alt):
            yield from (look for branch in item.branches for look in _run_once(branch))
        if not isinstance(item, Look) or item.behind:
            return
        yield item
        yield from _run_once(item.body)


def _holds_its_references(look: Look, references: Counter[int]) -> bool:
    inside = Counter(node.number for node in walk(look) if isinstance(node, Backref))
    return all(inside[number] == references[number] for number in _groups_in(look))


def _check_references(
    tree: Tree, certain: frozenset[int], stale: set[int], closed: set[int]
) -> frozenset[int]:
    """Check each backreference, and return the groups that are surely set after the tree."""
    match tree:
        case Backref(number) if number not in closed:
            raise UnsupportedRegex("a backreference to a group that ends after it")
        case Backref(number) if number in stale and number not in certain:
            raise UnsupportedRegex("a backreference into a repeat, lookaround or atomic group")
        case Seq(items):
            for item in items:
                certain = _check_references(item, certain, stale, closed)
            return certain
        case Group(body, number):
            certain = _check_references(body, certain, stale, closed)
            closed.add(number)
            return certain | {number}
        case Look(body, False, False) | Atomic(body):
            return _check_references(body, certain, stale, closed)
    for child in children(tree):
        _check_references(child, certain, stale, closed)
    return certain


def as_java_looks_behind(body: Tree, pattern: str) -> Tree:
    """Restrict a lookbehind's body to what Java can match, or refuse it."""
    for node in walk(body):
        if isinstance(node, Backref) or (_is_loop(node) and _has_choice(node)):
            raise RegexError("Java needs a lookbehind to have an obvious maximum length")
        if isinstance(node, Atomic):
            raise UnsupportedRegex("an atomic group or possessive repeat in a lookbehind")
    bare = ungrouped(body)
    low, high = width(bare)
    wide = [node for node in walk(body) if _can_be_astral(node)]
    if high is None or high > 2**30:
        if not _is_one_run(body):
            raise UnsupportedRegex("a lookbehind without a maximum length")
        if max(pattern) in ASTRAL or not all(map(_is_uniform, wide)):
            raise UnsupportedRegex("a lookbehind that tells characters beyond U+FFFF apart")
        return body
    if not wide:
        return body
    if max(pattern) in ASTRAL or any(isinstance(node, Text) for node in wide):
        raise UnsupportedRegex("a lookbehind in a pattern with characters beyond U+FFFF")
    first, *rest = items_of(bare)
    if high > 1 and (low != high or (members_of(first) is None and _holds_astral(first))):
        raise UnsupportedRegex("a lookbehind of varying length with . or a negated class")
    # Of a surrogate pair, only the second half is in reach, and only as the first character.
    return seq(transform(first, _by_second_half), transform(seq(*rest), _without_astral))


def _is_loop(tree: Tree) -> bool:
    return isinstance(tree, Repeat) and (tree.least, tree.most) != (0, 1)


def _has_choice(loop: Tree) -> bool:
    return any(
        isinstance(node, Alt) or (isinstance(node, Repeat) and node.least != node.most)
        for body in children(loop)
        for node in walk(body)
    )


def _is_one_run(body: Tree) -> bool:
    """Return whether the body is one `x*` or `x+` among fixed characters.

    Java's length arithmetic still gives the right result for that shape.
    """
    others = [item for item in items_of(body) if not isinstance(item, Text | Chars | Anchor)]
    match others:
        case [Repeat(repeated, 0 | 1, None, False)]:
            return members_of(repeated) is not None
    return False


def _can_be_astral(tree: Tree) -> bool:
    if isinstance(tree, Text):
        return max(tree.text) in ASTRAL
    return isinstance(tree, Chars) and bool(tree.members & (ASTRAL | SURROGATES))


def _holds_astral(tree: Tree) -> bool:
    return any(map(_can_be_astral, walk(tree)))


def _is_uniform(tree: Tree) -> bool:
    return isinstance(tree, Chars) and tree.members >= ASTRAL | SURROGATES


def _by_second_half(tree: Tree) -> Tree:
    if isinstance(tree, Chars) and "\udc00" in tree.members:
        return Chars(tree.members | ASTRAL)
    return _without_astral(tree)


def _without_astral(tree: Tree) -> Tree:
    return Chars(tree.members - ASTRAL) if isinstance(tree, Chars) else tree
