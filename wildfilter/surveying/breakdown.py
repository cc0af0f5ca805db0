"""Counts where a crawl's fetches went, and the largest families that no rule explains."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from heapq import nsmallest
from random import Random

from wildfilter.model import urls
from wildfilter.surveying.evidence import GONE, MOVED
from wildfilter.surveying.names import route_in
from wildfilter.surveying.sample import Sample

#: The largest "hosts", "statuses", "shapes", "parameters", "extensions" and, as "unexplained",
#: families that no rule blocks. Each row has a name and its fetches.
Tables = dict[str, list[tuple[str, int]]]

_MAX_ROWS = 10
_EXTENSION = re.compile(r"\.([A-Za-z][A-Za-z0-9]{0,5})(?:;[^/]*)?$")
_NUMBERED = re.compile(r"\d[\dW-]*")
_PROBES = 5_000


def tables_of(by_host: dict[str, list[str]], sample: Sample, blocked: set[str]) -> Tables:
    hosts, shapes, parameters, extensions, rest = (Counter[str]() for _ in range(5))
    shape_of = _shaper(list(sample.fetches))
    family_of = _shaper([url for url in sample.fetches if url not in blocked])
    for name, held in by_host.items():
        for url in held:
            fetches, path, query = sample.fetches[url], "".join(urls.path(url)), urls.query(url)[0]
            segments, route = path.split("/", 9)[:9], route_in(url)
            shape = "/".join(map(shape_of, segments)) or "/"
            names = sorted({item.partition("=")[0].lower() for item in query.split("&") if item})
            hosts[name or "(no host)"] += fetches
            shapes[f"{shape}?{route[1]}" if route else shape] += fetches
            for parameter in names:
                parameters[parameter] += fetches
            if found := _EXTENSION.search(path[-200:]):
                extensions[found[1].lower()] += fetches
            if url not in blocked and (len(held) > 2 or len(by_host) < 1000):  # to bound the memory
                family = name + "/".join(map(family_of, segments))
                family += f"?{route[1] if route else '&'.join(names[:3])}" if query else ""
                status = sample.statuses.get(url, 0)
                rest[f"{family} ({status})" if status in GONE + MOVED else family] += fetches
    answers = Counter({str(status): count for status, count in sample.answers.items()})
    tables = {"hosts": hosts, "statuses": answers, "shapes": shapes, "parameters": parameters}
    tables |= {"extensions": extensions, "unexplained": rest}
    return {x: _largest(n, int if n is answers else sample.scaled) for x, n in tables.items()}


def _largest(counts: Counter[str], scaled: Callable[[int], int]) -> list[tuple[str, int]]:
    rows = nsmallest(_MAX_ROWS, counts.items(), key=lambda row: (-row[1], row[0]))
    return [(name, scaled(count)) for name, count in rows]


def _shaper(held: list[str]) -> Callable[[str], str]:
    """Make a function that puts `N` for a segment's numbers, or `*` if few URLs have it."""
    probes = Random(0).sample(held, min(len(held), _PROBES))
    times = Counter(x for url in probes for x in re.split("[/;]", "".join(urls.path(url))))

    @lru_cache(maxsize=4096)
    def shape(segment: str) -> str:
        name = segment.partition(";")[0]
        extension = found[0] if (found := _EXTENSION.search(name[-200:])) else ""
        if _NUMBERED.fullmatch(stem := name.removesuffix(extension)):
            return re.sub(r"\d+", "N", stem) + extension
        return name if not name or times[name] >= max(3, len(probes) / 50) else f"*{extension}"

    return shape
