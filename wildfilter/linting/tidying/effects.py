"""Finds out what the rewrites of a filter do to its verdicts."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import Span
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.examples import EXAMPLE_SITE, UrlFinder, guesses
from wildfilter.engine.proving.prover import Undecided
from wildfilter.linting.tidying.steps import RewriteStep
from wildfilter.model.nodes import Node

_MAX_EXAMINED = 300  # later lines are listed without an attempt to rule them out
_MAX_SITES = 3
_MAX_GUESSES = 200


@dataclass(frozen=True, slots=True)
class Effect:
    """One kind of change of meaning. `spans` leaves out what is proved to change no verdict."""

    kind: str
    sentence: str
    spans: tuple[Span, ...] = ()
    url: str | None = None  # its verdict changes; None if none was found, and none ruled out
    is_accepted: bool = False  # the new verdict on `url`
    count: int = 0  # how many of the user's URLs it changes, if any were given

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "message": self.sentence,
            "lines": [{"source": span.source.name, "line": span.line} for span in self.spans],
            "example": self.url,
            "accepted": self.is_accepted if self.url else None,
            "count": self.count,
        }


class History:
    """A filter before, between and after the steps of tidying."""

    def __init__(self, original: Node, steps: Sequence[RewriteStep], result: Node) -> None:
        self.original, self.steps, self.result = original, steps, result
        self.accepted, self.accepts = compile_matcher(original), compile_matcher(result)
        self._last_first = [(step, compile_matcher(step.before)) for step in reversed(steps)]

    def cause(self, url: str) -> RewriteStep | None:
        """Find the last step that changes the verdict. None if the verdict ends as it began."""
        if (verdict := self.accepts(url)) == self.accepted(url):
            return None
        return next((step for step, before in self._last_first if before(url) != verdict), None)

    def kinds_changing(self, url: str) -> list[str]:
        """Name the kind of change that is to blame for the URL's new verdict, if it has one."""
        if self.accepts(url) == self.accepted(url):
            return []
        return [step.rewrite.kind if (step := self.cause(url)) else "other"]

    def is_changed_by(self, step: RewriteStep) -> Callable[[str], bool]:
        """Build a test for the URLs whose cause is this step."""
        return lambda url: self.cause(url) is step


def effects_of(history: History, max_steps: int) -> Iterator[Effect]:
    """Yield the effect of each step, unless it is proved to have none."""
    sites = _accepted_sites(history)
    searching = UrlFinder(max_steps, history.original)
    # Once a step has its URL, a proof can only shorten its list of lines, which is worth less.
    pruning = UrlFinder(budgets.EXAMPLE, history.original, budgets.QUICK)
    for step in (each for each in history.steps if not each.rewrite.is_exact):
        shows = history.is_changed_by(step)
        pairs = [(step.before, step.after), (history.original, history.result)]
        pairs.append((step.before, history.result))
        guessed = (searching.guess_changed(*each, shows, sites=sites) for each in step.replaced)
        example = next(filter(None, guessed), None)
        spans = []
        for old, new in step.replaced[:_MAX_EXAMINED]:
            finder = pruning if example else searching
            with suppress(Undecided, MatchTimeout):  # then the line stays listed
                if (url := finder.changed(old, new, pairs, shows, sites=sites)) is None:
                    continue
                example = example or url
            spans.append(old.span)
        spans += (old.span for old, _ in step.replaced[_MAX_EXAMINED:])
        if spans:
            verdict = example is not None and history.accepts(example)
            written = tuple(span for span in spans if span.is_written)
            yield Effect(step.rewrite.kind, step.rewrite.sentence, written, example, verdict)


def _accepted_sites(history: History) -> list[str]:
    """Guess folders that the filter accepts, below which a ban on a file type or loop can show."""
    urls = chain([EXAMPLE_SITE], islice(guesses(history.result), _MAX_GUESSES))
    pages = (f"{url}a" for url in urls if url.endswith("/"))
    accepted = (page[:-1] for page in pages if history.accepted(page) and history.accepts(page))
    return list(islice(accepted, _MAX_SITES)) or [EXAMPLE_SITE]
