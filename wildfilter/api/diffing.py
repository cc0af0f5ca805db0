"""Tells how two filters differ: by proof, with reasons, and on a list of URLs."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from wildfilter.api.comparison import Comparison, compare
from wildfilter.api.filter import Filter, documents_of, node_of
from wildfilter.api.translation import left_out_notes
from wildfilter.base.source import excerpt, plural, printable
from wildfilter.base.styled import Line, heading, line_of
from wildfilter.base.wording import and_more
from wildfilter.engine.proving.budgets import PROOF
from wildfilter.model.document import Document
from wildfilter.urllists.changes import Changes, changes_in
from wildfilter.urllists.records import Batch, Report

_MAX_GROUPS = 20
_MAX_HOSTS = 10
_HEADINGS = {"wider": "THE RIGHT ACCEPTS LESS", "narrower": "THE RIGHT ACCEPTS MORE"}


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

    def lines(self) -> Iterator[Line]:
        """Write the report: the relation, its examples, and the changes on the list."""
        proof = self.comparison
        title = _HEADINGS.get(proof.relation, proof.relation.upper())
        yield [
            (title, "good" if proof.relation == "equivalent" else "bad", True),
            (f"  {printable(proof.reason)}", "normal", False),
        ]
        for side, url, reasons in (
            ("left", proof.only_left, self.only_left_reasons),
            ("right", proof.only_right, self.only_right_reasons),
        ):
            if url is not None and reasons:
                yield from heading(f"Only the {side} accepts  {printable(url)}")
                yield from (line_of(f"  {name + ':':6} {text}") for name, text in reasons.items())
        if self.urls:
            yield from _change_lines(self.urls)
        if self.exceeds_proof:
            yield line_of("Some of these differ where the proof does not reach.")


def _change_lines(changes: Changes) -> Iterator[Line]:
    sides = ", ".join(f"{changes.only(side):,} only by the {side}" for side in ("left", "right"))
    yield from heading(f"Of {plural(changes.total, 'URL')}, accepted: {sides}")
    for group in changes.groups[:_MAX_GROUPS]:
        causes = f"left: {group.left}; right: {group.right}"
        yield line_of(f"  {group.count:,} only by the {group.only} ({causes})")
        yield from (line_of(f"    {excerpt(url, 120)}", "dim") for url in group.examples)
    if hidden := changes.groups[_MAX_GROUPS:]:
        yield line_of(f"  {and_more(len(hidden), '--json', 'smaller group')}")
    if changes.hosts:
        yield from heading("By host")
    for each in changes.hosts[:_MAX_HOSTS]:
        yield line_of(
            f"  {each.count:,} only by the {each.only}: {excerpt(each.host) or 'no host'}"
        )
    if hidden_hosts := changes.hosts[_MAX_HOSTS:]:
        yield line_of(f"  {and_more(len(hidden_hosts), '--json')}")


def diff(
    left: Filter, right: Filter, batches: Iterable[Batch] | None, report: Report, steps: int = PROOF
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


def uncompared_notes(document: Document, name: str) -> Iterator[str]:
    """Yield a note on each thing that the document says, and that a comparison leaves out."""
    if document.chosen.size_limits and "size" not in document.options:
        yield f"the size limits in {name} are not compared; --size applies them"
    yield from left_out_notes([document])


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
