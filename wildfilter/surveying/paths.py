"""Detects traps by their paths: loops, site search, forms, and an action on each page."""

import re
from collections import Counter
from collections.abc import Iterator

from wildfilter.base.source import NOWHERE
from wildfilter.model.measures import MEASURES
from wildfilter.model.nodes import PATH, Node, Not, Wild, all_of
from wildfilter.model.terms import bound
from wildfilter.surveying.evidence import (
    IDENTIFIER,
    MIN_URLS,
    PAGING,
    Host,
    LogUrl,
    Trap,
    any_distinct,
    grouped,
    has_parameter,
    is_plain,
    pattern,
    regex,
    share_of,
)

_SEARCH_PAGE = re.compile(
    r"/(?:\w+[_-]|catalog|site)?(?:search|suche|recherche|buscar|busca|ricerca|zoeken)"
    r"(?:[_/-]?results?)?(?:/index)?(?:\.\w+)?/?$",
    re.IGNORECASE,
)
_SEARCH_WORDS = re.compile(
    r"q|s|k|query|keys|keywords?|term|text|search_?(?:word|term|query|text)?"
)
_FORM = re.compile(
    r"(?:[/=]|%2F)(?:wp-|user_?)?(?:log_?(?:in|on|out)|sign[_-]?(?:in|up)|captcha|sendfriend|mailto"
    r"|oembed(?:/1\.0/embed)?|"
    r"(?P<doubtful>register|sharer?|forward|cart|basket|wishlist|favou?rites))(?:\.\w+)?/?$",
    re.IGNORECASE,
)
_RETURN = re.compile(
    r"back.*|next|return.*|redirect.*|dest.*|continue|came_from|goto|referr?er.*|u|url|link"
    r"|add|remove"
)
_ENDING = re.compile(r"/(?:print|trackback|feed|share|email|edit|embed|reply|history|info)/?$")
_WORDS = re.compile(r"(?:[^\d%]|%..)*")
_WIKI_TOOL = re.compile(
    r"Special(?::|%3A)(?:WhatLinksHere|RecentChangesLinked|UserLogin|CreateAccount|CiteThisPage"
    r"|MobileDiff|History|Log)\b"
)
_MIN_FACET_URLS = 50


def loops(host: Host) -> Iterator[Trap]:
    """Find relative links that resolve one level deeper each time."""
    count = MEASURES["repeats"].count
    repeats = {link: count(link.path) for link in host.links}
    ends = {_last(link) for link, times in repeats.items() if times < 3}

    def is_loop(link: LogUrl) -> bool:
        segment, times = Counter(filter(None, link.path.split("/"))).most_common(1)[0]
        is_word = len(segment) > 2 and not segment.isdigit()  # unlike those of /01/01/01
        return is_word and (times > 3 or _last(link) in ends)

    for minimum in (3, 4, 5):
        links = [link for link, times in repeats.items() if times >= minimum]
        # A loop goes on, whereas a tree such as /docs/api/docs/v1/docs has one depth.
        is_growing = len({link.path.count("/") for link in links}) > 2
        if len(links) >= MIN_URLS and is_growing and share_of(map(is_loop, links)) >= 0.95:
            why = "Repeating segments: a relative link leads ever deeper into the same pages"
            only = frozenset(link.url for link in links if _last(link) not in ends)
            yield Trap(bound("repeats", ">=", minimum, NOWHERE), why, only)
            return


def _last(link: LogUrl) -> str:
    return link.path.rstrip("/").rpartition("/")[2]


def endless_pages(host: Host) -> Iterator[Trap]:
    """Find single pages that take any number of queries."""
    searches = []
    for path, links in grouped((x for x in host.links if x.query), lambda x: x.path).items():
        if len(links) < MIN_URLS:
            continue
        place = pattern(PATH, path)
        names = Counter(name for link in links for name in link.parameters)
        if words := [name for name in names if _is_search(path, name, links)]:
            searches.append(all_of([place, has_parameter(words)]))
        elif len(links) >= _MIN_FACET_URLS and host.sample.saw(links[0].address):
            yield from _facets(place, links)
    # WordPress searches with `?s=` on any page.
    is_wordpress = any("/wp-content/" in link.path for link in host.links)
    asked = [link.parameters["s"] for link in host.links if "s" in link.parameters]
    if is_wordpress and len(asked) >= MIN_URLS and share_of(map(_WORDS.fullmatch, asked)) >= 0.8:
        searches.append(has_parameter(["s"]))
    if searches:
        yield Trap(
            any_distinct(searches), "Site search: its results only list pages that are elsewhere"
        )


def forms(host: Host) -> Iterator[Trap]:
    """Find forms and widgets whose URL names the page that links to them."""
    tests = []
    for (path, route), links in grouped((x for x in host.links if x.query), _script).items():
        if len(links) < MIN_URLS or not (form := _FORM.search(route or path)):
            continue
        pairs = {pair for link in links for pair in link.parameters.items()}
        values = Counter(name for name, _ in pairs if is_plain(name) and name not in PAGING)
        names = [name for name in values if _RETURN.fullmatch(name)]
        # A register of firms, or a share of files, also has a URL for each of its entries.
        if not names and not form["doubtful"]:
            names = [name for name in values if values[name] >= MIN_URLS]
        elif form["doubtful"] == "forward" and "path" in values:
            names.append("path")
        if names:
            routed = [has_parameter([route])] if route else []
            tests.append(all_of([pattern(PATH, path), *routed, has_parameter(names)]))
    if tests:
        why = "Forms and widgets, such as login or share: another URL for each page that has one"
        yield Trap(any_distinct(tests), why)


def _script(link: LogUrl) -> tuple[str, str]:
    return link.path, "" if _FORM.search(link.path) else link.route


def _is_search(path: str, name: str, links: list[LogUrl]) -> bool:
    """Check for a search parameter. Away from a search page, `?q=` may name an article."""
    if not _SEARCH_WORDS.fullmatch(name):
        return False
    if _SEARCH_PAGE.search(path):
        return True
    values = {link.parameters.get(name, "") for link in links} - {""}
    is_free_text = share_of(re.search(r"\+|%20", value) for value in values) >= 0.2
    is_search = name.startswith("search") or (name == "s" and path == "/" and is_free_text)
    return is_search and len(values) >= MIN_URLS


def _facets(place: Node, links: list[LogUrl]) -> Iterator[Trap]:
    """Find optional parameters of any name, with a few values each, in many combinations."""
    queries = [link.parameters for link in links]
    values = Counter(name for name, _ in {pair for query in queries for pair in query.items()})
    if max(values.values()) > len(links) / 5:  # then one of them picks an item
        return
    names = {name for name in values if is_plain(name) and not IDENTIFIER.fullmatch(name)}
    combinations = {frozenset(query.keys() & names) for query in queries}
    # A facet also works alone, which the parts of an address such as book, chapter, verse do not.
    alone = {name for each in combinations if len(each) == 1 for name in each}
    others = {name for name in values if name not in alone}
    if len(alone) >= 3 and len(combinations) >= 2 * len(alone) and len(others) < len(alone):
        kept = sorted(name for name in others if is_plain(name) and name.endswith("id"))
        test = all_of([place, has_parameter(alone), bound("params", ">", 1 + len(others), NOWHERE)])
        why = "Facets: filters are combined on one list. Each filter alone is still let through"
        yield Trap(all_of([test, Not(has_parameter(kept))]) if kept else test, why)


def action_endings(host: Host) -> Iterator[Trap]:
    """Find action links such as `/a-story/print/`, where `/a-story/` is in the log too."""
    endings = {link: found[0] for link in host.links if (found := _ENDING.search(link.path))}
    tests, only = [], set()
    for ending, links in sorted(grouped(endings, endings.__getitem__).items()):
        below = {link: link.address.removesuffix(ending) for link in links}
        pages = {page for link, page in below.items() if not link.query}
        # A town has a history too. That of a wiki page stands beside a link to edit it.
        editable = (host.sample.saw(f"{page}/edit") for page in pages)
        if ending.strip("/") in ("history", "info") and share_of(editable) < 0.98:
            continue
        unseen = {p for p in below.values() if not (host.sample.saw(p) or host.sample.saw(f"{p}/"))}
        if len(pages) >= MIN_URLS and len(unseen & pages) <= len(pages) / 10:
            folder = _common_folder([link.path.removesuffix(ending) for link in links])
            tests.append(pattern(PATH, folder, Wild.RUN, ending))
            only |= unseen
    if tests:
        why = "Action links, such as print or a comment feed, below pages that are in the log"
        yield Trap(any_distinct(tests), why, frozenset(only))


def _common_folder(paths: list[str]) -> str:
    folder = paths[0].rpartition("/")[0]
    while folder and not all(path.startswith(f"{folder}/") for path in paths):
        folder = folder.rpartition("/")[0]
    return f"{folder}/"


def wiki_tools(host: Host) -> Iterator[Trap]:
    """Find the tools that MediaWiki links to from every article."""
    tools = Counter(found[0] for link in host.links if (found := _WIKI_TOOL.search(link.url)))
    if common := sorted(tool for tool, count in tools.items() if count >= MIN_URLS):
        why = "Wiki tools, such as a list of links or a login form for each article"
        yield Trap(regex(f"[/=]({'|'.join(common)})([/&?]|$)"), why)
