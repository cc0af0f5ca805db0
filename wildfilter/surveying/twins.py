"""Signals in the spelling: the same pages with `www.`, a closing slash or another scheme."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from wildfilter.model.nodes import Not, Wild, all_of
from wildfilter.surveying.evidence import MIN_URLS, MOVED, Host, Link, Suspect, share_of
from wildfilter.surveying.nodes import common_folder, either, escaped, path_is, regex

#: What a spelling has, the regex that finds it, and what replaces that in its twin.
_SPELLINGS = {
    "http: for https:": (re.compile("^http:"), "https:"),
    "a www.": (re.compile(r"//www\."), "//"),
    "no www.": (re.compile(r"//(?!www\.)"), "//www."),
    "a closing slash": (re.compile(r"(\w/[^/?]+)/$"), r"\1"),
    "no closing slash": (re.compile(r"\w/[^/.?]+$"), r"\g<0>/"),
    "an empty query": (re.compile(r"\?$"), ""),
    "an index file's name": (re.compile(r"/index\.(html?|php)$"), "/"),
}
_MAX_SPARED = 6
_GAP = 10  # fetches that are this close may be logged in either order


def other_spellings(url: str) -> dict[str, str]:
    others = {how: found.sub(twin, url, 1) for how, (found, twin) in _SPELLINGS.items()}
    return {how: other for how, other in others.items() if other != url}


def twins(host: Host) -> Iterator[Suspect]:
    """Find a spelling in which a good part of the host was fetched a second time."""
    saw, probes = host.sample.saw, host.links[:: len(host.links) // 300 + 1]
    others = (each for link in probes for each in other_spellings(link.url).items())
    for how, count in Counter(how for how, url in others if saw(url)).items():
        found, twin = _SPELLINGS[how]
        if count < max(MIN_URLS, len(probes) / 50):
            continue
        pages = {x: found.sub(twin, x.url, 1) for x in host.links if found.search(x.url)}
        moved = (host.sample.statuses.get(page) in MOVED for page in pages.values())
        if share_of(map(saw, pages.values())) < 0.5 or share_of(moved) > 0.5:
            continue  # this is the site's own spelling
        folder = common_folder([x.path for x, page in pages.items() if saw(page)])
        test = regex(found.pattern)
        if not all(link.path.startswith(folder) for link in pages):
            test = all_of([path_is(folder, Wild.RUN), test])
            pages = {x: page for x, page in pages.items() if x.path.startswith(folder)}
        why = f"Twins: the same pages again, with {how}".removesuffix(".")
        kind, ways_in = "twin", _ways_in(host, pages)
        if len(ways_in) > min(_MAX_SPARED, len(pages) / 20):
            kind, why = "doubt", f"{why}. Links may name only this spelling, which redirects"
        elif ways_in:
            ends = (escaped("/".join(link.url.split("/")[-2:])) for link in ways_in)
            test = all_of([test, Not(regex(f"/{either(ends)}$"))])
            pages = {link: page for link, page in pages.items() if link not in ways_in}
        yield Suspect(kind, test, pages, f"{why}. They are better normalised")


def _ways_in(host: Host, pages: dict[Link, str]) -> set[Link]:
    """Find the redirects that a crawler may need: those not fetched well after their targets."""
    moved = {link.url: link for link in pages if link.status in MOVED}
    # An index is sorted, so it does not tell what came first.
    if not moved or share_of(a.url < b.url for a, b in pairwise(host.links)) > 0.9:
        return {*moved.values()}
    wanted = {*moved, *pages.values()}
    turn = {url: at for at, url in enumerate(host.sample.fetches) if url in wanted}
    return {x for url, x in moved.items() if turn.get(pages[x], turn[url]) > turn[url] - _GAP}
