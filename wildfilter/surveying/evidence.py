"""What a signal is given, what it finds, and the one measure of what a rule would lose."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Container, Hashable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeVar

from wildfilter.model import urls
from wildfilter.model.nodes import Node
from wildfilter.surveying.names import PAGELESS, REPEATING, is_file, is_idle, kind_of
from wildfilter.surveying.sample import Sample

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)
Uses = dict["Link", "Parameter"]  # the URLs that have a parameter of one name

#: Fewer distinct URLs than this are no evidence of a trap.
MIN_URLS = 8
GONE, MOVED = (404, 410), (301, 302, 303, 307, 308)
_MAX_LENGTH = 8_000  # a longer URL is counted, but is no evidence


class Parameter(NamedTuple):
    text: str
    name: str  # in lower case
    value: str
    kind: str


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    """A URL of the log. Its status is 0 if the log gives none."""

    url: str
    path: str
    parameters: tuple[Parameter, ...]
    status: int

    @property
    def address(self) -> str:
        """Return the URL without its query and fragment."""
        return self.url.partition("#")[0].partition("?")[0]

    @property
    def last(self) -> str:
        return self.path.rstrip("/").rpartition("/")[2]

    @property
    def kind(self) -> str:
        """Look up the last segment, without its extension, in the table of names."""
        return "download" if is_file(self.path) else kind_of("/" + self.last.partition(".")[0])

    def names(self, *kinds: str) -> set[str]:
        return {x.name for x in self.parameters if x.kind in kinds} if self.parameters else set()

    def page(self, without: Container[str] = ()) -> str:
        """Name the page by its URL less these parameters, and less all that change nothing."""
        named = (x for x in self.parameters if x.name not in without and x.kind not in REPEATING)
        kept = "&".join(x.text for x in named if not is_idle(x.text))
        return f"{self.address}?{kept}" if kept else self.address


@dataclass(frozen=True, slots=True)
class Suspect:
    """A rule that a signal puts forward."""

    kind: str
    test: Node
    #: The URLs that it is meant for, each with the page that it repeats, or "" if it is no page.
    pages: dict[Link, str]
    why: str = ""  # if the kind's own reason does not serve


class Host:
    """One host's URLs, and the pages that the rules chosen so far have left."""

    def __init__(self, held: list[str], sample: Sample, blocked: set[str]) -> None:
        self.sample = sample
        self.blocked = blocked  # shared by all hosts, since a page's twin may be on another
        parameter_of = cache(_parameter)
        short = (url for url in held if len(url) <= _MAX_LENGTH)
        self.links = [link_of(url, sample.statuses.get(url, 0), parameter_of) for url in short]
        self.uses: dict[str, Uses] = defaultdict(dict)
        for link in self.links:
            for each in link.parameters:
                self.uses[each.name][link] = each
        self.values = {name: {x.value for x in uses.values()} for name, uses in self.uses.items()}
        self.spellings = Counter(link.page() for link in self._left(self.links))
        paged = (x for x in self.links if x.names("paging") and not x.names("view", "facet"))
        #: The lists whose later pages are reached with no order or filter named.
        self.paged = {link.page(link.names("paging")) for link in paged}
        #: The pages that the crawler has been on, since it found a link to act on them.
        self.acted_on = {x.page(names) for x in self.links if (names := x.names("action"))}

    def has(self, page: str) -> bool:
        return page in self.spellings or self._saw(page)

    def _saw(self, url: str) -> bool:
        return self.sample.saw(url) and self.sample.statuses.get(url) not in GONE + MOVED

    def lost(self, suspect: Suspect, matched: Collection[Link]) -> set[str]:
        """Find the pages that would keep no spelling if these URLs were blocked too."""
        links = self._left(matched)
        going = Counter(link.page() for link in links)
        pages = {suspect.pages[link] if link in suspect.pages else link.page() for link in links}
        lost = {page for page in pages if page and self.spellings[page] <= going[page]}
        # A spelling that this host's sample lacks may be on another host, or not in the sample.
        held = {link.url for link in links}
        return {x for x in lost if x in held or x in self.blocked or not self._saw(x)}

    def block(self, links: Collection[Link]) -> None:
        self.spellings.subtract(link.page() for link in self._left(links))
        self.blocked.update(link.url for link in links)

    def _left(self, links: Iterable[Link]) -> list[Link]:
        """Pick the URLs that gave a page, and that no rule blocks yet."""
        alive = (x for x in links if x.url not in self.blocked and x.status not in GONE + MOVED)
        return [link for link in alive if not link.names(*PAGELESS)]


def _parameter(text: str) -> Parameter:
    name, _, value = text.partition("=")
    return Parameter(text, name.lower(), value, kind_of(text))


def link_of(url: str, status: int = 0, read: Callable[[str], Parameter] = _parameter) -> Link:
    query = urls.query(url)[0]
    parameters = tuple(map(read, filter(None, re.split("&(?:amp;)?|;", query)))) if query else ()
    return Link(url, "".join(urls.path(url)), parameters, status)


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def share_of(answers: Iterable[object]) -> float:
    truths = [bool(answer) for answer in answers]
    return sum(truths) / len(truths) if truths else 0
