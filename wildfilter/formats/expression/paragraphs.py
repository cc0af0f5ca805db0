"""Lays out an author's comments and blank lines among the operands of an expression."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wildfilter.base.source import LINE_BREAK, Source, Span, printable
from wildfilter.language.printer import Margin
from wildfilter.model.comments import BLANK_LINE, Comment


@dataclass(frozen=True, slots=True)
class Paragraphs:
    header: list[str]
    margins: list[Margin]  # one for each operand
    footer: list[str]


def lay_out(operands: Sequence[Span], comments: Iterable[Comment]) -> Paragraphs:
    """Place the comments in their source's order. One whose rule is gone gets its own paragraph."""
    layout = Paragraphs([], [Margin() for _ in operands], [])
    items: dict[Source, list[tuple[Span, Margin | Comment]]] = {}
    following: dict[Source, int] = {}  # the index after that of the source's last operand
    for at, span in enumerate(operands):
        if span.is_written:
            items.setdefault(span.source, []).append((span, layout.margins[at]))
            following[span.source] = at + 1
    for comment in comments:
        items.setdefault(comment.span.source, []).append((comment.span, comment))
    for own in items.values():
        own.sort(key=lambda item: item[0].start)
    endings = {source: _fill_margins(own) for source, own in items.items()}
    for source, lines in endings.items():
        if source not in following:
            layout.header.extend([*lines, ""])
        elif following[source] == len(operands):
            layout.footer.extend(lines)
        elif lines:
            layout.margins[following[source]].above[:0] = [*lines, ""]
    if following:  # the opening paragraphs go above any `not` or parenthesis
        top = next(each for _, each in items[next(iter(following))] if isinstance(each, Margin))
        cut = max((at + 1 for at, line in enumerate(top.above) if not line), default=0)
        layout.header.extend(top.above[:cut])
        del top.above[:cut]
    return layout


def _fill_margins(items: list[tuple[Span, Margin | Comment]]) -> list[str]:
    """Fill the margins of one source's operands, and return the lines that follow the last."""
    lines: list[str] = []
    previous: Span | None = None
    last = Margin()  # of the last operand
    last_start = -1
    awaited: int | None = None  # where the rule of the previous comment starts
    for span, item in items:
        gap = span.source.text[previous.stop : span.start] if previous else "\n"
        is_orphan = isinstance(item, Margin) and awaited not in (None, span.start)
        if is_orphan or BLANK_LINE.search(gap):
            lines.append("")
        awaited = None
        if isinstance(item, Margin):
            item.above, item.continues = lines, not lines and not LINE_BREAK.search(gap)
            lines, last, last_start = [], item, span.start
        elif not item.rule or item.rule.start != last_start:
            lines += _hashed(item)
            awaited = item.rule.start if item.rule else None
        elif item.position == "beside" and len(item.lines) == 1 and not last.after:
            [last.after] = _hashed(item)
        else:
            last.above += _hashed(item)
        if previous is None or span.stop > previous.stop:
            previous = span
    return lines


def _hashed(comment: Comment) -> list[str]:
    """Write a comment as `#` lines, with escapes for what could end a line or hide text."""
    return ["\t".join(map(printable, f"#{line}".rstrip().split("\t"))) for line in comment.lines]
