"""Decides which batches go to the matcher for columns. This module never loads its engine."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib.util import find_spec

from wildfilter.base.errors import WildfilterError
from wildfilter.urllists.records import Batch

_LARGE_INPUT = 2**23  # bytes; less is judged line by line before the engine would have loaded
_MIN_BYTES, _MAX_BYTES = 2**19, 6 * 2**20  # in one bulk


@dataclass(frozen=True, slots=True)
class Bulk:
    """Batches that are judged as one column: neighbours in a plain list, or one from Parquet."""

    batches: tuple[Batch, ...]


def in_bulk(batches: Iterable[Batch], names: Sequence[str]) -> Iterator[Batch | Bulk]:
    """Gather the batches, once the files with these names are known to be large."""
    if not (find_spec("pyarrow") and find_spec("numpy")):
        yield from batches
        return
    stored = sum(os.path.getsize(name) for name in names if os.path.isfile(name))
    seen = size = 0
    group: list[Batch] = []
    try:
        for batch in batches:
            block = batch.block
            seen += len(block.data) if block else 0
            joins = block and block.data.endswith(b"\n") and max(stored, seen) >= _LARGE_INPUT
            if group and (not joins or (block and block.first_line == 1)):
                yield from _gathered(group, size)
                group, size = [], 0
            if not (block and joins):
                yield Bulk((batch,)) if batch.rows else batch
                continue
            group.append(batch)
            size += len(block.data)
            # A pipe whose writer stopped at the end of a line may stay silent for long.
            if size >= _MAX_BYTES or not (block.has_more or os.path.isfile(batch.source)):
                yield from _gathered(group, size)
                group, size = [], 0
    except (WildfilterError, OSError):  # reading failed: first yield what was read
        yield from _gathered(group, size)
        raise
    yield from _gathered(group, size)


def _gathered(group: list[Batch], size: int) -> Sequence[Batch | Bulk]:
    return [Bulk(tuple(group))] if size >= _MIN_BYTES else group
