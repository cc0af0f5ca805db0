"""A document with its findings mended. Every edit is read back, and a safe one is proved."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from wildfilter.api.linting import Progress, findings_in
from wildfilter.api.saving import changes_between
from wildfilter.base.edits import Edit, shifted
from wildfilter.base.errors import MatchTimeout, WildfilterError
from wildfilter.base.findings import Finding
from wildfilter.base.source import excerpt, printable
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.proving.prover import EditProver, Undecided
from wildfilter.engine.rewriting.portable import assumptions_of
from wildfilter.formats.guessing import foreign_line
from wildfilter.formats.reading import with_edits
from wildfilter.formats.registry import format_of
from wildfilter.linting.fixes import Fix, fixes_for
from wildfilter.linting.questions import STEPS_IN_ALL, new_questions
from wildfilter.linting.rewrites.probes import probes
from wildfilter.model.document import Document
from wildfilter.model.nodes import (
    And,
    Const,
    FirstMatch,
    Node,
    Not,
    Operand,
    Or,
    any_of,
    described,
    operands_in,
)

_SITES = ["https://example.com/"]
_STEPS_FOR_EXAMPLES = 2_000_000
_MOST_SEARCHES = 20  # each walks the whole filter; most fixes need only a guess


@dataclass(frozen=True, slots=True)
class Mended:
    """A fix that was made. Its finding's line counts in the text as it was just before."""

    finding: Finding
    summary: str
    effect: str  # what it does to verdicts, for the user
    url: str | None = None  # a URL whose verdict it changes


@dataclass(frozen=True, slots=True)
class Fixing:
    document: Document  # edited, and not saved
    mended: tuple[Mended, ...]
    initial: tuple[Finding, ...]  # the findings before any fix, not merged
    remaining: tuple[Finding, ...]  # those after the last, not merged


def fix(
    document: Document,
    only: Finding | None = None,
    *,
    unsafe: bool = False,
    ignored: Collection[str] = (),
    steps: int = STEPS_IN_ALL,
    progress: Progress | None = None,
) -> Fixing:
    """Mend until nothing is left to mend, or else just one finding and those merged into it.

    Without `unsafe`, each edit is proved to change no verdict, for any agent or task, and
    whatever the lists hold.
    """
    if line := _foreign_line(document):
        message = f"{document.path} is not fixed: {excerpt(line)!r} does not look like"
        raise WildfilterError(printable(f"{message} {document.format}; check --from"))
    mended: list[Mended] = []
    seen = {_texts(document)}
    wanted = None if only is None else {_key(each) for each in (only, *only.merged)}
    initial = findings = findings_in(document, steps, progress, ignored)
    while True:
        proposed = [
            each
            for each in fixes_for(document, findings)
            if (unsafe or each.is_safe) and (wanted is None or _key(each.finding) in wanted)
        ]
        for batch in _in_order(proposed):
            made, after = _applied(document, batch, steps)
            if _texts(after) not in seen:  # two fixes that undo each other must not go on for ever
                break
        else:
            return Fixing(document, tuple(mended), tuple(initial), tuple(findings))
        mended += _reports(made, document, after, steps)
        document = after
        findings = findings_in(document, steps, progress, ignored)
        seen.add(_texts(document))
        if wanted is not None:
            wanted = set()


def available_fixes(document: Document, findings: Sequence[Finding], steps: int) -> list[Fix]:
    """The fixes that pass their checks. The findings must not have been merged."""
    if _foreign_line(document):
        return []
    by_code: dict[tuple[str, bool], list[Fix]] = {}
    for each in fixes_for(document, findings):
        by_code.setdefault((each.finding.code, each.is_safe), []).append(each)
    batches = (batch for fixes in by_code.values() for batch in _batches(fixes))
    return [each for batch in batches for each in _applied(document, batch, steps)[0]]


def _foreign_line(document: Document) -> str | None:
    """Almost any text reads as a list of rules, so a wrong --from must not lead to an edit."""
    path = document.path
    if not (path and path.is_file() and isinstance(document.node, FirstMatch)) or document.settings:
        return None
    if (named := format_of(path)) and named.name == document.format:
        return None
    return foreign_line(document.sources[0].text, document.format)


def _key(found: Finding) -> tuple[str, str, int, int]:
    return found.code, found.source, found.line, found.column


def _texts(document: Document) -> tuple[str, ...]:
    return tuple(source.text for source in document.sources)


def _in_order(fixes: Sequence[Fix]) -> Iterator[list[Fix]]:
    """Repairs come first, since a repair can bring a dead rule back to life."""
    repairs = [each for each in fixes if not each.is_safe and each.moved is None]
    moves = [each for each in fixes if each.moved is not None]
    for kind in (repairs, moves, [each for each in fixes if each.is_safe]):
        yield from _batches(kind)


def _batches(fixes: Sequence[Fix]) -> list[list[Fix]]:
    """The fixes of a batch can be made together, because no two change the same text."""
    batches: list[list[Fix]] = []
    for each in sorted(fixes, key=lambda each: (each.span.source.name, each.span.start)):
        for batch in batches:
            last = batch[-1].span
            if last.source is not each.span.source or last.stop <= each.span.start:
                batch.append(each)
                break
        else:
            batches.append([each])
    return batches


def _edits(fixes: Sequence[Fix]) -> list[Edit]:
    return [edit for each in fixes if each.finding.autofix for edit in each.finding.autofix.edits]


def _applied(document: Document, fixes: list[Fix], steps: int) -> tuple[list[Fix], Document]:
    """The fixes that pass, and the result. A batch that fails is tried again in halves."""
    made: list[Fix] = []
    result, pending = document, [fixes]
    while pending:
        batch = pending.pop()
        trial = [*made, *batch]
        after = with_edits(document, _edits(trial))
        if _passes(trial, document, after, steps):
            made, result = trial, after
        elif half := len(batch) // 2:
            pending += [batch[half:], batch[:half]]
    return made, result


def _passes(fixes: Sequence[Fix], before: Document, after: Document, steps: int) -> bool:
    if after.errors or [f.name for f in before.filters] != [f.name for f in after.filters]:
        return False
    old, new = (Counter(each.text.strip() for each in d.comments) for d in (before, after))
    if old - new:
        return False
    written = {operand.span.text for operand in _operands(after)}
    for expected in (each.expected for each in fixes):
        if expected and expected not in written and not _is_comment(expected, new):
            return False
    if not any(each.is_safe for each in fixes):
        return True
    if Counter(f.code for f in after.findings) - Counter(f.code for f in before.findings):
        return False
    return _keeps_verdicts(before, after, steps)


def _is_comment(text: str, comments: Collection[str]) -> bool:
    """A rule that is commented out may run on into a comment of its own."""
    return text.strip() in comments or any(each.startswith(text) for each in comments)


def _operands(document: Document) -> Iterator[Operand]:
    return chain.from_iterable(operands_in(f.node) for f in (document.chosen, *document.filters))


def _changed(before: Document, after: Document) -> list[tuple[str, Node, Node]]:
    """Each filter that is no longer the same: its name, what it was, and what it is."""
    pairs = zip((before.chosen, *before.filters), (after.chosen, *after.filters), strict=True)
    return [(old.name, old.node, new.node) for old, new in pairs if old.node != new.node]


def _keeps_verdicts(before: Document, after: Document, steps: int) -> bool:
    """Whether that is proved, without resting on a list or on another file that may change."""
    edited = (source.name for source, _ in changes_between(before, after))
    prover = EditProver(steps, {before.sources[0].name, *edited})
    try:
        return all(prover.difference(old, new) is None for _, old, new in _changed(before, after))
    except Undecided:
        return False


def _reports(fixes: list[Fix], before: Document, after: Document, steps: int) -> Iterator[Mended]:
    changed = _changed(before, after)
    if fixes[0].is_safe:
        nodes = tuple(node for _, old, new in changed for node in (old, new))
        limit = described(assumptions_of(And(nodes)))
        effect = f"proved to change no verdict{f' on {limit}' if limit else ''}"
        yield from (Mended(each.finding, each.summary, effect) for each in fixes)
        return
    witnesses = _Witnesses(changed, min(steps, _STEPS_FOR_EXAMPLES))
    edits, old_operands, new_operands = _edits(fixes), _in_place(before), _in_place(after)
    for each in fixes:
        name = each.span.source.name
        old = _within(old_operands[name], each.span.start, each.span.stop)
        new = _within(new_operands[name], *shifted(each.span, edits))
        if old == new or each.moved is not None:
            old, new = Const(False), each.moved or Const(True)
        yield witnesses.report(each, old, new)


def _in_place(document: Document) -> dict[str, list[Operand]]:
    """The operands of each source, in the order in which they are written."""
    by_source: dict[str, list[Operand]] = defaultdict(list)
    for operand in sorted(_operands(document), key=lambda each: each.span.start):
        by_source[operand.span.source.name].append(operand)
    return by_source


def _within(operands: Sequence[Operand], start: int, stop: int) -> Node:
    first = bisect_left(operands, start, key=lambda each: each.span.stop)
    last = bisect_left(operands, stop, key=lambda each: each.span.start)
    return any_of(dict.fromkeys(operands[first:last]))


def _differing(one: Node, other: Node) -> Node:
    return Or((And((one, Not(other))), And((Not(one), other))))


class _Witnesses:
    """Finds, for each fix, a URL that it touches and whose verdict is no longer the same."""

    def __init__(self, changed: list[tuple[str, Node, Node]], steps: int) -> None:
        self.changed = changed
        self.matchers = [(name, compile_matcher(a), compile_matcher(b)) for name, a, b in changed]
        self.questions = new_questions(steps)
        self.searches = 0

    def report(self, made: Fix, old: Node, new: Node) -> Mended:
        found, effect = made.finding, "it may change verdicts; no URL was found, and none ruled out"
        guesses = chain(filter(None, [found.example]), probes(new, _SITES), probes(old, _SITES))
        with suppress(Undecided, MatchTimeout):  # the effect then says so
            for url in chain(guesses, self._sought(old, new)):
                if evaluate(old, url) != evaluate(new, url) and (change := self._change(url)):
                    return Mended(found, made.summary, change, url)
            effect = "no verdict changes"
        return Mended(found, made.summary, effect)

    def _sought(self, old: Node, new: Node) -> Iterator[str]:
        if self.searches >= _MOST_SEARCHES:
            raise Undecided("there are too many fixes to search for each")
        self.searches += 1
        for _, before, after in self.changed:
            conditions = _differing(old, new), _differing(before, after)
            if url := self.questions.example(*conditions):
                yield url
                raise Undecided("the matcher does not confirm the URL that was found")
            if not self.questions.is_ruled_out_for_good(*conditions):
                raise Undecided("it depends on what a list holds")

    def _change(self, url: str) -> str | None:
        for name, before, after in self.matchers:
            if (accepts := after(url)) != before(url):
                verdict = "accepted" if accepts else "rejected"
                return f"now {verdict}{f' for {name}' if name else ''}: {url}"
        return None
