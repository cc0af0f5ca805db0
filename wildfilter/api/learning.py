"""Learns an expression from wanted and unwanted URLs."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from wildfilter.api.filter import Filter
from wildfilter.api.given_urls import given_urls
from wildfilter.api.loading import parse
from wildfilter.base.errors import WildfilterError
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import excerpt, printable
from wildfilter.language.printer import print_expression
from wildfilter.learning.learner import fit
from wildfilter.urllists.records import Batch, Report


@dataclass(frozen=True, slots=True)
class LabelledUrl:
    url: str
    is_wanted: bool
    place: str  # its file and line, or its index in an argument


@dataclass(frozen=True, slots=True)
class Learned:
    """An expression that fits the examples, and the examples that it gets wrong."""

    expression: str
    total: int  # of distinct examples
    mistakes: tuple[LabelledUrl, ...]
    #: Each operand, or item of a list, that only one example calls for, with that example.
    weak: tuple[tuple[str, LabelledUrl], ...] = field(repr=False)

    @property
    def filter(self) -> Filter:
        """The expression as a filter."""
        return parse(self.expression)

    def to_dict(self) -> dict[str, Any]:
        """Return what `learn --json` prints."""
        weak = [{"operand": operand, **asdict(example)} for operand, example in self.weak]
        return {**asdict(self), "mistakes": list(map(asdict, self.mistakes)), "weak": weak}


def read_examples(batches: Iterable[Batch], report: Report) -> list[LabelledUrl]:
    """Read lines of +URL and -URL."""
    return [
        LabelledUrl(url, text.lstrip().startswith("+"), f"{batch.source}:{number}")
        for batch in batches
        for number, text, url in batch.records(report)
    ]


def learn(
    wanted: Iterable[str], unwanted: Iterable[str], *, progress: Progress = no_progress
) -> Learned:
    """Find a short expression that accepts the wanted URLs and rejects the unwanted ones.

    The result has the `filter`, and as `mistakes` the examples that it gets wrong.
    `progress(done, total)` follows the search.
    """
    examples = [
        LabelledUrl(url, name == "wanted", f"{name}[{at}]")
        for name, urls in (("wanted", wanted), ("unwanted", unwanted))
        for at, url in enumerate(given_urls(urls, "learn"))
        if url
    ]
    if len({each.is_wanted for each in examples}) < 2:
        raise WildfilterError("give both wanted and unwanted examples")
    return learn_from(examples, progress)


def learn_from(
    examples: Iterable[LabelledUrl], progress: Progress = no_progress, source: str = "the examples"
) -> Learned:
    """Fit an expression to examples. Both signs must occur, and no URL may have both."""
    by_url = _distinct(examples)
    signs = {each.is_wanted for each in by_url.values()}
    if missing := [form for sign, form in ((True, "+URL"), (False, "-URL")) if sign not in signs]:
        problem = f"no {' or '.join(missing)} line in {source}"
        raise WildfilterError(printable(f"{problem}: give both wanted and unwanted examples"))
    found = fit({url: each.is_wanted for url, each in by_url.items()}, progress)
    mistakes = tuple(by_url[url] for url in found.mistakes)
    weak = tuple((print_expression(operand), by_url[url]) for operand, url in found.weak)
    return Learned(print_expression(found.node), len(by_url), mistakes, weak)


def _distinct(examples: Iterable[LabelledUrl]) -> dict[str, LabelledUrl]:
    """Keep the first example of each URL. Fail if a later one has the other sign."""
    by_url: dict[str, LabelledUrl] = {}
    conflicts: dict[str, str] = {}
    for each in examples:
        if (first := by_url.setdefault(each.url, each)).is_wanted != each.is_wanted:
            message = f"{first.place} and {each.place} give both signs to {excerpt(each.url, 200)}"
            conflicts.setdefault(each.url, printable(message))
    if conflicts:
        first_message, *others = conflicts.values()
        error = WildfilterError(first_message)
        for message in others:
            error.add_note(message)
        raise error
    return by_url
