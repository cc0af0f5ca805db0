"""The explanation that callers get."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import excerpt, printable
from wildfilter.base.styled import Line, Segment, line_of, unstyled
from wildfilter.engine.explaining.closest import Closest, closest_to
from wildfilter.engine.explaining.details import Detail, details_of
from wildfilter.engine.explaining.hints import likely_fix
from wildfilter.engine.explaining.list_entries import ListEntry
from wildfilter.engine.explaining.outcome import Outcome, decisive, leaves, outcome_of
from wildfilter.engine.explaining.outcome_tree import TEXT_WIDTH, tree_lines
from wildfilter.engine.explaining.reason import describe, near_misses, reason_for
from wildfilter.engine.explaining.shortcuts import holds
from wildfilter.model.comments import Comment
from wildfilter.model.document import Document
from wildfilter.model.nodes import URL, Const, FirstMatch, Node, Operand, operands_in
from wildfilter.model.normaliser import Malformed, normalisers_in
from wildfilter.model.urls import has_empty_label, has_scheme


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
    # The documents themselves are not kept: their other settings may hold passwords.
    _comments: tuple[Comment, ...] = field(repr=False, compare=False)
    _filter_notes: tuple[str, ...] = field(repr=False, compare=False)

    @property
    def closest(self) -> OperandResult | None:
        """For a rejected URL, the accepting rule or operand that came nearest to matching."""
        if not self._closest:
            return None
        pairs = zip(leaves(self._outcome), self.operands, strict=True)
        return next(result for leaf, result in pairs if leaf is self._closest.leaf)

    @cached_property
    def _closest(self) -> Closest | None:
        return None if self.accepted else closest_to(self._outcome)

    @cached_property
    def _details(self) -> list[Detail]:
        return list(details_of(self._outcome, self._closest, self._comments))

    def to_dict(self) -> dict[str, Any]:
        """Return what `explain --json` prints for this URL."""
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
        """Write the text report. It fits a screen, unless `everything` is asked for."""
        return unstyled(self.lines(everything))

    def lines(self, everything: bool = False, *, filter_notes: bool = True) -> list[Line]:
        """Write the report as styled lines. `filter_notes` are those that every URL gets."""
        url = printable(self.url) if everything else excerpt(self.url, 200)
        verdict: Segment = (
            ("ACCEPTED", "good", True) if self.accepted else ("REJECTED", "bad", True)
        )
        closest = self._closest.leaf if self._closest else None
        marks = (each.pointer.pattern for each in self._details if each.pointer)
        windows = {each.text: "".join(each.window(TEXT_WIDTH)) for each in marks if each}
        tree = tree_lines(self._outcome, everything, closest, windows)
        return [
            [verdict, (f"  {url}", "normal", True)],
            line_of(self.reason),
            *(line_of("  ") + line for line in tree),
            *(line for detail in self._details for line in detail.lines()),
            *map(line_of, self._remarks(() if filter_notes else self._filter_notes)),
        ]

    def html(self) -> str:
        """Write the report as an HTML fragment, without its stylesheet."""
        from wildfilter.engine.explaining.html import painted  # slow to load, and seldom needed

        return painted(self._outcome, self.url, self.reason, self._details, self._remarks())

    def _remarks(self, hidden_notes: tuple[str, ...] = ()) -> list[str]:
        misses = [f"It {how}: {excerpt(near, 120)}" for how, near in self.near_misses.items()]
        return misses + [f"Note: {printable(n)}" for n in self.notes if n not in hidden_notes]

    def __str__(self) -> str:
        return self.report()

    def _repr_html_(self) -> str:
        """Paint the explanation in Jupyter."""
        from wildfilter.engine.explaining.html import stylesheet

        return f"<style>{stylesheet()}</style>{self.html()}"


def explain(node: Node, original_url: str, documents: tuple[Document, ...]) -> Explanation:
    """Explain the node's verdict. The documents that it was read from add notes and comments."""
    files = {source.name for document in documents for source in document.sources}
    outcome = outcome_of(node, original_url, names_file=len(files) > 1)
    seen = {leaf.url for leaf in leaves(outcome) if not isinstance(leaf.node, Const)}
    url = seen.pop() if len(seen) == 1 else outcome.url
    findings = dict.fromkeys(each for document in documents for each in document.findings)
    filter_notes = tuple(each.message for each in findings if each.severity == "note")
    lists = (each.node for each in decisive(outcome) if isinstance(each.node, FirstMatch))
    list_notes = (each.note for each in lists if each.note)
    notes = [*_normalising(node, original_url), *_hints(outcome), *list_notes, *filter_notes]
    if not has_scheme(url) and any(operand.view != URL for operand in operands_in(node)):
        notes.append("without a scheme such as https://, it has no host, and all of it is the path")
    if has_empty_label(url):
        notes.append("its host has an extra dot, so in a list of URLs it is a bad line")
    try:
        misses = {} if outcome.value else dict(near_misses(url, lambda near: holds(node, near)))
    except MatchTimeout as error:
        misses = {}
        notes.append(f"near misses were not checked: {error}")
    return Explanation(
        url=url,
        accepted=outcome.value,
        reason=reason_for(outcome),
        operands=tuple(_results(outcome)),
        near_misses=misses,
        notes=tuple(notes),
        _original_url=original_url if normalisers_in(node) else None,
        _outcome=outcome,
        _comments=tuple(each for document in documents for each in document.attached),
        _filter_notes=filter_notes,
    )


def _results(outcome: Outcome) -> Iterator[OperandResult]:
    decisive_ids = {id(each) for each in decisive(outcome)}
    for leaf in leaves(outcome):
        span = leaf.node.span
        written = span.text, span.source.name, span.line, span.column
        yield OperandResult(
            *written, leaf.value, leaf.favours, id(leaf) in decisive_ids, leaf.entry
        )


def _normalising(node: Node, url: str) -> Iterator[str]:
    """Yield a note for each step of a normaliser that changes the URL."""
    for normaliser in normalisers_in(node):
        with suppress(Malformed):  # the outcome tells of that
            if changes := normaliser.changes(url):
                yield f"normalised from {url}"
            for step, result in changes:
                rule = f", by {describe(step.rule, True)}" if step.rule.is_written else ""
                yield f"{step.name} made it {result}{rule}"


def _hints(outcome: Outcome) -> list[str]:
    """List hints for the first decisive patterns that seem to be in another syntax."""
    unmatched = (e.node for e in decisive(outcome) if isinstance(e.node, Operand) and not e.value)
    hinted = ((each, hint) for each in unmatched if (hint := likely_fix(each)))
    return [f"{excerpt(each.span.text, 60)}: {hint}" for each, hint in islice(hinted, 2)]
