"""What keeps an explanation quick on long filters: indexes of site lists, and skipped regexes."""

import weakref
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from heapq import nsmallest
from itertools import chain

from wildfilter.base.errors import Inexpressible
from wildfilter.base.source import Source, Span
from wildfilter.engine.explaining.list_entries import EntryLocator
from wildfilter.engine.matching.reference import evaluate, passes
from wildfilter.model import nodes
from wildfilter.model.blocklists.site_list import Listing, SiteList
from wildfilter.model.nodes import Node
from wildfilter.regexes.cost import required_texts

_LONGEST_EXPANDED = 3_000_000  # characters in a file of sites
_MAX_SHARING = 1000  # names; a trigram that more have, such as "com", says little about a host
_SIMILAR = 8  # names, by each of two measures


def holds(node: Node, url: str) -> bool:
    """Return the node's verdict. Unlike the matcher, this has nothing to compile first."""
    return evaluate(node, url, _passes)


def _passes(operand: nodes.Operand, subject: str) -> bool:
    match test := operand.test:
        case nodes.Site():
            return bool(index_of(test).sites.verdict_on_host(subject))
        case nodes.Regex(tree):
            # Most regexes of a long list lack a text that they require, and are never compiled.
            for group in required_texts(tree):
                for text in group:
                    if text.ignore_case or text.text in subject:
                        break
                else:
                    return False
    return passes(operand, subject)


class SiteIndex:
    """The lookups in one `site:` term, each built when it is first needed."""

    def __init__(self, listings: tuple[Listing, ...], origins: tuple[nodes.Origin, ...]) -> None:
        self.sites = SiteList(listings, origins)
        self.locator = EntryLocator(origins)
        self.files = [origin for origin in origins if isinstance(origin, Source)]
        self.size = sum(len(file.text) for file in self.files)
        self._expansions: dict[Span, Node | None] = {}

    def expansion(self, span: Span) -> Node | None:
        """Return the term as plain sites and paths, or None if it is too long for that."""
        if span not in self._expansions:
            is_short = self.size <= _LONGEST_EXPANDED
            try:
                self._expansions[span] = self.sites.expansion(span) if is_short else None
            except Inexpressible:
                self._expansions[span] = None
        return self._expansions[span]

    def names_like(self, host: str) -> Sequence[str]:
        """Return, in order, the names with the most trigrams of the host, or the fewest others."""
        names, holders, sizes = self._trigrams
        shared = Counter(chain.from_iterable(holders.get(each, ()) for each in _trigrams_of(host)))
        nearest = nsmallest(_SIMILAR, shared, lambda at: (sizes[at] - shared[at], -shared[at], at))
        fullest = nsmallest(_SIMILAR, shared, lambda at: (-shared[at], at))
        return [names[at] for at in sorted({*nearest, *fullest})] or names[:1]

    @cached_property
    def _trigrams(self) -> tuple[list[str], dict[str, list[int]], Counter[int]]:
        """The names, those that have each rare trigram, and how many such trigrams each has."""
        names = [name for listing in self.sites.listings for name, _ in listing.entries]
        holders: dict[str, list[int]] = {}
        for at, name in enumerate(names):
            for trigram in _trigrams_of(name):
                holders.setdefault(trigram, []).append(at)
        rare = {trigram: found for trigram, found in holders.items() if len(found) <= _MAX_SHARING}
        return names, rare, Counter(chain.from_iterable(rare.values()))


def _trigrams_of(name: str) -> set[str]:
    padded = f".{name}."
    return {padded[at : at + 3] for at in range(len(name))}


# By identity, since hashing a term reads all its names, and equal terms differ in their origins.
_INDEXES: dict[int, SiteIndex] = {}


def index_of(test: nodes.Site | SiteList) -> SiteIndex:
    """Return the term's index, which lasts as long as the term and so must not refer to it."""
    if (index := _INDEXES.get(id(test))) is None:
        if isinstance(test, SiteList):
            listings = test.listings
        else:
            listings = (Listing(tuple([(name, "") for name in test.names])),)
        index = _INDEXES[id(test)] = SiteIndex(listings, test.origins)
        weakref.finalize(test, _INDEXES.pop, id(test), None)
    return index
