"""Signals in the query: parameters that repeat a page, point to one, or change at every fetch."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import replace
from heapq import nlargest
from itertools import islice
from urllib.parse import unquote

from wildfilter.base.source import NOWHERE
from wildfilter.model.nodes import Not, Wild, all_of
from wildfilter.model.terms import bound
from wildfilter.surveying.evidence import (
    MIN_URLS,
    PAGELESS,
    REPEATING,
    Host,
    Link,
    Parameter,
    Suspect,
    grouped,
    is_asset,
    is_file,
    share_of,
)
from wildfilter.surveying.names import kind_of
from wildfilter.surveying.nodes import common_folder, escaped, is_plain, path_is, query_has, regex

_Uses = dict[Link, Parameter]
_MIN_PAGES = 5  # on fewer, a parameter may be what tells the pages apart
_MAX_SCRIPTS = 4
_is_token = re.compile(r"(?=.*\d)(?=.*[A-Za-z])([\da-f]{8,}|[\w.!-]*[A-Za-z\d]{16}.*)").fullmatch
_is_stamp = re.compile(r"(.*\D)?(1\d{9}(\d{3})?|0\.\d{10,})").fullmatch
#: A language, a year or a date picks other content.
_is_edition = re.compile(r"[a-z]{2}([-_][A-Za-z]{2,4})?|(19|20)\d\d([-/]?\d\d){0,2}").fullmatch


def parameters(host: Host) -> Iterator[Suspect]:
    """Try each parameter on the whole host, and then on the scripts that have it most."""
    paged = {x.page(_paging(x)) for x in host.links if _paging(x) and not _has(x, "view")}
    for name, uses in host.uses.items():
        if not is_plain(name):
            continue
        scripts = grouped(uses, lambda link: link.path)
        yield from _known(host, name, uses, paged)
        if len(scripts) > 1 and len(uses) >= MIN_URLS:
            yield from _unknown(host, name, uses)
        for links in nlargest(_MAX_SCRIPTS, scripts.values(), key=len):
            if len(links) >= MIN_URLS:
                here = {link: uses[link] for link in links}
                for each in (*_known(host, name, here, paged), *_unknown(host, name, here)):
                    yield replace(each, test=all_of([path_is(links[0].path), each.test]))


def _has(link: Link, kind: str) -> bool:
    return any(each.kind == kind for each in link.parameters)


def _serves_files(link: Link) -> bool:
    stem = link.last.partition(".")[0]
    return bool(is_file(link.path)) or kind_of(f"/{stem}") == "download"


def _paging(link: Link) -> set[str]:
    return {each.name for each in link.parameters if each.kind == "paging"}


def _known(host: Host, name: str, uses: _Uses, paged: set[str]) -> Iterator[Suspect]:
    """Put forward a parameter whose name or value tells what it does."""
    for kind, links in grouped(uses, lambda link: uses[link].kind).items():
        if kind not in (*REPEATING, *PAGELESS):
            continue
        values = Counter(uses[link].value for link in links)
        is_named = kind_of(f"{name}=?") == kind
        # A session spans pages, and so does an action. On one page, `?p=edit` may be an article.
        if not is_named and len({link.page({name}) for link in links}) < 3:
            continue
        is_whole = len(values) > 3 and len(links) == len(uses) and kind not in PAGELESS
        by_name = is_named or is_whole or kind == "session" or "" in values
        items = [name] if by_name else [f"{name}={each}" for each in values if is_plain(each)]
        if not items:
            continue
        pages = dict.fromkeys(links, "")
        for link in () if kind in PAGELESS else links:
            idle = _companions(host, link, name, 1) if kind == "view" else set()
            # A list's first page stands for the rest, if they are reached without the parameter.
            first = link.page(idle | _paging(link))
            is_listed = kind in ("view", "facet") and (first in paged or _has(link, "facet"))
            pages[link] = first if is_listed else link.page(idle)
        yield (suspect := Suspect(kind, query_has(items, links), pages))
        # Where the links to a list's later pages name its order, the commonest order can stay.
        if kind == "view" and is_plain(usual := values.most_common(1)[0][0]):
            others = [link for link in links if uses[link].value != usual]
            test = all_of([suspect.test, Not(query_has([f"{name}={usual}"], links))])
            yield Suspect(kind, test, {link: link.page(_paging(link)) for link in others})


def _unknown(host: Host, name: str, uses: _Uses) -> Iterator[Suspect]:
    """Put forward a parameter for what the log shows of it."""
    known = Counter(each.kind for each in uses.values()).most_common(1)[0][0]
    if known in (*REPEATING, *PAGELESS, "paging"):
        return
    values = {each.value for each in uses.values()}
    pages = {link: _page_without(host, link, name) for link in uses}
    count = len(set(pages.values()))
    repeats = share_of(map(host.has, pages.values())) >= 0.9
    is_spread = repeats and count >= _MIN_PAGES and not any(map(_serves_files, uses))
    test, no_pages = query_has([name], uses), dict.fromkeys(uses, "")
    if known == "form" or (len(values) >= _MIN_PAGES and _are_pointers(host, uses)):
        is_form = count <= max(3, len(uses) / 10)
        yield Suspect("form", test, no_pages if is_form else pages)
    elif len(values) >= MIN_URLS and (stamps := _stamps(name, uses, known)):
        yield stamps
    elif is_spread and share_of(map(_is_token, values)) >= 0.9:
        if len(uses) >= 2 * len(values):  # the key of a document would belong to one page
            yield Suspect("variant" if known else "session", test, pages)
    elif known != "content" and repeats and _are_combinations(values):
        yield Suspect("facet", test, pages)
    elif known == "detour":
        if is_spread and len(uses) <= 5 * count and len(values) <= count:
            yield Suspect("detour", test, pages)
    elif re.search("vers?|rev", name) and is_spread and all(map(str.isdigit, values)):
        yield Suspect("revision", test, pages)
    elif known != "content" and _are_choices(values, len(uses)):
        yield from _variants(host, name, uses, pages)


def _page_without(host: Host, link: Link, name: str) -> str:
    page = link.page({name, *_paging(link)})
    return page if host.has(page) else link.page({name, *_companions(host, link, name, 4)})


def _companions(host: Host, link: Link, name: str, most: int) -> set[str]:
    """Find what only serves a parameter, as a direction does a sort key, with so few values."""
    return {
        each.name
        for each in link.parameters
        if each.kind == "direction"
        or (
            not each.kind
            and len(host.uses[each.name]) == len(host.uses[name])
            and host.values[each.name] <= most
        )
    }


def _are_choices(values: set[str], uses: int) -> bool:
    """Check for a few values that recur, and that do not count pages or index a list."""
    if len(values) > 60 or uses < 3 * len(values) or share_of(map(_is_edition, values)) > 0.7:
        return False
    numbers = sorted(int(each) for each in values if re.fullmatch("[1-9][0-9]{0,17}", each))
    if len(numbers) < len(values) / 2 or numbers == [1]:
        return sum(len(each) == 1 for each in values) < MIN_URLS
    # Pages count from 1 or 2, and offsets in steps of the first.
    steps = (all((n - skip) % (numbers[0] - skip) == 0 for n in numbers) for skip in (0, 1))
    return numbers[0] > 2 and not any(steps)


def _variants(host: Host, name: str, uses: _Uses, pages: dict[Link, str]) -> Iterator[Suspect]:
    """Find the values that come on many pages, all of which are in the log without them."""

    def repeats(links: Collection[Link]) -> bool:
        is_own = (uses[x].kind == "content" or _serves_files(x) for x in links)
        return (
            len({pages[link] for link in links}) >= _MIN_PAGES
            and share_of(host.has(pages[link]) for link in links) >= 0.9
            and not any(is_own)
        )

    by_value = grouped(uses, lambda link: uses[link].value)
    if len(by_value) > 3 and repeats(uses):
        yield Suspect("variant", query_has([name], uses), pages)
    for value, links in by_value.items():
        if not value[1:].isdigit() and is_plain(value or name) and repeats(links):
            test = query_has([f"{name}={value}" if value else name], links)
            yield Suspect("variant", test, {link: pages[link] for link in links})


def _are_pointers(host: Host, uses: _Uses) -> bool:
    """Check whether the values are pages of the log. A viewer of files does not count."""

    def points(link: Link) -> bool:
        value = unquote(uses[link].value)
        if not re.search("[/.]", value.strip("/") or "/") and value[:1] != "/":
            return False
        root, folder = link.address.removesuffix(link.path), link.address.rpartition("/")[0]
        spellings = (value, uses[link].value, f"{root}/{value.lstrip('/')}", f"{folder}/{value}")
        seen = (host.sample.saw(url) or host.sample.saw(f"{url}/") for url in spellings)
        return not is_file(value) and any(seen)

    return share_of(map(points, islice(uses, 0, None, len(uses) // 200 + 1))) >= 0.8


def _stamps(name: str, uses: _Uses, known: str) -> Suspect | None:
    """Find files that come with many values each, and scripts that come with the time."""
    found = []
    for links in grouped(uses, lambda link: link.page({name})).values():
        stamps = {uses[link].value for link in links}
        # The times of one crawl differ only in their last digits, unlike those of articles.
        is_now = all(map(_is_stamp, stamps)) and len({each[:4] for each in stamps}) == 1
        if len(stamps) >= MIN_URLS and (is_asset(links[0].path) or (is_now and not known)):
            found += links
    if not found:
        return None
    shapes = {re.sub(r"\d{6,}", r"\\d{6,}", escaped(uses[link].text)) for link in found}
    test = regex(f"[?&]{shapes.pop()}") if len(shapes) == 1 else query_has([name], found)
    if len(paths := {link.path for link in found}) > 1:
        test = all_of([path_is(common_folder(paths), Wild.RUN), test])
    found += [x for x in uses if is_asset(x.path) and _is_stamp(uses[x].value)]
    return Suspect("stamp", test, {x: "" if is_asset(x.path) else x.page({name}) for x in found})


def _are_combinations(values: set[str]) -> bool:
    """Check whether the values combine a few choices, as `Color-Red/Size-M` does."""
    choices = [re.split(r"[/,|]", unquote(value)) for value in values]
    distinct = {choice for each in choices for choice in each}
    alone = {each[0] for each in choices if len(each) == 1}
    # A path or a pair of coordinates is no combination: its later parts never stand alone.
    later = (each[-1] in alone for each in choices if len(each) > 1)
    return len(values) >= max(20, 1.5 * len(distinct)) and share_of(later) >= 0.3


def scripts(host: Host) -> Iterator[Suspect]:
    """Find single pages that take any number of queries: searches, forms and filtered lists."""
    for path, links in grouped((x for x in host.links if x.parameters), lambda x: x.path).items():
        if len(links) < MIN_URLS:
            continue
        kind = kind_of("/" + links[0].last.partition(".")[0])
        found = {each for link in links for each in link.parameters}
        words = {x.name for x in found if x.kind == "words" and is_plain(x.name)}
        if kind != "search":  # elsewhere, `?q=` may name an article
            texts = {x.name for x in found if re.search(r"\+|%20", x.value) and x.name != "q"}
            words = {name for name in words if name.startswith("search") or name in texts & {"s"}}
        if words:
            asked = [x for x in links if any(each.name in words for each in x.parameters)]
            test = all_of([path_is(path), query_has(words, links)])
            yield Suspect("search", test, dict.fromkeys(asked, ""))
        elif kind in ("form", "basket") and not any(x.kind == "paging" for x in found):
            test = all_of([path_is(path), bound("params", ">", 0, NOWHERE)])
            yield Suspect("form", test, dict.fromkeys(links, ""))
        elif len(links) >= 50 and host.has(links[0].address):
            yield from _facets(path, links, found)


def _facets(path: str, links: list[Link], found: set[Parameter]) -> Iterator[Suspect]:
    """Find optional parameters of any name, with a few values each, in many combinations."""
    values = Counter(each.name for each in found)
    names = {x.name for x in found if is_plain(x.name) and x.kind not in ("content", "paging")}
    used = {link: frozenset(x.name for x in link.parameters) & names for link in links}
    # A facet also works alone, which the parts of an address such as book, chapter, verse do not.
    alone = {name for each in used.values() if len(each) == 1 for name in each}
    others = len(values) - len(alone)
    is_list = max(values.values()) <= len(links) / 5  # or else one of them picks an item
    if is_list and len(alone) > max(2, others) and len(set(used.values())) >= 2 * len(alone):
        test = all_of([path_is(path), query_has(alone), bound("params", ">", 1 + others, NOWHERE)])
        yield Suspect("facet", test, {x: x.address for x in links if len(used[x] & alone) > 1})
