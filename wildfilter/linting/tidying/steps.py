"""Applies the rewrites to a whole filter, one kind at a time.

Two operands of opposite sign are rivals if a rewrite of the earlier would take over URLs of the
later. `-^http://example.com/` before `+^https://example.com/` makes a distinction that `site:` does
not, so rivals are not rewritten.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from wildfilter.base.errors import MatchTimeout
from wildfilter.engine.proving.examples import UNNAMED_SITE, UrlFinder, guesses
from wildfilter.engine.proving.probing import all_matching, matches
from wildfilter.engine.proving.prover import Undecided
from wildfilter.engine.rewriting.logic import signed_operands
from wildfilter.engine.rewriting.recover import matches_everything, recover
from wildfilter.linting.tidying.catalogue import REWRITES, Rewrite
from wildfilter.linting.tidying.outlines import outlines
from wildfilter.model import nodes
from wildfilter.model.nodes import Node


@dataclass(frozen=True, slots=True)
class RewriteStep:
    """One rewrite, applied throughout a filter."""

    rewrite: Rewrite
    before: Node
    after: Node
    replaced: tuple[tuple[nodes.Operand, Node], ...]


@dataclass(frozen=True, slots=True)
class _Proposal:
    """What a rewrite would make of an operand. `accepts` says that a match favours the URL."""

    old: nodes.Operand
    new: Node
    accepts: bool


def steps_for(node: Node) -> list[RewriteStep]:
    """List the rewrites that apply. Each starts from the result of the one before."""
    steps = []
    for rewrite in REWRITES:
        if step := _step(rewrite, node):
            steps.append(step)
            node = step.after
    return steps


def _step(rewrite: Rewrite, node: Node) -> RewriteStep | None:
    proposals = list(_proposals(rewrite, node))
    rivals = {at for pair in _rivals(proposals) for at in pair}
    pairs = [(p.old, p.old if at in rivals else p.new) for at, p in enumerate(proposals)]
    if not (replaced := tuple((old, new) for old, new in pairs if old != new)):
        return None
    in_order = iter(pairs)
    return RewriteStep(
        rewrite, node, nodes.map_operands(node, lambda _: next(in_order)[1]), replaced
    )


def with_rivals_kept(node: Node, finder: UrlFinder) -> Node:
    """Repeat each later rival at the end of the filter, where that changes no verdict.

    The writer leaves out a rule that only repeats the default. Without it, a second run of `tidy`
    would not see the distinction.
    """
    later: dict[nodes.Operand, bool] = {}
    for rewrite in REWRITES:
        proposals = list(_proposals(rewrite, node))
        later |= {proposals[at].old: proposals[at].accepts for _, at in _rivals(proposals)}
    kept = node
    for operand, accepts in later.items():
        with suppress(Undecided, MatchTimeout):  # then the rival is rewritten, and reported
            if finder.find(operand, nodes.Not(node) if accepts else node) is None:
                pair = (kept, operand if accepts else nodes.Not(operand))
                kept = nodes.Or(pair) if accepts else nodes.And(pair)
    return kept


def _proposals(rewrite: Rewrite, node: Node) -> Iterator[_Proposal]:
    """Yield a proposal for each operand, in source order."""
    for operand, accepts, _ in signed_operands(node):
        is_eligible = operand.span.is_written or rewrite.takes_implied
        applies = is_eligible and (accepts or not rewrite.only_accepting)
        yield _Proposal(operand, _rewritten(rewrite, operand) if applies else operand, accepts)


def _rewritten(rewrite: Rewrite, operand: nodes.Operand) -> Node:
    """Rewrite the operand, or else the wildcard patterns as which it will be saved."""
    if (whole := rewrite.apply(operand)) is not None:
        return whole
    if len(outlines(operand)) == 1 or (parts := recover(operand)) == operand:
        return operand
    result = nodes.map_operands(parts, lambda part: rewrite.apply(part) or part)
    return operand if result == parts else result


def _rivals(proposals: list[_Proposal]) -> Iterator[tuple[int, int]]:
    """Yield the indexes of each pair of rivals, the earlier first."""
    changed = [at for at, each in enumerate(proposals) if each.new != each.old]
    first_changed = {proposals[at].accepts: at for at in reversed(changed)}
    matching = all_matching([proposals[at].new for at in changed])
    for at, later in enumerate(proposals):
        if first_changed.get(not later.accepts, at) >= at or matches_everything(later.old):
            continue
        urls = (url for url in guesses(later.old, [UNNAMED_SITE]) if matches(later.old, url))
        if url := next(urls, None):
            takers = (changed[n] for n in matching(url))
            opposed = [n for n in takers if n < at and proposals[n].accepts != later.accepts]
            if not any(matches(proposals[n].old, url) for n in opposed):
                yield from ((n, at) for n in opposed)
