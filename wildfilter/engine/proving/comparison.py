"""Proves that two filters accept the same URLs, or finds a URL that tells them apart."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from wildfilter.base.errors import MatchTimeout
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.engine.rewriting.logic import disjuncts
from wildfilter.engine.rewriting.portable import assumptions_of
from wildfilter.model.nodes import And, Assumption, Node, Not, described
from wildfilter.model.normaliser import normalisers_in, unchanged_by

_MAX_TRIGGERS = 20

Relation = Literal["equivalent", "narrower", "wider", "different", "undecided"]


@dataclass(frozen=True, slots=True)
class Comparison:
    """How the left filter relates to the right.

    `only_left` is a URL that only the left accepts. `holds_on` is None, or describes the URLs to
    which the proof is limited.
    """

    relation: Relation
    only_left: str | None
    only_right: str | None
    reason: str
    holds_on: str | None = None


def compare_nodes(
    left: Node, right: Node, steps: int, limit: tuple[Assumption, ...] | None = None
) -> Comparison:
    """Compare two filters, with `steps` steps for each direction.

    With a `limit`, only the URLs that meet it, and the filters' own assumptions, count.
    """
    assumptions = tuple(
        dict.fromkeys([*(limit or ()), *assumptions_of(left), *assumptions_of(right)])
    )
    prover = Prover(steps)
    only_left, left_doubt = _only_in(prover, left, right, assumptions)
    only_right, right_doubt = _only_in(prover, right, left, assumptions)
    if assumptions and limit is None:
        # Outside the assumptions nothing can be proved, but a confirmed difference still counts.
        only_left = only_left or _only_in(prover, left, right, ())[0]
        only_right = only_right or _only_in(prover, right, left, ())[0]
    if _normalise_differently(left, right):
        # The prover sees the rules alone, so only a confirmed difference counts.
        left_doubt = right_doubt = "their normalisers differ, and no proof covers those"
        only_left = only_left or _only_by_normalising(prover, left, right)
        only_right = only_right or _only_by_normalising(prover, right, left)
    doubt = ("" if only_left else left_doubt) or ("" if only_right else right_doubt)
    relation: Relation
    if only_left and only_right:
        relation, reason = "different", "each accepts URLs that the other rejects"
    elif only_left or only_right:
        more, less = ("left", "right") if only_left else ("right", "left")
        relation = "wider" if only_left else "narrower"
        reason = f"the {more} accepts all that the {less} does, and more"
        if doubt:
            relation = "different"
            reason = (
                f"the {more} accepts URLs that the {less} rejects; the reverse is open: {doubt}"
            )
    elif doubt:
        relation, reason = "undecided", doubt
    else:
        relation, reason = "equivalent", "both accept the same URLs"
    holds_on = None
    if assumptions and relation in ("equivalent", "narrower", "wider"):
        holds_on = described(assumptions)
        reason += f"; the proof holds on {holds_on}"
    return Comparison(relation, only_left, only_right, reason, holds_on)


def _only_in(
    prover: Prover, one: Node, other: Node, assumptions: tuple[Assumption, ...]
) -> tuple[str | None, str]:
    """Find a URL that only `one` accepts, or else say why the search was undecided."""
    difference = one, Not(other)
    try:
        if (url := prover.example(*difference, assumptions=assumptions)) is None:
            return None, ""
        tells_apart = compile_matcher(And(difference))
        if tells_apart(url):
            return url, ""
        if not any(map(normalisers_in, difference)):
            return None, f"the matcher does not confirm the difference that was found, {url!r}"
        normal = prover.example(*difference, unchanged_by(*difference), assumptions=assumptions)
        if normal is not None and tells_apart(normal):
            return normal, ""
    except (Undecided, MatchTimeout) as reason:
        return None, str(reason)
    return None, f"the rules differ on {url!r}, but no normalised URL was found on which they do"


def _normalise_differently(left: Node, right: Node) -> bool:
    """Tell whether both have normalisers, and not the same ones."""
    on_left, on_right = set(normalisers_in(left)), set(normalisers_in(right))
    return bool(on_left and on_right) and on_left != on_right


def _only_by_normalising(prover: Prover, one: Node, other: Node) -> str | None:
    """Look for a URL that only `one` accepts, among those that trigger a step that differs."""
    ours, theirs = (
        [step for each in normalisers_in(side) for step in each.steps] for side in (one, other)
    )
    differing = [step for step in ours + theirs if (step in ours) != (step in theirs)] or ours
    triggers = [each for step in differing for each in disjuncts(step.trigger)]
    tells_apart = compile_matcher(And((one, Not(other))))
    for trigger in triggers[:_MAX_TRIGGERS]:
        for rules in (one, Not(other)):
            with suppress(Undecided, MatchTimeout):  # the comparison is in doubt already
                url = prover.example(rules, trigger) or ""
                for candidate in (url, url[:1].upper() + url[1:]):  # a scheme may have any case
                    if candidate and tells_apart(candidate):
                        return candidate
    return None
