"""Withholds the fix that would remove a rule or operand, where the broad one above is at fault."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wildfilter.base.findings import Finding
from wildfilter.engine.proving.probing import matches
from wildfilter.model.nodes import Node

#: A finding, the index of its rule or operand, and those of the others that make it redundant.
Redundancy = tuple[Finding, int, Sequence[int]]

_MAX_SHADOWED = 2
_UNNAMED = "https://zz.zz/"  # with few letters, so that a short word does not match it by chance


def keeping_shadowed(found: Sequence[Redundancy], tests: Sequence[Node]) -> Iterator[Finding]:
    """Yield the findings, without the removal of anything that a too broad test shadows.

    A test is too broad if it shadows several others, or matches a site that nobody would name. Its
    author will narrow it, and want the others back. A mere copy can always go.
    """
    if not found:
        return
    first_at = {test: at for at, test in reversed(list(enumerate(tests)))}
    shadowers = {at: cover[0] for _, at, cover in found if cover and first_at[tests[at]] == at}
    counts = Counter(shadowers.values())
    broad = {at for at in counts if counts[at] > _MAX_SHADOWED or matches(tests[at], _UNNAMED)}
    for each, at, _ in found:
        is_blameless = shadowers.get(at) in broad or (each.cause and each.cause.is_certain)
        is_kept = each.has_safe_fix and is_blameless
        yield replace(each, autofix=None) if is_kept else each
