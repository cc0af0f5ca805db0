"""What a report adds below its tree: the deciding characters, the closest rule, and comments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from wildfilter.base.source import excerpt
from wildfilter.base.styled import Line, Style, line_of
from wildfilter.engine.explaining.closest import Closest
from wildfilter.engine.explaining.outcome import (
    Outcome,
    decisive,
    is_default_rule,
    leaves,
    matching_operand,
)
from wildfilter.engine.explaining.pointing import Pointer, where_it_matches
from wildfilter.engine.explaining.reason import describe, place
from wildfilter.model.comments import Comment, comment_on
from wildfilter.model.nodes import Rule

_MAX_DECIDING = 2


@dataclass(frozen=True, slots=True)
class Detail:
    """A sentence, and the characters that it points at."""

    sentence: str
    pointer: Pointer | None = None
    style: Style = "normal"

    def lines(self) -> list[Line]:
        return [line_of(self.sentence), *(self.pointer.lines(self.style) if self.pointer else ())]


def details_of(
    outcome: Outcome, closest: Closest | None, comments: Sequence[Comment]
) -> Iterator[Detail]:
    """Yield where the decisive leaves match, and where the closest one fails."""
    matched = (each for each in decisive(outcome) if each.value and each.span)
    for leaf in islice(matched, _MAX_DECIDING):
        if not leaf.span or not leaf.span.is_written or is_default_rule(leaf):
            continue
        operand = matching_operand(leaf)
        if operand and (pointer := where_it_matches(operand, leaf.span, leaf.url)):
            how = "by this alternative" if pointer.pattern else "here"
            name = name_of(leaf, outcome)
            sentence = f"{name[0].upper()}{name[1:]} matches {how}:"
            yield Detail(sentence, pointer, "good" if leaf.favours else "bad")
        yield from _comment(leaf, outcome, comments)
    if closest:
        yield Detail(f"{why_closest(closest, outcome)}:", closest.pointer, "bad")
        yield from _comment(closest.leaf, outcome, comments)


def why_closest(closest: Closest, outcome: Outcome) -> str:
    """Name the closest leaf, and say where it fails."""
    failure = _failure(closest.pointer)
    if closest.is_list:
        failure = "takes a comma or a space as text to find, and not as a choice"
    elif closest.edits > 1:
        failure = f"is {closest.edits} characters off. It first {failure}"
    verb = "rejecting" if outcome.value else "accepting"
    return f"The closest to {verb} it is {name_of(closest.leaf, outcome)}, which {failure}"


def name_of(leaf: Outcome, outcome: Outcome) -> str:
    """Name an operand by its text, and a rule by its line. Rules that share a line need both."""
    span = leaf.node.span
    if not isinstance(leaf.node, Rule):
        is_pattern = span.text in span.source.text  # a reader may describe an operand instead
        name = excerpt(span.text, 40)
        return f"the pattern {name}" if is_pattern else name
    others = (each.node.span for each in leaves(outcome) if each.node.span.start != span.start)
    line = span.source.line(span.line)
    starts = (each.start for each in others if each.is_written and each.source is span.source)
    if any(line.start <= start < line.stop for start in starts):
        return describe(span, leaf.names_file)
    return place(span, leaf.names_file)


def _failure(pointer: Pointer) -> str:
    url, pattern = pointer.url, pointer.pattern
    found = f'has "{excerpt(url.part)}" (character {url.start + 1})' if url.part else "ends"
    if not pattern:
        return f"fails where the {url.label} {found}"
    if pattern.part in ("", "$", r"\z", r"\Z"):
        return f"ends where the {url.label} still {found}"
    expected = re.sub(r"\A\\(\W)\Z", r"\1", pattern.part)
    return f'expects "{excerpt(expected, 40)}" where the {url.label} {found}'


def _comment(leaf: Outcome, outcome: Outcome, comments: Sequence[Comment]) -> Iterator[Detail]:
    if words := comment_on(leaf.node.span, comments):
        yield Detail(f"The comment on {name_of(leaf, outcome)}: {excerpt(words, 240)}")
