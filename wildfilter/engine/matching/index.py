"""An index over many tests: each is tried only if its rarest required text is in the subject."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import ahocorasick

from wildfilter.model.nodes import (
    URL,
    And,
    Ext,
    Glob,
    Named,
    Node,
    Normalised,
    Operand,
    Or,
    Regex,
    Site,
    Term,
    Test,
    View,
)
from wildfilter.regexes.cost import required_by_any, required_texts
from wildfilter.regexes.tree import Text

#: Groups of texts. A test can pass only if a text from each group is in the subject.
Requirements = list[tuple[Text, ...]]
Check = Callable[[str], object]
_Bucket = tuple[int, ...]
_Scan = Callable[[str], Iterable[tuple[int, _Bucket]]]

_LONGEST_KEY = 200
_SELECTIVE_LENGTH = 5  # shorter texts are in many URLs, however few tests share them


def required_by_test(test: Test, ignore_case: bool = False) -> Requirements:
    match test:
        case Glob(pieces):
            caseless = ignore_case or test.ignore_case
            return [(Text(piece, caseless),) for piece in pieces if isinstance(piece, str)]
        case Regex(tree):
            groups = required_texts(tree)
            return [tuple(Text(t.text, True) for t in g) for g in groups] if ignore_case else groups
        case Site(texts) | Ext(texts):
            return _one_of(texts)
        case Term():
            return _one_of(test.required_texts())


def _one_of(texts: Sequence[str]) -> Requirements:
    return [tuple(Text(text, True) for text in texts)] if texts else []


def required_in_url(node: Node) -> Requirements:
    match node:
        case Operand(test, view) if view.verbatim:
            return required_by_test(test, ignore_case=view != URL)
        case Named(_, child) if not isinstance(node, Normalised):
            return required_in_url(child)
        case And(children):
            return [group for child in children for group in required_in_url(child)]
        case Or(children):
            return required_by_any([required_in_url(child) for child in children])
    return []


def first_passing(
    requirements: Sequence[Requirements], build: Callable[[int], Check]
) -> Callable[[str], int]:
    """A function that gives the number, from 1, of the first test that passes, or else 0.

    `build` makes the check for a test when that is first needed.
    """
    scan, folds, always = _index(requirements)
    checks: list[Check | None] = [None] * len(requirements)

    def first(subject: str) -> int:
        candidates = always
        for _, bucket in scan(subject.casefold() if folds else subject):
            if bucket is not candidates:
                candidates = (*sorted({*candidates, *bucket}),) if candidates else bucket
        for number in candidates:
            check = checks[number]
            if check is None:
                check = checks[number] = build(number)
            if check(subject):
                return number + 1
        return 0

    return first


def candidates_in(requirements: Sequence[Requirements]) -> Callable[[str], list[int]]:
    """A function that gives, in order, the indexes of the tests that could pass."""
    scan, folds, always = _index(requirements)

    def candidates(subject: str) -> list[int]:
        buckets = {bucket for _, bucket in scan(subject.casefold() if folds else subject)}
        return sorted(set(always).union(*buckets))

    return candidates


def candidate_nodes(nodes: Sequence[Node]) -> Callable[[str], list[int]]:
    """A function that gives, in order, the indexes of the nodes that could match a URL.

    The texts that a view rewrites are not in the URL, so each such view gets an index of its own.
    """
    by_view: dict[View, dict[int, Requirements]] = {}
    for at, node in enumerate(nodes):
        if isinstance(node, Operand) and not node.view.verbatim:
            by_view.setdefault(node.view, {})[at] = required_by_test(node.test)
        else:
            by_view.setdefault(URL, {})[at] = required_in_url(node)
    indexes = [
        (view, list(required), candidates_in(list(required.values())))
        for view, required in by_view.items()
    ]

    def candidates(url: str) -> list[int]:
        found: set[int] = set()
        for view, positions, in_subject in indexes:
            for subject in view.read(url):
                found.update(positions[at] for at in in_subject(subject))
        return sorted(found)

    return candidates


def _index(requirements: Sequence[Requirements]) -> tuple[_Scan, bool, _Bucket]:
    """The scan, whether its subject must be case-folded, and the tests that it cannot find."""
    folds = any(text.ignore_case for groups in requirements for group in groups for text in group)
    buckets, always = _buckets(requirements, folds)
    automaton = ahocorasick.Automaton()
    for key, bucket in buckets.items():
        automaton.add_word(key, tuple(bucket))
    automaton.make_automaton()
    return automaton.iter if buckets else lambda _: (), folds, always


def _buckets(
    requirements: Sequence[Requirements], folds: bool
) -> tuple[dict[str, list[int]], tuple[int, ...]]:
    """The tests to try for each key, and those that have no key."""

    def key(text: Text) -> str:
        return (text.text.casefold() if folds else text.text)[-_LONGEST_KEY:]

    counts = Counter(key(text) for groups in requirements for group in groups for text in group)

    def cost(keys: set[str]) -> tuple[int, int]:
        hits = sum(counts[key] * 8 ** max(0, _SELECTIVE_LENGTH - len(key)) for key in keys)
        return hits, -min(map(len, keys))

    buckets: dict[str, list[int]] = {}
    for number, groups in enumerate(requirements):
        for rarest in min(({key(text) for text in g} for g in groups), key=cost, default=()):
            buckets.setdefault(rarest, []).append(number)
    return buckets, tuple(number for number, groups in enumerate(requirements) if not groups)
