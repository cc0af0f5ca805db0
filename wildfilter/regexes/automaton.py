"""Compiles a regex to a deterministic automaton (DFA), whose states are built on demand.

The tree first becomes a nondeterministic automaton (NFA), a list of `_Node`s. A DFA state is the
set of NFA threads that are still alive, as in the usual subset construction. Three constructs need
more than that:

A thread that passes a lookahead goes on at once, and carries the lookahead along as a pending
condition. The condition is itself a set of threads, which reads the same characters until it
succeeds or fails.

Each lookbehind runs from the start of the text beside the main regex, so at every position we know
whether it has just matched.

In an atomic group, each choice is guarded by a negative lookahead for the choices that a
backtracking engine would try before it.
"""

import heapq
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from wildfilter.base.errors import Inexpressible
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import NOTHING, CharSet, chars, from_ranges, unicode_class
from wildfilter.regexes.simplify import anchored

#: A pending lookahead: whether it must match, and its own threads.
_Lookahead = tuple[bool, "_Threads"]
#: Each thread is an NFA node, with the lookaheads that it still depends on.
_Threads = frozenset[tuple[int, frozenset[_Lookahead]]]
#: The regex's own threads, then those of each lookbehind.
State = tuple[_Threads, ...]
#: Whether this is the start of the text, and then whether each lookbehind matches here.
_Context = tuple[bool, ...]

_MATCH = 0
_NO_LOOKAHEADS: frozenset[_Lookahead] = frozenset()
_MATCHED: _Threads = frozenset({(_MATCH, _NO_LOOKAHEADS)})
DEAD: State = (frozenset(),)
ACCEPTED: State = (_MATCHED,)


class OutOfSteps(Exception):
    """Raised when a `Budget` is used up."""


@dataclass(slots=True)
class Budget:
    """A limit on work. Work is counted in steps, not seconds, so that results repeat."""

    steps: int

    def spend(self, steps: int = 1) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfSteps


@dataclass(frozen=True, slots=True)
class _Node:
    """An NFA node.

    With `members`, it consumes one of those characters. Without, it consumes nothing and leads to
    every node in `next`, provided that the result of its lookaround, if any, equals `holds`.
    """

    next: tuple[int, ...]
    members: CharSet | None = None
    ahead: int | None = None  # the first node of a lookahead
    behind: int | None = None  # the number of a lookbehind; 0 tests for the start of the text
    holds: bool = True


class Automaton:
    """A DFA that accepts a text without line breaks if the regex matches somewhere in it.

    Raises Inexpressible for a backreference, and for a lookahead inside a lookbehind.
    """

    def __init__(self, tree: rx.Tree, budget: Budget) -> None:
        self.budget = budget
        self._nodes = [_Node((), NOTHING)]
        self._behind: dict[rx.Tree, tuple[int, int, int]] = {}  # number, first node, last node
        self._steps: dict[tuple[State, str], State] = {}
        self._rows: dict[tuple[State, str], list[State]] = {}
        self._advanced: dict[tuple[_Threads, str | None, _Context], _Threads] = {}
        self._known: dict[_Threads, _Threads] = {}  # one object for equal sets compares at once
        self._sets: dict[_Threads, frozenset[CharSet]] = {}
        self._distances: dict[_Threads, int] = {}
        entries = [self._build(anchored(tree), _MATCH), *(n for _, n, _ in self._behind.values())]
        self.start = self._state([frozenset({(entry, _NO_LOOKAHEADS)}) for entry in entries], None)

    def step(self, state: State, char: str) -> State:
        if (state, char) not in self._steps:
            self._steps[state, char] = self._state(state, char)
        return self._steps[state, char]

    def steps(self, state: State, choices: str) -> list[State]:
        """List the state to which each one of these characters leads."""
        if (row := self._rows.get((state, choices))) is None:
            stand_ins = _stand_ins(self.sets(state), choices)
            row = self._rows[state, choices] = [self.step(state, char) for char in stand_ins]
        return row

    def accepts(self, state: State) -> bool:
        """Return whether a text that ends in this state is accepted."""
        return _holds_at_end(state[0])

    def distance(self, state: State) -> int:
        """Estimate how many more characters are needed to reach an accepting state."""
        return self._distance_of(state[0])

    def _distance_of(self, threads: _Threads) -> int:
        if threads not in self._distances:
            ways = (
                [
                    self._to_match[node],
                    *(self._distance_of(ahead) for holds, ahead in lookaheads if holds),
                ]
                for node, lookaheads in threads
            )
            self._distances[threads] = min(map(max, ways), default=0)
        return self._distances[threads]

    @cached_property
    def _to_match(self) -> list[int]:
        """List, for each node, the fewest characters on a path from it to the match."""
        leading_to: list[list[int]] = [[] for _ in self._nodes]
        for at, node in enumerate(self._nodes):
            for following in node.next:
                leading_to[following].append(at)
        distances = [len(self._nodes)] * len(self._nodes)
        pending = [(0, _MATCH)]
        while pending:
            distance, at = heapq.heappop(pending)
            if distance < distances[at]:
                distances[at] = distance
                for earlier in leading_to[at]:
                    length = 0 if self._nodes[earlier].members is None else 1
                    heapq.heappush(pending, (distance + length, earlier))
        return distances

    def sets(self, state: State) -> frozenset[CharSet]:
        """Return the character sets that this state tests.

        Two characters that belong to the same ones of these sets lead to the same next state.
        """
        own, *others = map(self._sets_of, state)
        return own.union(*others) if others else own

    def _sets_of(self, threads: _Threads) -> frozenset[CharSet]:
        if threads not in self._sets:
            own = frozenset(self._nodes[node].members or NOTHING for node, _ in threads)
            carried = (self._sets_of(ahead) for _, lookaheads in threads for _, ahead in lookaheads)
            self._sets[threads] = own.union(*carried)
        return self._sets[threads]

    def _state(self, before: Iterable[_Threads], char: str | None) -> State:
        """Compute the next state. Lookbehinds go first, since the regex reads their results."""
        own, *others = before
        context: _Context = (char is None,)
        behind = []
        for threads, (_, _, last) in zip(others, self._behind.values(), strict=False):
            behind.append(self._advance(threads, char, context))
            context += ((last, _NO_LOOKAHEADS) in behind[-1],)
        own = self._advance(own, char, context)
        return (own, *behind) if own and own != _MATCHED else (own,)

    def _advance(self, threads: _Threads, char: str | None, context: _Context) -> _Threads:
        """Consume `char`, if given, and then follow every transition that consumes nothing."""
        if (found := self._advanced.get((threads, char, context))) is None:
            found = self._follow(threads, char, context)
            found = self._advanced[threads, char, context] = self._known.setdefault(found, found)
        return found

    def _follow(self, threads: _Threads, char: str | None, context: _Context) -> _Threads:
        self.budget.spend(len(threads))
        pending = []
        for at, lookaheads in threads:
            if char is not None and at != _MATCH:
                if char not in (self._nodes[at].members or NOTHING):
                    continue
                at = self._nodes[at].next[0]
            carried = [(holds, self._advance(ahead, char, context)) for holds, ahead in lookaheads]
            if (left := _unsettled(carried) if carried else _NO_LOOKAHEADS) is not None:
                pending.append((at, left))
        seen = set(pending)
        while pending:
            self.budget.spend()
            at, lookaheads = pending.pop()
            node = self._nodes[at]
            if node.members is not None or (
                node.behind is not None and context[node.behind] != node.holds
            ):
                continue
            if node.ahead is not None:
                ahead = self._advance(frozenset({(node.ahead, _NO_LOOKAHEADS)}), None, context)
                if (left := _unsettled([*lookaheads, (node.holds, ahead)])) is None:
                    continue
                lookaheads = left
            fresh = {(following, lookaheads) for following in node.next} - seen
            seen |= fresh
            pending += fresh
        if (_MATCH, _NO_LOOKAHEADS) in seen:
            return _MATCHED
        return frozenset(thread for thread in seen if self._nodes[thread[0]].members is not None)

    def _add(self, node: _Node) -> int:
        self.budget.spend()
        self._nodes.append(node)
        return len(self._nodes) - 1

    def _build(self, tree: rx.Tree, then: int, rest: int | None = None) -> int:
        """Add nodes that match the tree and continue at `then`. Return the first of them.

        Inside an atomic group, `rest` is a node that matches the remainder of the group. There, a
        choice may be taken only if no earlier choice would have let the group finish.
        """
        if (members := rx.members_of(tree)) is not None:
            return self._add(_Node((then,), members))
        match tree:
            case rx.Text() | rx.Seq():
                for item in reversed(rx.letters_of(tree)):
                    then = self._build(item, then, rest)
                    rest = None if rest is None else self._build(item, rest)
                return then
            case rx.Alt(branches):
                return self._choice([(branch, then, rest) for branch in branches])
            case rx.Repeat():
                return self._repeat(tree, then, rest)
            case rx.Group(body):
                return self._build(body, then, rest)
            case rx.Atomic(body):
                return self._build(body, then, _MATCH)
            case rx.Look(body, negated, behind=False):
                return self._add(_Node((then,), ahead=self._build(body, _MATCH), holds=not negated))
            case rx.Look(body, negated):
                return self._add(_Node((then,), behind=self._lookbehind(body), holds=not negated))
            case rx.Anchor.START:
                return self._add(_Node((then,), behind=0))
            case rx.Anchor.END | rx.Anchor.LINE_END:
                return self._build(rx.Look(rx.ANY, negated=True), then)
            case rx.Anchor.BOUNDARY:
                return self._build(_boundary(), then)
        raise Inexpressible("no automaton can follow a backreference")

    def _choice(self, options: list[tuple[rx.Tree, int, int | None]]) -> int:
        *earlier, last = options
        node = self._build(*last)
        for tree, then, rest in reversed(earlier):
            if rest is not None:
                node = self._add(_Node((node,), ahead=self._build(tree, rest), holds=False))
            node = self._add(_Node((self._build(tree, then, rest), node)))
        return node

    def _repeat(self, tree: rx.Repeat, then: int, rest: int | None) -> int:
        if tree.maximum is None and rx.width(tree.body)[1] == 0:
            # An anchor is tested once. Inside an atomic group, a loop over it could never be left.
            tree = rx.Repeat(tree.body, min(tree.minimum, 1), 1, tree.lazy)
        leave = (rx.seq(), then, rest)

        def repeat_or_leave(then: int, rest: int | None) -> int:
            again = (tree.body, then, rest)
            return self._choice([leave, again] if tree.lazy else [again, leave])

        if tree.maximum is None:
            then = self._add(_Node(()))
            rest = None if rest is None else self._build(rx.star(tree.body), rest)
            self._nodes[then] = _Node((repeat_or_leave(then, rest),))
        for _ in range(tree.minimum, tree.maximum or 0):
            then = repeat_or_leave(then, rest)
            if rest is not None and leave[2] is not None:
                rest = self._add(_Node((self._build(tree.body, rest), leave[2])))
        for _ in range(tree.minimum):
            self.budget.spend()
            then = self._build(tree.body, then, rest)
            rest = None if rest is None else self._build(tree.body, rest)
        return then

    def _lookbehind(self, body: rx.Tree) -> int:
        if body not in self._behind:
            if any(map(_looks_ahead, rx.walk(body))):
                raise Inexpressible("no automaton can follow a lookahead inside a lookbehind")
            last = self._add(_Node((), NOTHING))
            # Building the body numbers the lookbehinds inside it, which must come before this one.
            first = self._build(rx.seq(rx.ANY_RUN, body), last)
            self._behind[body] = (len(self._behind) + 1, first, last)
        return self._behind[body][0]


@lru_cache(maxsize=8192)
def _stand_ins(sets: frozenset[CharSet], choices: str) -> str:
    """Replace each character with the first of them that belongs to the same sets."""
    first: dict[tuple[bool, ...], str] = {}
    return "".join(first.setdefault(tuple(char in each for each in sets), char) for char in choices)


def _unsettled(lookaheads: list[_Lookahead]) -> frozenset[_Lookahead] | None:
    """Drop the lookaheads that are satisfied and return the rest, or None if one has failed."""
    if any(ahead == (frozenset() if holds else _MATCHED) for holds, ahead in lookaheads):
        return None
    return frozenset((holds, ahead) for holds, ahead in lookaheads if ahead and ahead != _MATCHED)


def _holds_at_end(threads: _Threads) -> bool:
    return any(
        node == _MATCH and all(_holds_at_end(ahead) == holds for holds, ahead in lookaheads)
        for node, lookaheads in threads
    )


def _looks_ahead(tree: rx.Tree) -> bool:
    if isinstance(tree, rx.Look):
        return not tree.behind
    return isinstance(tree, rx.Anchor | rx.Atomic) and tree is not rx.Anchor.START


@cache
def _boundary() -> rx.Tree:
    """Express Java's word boundary as lookarounds.

    To Java, a combining mark is part of a word if it follows a letter or a digit.
    """
    letter, mark = rx.Chars(unicode_class(r"\p{L}\p{Nd}")), rx.Chars(unicode_class(r"\p{Mn}"))
    marked = rx.seq(letter, rx.star(mark))
    after = rx.alt(rx.Text("_"), marked)
    before = rx.alt(
        rx.Chars(letter.members | chars("_")), rx.seq(rx.Look(marked, behind=True), mark)
    )
    return rx.alt(
        rx.seq(rx.Look(after, behind=True), rx.Look(before, negated=True)),
        rx.seq(rx.Look(after, negated=True, behind=True), rx.Look(before)),
    )


@lru_cache(maxsize=8192)
def partition(sets: frozenset[CharSet], alphabet: CharSet) -> list[CharSet]:
    """Split the alphabet into the fewest parts that are each wholly inside or outside every set."""
    # Sweep the code points in order. `inside` has a bit for each set that holds the current one.
    flips: dict[int, int] = {}
    for bit, members in enumerate((alphabet, *sets)):
        for bound in members.bounds:
            flips[bound] = flips.get(bound, 0) ^ 1 << bit
    parts: dict[int, list[tuple[int, int]]] = {}
    inside = start = 0
    for bound in sorted(flips):
        if inside & 1:
            parts.setdefault(inside, []).append((start, bound - 1))
        inside, start = inside ^ flips[bound], bound
    return [from_ranges(ranges) for ranges in parts.values()]
