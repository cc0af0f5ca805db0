"""The callback by which long work reports how far it is."""

from collections.abc import Callable

#: Is called with the amount of work that is done, and with the total, or None if that is unknown.
Progress = Callable[[int, int | None], None]


def no_progress(done: int, total: int | None) -> None:
    """Ignore the report. This is the default wherever a `Progress` is taken."""
