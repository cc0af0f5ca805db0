"""What a format's writer is given, and what it returns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from wildfilter.base.source import Span
from wildfilter.model.document import Document, Options, Reach
from wildfilter.model.nodes import Assumption
from wildfilter.model.url_forms import UrlForm


@dataclass(frozen=True, slots=True)
class WriteOptions:
    values: Options = field(default_factory=dict)  # of the options that the format declares
    documents: tuple[Document, ...] = ()  # those that the filter was read from
    folder: Path | None = None  # where the text will be saved, if that is known
    #: What the source leaves to its start URL. The text must leave that to the crawler's own scope.
    reaches: tuple[Reach, ...] = ()
    #: The source's start URLs, each with the number of links to follow from it, if that is limited.
    start_urls: Mapping[Span, int | None] = field(default_factory=dict)
    depth: int | None = None  # the limit that holds for every start URL, named or not
    #: The source is restated exactly only on these URLs, so no text can hold on every string.
    limits: tuple[Assumption, ...] = ()


@dataclass(frozen=True, slots=True)
class Rewriting:
    """What a crawler does to a link before its rules see it."""

    name: str  # the crawler's
    rewrite: Callable[[str], str]  # it gives an empty text for a link that it cannot use
    seen: Assumption  # the URLs that can result


@dataclass(frozen=True, slots=True)
class Writing:
    """What a writer returns. It is exact, or the writer raises Inexpressible.

    Another program's views are restated before a writer runs.
    """

    text: str
    assumptions: tuple[Assumption, ...] = ()  # it is exact on the URLs that meet them all
    notes: tuple[str, ...] = ()  # what its user must know about the target
    #: Where the text is a fragment: the smallest configuration around it, to be read back.
    in_context: str | None = None
    rewriting: Rewriting | None = None
    form: UrlForm | None = None  # of the URLs, if its program leaves them all in ASCII
