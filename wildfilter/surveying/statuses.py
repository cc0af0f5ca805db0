"""Signals in the answers: whole families of URLs that were not found, or were redirected."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from posixpath import dirname, splitext

from wildfilter.model.nodes import Node, Not, Wild, all_of
from wildfilter.surveying import nodes
from wildfilter.surveying.evidence import GONE, MIN_URLS, MOVED, Host, Link, Suspect, grouped
from wildfilter.surveying.names import is_file, kind_of
from wildfilter.surveying.nodes import common_folder, either, escaped, path_is, regex
from wildfilter.surveying.twins import other_spellings

_MIN_FAMILY = 20
_MAX_SPARED = 12


def families(host: Host) -> Iterator[Suspect]:
    """Find families of URLs with one fate. The few pages among them are spared by name."""
    gone = {link for link in host.links if link.status in GONE}
    moved = {link for link in host.links if link.status in MOVED and _is_alias(host, link)}
    if len(gone) + len(moved) < MIN_URLS:
        return
    members = defaultdict(list)
    for link in host.links:
        for family in _families_of(link):
            members[family].append(link)
    found = sum(link.status in (200, 304) for link in host.links)
    for (how, text), links in sorted(members.items()):
        spared = [link for link in links if link not in gone and link not in moved]
        kept = [link.url for link in spared if link.status < 400]
        if len(links) < MIN_URLS or len(spared) > len(links) / 20 or len(kept) > _MAX_SPARED:
            continue
        kind = "gone" if len(gone.intersection(links)) > len(links) / 2 else "redirect"
        # With few pages beside them, redirects lead to another host, and are the only way there.
        if len(links) < _MIN_FAMILY if kind == "gone" else found < len(links) / 2:
            continue
        test = _test(host, how, text, links)
        if ends := [escaped(url.split("/", 3)[-1]) for url in kept]:
            test = all_of([test, Not(regex(f"/{either(ends)}$"))])
        pages = {link: "" for link in links if link.url not in kept}
        yield Suspect("stray" if (how, kind) == ("ending", "gone") else kind, test, pages)


def _is_alias(host: Host, link: Link) -> bool:
    """Check that a redirect is not the way to a download, or to the same page spelt properly."""
    kinds = map(kind_of, re.findall("/[a-z]+", link.path.lower()))
    is_twin = any(map(host.sample.saw, other_spellings(link.url).values()))
    return not (is_twin or is_file(link.path) or "download" in kinds)


def _families_of(link: Link) -> Iterator[tuple[str, str]]:
    for slash in list(re.finditer("(?<=.)/", link.path))[:3]:
        yield "within", link.path[: slash.end()]
    for name in {each.name for each in link.parameters if nodes.is_plain(each.name)}:
        yield "query", f"{link.path}?{name}"
        yield "query anywhere", name
    if not link.parameters:
        yield "numbered", re.sub(r"\d+", "0", link.path)
        if link.last and not link.last.isdigit():
            yield "ending", re.sub(r"\d+", "0", link.path[link.path.rfind(f"/{link.last}") :])


def _test(host: Host, how: str, text: str, links: list[Link]) -> Node:
    if how == "within":
        return path_is(common_folder([link.path for link in links]), Wild.RUN)
    if how.startswith("query"):
        path, mark, name = text.rpartition("?")
        return all_of([*([path_is(path)] if mark else []), nodes.query_has([name], links)])
    ending = escaped(text).replace("0", r"\d+") + "$"
    if how == "numbered":
        is_alone = sum(bool(re.search(ending, x.url)) for x in host.links) <= len(links)
        return regex(ending if is_alone and text[1:2].isalpha() else f"^\\w+://[^/]+{ending}")
    folder = common_folder([dirname(link.path.rstrip("/")) for link in links])
    anywhere = all_of([path_is(folder, Wild.RUN), regex(ending)])
    return anywhere if "0" in text else path_is(folder, Wild.RUN, text)


def menus(host: Host) -> Iterator[Suspect]:
    """Find a menu of relative links that was resolved in several folders, and found in none."""
    times = Counter(link.last for link in host.links if link.status in GONE and link.last)
    names = {name for name, count in times.items() if count >= 3}
    folders = grouped((x for x in host.links if x.last in names), lambda x: dirname(x.path))
    for folder, links in list(folders.items()):
        if folder == "/" or sum(x.status in GONE for x in links) < max(5, 0.9 * len(links)):
            del folders[folder]
    names -= {x.last for links in folders.values() for x in links if x.status not in GONE}
    found = [link for links in folders.values() for link in links if link.last in names]
    if len(found) >= _MIN_FAMILY and len(folders) >= 3:
        top = common_folder(folders)
        few = len(folders) <= _MIN_FAMILY
        place = either(map(escaped, folders)) if few else f"//[^/]+{escaped(top)}.+"
        by_type = grouped(sorted({link.last for link in found}), lambda name: splitext(name)[1])
        lists = "|".join(either(map(escaped, each)) for each in by_type.values())
        test = regex(f"{place}/({lists})$" if len(by_type) > 1 else f"{place}/{lists}$")
        yield Suspect("stray", test, dict.fromkeys(found, ""))
