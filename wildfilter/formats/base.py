"""What the formats' readers and writers share."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from wildfilter.base.errors import ParseError
from wildfilter.base.limits import MAX_OPERANDS, TOO_MANY_OPERANDS
from wildfilter.base.source import Span
from wildfilter.language.typos import invisible_character
from wildfilter.model.document import Document, Options, Reach
from wildfilter.model.nodes import Assumption
from wildfilter.model.reading import Reading

WHOLE_LINE_COMMENT = re.compile(r"^ *(#.*)", re.DOTALL)
TRAILING_COMMENT = re.compile(r"(#.*)", re.DOTALL)
_RULE_LINE = re.compile(r"(?<![^\r\n])[ \t]*+[^\s#]")


@dataclass(frozen=True, slots=True)
class WriteOptions:
    values: Options = field(default_factory=dict)  # of the options that the format declares
    documents: tuple[Document, ...] = ()  # those that the filter was read from
    folder: Path | None = None  # where the text will be saved, if that is known
    #: What the source leaves to its start URL. The text must leave that to the crawler's own scope.
    reaches: tuple[Reach, ...] = ()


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


def rule_lines(
    text: Span, reading: Reading, comment: re.Pattern[str] = WHOLE_LINE_COMMENT
) -> Iterator[Span]:
    """Yield every line that is not empty, and record its comment: the pattern's group 1."""
    if len(text.text) > 2 * MAX_OPERANDS:  # refuse at once, not after building a million rules
        rules = _RULE_LINE.finditer(text.text)
        if extra := next(islice(rules, MAX_OPERANDS, None), None):
            raise ParseError(TOO_MANY_OPERANDS, text.part(*extra.span()))
    for line in text.lines():
        rule = line
        if found := comment.search(line.text):
            reading.comments.append(line.part(*found.span(1)))
            rule = line.part(0, found.start(1))
        reading.findings += invisible_character(rule)
        yield line
