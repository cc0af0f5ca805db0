"""Decides which rule each comment belongs to. Explanations, edits and translations all ask here.

A comment is about whatever ends on its line, or else whatever comes next, or else whatever
encloses it. That may be a rule, or a setting such as a bean or a YAML key. A comment about a
setting belongs to the first rule in it, and is dropped if there is none.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from textwrap import dedent
from typing import Literal

from wildfilter.base.privacy import is_private
from wildfilter.base.source import LINE_BREAK, Source, Span
from wildfilter.model.nodes import Const, Node, Operand, nodes_in

BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t]*(?=[\r\n])")

_LICENCE = re.compile(r"\b(?:Licen[cs]e|LICEN[CS]E|Copyright|(?i:licensed|all rights reserved))")
_LINE_MARKER = re.compile(r"[#!]|//")
_DISABLED_RULE = re.compile(r"#+\s*[+-]\S+\s*\Z")
_DISABLED_ELEMENT = re.compile(r"<(?:bean|ref|value)\b")
#: The stock lines that explain a rule file's own syntax. In any other syntax they would mislead.
_SYNTAX_HELP = (
    "# Each non-comment, non-blank line contains a regular expression",
    "# prefixed by '+' or '-'.  The first matching pattern in the file",
    "# determines whether a URL is included or ignored.  If no pattern",
    "# matches, the URL is ignored.",
)
#: What ties an XML comment to its neighbours, as in "...and REJECT those...". They may not travel.
_CONTINUATION = re.compile(r"\A\.{3}\s*(?:(?:and|but|then) )?|\.{3}\Z")
_MAX_QUOTED_LINES = 4

#: A heading and a closing comment are about the whole file. One that is "earlier" is parted from
#: its rule by a blank line, and one that is "above" is not.
Placement = Literal["heading", "earlier", "above", "inside", "beside", "closing"]


@dataclass(frozen=True, slots=True)
class Comment:
    span: Span
    position: Placement
    rule: Span | None = None  # of the operand or constant that it belongs to

    @property
    def lines(self) -> list[str]:
        """Return the lines without their markers, each as it would follow a `#`."""
        text = self.span.text.strip()
        if marker := _LINE_MARKER.match(text):
            return LINE_BREAK.split(text[marker.end() :])
        first, *others = LINE_BREAK.split(text.removeprefix("<!--").removesuffix("-->"))
        body = "\n".join([first.strip(), dedent("\n".join(others))]).strip()
        return [f" {line}".rstrip() for line in _CONTINUATION.sub("", body).split("\n")]


def attach(
    comments: Iterable[Span], filters: Iterable[Node], settings: Iterable[Span]
) -> Iterator[Comment]:
    """Yield the comments that may be quoted, each with the rule that it belongs to."""
    if quotable := by_source(_without_syntax_help(list(comments))):
        rules = by_source(span for node in filters for span in rule_spans(node))
        all_settings = by_source(settings)
        for source, spans in quotable.items():
            outline = _Outline(source, rules.get(source, []), all_settings.get(source, []))
            yield from outline.attach(spans)


def _without_syntax_help(comments: list[Span]) -> list[Span]:
    """Drop the stock help where it stands whole. Once its owner has changed it, it is theirs."""
    texts, size = tuple(each.text.strip() for each in comments), len(_SYNTAX_HELP)
    at = next((at for at in range(len(texts)) if texts[at : at + size] == _SYNTAX_HELP), None)
    return comments if at is None else comments[:at] + comments[at + size :]


def comments_for(node: Node, comments: Sequence[Comment]) -> list[Comment]:
    """Select the comments on the node's rules, and on the files that those come from."""
    kept = {(span.source, span.start) for span in rule_spans(node)} if comments else set()
    sources = {source for source, _ in kept}

    def is_kept(comment: Comment) -> bool:
        if comment.rule:
            return (comment.rule.source, comment.rule.start) in kept
        return comment.span.source in sources or not sources

    return list(dict.fromkeys(filter(is_kept, comments)))


def comment_on(rule: Span, comments: Iterable[Comment]) -> str:
    """Return the words beside a rule, or else those above it, without any disabled rules."""
    own = [c for c in comments if c.rule and _share_a_line(c.rule, rule)]
    quoted = [c for c in own if c.position == "beside" or _share_a_line(c.span, rule)]
    for comment in () if quoted else reversed([c for c in own if c.position == "above"]):
        if not _DISABLED_RULE.match(comment.span.text):
            quoted.insert(0, comment)
        elif quoted:
            break
    lines = (line.lstrip("#!") for each in quoted[-_MAX_QUOTED_LINES:] for line in each.lines)
    return " ".join(" ".join(lines).split())


def with_comment(rule: Span, comments: Iterable[Comment]) -> Span:
    """Extend a rule's span to the start of its line, or of its own comment just above that."""
    source, first = rule.source, rule.line
    above = (c.span for c in comments if c.position == "above" and c.span.source is source)
    by_last_line = {source.position(each.stop)[0]: each.line for each in above if each.starts_line}
    while first - 1 in by_last_line:
        first = by_last_line[first - 1]
    return source.line(first).through(rule)


def rule_spans(node: Node) -> Iterator[Span]:
    """Yield the span of each operand and constant that is written in a source."""
    leaves = (each for each in nodes_in(node) if isinstance(each, Operand | Const))
    return (leaf.span for leaf in leaves if leaf.span.is_written)


def by_source(spans: Iterable[Span]) -> dict[Source, list[Span]]:
    """Group spans by their source, each group from the top down."""
    groups: dict[Source, list[Span]] = {}
    for span in sorted(spans, key=_start):
        groups.setdefault(span.source, []).append(span)
    return groups


def count_before(spans: Sequence[Span], offset: int) -> int:
    """Count the spans that start before the offset. They must be sorted."""
    return bisect_left(spans, offset, key=_start)


class _Outline:
    """The rules and settings of one source, sorted so that a comment's neighbours can be found."""

    def __init__(self, source: Source, rules: list[Span], settings: list[Span]) -> None:
        self.text, self.rules = source.text, rules
        self.other_settings = [each for each in settings if not self._rules_in(each)]
        # Of two parts that start or stop together, a search finds the outer one.
        parts = [*settings, *rules]
        self.by_start = sorted(parts, key=lambda part: (part.start, -part.stop))
        self.by_stop = sorted(parts, key=lambda part: (part.stop, -part.start))
        self.blank_lines = list(source.whole.matches(BLANK_LINE))

    def attach(self, comments: list[Span]) -> Iterator[Comment]:
        top = self.by_start[0].start if self.by_start else len(self.text)
        licence = [each for each in comments if each.start < top and _LICENCE.search(each.text)]
        private = [each for each in comments if is_private(each)]
        disabled = [each for each in private if _DISABLED_ELEMENT.search(each.text)]
        for span in sorted({*comments} - {*private}, key=_start):
            position, subject = self._subject(span)
            if subject and _any_between(disabled, span.stop, subject.start):
                continue  # it is about the element that was commented out
            is_licence = bool(licence) and span.start <= licence[-1].start
            if is_licence or (position == "earlier" and span.start < top):
                position, subject = "heading", None
            if self.other_settings and position in ("heading", "earlier", "closing"):
                continue  # it may well be about those settings
            if subject is None:
                yield Comment(span, position)
            elif rules := self._rules_in(subject):
                yield from self._owned(span, position, subject, rules)

    def _subject(self, comment: Span) -> tuple[Placement, Span | None]:
        """Find the rule or setting that a comment is about."""
        ended = bisect_right(self.by_stop, comment.start, key=lambda part: part.stop)
        if ended and not LINE_BREAK.search(self.text, self.by_stop[ended - 1].stop, comment.start):
            return "beside", self.by_stop[ended - 1]
        if ended == len(self.by_stop):
            return "closing", None
        if self.by_stop[ended].start <= comment.start:
            return "inside", self.by_stop[ended]
        following = self.by_start[count_before(self.by_start, comment.start)]
        is_parted = _any_between(self.blank_lines, comment.stop, following.start)
        return "earlier" if is_parted else "above", following

    def _owned(
        self, comment: Span, position: Placement, subject: Span, rules: list[Span]
    ) -> Iterator[Comment]:
        """Yield the comment with the rule of its subject that it belongs to, if there is one."""
        if position == "beside":
            yield Comment(comment, position, rules[-1])
        elif position == "inside":
            if rules[0].start == rules[-1].start:
                yield Comment(comment, position, rules[0])
        elif _any_between(self.other_settings, subject.start + 1, rules[0].start):
            yield Comment(comment, "heading")  # it is about a list that starts with something else
        else:
            yield Comment(comment, position, rules[0])

    def _rules_in(self, part: Span) -> list[Span]:
        stop = max(part.stop, part.start + 1)
        return self.rules[count_before(self.rules, part.start) : count_before(self.rules, stop)]


def _any_between(spans: Sequence[Span], start: int, stop: int) -> bool:
    return count_before(spans, start) < count_before(spans, stop)


def _share_a_line(one: Span, other: Span) -> bool:
    return one.source is other.source and one.line == other.line


def _start(span: Span) -> int:
    return span.start
