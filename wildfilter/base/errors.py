"""The exceptions, and how they are printed."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from wildfilter.base.privacy import elided, is_among_settings, masked
from wildfilter.base.source import BOM, NOWHERE, Span, excerpt, printable

_CONTEXT = 60  # characters shown on either side of the caret
_WORD = re.compile(r"""[^\s"'<>]*""")


class WildfilterError(ValueError):
    """The base of every error that wildfilter raises."""


class ParseError(WildfilterError):
    """A file or expression cannot be used. `line` and `column` count from 1."""

    _is_in_rule = False  # whether the place is known to be a rule, and so may be quoted

    def __init__(self, message: str, span: Span, hint: str = "") -> None:
        message = masked(message) if is_among_settings(span) else message
        super().__init__(message, span, hint)
        self.span = span
        self.message = message
        self.hint = hint
        self.source = span.source.name
        self.line = max(span.line, 1)
        self.column = max(span.column, 1)

    def within(self, context: str) -> "ParseError":
        """Return the same error, prefixed with the part of the configuration that it is in."""
        return type(self)(f"{context}: {self.message}", self.span, self.hint)

    def __str__(self) -> str:
        quoted = source_lines(self.span, self._is_in_rule)
        lines = [printable(f"{self.span}: {self.message}"), *quoted]
        if self.hint:
            lines.append(f"hint: {printable(self.hint)}")
        return "\n".join(lines)


@dataclass(frozen=True, slots=True, repr=False)
class Obstacle:
    """An operand or rule that a format cannot express, with its place and the reason."""

    span: Span
    reason: str

    @property
    def text(self) -> str:
        return self.span.text

    @property
    def source(self) -> str:
        return self.span.source.name

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def __repr__(self) -> str:
        return f"<Obstacle {self}>"

    def __str__(self) -> str:
        if not self.span.text:
            return self.reason
        return f"{self.span}: {excerpt(self.span.text, 200)}: {self.reason}"


class TranslationError(WildfilterError):
    """The target format cannot say exactly what the filter says."""

    def __init__(self, message: str, obstacles: Iterable[Obstacle] = (), hint: str = "") -> None:
        self.obstacles = tuple(dict.fromkeys(obstacles))
        self._hint = hint
        super().__init__(message, self.obstacles, hint)

    def __str__(self) -> str:
        lines = [self.args[0], *(f"  {obstacle}" for obstacle in self.obstacles)]
        return "\n".join([*lines, f"hint: {self._hint}"] if self._hint else lines)


class MatchTimeout(WildfilterError):
    """A regex took too long on one URL, so that URL has no verdict."""


class RegexError(WildfilterError):
    """A regex is invalid, at this offset in its text."""

    def __init__(self, message: str, offset: int = 0) -> None:
        super().__init__(message)
        self.offset = offset


class UnsupportedRegex(RegexError):
    """A regex uses a construct whose behaviour cannot be reproduced."""


class Inexpressible(WildfilterError):
    """Something has no exact form in the target. It becomes a TranslationError on its way out.

    A regex writer knows only the reason. A caller that knows the operands raises it with those.
    """

    def __init__(self, cause: str | Iterable[Obstacle]) -> None:
        self.obstacles = () if isinstance(cause, str) else tuple(cause)
        super().__init__(cause if isinstance(cause, str) else "; ".join(map(str, self.obstacles)))

    def blaming(self, span: Span = NOWHERE) -> tuple[Obstacle, ...]:
        """Return the obstacles. If only a reason is known, this span is the obstacle."""
        return self.obstacles or (Obstacle(span, str(self)),)


def source_lines(span: Span, is_in_rule: bool = True) -> list[str]:
    """Quote the line on which the span starts, with carets under the span.

    From a file of settings, only the span's own value is quoted. A syntax error, which marks one
    character, may lie in any setting, so it is not quoted at all.
    """
    if not span.is_written or not span.source.text:
        return []
    line, text = span.source.line(span.line), span.source.text
    before, after = text[line.start : span.start].removeprefix(BOM), text[span.start : line.stop]
    if is_among_settings(span):
        if not is_in_rule and span.stop - span.start <= 1:
            return []
        before, after = _own_value(before, after, span.stop - span.start)
    elif not is_in_rule and len(after) == span.stop - span.start:
        after = masked(after)  # a whole line that is not understood may be a mistyped setting
    marked = after[: min(span.stop - span.start, _CONTEXT)]
    if len(before) > _CONTEXT:
        before = f"...{before[-_CONTEXT:]}"
    if len(after) > _CONTEXT:
        after = f"{after[:_CONTEXT]}..."
    carets = "^" * max(1, len(printable(marked)))
    return [f"  {printable(before + after)}", f"  {' ' * len(printable(before))}{carets}"]


def _own_value(before: str, after: str, length: int) -> tuple[str, str]:
    """Reduce the two halves of a line to the words that `length` marked characters touch."""
    start = len(before) - len(_WORD.findall(before[::-1][:_CONTEXT])[0])
    is_key = after[length:].lstrip(" \t\"'").startswith(("=", ":"))
    stop = length if is_key else length + len(_WORD.findall(after[length:][:_CONTEXT])[0])
    value, cut = masked(before[start:] + after[:stop]), len(before) - start
    opening, closing = elided(before[:start], starts_line=True), elided(after[stop:])
    return opening + value[:cut], value[cut:] + closing
