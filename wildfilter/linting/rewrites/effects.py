"""What the rewrites of a filter do to its verdicts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import Span
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.linting.questions import Questions, new_questions
from wildfilter.linting.rewrites.catalogue import Rewrite
from wildfilter.linting.rewrites.probes import probes
from wildfilter.linting.rewrites.steps import Step
from wildfilter.model.nodes import And, Node, Not, Operand, Or

#: Once a kind has its URL, a proof can only shorten its list of lines, which is worth less time.
_STEPS_TO_PRUNE, _SHARE = 200_000, 50_000
_MOST_EXAMINED = 300  # later lines are listed without an attempt to rule them out
_MOST_SITES = 3
_MOST_GUESSES = 200


@dataclass(frozen=True, slots=True)
class Effect:
    """One kind of change of meaning. `spans` leaves out what is proved to change no verdict."""

    rewrite: Rewrite
    spans: tuple[Span, ...]
    url: str | None  # its verdict changes; None if none was found, and none ruled out


class Verdicts:
    """A URL's verdicts before, between and after the steps."""

    def __init__(self, original: Node, steps: Sequence[Step], result: Node) -> None:
        self.original, self.steps, self.result = original, steps, result
        self.before, self.after = compile_matcher(original), compile_matcher(result)
        self._before_step = [compile_matcher(step.before) for step in steps]

    def cause(self, url: str) -> Step | None:
        """The last step that changes the verdict. None if the verdict ends as it began."""
        if (verdict := self.after(url)) == self.before(url):
            return None
        pairs = reversed(list(zip(self.steps, self._before_step, strict=True)))
        return next((step for step, before in pairs if before(url) != verdict), None)


def effects_of(verdicts: Verdicts, steps: int) -> Iterator[Effect]:
    sites = _accepted_sites(verdicts)
    searching, pruning = new_questions(steps), Questions(Prover(_SHARE), _STEPS_TO_PRUNE)
    for step in verdicts.steps:
        if step.rewrite.is_exact:
            continue
        examined = step.replaced[:_MOST_EXAMINED]
        guessed = [_guessed(verdicts, step, old, new, sites) for old, new in examined]
        example = next(filter(None, guessed), None)
        spans = []
        for (old, new), url in zip(examined, guessed, strict=True):
            with suppress(Undecided, MatchTimeout):  # then the line stays listed
                url = url or _sought(verdicts, step, old, new, pruning if example else searching)
                if url is None:
                    continue
            spans.append(old.span)
            example = example or url
        for old, new in step.replaced[_MOST_EXAMINED:]:
            spans.append(old.span)
            example = example or _guessed(verdicts, step, old, new, sites)
        if spans:
            yield Effect(step.rewrite, tuple(spans), example)


def _guessed(
    verdicts: Verdicts, step: Step, old: Operand, new: Node, sites: list[str]
) -> str | None:
    guesses = chain(probes(new, sites), probes(old, sites))
    return next((url for url in guesses if _shows(verdicts, step, old, new, url)), None)


def _accepted_sites(verdicts: Verdicts) -> list[str]:
    """Folders that the filter accepts, below which a ban on a file type or a loop can show."""
    guesses = islice(probes(verdicts.result, ["https://example.com/"]), _MOST_GUESSES)
    folders = (url for url in chain(["https://example.com/"], guesses) if url.endswith("/"))
    accepted = (url for url in folders if verdicts.before(f"{url}a") and verdicts.after(f"{url}a"))
    return list(islice(accepted, _MOST_SITES)) or ["https://example.com/"]


def _shows(verdicts: Verdicts, step: Step, old: Operand, new: Node, url: str) -> bool:
    return verdicts.cause(url) is step and evaluate(old, url) != evaluate(new, url)


def _sought(
    verdicts: Verdicts, step: Step, old: Operand, new: Node, questions: Questions
) -> str | None:
    """A URL whose verdict this replacement changes. None proves that there is none.

    The cheapest condition comes first, and another is added only if the URL found does not do.
    """
    pairs = [(old, new), (step.before, step.after), (verdicts.original, verdicts.result)]
    pairs.append((step.before, verdicts.result))
    conditions = [Or((And((one, Not(other))), And((Not(one), other)))) for one, other in pairs]
    for count in range(1, len(conditions) + 1):
        if (url := questions.find(*conditions[:count])) is None:
            if questions.is_ruled_out_for_good(*conditions[:count]):
                return None
            raise Undecided("it depends on what a list holds")
        if _shows(verdicts, step, old, new, url):
            with suppress(Undecided):
                natural = questions.example(*conditions[:count])
                if natural and _shows(verdicts, step, old, new, natural):
                    return natural
            return url
    raise Undecided("the matcher does not confirm the URL that was found")
