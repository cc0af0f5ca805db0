"""Signals in the query: parameters that repeat a page, point to one, or change at every fetch."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from heapq import nlargest
from itertools import islice
from urllib.parse import unquote

from wildfilter.base.source import NOWHERE
from wildfilter.model.nodes import Node, Not, Wild, all_of
from wildfilter.model.terms import bound
from wildfilter.surveying.evidence import MIN_URLS, Host, Link, Suspect, Uses, grouped, share_of
from wildfilter.surveying.names import (
    PAGELESS,
    REPEATING,
    is_asset,
    is_buster,
    is_edition,
    is_file,
    is_idle,
    kind_of,
    route_in,
)
from wildfilter.surveying.nodes import common_folder, escaped, is_plain, path_is, query_has, regex

_MIN_PAGES = 5  # on fewer, a parameter may be what tells the pages apart
_MAX_SCRIPTS = 4
_TELLING = (*REPEATING, *PAGELESS, "tool")
_COMMIT = r"[/=]commit\b"
_is_token = re.compile(r"(?=.*\d)(?=.*[A-Za-z])([\da-f]{8,}|[\w.!-]*[A-Za-z\d]{16}.*)").fullmatch
_is_stamp = re.compile(r"(.*\D)?1[1-9]\d{8}(\d{3})?").fullmatch
_is_random = re.compile(r"0\.\d{4,}").fullmatch


def parameters(host: Host) -> Iterator[Suspect]:
    """Try each parameter on the whole host, and then on the scripts that have it most."""
    for name, uses in ((name, host.uses[name]) for name in filter(is_plain, host.uses)):
        scripts = grouped(uses, lambda x: (x.path, *(at[1] for at in [route_in(x.url)] if at)))
        yield from _known(host, name, uses)
        # Beside `do=edit` or `mode=grid`, each other value may be a tool or a view too.
        if any(each.kind in ("action", "view") for each in uses.values()):
            for value, links in grouped(uses, uses.__getitem__).items():
                yield from () if value.kind else _unknown(host, name, dict.fromkeys(links, value))
        if len(scripts) > 1 and len(uses) >= MIN_URLS:
            yield from _unknown(host, name, uses)
        for path, *route in nlargest(_MAX_SCRIPTS, scripts, key=lambda key: len(scripts[key])):
            if len(here := {link: uses[link] for link in scripts[path, *route]}) >= MIN_URLS:
                place = [path_is(path), *(query_has([each], here) for each in route)]
                for each in (*_known(host, name, here), *_unknown(host, name, here)):
                    yield replace(each, test=all_of([*place, each.test]))
        yield from _in_folders(host, name, uses) if len(scripts) >= 2 * _MIN_PAGES else ()


def _in_folders(host: Host, name: str, uses: Uses) -> Iterator[Suspect]:
    """Find revisions in one view of a repository, since other views may need the parameter."""
    top = common_folder([link.path for link in uses])
    folders = grouped(uses, lambda link: link.path[: link.path.find("/", len(top)) + 1])
    for folder, links in folders.items() if 1 < len(folders) <= MIN_URLS else ():
        for each in _unknown(host, name, {link: uses[link] for link in links}):
            if folder and each.kind == "revision":
                yield replace(each, test=all_of([path_is(folder, Wild.RUN), each.test]))


def _known(host: Host, name: str, uses: Uses) -> Iterator[Suspect]:
    """Put forward a parameter whose name or value tells what it does."""
    # Each tool has to show for itself that it repeats pages.
    groups = grouped(uses, lambda x: uses[x].text if uses[x].kind == "tool" else uses[x].kind)
    for links in groups.values():
        if (kind := uses[links[0]].kind) not in _TELLING:
            continue
        values = Counter(uses[link].value for link in links)
        is_named = kind_of(f"{name}=?") == kind != "tool"
        is_whole = len(values) > 3 and len(links) == len(uses) and kind != "action"
        by_name = is_named or is_whole or kind == "session" or "" in values
        items = [name] if by_name else [f"{name}={each}" for each in values if is_plain(each)]
        # A session spans pages, and so does an action. On one page, `?p=edit` may be an article.
        if not items or not (is_named or len({_list(x, name) for x in links}) >= 3):
            continue
        pages = {link: _repeated(host, link, name, kind) for link in links}
        yield Suspect("action" if kind == "tool" else kind, query_has(items, links), pages)
        # Where the links to a list's later pages name its order, the commonest order can stay.
        if kind == "view" and by_name and is_plain(usual := values.most_common(1)[0][0]):
            test = all_of([query_has(items, links), Not(query_has([f"{name}={usual}"], links))])
            yield Suspect(kind, test, {x: _list(x) for x in links if uses[x].value != usual})


def _repeated(host: Host, link: Link, name: str, kind: str) -> str:
    """Name the page that a URL with a known parameter repeats, or give "" if none is at stake."""
    if kind in PAGELESS or (kind in ("print", "tool") and link.page({name}) in host.acted_on):
        return ""
    idle = _companions(host, link, name, 1) if kind == "view" else {name}
    # A list's first page stands for the rest, if they are reached without the parameter.
    is_listed = kind in ("view", "facet") and _list(link, *idle) in host.paged
    is_filtered = any(x.kind == "facet" and not is_idle(x.text) for x in link.parameters)
    return _list(link, *idle) if is_listed or is_filtered else link.page(idle)


def _list(link: Link, *without: str) -> str:
    return link.page({*without, *link.names("paging")})


def _companions(host: Host, link: Link, name: str, most: int) -> set[str]:
    """Find what only serves a parameter, as a direction does a sort key, with so few values."""
    alike = (each for each in link.names("") if len(host.uses[each]) == len(host.uses[name]))
    return link.names("direction") | {each for each in alike if len(host.values[each]) <= most}


def _unknown(host: Host, name: str, uses: Uses) -> Iterator[Suspect]:
    """Put forward a parameter for what the log shows of it."""
    kinds = Counter(each.kind for each in uses.values())
    if (known := kinds.most_common(1)[0][0]) in (*_TELLING, "paging"):
        return
    values, pages = {each.value for each in uses.values()}, {x: _list(x, name) for x in uses}
    for link in [link for link in uses if not host.has(pages[link])]:
        pages[link] = _list(link, name, *_companions(host, link, name, 4))
    count, test, no_pages = len({*pages.values()}), query_has([name], uses), dict.fromkeys(uses, "")
    recurs = len({(uses[link].value, pages[link]) for link in uses}) / len(values)
    repeats = share_of(map(host.has, pages.values())) >= 0.9
    if known == "form" or (len(values) >= _MIN_PAGES and _are_pointers(host, uses)):
        yield Suspect("form", test, pages if count > max(3, len(uses) / 10) else no_pages)
    elif len(values) >= MIN_URLS and (stamps := _stamps(host, name, uses, known)):
        yield stamps
    elif repeats and known != "content" and _are_combinations(values):
        yield Suspect("facet", test, pages)
    elif not repeats or count < _MIN_PAGES or "download" in {x.kind for x in uses}:
        return
    elif recurs >= 2 and share_of(map(_is_token, values)) >= 0.9:
        # A document's key belongs to one page. A commit's is on many, one of which is its own.
        if own := any(re.search(_COMMIT, link.url) for link in host.uses[name]):
            test = all_of([test, Not(regex(_COMMIT))])
        yield Suspect("revision" if own or known else "session", test, pages)
    elif known == "version":
        # A page's revisions count from 1, or are many. The releases of a manual are neither.
        if "1" in values or len(values) >= MIN_URLS:
            yield Suspect("revision", test, pages)
    elif known == "detour" and len(values) * max(1, recurs / 5) <= count:
        yield Suspect(known, test, pages)
    elif recurs >= 3 and not kinds.keys() & {"content", "detour"} and _are_choices(values):
        is_whole = len(values) > 1 and values == host.values[name]
        if not is_whole and len(values) <= 3 and all(map(is_plain, values)):
            test = query_has([f"{name}={value}" for value in values], uses)
        yield Suspect("variant", test, pages)


def _are_choices(values: set[str]) -> bool:
    """Check for a few values that do not count pages or index a list."""
    if len(values) > 60 or share_of(map(is_edition, values)) > 0.7:
        return False
    numbers = sorted(int(each) for each in values if re.fullmatch("[1-9][0-9]{0,17}", each))
    if len(numbers) < len(values) / 2 or numbers == [1]:
        return sum(len(each) == 1 for each in values) < MIN_URLS
    # Pages count from 1 or 2, and offsets in steps of the first.
    steps = (all((n - skip) % (numbers[0] - skip) == 0 for n in numbers) for skip in (0, 1))
    return numbers[0] > 2 and not any(steps)


def _are_pointers(host: Host, uses: Uses) -> bool:
    """Check whether the values are pages of the log. A viewer of files does not count."""

    def points(link: Link) -> bool:
        value = unquote(uses[link].value)
        root, folder = link.address.removesuffix(link.path), link.address.rpartition("/")[0]
        spellings = (value, uses[link].value, f"{root}/{value.lstrip('/')}", f"{folder}/{value}")
        seen = map(host.sample.saw_page, spellings)
        return bool(re.search("[/.]", value)) and not is_file(value) and any(seen)

    return share_of(map(points, islice(uses, 0, None, len(uses) // 200 + 1))) >= 0.8


def _stamps(host: Host, name: str, uses: Uses, known: str) -> Suspect | None:
    """Find files that come with many values each, and scripts that come with the time."""
    found = []
    for links in grouped(uses, lambda link: link.page({name})).values():
        stamps = {uses[link].value for link in links} - {""}
        # The times of one crawl differ only in their last digits, unlike those of articles.
        is_now = all(map(_is_stamp, stamps)) and len({each[:4] for each in stamps}) == 1
        is_noise = not known and (is_now or share_of(map(_is_random, stamps)) > 0.9)
        if len(stamps) >= 100 and is_file(links[0].path):
            # A picture's parameter may pick the picture, unless it is also fetched without one.
            is_noise |= bool(is_buster(name)) or (not known and host.sample.saw(links[0].address))
        if len(stamps) >= MIN_URLS and (is_asset(links[0].path) or is_noise):
            found += links
    if not found:
        return None
    shapes = {re.sub(r"\d{6,}", r"\\d{6,}", escaped(uses[link].text)) for link in found}
    test = regex(f"[?&]{shapes.pop()}") if len(shapes) == 1 else query_has([name], found)
    if len(paths := {link.path for link in found}) > 1:
        test = all_of([path_is(common_folder(paths), Wild.RUN), test])
    found += [x for x in uses if is_asset(x.path) and _is_stamp(uses[x].value)]
    pages = {x: "" if is_asset(x.path) or len(paths) == 1 else x.page({name}) for x in found}
    return Suspect("stamp", test, pages)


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
        kind, found = links[0].kind, {each for link in links for each in link.parameters}
        asked = {x for x in found if x.kind == "words" and is_plain(x.name) and x.value}
        if kind != "search":  # elsewhere, `?q=` may name an article, and `?s=7` a section
            typed = {x.name for x in asked if re.match("search|s=.*([+]|%20)", x.text)}
            asked = {each for each in asked if each.name in typed}
        if words := {each.name for each in asked}:
            results = (link for link in links if not asked.isdisjoint(link.parameters))
            pages = {link: "" if kind == "search" else _list(link, *words) for link in results}
            yield Suspect("search", all_of([path_is(path), query_has(words, links)]), pages)
        elif kind == "form" and not any(x.kind == "paging" for x in found):
            yield Suspect("form", _with_query(path), dict.fromkeys(links, ""))
        elif is_asset(path) and all(re.fullmatch(r"[\da-f.]+", x.text) for x in found):
            yield Suspect("stamp", _with_query(path), dict.fromkeys(links, ""))
        elif len(links) >= 50 and host.has(links[0].address):
            yield from _facets(path, links)


def _with_query(path: str) -> Node:
    return all_of([path_is(path), bound("params", ">", 0, NOWHERE)])


def _facets(path: str, links: list[Link]) -> Iterator[Suspect]:
    """Find optional parameters of any name, with a few values each, in many combinations."""
    found = {each for link in links for each in link.parameters}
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
