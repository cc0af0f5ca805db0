"""What an export says above each rule: the author's comments, and the operands behind the rule.

A note is one line of a comment, without its marker. It has only printable characters.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence

from wildfilter.base.privacy import is_private
from wildfilter.base.source import LINE_BREAK, Source, Span, excerpt
from wildfilter.model.document import Document
from wildfilter.model.nodes import And, Const, Node, Not, Operand, Or, nodes_in, operands_in

_MOST_NAMED = 6
_MOST_SPELLED = 50
_WIDTH = 200
_MARKERS = re.compile(r"\A\s*(?:<!--(.*)-->|(?:[#!]|//)(.*))\Z", re.DOTALL)
BLANK_LINE = re.compile(r"(?:\r\n|\r(?!\n)|\n)[ \t]*[\r\n]")

#: Where an operand starts.
_Place = tuple[Source, int]


class Comments:
    """Hands out each of the author's comments once, with the operand that it stands beside.

    A comment belongs to the operand that holds it or precedes it on its line, and otherwise to
    the next one. A file that gave the filter no operand gives it no comments.
    """

    def __init__(self, node: Node, documents: Iterable[Document]) -> None:
        #: The notes that a blank line parts from a file's first operand, and those after its last.
        self.heading: list[str] = []
        self.closing: list[str] = []
        self._attached: dict[_Place, list[str]] = {}
        self._introduced: set[_Place] = set()
        self._last_origin = ""
        kept = by_source({comment for each in documents for comment in rule_comments(each)})
        operands: dict[Source, dict[int, int]] = {}
        for span in _spans(node) if kept else ():
            operands.setdefault(span.source, {})[span.start] = span.stop
        for source, stops in operands.items():
            if source in kept:
                self._attach(kept[source], stops)

    def _attach(self, comments: list[Span], stops: dict[int, int]) -> None:
        source, starts = comments[0].source, sorted(stops)
        gaps = BLANK_LINE.finditer(source.text, 0, starts[0])
        heading_end = max((gap.start() for gap in gaps), default=0)
        for comment in comments:
            at = bisect_right(starts, comment.start)
            if at and not LINE_BREAK.search(source.text, stops[starts[at - 1]], comment.start):
                at -= 1
            if comment.start < heading_end:
                self.heading += _notes(comment)
            elif at == len(starts):
                self.closing += _notes(comment)
            else:
                self._attached.setdefault((source, starts[at]), []).extend(_notes(comment))

    def above(self, tests: Sequence[Node], written: str | None = None) -> list[str]:
        """The notes for a rule that stands for any of these tests.

        If the rule is `written` just as its author wrote it, with or without a sign, it is not
        repeated.
        """
        notes: list[str] = []
        for span in (span for test in tests for span in _spans(test)) if self._attached else ():
            notes += self._attached.pop((span.source, span.start), ())
        match tests:
            case [Operand(span=span)] if span.text in (written, f"+{written}", f"-{written}"):
                return notes
            case [Operand(span=span, label=label)] if label and label != span.text:
                if span.is_written and (span.source, span.start) not in self._introduced:
                    self._introduced.add((span.source, span.start))
                    notes.append(_note(f" From {excerpt(span.text, _WIDTH)}:"))
        origin = _origin(tests)
        if origin and origin != self._last_origin:  # one operand may become several rules
            notes.append(_note(f" {origin}"))
        self._last_origin = origin
        return notes

    def unclaimed(self) -> list[str]:
        """The notes of the operands that became no rule, such as a catch-all."""
        notes = [note for each in self._attached.values() for note in each]
        self._attached.clear()
        return notes

    def rest(self) -> list[str]:
        """What is left to write after the last rule."""
        return [*self.unclaimed(), *self.closing]


def by_source(spans: Iterable[Span]) -> dict[Source, list[Span]]:
    """Each source's spans, from its top down."""
    groups: dict[Source, list[Span]] = {}
    for span in spans:
        groups.setdefault(span.source, []).append(span)
    return {source: sorted(group, key=_start) for source, group in groups.items()}


def count_before(spans: Sequence[Span], offset: int) -> int:
    return bisect_left(spans, offset, key=_start)


def rule_comments(document: Document) -> list[Span]:
    """The comments that a translation keeps.

    Of a configuration that also sets other things, these are only the comments in or just above
    a setting that gives the filter an operand, and none that may hold a secret.
    """
    dropped = set(filter(is_private, document.comments))
    operands = by_source(_spans(document.node)) if document.settings else {}
    comments = by_source(document.comments)
    for source, settings in by_source(document.settings).items():
        own, remarks = operands.get(source, []), comments.get(source, [])
        ours = [s for s in settings if count_before(own, s.start) < count_before(own, s.stop)]
        if len(ours) < len(settings):
            kept = {comment for setting in ours for comment in _around(setting, remarks)}
            dropped |= set(remarks) - kept
    return [comment for comment in document.comments if comment not in dropped]


def _around(setting: Span, comments: list[Span]) -> list[Span]:
    """Those inside it, on its last line, and on the lines just above it."""
    text = setting.source.text
    first, stop = count_before(comments, setting.start), count_before(comments, setting.stop)
    if comments[stop:] and not LINE_BREAK.search(text, setting.stop, comments[stop].start):
        stop += 1
    top = setting.start
    while first and _is_just_above(comments[first - 1], top):
        first -= 1
        top = comments[first].start
    return comments[first:stop]


def _is_just_above(comment: Span, offset: int) -> bool:
    gap = comment.source.text[comment.stop : offset]
    return comment.starts_line and not gap.strip() and not BLANK_LINE.search(gap)


def hashed(notes: Iterable[str], indent: str = "") -> list[str]:
    """The notes as lines that start with #."""
    return [f"{indent}#{note}" for note in notes]


def in_xml(note: str) -> str:
    """The inside of an XML comment, which cannot hold `--`. Spring's `${` and `#{` are parted."""
    return re.sub(r"-(?=-)|[$#](?=\{)", r"\g<0> ", f" {note.strip()} ")


def in_sql(note: str) -> str:
    """A line of SQL. Spark fills in `${name}` even here, and reads on after a final backslash."""
    return re.sub(r"\$(?=\{)|\\\Z", r"\g<0> ", f"-- {note.strip()}".rstrip())


def with_entries(entries: Iterable[tuple[str, Node]], comments: Comments) -> list[str]:
    """The lines of a list with # comments, given each entry and the test that it came from."""
    lines = hashed(comments.heading)
    for entry, test in entries:
        lines += [*hashed(comments.above([test], entry)), entry]
    return lines + hashed(comments.rest())


def _start(span: Span) -> int:
    return span.start


def _spans(node: Node) -> Iterator[Span]:
    leaves = (each for each in nodes_in(node) if isinstance(each, Operand | Const))
    return (leaf.span for leaf in leaves if leaf.span.is_written)


def _notes(comment: Span) -> list[str]:
    found = _MARKERS.match(comment.text)
    if found and found[2] is not None:
        return [_note(line) for line in LINE_BREAK.split(found[2])]
    text = found[1] if found else comment.text
    return [_note(f" {line.strip()}") for line in LINE_BREAK.split(text.strip())]


def _note(text: str) -> str:
    text = text.replace("\t", " ").rstrip()
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _origin(tests: Sequence[Node]) -> str:
    operands = (operand for test in tests for operand in operands_in(test))
    texts = list(dict.fromkeys(operand.label or operand.span.text for operand in operands))
    shown = [excerpt(text, _WIDTH) for text in texts[:_MOST_NAMED]]
    more = f" and {len(texts) - len(shown):,} more" if len(texts) > len(shown) else ""
    if len(tests) > 1 or isinstance(tests[0], Operand):
        return " or ".join(shown) + more
    if len(texts) > _MOST_SPELLED:
        return f"a test of {', '.join(shown)}{more}"
    return _spelled(tests[0])


def _spelled(node: Node) -> str:
    match node:
        case Operand(span=span, label=label):
            return excerpt(label or span.text, _WIDTH)
        case Not(child):
            return f"not {_spelled(child)}"
        case And(children) | Or(children):
            parts = [
                f"({_spelled(c)})" if isinstance(c, And | Or) else _spelled(c) for c in children
            ]
            return (" and " if isinstance(node, And) else " or ").join(parts)
    return ""
