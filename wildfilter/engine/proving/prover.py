"""Finds a URL that several filters all accept, or proves that there is none.

The method is that of a lazy SMT solver. Each filter becomes a Boolean formula over atoms, which are
simple tests of the text. We pick truth values that satisfy the formula, and ask the `Solver` for a
text that has them. If there is none, the solver names the values that conflict. We exclude that
combination from the formula and try again, until a text is found or the formula is false.

Long lists are folded first, so that a proof looks only at the few rules that bear on it.
"""

import typing
from collections.abc import Container, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import combinations, groupby, islice

from wildfilter.base.errors import MatchTimeout
from wildfilter.base.source import excerpt
from wildfilter.engine.proving.atoms import Atom, atomised, is_long_list
from wildfilter.engine.proving.bdd import FALSE, Diagrams, Formula, Literal
from wildfilter.engine.proving.folding import Fold, Folder, Folding
from wildfilter.engine.proving.overlap import Overlap
from wildfilter.engine.proving.shapes import shapes_for
from wildfilter.engine.proving.site_lists import lists_in, without_lists
from wildfilter.engine.proving.solver import Conflict, Solver
from wildfilter.engine.rewriting.logic import starts_clash
from wildfilter.engine.rewriting.portable import assumptions_of
from wildfilter.model import nodes
from wildfilter.model.blocklists.site_list import origins_of
from wildfilter.model.nodes import Node
from wildfilter.model.normaliser import Normalised
from wildfilter.regexes.automaton import Budget, OutOfSteps

_STEPS_PER_ATOM = 30
_STEPS_PER_SHAPE = 100_000
_MAX_UNFOLDINGS = 12  # then the folded rules matter too much, and the lists are proved whole


#: Why a question is open: the steps ran out; a regex ran out of time; a pattern has no exact
#: automaton; the answer depends on a list file; or the matcher contradicts the prover.
Doubt = typing.Literal["steps", "timeout", "inexact", "list", "unconfirmed"]


class Undecided(Exception):
    """Raised when a question cannot be settled. The message gives the reason to the user."""

    def __init__(self, message: str, kind: Doubt = "unconfirmed") -> None:
        super().__init__(message)
        self.kind = kind


class _Unfolded(Exception):
    """Raised when rules were unfolded, so that the formula must be built again."""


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
        self._unknowns: dict[Hashable, int] = {}
        self._overlaps: dict[int, Overlap] = {}
        self._folder = Folder(self._can_fold)
        self._folding: Folding | None = None  # of the current question
        self._folds: dict[int, Fold] = {}  # by variable, in the current formula

    def find(self, *parts: Node, assumptions: Iterable[nodes.Assumption] = ()) -> str | None:
        """Find a text that all the nodes accept. None proves that there is no such text."""
        assumptions = list(assumptions)
        self._folding = self._folder.fold(parts)
        if self._folding:
            with suppress(Undecided), self._question(self._steps // 4):
                return self._search(parts, assumptions)
        self._folding = None
        with self._question(self._steps):
            return self._search(parts, assumptions)

    def example(self, *parts: Node, assumptions: Iterable[nodes.Assumption] = ()) -> str | None:
        """Do what `find` does, but prefer a text that is short and looks like a URL."""
        if (text := self.find(*parts, assumptions=assumptions)) is None:
            return None
        for shape in shapes_for(text):
            with suppress(Undecided), self._question(_STEPS_PER_SHAPE):
                if shaped := self._search(parts, [*assumptions, shape], may_guess=False):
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

    def _search(
        self, parts: Sequence[Node], assumptions: Iterable[nodes.Assumption], may_guess: bool = True
    ) -> str | None:
        """Look for a text, and start again each time that rules have to be unfolded."""
        given = [
            (self._variable(nodes.Operand(nodes.Regex(each.tree))), True) for each in assumptions
        ]
        for attempt in range(_MAX_UNFOLDINGS):
            self._folds = {}
            with suppress(_Unfolded):
                return self._find(self._all_of(parts), given, may_guess, 2 ** (attempt // 2))
        raise Undecided("too many rules of a long list bear on the answer", "steps")

    def _find(
        self, formula: Formula, given: list[Literal], may_guess: bool, batch: int
    ) -> str | None:
        """Solve the formula's cases in turn, excluding each conflict, until one has a text."""
        diagrams, doubt = self._diagrams, None
        unknown = set(self._unknowns.values())
        unaided = diagrams.all_of(diagrams.literal(each, False) for each in self._folds)
        while formula != FALSE:
            # A case that needs no folded rule to match is the likeliest to be real.
            values = diagrams.simplest_case(diagrams.choose(unaided, formula, FALSE) or formula)
            case = [literal for literal in values if literal[0] not in unknown]
            if (excluded := self._clashing_starts(case)) is None:
                guess = self._solver.guess([*case, *given]) if may_guess else None
                result = guess or self._solver.solve([*given, *case])
                if isinstance(result, str):
                    conflict = self._check_folds(result, values, [*case, *given], batch)
                    if conflict is None:
                        return result
                    result = conflict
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

    def _check_folds(
        self, text: str, values: list[Literal], case: list[Literal], batch: int
    ) -> Conflict | None:
        """Try the text on the folded rules. Return None if every fold has its value in `values`.

        If a fold must match and none of its rules could, return that conflict. Otherwise unfold the
        rules that are in the way, and up to `batch` that could match, and raise _Unfolded.
        """
        if (folding := self._folding) is None:
            return None
        claims = [literal for literal in values if literal[0] in self._folds]
        folds = [self._folds[variable] for variable, _ in claims]
        firsts = folding.first_matches(folds, text)
        in_the_way, unmatched = [], []
        for (variable, value), fold, first in zip(claims, folds, firsts, strict=True):
            if first is None and value:
                unmatched.append(variable)
            elif first is not None and (folding.tests[first].accept == fold.accept) != value:
                in_the_way.append(first)
        if unmatched:
            fold, reasons = self._folds[unmatched[0]], {(unmatched[0], True): None}

            def could_help(number: int) -> bool:
                accept, when = folding.tests[number]
                if accept != fold.accept:
                    return False
                for literal in case:
                    if literal[1] and not self._overlap(literal[0]).is_possible(when):
                        reasons[literal] = None
                        return False
                return True

            if not (helpers := list(islice(filter(could_help, fold.numbers), batch))):
                return Conflict(list(reasons))
            folding.unfold(helpers)
        elif not in_the_way:
            return None
        folding.unfold(in_the_way)
        raise _Unfolded

    def _overlap(self, variable: int) -> Overlap:
        if variable not in self._overlaps:
            self._overlaps[variable] = Overlap(self._atoms[variable].bounds.wide, self._budget)
        return self._overlaps[variable]

    def _can_fold(self, node: Node) -> bool:
        """Tell whether the matcher gives the node the meaning that it has in a proof."""
        return isinstance(node, nodes.Operand) or (
            not isinstance(node, Normalised) and all(map(self._can_fold, nodes.children_of(node)))
        )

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
        if self._folding and (folded := self._folding.folded(node)):
            return self._first_match(*folded)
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
                return self._first_match([(rule.accept, rule.when) for rule in rules], default)

    def _first_match(self, rules: Sequence[tuple[bool, Node | Fold]], default: bool) -> Formula:
        runs = [
            (accept, self._diagrams.any_of([self._condition(when) for _, when in run]))
            for accept, run in groupby(rules, lambda rule: rule[0])
        ]
        result = int(default)
        for accept, test in reversed(runs):
            result = self._diagrams.choose(test, int(accept), result)
        return result

    def _condition(self, when: Node | Fold) -> Formula:
        if not isinstance(when, Fold):
            return self._formula(when)
        # Rules are numbered anew for each question, and nothing is remembered about an unknown.
        formula = self._unknown(when)
        self._folds[self._unknowns[when]] = when
        return formula

    def _unknown(self, key: Hashable) -> Formula:
        """Return a variable that may have either value for any text."""
        if key not in self._unknowns:
            self._unknowns[key] = len(self._atoms)
            placeholder = nodes.Operand(nodes.ANYTHING)
            self._atoms.append(Atom(placeholder, self._budget))
        return self._diagrams.literal(self._unknowns[key])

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

    def _can_fold(self, node: Node) -> bool:
        has_lists = isinstance(node, nodes.Operand) and origins_of(node.test) and lists_in(node)
        return not (has_lists or self._is_foreign(node)) and super()._can_fold(node)

    def _is_foreign(self, node: Node) -> bool:
        source = node.span.source
        return self._own is not None and bool(source.path) and source.name not in self._own

    def _formula(self, node: Node, is_atomised: bool = False) -> Formula:
        if is_atomised or not isinstance(node, nodes.Operand | nodes.FirstMatch):
            return super()._formula(node, is_atomised)
        if isinstance(node, nodes.Operand) and (paths := lists_in(node)):
            lists = [self._unknown(path.resolve()) for path in paths]
            return self._diagrams.any_of([*lists, super()._formula(without_lists(node))])
        if self._is_foreign(node):
            return self._unknown((node.span.source.name, node))
        return super()._formula(node)
