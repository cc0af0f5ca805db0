"""The `site:` term, from one name to a block list of millions with paths and exceptions."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from wildfilter.base.errors import Inexpressible
from wildfilter.base.limits import MAX_OPERANDS
from wildfilter.base.source import Source, Span
from wildfilter.model import urls
from wildfilter.model.as_regex import address_tree, within
from wildfilter.model.ip_ranges import is_range, looks_like_range, range_tree, ranges_around
from wildfilter.model.nodes import (
    HOST,
    PATH,
    URL,
    Node,
    Not,
    Operand,
    Regex,
    Site,
    Term,
    Test,
    all_of,
    any_of,
)
from wildfilter.model.packed_names import PackedNames
from wildfilter.model.terms import escaped
from wildfilter.regexes.trie import trie

#: A name in lower case or an IPv4 range, and a path that is empty for the whole site.
Entry = tuple[str, str]
#: Where entries were written: an item of the term with its entry, or a file's list.
Origin = tuple[Span, Entry] | Source

#: The names of a longer list are packed, and the prover does not look inside it.
LONG_LIST = 100_000


class _Index(NamedTuple):
    whole: Container[str]  # the names that are covered on every path
    folders: dict[str, tuple[set[str], int]]  # each name's paths, and the length of the longest
    exceptions: frozenset[str]
    max_dots: int  # in any name
    ranges: frozenset[str]
    prefix_lengths: list[int]  # of the ranges, longest first


@dataclass(frozen=True, repr=False)
class Listing:
    """One list. It covers a URL if one of its entries does, and none of its exceptions."""

    entries: tuple[Entry, ...]
    exceptions: tuple[str, ...] = ()
    packed: PackedNames | None = None  # the whole sites of a long list

    def __len__(self) -> int:
        return len(self.entries) + len(self.exceptions) + len(self.packed or ())

    def __hash__(self) -> int:
        return hash((len(self), self.entries[:8]))

    def every_entry(self) -> Iterator[Entry]:
        names = {each for name in self.packed or () for each in urls.name_spellings(name)}
        return chain(((name, "") for name in sorted(names)), self.entries)

    def verdict_on_host(self, host: str) -> bool | None:
        whole, folders, exceptions, max_dots, ranges, _ = self._index
        verdict: bool | None = self._range_around(host) is not None if ranges else False
        # Only as many labels as the longest name has can matter, however long the host is.
        name = host if host.count(".") <= max_dots else _last_labels(host, max_dots + 1)
        while name:
            if name in exceptions:
                return False
            if name in whole:
                if not exceptions:
                    return True
                verdict = True
            elif not verdict and name in folders:
                verdict = None
            name = name.partition(".")[2]
        return verdict

    def covering(self, host: str, path: str) -> Entry | None:
        """The entry with the longest name that covers this place, whatever the exceptions say."""
        index = self._index
        for name in urls.parent_names(_last_labels(host, index.max_dots + 1)):
            if name in index.whole:
                return name, ""
            if name in index.folders and (folder := _folder_of(path, *index.folders[name])):
                return name, folder
        return (found, "") if (found := self._range_around(host)) else None

    def excepting(self, host: str) -> str | None:
        names = urls.parent_names(_last_labels(host, self._index.max_dots + 1))
        return next((name for name in names if name in self._index.exceptions), None)

    def _range_around(self, host: str) -> str | None:
        around = ranges_around(host, self._index.prefix_lengths)
        return next((each for each in around if each in self._index.ranges), None)

    @cached_property
    def _index(self) -> _Index:
        paths: dict[str, set[str]] = {}
        for name, path in self.entries:
            if path:
                paths.setdefault(name, set()).add(path)
        whole = self.packed or frozenset(name for name, path in self.entries if not path)
        folders = {name: (each, max(map(len, each))) for name, each in paths.items()}
        names = chain((name for name, _ in self.entries), self.exceptions)
        max_dots = max((name.count(".") for name in names), default=0)
        if self.packed:
            max_dots = max(max_dots, self.packed.most_dots)
        ranges = frozenset(name for name, _ in self.entries if is_range(name))
        lengths = sorted({int(each.partition("/")[2]) for each in ranges}, reverse=True)
        return _Index(whole, folders, frozenset(self.exceptions), max_dots, ranges, lengths)


@dataclass(frozen=True)
class SiteList(Term):
    """One of the listings covers the URL. It stands for what a plain `Site` cannot hold."""

    listings: tuple[Listing, ...]
    origins: tuple[Origin, ...] = field(default=(), compare=False, repr=False)

    def holds(self, subject: str) -> bool:
        for host in urls.host(subject):
            for listing in self.listings:
                verdict = listing.verdict_on_host(host)
                if verdict or (verdict is None and listing.covering(host, urls.path(subject)[0])):
                    return True
        return False

    def verdict_on_host(self, host: str) -> bool | None:
        """For a host as `urls.host` gives it. None if the verdict depends on the path."""
        verdict: bool | None = False
        for listing in self.listings:
            if found := listing.verdict_on_host(host):
                return True
            if found is None:
                verdict = None
        return verdict

    def expansion(self, span: Span) -> Node:
        self._check_size()
        return any_of(_expansion(listing, span) for listing in self.listings)

    def spelling(self) -> tuple[str, list[str]]:
        """A list in a filter cannot hold exceptions: see `without_exceptions`."""
        self._check_size()
        if self.has_exceptions:
            raise Inexpressible("a list with exceptions cannot be written as one term")
        entries = dict.fromkeys(entry for each in self.listings for entry in each.every_entry())
        return "site:", written_sites(list(entries))

    def required_texts(self) -> Sequence[str]:
        if size_of(self) > LONG_LIST:
            return ()
        names = dict.fromkeys(name for each in self.listings for name, _ in each.every_entry())
        return () if any(map(is_range, names)) else list(names)

    @property
    def has_exceptions(self) -> bool:
        return any(listing.exceptions for listing in self.listings)

    def without_exceptions(self, span: Span) -> Node:
        """The same, with `and not site:...` in place of each listing's exceptions."""
        self._check_size()
        return any_of(
            _less_exceptions(sites([Listing(tuple(each.every_entry()))], span), each, span)
            for each in self.listings
        )

    def _check_size(self) -> None:
        if (size := size_of(self)) > MAX_OPERANDS:
            raise Inexpressible(
                f"it lists {size:,} entries, and at most {MAX_OPERANDS:,} can be written out"
            )


def sites(listings: Iterable[Listing], span: Span, origins: tuple[Origin, ...] = ()) -> Operand:
    """The operand for all that the listings cover. An exception acts on its own listing only."""
    apart: list[Listing] = []
    entries: dict[Entry, None] = {}
    for listing in listings:
        if listing.packed or (listing.exceptions and listing.entries):
            apart.append(listing)
        else:
            entries.update(dict.fromkeys(listing.entries))
    if not apart and not any(path or is_range(name) for name, path in entries):
        return Operand(Site(tuple(name for name, _ in entries), origins), HOST, span)
    if entries:
        apart.insert(0, Listing(tuple(entries)))
    return Operand(SiteList(tuple(apart), origins), URL, span)


def size_of(test: Test) -> int:
    """How many entries a `site:` term lists. Any other test counts as one."""
    if isinstance(test, SiteList):
        return sum(map(len, test.listings))
    return len(test.names) if isinstance(test, Site) else 1


def spellings(entry: Entry) -> tuple[Entry, ...]:
    """Return the entry under each spelling of its name."""
    name, path = entry
    return tuple((each, path) for each in urls.name_spellings(name))


def written_sites(entries: Iterable[Entry]) -> list[str]:
    """Return the entries as a filter lists them, each in only the first of its spellings."""
    items = []
    implied: set[Entry] = set()
    for name, path in entries:
        if (name, path) not in implied:
            implied.update(spellings((name, path))[1:])
            is_ambiguous = path and looks_like_range(name + path)
            items.append(f"{name}/\\{path[1:]}" if is_ambiguous else name + escaped(path))
    return items


def _last_labels(host: str, count: int) -> str:
    return ".".join(host.rsplit(".", count)[-count:])


def _folder_of(path: str, folders: set[str], longest: int) -> str | None:
    """The shortest of the folders that the path is, or lies below."""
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
    return _less_exceptions(any_of([*named, *_in_ranges(ranges, span)]), listing, span)


def _in_ranges(ranges: list[str], span: Span) -> Iterator[Operand]:
    """Ranges share a regex, which an export then keeps whole and its proof recognises.

    They are grouped by address, so that two versions of a list have most regexes in common.
    The groups are few enough that no writer merges them.
    """
    groups: dict[int, list[str]] = {}
    for name in ranges:
        groups.setdefault(int(name.partition(".")[0]) // 4, []).append(name)
    for batch in groups.values():
        tree = address_tree(trie(map(range_tree, batch)))
        yield Operand(Regex(tree), URL, span, f"site:{','.join(batch)}")


def _less_exceptions(covered: Node, listing: Listing, span: Span) -> Node:
    if not listing.exceptions:
        return covered
    return all_of([covered, Not(_below("", listing.exceptions, span))])


def _below(path: str, names: Sequence[str], span: Span) -> Node:
    site = Operand(Site(tuple(names)), HOST, span, f"site:{','.join(names)}")
    if not path:
        return site
    return all_of([site, Operand(within(path), PATH, span, f"a path within {path}")])
