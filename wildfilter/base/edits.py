"""Changes to a source, which leave every other byte as it was."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from os.path import commonprefix

from wildfilter.base.errors import WildfilterError
from wildfilter.base.source import Source, Span


@dataclass(frozen=True, slots=True, order=True)
class TextEdit:
    """In the source of this name, `text` takes the place of the characters `start` to `stop`."""

    source: str
    start: int
    stop: int
    text: str


def replace_span(span: Span, text: str) -> TextEdit:
    """Build the edit that puts the text in the span's place, with the source's line ends."""
    if not span.is_written:
        raise WildfilterError(f"{span}: what the format implies cannot be edited")
    text = re.sub(r"\r\n?|\n", span.source.line_end, text)
    return TextEdit(span.source.name, span.start, span.stop, text)


def respell(span: Span, text: str) -> tuple[TextEdit, ...]:
    """Build the edits that give the span this text, escaped as its place demands.

    Only the characters that differ are touched, so the author's own escapes stay. There are no
    edits if the span's characters have no places of their own, or the text cannot be escaped.
    """
    if not span.is_written or (span.value is not None and span.offsets is None):
        return ()
    # Comparing is quadratic, so the ends that the two texts share are set aside first.
    old = span.text
    head = len(commonprefix([old, text]))  # noqa: RUF071
    tail = len(commonprefix([old[head:][::-1], text[head:][::-1]]))  # noqa: RUF071
    span, text = span.part(head, len(old) - tail), text[head : len(text) - tail]
    edits = []
    for kind, start, stop, first, last in SequenceMatcher(None, span.text, text).get_opcodes():
        if kind != "equal":
            if (escaped := span.quoting.escape(text[first:last])) is None:
                return ()
            edits.append(replace_span(span.part(start, stop), escaped))
    return tuple(edits)


def edited(source: Source, edits: Iterable[TextEdit]) -> str:
    """Return the text after the edits that name this source. They may not overlap."""
    own = dict.fromkeys(edit for edit in edits if edit.source == source.name)
    pieces, done = [], 0
    for edit in sorted(own, key=lambda edit: (edit.start, edit.stop)):
        if edit.start < done:
            raise WildfilterError(f"{source.span_at(edit.start)}: two edits overlap here")
        if not edit.start <= edit.stop <= len(source.text):
            raise WildfilterError(f"{source.name}: an edit lies outside the text")
        pieces += [source.text[done : edit.start], edit.text]
        done = edit.stop
    return "".join(pieces) + source.text[done:]


def shifted(span: Span, edits: Iterable[TextEdit]) -> tuple[int, int]:
    """Return the span's start and stop after the edits, with what is inserted at its ends."""
    start, stop = span.start, span.stop
    for edit in edits:
        if edit.source == span.source.name and edit.start <= span.stop:
            growth = len(edit.text) - (edit.stop - edit.start)
            stop += growth
            if edit.start < span.start:
                start += growth
    return start, stop
