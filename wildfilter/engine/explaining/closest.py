"""The accepting rule or operand that came nearest to matching a rejected URL."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import takewhile

from wildfilter.engine.explaining.alignment import Alignment, align
from wildfilter.engine.explaining.outcome import Outcome, deciding, is_default_rule
from wildfilter.engine.explaining.pointing import Pointer, placed_tree, where_it_fails
from wildfilter.engine.explaining.shortcuts import holds, index_of
from wildfilter.model.blocklists.site_list import SiteList
from wildfilter.model.nodes import And, Ext, FirstMatch, Glob, Node, Operand, Or, Regex, Rule, Site
from wildfilter.regexes.tree import width

#: Each round has a maximum of edits, and tries that number of the patterns most like the URL.
_ROUNDS = ((1, 500), (2, 100), (40, 8))
_FEW_EDITS = 2
_LONGEST_SUBJECT = 2000
_MAX_NAMES = 500  # of a longer list of sites, only those most like the host are tried


@dataclass(frozen=True, slots=True)
class Closest:
    """The closest leaf, and where it fails. It `is_near` if half of its pattern is in the URL."""

    leaf: Outcome
    pointer: Pointer
    is_near: bool
    edits: int  # the characters of the URL that would have to change


@dataclass(frozen=True, slots=True)
class _Candidate:
    leaf: Outcome
    operand: Operand  # a regex, a wildcard pattern, one site or one extension
    other_failures: int  # the conditions beside it that would still reject the URL
    must_be_near: bool


@dataclass(frozen=True, slots=True)
class _Attempt:
    candidate: _Candidate
    subject: str
    alignment: Alignment
    merit: int  # the pattern's characters that are right, less those that are wrong


def closest_to(outcome: Outcome) -> Closest | None:
    """Find the first leaf with the fewest edits or, past a few, that with the most in common."""
    candidates = list(_candidates(outcome, 0))
    url = outcome.url
    trigrams = {url[at : at + 3].lower() for at in range(len(url))}
    likeness = [_likeness(each.operand, trigrams) for each in candidates]
    for max_edits, count in _ROUNDS:
        likely = sorted(nlargest(count, range(len(candidates)), likeness.__getitem__))
        attempts = (each for at in likely for each in _attempts(candidates[at], max_edits))
        if max_edits <= _FEW_EDITS:
            near = (a for a in attempts if a.merit > 0 and not a.candidate.other_failures)
            best = next(near, None)
        else:
            allowed = (each for each in attempts if not each.candidate.must_be_near)
            best = min(allowed, key=lambda a: (a.candidate.other_failures, -a.merit), default=None)
        if best:
            leaf, operand = best.candidate.leaf, best.candidate.operand
            span = leaf.span or operand.span
            pointer = where_it_fails(operand, span, leaf.url, best.subject, best.alignment)
            return Closest(leaf, pointer, best.merit >= 0, best.alignment.edits)
    return None


def _attempts(candidate: _Candidate, max_edits: int) -> Iterator[_Attempt]:
    operand = candidate.operand
    tree = operand.test.tree if isinstance(operand.test, Regex) else placed_tree(operand)[0]
    for subject in operand.view.read(candidate.leaf.url):
        found = align(tree, subject, max_edits) if len(subject) <= _LONGEST_SUBJECT else None
        if found and found.edits:
            yield _Attempt(candidate, subject, found, width(tree)[0] - 2 * found.edits)


def _candidates(outcome: Outcome, others: int) -> Iterator[_Candidate]:
    """Yield the patterns that would have counted for the URL if they had matched."""
    if outcome.favours:
        return
    if isinstance(outcome.node, Operand) and not outcome.value:
        for operand, more in _patterns(outcome.node, outcome.url):
            yield _Candidate(outcome, operand, others + more, False)
    elif isinstance(outcome.node, FirstMatch):
        # Where a specific rule decided, another is of interest only if it all but matched.
        is_specific = any(not is_default_rule(each) for each in deciding(outcome))
        for child in takewhile(lambda child: not child.value, outcome.children):
            if isinstance(rule := child.node, Rule) and rule.span.is_written and not child.favours:
                for operand, more in _patterns(rule.when, child.url):
                    yield _Candidate(child, operand, others + more, is_specific)
    else:
        against = [child for child in outcome.children if not child.favours]
        if isinstance(outcome.node, Or if outcome.value else And):
            others += len(against) - 1
        for child in against:
            yield from _candidates(child, others)


def _patterns(node: Node, url: str) -> Iterator[tuple[Operand, int]]:
    """Yield the patterns of a failing node, each with how many others must match too."""
    match node:
        case Or(children):
            for child in children:
                yield from _patterns(child, url)
        case And(children):
            failing = [child for child in children if not holds(child, url)]
            for child in failing:
                yield from ((each, n + len(failing) - 1) for each, n in _patterns(child, url))
        case Operand(Site(names) as site, view):
            if len(names) > _MAX_NAMES:
                names = tuple(index_of(site).names_like("".join(view.read(url))))
            yield from ((replace(node, test=Site((name,))), 0) for name in names)
        case Operand(Ext(extensions)):
            yield from ((replace(node, test=Ext((each,))), 0) for each in extensions)
        case Operand(Regex() | Glob()):
            yield node, 0
        case Operand(SiteList() as sites, span=span):
            if expansion := index_of(sites).expansion(span):
                yield from _patterns(expansion, url)


def _likeness(operand: Operand, trigrams: set[str]) -> int:
    """Count the URL's trigrams that the pattern has."""
    text = operand.test.names[0] if isinstance(operand.test, Site) else operand.span.text
    text = text.replace("\\", "").lower()
    return len(trigrams.intersection([text[at : at + 3] for at in range(len(text) - 2)]))
