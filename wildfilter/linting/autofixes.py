"""Groups the edits that findings carry, and checks their result. A safe fix is proved."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from wildfilter.base.edits import TextEdit
from wildfilter.base.findings import Autofix, Finding
from wildfilter.engine.proving.prover import EditProver
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node, Operand, operands_in


class Proposal(NamedTuple):
    """A finding that has an autofix."""

    finding: Finding
    autofix: Autofix


class ChangedFilter(NamedTuple):
    name: str
    old: Node
    new: Node


def proposals(document: Document, findings: Iterable[Finding]) -> list[Proposal]:
    """Pick the findings whose edits are in the document's texts, and not in an extract of one."""
    texts = {source.name: source.text for source in document.sources}
    return [
        Proposal(each, each.autofix)
        for each in findings
        if each.autofix and texts.get(each.source) == each.autofix.span.source.text
    ]


def batches(fixes: Iterable[Proposal]) -> list[list[Proposal]]:
    """Group the fixes so that no two in a group change the same text."""
    groups: list[list[Proposal]] = []
    for each in sorted(fixes, key=lambda each: (each.finding.source, each.autofix.span.start)):
        span = each.autofix.span
        for group in groups:
            last = group[-1].autofix.span
            if last.source.name != span.source.name or last.stop <= span.start:
                group.append(each)
                break
        else:
            groups.append([each])
    return groups


def edits_of(fixes: Iterable[Proposal]) -> list[TextEdit]:
    return [edit for each in fixes for edit in each.autofix.edits]


def is_sound(fixes: Sequence[Proposal], before: Document, after: Document, steps: int) -> bool:
    """Tell whether the result loads, keeps every comment, and reads as the fixes intend."""
    if after.errors or [f.name for f in before.filters] != [f.name for f in after.filters]:
        return False
    old, new = (Counter(each.text.strip() for each in d.comments) for d in (before, after))
    if old - new:
        return False
    written = {operand.span.text for operand in operands_of(after)}
    for text in (each.autofix.text for each in fixes):
        if text and text not in written and not _is_comment(text, new):
            return False
    if not any(each.finding.has_safe_fix for each in fixes):
        return True
    if Counter(f.code for f in after.findings) - Counter(f.code for f in before.findings):
        return False
    return _keeps_verdicts(before, after, steps)


def _is_comment(text: str, comments: Collection[str]) -> bool:
    # A rule that is commented out may run on into a comment of its own.
    return text.strip() in comments or any(each.startswith(text) for each in comments)


def _keeps_verdicts(before: Document, after: Document, steps: int) -> bool:
    """Prove that no verdict changes, whatever the lists and the unedited files hold."""
    texts = {source.name: source.text for source in before.sources}
    edited = (source.name for source in after.sources if source.text != texts.get(source.name))
    prover = EditProver(steps, {before.sources[0].name, *edited})
    return all(prover.proves_equal(each.old, each.new) for each in changed_filters(before, after))


def operands_of(document: Document) -> Iterator[Operand]:
    return chain.from_iterable(operands_in(f.node) for f in (document.chosen, *document.filters))


def changed_filters(before: Document, after: Document) -> list[ChangedFilter]:
    pairs = zip((before.chosen, *before.filters), (after.chosen, *after.filters), strict=True)
    return [
        ChangedFilter(old.name, old.node, new.node) for old, new in pairs if old.node != new.node
    ]
