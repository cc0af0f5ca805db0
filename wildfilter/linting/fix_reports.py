"""Says what each fix does to verdicts, with a URL that shows it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wildfilter.base.edits import shifted
from wildfilter.base.errors import MatchTimeout
from wildfilter.base.findings import Finding
from wildfilter.engine.matching.compiler import compile_matcher
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.examples import UrlFinder
from wildfilter.engine.proving.prover import Undecided
from wildfilter.engine.rewriting.portable import assumptions_of
from wildfilter.linting.autofixes import Proposal, changed_filters, edits_of, operands_of
from wildfilter.model.document import Document
from wildfilter.model.nodes import And, Const, Node, Operand, any_of, described

_MAX_SEARCHES = 20  # each walks the whole filter; most fixes need only a guess
_UNDECIDED = "it may change verdicts; no URL was found, and none ruled out"


@dataclass(frozen=True, slots=True)
class Fix:
    """A fix that was made. Its finding's line counts in the text as it was just before."""

    finding: Finding
    summary: str
    effect: str  # what it does to verdicts, for the user
    url: str | None = None  # a URL whose verdict it changes


def reports(made: list[Proposal], before: Document, after: Document, steps: int) -> Iterator[Fix]:
    """Describe a batch of fixes, which are either all safe or all unsafe."""
    if made[0].finding.has_safe_fix:
        nodes = tuple(node for _, *pair in changed_filters(before, after) for node in pair)
        limit = described(assumptions_of(And(nodes)))
        effect = f"proved to change no verdict{f' on {limit}' if limit else ''}"
        yield from (Fix(found, autofix.summary, effect) for found, autofix in made)
        return
    effects = _Effects(before, after, min(steps, budgets.SEARCH))
    edits, old_operands, new_operands = edits_of(made), _by_source(before), _by_source(after)
    for found, autofix in made:
        span = autofix.span
        old = _within(old_operands[found.source], span.start, span.stop)
        new = _within(new_operands[found.source], *shifted(span, edits))
        if autofix.is_move or old == new:
            old, new = Const(False), old if autofix.is_move else Const(True)
        yield Fix(found, autofix.summary, *effects.of(old, new, found.example))


def _by_source(document: Document) -> dict[str, list[Operand]]:
    """List the operands of each source, in the order in which they are written."""
    operands: dict[str, list[Operand]] = defaultdict(list)
    for operand in sorted(operands_of(document), key=lambda each: each.span.start):
        operands[operand.span.source.name].append(operand)
    return operands


def _within(operands: Sequence[Operand], start: int, stop: int) -> Node:
    first = bisect_left(operands, start, key=lambda each: each.span.stop)
    last = bisect_left(operands, stop, key=lambda each: each.span.start)
    return any_of(dict.fromkeys(operands[first:last]))


class _Effects:
    """Finds, for each fix of a batch, a URL that it touches and whose verdict has changed."""

    def __init__(self, before: Document, after: Document, steps: int) -> None:
        self.filters = changed_filters(before, after)
        self.matchers = [(n, compile_matcher(a), compile_matcher(b)) for n, a, b in self.filters]
        self.finder = UrlFinder(steps, after.node)
        self.searches = 0

    def of(self, old: Node, new: Node, example: str | None) -> tuple[str, str | None]:
        """Word the effect of `new` in the place of `old`, and give the URL that shows it."""
        try:
            url = self.finder.guess_changed(old, new, self._change, filter(None, [example]))
            url = url or self._search(old, new)
        except (Undecided, MatchTimeout):
            return _UNDECIDED, None
        return self._change(url) if url else "no verdict changes", url

    def _search(self, old: Node, new: Node) -> str | None:
        self.searches += 1
        if self.searches > _MAX_SEARCHES:
            raise Undecided("there are too many fixes to search for each")
        urls = (self.finder.changed(old, new, [(f.old, f.new)], self._change) for f in self.filters)
        return next(filter(None, urls), None)

    def _change(self, url: str) -> str:
        """Word the URL's change of verdict, or return "" if it has none."""
        for name, before, after in self.matchers:
            if (accepts := after(url)) != before(url):
                verdict = "accepted" if accepts else "rejected"
                return f"now {verdict}{f' for {name}' if name else ''}: {url}"
        return ""
