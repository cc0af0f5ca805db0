"""Compares two filters."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, fields
from typing import Any

from wildfilter.api.filter import Filter, documents_of, node_of
from wildfilter.api.given_urls import batches_of_urls
from wildfilter.api.url_lists import raise_if_error
from wildfilter.base.progress import Progress, no_progress
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving import comparison as proving
from wildfilter.model.document import Document
from wildfilter.urllists.changes import Changes, changes_in
from wildfilter.urllists.records import Batch, Report


@dataclass(frozen=True, kw_only=True)
class Comparison(proving.Comparison):
    """How the left filter relates to the right.

    `relation` is "equivalent", "wider", "narrower", "different" or "undecided", and `reason` says
    why. `only_left` is None, or a URL that only the left accepts, and `only_right` likewise.
    `holds_on` is None, or describes the URLs to which the proof is limited. `urls` has the changes
    on the list of URLs, if one was given.
    """

    urls: Changes | None = field(repr=False)
    _sides: tuple[Filter, Filter] = field(repr=False, compare=False)

    def reasons_for(self, url: str) -> dict[str, str]:
        """Return the reason for each side's verdict on the URL, under "left" and "right"."""
        left, right = self._sides
        return {"left": left.explain(url).reason, "right": right.explain(url).reason}

    def to_dict(self) -> dict[str, Any]:
        """Return what `diff --json` prints."""
        proof = {each.name: getattr(self, each.name) for each in fields(proving.Comparison)}
        examples = {"only_left_reasons": self.only_left, "only_right_reasons": self.only_right}
        reasons = {k: None if url is None else self.reasons_for(url) for k, url in examples.items()}
        return proof | reasons | ({"urls": self.urls.to_dict()} if self.urls else {})


def compare(
    left: Filter,
    right: Filter,
    *,
    urls: Iterable[str] | None = None,
    steps: int = budgets.PROOF,
    progress: Progress = no_progress,
) -> Comparison:
    """Prove that two filters accept the same URLs, or find a URL that tells them apart.

    This is a proof, not a test on samples. Each direction may take `steps` steps. With `urls`, the
    result also counts those whose verdicts differ, and `progress(done, total)` follows the count.
    """
    batches = None if urls is None else batches_of_urls(urls, "compare", progress)
    return compare_on(left, right, batches, raise_if_error, steps)


def compare_on(
    left: Filter, right: Filter, batches: Iterable[Batch] | None, report: Report, steps: int
) -> Comparison:
    """Do what `compare` does, on lists whose bad lines go to `report`."""
    proof = proving.compare_nodes(node_of(left), node_of(right), steps)
    urls = None if batches is None else changes_in(node_of(left), node_of(right), batches, report)
    facts = asdict(proof)
    match documents_of(left), documents_of(right):
        case [left_document], [right_document]:
            facts["reason"] += limit_of(left_document, right_document)
    return Comparison(**facts, urls=urls, _sides=(left, right))


def limit_of(left: Document, right: Document) -> str:
    """Name the agent or task that was compared, so that the claim is not read as the file's."""
    on_left, on_right = left.chosen.name, right.chosen.name
    if on_left and on_right and on_left != on_right:
        return f"; this compares {on_left} on the left with {on_right} on the right"
    return f"; this holds for {on_left or on_right} only" if on_left or on_right else ""
