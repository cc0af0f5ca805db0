"""Tells how two filters differ: by proof, with reasons, and on a list of URLs."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

from wildfilter.api.comparison import STEPS, Comparison, compare
from wildfilter.api.filter import Filter, documents_of, node_of
from wildfilter.model.document import Document
from wildfilter.urllists.changes import Changes, changes_in
from wildfilter.urllists.entries import Batch, Report


@dataclass(frozen=True, slots=True)
class Diff:
    """A comparison, why each side treats its examples as it does, and the changes on a list.

    Each of the reasons is None if there is no such example, or else has a "left" and a "right".
    """

    comparison: Comparison
    only_left_reasons: dict[str, str] | None
    only_right_reasons: dict[str, str] | None
    urls: Changes | None

    @property
    def differs(self) -> bool | None:
        """Whether the proof or the list shows a difference. None if that is undecided."""
        if self.urls and self.urls.groups:
            return True
        return {"equivalent": False, "undecided": None}.get(self.comparison.relation, True)

    @property
    def exceeds_proof(self) -> bool:
        """Whether the list differs in a direction for which the proof has no example."""
        examples = {"left": self.comparison.only_left, "right": self.comparison.only_right}
        return any(not examples[group.only] for group in (self.urls.groups if self.urls else ()))

    def to_dict(self) -> dict[str, Any]:
        return {
            **asdict(self.comparison),
            "only_left_reasons": self.only_left_reasons,
            "only_right_reasons": self.only_right_reasons,
            **({"urls": self.urls.to_dict()} if self.urls else {}),
        }


def diff(
    left: Filter, right: Filter, batches: Iterable[Batch] | None, report: Report, steps: int = STEPS
) -> Diff:
    """Compare two filters by proof and, if there are `batches`, on their URLs too."""

    def reasons(url: str | None) -> dict[str, str] | None:
        if url is None:
            return None
        return {"left": left.explain(url).reason, "right": right.explain(url).reason}

    comparison = compare(left, right, steps=steps)
    match documents_of(left), documents_of(right):
        case [left_document], [right_document]:
            comparison = _with_size_limits(comparison, left_document, right_document)
            comparison = _with_names(comparison, left_document, right_document)
    urls = None if batches is None else changes_in(node_of(left), node_of(right), batches, report)
    return Diff(comparison, reasons(comparison.only_left), reasons(comparison.only_right), urls)


def has_unapplied_sizes(document: Document) -> bool:
    """Tell whether the document has size limits that its filter leaves out."""
    return bool(document.chosen.size_limits) and "size" not in document.options


def _with_size_limits(comparison: Comparison, left: Document, right: Document) -> Comparison:
    """Count unapplied size limits as a difference, between two documents of one format."""
    if comparison.relation != "equivalent" or left.format != right.format or "size" in left.options:
        return comparison
    on_left, on_right = (
        {(limit.is_maximum, limit.size) for limit in each.chosen.size_limits}
        for each in (left, right)
    )
    reason = "both accept the same URLs, but their size limits differ; --size applies them"
    if on_left == on_right:
        return comparison
    return replace(comparison, relation="different", reason=reason)


def _with_names(comparison: Comparison, left: Document, right: Document) -> Comparison:
    """Name the agent or task that was compared, so that the claim is not read as the file's."""
    on_left, on_right = left.chosen.name, right.chosen.name
    if on_left and on_right and on_left != on_right:
        limit = f"this compares {on_left} on the left with {on_right} on the right"
    elif on_left or on_right:
        limit = f"this holds for {on_left or on_right} only"
    else:
        return comparison
    return replace(comparison, reason=f"{comparison.reason}; {limit}")
