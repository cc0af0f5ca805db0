"""`wildfilter survey` on long logs in which no line occurs twice."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measuring import WILDFILTER, cost_of
from benchmarks.workloads import urls


def _log(size: int) -> Iterator[str]:
    """Half of it is from many hosts, and half is one shop's pages with and without a session."""
    others = urls()
    for n in range(size // 4):
        page = f"https://shop.example.com/items/{n}"
        yield f"{page}\n{page}?sid={n // 100:016x}abcdef0123456789\n"
        yield from (f"{others[at % len(others)]}/{at}\n" for at in (2 * n, 2 * n + 1))


def survey() -> Iterator[list[str]]:
    yield ["`survey`, distinct lines", "CPU seconds", "Peak memory"]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "urls.txt")
        for size in (1_000_000, 10_000_000):
            with log.open("w", encoding="utf-8") as stream:
                stream.writelines(_log(size))
            cost = cost_of(*WILDFILTER, "survey", log)
            yield [f"{size:,}", f"{cost.cpu_seconds:.1f}", f"{cost.megabytes:.0f} MB"]
