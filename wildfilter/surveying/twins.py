"""Signals in the spelling: the same pages with `www.`, a closing slash or another scheme."""

import re
from collections import Counter
from collections.abc import Iterator

from wildfilter.surveying.evidence import MIN_URLS, MOVED, Host, Suspect, share_of
from wildfilter.surveying.nodes import regex

#: What a spelling has, the regex that finds it, and what replaces that in its twin.
_SPELLINGS = {
    "http: for https:": (re.compile("^http:"), "https:"),
    "a www.": (re.compile(r"//www\."), "//"),
    "no www.": (re.compile(r"//(?!www\.)"), "//www."),
    "a closing slash": (re.compile(r"(\w/[^/?]+)/$"), r"\1"),
    "no closing slash": (re.compile(r"(\w/[^/.?]+)$"), r"\1/"),
    "an index file's name": (re.compile(r"/index\.(html?|php)$"), "/"),
}


def other_spellings(url: str) -> dict[str, str]:
    others = {how: found.sub(twin, url, 1) for how, (found, twin) in _SPELLINGS.items()}
    return {how: other for how, other in others.items() if other != url}


def twins(host: Host) -> Iterator[Suspect]:
    """Find a spelling in which a good part of the host was fetched a second time."""
    probes = host.links[:: len(host.links) // 100 + 1]
    others = (each for link in probes for each in other_spellings(link.url).items())
    for how, count in Counter(how for how, url in others if host.sample.saw(url)).items():
        if count >= max(MIN_URLS, len(probes) / 10):
            found, twin = _SPELLINGS[how]
            pages = {x: found.sub(twin, x.url, 1) for x in host.links if found.search(x.url)}
            why = f"Twins: {count / len(probes):.0%} of the host's URLs repeat others, with {how}"
            # A spelling that redirects is the one that links use, so it has to be fetched.
            kind = "doubt" if share_of(link.status in MOVED for link in pages) > 0.1 else "twin"
            yield Suspect(kind, regex(found.pattern), pages, f"{why}. They are better normalised")
