"""Lines of text with styles, which a terminal shows in colour."""

from collections.abc import Iterable
from typing import Literal

BAR_WIDTH = 20

Style = Literal["normal", "good", "bad", "dim"]
#: Text, its style, and whether it is stressed.
Segment = tuple[str, Style, bool]
Line = list[Segment]


def unstyled(lines: Iterable[Line]) -> str:
    return "\n".join("".join(text for text, _, _ in line).rstrip() for line in lines)


def line_of(text: str, style: Style = "normal") -> Line:
    return [(text, style, False)]


def heading(text: str) -> list[Line]:
    return [[], [(text, "normal", True)]]


def bar(count: int, total: int, label: str, style: Style) -> Line:
    """Build a row of a chart: the count, its share of the total, a bar and the label."""
    share = count / total if total else 0
    blocks = "█" * round(share * BAR_WIDTH)
    if count and not blocks:
        blocks = "▏"
    return [
        (f"  {count:{len(f'{total:,}')},} {share:6.1%} ", "normal", False),
        (f"{blocks:{BAR_WIDTH}}  {label}", style, False),
    ]
