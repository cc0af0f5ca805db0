"""The `site:` term, from one name to a block list of millions with paths and exceptions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from wildfilter.base.errors import Inexpressible
from wildfilter.base.limits import MAX_OPERANDS
from wildfilter.base.source import Span
from wildfilter.model import nodes, urls
from wildfilter.model.as_regex import address_tree, within
from wildfilter.model.blocklists.ip_ranges import (
    is_range,
    looks_like_range,
    range_tree,
    ranges_around,
)
from wildfilter.model.blocklists.name_set import NameSet
from wildfilter.model.blocklists.packed_names import PackedNames
from wildfilter.model.nodes import Node
from wildfilter.model.terms import escaped
from wildfilter.regexes.trie import trie

#: The entry that decides a URL, and whether it is an exception.
Hit = tuple[nodes.SiteEntry, bool]

#: The names of a block list with more entries are packed, and the prover does not look inside it.
MAX_UNPACKED_ENTRIES = 100_000


class _Index(NamedTuple):
    whole: NameSet  # the names that are covered on every path
    partial: NameSet  # the names that are covered on some paths
    folders: dict[str, tuple[set[str], int]]  # each name's paths, and the length of the longest
    exceptions: NameSet
    ranges: frozenset[str]
    prefix_lengths: list[int]  # of the ranges, longest first


@dataclass(frozen=True, repr=False)
class Listing:
    """One list. It covers a URL if one of its entries does, and none of its exceptions."""

    entries: tuple[nodes.SiteEntry, ...]
    exceptions: tuple[str, ...] = ()
    packed: PackedNames | None = None  # the whole sites of a long list

    def __len__(self) -> int:
        return len(self.entries) + len(self.exceptions) + len(self.packed or ())

    def __hash__(self) -> int:
        return hash((len(self), self.entries[:8]))

    def every_entry(self) -> Iterator[nodes.SiteEntry]:
        names = {each for name in self.packed or () for each in urls.name_spellings(name)}
        return chain(((name, "") for name in sorted(names)), self.entries)

    def hit(self, host: str, url: str) -> Hit | None:
        """Return the covering entry with the longest name, or the exception that overrides it."""
        index = self._index
        name = index.whole.covering(host)
        entry = self._folder_entry(host, url, len(name)) if index.folders else None
        if not entry:
            if not name and not (index.ranges and (name := self._range_around(host))):
                return None
            entry = name, ""
        if self.exceptions and (exception := index.exceptions.covering(host)):
            return (exception, ""), True
        return entry, False

    def verdict_on_host(self, host: str) -> bool | None:
        """Return whether the list covers the host's URLs, or None if that depends on the path."""
        index = self._index
        if self.exceptions and index.exceptions.covering(host):
            return False
        if index.whole.covering(host) or (index.ranges and self._range_around(host)):
            return True
        return None if index.folders and index.partial.covering(host) else False

    def _folder_entry(self, host: str, url: str, to_beat: int) -> nodes.SiteEntry | None:
        """Find an entry whose path covers the URL, and whose name is longer than `to_beat`."""
        while len(name := self._index.partial.covering(host)) > to_beat:
            if folder := _folder_of(urls.path(url)[0], *self._index.folders[name]):
                return name, folder
            host = name.partition(".")[2]
        return None

    def _range_around(self, host: str) -> str:
        around = ranges_around(host, self._index.prefix_lengths)
        return next((each for each in around if each in self._index.ranges), "")

    @cached_property
    def _index(self) -> _Index:
        paths: dict[str, set[str]] = {}
        for name, path in self.entries:
            if path:
                paths.setdefault(name, set()).add(path)
        if self.packed:
            whole = NameSet(self.packed, self.packed.max_dots)
        else:
            whole = NameSet.of(name for name, path in self.entries if not path)
        folders = {name: (each, max(map(len, each))) for name, each in paths.items()}
        ranges = frozenset(name for name, _ in self.entries if is_range(name))
        lengths = sorted({int(each.partition("/")[2]) for each in ranges}, reverse=True)
        exceptions = NameSet.of(self.exceptions)
        return _Index(whole, NameSet.of(paths), folders, exceptions, ranges, lengths)


@dataclass(frozen=True)
class SiteList(nodes.Term):
    """One of the listings covers the URL. It stands for what a plain `Site` cannot hold."""

    listings: tuple[Listing, ...]
    origins: tuple[nodes.Origin, ...] = field(default=(), compare=False, repr=False)

    def holds(self, subject: str) -> bool:
        for host in urls.host(subject):
            for listing in self.listings:
                verdict = listing.verdict_on_host(host)
                if verdict or (verdict is None and listing.hit(host, subject)):
                    return True
        return False

    def hit(self, url: str) -> Hit | None:
        """Return the first entry that covers the URL, or else an exception that overrode one."""
        exception = None
        for host in urls.host(url):
            for listing in self.listings:
                if hit := listing.hit(host, url):
                    if not hit[1]:
                        return hit
                    exception = exception or hit
        return exception

    def verdict_on_host(self, host: str) -> bool | None:
        """Return the verdict on all of a host's URLs, or None if it depends on the path."""
        verdict: bool | None = False
        for listing in self.listings:
            if found := listing.verdict_on_host(host):
                return True
            if found is None:
                verdict = None
        return verdict

    def expansion(self, span: Span) -> Node:
        self._check_size()
        return nodes.any_of(_expansion(listing, span) for listing in self.listings)

    def spelling(self) -> tuple[str, list[str]]:
        """Spell the term. One with exceptions has no spelling: see `without_exceptions`."""
        self._check_size()
        if self.has_exceptions:
            raise Inexpressible("a list with exceptions cannot be written as one term")
        entries = dict.fromkeys(entry for each in self.listings for entry in each.every_entry())
        return "site:", written_sites(list(entries))

    def required_texts(self) -> Sequence[str]:
        if size_of(self) > MAX_UNPACKED_ENTRIES:
            return ()
        names = dict.fromkeys(name for each in self.listings for name, _ in each.every_entry())
        return () if any(map(is_range, names)) else list(names)

    @property
    def has_exceptions(self) -> bool:
        return any(listing.exceptions for listing in self.listings)

    def without_exceptions(self, span: Span) -> Node:
        """Restate the term with `and not site:...` in place of each listing's exceptions."""
        self._check_size()
        return nodes.any_of(
            _less_exceptions(sites([Listing(tuple(each.every_entry()))], span), each, span)
            for each in self.listings
        )

    def _check_size(self) -> None:
        if (size := size_of(self)) > MAX_OPERANDS:
            raise Inexpressible(
                f"it lists {size:,} entries, and at most {MAX_OPERANDS:,} can be written out"
            )


def sites(
    listings: Iterable[Listing], span: Span, origins: tuple[nodes.Origin, ...] = ()
) -> nodes.Operand:
    """Build the operand for what the listings cover. An exception acts on its own listing only."""
    apart: list[Listing] = []
    entries: dict[nodes.SiteEntry, None] = {}
    for listing in listings:
        if listing.packed or (listing.exceptions and listing.entries):
            apart.append(listing)
        else:
            entries.update(dict.fromkeys(listing.entries))
    if not apart and not any(path or is_range(name) for name, path in entries):
        return nodes.Operand(
            nodes.Site(tuple(name for name, _ in entries), origins), nodes.HOST, span
        )
    if entries:
        apart.insert(0, Listing(tuple(entries)))
    return nodes.Operand(SiteList(tuple(apart), origins), nodes.URL, span)


def origins_of(test: nodes.Test) -> tuple[nodes.Origin, ...]:
    """Return where the entries of a `site:` term were written. Any other test has none."""
    return test.origins if isinstance(test, nodes.Site | SiteList) else ()


def without_origins(test: nodes.Test) -> nodes.Test:
    """Return the test without any record of where its entries were written."""
    return replace(test, origins=()) if isinstance(test, nodes.Site | SiteList) else test


def entries_of(test: nodes.Test) -> Iterator[nodes.SiteEntry]:
    """Yield the entries of a `site:` term, except the packed names of a long list."""
    if isinstance(test, nodes.Site):
        yield from ((name, "") for name in test.names)
    elif isinstance(test, SiteList):
        for listing in test.listings:
            yield from listing.entries


def size_of(test: nodes.Test) -> int:
    """Count the entries of a `site:` term. Any other test counts as one."""
    if isinstance(test, SiteList):
        return sum(map(len, test.listings))
    return len(test.names) if isinstance(test, nodes.Site) else 1


def spellings(entry: nodes.SiteEntry) -> tuple[nodes.SiteEntry, ...]:
    """Return the entry under each spelling of its name."""
    name, path = entry
    return tuple((each, path) for each in urls.name_spellings(name))


def written_sites(entries: Iterable[nodes.SiteEntry]) -> list[str]:
    """Return the entries as a filter lists them, each in only the first of its spellings."""
    items = []
    implied: set[nodes.SiteEntry] = set()
    for name, path in entries:
        if (name, path) not in implied:
            implied.update(spellings((name, path))[1:])
            is_ambiguous = path and looks_like_range(name + path)
            items.append(f"{name}/\\{path[1:]}" if is_ambiguous else name + escaped(path))
    return items


def _folder_of(path: str, folders: set[str], longest: int) -> str | None:
    """Return the shortest of the folders that the path is, or lies below."""
    slash = path.find("/")
    while 0 <= slash <= longest:
        for folder in (path[:slash], path[: slash + 1]):
            if folder in folders:
                return folder
        slash = path.find("/", slash + 1)
    return path if path in folders else None


def _expansion(listing: Listing, span: Span) -> Node:
    names_by_path: dict[str, list[str]] = {}
    ranges = []
    for name, path in listing.every_entry():
        if is_range(name):
            ranges.append(name)
        else:
            names_by_path.setdefault(path, []).append(name)
    named = [_below(path, names, span) for path, names in names_by_path.items()]
    return _less_exceptions(nodes.any_of([*named, *_in_ranges(ranges, span)]), listing, span)


def _in_ranges(ranges: list[str], span: Span) -> Iterator[nodes.Operand]:
    """Build a regex for each group of ranges, which exports keep whole and proofs recognise.

    They are grouped by address, so that two versions of a list have most regexes in common.
    The groups are few enough that no writer merges them.
    """
    groups: dict[int, list[str]] = {}
    for name in ranges:
        groups.setdefault(int(name.partition(".")[0]) // 4, []).append(name)
    for batch in groups.values():
        tree = address_tree(trie(map(range_tree, batch)))
        yield nodes.Operand(nodes.Regex(tree), nodes.URL, span, f"site:{','.join(batch)}")


def _less_exceptions(covered: Node, listing: Listing, span: Span) -> Node:
    if not listing.exceptions:
        return covered
    return nodes.all_of([covered, nodes.Not(_below("", listing.exceptions, span))])


def _below(path: str, names: Sequence[str], span: Span) -> Node:
    site = nodes.Operand(nodes.Site(tuple(names)), nodes.HOST, span, f"site:{','.join(names)}")
    if not path:
        return site
    return nodes.all_of(
        [site, nodes.Operand(within(path), nodes.PATH, span, f"a path within {path}")]
    )
