"""Signals in the spelling: the same pages with `www.`, a closing slash, a scheme or a fragment."""

import re
from collections import defaultdict
from collections.abc import Iterator

from wildfilter.surveying.evidence import MIN_URLS, Host, Link, Suspect
from wildfilter.surveying.nodes import regex

#: How a spelling is described, the regex that finds it, and what replaces that in its twin.
_SPELLINGS = {
    "with http: for https:": (re.compile("^http:"), "https:"),
    "with and without www.": (re.compile(r"(?<=://)(?!www\.)"), "www."),
    "without and with www.": (re.compile(r"(?<=://)www\."), ""),
    "without and with a closing slash": (re.compile(r"(?<=\w)(/[^/.?#]+)$"), r"\1/"),
    "with and without a closing slash": (re.compile(r"(?<=\w)(/[^/?#]+)/$"), r"\1"),
    "with and without index.html": (re.compile(r"/index\.(html?|php)$"), "/"),
}
_FRAGMENT = re.compile("#(?![!/])")  # after `#!` or `#/` comes the name of a page


def other_spellings(url: str) -> dict[str, str]:
    others = {how: found.sub(twin, url, 1) for how, (found, twin) in _SPELLINGS.items()}
    return {how: other for how, other in others.items() if other != url}


def twins(host: Host) -> Iterator[Suspect]:
    """Find a spelling in which a good part of the host was fetched a second time."""
    probes = host.links[:: len(host.links) // 500 + 1]
    seen: dict[str, list[Link]] = defaultdict(list)
    for link in probes:
        for how, other in other_spellings(link.url).items():
            seen[how] += [link] if host.sample.saw(other) else []
    for how, links in seen.items():
        if len(links) >= max(MIN_URLS, len(probes) / 10):
            found, twin = _SPELLINGS[how]
            pages = {x: found.sub(twin, x.url, 1) for x in host.links if found.search(x.url)}
            test = regex(found.pattern.replace("(?<=://)", "://"))
            yield Suspect("twin", test, pages, how)
    if links := [link for link in host.links if _FRAGMENT.search(link.url)]:
        yield Suspect("jump", regex(_FRAGMENT.pattern), {link: link.page() for link in links})
