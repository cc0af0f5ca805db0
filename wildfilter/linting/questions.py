"""The linter's many small questions to the prover, within one allowance of steps."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import Span
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.proving.lists import lists_in
from wildfilter.engine.proving.prover import EditProver, Prover, Undecided
from wildfilter.engine.rewriting.portable import assumptions_of
from wildfilter.linting.probing import matches, plainly_implies, witness
from wildfilter.model.nodes import And, Assumption, Node, Not, any_of, described

STEPS_IN_ALL = 8_000_000
_NATURAL_URL = re.compile(r"https?://(?:[a-z0-9][a-z0-9-]*\.)+[a-z]{2,}/(?:[\w/-]|\w\.\w)*")
_LARGEST_SHARE = 20  # one question may take a twentieth of the steps


@dataclass(slots=True)
class Questions:
    prover: Prover
    steps: int
    unanswered: list[tuple[Span, str]] = field(default_factory=list)
    on_check: Callable[[], None] | None = None  # called after each `about` block

    @contextmanager
    def about(self, span: Span) -> Iterator[None]:
        """If the prover cannot decide inside this block, record that and report no finding."""
        try:
            yield
        except (Undecided, MatchTimeout) as reason:
            self.unanswered.append((span, str(reason)))
        if self.on_check:
            self.on_check()

    def find(self, *nodes: Node, shape: Assumption | None = None) -> str | None:
        """A URL that all the nodes match, among those that meet the nodes' assumptions."""
        if self.prover.spent > self.steps:
            raise Undecided(f"the filter needs more than {self.steps:,} steps")
        return self.prover.find(
            *nodes, assumptions=[*assumptions_of(And(nodes)), *filter(None, [shape])]
        )

    def example(self, *nodes: Node) -> str | None:
        """Like `find`, but seeks a natural-looking URL while half of the steps are left."""
        if (url := witness(nodes[0])) and _NATURAL_URL.fullmatch(url):
            for guess in (url.replace("http://", "https://", 1), url):
                if all(matches(node, guess) for node in nodes):
                    return guess
        if self.prover.spent > self.steps / 2:
            return self.find(*nodes)
        return self.prover.example(*nodes, assumptions=assumptions_of(And(nodes)))

    def accepts_any(self, node: Node) -> bool:
        """A URL outside the node's assumptions counts too, if the matcher confirms it."""
        if self.find(node) is not None:
            return True
        guess = self.prover.example(node) if assumptions_of(node) else None
        return guess is not None and evaluate(node, guess)

    def is_ruled_out_for_good(self, *nodes: Node) -> bool:
        """For nodes that no URL matches today: whether that is so whatever their lists hold."""
        whole = And(nodes)
        if not lists_in(whole):
            return True
        prover = EditProver(self.steps // _LARGEST_SHARE)
        return prover.find(whole, assumptions=assumptions_of(whole)) is None

    def cover(
        self, wanted: Sequence[Node], tests: Sequence[Node], objecting: Callable[[str], int | None]
    ) -> list[int] | None:
        """The fewest tests that match all that is wanted. None if a URL escapes them, or could.

        `objecting` names a test that matches a URL. Only the tests that it names enter the proof.
        """
        chosen: list[int] = []

        def escapee(indexes: list[int]) -> str | None:
            if not indexes and len(wanted) == 1 and (url := witness(wanted[0])):
                return url
            if any(plainly_implies(wanted[0], tests[at]) for at in indexes):
                return None
            return self.find(*wanted, Not(any_of(tests[at] for at in indexes)))

        while (url := escapee(chosen)) is not None:
            if (at := objecting(url)) is None:
                return None
            if at in chosen:
                raise Undecided(f"the matcher and the prover disagree on {url!r}")
            chosen.append(at)
        for at in chosen[:-1]:
            if escapee(rest := [other for other in chosen if other != at]) is None:
                chosen = rest
        rest_of_urls = Not(any_of(tests[at] for at in chosen))
        return sorted(chosen) if self.is_ruled_out_for_good(*wanted, rest_of_urls) else None


def new_questions(steps: int) -> Questions:
    return Questions(Prover(steps // _LARGEST_SHARE), steps)


def among(node: Node) -> str:
    """What a claim about all URLs must add, where a program parses them its own way."""
    assumptions = assumptions_of(node)
    return f" (checked on {described(assumptions)})" if assumptions else ""
