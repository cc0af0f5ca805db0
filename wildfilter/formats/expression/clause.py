"""An expression as a clause that can be appended to another, with its comments."""

import re
from pathlib import Path

from wildfilter.base.source import BOM, Source, Span
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.documents import read_text
from wildfilter.formats.expression.writer import write
from wildfilter.model.document import Document, raise_errors
from wildfilter.model.nodes import And, Not, Or


def clause(new: Document, accept: bool, alone: bool = False) -> str:
    """Write `or ...` or `and not ...`. A clause that stands `alone` has no `or` or `and`."""
    text, code = new.sources[0].text, code_of(new)
    body = code.text
    if not accept:
        if isinstance(new.node, Not) and is_bare(new):
            body = body[len("not") :].lstrip()
        elif isinstance(new.node, And | Or) and is_bare(new):
            body = f"not ({body})"
        else:
            body = f"not {body}"
    if not alone:
        body = f"{'or' if accept else 'and'} {body}"
    whole = text[: code.start].removeprefix(BOM) + body + text[code.stop :]
    return re.sub(r"\r\n?", "\n", whole).strip()


def seen_from(new: Document, folder: Path | None) -> Document:
    """Adapt an expression to a file in this folder, by spelling out lists that are not there."""
    if len(new.sources) == 1:
        return new
    text = write(new.node, WriteOptions(documents=(new,), folder=folder)).text
    moved = read_text(Source(new.sources[0].name, text), new.format, new.options, folder)
    raise_errors(moved)
    return moved


def code_of(document: Document) -> Span:
    """Return the span from the first token to the last, without the comments around them."""
    source = document.sources[0]
    characters = list(source.text.replace(BOM, " "))
    for comment in document.comments:
        if comment.source is source:
            characters[comment.start : comment.stop] = " " * (comment.stop - comment.start)
    text = "".join(characters)
    return Span(source, len(text) - len(text.lstrip()), len(text.rstrip()))


def is_bare(document: Document) -> bool:
    """Return whether no parentheses enclose the whole expression."""
    return document.node.span.start == code_of(document).start
