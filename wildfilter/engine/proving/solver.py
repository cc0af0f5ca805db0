"""Finds a text in which some atoms match and others do not, or a small set of them that conflict.

A literal is an atom with the truth value that it must have. Searching the product of all their
automata would be slow, so the search is guided by counterexamples: test a candidate text, add one
literal that it violates to the active set, and search again with the active literals only. If those
have no solution, they are reduced to a minimal conflict.

An atom with a backreference has no exact automaton, only a wide and a narrow approximation. The
usual search takes whichever admits more texts, so that a conflict is a proof. If that yields a
wrong text, a strict search takes the other, so that a text is surely right. If the strict search
fails too, the conflict is marked as in doubt.
"""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wildfilter.engine.proving.atoms import Anchoring, Atom
from wildfilter.engine.proving.bdd import Literal
from wildfilter.engine.proving.product import Goal, StateLimitReached, find_text
from wildfilter.regexes.automaton import Budget
from wildfilter.regexes.charset import has_no_controls

_QUICK_STATES = 300


@dataclass(frozen=True, slots=True)
class Conflict:
    """Literals that no text satisfies together.

    If `in_doubt` is set, this is unproved: that atom could only be approximated.
    """

    literals: Sequence[Literal]
    in_doubt: Atom | None = None


class Solver:
    def __init__(self, atoms: Sequence[Atom], budget: Budget) -> None:
        self._atoms = atoms
        self._budget = budget
        self._texts: dict[tuple[frozenset[Literal], bool], str | None] = {}

    def guess(self, literals: Sequence[Literal]) -> str | None:
        """Try the joined samples of the atoms that must match. This settles most questions."""
        required = [self._atoms[variable] for variable, value in literals if value]
        required.sort(key=lambda atom: atom.anchoring)
        text = (
            "" if required and required[0].anchoring is Anchoring.START else "http://example.com/"
        )
        for atom in required:
            if not text or not atom.holds(text):
                text += atom.sample
        if text and has_no_controls(text) and not self._violated(literals, text):
            return text
        return None

    def solve(self, literals: Sequence[Literal]) -> str | Conflict:
        """Return a text that satisfies all the literals, or a conflict among them."""
        active: list[Literal] = []
        text, strict = "a", False
        while violated := self._violated(literals, text):
            if fresh := [literal for literal in violated if literal not in active]:
                active.append(max(fresh, key=lambda literal: literal[1]))
            else:  # the approximation of a backreference let a wrong text through
                strict = True
            found = self._text(active, strict=True) if strict else self._text_or_conflict(active)
            if found is None or (strict and not fresh and found == text):
                atoms = (self._atoms[variable] for variable, _ in (*violated, *active))
                inexact = (atom for atom in atoms if atom.bounds.narrow is not atom.bounds.wide)
                return Conflict(active, in_doubt=next(inexact, self._atoms[violated[0][0]]))
            if isinstance(found, Conflict):
                return found
            text = found
        return text

    def _violated(self, literals: Sequence[Literal], text: str) -> list[Literal]:
        self._budget.spend(len(literals))
        return [(at, value) for at, value in literals if self._atoms[at].holds(text) != value]

    def _text_or_conflict(self, active: list[Literal]) -> str | Conflict:
        """Search briefly, then try small subsets for a conflict, and only then search in full."""
        try:
            text = self._text(active, max_states=_QUICK_STATES)
        except StateLimitReached:
            for part in _small_parts(active):
                if self._text(part) is None:
                    return self._minimal(part)
            text = self._text(active)
        return self._minimal(active) if text is None else text

    def _minimal(self, conflict: list[Literal]) -> Conflict:
        """Drop every literal that the conflict does not need. The newest one is always needed."""
        for literal in conflict[:-1]:
            rest = [other for other in conflict if other != literal]
            if self._text(rest) is None:
                conflict = rest
        return Conflict(conflict)

    def _text(
        self, literals: list[Literal], strict: bool = False, max_states: int = sys.maxsize
    ) -> str | None:
        """Search the product of the literals' automata.

        With `strict`, a text surely satisfies the literals. Without it, None surely means that no
        text does.
        """
        key = frozenset(literals), strict
        if key not in self._texts:
            goals = [self._goal(literal, strict) for literal in literals]
            self._texts[key] = find_text(goals, self._budget, max_states)
        return self._texts[key]

    def _goal(self, literal: Literal, strict: bool) -> Goal:
        variable, must_match = literal
        narrow, wide = self._atoms[variable].bounds
        if must_match:
            return (narrow if strict else wide), True
        return (wide if strict else narrow), False


def _small_parts(active: list[Literal]) -> Iterator[list[Literal]]:
    """Yield subsets that often conflict.

    These are the newest literal with each other one, and each positive literal with all the
    negative ones.
    """
    *earlier, newest = active
    yield from ([other, newest] for other in earlier)
    forbidden = [literal for literal in active if not literal[1]]
    yield from ([literal, *forbidden] for literal in active if literal[1])
