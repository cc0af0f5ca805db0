"""Counts where a crawl's fetches went: by host, path shape, parameter and extension."""

import re
from collections import Counter
from heapq import nsmallest

from wildfilter.surveying.evidence import LogUrl
from wildfilter.surveying.sample import Sample

#: The largest "hosts", "shapes", "parameters" and "extensions", with their fetches.
Tables = dict[str, list[tuple[str, int]]]

_MAX_ROWS = 10


def tables_of(by_host: dict[str, list[LogUrl]], sample: Sample) -> Tables:
    hosts, shapes, parameters, extensions = (Counter[str]() for _ in range(4))
    for name, links in by_host.items():
        for link in links:
            fetches = sample.fetches[link.url]
            hosts[name or "(no host)"] += fetches
            shapes[f"{_shape(link.path)}?{link.route}".removesuffix("?")] += fetches
            for parameter in link.parameters:
                parameters[parameter] += fetches
            if found := re.search(r"\.([A-Za-z][A-Za-z0-9]{0,5})(?:;[^/]*)?$", link.path[-200:]):
                extensions[found[1].lower()] += fetches
    tables = {"hosts": hosts, "shapes": shapes, "parameters": parameters, "extensions": extensions}
    return {title: _largest(counts, sample) for title, counts in tables.items()}


def _largest(counts: Counter[str], sample: Sample) -> list[tuple[str, int]]:
    rows = nsmallest(_MAX_ROWS, counts.items(), key=lambda row: (-row[1], row[0]))
    return [(name, sample.scaled(count)) for name, count in rows]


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
