"""Removes lookaround from a regex, by building its automaton and converting that back.

The conversion is state elimination: states are removed one by one, and each path through a removed
state becomes an edge labelled with a regex. It is needed for dk.brics patterns in which more
follows an intersection or a complement, such as `~a*`.
"""

from wildfilter.regexes.automaton import DEAD, Automaton, Budget, partition
from wildfilter.regexes.charset import EVERYTHING, NOTHING, CharSet
from wildfilter.regexes.tree import EMPTY, NEVER, Anchor, Tree, alt, one_of, seq, star, walk

#: `edges[a][b]` matches the texts that lead from state a to state b.
_Edges = dict[int, dict[int, Tree]]
_FIRST, _LAST = -1, -2


def without_lookaround(tree: Tree, budget: Budget) -> Tree:
    """Return a tree without lookaround that fully matches the same texts.

    Raises OutOfSteps if it grows too large.
    """
    edges = _edges(Automaton(seq(Anchor.START, tree, Anchor.END), budget))
    while inner := [state for state in edges if state >= 0]:
        # Remove the state with the fewest paths through it, to keep the result small.
        budget.spend(len(edges) ** 2)
        state = min(inner, key=lambda n: len(edges[n]) * sum(n in out for out in edges.values()))
        leaving = edges.pop(state)
        loop = star(leaving.pop(state)) if state in leaving else EMPTY
        for out in edges.values():
            if (entering := out.pop(state, None)) is None:
                continue
            for target, onward in leaving.items():
                path = seq(entering, loop, onward)
                out[target] = alt(out[target], path) if target in out else path
                budget.spend(sum(10 for _ in walk(out[target])))
    return edges[_FIRST].get(_LAST, NEVER)


def _edges(automaton: Automaton) -> _Edges:
    edges: _Edges = {_FIRST: {0: EMPTY}}
    states, numbers = [automaton.start], {automaton.start: 0}
    for number, state in enumerate(states):  # the list grows as states are found
        leads: dict[int, CharSet] = {}
        for part in partition(automaton.sets(state), EVERYTHING):
            if (following := automaton.step(state, chr(part.bounds[0]))) == DEAD:
                continue
            if following not in numbers:
                numbers[following] = len(states)
                states.append(following)
            leads[numbers[following]] = leads.get(numbers[following], NOTHING) | part
        edges[number] = {target: one_of(members) for target, members in leads.items()}
        if automaton.accepts(state):
            edges[number][_LAST] = EMPTY
    return edges
