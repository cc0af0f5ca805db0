"""A limit on references and aliases, with which a small file can stand for a huge filter."""

from collections import Counter

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Span

_FREE_USES = 3
_MAX_COPIES = 50_000


class Reuse:
    """Counts the rules that a reader copies, beyond the first few uses of each part of a file."""

    def __init__(self) -> None:
        self._uses: Counter[Span] = Counter()
        self._copies = 0

    def count(self, part: Span, rules: int = 1) -> None:
        """Record one use of a part that holds this many rules. A long text counts as several."""
        self._uses[part] += 1
        if self._uses[part] > _FREE_USES:
            self._copies += max(rules, (part.stop - part.start) // 100)
            if self._copies > _MAX_COPIES:
                message = f"what this file reuses adds up to more than {_MAX_COPIES:,} rules"
                raise ParseError(message, part, "use it in fewer places")
