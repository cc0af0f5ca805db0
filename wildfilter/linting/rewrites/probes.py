"""Guesses at URLs that tell an operand from its rewrite. A guess is far cheaper than a proof."""

import re
from collections.abc import Iterator, Sequence

from wildfilter.engine.proving.shapes import HOST_NAME
from wildfilter.model.blocklists.site_list import SiteList
from wildfilter.model.nodes import Ext, Glob, Node, Regex, Site, Wild, operands_in
from wildfilter.model.terms import Bound, QueryHas
from wildfilter.regexes.samples import sample

_SCHEME = re.compile(r"[a-z]+:")
_MOST_ITEMS = 3


def probes(node: Node, sites: Sequence[str]) -> Iterator[str]:
    """URLs that the node may match. Where it names no host, they lie below one of the `sites`."""
    for text in _texts(node):
        if _SCHEME.match(text):
            yield text
        elif HOST_NAME.match(name := text.lstrip(".")):
            yield f"https://{name}"
        else:
            yield from (site + text.removeprefix("/") for site in sites)


def _texts(node: Node) -> Iterator[str]:
    for operand in operands_in(node):
        match operand.test:
            case Regex(tree):
                yield from dict.fromkeys(
                    [sample(tree, "."), sample(tree, "-"), sample(tree, "-", 1)]
                )
            case Glob() as pattern:
                yield _filled(pattern)
            case Site(names):
                for name in names[:_MOST_ITEMS]:
                    yield from _on_site(name, "/")
            case SiteList(listings):
                for name, path in listings[0].entries[:_MOST_ITEMS]:
                    yield from _on_site(name, path or "/")
            case Ext(extensions):
                for each in extensions[:_MOST_ITEMS]:
                    yield from (f"a.{each}?v=2", f"a.{each}#top", f"a.{each.title()}")
            case QueryHas(patterns):
                for name in map(_filled, patterns[:_MOST_ITEMS]):
                    yield from (f"?{name.title()}=1", f"?{name}", f"?my{name}=1")
            case Bound("repeats", _, number):
                yield "a/" * number


def _on_site(name: str, path: str) -> list[str]:
    hosts = (f"https://{name}", f"http://{name}", f"http://my-shop.{name}", f"http://{name}:8080")
    return [host + path for host in hosts]


def _filled(pattern: Glob) -> str:
    fillers = {Wild.ONE: "a", Wild.RUN: ""}
    return "".join(p if isinstance(p, str) else fillers[p] for p in pattern.pieces)
