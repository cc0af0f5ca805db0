"""Measures `Filter.mask` against `matches`, in CPU time."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice

import wildfilter
from benchmarks.workloads import names, stock_rules, urls

_ROUNDS = 3


def columns() -> Iterator[list[str]]:
    yield ["With the extra `columns`", "URLs/s", "Against"]
    if not find_spec("pyarrow"):
        return
    million = list(islice(cycle(urls()), 1_000_000))
    for name, text, format in [
        ("Nutch's stock regex file", stock_rules(), "nutch-regex"),
        ("1,000 sites", f"site:{','.join(names(1000))}", "wildfilter"),
        ("36,000 sites", f"site:{','.join(names(36_000))}", "wildfilter"),
    ]:
        ours, per_call = _best(partial(_mask_and_matches, text, format, million))
        rate = f"{round(len(million) / ours, -4):,.0f}"
        yield [f"`mask` on a million URLs: {name}", rate, f"{per_call / ours:.1f}x `matches`' rate"]


def _best(measure: Callable[[], Sequence[float]]) -> list[float]:
    """Take each side's best time. They take turns, because a machine's speed drifts."""
    return [min(side) for side in zip(*(measure() for _ in range(_ROUNDS)), strict=True)]


def _mask_and_matches(text: str, format: str, sample: list[str]) -> tuple[float, float]:
    import pyarrow

    column = pyarrow.array(sample)
    scope = wildfilter.loads(text, format)  # anew, so that it remembers no host
    scope.mask(column[:1])  # neither side is timed while it compiles
    start = time.process_time()
    masked = scope.mask(column)
    middle = time.process_time()
    matched = list(map(scope.matches, sample))
    end = time.process_time()
    assert masked.to_pylist() == matched
    return middle - start, end - middle
