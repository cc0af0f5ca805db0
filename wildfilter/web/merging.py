"""Merges two edits of one text, line by line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Region:
    """The same run of lines in all three texts. `merged` is None if the edits conflict there."""

    base: list[str]
    mine: list[str]
    theirs: list[str]
    merged: list[str] | None


class _Change(NamedTuple):
    """One edit's replacement for the base's lines from `start` to `stop`."""

    start: int
    stop: int
    lines: list[str]
    is_mine: bool


def regions_of(base: str, mine: str, theirs: str) -> Iterator[Region]:
    """Cut the texts into regions. Changes that only touch do not conflict: their order is clear."""
    lines = base.split("\n")
    changes = sorted([*_changes(lines, mine, True), *_changes(lines, theirs, False)])
    done = 0
    for group in _overlapping(changes):
        start, stop = group[0].start, max(each.stop for each in group)
        yield _region(lines, done, start, [])
        yield _region(lines, start, stop, group)
        done = stop
    yield _region(lines, done, len(lines), [])


def _changes(base: list[str], text: str, is_mine: bool) -> Iterator[_Change]:
    lines = text.split("\n")
    for tag, start, stop, first, last in SequenceMatcher(None, base, lines).get_opcodes():
        if tag != "equal":
            yield _Change(start, stop, lines[first:last], is_mine)


def _overlapping(changes: Sequence[_Change]) -> list[list[_Change]]:
    """Group the sorted changes that share a line, or that insert at the same place."""
    groups: list[list[_Change]] = []
    stop = 0
    for change in changes:
        if groups and (change.start < stop or change.stop == groups[-1][0].start):
            groups[-1].append(change)
        else:
            groups.append([change])
        stop = max(stop, change.stop)
    return groups


def _region(lines: list[str], start: int, stop: int, changes: Sequence[_Change]) -> Region:
    base = lines[start:stop]
    mine, theirs = base.copy(), base.copy()
    for change in reversed(changes):
        edited = mine if change.is_mine else theirs
        edited[change.start - start : change.stop - start] = change.lines
    merged = theirs if mine == base else mine if theirs in (base, mine) else None
    return Region(base, mine, theirs, merged)
