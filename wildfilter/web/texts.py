"""A file's text as an editor holds it, the way back, and places in it."""

import re
from collections import defaultdict, deque
from dataclasses import replace
from typing import NamedTuple

from wildfilter.base.errors import WildfilterError
from wildfilter.base.source import BOM, Source, Span, printable

_LINE_WITH_END = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_UNDECODABLE = re.compile(r"[\ud800-\udfff]")


class TextRange(NamedTuple):
    """A range in a file. Lines and columns count from 1, and the end is exclusive."""

    file: str
    line: int
    column: int
    end_line: int
    end_column: int


def place_of(span: Span) -> TextRange | None:
    if not span.is_written:
        return None
    return TextRange(span.source.name, span.line, span.column, *span.source.position(span.stop))


def as_json(place: TextRange | None) -> dict[str, str | int] | None:
    return place._asdict() if place else None


def as_typed(text: str) -> str:
    """Give the text with LF line ends and no BOM.

    A byte that is not UTF-8 stays a lone surrogate, which a browser draws as U+FFFD but keeps.
    """
    return _plain(text.removeprefix(BOM))


def restored(source: Source, typed: str) -> Source:
    """Put the typed text into the source. Each line that did not change keeps its own bytes."""
    typed = as_typed(typed)
    if typed == as_typed(source.text):
        return source
    if _UNDECODABLE.search(source.text) and typed.count("\ufffd") > source.text.count("\ufffd"):
        raise WildfilterError(
            f"{printable(source.name)} is not UTF-8, and pasting has turned one of its bytes into "
            "\ufffd: undo that, or type the letter"
        )
    old = _LINE_WITH_END.findall(source.text.removeprefix(BOM))
    new = _LINE_WITH_END.findall(typed)
    # Lines that look alike may differ in their bytes, so both ends are paired by position first.
    start = _common_length(old, new)
    kept = _common_length(old[start:][::-1], new[start:][::-1])
    originals: dict[str, deque[str]] = defaultdict(deque)
    for line in old[start : len(old) - kept]:
        originals[_plain(line)].append(line)
    line_end = source.line_end
    middle = [
        originals[line].popleft() if originals.get(line) else line.replace("\n", line_end)
        for line in new[start : len(new) - kept]
    ]
    mark = BOM if source.text.startswith(BOM) else ""
    return replace(source, text="".join([mark, *old[:start], *middle, *old[len(old) - kept :]]))


def _plain(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _common_length(old: list[str], new: list[str]) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((at for at, (a, b) in pairs if _plain(a) != b), min(len(old), len(new)))
