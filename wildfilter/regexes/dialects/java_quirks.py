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
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import ASTRAL, SURROGATES


def as_java_behaves(tree: rx.Tree, groups: int) -> rx.Tree:
    """Check a whole pattern for empty iterations and stale captures.

    `groups` is its number of capturing groups. A backreference to a higher number never matches.
    """
    for node in rx.walk(_without_nonempty_references(tree)):
        if isinstance(node, rx.Repeat) and node.minimum > 1 and _is_sometimes_empty(node.body):
            # Java leaves a loop after an empty round, even short of its count.
            raise UnsupportedRegex("a counted repeat of a group that is empty only in some places")
        if isinstance(node, rx.Atomic) and any(map(_repeats_empty_match, rx.walk(node))):
            raise UnsupportedRegex("an atomic or possessive repeat of a group that can be empty")
    if not rx.contains(tree, rx.Backref):
        return tree
    tree = rx.transform(
        tree, lambda n: rx.NEVER if isinstance(n, rx.Backref) and n.number > groups else n
    )
    _check_references(tree, frozenset(), _stale_groups(tree), set())
    return tree


def check_groups_are_set(tree: rx.Tree) -> None:
    """Refuse a backreference to a group that may be unset, which not every engine lets fail."""
    try:
        _check_references(tree, frozenset(), _groups_in(tree), set())
    except UnsupportedRegex:
        raise UnsupportedRegex("a backreference to a group that may be unset") from None


def as_java_searches(tree: rx.Tree, pattern: str) -> rx.Tree:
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
    return rx.alt(tree, rx.Chars(ASTRAL))


def _matches_empty_inside_pair(tree: rx.Tree, with_looks: bool) -> bool:
    """Return whether the tree matches at a position where no character or anchor matches.

    Without `with_looks`, every lookaround counts as failing.
    """
    parts = (_matches_empty_inside_pair(child, with_looks) for child in rx.children(tree))
    match tree:
        case rx.Look(_, negated):
            return with_looks and all(parts) != negated
        case rx.Alt():
            return any(parts)
        case rx.Repeat(minimum=0):
            return True
    return isinstance(tree, rx.Seq | rx.Group | rx.Atomic | rx.Repeat) and all(parts)


def _without_nonempty_references(tree: rx.Tree) -> rx.Tree:
    """Put one character in place of each backreference to a group that is never empty."""
    if not rx.contains(tree, rx.Backref):
        return tree
    nonempty = {
        node.number for node in rx.walk(tree) if isinstance(node, rx.Group) and rx.width(node)[0]
    }
    return rx.transform(
        tree, lambda n: rx.ANY if isinstance(n, rx.Backref) and n.number in nonempty else n
    )


def _is_sometimes_empty(tree: rx.Tree) -> bool:
    """Return whether the tree may match no text in one round of a repeat, yet fail to in another.

    A backreference to a group outside the repeat has the same text in every round.
    """
    low, high = rx.width(tree)
    if low or high == 0:
        return False
    references = {node.number for node in rx.walk(tree) if isinstance(node, rx.Backref)}
    return rx.contains(tree, rx.Look, rx.Anchor, rx.Atomic) or bool(references & _groups_in(tree))


def _repeats_empty_match(tree: rx.Tree) -> bool:
    return isinstance(tree, rx.Repeat) and tree.maximum != 1 and rx.width(tree.body)[0] == 0


def _groups_in(tree: rx.Tree) -> set[int]:
    return {node.number for node in rx.walk(tree) if isinstance(node, rx.Group)}


def _stale_groups(tree: rx.Tree) -> set[int]:
    """Return the groups whose text Java may keep from an abandoned attempt."""
    once = _run_once(rx.seq(*rx.items_of(tree)[1:])) if rx.is_anchored(tree) else []
    references = Counter(node.number for node in rx.walk(tree) if isinstance(node, rx.Backref))
    harmless = {id(look) for look in once if _holds_its_references(look, references)}
    return {
        number
        for node in rx.walk(tree)
        if (isinstance(node, rx.Look | rx.Atomic) and id(node) not in harmless)
        or (isinstance(node, rx.Repeat) and (node.maximum != 1 or node.minimum))
        for number in _groups_in(node)
    }


def _run_once(tree: rx.Tree) -> Iterator[rx.Look]:
    """Yield the lookaheads that no choice precedes, which run no more often than the tree."""
    for item in rx.items_of(tree):
        if isinstance(item, rx.Alt):
            yield from (look for branch in item.branches for look in _run_once(branch))
        if not isinstance(item, rx.Look) or item.behind:
            return
        yield item
        yield from _run_once(item.body)


def _holds_its_references(look: rx.Look, references: Counter[int]) -> bool:
    inside = Counter(node.number for node in rx.walk(look) if isinstance(node, rx.Backref))
    return all(inside[number] == references[number] for number in _groups_in(look))


def _check_references(
    tree: rx.Tree, certain: frozenset[int], stale: set[int], closed: set[int]
) -> frozenset[int]:
    """Check each backreference, and return the groups that are surely set after the tree."""
    match tree:
        case rx.Backref(number) if number not in closed:
            raise UnsupportedRegex("a backreference to a group that ends after it")
        case rx.Backref(number) if number in stale and number not in certain:
            raise UnsupportedRegex("a backreference into a repeat, lookaround or atomic group")
        case rx.Seq(items):
            for item in items:
                certain = _check_references(item, certain, stale, closed)
            return certain
        case rx.Group(body, number):
            certain = _check_references(body, certain, stale, closed)
            closed.add(number)
            return certain | {number}
        case rx.Look(body, False, False) | rx.Atomic(body):
            return _check_references(body, certain, stale, closed)
    for child in rx.children(tree):
        _check_references(child, certain, stale, closed)
    return certain


def as_java_looks_behind(body: rx.Tree, pattern: str) -> rx.Tree:
    """Restrict a lookbehind's body to what Java can match, or refuse it."""
    for node in rx.walk(body):
        if isinstance(node, rx.Backref) or (_is_loop(node) and _has_choice(node)):
            raise RegexError("Java needs a lookbehind to have an obvious maximum length")
        if isinstance(node, rx.Atomic):
            raise UnsupportedRegex("an atomic group or possessive repeat in a lookbehind")
    bare = rx.ungrouped(body)
    low, high = rx.width(bare)
    wide = [node for node in rx.walk(body) if _can_be_astral(node)]
    if high is None or high > 2**30:
        if not _is_one_run(body):
            raise UnsupportedRegex("a lookbehind without a maximum length")
        if max(pattern) in ASTRAL or not all(map(_is_uniform, wide)):
            raise UnsupportedRegex("a lookbehind that tells characters beyond U+FFFF apart")
        return body
    if not wide:
        return body
    if max(pattern) in ASTRAL or any(isinstance(node, rx.Text) for node in wide):
        raise UnsupportedRegex("a lookbehind in a pattern with characters beyond U+FFFF")
    first, *rest = rx.items_of(bare)
    if high > 1 and (low != high or (rx.members_of(first) is None and _holds_astral(first))):
        raise UnsupportedRegex("a lookbehind of varying length with . or a negated class")
    # Of a surrogate pair, only the second half is in reach, and only as the first character.
    return rx.seq(
        rx.transform(first, _by_second_half), rx.transform(rx.seq(*rest), _without_astral)
    )


def _is_loop(tree: rx.Tree) -> bool:
    return isinstance(tree, rx.Repeat) and (tree.minimum, tree.maximum) != (0, 1)


def _has_choice(loop: rx.Tree) -> bool:
    return any(
        isinstance(node, rx.Alt) or (isinstance(node, rx.Repeat) and node.minimum != node.maximum)
        for body in rx.children(loop)
        for node in rx.walk(body)
    )


def _is_one_run(body: rx.Tree) -> bool:
    """Return whether the body is one `x*` or `x+` among fixed characters.

    Java's length arithmetic still gives the right result for that shape.
    """
    others = [
        item for item in rx.items_of(body) if not isinstance(item, rx.Text | rx.Chars | rx.Anchor)
    ]
    match others:
        case [rx.Repeat(repeated, 0 | 1, None, False)]:
            return rx.members_of(repeated) is not None
    return False


def _can_be_astral(tree: rx.Tree) -> bool:
    if isinstance(tree, rx.Text):
        return max(tree.text) in ASTRAL
    return isinstance(tree, rx.Chars) and bool(tree.members & (ASTRAL | SURROGATES))


def _holds_astral(tree: rx.Tree) -> bool:
    return any(map(_can_be_astral, rx.walk(tree)))


def _is_uniform(tree: rx.Tree) -> bool:
    return isinstance(tree, rx.Chars) and tree.members >= ASTRAL | SURROGATES


def _by_second_half(tree: rx.Tree) -> rx.Tree:
    if isinstance(tree, rx.Chars) and "\udc00" in tree.members:
        return rx.Chars(tree.members | ASTRAL)
    return _without_astral(tree)


def _without_astral(tree: rx.Tree) -> rx.Tree:
    return rx.Chars(tree.members - ASTRAL) if isinstance(tree, rx.Chars) else tree
