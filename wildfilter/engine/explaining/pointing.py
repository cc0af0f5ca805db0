"""The characters of a pattern, and of the URL, at which a match was made or lost."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from wildfilter.base.errors import RegexError
from wildfilter.base.source import Span, printable
from wildfilter.base.styled import Line, Style
from wildfilter.engine.explaining.alignment import NO_GROUP, Alignment, align
from wildfilter.engine.matching.reference import match_in
from wildfilter.model.nodes import Ext, Glob, Operand, Regex, Site, Wild
from wildfilter.regexes.charset import ascii_lower
from wildfilter.regexes.dialects.placed_reader import Range, read_placed
from wildfilter.regexes.tree import (
    ANY,
    ANY_RUN,
    Anchor,
    Group,
    Text,
    Tree,
    alt,
    items_of,
    seq,
    text,
    ungrouped,
)

_WIDTH = 72
_WILDCARDS = {Wild.ONE: "?", Wild.RUN: "*"}


@dataclass(frozen=True, slots=True)
class Marked:
    """A text with one range marked. An empty range is the gap before a character."""

    label: str
    text: str
    start: int
    stop: int

    @property
    def part(self) -> str:
        return self.text[self.start : self.stop]

    def window(self, width: int = _WIDTH) -> tuple[str, str, str]:
        """Return the text before, in and after the mark, cut to about `width` in all."""
        before, part, after = self.text[: self.start], self.part, self.text[self.stop :]
        if len(part) > width:
            part = f"{part[: width // 2]}...{part[-width // 3 :]}"
        room = max(width - len(part), 20)
        left = max(room // 2, room - len(after))
        if len(before) > left:
            before = f"...{before[3 - left :]}"
        if len(after) > (right := room - len(before)):
            after = f"{after[: right - 3]}..."
        return printable(before), printable(part), printable(after)


@dataclass(frozen=True, slots=True)
class Pointer:
    """A place in the URL, and the corresponding place in the rule if that is known."""

    pattern: Marked | None
    url: Marked

    @property
    def marks(self) -> list[Marked]:
        return [self.pattern, self.url] if self.pattern else [self.url]

    def lines(self, style: Style) -> Iterator[Line]:
        width = max(len(each.label) for each in self.marks)
        for each in self.marks:
            before, part, after = each.window()
            start = f"  {each.label:{width}}  {before}"
            yield [(start, "normal", False), (part, style, True), (after, "normal", False)]
            yield [(" " * len(start) + "^" * max(len(part), 1), style, True)]


def where_it_matches(operand: Operand, span: Span, url: str) -> Pointer | None:
    """Point at the alternative of a regex that matched, or else at the whole match."""
    if not isinstance(operand.test, Regex):
        return None
    subject, start, stop = match_in(operand, url)
    if "|" in (written := operand.test.written or ""):
        for tree, ranges in _placed_regexes(written, span.text):
            found = align(tree, subject, 0, (start, stop))
            if found and (choice := found.choice).among and choice.start < choice.stop:
                # A delimiter at the end of a longer match, as in (?:/|$), tells the reader nothing.
                is_word = any(char.isalnum() for char in subject[choice.start : choice.stop])
                if not is_word and (choice.start, choice.stop) != (start, stop):
                    break
                in_url = _in_url(operand, url, subject, choice.start, choice.stop)
                return Pointer(Marked("rule", span.text, *ranges[choice.group]), in_url)
    is_telling = 0 < stop - start < len(subject)
    return Pointer(None, _in_url(operand, url, subject, start, stop)) if is_telling else None


def where_it_fails(
    operand: Operand, span: Span, url: str, subject: str, best: Alignment
) -> Pointer:
    """Point at the alignment's first edit. The operand has at most one site or extension."""
    written, readings = _readings(operand, span)
    pattern = None
    for tree, ranges in readings:
        if (found := align(tree, subject, best.edits)) and found.edits == best.edits:
            best = found
            if found.group != NO_GROUP:
                pattern = Marked("rule", written, *ranges[found.group])
            break
    at = len(subject) - best.remaining
    return Pointer(pattern, _in_url(operand, url, subject, at, min(at + 1, len(subject))))


def where_it_differs(operand: Operand, span: Span, url: str, matching_url: str) -> Pointer:
    """Point at the first character in which the URL differs from one that the operand matches."""
    matching = match_in(operand, matching_url)[0]
    subjects = operand.view.read(url) or (url,)
    subject = min(subjects, key=lambda each: abs(len(each) - len(matching)))
    shared = min(len(subject), len(matching))
    at = next((at for at in range(shared) if subject[at] != matching[at]), shared)
    in_url = _in_url(operand, url, subject, at, min(at + 1, len(subject)))
    written, readings = _readings(operand, span)
    for tree, ranges in readings:
        if (found := align(tree, matching, 0, watched=at)) and found.group != NO_GROUP:
            return Pointer(Marked("rule", written, *ranges[found.group]), in_url)
    return Pointer(None, in_url)


def _readings(operand: Operand, span: Span) -> tuple[str, Iterable[tuple[Tree, list[Range]]]]:
    """Return the pattern's text, and the trees that it may stand for, with ranges in that text."""
    if isinstance(operand.test, Regex) and operand.test.written:
        return span.text, _placed_regexes(operand.test.written, span.text)
    written = _as_matched(operand, span.text)
    return written, [placed_tree(operand, written)]


def _as_matched(operand: Operand, written: str) -> str:
    """Return the written text, or the pattern itself if that was derived or is in a file."""
    plain = written.replace("\\", "").lower()
    match operand.test:
        case _ if "*@" in written:  # a password is starred there, and the pattern would show it
            return written
        case Site([name]) if name not in plain:
            return name
        case Glob(pieces) if any(isinstance(p, str) and p.lower() not in plain for p in pieces):
            return "".join(p if isinstance(p, str) else _WILDCARDS[p] for p in pieces)
    return written


def placed_tree(operand: Operand, written: str = "") -> tuple[Tree, list[Range]]:
    """Build the tree of a pattern that is in no regex syntax, with ranges as in `read_placed`."""
    ranges: list[Range] = []
    folded = ascii_lower(written)

    def letters(literal: str, ignore_case: bool) -> Iterator[Tree]:
        done = ranges[-1][1] if ranges else 0
        whole = folded.find(ascii_lower(literal), done)
        at = done if whole < 0 else whole  # else it was written with escapes
        for char in literal:
            if (found := folded.find(ascii_lower(char), at)) < 0:
                yield text(char, ignore_case)
            else:
                ranges.append((found, at := found + 1))
                yield Group(text(char, ignore_case), len(ranges) - 1)

    items: list[Tree] = []
    match operand.test:
        case Glob(pieces, ignore_case):
            items.append(Anchor.START)
            for piece in pieces:
                if isinstance(piece, str):
                    items += letters(piece, ignore_case)
                else:
                    items.append(ANY if piece is Wild.ONE else ANY_RUN)
        case Regex(tree):
            for item in items_of(ungrouped(tree)):
                items += letters(item.text, item.ignore_case) if isinstance(item, Text) else [item]
            return seq(*items), ranges
        case Site([name]):
            items = [alt(Anchor.START, Text(".")), *letters(name, False)]
        case Ext([extension]):
            items = [Text("."), *letters(extension, True)]
    if not ranges:
        return seq(*items, Anchor.END), ranges
    ranges.append((ranges[-1][1], ranges[-1][1]))
    return seq(*items, Group(Anchor.END, len(ranges) - 1)), ranges


def _placed_regexes(pattern: str, written: str) -> Iterator[tuple[Tree, list[Range]]]:
    """Yield the ways in which a format may have meant the pattern, with ranges in the written text.

    Other engines' syntaxes are read as Java's, so the caller checks that a reading fits the URL.
    """
    if not pattern or (offset := written.rfind(pattern)) < 0:
        return
    for ignore_case in (False, True):
        with suppress(RegexError):
            tree, ranges = read_placed(pattern, ignore_case)
            ranges = [(start + offset, stop + offset) for start, stop in ranges]
            yield tree, ranges
            yield seq(Anchor.START, tree, Anchor.END), ranges


def _in_url(operand: Operand, url: str, subject: str, start: int, stop: int) -> Marked:
    """Mark a range of the subject, within the URL if the subject is a part of it."""
    authority = 0 if len(subject) == len(url) else url.find("//") + 2
    for text_before in (authority, 0):
        if (at := ascii_lower(url).find(ascii_lower(subject), text_before)) >= 0:
            return Marked("URL", url, at + start, at + stop)
    return Marked(operand.view.name, subject, start, stop)
