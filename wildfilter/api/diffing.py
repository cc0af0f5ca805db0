"""What `diff` adds to a comparison: its report, and the size limits of two projects."""

from collections.abc import Iterator
from dataclasses import replace

from wildfilter.api.comparison import Comparison, limit_of
from wildfilter.api.translation import left_out_notes
from wildfilter.base.source import excerpt, plural, printable
from wildfilter.base.styled import Line, heading, line_of
from wildfilter.base.wording import and_more
from wildfilter.model.document import Document
from wildfilter.urllists.changes import Changes

_MAX_GROUPS = 20
_MAX_HOSTS = 10
_HEADINGS = {"wider": "THE RIGHT ACCEPTS LESS", "narrower": "THE RIGHT ACCEPTS MORE"}


def differs(comparison: Comparison) -> bool | None:
    """Return whether the proof or the list shows a difference, or None if that is undecided."""
    if comparison.urls and comparison.urls.groups:
        return True
    return {"equivalent": False, "undecided": None}.get(comparison.relation, True)


def report_lines(comparison: Comparison) -> Iterator[Line]:
    """Write the report: the relation, its examples, and the changes on the list."""
    title = _HEADINGS.get(comparison.relation, comparison.relation.upper())
    yield [
        (title, "good" if comparison.relation == "equivalent" else "bad", True),
        (f"  {printable(comparison.reason)}", "normal", False),
    ]
    examples = {"left": comparison.only_left, "right": comparison.only_right}
    for side, url in examples.items():
        if url is not None:
            yield from heading(f"Only the {side} accepts  {printable(url)}")
            for name, text in comparison.reasons_for(url).items():
                yield line_of(f"  {name + ':':6} {text}")
    if changes := comparison.urls:
        yield from _change_lines(changes)
        if any(not examples[group.only] for group in changes.groups):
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


def uncompared_notes(document: Document, name: str) -> Iterator[str]:
    """Yield a note on each thing that the document says, and that a comparison leaves out."""
    if document.chosen.size_limits and "size" not in document.options:
        yield f"the size limits in {name} are not compared; --size applies them"
    yield from left_out_notes([document])


def with_size_limits(comparison: Comparison, left: Document, right: Document) -> Comparison:
    """Count unapplied size limits as a difference, between two documents of one format."""
    if comparison.relation != "equivalent" or left.format != right.format or "size" in left.options:
        return comparison
    on_left, on_right = (
        {(limit.is_maximum, limit.size) for limit in each.chosen.size_limits}
        for each in (left, right)
    )
    reason = "both accept the same URLs, but their size limits differ; --size applies them"
    reason += limit_of(left, right)
    if on_left == on_right:
        return comparison
    return replace(comparison, relation="different", reason=reason)
