"""Detects detours: extra URLs for a page, which record how a reader came to it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from wildfilter.model.nodes import PATH, all_of
from wildfilter.surveying.evidence import (
    MIN_URLS,
    PAGING,
    Host,
    LogUrl,
    Trap,
    either,
    escaped,
    has_parameter,
    is_costly,
    pattern,
    regex,
)

_ITEM = re.compile(r"(?:product|article|item)s?_id|productid|articleid")
_LISTS = frozenset(
    ["path", "cpath", "catid", "cat_id", "category_id", "manufacturer_id", "tag", "search"]
)
_JUMP = re.compile(r"(?:topic|board)=\d+(?:\.\d+)?(\.msg|\.new|;sort=|;prev_next=)")


def item_detours(host: Host) -> Iterator[Trap]:
    """Find URLs that name an item and the list that led to it, as `?product_id=7&category_id=2`."""
    by_item: dict[tuple[str, str], list[LogUrl]] = defaultdict(list)
    for link in host.links:
        if not _LISTS.isdisjoint(names := link.parameters):
            for item in filter(_ITEM.fullmatch, names):
                by_item[link.path, item].append(link)
    for (path, item), links in by_item.items():
        pages = {link.without(_LISTS | PAGING) for link in links}
        only = frozenset(page for page in pages if not host.sample.saw(page))
        if len(pages) >= MIN_URLS and len(only) <= len(pages) / 50:
            lists = {name for link in links for name in link.parameters} & _LISTS
            test = all_of([pattern(PATH, path), has_parameter([item]), has_parameter(lists)])
            yield Trap(test, "Detours: the same item again, for each list that leads to it", only)


def forum_jumps(host: Host) -> Iterator[Trap]:
    """Find links into a forum's thread, such as `?topic=7.msg123` for `?topic=7.0`."""
    jumps = {link: found for link in host.links if (found := _JUMP.match(link.query))}
    pages = {f"{link.address}?{re.split('[.;]', link.query)[0]}.0" for link in jumps}
    only = frozenset(page for page in pages if not host.sample.saw(page))
    if len(jumps) >= MIN_URLS and not is_costly(
        len(only), len(pages), len(host.links) - len(jumps)
    ):
        marks = either(escaped(found[1]) for found in jumps.values())
        why = "Detours: a forum's pages again, at one post or in another order"
        yield Trap(regex(rf"\?(topic|board)=[\d.]+{marks}"), why, only)
