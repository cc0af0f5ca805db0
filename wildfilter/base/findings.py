"""Remarks about a filter that loads: a reader's warnings and the linter's results."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from wildfilter.base.codes import CODES, Code
from wildfilter.base.codes import Severity as Severity
from wildfilter.base.edits import TextEdit, respell
from wildfilter.base.source import Span, printable

#: A source's name, a line and a column.
Position = tuple[str, int, int]

_DOCUMENTED = ("code", "severity", "message", "source", "line", "column", "fix", "example")


@dataclass(frozen=True, slots=True)
class Autofix:
    """The edits that carry out a finding's advice. They are read back before they are trusted."""

    summary: str
    span: Span  # the text that they change
    edits: tuple[TextEdit, ...]
    #: The text of an operand or a comment that the edited document must have.
    text: str | None = None
    #: Whether it changes the order of the rules, which is never a safe fix.
    is_move: bool = False


@dataclass(frozen=True, slots=True)
class Cause:
    """The rule that is to blame for a finding elsewhere, and what to say if it causes several."""

    span: Span
    message: str = ""  # a count of the findings is appended
    fix: str = ""
    #: It is plainly the mistake, so it is reported in the place of even a single finding.
    is_certain: bool = field(default=False, compare=False)


@dataclass(frozen=True, slots=True)
class Finding:
    """A likely mistake. `fix` is advice, and `example` is a URL that shows it, if there is one."""

    code: str
    severity: Severity
    message: str
    source: str
    line: int
    column: int
    fix: str
    example: str | None
    span: Span = field(repr=False, compare=False)
    autofix: Autofix | None = field(default=None, repr=False, compare=False)
    cause: Cause | None = field(default=None, repr=False, compare=False)
    merged: tuple["Finding", ...] = field(default=(), repr=False, compare=False)
    #: For a note that concerns only some URLs, the test for those.
    bears_on: Callable[[str], bool] | None = field(default=None, repr=False, compare=False)

    @property
    def position(self) -> Position:
        """The source, line and column, by which findings are sorted."""
        return self.source, self.line, self.column

    @property
    def kind(self) -> Code:
        """What all findings of this code have in common."""
        return CODES[self.code]

    @property
    def parts(self) -> tuple["Finding", ...]:
        """The findings that were merged into this one, or else this one alone."""
        return self.merged or (self,)

    @property
    def has_safe_fix(self) -> bool:
        """Whether it has an autofix that is meant to change no verdict."""
        return self.autofix is not None and self.kind.has_safe_fix and not self.autofix.is_move

    def to_dict(self) -> dict[str, Any]:
        """Return what `lint --json` prints for this finding."""
        return {name: getattr(self, name) for name in _DOCUMENTED}

    def __str__(self) -> str:
        place = f"{self.source}:{self.line}:{self.column}"
        lines = [f"{place}: {self.severity}: {self.message} [{self.code}]", f"  fix: {self.fix}"]
        if self.example is not None:
            lines.append(f"  example: {self.example}")
        return "\n".join(map(printable, lines))


def finding(
    code: str,
    span: Span,
    message: str,
    fix: str,
    example: str | None = None,
    severity: Severity | None = None,
    *,
    replacement: str | None = None,
    autofix: Autofix | None = None,
    cause: Cause | None = None,
) -> Finding:
    """Build a finding, with its code's severity unless another is given.

    `replacement` is the simplest autofix: the text that the span should have.
    """
    if replacement is not None and (edits := respell(span, replacement)):
        autofix = Autofix(f"replaced {span.text!r} with {replacement!r}", span, edits)
    kind = CODES[code]  # looked up in any case, so that no code can be missing from the table
    severity = severity or kind.severity
    return Finding(code, severity, message, *position_of(span), fix, example, span, autofix, cause)


def rewrite(operand: Span, text: str) -> Autofix | None:
    """Build the autofix that gives an operand a new text. None if that cannot be written there."""
    edits = respell(operand, text)
    return Autofix(f"now {text}", operand, edits, text.removeprefix("not ")) if edits else None


def position_of(span: Span) -> Position:
    """Return where a finding on the span is shown. An implied span is put at its file's start."""
    return span.source.name, max(span.line, 1), max(span.column, 1)
