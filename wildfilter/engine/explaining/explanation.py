"""The explanation that callers get."""

from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property, partial
from itertools import islice
from typing import Any

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import excerpt, printable
from wildfilter.base.styled import Line, Segment, line_of, unstyled
from wildfilter.engine.explaining.closest import Closest, closest_inclusion, near_exclusions
from wildfilter.engine.explaining.details import Detail, details_of, name_of, why_closest
from wildfilter.engine.explaining.hints import likely_fix
from wildfilter.engine.explaining.list_entries import ListEntry
from wildfilter.engine.explaining.outcome import Outcome, decisive, leaves, outcome_of
from wildfilter.engine.explaining.outcome_tree import tree_lines
from wildfilter.engine.explaining.reason import TEXT_WIDTH, captions_in, describe, reason_for
from wildfilter.engine.explaining.shortcuts import holds
from wildfilter.engine.explaining.slips import respellings
from wildfilter.model.comments import Comment
from wildfilter.model.document import Document
from wildfilter.model.nodes import URL, Const, FirstMatch, Node, Operand, Rule, operands_in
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
    """

    url: str
    accepted: bool
    reason: str
    operands: tuple[OperandResult, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    _original_url: str | None = field(repr=False)  # None unless the filter normalises
    _node: Node = field(repr=False, compare=False)
    #: The respellings of the URL that get the other verdict.
    _respellings: dict[str, str] = field(repr=False, hash=False)
    _outcome: Outcome = field(repr=False, compare=False)
    # The documents themselves are not kept: their other settings may hold passwords.
    _comments: tuple[Comment, ...] = field(repr=False, compare=False)
    _filter_notes: tuple[str, ...] = field(repr=False, compare=False)

    @property
    def near_misses(self) -> dict[str, str]:
        """Each small change that gives the other verdict, with the URL after that change."""
        if not self.accepted:
            return {f"passes {how}": url for how, url in self._respellings.items()}
        remedies = (
            (name_of(each.leaf, self._outcome), *each.remedy)
            for each in self._exclusions
            if each.remedy
        )
        return {f"{name} would reject it {how}": url for name, how, url in remedies}

    @property
    def closest(self) -> OperandResult | None:
        """The rule or operand that came near to giving the other verdict, if one did."""
        if not self._closest:
            return None
        pairs = zip(leaves(self._outcome), self.operands, strict=True)
        return next(result for leaf, result in pairs if leaf is self._closest.leaf)

    @cached_property
    def _closest(self) -> Closest | None:
        if self.accepted:
            return next(iter(self._exclusions), None)
        return closest_inclusion(self._outcome)

    @cached_property
    def _exclusions(self) -> list[Closest]:
        return near_exclusions(self._outcome, self._respellings, partial(holds, self._node))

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
            "near_misses": self.near_misses,
            "notes": list(self.notes),
            "closest": self._closest_as_dict(),
        }

    def _closest_as_dict(self) -> dict[str, Any] | None:
        if not (found := self._closest) or not (closest := self.closest):
            return None
        return {**asdict(closest), "reason": f"{why_closest(found, self._outcome)}."}

    def report(self, everything: bool = False) -> str:
        """Write the text report. It fits a screen, unless `everything` is asked for."""
        return unstyled(self.lines(everything))

    def lines(self, everything: bool = False, *, said: Container[str] = ()) -> list[Line]:
        """Write the report as styled lines, without the notes on the filter that were `said`."""
        url = printable(self.url) if everything else excerpt(self.url, 200)
        verdict: Segment = (
            ("ACCEPTED", "good", True) if self.accepted else ("REJECTED", "bad", True)
        )
        closest = self._closest.leaf if self._closest else None
        marks = (each.pointer.pattern for each in self._details if each.pointer)
        windows = {each.text: "".join(each.window(TEXT_WIDTH)) for each in marks if each}
        tree = tree_lines(self._outcome, everything, closest, windows | captions_in(self._comments))
        return [
            [verdict, (f"  {url}", "normal", True)],
            line_of(self.reason),
            *(line_of("  ") + line for line in tree),
            *(line for detail in self._details for line in detail.lines()),
            *map(line_of, self._remarks(tuple(n for n in self._filter_notes if n in said))),
        ]

    def html(self) -> str:
        """Write the report as an HTML fragment, without its stylesheet."""
        from wildfilter.engine.explaining.html import painted  # slow to load, and seldom needed

        return painted(self._outcome, self.url, self.reason, self._details, self._remarks())

    def _remarks(self, hidden_notes: tuple[str, ...] = ()) -> list[str]:
        opening = "Near miss:" if self.accepted else "It"
        misses = [
            f"{opening} {how}" + ("." if url == self.url else f": {excerpt(url, 120)}")
            for how, url in self.near_misses.items()
        ]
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
    comments = tuple(each for document in documents for each in document.attached)
    filter_notes = tuple(_notes_that_bear(documents, outcome, url != original_url))
    lists = (each.node for each in decisive(outcome) if isinstance(each.node, FirstMatch))
    list_notes = (each.note for each in lists if each.note)
    hints = _hints(outcome, documents)
    notes = [*_normalising(node, original_url), *hints, *list_notes, *filter_notes]
    if not has_scheme(url) and any(operand.view != URL for operand in operands_in(node)):
        notes.append("without a scheme such as https://, it has no host, and all of it is the path")
    if has_empty_label(url):
        notes.append("its host has an extra dot, so in a list of URLs it is a bad line")
    try:
        misses = {how: each for how, each in respellings(url) if holds(node, each) != outcome.value}
    except MatchTimeout as error:
        misses = {}
        notes.append(f"near misses were not checked: {error}")
    return Explanation(
        url=url,
        accepted=outcome.value,
        reason=reason_for(outcome, captions_in(comments)),
        operands=tuple(_results(outcome)),
        notes=tuple(notes),
        _original_url=original_url if normalisers_in(node) else None,
        _node=node,
        _respellings=misses,
        _outcome=outcome,
        _comments=comments,
        _filter_notes=filter_notes,
    )


def _notes_that_bear(
    documents: tuple[Document, ...], outcome: Outcome, is_normalised: bool
) -> Iterator[str]:
    """Yield those of the readers' notes that bear on this verdict."""
    findings = dict.fromkeys(each for document in documents for each in document.findings)
    # The reason already gives a rule's `meaning`, which says what a note on that rule would.
    matched = (each.node for each in decisive(outcome) if each.value and each.span)
    deciders = {each.span for each in matched if not (isinstance(each, Rule) and each.meaning)}
    for note in (each for each in findings if each.severity == "note"):
        if note.bears_on and not note.bears_on(outcome.url):
            continue
        # What is left out could still keep an accepted URL out, or as a + rule let another in.
        could_reverse = outcome.value != note.span.text.startswith("+")
        is_limit = could_reverse and note.code in ("undecided", "switched-off")
        is_assumed = is_normalised and note.code == "missing-file"
        if is_limit or is_assumed or (note.span.is_written and note.span in deciders):
            yield note.message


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


def _hints(outcome: Outcome, documents: tuple[Document, ...]) -> list[str]:
    """List hints for the first decisive patterns that seem to be in another syntax."""
    unmatched = (e.node for e in decisive(outcome) if isinstance(e.node, Operand) and not e.value)
    findings = (each for document in documents for each in document.findings)
    typos = {each.span: each.fix for each in findings if each.code == "mistyped-term"}
    hinted = ((each.span, typos.get(each.span) or likely_fix(each)) for each in unmatched)
    return list(islice((f"{excerpt(span.text, 60)}: {hint}" for span, hint in hinted if hint), 2))
