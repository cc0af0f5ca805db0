"""Whether two filters accept the same URLs: a proof, a URL that tells them apart, or neither."""

from dataclasses import dataclass
from typing import Literal

from wildfilter.errors import MatchTimeout
from wildfilter.filter import Filter
from wildfilter.model import Form, Not, described
from wildfilter.proving.prover import Prover, Undecided
from wildfilter.rewriting.portable import forms_of

STEPS = 5_000_000

Relation = Literal["equivalent", "narrower", "wider", "different", "undecided"]


@dataclass(frozen=True, slots=True)
class Comparison:
    """How the left filter relates to the right. `only_left` is a URL that only the left accepts."""

    relation: Relation
    only_left: str | None
    only_right: str | None
    reason: str


def compare(left: Filter, right: Filter, *, steps: int = STEPS) -> Comparison:
    """A proof, not a test on samples. Each direction may take `steps` steps."""
    return compare_within(left, right, steps, ())


def compare_within(left: Filter, right: Filter, steps: int, forms: tuple[Form, ...]) -> Comparison:
    forms = tuple(dict.fromkeys([*forms, *forms_of(left._node), *forms_of(right._node)]))
    prover = Prover(steps, forms)
    only_left, left_doubt = _only_in(prover, left, right)
    only_right, right_doubt = _only_in(prover, right, left)
    doubt = left_doubt or right_doubt
    relation: Relation
    if only_left and only_right:
        relation, reason = "different", "each accepts URLs that the other rejects"
    elif only_left or only_right:
        more, less = ("left", "right") if only_left else ("right", "left")
        relation = "different" if doubt else "wider" if only_left else "narrower"
        reason = f"the {more} accepts all that the {less} does, and more"
        if doubt:
            reason = (
                f"the {more} accepts URLs that the {less} rejects; the reverse is open: {doubt}"
            )
    elif doubt:
        relation, reason = "undecided", doubt
    else:
        relation, reason = "equivalent", "both accept the same URLs"
    if forms and relation in ("equivalent", "narrower", "wider"):
        reason += f"; the proof holds on {described(forms)}"
    return Comparison(relation, only_left, only_right, reason)


def _only_in(prover: Prover, one: Filter, other: Filter) -> tuple[str | None, str]:
    """A URL that only `one` accepts, or else why it is open whether there is one."""
    try:
        url = prover.example(one._node, Not(other._node))
        if url is not None and (not one.matches(url) or other.matches(url)):
            return None, f"the matcher does not confirm the difference that was found, {url!r}"
    except (Undecided, MatchTimeout) as reason:
        return None, str(reason)
    return url, ""
