"""The rule or operand that came nearest to giving a URL the other verdict."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from heapq import nlargest
from itertools import chain, takewhile

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import Span
from wildfilter.engine.explaining import slips
from wildfilter.engine.explaining.alignment import Alignment, align
from wildfilter.engine.explaining.outcome import Outcome, deciding, is_default_rule
from wildfilter.engine.explaining.pointing import (
    Marked,
    Pointer,
    placed_tree,
    where_it_differs,
    where_it_fails,
)
from wildfilter.engine.explaining.shortcuts import holds, index_of
from wildfilter.engine.matching.reference import match_in, passes
from wildfilter.model import urls
from wildfilter.model.blocklists.site_list import SiteList
from wildfilter.model.host_names import hosts_in, is_public_suffix, registered_domain
from wildfilter.model.nodes import (
    And,
    Ext,
    FirstMatch,
    Glob,
    Node,
    Operand,
    Or,
    Regex,
    Rule,
    Site,
    Term,
)
from wildfilter.regexes.tree import Backref, Text, Tree, contains, letters_of, seq, width

#: Each round has a maximum of edits, and tries that number of the patterns most like the URL.
_NEAR_ROUNDS = ((1, 500), (2, 100))
_SAME_SITE_ROUND = (40, 8)
_EXCLUSIONS_TRIED = 60
_MAX_EXCLUSIONS = 3
_LONGEST_BLOCK_LIST = 1_000_000  # characters
_LONGEST_SUBJECT = 2000
_MAX_NAMES = 500  # of a longer list of sites, only those most like the host are tried


@dataclass(frozen=True, slots=True)
class Closest:
    """The closest leaf, and where it fails."""

    leaf: Outcome
    pointer: Pointer
    edits: int = 1  # the characters of the URL that would have to change
    is_list: bool = False  # the pointer is at a separator that was meant as "or"
    #: For an exclusion, the smallest change that makes it match: in words, and the URL after it.
    remedy: tuple[str, str] | None = None


@dataclass(frozen=True, slots=True)
class _Candidate:
    leaf: Outcome
    operand: Operand  # a regex, a wildcard pattern, one site or one extension
    other_failures: int  # the conditions beside it that would still uphold the verdict
    must_be_near: bool  # a specific rule decided, so this one counts only if it all but matches

    @property
    def span(self) -> Span:
        return self.leaf.span or self.operand.span

    @property
    def text(self) -> str:
        """The pattern in lower case, without its escapes."""
        test = self.operand.test
        text = test.names[0] if isinstance(test, Site) else self.operand.span.text
        return text.replace("\\", "").lower()

    @property
    def tree(self) -> Tree:
        test = self.operand.test
        return test.tree if isinstance(test, Regex) else placed_tree(self.operand)[0]


@dataclass(frozen=True, slots=True)
class _Attempt:
    candidate: _Candidate
    subject: str
    alignment: Alignment

    @property
    def merit(self) -> int:
        """The pattern's characters that are right, less those that are wrong."""
        found = self.alignment
        size = found.hits.bit_count() if slips.is_list(found) else width(self.candidate.tree)[0]
        return size - 2 * found.edits

    def as_closest(self, remedy: tuple[str, str] | None = None) -> Closest:
        candidate, found = self.candidate, self.alignment
        leaf = candidate.leaf
        pointer = where_it_fails(candidate.operand, candidate.span, leaf.url, self.subject, found)
        edits = found.edits if slips.is_in_rule(found) else max(len(found.changes), found.edits)
        return Closest(leaf, pointer, edits, slips.is_list(found), remedy)


def closest_inclusion(outcome: Outcome) -> Closest | None:
    """For a rejected URL, find the first leaf with the fewest edits, or else one for its site."""
    candidates = list(_candidates(outcome, 0))
    if own := _of_the_site(candidates, outcome.url):
        ids = set(map(id, own))
        candidates = [c for c in candidates if id(c) in ids or not any(hosts_in(c.text))]
    candidates = _most_alike(candidates, outcome.url, _NEAR_ROUNDS[0][1])
    for max_edits, count in _NEAR_ROUNDS:
        for each in _attempts(_most_alike(candidates, outcome.url, count), max_edits):
            if each.merit > 0 and not each.candidate.other_failures:
                return each.as_closest()
    max_edits, count = _SAME_SITE_ROUND
    allowed = _most_alike([each for each in own if not each.must_be_near], outcome.url, count)
    far = _attempts(allowed, max_edits)
    best = min(far, key=lambda each: (each.candidate.other_failures, -each.merit), default=None)
    return best.as_closest() if best else None


def near_exclusions(
    outcome: Outcome, rejected: Mapping[str, str], accepts: Callable[[str], bool]
) -> list[Closest]:
    """For an accepted URL, list the leaves that would reject it but for a slip, likeliest first.

    `rejected` holds the respellings of the URL that the filter rejects.
    """
    candidates = [each for each in _candidates(outcome, 0) if not each.other_failures]
    by_leaf: dict[int, Closest] = {}
    with suppress(MatchTimeout):  # on a changed URL, so it has no bearing on the verdict
        alike = _most_alike(candidates, outcome.url, _EXCLUSIONS_TRIED)
        alignable = [each for each in alike if not contains(each.tree, Backref)]
        slipped = _slipped(alignable, outcome.url)
        for closest in chain(
            (_with_remedy(each, accepts) for each in slipped if slips.is_in_rule(each.alignment)),
            _respelt(candidates, rejected),
            (_with_remedy(each, accepts) for each in slipped),
            _one_character_short([each for each in alike if contains(each.tree, Backref)]),
        ):
            by_leaf.setdefault(id(closest.leaf), closest)
            if len(by_leaf) == _MAX_EXCLUSIONS:
                break
    return list(by_leaf.values())


def _respelt(candidates: list[_Candidate], rejected: Mapping[str, str]) -> Iterator[Closest]:
    """Yield the first pattern that matches each respelling."""
    for how, url in rejected.items():
        if found := next((each for each in candidates if holds(each.operand, url)), None):
            pointer = where_it_differs(found.operand, found.span, found.leaf.url, url)
            yield Closest(found.leaf, pointer, remedy=(how, url))


def _slipped(candidates: list[_Candidate], url: str) -> list[_Attempt]:
    """List the patterns that are one slip from the URL. Those that say the most come first."""
    host = "".join(urls.host(url))
    attempts = _attempts(candidates, 1)
    near = (each for each in attempts if slips.is_slip(each.alignment, each.subject, host))
    return sorted(filter(_is_confirmed, near), key=lambda each: each.alignment.cost)


def _one_character_short(candidates: list[_Candidate]) -> Iterator[Closest]:
    """Yield the regexes that match without their last character.

    This is for those with a backreference, which an alignment cannot follow.
    """
    for each in candidates:
        *rest, last = letters_of(each.tree)
        url, written = each.leaf.url, each.span.text
        if isinstance(last, Text) and written.endswith(last.text):
            shorter = replace(each.operand, test=Regex(seq(*rest)))
            if holds(shorter, url):
                subject, _, at = match_in(shorter, url)
                pointer = Pointer(
                    Marked("rule", written, len(written) - 1, len(written)),
                    Marked("URL", subject, at, min(at + 1, len(subject))),
                )
                yield Closest(each.leaf, pointer, remedy=("but for its last character", url))


def _with_remedy(attempt: _Attempt, accepts: Callable[[str], bool]) -> Closest:
    """Describe a near exclusion, with the change that would make it reject the URL."""

    def is_rejected(url: str) -> bool:
        return holds(attempt.candidate.operand, url) and not accepts(url)

    url = attempt.candidate.leaf.url
    remedy = slips.remedy_for(attempt.alignment, attempt.subject, url, is_rejected)
    return attempt.as_closest(remedy)


def _is_confirmed(attempt: _Attempt) -> bool:
    """Check the change with the matcher, since an alignment is only approximate."""
    found, operand, tree = attempt.alignment, attempt.candidate.operand, attempt.candidate.tree
    if slips.is_list(found):  # there is no text to try
        return True
    if slips.is_in_rule(found):
        mended = replace(operand, test=Regex(slips.without_strays(found, tree)))
        return passes(mended, attempt.subject)
    return passes(operand, slips.changed(found, attempt.subject))


def _attempts(candidates: list[_Candidate], max_edits: int) -> Iterator[_Attempt]:
    for candidate in candidates:
        tree = candidate.tree
        for subject in candidate.operand.view.read(candidate.leaf.url):
            found = align(tree, subject, max_edits) if len(subject) <= _LONGEST_SUBJECT else None
            if found and found.edits:
                yield _Attempt(candidate, subject, found)


def _candidates(outcome: Outcome, others: int) -> Iterator[_Candidate]:
    """Yield the patterns that would have counted towards the other value if they had matched.

    `others` counts the conditions above this outcome that would still uphold the verdict.
    """
    if isinstance(outcome.node, Operand):
        if not outcome.value and outcome.node.span.is_written and not _is_huge_ban(outcome):
            for operand, more in _patterns(outcome.node, outcome.url):
                yield _Candidate(outcome, operand, others + more, False)
    elif isinstance(outcome.node, FirstMatch):
        is_specific = any(not is_default_rule(each) for each in deciding(outcome))
        for child in takewhile(lambda child: not child.value, outcome.children):
            rule = child.node
            if isinstance(rule, Rule) and rule.span.is_written and rule.accept != outcome.value:
                for operand, more in _patterns(rule.when, child.url):
                    yield _Candidate(child, operand, others + more, is_specific)
    else:
        upholding = [child for child in outcome.children if child.favours == outcome.favours]
        if isinstance(outcome.node, Or if outcome.value else And):
            others += len(upholding) - 1
        for child in upholding:
            yield from _candidates(child, others)


def _is_huge_ban(leaf: Outcome) -> bool:
    """Tell whether the leaf is a block list so long that a search for slips would be slow."""
    test = leaf.node.test if leaf.favours and isinstance(leaf.node, Operand) else None
    return isinstance(test, Site | SiteList) and index_of(test).size > _LONGEST_BLOCK_LIST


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
        case Operand(Term() as term, span=span) if term.required_texts():
            yield from _patterns(term.expansion(span), url)


def _of_the_site(candidates: list[_Candidate], url: str) -> list[_Candidate]:
    """Select the patterns that name the URL's site, with its labels in any order, as in a SURT."""
    site = registered_domain("".join(urls.host(url)))
    if "." not in site or is_public_suffix(site):
        return []
    labels = site.split(".")
    likely = (each for each in candidates if labels[0] in each.text)
    return [each for each in likely if set(labels) <= set(re.findall(r"\w[\w-]*", each.text))]


def _most_alike(candidates: list[_Candidate], url: str, count: int) -> list[_Candidate]:
    """Select, in order, the patterns that have the most of the URL's trigrams."""
    if len(candidates) <= count:
        return candidates
    trigrams = {url[at : at + 3].lower() for at in range(len(url))}

    def likeness(index: int) -> int:
        text = candidates[index].text
        return len(trigrams.intersection([text[at : at + 3] for at in range(len(text) - 2)]))

    return [candidates[at] for at in sorted(nlargest(count, range(len(candidates)), likeness))]
