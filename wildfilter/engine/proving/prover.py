"""Finds a URL that several filters all accept, or proves that there is none.

The method is that of a lazy SMT solver. Each filter becomes a Boolean formula over atoms, which are
simple tests of the text. We pick truth values that satisfy the formula, and ask the `Solver` for a
text that has them. If there is none, the solver names the values that conflict. We exclude that
combination from the formula and try again, until a text is found or the formula is false.
"""

import typing
from collections.abc import Container, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import combinations, groupby

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import excerpt
from wildfilter.engine.proving.atoms import Atom, atomised, is_long_list
from wildfilter.engine.proving.bdd import FALSE, Diagrams, Formula, Literal
from wildfilter.engine.proving.shapes import shapes_for
from wildfilter.engine.proving.site_lists import lists_in, without_lists
from wildfilter.engine.proving.solver import Conflict, Solver
from wildfilter.engine.rewriting.logic import starts_clash
from wildfilter.engine.rewriting.portable import assumptions_of
from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.regexes.automaton import Budget, OutOfSteps

_STEPS_PER_ATOM = 30
_STEPS_PER_SHAPE = 100_000


#: Why a question is open: the steps ran out; a regex ran out of time; a pattern has no exact
#: automaton; the answer depends on a list file; or the matcher contradicts the prover.
Doubt = typing.Literal["steps", "timeout", "inexact", "list", "unconfirmed"]


class Undecided(Exception):
    """Raised when a question cannot be settled. The message gives the reason to the user."""

    def __init__(self, message: str, kind: Doubt = "unconfirmed") -> None:
        super().__init__(message)
        self.kind = kind


def differing(one: Node, other: Node) -> Node:
    """Build a node that matches the URLs that exactly one of the two matches."""
    return nodes.Or((nodes.And((one, nodes.Not(other))), nodes.And((nodes.Not(one), other))))


class Prover:
    """Answers questions about non-empty texts without control characters.

    A question covers only the texts that meet its `assumptions`. A node that uses another program's
    view of the URL is modelled exactly only under that view's assumptions; outside them, an answer
    is a guess.

    Each question may take `steps` steps. Results are cached, so later questions are faster.
    """

    def __init__(self, steps: int) -> None:
        self.spent = 0
        self._steps = steps
        self._budget = Budget(steps)
        self._diagrams = Diagrams(self._budget)
        self._atoms: list[Atom] = []
        self._solver = Solver(self._atoms, self._budget)
        self._variables: dict[nodes.Operand, int] = {}
        self._formulas: dict[nodes.Operand, Formula] = {}

    def find(self, *parts: Node, assumptions: Iterable[nodes.Assumption] = ()) -> str | None:
        """Find a text that all the nodes accept. None proves that there is no such text."""
        with self._question(self._steps):
            return self._find(self._all_of(parts), assumptions)

    def example(self, *parts: Node, assumptions: Iterable[nodes.Assumption] = ()) -> str | None:
        """Do what `find` does, but prefer a text that is short and looks like a URL."""
        with self._question(self._steps):
            formula = self._all_of(parts)
            if (text := self._find(formula, assumptions)) is None:
                return None
        for shape in shapes_for(text):
            with suppress(Undecided), self._question(_STEPS_PER_SHAPE):
                if shaped := self._find(formula, [*assumptions, shape], may_guess=False):
                    return shaped
        return text

    @contextmanager
    def _question(self, steps: int) -> Iterator[None]:
        self._budget.steps = steps
        try:
            yield
        except OutOfSteps:
            raise Undecided(f"the search needs more than {steps:,} steps", "steps") from None
        except MatchTimeout as error:
            raise Undecided(str(error), "timeout") from None
        finally:
            self.spent += steps - self._budget.steps

    def _find(
        self, formula: Formula, assumptions: Iterable[nodes.Assumption], may_guess: bool = True
    ) -> str | None:
        given = [
            (self._variable(nodes.Operand(nodes.Regex(each.tree))), True) for each in assumptions
        ]
        diagrams, doubt = self._diagrams, None
        while formula != FALSE:
            case = self._case(formula)
            if (excluded := self._clashing_starts(case)) is None:
                guess = self._solver.guess([*case, *given]) if may_guess else None
                result = guess or self._solver.solve([*given, *case])
                if not isinstance(result, Conflict):
                    return result
                doubt = doubt or result.in_doubt
                # The assumptions always hold, so the other literals cannot hold together.
                literals = [each for each in result.literals if each not in given]
                excluded = diagrams.all_of(diagrams.literal(*each) for each in literals)
            formula = diagrams.choose(excluded, FALSE, formula)
        if doubt:
            span = doubt.operand.span
            problem = "no automaton can follow its backreference, lookbehind or count"
            if is_long_list(doubt.operand):
                problem = "the list is too long for a proof to look inside it"
            raise Undecided(f"{span}: {excerpt(span.text)}: {problem}", "inexact")
        return None

    def _case(self, formula: Formula) -> list[Literal]:
        """Choose the literals that a text must satisfy in one case of the formula."""
        return self._diagrams.simplest_case(formula)

    def _clashing_starts(self, case: list[Literal]) -> Formula | None:
        """Detect, without automata, a case in which two atoms require incompatible prefixes.

        Return a formula for all the cases in which the first of them holds together with any atom
        that is incompatible with it.
        """
        starts = [(at, self._atoms[at].start) for at, value in case if value]
        for (variable, start), (_, other) in combinations([s for s in starts if s[1]], 2):
            if starts_clash(start, other):
                rivals = (
                    at for at, atom in enumerate(self._atoms) if starts_clash(start, atom.start)
                )
                rival = self._diagrams.any_of(map(self._diagrams.literal, rivals))
                return self._diagrams.choose(self._diagrams.literal(variable), rival, FALSE)
        return None

    def _all_of(self, parts: Iterable[Node]) -> Formula:
        return self._diagrams.all_of([self._formula(node) for node in parts])

    def _formula(self, node: Node, is_atomised: bool = False) -> Formula:
        diagrams = self._diagrams
        self._budget.spend()
        match node:
            case nodes.Const(value):
                return int(value)
            case nodes.Operand() if is_atomised:
                return diagrams.literal(self._variable(node))
            case nodes.Operand():
                if node not in self._formulas:
                    self._budget.spend(_STEPS_PER_ATOM)
                    self._formulas[node] = self._formula(atomised(node), is_atomised=True)
                return self._formulas[node]
            case nodes.Named(_, child):
                return self._formula(child, is_atomised)
            case nodes.Not(child):
                return diagrams.negation(self._formula(child, is_atomised))
            case nodes.And(children) | nodes.Or(children):
                join = diagrams.all_of if isinstance(node, nodes.And) else diagrams.any_of
                return join([self._formula(child, is_atomised) for child in children])
            case nodes.FirstMatch(rules, default):
                runs = [
                    (accept, diagrams.any_of([self._formula(rule.when) for rule in run]))
                    for accept, run in groupby(rules, lambda rule: rule.accept)
                ]
                result = int(default)
                for accept, test in reversed(runs):
                    result = diagrams.choose(test, int(accept), result)
                return result

    def _variable(self, atom: nodes.Operand) -> int:
        if atom not in self._variables:
            self._budget.spend(_STEPS_PER_ATOM)
            self._variables[atom] = len(self._atoms)
            self._atoms.append(Atom(atom, self._budget))
        return self._variables[atom]


class EditProver(Prover):
    """A prover whose proofs hold whatever the list files behind `site:@` hold.

    Each list is a variable that may have either value for any text. If `own` names some sources,
    the rules of all other files are such variables too. So a text that is found may be an answer
    only for other contents than today's.
    """

    def __init__(self, steps: int, own: Container[str] | None = None) -> None:
        super().__init__(steps)
        self._own = own
        self._unknowns: dict[Hashable, int] = {}

    def difference(
        self, one: Node, other: Node, assumptions: Iterable[nodes.Assumption] | None = None
    ) -> str | None:
        """Find a text that just one node accepts. By default, under the nodes' own assumptions."""
        if assumptions is None:
            assumptions = assumptions_of(nodes.And((one, other)))
        return self.find(differing(one, other), assumptions=assumptions)

    def proves_equal(
        self, one: Node, other: Node, assumptions: Iterable[nodes.Assumption] | None = None
    ) -> bool:
        """Tell whether it is proved that there is no `difference`. Undecided counts as no."""
        try:
            return self.difference(one, other, assumptions) is None
        except Undecided:
            return False

    def _case(self, formula: Formula) -> list[Literal]:
        unknown = set(self._unknowns.values())
        return [literal for literal in super()._case(formula) if literal[0] not in unknown]

    def _formula(self, node: Node, is_atomised: bool = False) -> Formula:
        if is_atomised or not isinstance(node, nodes.Operand | nodes.FirstMatch):
            return super()._formula(node, is_atomised)
        if isinstance(node, nodes.Operand) and (paths := lists_in(node)):
            lists = [self._unknown(path.resolve()) for path in paths]
            return self._diagrams.any_of([*lists, super()._formula(without_lists(node))])
        source = node.span.source
        if self._own is not None and source.path and source.name not in self._own:
            return self._unknown((source.name, node))
        return super()._formula(node)

    def _unknown(self, key: Hashable) -> Formula:
        if key not in self._unknowns:
            self._unknowns[key] = len(self._atoms)
            self._atoms.append(
                Atom(nodes.Operand(nodes.ANYTHING), self._budget)
            )  # only holds its place
        return self._diagrams.literal(self._unknowns[key])
