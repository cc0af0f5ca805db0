"""Fixes a filter's findings, round by round, until nothing is left to fix."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from wildfilter.api.filter import documents_of
from wildfilter.api.linting import findings_in
from wildfilter.api.loading import load
from wildfilter.api.saving import Edit
from wildfilter.base.errors import WildfilterError
from wildfilter.base.findings import Finding
from wildfilter.base.option_names import for_reader
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import excerpt, printable
from wildfilter.engine.proving import budgets
from wildfilter.formats.documents import with_edits
from wildfilter.formats.guessing import foreign_line
from wildfilter.formats.registry import format_of
from wildfilter.linting.autofixes import Proposal, batches, edits_of, is_sound, proposals
from wildfilter.linting.fix_reports import Fix, reports
from wildfilter.linting.merging import merged
from wildfilter.model.document import Document
from wildfilter.model.nodes import FirstMatch


@dataclass(frozen=True, repr=False)
class Fixed(Edit):
    """The result of `fix`: an edit, its `fixes`, and the findings, not merged, around it."""

    fixes: tuple[Fix, ...]
    initial: tuple[Finding, ...] = field(repr=False)  # before the first fix
    remaining: tuple[Finding, ...] = field(repr=False)  # after the last

    def to_dict(self) -> dict[str, Any]:
        """Return the edit as plain data. `lint --fix --json` prints each of its "remaining"."""
        fixes = [
            {"finding": each.finding.to_dict(), "summary": each.summary, "effect": each.effect}
            for each in self.fixes
        ]
        remaining = [each.to_dict() for each in merged(self.remaining)]
        return {"changed": self.changed, "diff": self.diff, "fixes": fixes, "remaining": remaining}


def fix(
    path: str | os.PathLike[str],
    unsafe: bool = False,
    *,
    steps: int = budgets.LINT,
    progress: Progress = no_progress,
    **options: Any,
) -> Fixed:
    """Fix the mistakes in a filter's files. Nothing is written before the result's `save`.

    Without `unsafe`, each fix is proved to change no verdict, for any agent or task, and whatever
    the lists hold. The `options` are those of `load`, and `progress` is that of `lint`.
    """
    return fix_document(
        documents_of(load(path, **options))[0], unsafe=unsafe, steps=steps, progress=progress
    )


def fix_document(
    document: Document,
    only: Finding | None = None,
    *,
    unsafe: bool = False,
    ignored: Collection[str] = (),
    steps: int = budgets.LINT,
    progress: Progress = no_progress,
) -> Fixed:
    """Fix everything that can be fixed, or else just one finding and those merged into it."""
    if line := _foreign_line(document):
        message = f"{document.path} is not fixed: {excerpt(line)!r} does not look like"
        hint = for_reader("check --from", "check format=")
        raise WildfilterError(printable(f"{message} {document.format}; {hint}"))
    initial = tuple(findings_in(document, steps, progress, ignored))
    result = Fixed(document, document, (), initial, initial)
    seen = {_texts(document): result}
    wanted = [each for each in initial if only is None or each in only.parts]
    while made := _next_round(result.document, wanted, unsafe, steps):
        batch, after = made
        # Fixes that undo each other are all dropped, so a second run comes back to the same text.
        if earlier := seen.get(_texts(after)):
            return earlier
        fixes = (*result.fixes, *reports(batch, result.document, after, steps))
        remaining = findings_in(after, steps, progress, ignored)
        result = seen[_texts(after)] = Fixed(document, after, fixes, initial, tuple(remaining))
        wanted = [] if only else remaining
    return result


def fixable(document: Document, findings: Sequence[Finding], steps: int) -> set[Finding]:
    """Pick the findings, not merged, whose fixes would pass their checks."""
    if _foreign_line(document):
        return set()
    by_code: dict[tuple[str, bool], list[Proposal]] = {}
    for each in proposals(document, findings):
        by_code.setdefault((each.finding.code, each.finding.has_safe_fix), []).append(each)
    groups = (batch for fixes in by_code.values() for batch in batches(fixes))
    return {each.finding for batch in groups for each in _applied(document, batch, steps)[0]}


def _next_round(
    document: Document, findings: Sequence[Finding], unsafe: bool, steps: int
) -> tuple[list[Proposal], Document] | None:
    """Make the first batch in which some fix passes."""
    results = (_applied(document, batch, steps) for batch in _in_order(document, findings, unsafe))
    return next((each for each in results if each[0]), None)


def _applied(
    document: Document, batch: list[Proposal], steps: int
) -> tuple[list[Proposal], Document]:
    """Return the fixes that pass, and the result. A batch that fails is tried again in halves."""
    made: list[Proposal] = []
    result, pending = document, [batch]
    while pending:
        batch = pending.pop()
        trial = [*made, *batch]
        after = with_edits(document, edits_of(trial))
        if is_sound(trial, document, after, steps):
            made, result = trial, after
        elif half := len(batch) // 2:
            pending += [batch[half:], batch[:half]]
    return made, result


def _in_order(
    document: Document, findings: Sequence[Finding], unsafe: bool
) -> Iterator[list[Proposal]]:
    """Yield repairs, then moves, then removals, since a repair can bring a dead rule to life."""
    fixes = proposals(document, findings)
    if unsafe:
        yield from batches(f for f in fixes if not (f.finding.has_safe_fix or f.autofix.is_move))
        yield from batches(f for f in fixes if f.autofix.is_move)
    yield from batches(f for f in fixes if f.finding.has_safe_fix)


def _foreign_line(document: Document) -> str | None:
    """Find a sign of a wrong --from, which must not lead to an edit: any text reads as rules."""
    path = document.path
    if not (path and path.is_file() and isinstance(document.node, FirstMatch)) or document.settings:
        return None
    if (named := format_of(path)) and named.name == document.format:
        return None
    return foreign_line(document.sources[0].text, document.format)


def _texts(document: Document) -> tuple[str, ...]:
    return tuple(source.text for source in document.sources)
