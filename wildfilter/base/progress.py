"""The callback by which long work reports how far it is."""

from collections.abc import Callable, Iterable, Iterator, Sized
from typing import TypeVar

#: Is called with the amount of work that is done, and with the total, or None if that is unknown.
Progress = Callable[[int, int | None], None]
_Item = TypeVar("_Item")
_ITEMS_PER_REPORT = 4096


def no_progress(done: int, total: int | None) -> None:
    """Ignore the report. This is the default wherever a `Progress` is taken."""


def reporting(items: Iterable[_Item], progress: Progress) -> Iterator[_Item]:
    """Yield the items, and report their count now and then, and at the end."""
    total, done = len(items) if isinstance(items, Sized) else None, 0
    for done, item in enumerate(items, 1):
        yield item
        if done % _ITEMS_PER_REPORT == 0:
            progress(done, total)
    progress(done, total)
