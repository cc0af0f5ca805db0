"""An outcome as a tree, in lines of styled text."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from wildfilter.base.source import excerpt, plural, printable
from wildfilter.base.styled import Line, Style
from wildfilter.engine.explaining.outcome import Outcome, decisive, leaves, shown_children
from wildfilter.engine.explaining.reason import (
    TEXT_WIDTH,
    default_cause,
    place,
    shortened,
    why_it_lost,
)
from wildfilter.model.nodes import And, FirstMatch, Named, Not, Or, Rule

_SCREEN = 16  # rows of the tree
_HEADINGS: dict[type, str] = {And: "all of", Or: "any of"}
_NEGATED_HEADINGS: dict[type, str] = {And: "not all of", Or: "none of"}


def tree_lines(
    outcome: Outcome, everything: bool, closest: Outcome | None, windows: Mapping[str, str]
) -> list[Line]:
    """Draw the tree with one row a node. Unless `everything` is wanted, it fits a screen.

    `windows` says, for the text of a long rule, which part of it to show.
    """
    decisive_ids = {id(each) for each in decisive(outcome)}
    if everything:
        return _aligned(list(_Rows(decisive_ids, closest, windows, None).of(outcome)))
    for room in (_SCREEN, 6, 3, 1):
        rows = _Rows(decisive_ids, closest, windows, room)
        shown = list(islice(rows.of(outcome), _SCREEN + 1))
        if len(shown) <= _SCREEN:
            break
    else:
        shown[_SCREEN:] = [("", [("... and more", "dim", False)], [])]
    lines = _aligned(shown)
    if rows.has_hidden or len(shown) > _SCREEN:
        total = plural(sum(1 for _ in leaves(outcome)), "operand")
        lines.append([(f"Use --all to see all {total}.", "dim", False)])
    return lines


#: The branches to the left, the node, and what is said about it.
_Row = tuple[str, Line, Line]


@dataclass(slots=True)
class _Rows:
    """Lays a tree out in rows, and records whether it had to hide any."""

    decisive_ids: set[int]
    closest: Outcome | None
    windows: Mapping[str, str]
    room: int | None  # how many children of each node are shown; None for all
    has_hidden: bool = False

    def of(self, outcome: Outcome, first: str = "", later: str = "") -> Iterator[_Row]:
        """Yield an outcome's rows. `first` has the branches for its own, `later` for the rest."""
        is_met, is_negated = outcome.value, False
        while isinstance(outcome.node, Not):
            outcome, is_negated = outcome.children[0], not is_negated
        words, met = "not " if is_negated else "", "met" if is_met else "not met"
        if isinstance(outcome.node, Named):
            verdict = "accepts" if outcome.value else "rejects"
            inner = outcome.children[0]
            if isinstance(inner.node, FirstMatch) and inner.names_file:
                verdict += f", by {printable(inner.node.span.source.name)}"
            yield first, [(f"{words}{outcome.node.label}: {verdict}", _style(outcome), False)], []
            if isinstance(inner.node, FirstMatch):
                yield from self._children(inner, later)
            else:
                yield from self.of(inner, f"{later}└─ ", f"{later}   ")
        elif isinstance(outcome.node, FirstMatch):
            name = printable(outcome.node.span.source.name)
            words += f"{name}, where the {outcome.node.winner} matching rule wins"
            yield first, [(words, _style(outcome), False)], []
            yield from self._children(outcome, later)
        elif span := outcome.span:
            said = "matches" if outcome.value else "does not match"
            if is_negated:
                said = met if is_met else f"{met}: the URL matches {excerpt(span.text, 30)}"
            yield first, *self._leaf(outcome, words, said)
        else:
            heading = (_NEGATED_HEADINGS if is_negated else _HEADINGS)[type(outcome.node)]
            yield first, [(heading, _style(outcome), False)], [(met, "dim", False)]
            yield from self._children(outcome, later)

    def _leaf(self, outcome: Outcome, words: str, said: str) -> tuple[Line, Line]:
        span, is_decisive = outcome.node.span, id(outcome) in self.decisive_ids
        text = printable(span.text)
        if span.is_written and self.room and len(span.text) > TEXT_WIDTH:
            text = self.windows.get(span.text) or shortened(span.text)
        if outcome.remark:
            said += f" ({outcome.remark})"
        remarks: Line = [(said if span.is_written else "", "dim", False)]
        if is_decisive:
            remarks.append(("  ◀ decisive", _style(outcome), True))
        elif outcome is self.closest:
            remarks.append(("  ◀ closest", "normal", True))
        return [(words + text, _style(outcome), is_decisive)], remarks

    def _children(self, parent: Outcome, indent: str) -> Iterator[_Row]:
        children = list(shown_children(parent))
        chosen = self._chosen(children, parent.value or not isinstance(parent.node, And))
        if self.room and isinstance(parent.node, FirstMatch) and len(chosen) < len(children):
            chosen = [child for child in chosen if child.value or child is self.closest]
        hidden = len(children) - len(chosen)
        decided_at = next((id(child) for child in children if child.value), None)
        closing = []
        if hidden:
            count = f"... {hidden:,} more" if chosen else plural(hidden, "rule")
            closing.append(f"{count}, of which {_matching(children, chosen)}")
        if isinstance(parent.node, FirstMatch) and decided_at is None:
            closing.append(default_cause(parent.node, False))
        reached = True
        for at, child in enumerate(chosen, 1):
            is_last = at == len(chosen) and not closing
            first, later = (
                (f"{indent}└─ ", f"{indent}   ") if is_last else (f"{indent}├─ ", f"{indent}│  ")
            )
            if isinstance(child.node, Rule):
                yield first, *self._rule(child, child.node, parent, reached)
                reached = reached and id(child) != decided_at
            else:
                yield from self.of(child, first, later)
        for at, text in enumerate(closing, 1):
            yield indent + ("└─ " if at == len(closing) else "├─ "), [(text, "dim", False)], []

    def _rule(
        self, outcome: Outcome, rule: Rule, parent: Outcome, reached: bool
    ) -> tuple[Line, Line]:
        span = rule.span
        is_elsewhere = span.source is not parent.node.span.source
        number = f"{place(span, is_elsewhere)}: " if span.is_written else ""
        said = "matches" if outcome.value else "does not match"
        if outcome.value and not reached:
            said += f", but {why_it_lost(parent, rule)}"
        node, remarks = self._leaf(outcome, number, said)
        return node if reached and outcome.value else [(node[0][0], "dim", False)], remarks

    def _chosen(self, children: list[Outcome], notable: bool) -> list[Outcome]:
        """Choose the children that fit: decisive ones, then those whose value is `notable`."""
        if self.room is None or len(children) <= self.room + 1:
            return children
        self.has_hidden = True
        ranked = sorted(
            range(len(children)),
            key=lambda at: (
                children[at] is not self.closest,
                id(children[at]) not in self.decisive_ids,
                children[at].value != notable,
            ),
        )
        return [children[at] for at in sorted(ranked[: min(self.room, 6)])]


def _matching(children: list[Outcome], chosen: list[Outcome]) -> str:
    count = sum(child.value for child in children) - sum(child.value for child in chosen)
    return f"{count:,} {'matches' if count == 1 else 'match'}" if count else "none matches"


def _style(outcome: Outcome) -> Style:
    return "good" if outcome.favours else "bad"


def _aligned(rows: list[_Row]) -> list[Line]:
    widths = [len(branches) + sum(len(text) for text, _, _ in node) for branches, node, _ in rows]
    column = min(max((w for w, row in zip(widths, rows, strict=True) if row[2]), default=0), 80)
    lines = []
    for width, (branches, node, remarks) in zip(widths, rows, strict=True):
        line: Line = [(branches, "dim", False), *node]
        if remarks:
            line += [(" " * max(2, column - width + 2), "normal", False), *remarks]
        lines.append(line)
    return lines
