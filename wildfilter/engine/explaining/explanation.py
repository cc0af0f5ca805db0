"""The explanation that callers get."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import Span, excerpt, printable
from wildfilter.base.styled import Line, line_of, unstyled
from wildfilter.engine.explaining.entries import ListEntry
from wildfilter.engine.explaining.hints import likely_fix
from wildfilter.engine.explaining.outcome import Outcome, decisive, leaves, outcome_of
from wildfilter.engine.explaining.reason import describe, near_misses, reason_for
from wildfilter.engine.explaining.report import TEXT_WIDTH, tree_lines
from wildfilter.engine.matching.reference import evaluate
from wildfilter.model.nodes import URL, Const, FirstMatch, Node, Operand, Regex, Rule, operands_in
from wildfilter.model.normaliser import Malformed, normalisers_in
from wildfilter.model.urls import has_scheme

if TYPE_CHECKING:  # imported where they are needed, so that a simple report starts quickly
    from wildfilter.engine.explaining.closest import Closest
    from wildfilter.engine.explaining.details import Detail


@dataclass(frozen=True, slots=True)
class OperandResult:
    """What one operand or rule made of the URL. It `favours` if that counts towards acceptance.

    For a list of sites, `entry` is the entry that matched, or the exception that saved the URL.
    """

    text: str
    source: str
    line: int
    column: int
    matched: bool
    favours: bool
    decisive: bool
    entry: ListEntry | None = field(default=None, repr=False)


@dataclass(frozen=True)
class Explanation:
    """Why a URL passed or failed. `str()` gives the report.

    `url` is what the filter judged, so for a conf folder it is normalised.
    `near_misses` maps each small change that gets a rejected URL accepted to the changed URL.
    """

    url: str
    accepted: bool
    reason: str
    operands: tuple[OperandResult, ...] = field(repr=False)
    near_misses: dict[str, str] = field(repr=False, hash=False)
    notes: tuple[str, ...] = field(repr=False)
    _original_url: str | None = field(repr=False)  # None unless the filter normalises
    _outcome: Outcome = field(repr=False, compare=False)
    _comments: tuple[Span, ...] = field(default=(), repr=False, compare=False)

    @property
    def closest(self) -> OperandResult | None:
        """For a rejected URL, the accepting rule or operand that came nearest to matching."""
        if not self._closest:
            return None
        pairs = zip(leaves(self._outcome), self.operands, strict=True)
        return next(result for leaf, result in pairs if leaf is self._closest.leaf)

    @cached_property
    def _closest(self) -> "Closest | None":
        if self.accepted:
            return None
        from wildfilter.engine.explaining.closest import closest_to

        return closest_to(self._outcome)

    def to_dict(self) -> dict[str, Any]:
        return {
            "url": self.url,
            **({} if self._original_url is None else {"original_url": self._original_url}),
            "accepted": self.accepted,
            "reason": self.reason,
            "operands": [asdict(operand) for operand in self.operands],
            "near_misses": dict(self.near_misses),
            "notes": list(self.notes),
            "closest": asdict(closest) if (closest := self.closest) else None,
        }

    def report(self, everything: bool = False) -> str:
        """The text report. It fits a screen, unless `everything` is asked for."""
        return unstyled(report_lines(self, everything))

    def __str__(self) -> str:
        return self.report()

    def _repr_html_(self) -> str:
        """Jupyter calls this."""
        from wildfilter.engine.explaining.html import stylesheet

        return f"<style>{stylesheet()}</style>{as_html(self)}"


def explain(
    node: Node,
    original_url: str,
    notes: Iterable[str] = (),
    comments: tuple[Span, ...] = (),
    names_file: bool = False,
) -> Explanation:
    outcome = outcome_of(node, original_url, names_file)
    seen = {leaf.url for leaf in leaves(outcome) if not isinstance(leaf.node, Const)}
    url = seen.pop() if len(seen) == 1 else outcome.url
    decisive_ids = {id(each) for each in decisive(outcome)}
    operands = tuple(
        OperandResult(
            span.text,
            span.source.name,
            span.line,
            span.column,
            leaf.value,
            leaf.favours,
            id(leaf) in decisive_ids,
            leaf.entry,
        )
        for leaf in leaves(outcome)
        if (span := leaf.span)
    )
    lists = (each.node for each in decisive(outcome) if isinstance(each.node, FirstMatch))
    of_lists = (each.note for each in lists if each.note)
    notes = [*_normalising(node, original_url), *_hints(outcome), *of_lists, *notes]
    if not has_scheme(url) and any(operand.view != URL for operand in operands_in(node)):
        notes.append("without a scheme such as https://, it has no host, and all of it is the path")
    try:
        misses = {} if outcome.value else dict(near_misses(url, lambda near: evaluate(node, near)))
    except MatchTimeout as error:
        misses = {}
        notes.append(f"near misses were not checked: {error}")
    original = original_url if normalisers_in(node) else None
    reason = reason_for(outcome)
    return Explanation(
        url, outcome.value, reason, operands, misses, tuple(notes), original, outcome, comments
    )


def _normalising(node: Node, url: str) -> Iterator[str]:
    """A note for each step of a normaliser that changes the URL."""
    for normaliser in normalisers_in(node):
        with suppress(Malformed):  # the outcome tells of that
            if changes := normaliser.changes(url):
                yield f"normalised from {url}"
            for step, result in changes:
                rule = f", by {describe(step.rule, True)}" if step.rule.is_written else ""
                yield f"{step.name} made it {result}{rule}"


def _hints(outcome: Outcome) -> list[str]:
    """For the first few decisive patterns that seem to have been written in another language."""
    unmatched = (e.node for e in decisive(outcome) if isinstance(e.node, Operand) and not e.value)
    hinted = ((each, hint) for each in unmatched if (hint := likely_fix(each)))
    return [f"{excerpt(each.span.text, 60)}: {hint}" for each, hint in islice(hinted, 2)]


def report_lines(explanation: Explanation, everything: bool = False) -> list[Line]:
    url = printable(explanation.url) if everything else excerpt(explanation.url, 200)
    verdict: Line = [
        ("ACCEPTED", "good", True) if explanation.accepted else ("REJECTED", "bad", True)
    ]
    closest = explanation._closest.leaf if explanation._closest else None
    details = _details(explanation)
    marks = (each.pointer.pattern for each in details if each.pointer)
    windows = {each.text: "".join(each.window(TEXT_WIDTH)) for each in marks if each}
    tree = tree_lines(explanation._outcome, everything, closest, windows)
    return [
        [*verdict, (f"  {url}", "normal", True)],
        line_of(explanation.reason),
        *(line_of("  ") + line for line in tree),
        *(line for detail in details for line in detail.lines()),
        *map(line_of, _remarks(explanation)),
    ]


def as_html(explanation: Explanation) -> str:
    from wildfilter.engine.explaining.html import painted  # a terminal does not need it

    details, remarks = _details(explanation), _remarks(explanation)
    return painted(explanation._outcome, explanation.url, explanation.reason, details, remarks)


def _details(explanation: Explanation) -> list["Detail"]:
    outcome, comments = explanation._outcome, explanation._comments
    has_insides = any(
        isinstance(node, Rule) or (isinstance(node, Operand) and isinstance(node.test, Regex))
        for node in (each.node for each in decisive(outcome))
    )
    if not (has_insides or comments or explanation._closest):
        return []
    from wildfilter.engine.explaining.details import details_of

    return list(details_of(outcome, explanation._closest, comments))


def _remarks(explanation: Explanation) -> list[str]:
    misses = [f"It {how}: {excerpt(near, 120)}" for how, near in explanation.near_misses.items()]
    return misses + [f"Note: {printable(note)}" for note in explanation.notes]
