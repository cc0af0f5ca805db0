"""Merges the findings that have one cause, so that a mistake is reported once."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from operator import attrgetter

from wildfilter.base.findings import Cause, Finding, finding, position_of
from wildfilter.base.source import plural
from wildfilter.base.wording import line_ranges

_MIN_MERGED = 3  # fewer findings with one cause are clearer one by one
_MAX_HARMLESS = 5  # more redundant rules than this, one by one, would bury a file's real mistakes
_MAX_RANGES = 10
_position = attrgetter("position")


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """Merge the findings as the table of codes says, and put them in source order."""
    findings = _with_typos_merged(sorted(findings, key=_position))
    causes = _causes_to_report(findings)
    cause_at = {position_of(cause.span): cause for cause in causes}
    advice = Counter((each.code, each.source, each.fix) for each in findings if not each.merged)
    needless = Counter(each.source for each in findings if _is_harmless(each, causes))
    groups: dict[object, list[Finding]] = {}
    for at, each in enumerate(findings):
        key: object = at
        same_advice = (each.code, each.source, each.fix)
        if each.cause in causes:
            key = each.cause
        elif each.code == "any-host" and each.position in cause_at:  # that is why it hides them
            key = cause_at[each.position]
        elif _is_harmless(each, causes) and needless[each.source] > _MAX_HARMLESS:
            key = (each.code, each.source)
        elif each.kind.merged_by == "file":
            key = (each.code, each.source, each.severity)
        elif each.kind.merged_by == "advice" and advice[same_advice] >= _MIN_MERGED:
            key = same_advice
        groups.setdefault(key, []).append(each)
    return sorted((_as_one(group, causes) for group in groups.values()), key=_position)


def _causes_to_report(findings: list[Finding]) -> set[Cause]:
    """Select the rules that are reported in the place of those that they hide.

    Where many rules of a file hide only rules that agree with them, its author writes redundant
    rules by habit, and none of the broad ones is likely to be a mistake.
    """
    counts = Counter(each.cause for each in findings if each.kind.merged_by == "cause")
    broad = {cause for cause, count in counts.items() if cause and count >= _MIN_MERGED}
    certain = {each.cause for each in findings if each.cause and each.cause.is_certain}
    harmless = broad - certain - {each.cause for each in findings if each.severity == "error"}
    in_file = Counter(each.span.source.name for each in harmless)
    habitual = {each for each in harmless if in_file[each.span.source.name] >= _MIN_MERGED}
    return (broad - habitual) | certain


def _is_harmless(found: Finding, causes: Collection[Cause]) -> bool:
    """Tell whether it is about a rule that merely repeats others, with none of them to blame."""
    is_redundant = found.kind.merged_by == "cause" and found.severity == "warning"
    return is_redundant and found.cause not in causes


def _with_typos_merged(findings: list[Finding]) -> list[Finding]:
    """Merge each typo into the error that it causes, which takes the typo's advice."""
    errors = {each.position for each in findings if each.code == "matches-no-url"}
    typos = {
        f.position: f for f in findings if f.kind.merged_by == "place" and f.position in errors
    }
    result = []
    for each in findings:
        typo = typos.get(each.position)
        if typo and each.code == "matches-no-url":
            message = f"{each.message}: {typo.message}"
            result.append(replace(each, message=message, fix=typo.fix, merged=(each, typo)))
        elif each is not typo:
            result.append(each)
    return result


def _as_one(group: list[Finding], causes: Collection[Cause]) -> Finding:
    first, *others = group
    hidden = [each for each in group if each.cause in causes]
    if not (others or hidden):
        return first
    cause = hidden[0].cause if hidden else None
    if cause is None:
        message = f"{first.message} (and {plural(len(others), 'other')} like it, {_lines(others)})"
        parts = tuple(part for each in group for part in each.parts)
        return replace(first, message=message, merged=parts)
    worst = next((each for each in hidden if each.severity == "error"), hidden[0])
    message = f"{cause.message} {plural(len(hidden), 'rule')}, {_lines(hidden)}"
    example = worst.example
    if any_host := next((each for each in group if each.code == "any-host"), None):
        message, example = f"{message}, and lets in every host", any_host.example
    found = finding(worst.code, cause.span, message, cause.fix, example, worst.severity)
    return replace(found, merged=tuple(group))


def _lines(findings: list[Finding]) -> str:
    return f"on {line_ranges((each.line for each in findings), _MAX_RANGES)}"
