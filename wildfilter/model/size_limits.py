"""Sizes in bytes, and limits on them."""

import re
from dataclasses import dataclass
from decimal import Decimal

from wildfilter.base.errors import WildfilterError
from wildfilter.base.source import Span, excerpt, implied, plural
from wildfilter.model.nodes import Const, Named, Node, all_of

_UNITS = {
    "": 1,
    "b": 1,
    "byte": 1,
    "bytes": 1,
    "kb": 10**3,
    "mb": 10**6,
    "gb": 10**9,
    "kib": 2**10,
    "mib": 2**20,
    "gib": 2**30,
}
_SIZE = re.compile(r"\s*([0-9]{1,20}(?:\.[0-9]{1,20})?)\s*([a-z]*)\s*")


@dataclass(frozen=True, slots=True)
class SizeLimit:
    """A size equal to the limit passes. The span's text is the limit as it was written."""

    key: str
    is_maximum: bool
    size: Decimal
    span: Span

    def allows(self, size: int | None) -> bool:
        return size is None or (size <= self.size if self.is_maximum else size >= self.size)

    def remark(self, size: int | None) -> str:
        limit = f"the {'maximum' if self.is_maximum else 'minimum'} of {self.span.text}"
        if size is None:
            return f"the size is unknown, so {limit} was not checked"
        relation = "is over" if self.is_maximum else "is under"
        if self.allows(size):
            relation = "meets"
        return f"the size, {plural(size, 'byte')}, {relation} {limit}"


def with_size_checks(node: Node, limits: tuple[SizeLimit, ...], size: int | None) -> Node:
    """Add each limit to the filter as a constant, whose text says what the check found."""
    checks: list[Node] = [
        Named(limit.key, Const(limit.allows(size), implied(limit.span.source, limit.remark(size))))
        for limit in limits
    ]
    return all_of(checks if node == Const(True) else [node, *checks]) if checks else node


def read_size(text: str) -> Decimal:
    found = _SIZE.fullmatch(text.lower())
    if not found or found[2] not in _UNITS:
        units = "write bytes, or a number with kB, MB, GB, KiB, MiB or GiB"
        raise WildfilterError(f"'{excerpt(text)}' is not a size: {units}")
    return Decimal(found[1]) * _UNITS[found[2]]
