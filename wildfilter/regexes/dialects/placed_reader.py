"""Reads a regex again, this time recording where each of its parts was written."""

from wildfilter.regexes.dialects.java_reader import JavaReader
from wildfilter.regexes.tree import Group, Tree, seq

#: A start and a stop in a text.
Range = tuple[int, int]


def read_placed(pattern: str, ignore_case: bool = False) -> tuple[Tree, list[Range]]:
    """Parse a Java regex for pointing at its parts, and not for verdicts. Raises RegexError.

    Each atom and each branch is a `Group`, whose number is the index of its range in the list.
    """
    reader = _PlacingReader(pattern, "i" if ignore_case else "")
    return reader.alternatives(), reader.ranges


class _PlacingReader(JavaReader):
    def __init__(self, pattern: str, flags: str) -> None:
        super().__init__(pattern, flags)
        self.ranges: list[Range] = []

    def _sequence(self) -> Tree:
        first, items = self.at, []
        while self.peek() not in ("", "|", ")"):
            start = self.at
            if (atom := self._atom()) is not None:
                items.append(self._quantified(self._placed(atom, start)))
        return self._placed(seq(*items), first)

    def _group(self) -> Tree | None:
        group = super()._group()
        return group.body if isinstance(group, Group) else group

    def _behind(self, body: Tree) -> Tree:
        return body

    def _placed(self, tree: Tree, start: int) -> Tree:
        stop = self.at
        if self._origins and start < stop:
            start, stop = self._origins[start], self._origins[stop - 1] + 1
        self.ranges.append((start, stop))
        return Group(tree, len(self.ranges) - 1)
