"""The notes above each rule of an export: the author's comments, and the operands behind the rule.

A note is one line of a comment, without its marker. It has only printable characters.
"""

import re
from collections.abc import Container, Iterable, Sequence

from wildfilter.base.source import Source, Span, excerpt
from wildfilter.engine.rewriting.recover import matches_everything
from wildfilter.model.comments import Comment, comments_for, rule_spans
from wildfilter.model.document import Document
from wildfilter.model.nodes import And, Node, Not, Operand, Or, operands_in

_MAX_NAMED = 6
_MAX_SPELLED = 50
_WIDTH = 200


class Comments:
    """Hands each of the author's comments to a writer once, with the rule that it belongs to."""

    def __init__(
        self, node: Node, documents: Iterable[Document], shown: Container[Span] = ()
    ) -> None:
        """`shown` are the spans that the export shows elsewhere, so that no note quotes them."""
        self._shown = shown
        comments = comments_in(node, documents)
        self.heading = _notes(each for each in comments if each.position == "heading")
        self._closing = _notes(each for each in comments if each.position == "closing")
        self._node = node
        self._waiting: dict[tuple[Source, int], list[Comment]] = {}
        for comment in comments:
            if comment.rule:
                self._waiting.setdefault(_key(comment.rule), []).append(comment)
        self._introduced: set[tuple[Source, int]] = set()
        self._last_origin = ""

    def above(self, tests: Sequence[Node], written: str | None = None) -> list[str]:
        """Return the notes for a rule that stands for any of these tests.

        The last note quotes the tests, unless the rule is `written` just as its author wrote it.
        """
        notes = self._claim(span for test in tests for span in rule_spans(test))
        match tests:
            case [Operand(span=span)] if span.text in (written, f"+{written}", f"-{written}"):
                return notes
            case [Operand(span=span)] if span in self._shown:
                return notes
            case [Operand(span=span)] if notes and span.source.has_settings:  # a name adds nothing
                return notes
            case [Operand(span=span, label=label)] if label and label != span.text:
                if span.is_written and _key(span) not in self._introduced:
                    self._introduced.add(_key(span))
                    notes.append(_note(f" From {excerpt(span.text, _WIDTH)}:"))
        origin = _origin(tests)
        if origin and origin != self._last_origin:  # one operand may become several rules
            notes.append(_note(f" {origin}"))
        self._last_origin = origin
        return notes

    def on_catch_all(self) -> list[str]:
        """Return the notes of the first catch-all that no rule has claimed."""
        catch_all = next(filter(matches_everything, self._unclaimed()), None)
        return self._claim([catch_all.span]) if catch_all else []

    def rest(self) -> list[str]:
        """Return the notes that follow the last rule.

        An operand that was merged or left out is quoted below its comment, to show whose that is.
        A catch-all, or an operand among settings, takes its comment with it.
        """
        notes = []
        for operand in self._unclaimed():
            is_quoted = not operand.span.source.has_settings and not matches_everything(operand)
            if is_quoted and (own := self._claim([operand.span])):
                notes += [*own, _note(f" {excerpt(operand.span.text, _WIDTH)}")]
        return [*notes, *self._closing]

    def _unclaimed(self) -> list[Operand]:
        operands = operands_in(self._node) if self._waiting else ()
        return [each for each in operands if _key(each.span) in self._waiting]

    def _claim(self, spans: Iterable[Span]) -> list[str]:
        if not self._waiting:
            return []
        return _notes(each for span in spans for each in self._waiting.pop(_key(span), ()))


def comments_in(node: Node, documents: Iterable[Document]) -> list[Comment]:
    """Select the documents' comments that are about the node's rules, or about their files."""
    return comments_for(node, [each for document in documents for each in document.attached])


def hashed(notes: Iterable[str], indent: str = "") -> list[str]:
    """Turn notes into lines that start with #."""
    return [f"{indent}#{note}" for note in notes]


def in_xml(note: str) -> str:
    """Make a note safe inside an XML comment, by parting `--` and Spring's `${` and `#{`."""
    return re.sub(r"-(?=-)|[$#](?=\{)", r"\g<0> ", f" {note.strip()} ")


def in_sql(note: str) -> str:
    """Make a note an SQL comment. Even there, Spark reads `${name}` and a final backslash."""
    return re.sub(r"\$(?=\{)|\\\Z", r"\g<0> ", f"-- {note.strip()}".rstrip())


def with_entries(entries: Iterable[tuple[str, Node]], comments: Comments) -> list[str]:
    """Write the lines of a commented list, given each entry and the test that it came from."""
    lines = hashed(comments.heading)
    for entry, test in entries:
        lines += [*hashed(comments.above([test], entry)), entry]
    return lines + hashed(comments.rest())


def _key(span: Span) -> tuple[Source, int]:
    return span.source, span.start


def _notes(comments: Iterable[Comment]) -> list[str]:
    return [_note(line) for comment in comments for line in comment.lines]


def _note(text: str) -> str:
    text = text.replace("\t", " ").rstrip()
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def _origin(tests: Sequence[Node]) -> str:
    operands = [operand for test in tests for operand in operands_in(test)]
    # What a reader implies is worded as a reason, which cannot be joined with `and` and `not`.
    quotable = [each for each in operands if each.label or each.span.is_written]
    has_implied = len(quotable) < len(operands) and not all(isinstance(t, Operand) for t in tests)
    named = quotable if has_implied else operands
    texts = list(dict.fromkeys(operand.label or operand.span.text for operand in named))
    shown = [excerpt(text, _WIDTH) for text in texts[:_MAX_NAMED]]
    more = f" and {len(texts) - len(shown):,} more" if len(texts) > len(shown) else ""
    if len(tests) > 1 or isinstance(tests[0], Operand):
        return " or ".join(shown) + more
    if len(texts) > _MAX_SPELLED or has_implied:
        return f"a test of {', '.join(shown)}{more}" if shown else ""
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
