"""What the detectors of traps are given, what they find, and the nodes that they build."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from wildfilter.base.source import NOWHERE, Source
from wildfilter.language.operands import read_regex
from wildfilter.model import terms, urls
from wildfilter.model.nodes import Node, Operand, Piece, View, any_of, glob
from wildfilter.surveying.sample import Sample

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

#: Fewer distinct URLs than this are no evidence of a trap.
MIN_URLS = 8
#: Parameters whose value says which content is meant. No rule is made against one.
IDENTIFIER = re.compile(
    r".*id|id_.*|p|t|f|pg|paged?|start|offset|title|name|slug|path|file|url|lang|language|locale"
    r"|cat|category|tag|topic|article|post|product|item|sku|doc|node|event|route|option|type"
)
#: Names and values that mean themselves in a list of `query has`, and in a regex's group.
is_plain = re.compile(r"[\w%\[\]][\w%\[\].-]{0,80}", re.ASCII).fullmatch
#: Parameters that count through a list.
PAGING = frozenset(["page", "paged", "pg", "start", "offset", "limitstart"])
_ROUTE = re.compile(
    r"(?:^|&)((?:p|page|route|controller|module|view|action|act|do|mode)=[a-z](?:[a-z_/]|%2f){2,40})"
    r"(?=&|$)",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True, slots=True)
class LogUrl:
    """A URL of the log."""

    url: str
    path: str
    query: str

    @property
    def address(self) -> str:
        """Return the URL without its query and fragment."""
        return self.url.partition("#")[0].partition("?")[0]

    @property
    def parameters(self) -> dict[str, str]:
        """Return the parameters' values by name, with the names in lower case."""
        pairs = (item.partition("=") for item in self.query.split("&") if item)
        return {name.lower(): value for name, _, value in pairs}

    @property
    def route(self) -> str:
        """Return the parameter by which one script serves many pages, such as `view=login`."""
        return found[1] if (found := _ROUTE.search(self.query)) else ""

    def without(self, names: Container[str]) -> str:
        items = self.query.split("&")
        kept = [item for item in items if item and item.partition("=")[0].lower() not in names]
        return f"{self.address}?{'&'.join(kept)}" if kept else self.address


@dataclass(frozen=True, slots=True)
class Host:
    name: str
    links: list[LogUrl]
    sample: Sample


@dataclass(frozen=True, slots=True)
class Trap:
    """What a detector found on one host."""

    test: Node  # matches the trap's URLs on that host
    why: str
    #: The pages that were seen only in a form which the test matches.
    only: frozenset[str] = frozenset()
    #: Whether those are so many that a rule would cost too much content.
    is_costly: bool = False


def is_costly(lost: int, blocked: int, pages: int) -> bool:
    """Check whether a rule would lose too many pages, for its size or for the host's."""
    return lost > blocked / 2 or lost > max(3, pages / 50)


def link_of(url: str) -> LogUrl:
    return LogUrl(url, "".join(urls.path(url)), urls.query(url)[0])


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def share_of(answers: Iterable[object]) -> float:
    truths = [bool(answer) for answer in answers]
    return sum(truths) / len(truths) if truths else 0


def pattern(view: View, *pieces: Piece) -> Node:
    """Build a wildcard pattern for a part of the URL. The texts among the pieces stay text."""
    return Operand(glob(pieces), view)


def regex(text: str) -> Node:
    """Build a search of the whole URL. Text from the log must have gone through `escaped`."""
    return Operand(read_regex(Source("<survey>", text).whole))


def has_parameter(names: Iterable[str]) -> Node:
    return terms.query_has(tuple(glob([name]) for name in sorted(names)), NOWHERE)


def any_distinct(tests: Iterable[Node]) -> Node:
    return any_of(dict.fromkeys(tests))


def escaped(text: str) -> str:
    """Escape printable text for use in a regex."""
    return re.sub(r'[\\.^$*+?()\[\]{}|"]', r"\\\g<0>", text)


def either(regexes: Iterable[str]) -> str:
    first, *others = sorted(set(regexes))
    return f"({'|'.join([first, *others])})" if others else first
