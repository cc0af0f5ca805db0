"""Phrases that several reports share."""

from collections.abc import Iterable
from itertools import groupby

from wildfilter.base.source import plural, printable


def and_more(count: int, listed_by: str = "--all", noun: str = "") -> str:
    """Write the line that ends a shortened list."""
    rest = plural(count, noun) if noun else f"{count:,} more"
    return f"... and {rest}, which {listed_by} lists"


def error_message(error: BaseException) -> str:
    """Word an error for a user. That of the operating system names its file, and no number."""
    if not isinstance(error, OSError):
        return str(error)
    place = f"{error.filename}: " if error.filename else ""
    return printable(f"{place}{error.strerror or error}")


def line_ranges(numbers: Iterable[int], max_ranges: int | None = None) -> str:
    """Write line numbers as in "lines 3, 7-12 and 20", with at most `max_ranges` parts."""
    lines = sorted(set(numbers))
    parts = []
    for _, run in groupby(enumerate(lines), lambda pair: pair[1] - pair[0]):
        first, *others = (number for _, number in run)
        parts.append(f"{first}-{others[-1]}" if others else str(first))
    if max_ranges and len(parts) > max_ranges:
        parts[max_ranges - 1 :] = [f"others up to {lines[-1]}"]
    listed = f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]
    return f"{'lines' if len(lines) > 1 else 'line'} {listed}"
