"""How `lint` shows a finding and a fix."""

from wildfilter.base.errors import source_lines
from wildfilter.base.findings import Finding, Severity
from wildfilter.base.source import printable
from wildfilter.base.styled import Line, Style, line_of
from wildfilter.linting.fix_reports import Fix

STYLES: dict[Severity, Style] = {"error": "bad", "warning": "normal", "note": "dim"}

_IN_A_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_A_PROPERTY = _IN_A_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_text(found: Finding, flag: str | None) -> list[Line]:
    """Show a finding with its line. `flag` is the option that would fix it."""
    first, advice, *rest = str(found).split("\n")
    lines = [[(first, STYLES[found.severity], True)]]
    lines += map(line_of, source_lines(found.span) if found.span.start < found.span.stop else [])
    lines.append([(advice, "normal", False), (f" [{flag}]" if flag else "", "good", False)])
    return [*lines, *map(line_of, rest)]


def as_annotation(found: Finding) -> str:
    """Write a workflow command, which GitHub shows beside the line."""
    level = "notice" if found.severity == "note" else found.severity
    place = {"file": found.source, "line": found.line, "col": found.column, "title": found.code}
    lines = [found.message, f"fix: {found.fix}"]
    if found.example is not None:
        lines.append(f"example: {found.example}")
    properties = (f"{key}={str(value).translate(_IN_A_PROPERTY)}" for key, value in place.items())
    message = "\n".join(map(printable, lines)).translate(_IN_A_MESSAGE)
    return f"::{level} {','.join(properties)}::{message}"


def as_report(fix: Fix, verb: str) -> str:
    """Say what a fix changes in the text, and in the verdicts."""
    found = fix.finding
    first = f"{found.source}:{found.line}: {verb}: {fix.summary} [{found.code}]"
    return f"{printable(first)}\n  {printable(fix.effect)}"
