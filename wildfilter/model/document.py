"""What every reader returns: the filter, together with everything that it was read from."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from wildfilter.base.errors import ParseError
from wildfilter.base.findings import Finding
from wildfilter.base.privacy import without_secret_parameters
from wildfilter.base.source import Source, Span
from wildfilter.model.comments import Comment, attach
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Normaliser, normalisers_in
from wildfilter.model.size_limits import SizeLimit

#: The values of a format's options, by name. `formats/registry.py` declares them.
Options = Mapping[str, Any]
#: How far a crawl may go: over its start URL's page, folder or host, over something wider, such as
#: its domain, or anywhere up to a depth.
Extent = Literal["page", "folder", "host", "wider", "depth"]


@dataclass(frozen=True, slots=True)
class Reach:
    """A limit that keeps a crawl near its start URL, and that the filter's rules do not state."""

    span: Span  # the setting that causes it, or the file
    reason: str
    extent: Extent
    sources: tuple[Source, ...] = ()  # the texts whose rules it limits; `Reading` fills them in
    depth: int | None = None  # how many links the crawl follows from a start URL, if that is known
    start_urls: tuple[Span, ...] = ()  # those that it limits, where others are not


def depth_limit(setting: Span, depth: int | None = None, start_urls: Iterable[Span] = ()) -> Reach:
    reason = "only the depth limit keeps this crawl from the whole web"
    return Reach(setting, reason, "depth", depth=depth, start_urls=tuple(start_urls))


@dataclass(frozen=True, eq=False)
class NamedFilter:
    """One of the filters in a document, such as that of one agent in a robots.txt."""

    node: Node
    name: str = ""  # reads well after "for"; empty where the document offers no choice
    options: Options = field(default_factory=dict)  # the values that choose it
    size_limits: tuple[SizeLimit, ...] = ()
    reaches: tuple[Reach, ...] = ()


@dataclass(frozen=True, eq=False)
class Document:
    """A file, a folder or a text, as one format reads it.

    If there are `errors`, the rest is what could be read around them, and gives no verdicts.
    """

    format: str
    options: Options
    path: Path | None  # the file or folder that was named, if any
    folder: Path | None  # where the files that it names are looked for
    sources: tuple[Source, ...]  # every text that was read, in that order
    chosen: NamedFilter  # the filter that the options choose
    filters: tuple[NamedFilter, ...]  # where there is a choice, all of them
    comments: tuple[Span, ...]
    settings: tuple[Span, ...]  # the extent of each setting, and of each item in a list of them
    findings: tuple[Finding, ...]
    errors: tuple[ParseError, ...]
    start_urls: tuple[Span, ...] = ()  # as they are written, with stars for any password

    @property
    def node(self) -> Node:
        return self.chosen.node

    @cached_property
    def attached(self) -> tuple[Comment, ...]:
        """The comments that may be quoted, each with the rule that it belongs to."""
        nodes = (each.node for each in (self.chosen, *self.filters))
        return tuple(attach(self.comments, nodes, self.settings))

    @property
    def normaliser(self) -> Normaliser | None:
        return next(iter(normalisers_in(self.node)), None)

    def __getstate__(self) -> dict[str, Any]:
        """Leave whatever may hold a password out of a pickle, as `Source` does with its text."""
        # An option that is a mapping overrides the crawler's settings, as -D does.
        options = {name: v for name, v in self.options.items() if not isinstance(v, Mapping)}
        start_urls = tuple(map(without_secret_parameters, self.start_urls))
        state = vars(self) | {"options": options, "start_urls": start_urls}
        if any(source.has_settings for source in self.sources):
            state |= {
                "attached": self.attached,
                "comments": tuple(each.span for each in self.attached),
                "settings": tuple(each.holding("") for each in self.settings),
            }
        return state


def raise_errors(document: Document) -> None:
    """Raise the first error, if there is one. The others are attached to it as notes."""
    if document.errors:
        first, *others = document.errors
        first.__notes__ = [str(other) for other in others]
        raise first
