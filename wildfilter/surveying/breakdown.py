"""Counts where a crawl's fetches went, and the largest families that no rule explains."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from heapq import nsmallest

from wildfilter.model import urls
from wildfilter.surveying.names import route_in
from wildfilter.surveying.sample import Sample

#: The largest "hosts", "statuses", "shapes", "parameters", "extensions" and, as "unexplained",
#: families that no rule blocks. Each row has a name and its fetches.
Tables = dict[str, list[tuple[str, int]]]

_MAX_ROWS = 10
_EXTENSION = re.compile(r"\.([A-Za-z][A-Za-z0-9]{0,5})(?:;[^/]*)?$")
_LAST_NAME = re.compile(r"/(?!N\b)[^/.]+(?=[^/]*/?$)")
_NUMBERS, _ITEM = re.compile(r"\d[\d-]*"), re.compile(r"\d\d|%")


def tables_of(by_host: dict[str, list[str]], sample: Sample, blocked: set[str]) -> Tables:
    hosts, shapes, parameters, extensions, rest = (Counter[str]() for _ in range(5))
    for name, held in by_host.items():
        for url in held:
            fetches, path, query = sample.fetches[url], "".join(urls.path(url)), urls.query(url)[0]
            shape, route = "/".join(map(_shape, path.split("/", 9)[:9])) or "/", route_in(url)
            names = sorted({item.partition("=")[0].lower() for item in query.split("&") if item})
            hosts[name or "(no host)"] += fetches
            shapes[f"{shape}?{route[1]}" if route else shape] += fetches
            for parameter in names:
                parameters[parameter] += fetches
            if found := _EXTENSION.search(path[-200:]):
                extensions[found[1].lower()] += fetches
            if url not in blocked and (len(held) > 2 or len(by_host) < 1000):  # to bound the memory
                family = f"{shape}?{route[1] if route else '&'.join(names[:3])}"
                rest[name + (family if query else _LAST_NAME.sub("/*", shape))] += fetches
    answers = Counter({str(status): count for status, count in sample.answers.items()})
    tables = {"hosts": hosts, "statuses": answers, "shapes": shapes, "parameters": parameters}
    tables |= {"extensions": extensions, "unexplained": rest}
    return {x: _largest(n, int if n is answers else sample.scaled) for x, n in tables.items()}


def _largest(counts: Counter[str], scaled: Callable[[int], int]) -> list[tuple[str, int]]:
    rows = nsmallest(_MAX_ROWS, counts.items(), key=lambda row: (-row[1], row[0]))
    return [(name, scaled(count)) for name, count in rows]


@lru_cache(maxsize=4096)
def _shape(segment: str) -> str:
    """Put `N` for each number in a segment, or `*` if it looks like one item's name."""
    stem, dot, extension = segment.partition(";")[0].partition(".")
    if _NUMBERS.fullmatch(stem):
        stem = "N" if stem.isdigit() else re.sub(r"\d+", "N", stem)
    elif len(stem) > 24 or stem.count("-") > 1 or _ITEM.search(stem):
        stem = "*"
    return stem + dot + extension.rpartition(".")[2][:8]
