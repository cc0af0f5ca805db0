"""An index over many tests: each is tried only if its rarest required text is in the subject."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

import ahocorasick

from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Normalised
from wildfilter.regexes.cost import required_by_any, required_texts
from wildfilter.regexes.tree import Text

#: Groups of texts. A test can pass only if a text from each group is in the subject.
Requirements = list[tuple[Text, ...]]
Check = Callable[[str], object]
_Bucket = tuple[int, ...]
_Scan = Callable[[str], Iterable[tuple[int, _Bucket]]]
_Finder = Callable[[str], list[int] | None]

_LONGEST_KEY = 200
_SELECTIVE_LENGTH = 5  # shorter texts are in many URLs, however few tests share them


def required_by_test(test: nodes.Test, ignore_case: bool = False) -> Requirements:
    match test:
        case nodes.Glob(pieces):
            caseless = ignore_case or test.ignore_case
            return [(Text(piece, caseless),) for piece in pieces if isinstance(piece, str)]
        case nodes.Regex(tree):
            groups = required_texts(tree)
            return [tuple(Text(t.text, True) for t in g) for g in groups] if ignore_case else groups
        case nodes.Site(texts) | nodes.Ext(texts):
            return _one_of(texts)
        case nodes.Term():
            return _one_of(test.required_texts())


def _one_of(texts: Sequence[str]) -> Requirements:
    return [tuple(Text(text, True) for text in texts)] if texts else []


def required_in_url(node: Node) -> Requirements:
    """Return what the URL's own text must contain for the node to match."""
    view, requirements = _required_in_view(node)
    return requirements if view == nodes.URL else []


def _required_in_view(node: Node) -> tuple[nodes.View, Requirements]:
    """Return a view, the URL if possible, and what it must contain for the node to match."""
    match node:
        case nodes.Operand(test, view) if view.verbatim:
            return nodes.URL, required_by_test(test, ignore_case=view != nodes.URL)
        case nodes.Operand(test, view):
            return view, required_by_test(test)
        case nodes.Named(_, child) if not isinstance(node, Normalised):
            return _required_in_view(child)
        case nodes.And(children):
            by_view: dict[nodes.View, Requirements] = {nodes.URL: []}
            for view, requirements in map(_required_in_view, children):
                by_view.setdefault(view, []).extend(requirements)
            return next((pair for pair in by_view.items() if pair[1]), (nodes.URL, []))
        case nodes.Or(children):
            pairs = [*map(_required_in_view, children)]
            if len({view for view, _ in pairs}) == 1:
                return pairs[0][0], required_by_any([requirements for _, requirements in pairs])
        case nodes.FirstMatch(rules, default=False):
            return _required_in_view(nodes.Or(tuple(rule.when for rule in rules if rule.accept)))
    return nodes.URL, []


def first_passing(
    requirements: Sequence[Requirements], build: Callable[[int], Check]
) -> Callable[[str], int]:
    """Build a function that gives the number, from 1, of the first test that passes, or 0.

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


def candidate_nodes(parts: Sequence[Node]) -> Callable[[str], list[int]]:
    """Build a function that gives, in order, the indexes of the nodes that could match a URL.

    The texts that a view rewrites are not in the URL, so each such view gets an index of its own.
    """
    always: list[int] = []
    tables: dict[nodes.View, dict[str, list[int]]] = {}
    searched: dict[nodes.View, dict[int, Requirements]] = {}
    for at, node in enumerate(parts):
        view, requirements = _required_in_view(node)
        if not requirements:
            always.append(at)
        elif is_looked_up(node):
            tables.setdefault(view, {}).setdefault(requirements[0][0].text, []).append(at)
        else:
            searched.setdefault(view, {})[at] = requirements
    finders: list[tuple[Callable[[str], Sequence[str]], _Finder]] = []
    finders += [(view.read, table.get) for view, table in tables.items()]
    finders += [(view.read, _searcher(required)) for view, required in searched.items()]

    def candidates(url: str) -> list[int]:
        found = always
        for read, find in finders:
            for subject in read(url):
                if more := find(subject):
                    found = sorted({*found, *more})
        return found

    return candidates


def is_looked_up(node: Node) -> bool:
    """Tell whether the index finds the node by a whole subject, so that it matches if found."""
    match node:
        case nodes.Operand(nodes.Glob([str()], ignore_case=False), view):
            return not view.verbatim
    return False


def _searcher(required: dict[int, Requirements]) -> _Finder:
    """Build a function that gives the keys of the tests whose rarest text is in a subject."""
    keys = list(required)
    scan, folds, _ = _index(list(required.values()))

    def search(subject: str) -> list[int]:
        buckets = {bucket for _, bucket in scan(subject.casefold() if folds else subject)}
        return [keys[at] for bucket in buckets for at in bucket]

    return search


def _index(requirements: Sequence[Requirements]) -> tuple[_Scan, bool, _Bucket]:
    """Return the scan, whether it needs a case-folded subject, and the tests it cannot find."""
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
    """Return the tests to try for each key, and those that have no key."""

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
