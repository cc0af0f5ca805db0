"""Counts where a crawl's fetches went, and the largest families that no rule explains."""

import re
from collections import Counter
from collections.abc import Callable
from heapq import nsmallest

from wildfilter.model import urls
from wildfilter.surveying.sample import Sample

#: The largest "hosts", "statuses", "shapes", "parameters", "extensions" and, as "unexplained",
#: families that no rule blocks. Each row has a name and its fetches.
Tables = dict[str, list[tuple[str, int]]]

_MAX_ROWS = 10
_ROUTE = re.compile(
    r"(?i)(?:^|&)((?:p|page|route|controller|module|view|action|act|do|mode)=[a-z][a-z_/]{2,40})"
    r"(?=[&;]|$)"
)


def tables_of(by_host: dict[str, list[str]], sample: Sample, blocked: set[str]) -> Tables:
    hosts, shapes, parameters, extensions, rest = (Counter[str]() for _ in range(5))
    for name, held in by_host.items():
        for url in held:
            fetches, path, query = sample.fetches[url], "".join(urls.path(url)), urls.query(url)[0]
            hosts[name or "(no host)"] += fetches
            shape, route = _shape(path), _ROUTE.search(query)
            shapes[f"{shape}?{route[1]}" if route else shape] += fetches
            names = sorted({item.partition("=")[0].lower() for item in query.split("&") if item})
            for parameter in names:
                parameters[parameter] += fetches
            if found := re.search(r"\.([A-Za-z][A-Za-z0-9]{0,5})(?:;[^/]*)?$", path[-200:]):
                extensions[found[1].lower()] += fetches
            # A host with a URL or two has no families, and a log may have many such hosts.
            if url not in blocked and len(held) > 2:
                asked = route[1] if route else "&".join(names[:3])
                family = shape if query else re.sub(r"/[^/.]*[^/.N][^/.]*(?=[^/]*/?$)", "/*", shape)
                rest[f"{name}{family}?{asked}".removesuffix("?")] += fetches
    answers = Counter({str(status): count for status, count in sample.answers.items()})
    return {
        "hosts": _largest(hosts, sample.scaled),
        "statuses": _largest(answers, int),
        "shapes": _largest(shapes, sample.scaled),
        "parameters": _largest(parameters, sample.scaled),
        "extensions": _largest(extensions, sample.scaled),
        "unexplained": _largest(rest, sample.scaled),
    }


def _largest(counts: Counter[str], scaled: Callable[[int], int]) -> list[tuple[str, int]]:
    rows = nsmallest(_MAX_ROWS, counts.items(), key=lambda row: (-row[1], row[0]))
    return [(name, scaled(count)) for name, count in rows]


def _shape(path: str) -> str:
    """Put `N` for each number in a path, and `*` for what looks like one item's name."""
    segments = []
    for segment in path.split("/", 9)[:9]:
        stem, dot, extension = segment.partition(";")[0].partition(".")
        if re.fullmatch(r"\d[\d-]*", stem):
            stem = re.sub(r"\d+", "N", stem)
        elif len(stem) > 24 or stem.count("-") > 1 or re.search(r"\d\d|%", stem):
            stem = "*"
        segments.append(stem + dot + extension.rpartition(".")[2][:8])
    return "/".join(segments) or "/"
