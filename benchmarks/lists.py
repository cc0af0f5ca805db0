"""Block lists: loading millions of sites, and Brave's `adblock` package beside ours."""

import sys
import tempfile
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import wildfilter
from benchmarks.measuring import cost_of, in_python, rates
from benchmarks.workloads import names, urls

_SITES = 4_500_000
_PEER_SITES = 500_000
_ROUNDS = 3
_AS_SET = "set(open('list.txt').read().split())"
_OURS = "import wildfilter; wildfilter.load('list.wf').matches('https://example.com/')"
_BRAVE = (
    "import adblock; rules = adblock.FilterSet(); rules.add_filter_list(open('list.txt').read()); "
    "adblock.Engine(rules)"
)


def lists() -> Iterator[list[str]]:
    yield ["Measure", "wildfilter", "The other", "Ours against the other"]
    yield from _loading(f"{_SITES:,} sites, against a `set`", _SITES, "{}\n", _AS_SET)
    if not find_spec("adblock"):
        yield ["Brave's `adblock`", "", "skipped: it is not installed", ""]
        return
    label = f"{_PEER_SITES:,} adblock rules, against `adblock`"
    yield from _loading(label, _PEER_SITES, "||{}^\n", _BRAVE)
    for count in (1000, 36_000):
        yield _matching(count)


def _loading(label: str, count: int, layout: str, other: str) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "list.txt").write_text("".join(map(layout.format, names(count))), "utf-8")
        Path(folder, "list.wf").write_text("site:@list.txt")
        rounds = [(*_cost(_OURS, folder), *_cost(other, folder)) for _ in range(_ROUNDS)]
    seconds, memory, their_seconds, their_memory = map(min, zip(*rounds, strict=True))
    times = [f"{seconds:.1f} s", f"{their_seconds:.1f} s", f"{seconds / their_seconds:.2f}x"]
    yield [f"Time to load {label}", *times]
    sizes = [f"{memory:.0f} MB", f"{their_memory:.0f} MB", f"{memory / their_memory:.2f}x"]
    yield [f"Memory to load {label}", *sizes]


def _cost(program: str, folder: str) -> tuple[float, float]:
    cost = cost_of(sys.executable, "-c", program, folder=folder)
    return cost.cpu_seconds, cost.megabytes


def _matching(count: int) -> list[str]:
    adblock = import_module("adblock")
    lines = [f"||{name}^" for name in names(count)]
    rules = adblock.FilterSet()
    rules.add_filters(lines)
    engine = adblock.Engine(rules)

    def brave(url: str) -> bool:
        return bool(engine.check_network_urls(url, url, "other").matched)

    matches = wildfilter.sites(lines).matches
    differing = sum(matches(url) != brave(url) for url in urls())
    ours, theirs = rates(in_python(matches), in_python(brave))
    label = f"URLs/s with {count:,} sites, against `adblock` ({differing:,} verdicts differ)"
    return [label, f"{round(ours, -4):,.0f}", f"{round(theirs, -4):,.0f}", f"{ours / theirs:.1f}x"]
