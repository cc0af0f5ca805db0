"""Tells quickly that a rule shares no text with an automaton, without building one for the rule.

The rule's regex is read item by item, keeping the states in which the automaton could be. The rules
of a long list start alike and soon reach no state, so nearly every step is cached.
"""

from wildfilter.base.errors import Inexpressible
from wildfilter.engine.rewriting.portable import portable
from wildfilter.model import nodes
from wildfilter.model.as_regex import url_tree
from wildfilter.model.nodes import Node
from wildfilter.regexes import tree as rx
from wildfilter.regexes.automaton import DEAD, Automaton, Budget, State, partition
from wildfilter.regexes.charset import NO_CONTROLS

_States = frozenset[State]


class Overlap:
    """Compares many nodes with one automaton."""

    def __init__(self, automaton: Automaton, budget: Budget) -> None:
        self._automaton = automaton
        self._budget = budget
        self._start = frozenset([automaton.start])
        self._known: dict[tuple[rx.Tree | str, _States], _States] = {}

    def is_possible(self, node: Node) -> bool:
        """Tell whether a text may match both. False is a proof, within the node's assumptions."""
        self._budget.spend()
        match node:
            case nodes.And(children):
                return all(map(self.is_possible, children))
            case nodes.Or(children):
                return any(map(self.is_possible, children))
            case nodes.Operand(test, view):
                try:
                    if view.restate or isinstance(test, nodes.Term):
                        return self.is_possible(portable(node))
                    tree = url_tree(node)
                except Inexpressible:
                    return True
                is_anchored = rx.is_anchored(tree)
                states = self._start if is_anchored else self._after(rx.ANY_RUN, self._start)
                return bool(self._after(tree, states))
        return True

    def _after(self, tree: rx.Tree, states: _States) -> _States:
        """Return at least the live states that a match of the tree leads to from these."""
        match tree:
            case rx.Seq(items):
                for item in items:
                    states = states and self._after(item, states)
                return states
            case rx.Text(text, ignore_case):
                for char in text:
                    choices = char + char.upper() if ignore_case else char
                    states = states and self._read(choices, states)
                return states
            case rx.Group(body) | rx.Atomic(body):
                return self._after(body, states)
            case rx.Alt(branches):
                return frozenset().union(*[self._after(branch, states) for branch in branches])
        if (known := self._known.get((tree, states))) is None:
            self._budget.spend(len(states))
            known = self._known[tree, states] = self._after_item(tree, states)
        return known

    def _after_item(self, tree: rx.Tree, states: _States) -> _States:
        automaton = self._automaton
        match tree:
            case rx.Chars(members):
                sets = frozenset().union(*map(automaton.sets, states))
                classes = partition(sets, members & NO_CONTROLS)
                return self._read("".join(chr(each.bounds[0]) for each in classes if each), states)
            case rx.Repeat(body, minimum, maximum):  # a count above one is taken for any count
                fresh = reached = self._after(body, states)
                while fresh and maximum != 1:
                    fresh = self._after(body, fresh) - reached
                    reached |= fresh
                return reached if minimum else reached | states
            case rx.Look(body, negated=False, behind=False):
                return frozenset(each for each in states if self._after(body, frozenset([each])))
            case rx.Backref():
                return self._after(rx.ANY_RUN, states)
            case rx.Anchor.START:
                return states & self._start
            case rx.Anchor.END | rx.Anchor.LINE_END:
                return frozenset(filter(automaton.accepts, states))
        return states

    def _read(self, choices: str, states: _States) -> _States:
        """Return the live states after any one of the characters."""
        if (known := self._known.get((choices, states))) is None:
            self._budget.spend(len(states) * len(choices))
            following = (self._automaton.step(state, char) for state in states for char in choices)
            known = self._known[choices, states] = frozenset(following) - {DEAD}
        return known
