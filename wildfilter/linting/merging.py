"""One cause is one finding, however many places show it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from wildfilter.base.findings import Finding, finding, position_of
from wildfilter.base.source import plural

Place = tuple[str, int, int]

#: An author who makes one of these slips makes it throughout the file.
_HABITS = (
    "any-host",
    "bare-domain",
    "http-only",
    "not-checked",
    "open-host",
    "past-host",
    "prefer-ext",
    "prefer-site",
    "subdomain-hyphen",
    "unescaped-dot",
    "unescaped-question-mark",
    "wildcard-in-regex",
)
#: These have one cause where they have one fix.
_BY_FIX = (
    "inline-comment",
    "leading-space",
    "matches-no-url",
    "not-a-host",
    "partial-regex",
    "trailing-space",
)
_FEWEST = 3  # fewer findings with one cause are clearer one by one
_TYPOS = ("mistyped-term", "stray-character")
_MOST_LINES = 10


def place_of(found: Finding) -> Place:
    return found.source, found.line, found.column


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """The findings in source order, with those that share a cause or a habit as one.

    Such a finding holds in `_others` all that it stands for, the first included.
    """
    findings = _with_typos_folded(sorted(findings, key=place_of))
    counts = Counter(each.cause for each in findings if each.cause)
    causes = {position_of(cause.span): cause for cause, count in counts.items() if count >= _FEWEST}
    fixes = Counter((each.code, each.source, each.fix) for each in findings if not each.merged)
    groups: dict[object, list[Finding]] = {}
    for at, each in enumerate(findings):
        key: object = at
        if each.cause and counts[each.cause] >= _FEWEST:
            key = each.cause
        elif each.code == "any-host" and place_of(each) in causes:  # that is why it hides them
            key = causes[place_of(each)]
        elif each.code in _HABITS:
            key = (each.code, each.source, each.severity)
        elif each.code in _BY_FIX and fixes[each.code, each.source, each.fix] >= _FEWEST:
            key = (each.code, each.source, each.fix)
        groups.setdefault(key, []).append(each)
    return sorted(map(_as_one, groups.values()), key=place_of)


def _with_typos_folded(findings: list[Finding]) -> list[Finding]:
    """A typo that makes its pattern match no URL gives that error its cause and its fix."""
    errors = {place_of(each) for each in findings if each.code == "matches-no-url"}
    typos = {place_of(f): f for f in findings if f.code in _TYPOS and place_of(f) in errors}
    folded = []
    for each in findings:
        typo = typos.get(place_of(each))
        if typo and each.code == "matches-no-url":
            message = f"{each.message}: {typo.message}"
            folded.append(replace(each, message=message, fix=typo.fix, merged=(each, typo)))
        elif each is not typo:
            folded.append(each)
    return folded


def _as_one(group: list[Finding]) -> Finding:
    first, *others = group
    if not others:
        return first
    hidden = [each for each in group if each.cause]
    cause = hidden[0].cause if hidden else None
    if cause is None:
        message = f"{first.message} (and {plural(len(others), 'other')} like it, {_lines(others)})"
        parts = tuple(part for each in group for part in each.merged or [each])
        return replace(first, message=message, merged=parts)
    worst = next((each for each in hidden if each.severity == "error"), hidden[0])
    message = f"{cause.message} {plural(len(hidden), 'rule')}, {_lines(hidden)}"
    example = worst.example
    if stranger := next((each for each in group if each.code == "any-host"), None):
        message, example = f"{message}, and lets in every host", stranger.example
    return replace(
        finding(worst.code, cause.span, message, cause.fix),
        severity=worst.severity,
        message=message,
        example=example,
        merged=tuple(group),
    )


def _lines(findings: list[Finding]) -> str:
    """Such as "on lines 3, 7-12 and 20"."""
    numbers = sorted({each.line for each in findings})
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    names = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    if len(names) > _MOST_LINES:
        names[_MOST_LINES - 1 :] = [f"others up to {numbers[-1]}"]
    text = f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
    return f"on line{'s' if len(numbers) > 1 else ''} {text}"
