"""Detects parameters that multiply a page: sessions, tracking, sorting, facets and actions.

A name or value that common software uses makes a parameter a suspect. The log then has to show
that its URLs repeat pages.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from urllib.parse import unquote

from wildfilter.model.nodes import PATH, Node, Wild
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
    is_costly,
    is_plain,
    pattern,
    share_of,
)


def _one_of(alternatives: str) -> re.Pattern[str]:
    return re.compile("|".join(alternatives.split()), re.IGNORECASE)


_SESSION = _one_of(
    r".*sess(ion)?[_-]?(id|key|token) sess(ion)? s sid oscsid zenid cftoken .*csrf.*"
)
_TOKEN = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?:[\w.!-]*[A-Za-z\d]{16}[\w.!-]*|[\da-fA-F-]{36})")
_TRACKING = _one_of(r"utm_\w+ fbclid gclid msclkid mc_[ce]id _ga")
_SORT = _one_of(
    r"(\w+[_-])?(sort(ing)?|order[_-]?by)([_-]?(by|order|dir|direction|field|key|type))?"
)
_MAYBE_SORT = _one_of("order dir direction orderway product_list_(order|dir) so c o")
_ORDERING = _one_of(
    r"(.*[\W_])?(asc|desc|name|title|price|date|position|newest|rating|popularity)(ending)?([\W_].*)?"
    r" [NMSD];O=[AD]"
)
_SORT_LETTER = _one_of("sk sd")  # phpBB's key and direction
_APACHE_ORDERS = frozenset("NMSDA")  # of a directory listing
_REVISION = _one_of(r"\w*version\w{0,2} rev revision")
_PAGE_SIZE = _one_of(r"(product_list_)?limit (items_?|results_?)?per_?page page_?size")
_LAYOUT = _one_of("view mode display layout product_list_mode view_?mode")
_CURRENCY = _one_of("submitcurrency id_currency currency setcurrency")
_FACET = _one_of(
    r"filters?([_\[%].*)? facets?.* fq f(\[|%5b).* query_type_.* (min|max)_?price price"
)
_ATTRIBUTE = _one_of("colou?r size brand manufacturer material rating style availability")
_ACTION_NAMES = _one_of(
    "replytocom like_comment showcomment add[_-]?to[_-]?(cart|wishlist|compare) remove_item"
    " redirect_to returnto(query)? oldid _wpnonce"
)
_PRINT = _one_of("print(able|page|view|er_friendly)?")
_SWITCH = _one_of(f"{_PRINT.pattern} edit ical outlook-ical share shared")
_SWITCHED_ON = _one_of(
    "-?1 true yes on print email facebook twitter x google.* linkedin pinterest reddit tumblr"
    " pocket telegram .*whatsapp skype mastodon bluesky threads stumbleupon digg custom.*"
)
_ACTION_PARAMETERS = _one_of(
    "action do act a mode view task op func veaction format output feed tmpl layout"
)
_ACTION_VALUES = _one_of(
    "edit diff revisions backlink log(in|out|on) resendpwd print(able|page|view)? reply unwatch"
    " purge add_?to_?cart buy_now blame sendfriend"
)
#: The next two count only on pages that are also seen plain, or with one of the actions above.
_EXPORT = _one_of("raw txt export_.* feed rss2? atom ical")
#: After any name but `action` or `do`, these could be a part of the page.
_MAYBE_ACTION_VALUES = _one_of(
    "history index recent media register info delete watch quote share email"
)
#: DokuWiki opens its media manager on every page, for every file and in every tab.
_MEDIA_ARGUMENTS = frozenset(["ns", "image", "tab_files", "tab_details"])
_PATH_SESSION = re.compile(r";(?:jsessionid|phpsessid|sessionid|sid)=(?=[^/;]{8})", re.IGNORECASE)
_REASONS = {
    "session": "Session ids: the same pages come back under new tokens",
    "tracking": "Tracking parameters: they tell where a link stood, and leave the page as it is",
    "view": "Sort orders, views and currencies: the same items, shown in another way",
    "revision": "Old revisions of pages whose current text is in the log",
    "facet": "Facets: each combination of filters is another URL for the same list",
    # Unlike an action, it has the whole text, and may be the crawl's only copy of that.
    "print": "Print views: the same text, laid out for paper",
    "action": "Action links, such as reply, share, edit or export: no page of their own",
}


@dataclass(frozen=True, slots=True)
class _Suspect:
    kind: str
    name: str
    links: list[LogUrl]
    values: tuple[str, ...] = ()  # if only these are suspect


def parameter_traps(host: Host) -> Iterator[Trap]:
    uses: dict[str, list[tuple[LogUrl, str]]] = defaultdict(list)
    for link in host.links:
        for name, value in link.parameters.items():
            uses[name].append((link, value))
    uses = {name: each for name, each in uses.items() if is_plain(name)}
    suspects = [
        _Suspect(kind, name, [link for link, _ in each])
        for name, each in uses.items()
        if (kind := _kind(host, name, each))
    ]
    names = {suspect.name for suspect in suspects}
    suspects += _attributes(uses, names)
    suspects += _actions(host, uses, names)
    pages = _Pages(host, suspects)
    for kind, why in _REASONS.items():
        if confirmed := [each for each in suspects if each.kind == kind and pages.confirms(each)]:
            links = {link for each in confirmed for link in each.links}
            only = pages.unseen(links)
            if len(links) >= MIN_URLS:
                costs = kind != "action" and is_costly(pages.lost(links), len(links), pages.count)
                yield Trap(_test(confirmed), why, only, costs)
    yield from _path_sessions(host)


class _Pages:
    """The page behind each URL, which is the URL without its suspect parameters."""

    def __init__(self, host: Host, suspects: list[_Suspect]) -> None:
        names: dict[LogUrl, set[str]] = defaultdict(set)
        for suspect in suspects:
            for link in suspect.links:
                names[link].add(suspect.name)
                if link.parameters.get("do") == "media":
                    names[link] |= _MEDIA_ARGUMENTS
        self._page = {link: link.without(each) for link, each in names.items()}
        self._names = names
        self._host = host
        self.count = len({self._page.get(link, link.url) for link in host.links})

    def unseen(self, links: set[LogUrl]) -> frozenset[str]:
        return frozenset(
            self._page[link] for link in links if not _is_seen(self._host, link, self._names[link])
        )

    def lost(self, links: set[LogUrl]) -> int:
        """Count the pages lost by blocking these links. A list's first page leads to the rest."""
        ignored = {link: self._names[link] | PAGING for link in links}
        return len(
            {x.without(ignored[x]) for x in links if not _is_seen(self._host, x, ignored[x])}
        )

    def confirms(self, suspect: _Suspect) -> bool:
        """Check that the suspect's URLs mostly repeat other pages, if its kind needs that."""
        links = set(suspect.links)
        allowed = 0.1 if suspect.kind == "tracking" else 0.5
        return suspect.kind in ("action", "print", "session") or (
            len(self.unseen(links)) <= allowed * len(links)
        )


def _is_seen(host: Host, link: LogUrl, names: Set[str]) -> bool:
    """Check whether the log has the page without these parameters, in any usual spelling."""
    rest = {name: value for name, value in link.parameters.items() if name not in names}
    idle = {name for name, value in rest.items() if value in ("", "default", "component")}
    spellings = [link.without(names), link.without(names | idle)]
    if rest.keys() - idle == {"title"}:  # a wiki, which has a path for each title
        folder = link.address.rpartition("/")[0]
        places = (link.address, folder, f"{folder.removesuffix('/w')}/wiki")
        spellings += [f"{place}/{rest['title']}" for place in places]
    return any(map(host.sample.saw, spellings))


def _kind(host: Host, name: str, uses: list[tuple[LogUrl, str]]) -> str | None:
    values = {value for _, value in uses}

    def are_mostly(shape: re.Pattern[str]) -> bool:
        return share_of(shape.fullmatch(value) for _, value in uses) >= 0.9

    def is_seen_plain() -> bool:
        return share_of(host.sample.saw(link.without({name})) for link, _ in uses) >= 0.8

    if max(map(len, values)) < 200 and are_mostly(_TOKEN):
        # A session spans pages, whereas the key of a document belongs to one.
        pages = {link.without({name}) for link, _ in uses}
        if _SESSION.fullmatch(name):
            is_unmistakable = name.endswith(("sessid", "jsessionid", "oscsid", "zenid"))
            return "session" if len(pages) >= 5 or is_unmistakable else None
        if len(pages) >= MIN_URLS and len(uses) >= 3 * len(values) and len(values) > 1:
            return "session" if is_seen_plain() and not IDENTIFIER.fullmatch(name) else None
    if _TRACKING.fullmatch(name):
        return "tracking"
    if _ACTION_NAMES.fullmatch(name) or (_SWITCH.fullmatch(name) and are_mostly(_SWITCHED_ON)):
        return "print" if _PRINT.fullmatch(name) else "action"
    paths = {link.path for link, _ in uses}
    if len(values) <= 40 and (
        _SORT.fullmatch(name)
        or (_MAYBE_SORT.fullmatch(name) and are_mostly(_ORDERING))
        or (_SORT_LETTER.fullmatch(name) and max(map(len, values)) == 1 and "d" in values)
        or (name in ("c", "o") and "D" in values and values <= _APACHE_ORDERS)
        or (_LAYOUT.fullmatch(name) and "grid" in values and values <= {"grid", "list", "table"})
        or (_PAGE_SIZE.fullmatch(name) and len(values) > 1)
        or (_CURRENCY.fullmatch(name) and len(paths) >= 3)
        or (values == {"true", "false"} and len(paths) >= MIN_URLS and is_seen_plain())
    ):
        return "view"
    # Revisions are counted up from 1, unlike the releases of a manual or a style sheet.
    if _REVISION.fullmatch(name) and {"1", "2", "3"} <= values and len(paths) >= 3:
        return "revision" if all(map(str.isdigit, values)) and is_seen_plain() else None
    if _FACET.fullmatch(name):
        return "facet"
    if name == "q" or not IDENTIFIER.fullmatch(name):
        return "facet" if _are_combinations(values) and _is_on_plain_pages(host, uses) else None
    return None


def _is_on_plain_pages(host: Host, uses: list[tuple[LogUrl, str]]) -> bool:
    """Check that the parameter is mostly on pages seen with no query, front pages aside."""
    return (
        share_of(
            host.sample.saw(link.address) and not re.search(r"^/?$|/index\.\w+$", link.path)
            for link, _ in uses
        )
        >= 0.5
    )


def _are_combinations(values: set[str]) -> bool:
    """Check whether the values combine a few choices, as `Color-Red/Size-M` does."""
    if len(values) < 20:
        return False
    choices = [re.split(r"[/,|]", unquote(value)) for value in values]
    distinct = {choice for each in choices for choice in each}
    alone = {each[0] for each in choices if len(each) == 1}
    # A path or a pair of coordinates is no combination: its later parts never stand alone.
    later = (each[-1] in alone for each in choices if len(each) > 1)
    return len(values) >= 1.5 * len(distinct) and share_of(later) >= 0.3


def _attributes(uses: dict[str, list[tuple[LogUrl, str]]], names: set[str]) -> list[_Suspect]:
    """Find attributes used with other filters. Alone, `?brand=acme` may be a page of its own."""
    attributes = [name for name in uses if _ATTRIBUTE.fullmatch(name) and name not in names]
    filters = names.union(attributes)
    found = []
    for name in attributes:
        links = [link for link, _ in uses[name]]
        if share_of(len(link.parameters.keys() & filters) > 1 for link in links) >= 0.5:
            found.append(_Suspect("facet", name, links))
    return found


def _actions(
    host: Host, uses: dict[str, list[tuple[LogUrl, str]]], names: set[str]
) -> list[_Suspect]:
    """Find values such as `action=edit`. Seen on one page only, a value may name an article."""
    by_value: dict[str, dict[str, list[LogUrl]]] = defaultdict(lambda: defaultdict(list))
    for name in uses:
        if _ACTION_PARAMETERS.fullmatch(name) and name not in names:
            for link, value in uses[name]:
                by_value[name][value].append(link)
    ignored = names.union(by_value)
    acted_on: set[str] = set()
    for groups in by_value.values():
        for value in filter(_ACTION_VALUES.fullmatch, groups):
            for link in groups[value]:
                acted_on |= {link.without(ignored), link.address}

    def is_action(name: str, value: str, links: list[LogUrl]) -> bool:
        pages = {link.without(ignored) for link in links}
        if len(pages) < 3 or not is_plain(value):
            return False
        if _ACTION_VALUES.fullmatch(value):
            return True
        if (name, value) == ("do", "media") and any("tab_files" in x.parameters for x in links):
            return True
        may_be_action = name in ("action", "do") and _MAYBE_ACTION_VALUES.fullmatch(value)
        repeats = (
            link.without(ignored) in acted_on
            or _is_seen(host, link, {name, *names, "type", "feed"})
            for link in links
        )
        return bool(may_be_action or _EXPORT.fullmatch(value)) and share_of(repeats) >= 0.8

    found = []
    for name, groups in by_value.items():
        actions = (value for value, links in groups.items() if is_action(name, value, links))
        kinds = grouped(actions, lambda value: "print" if _PRINT.fullmatch(value) else "action")
        for kind, values in kinds.items():
            links = [link for value in values for link in groups[value]]
            found.append(_Suspect(kind, name, links, tuple(values)))
    return found


def _test(suspects: list[_Suspect]) -> Node:
    names = [each.name for each in suspects if not each.values]
    pairs = [f"{each.name}={value}" for each in suspects for value in each.values]
    return has_parameter([*names, *pairs])


def _path_sessions(host: Host) -> Iterator[Trap]:
    """Find session ids in paths, such as `/cart;jsessionid=1A53`."""
    marks = {link: found[0] for link in host.links if (found := _PATH_SESSION.search(link.path))}
    if len(marks) < MIN_URLS:
        return
    session = re.compile(rf"{_PATH_SESSION.pattern}[^/;?#]*", re.IGNORECASE)
    pages = {session.sub("", link.url) for link in host.links}
    marked = {session.sub("", link.url) for link in marks}
    only = frozenset(page for page in marked if not host.sample.saw(page))
    test = any_distinct(
        pattern(PATH, Wild.RUN, mark, Wild.RUN) for mark in sorted({*marks.values()})
    )
    yield Trap(test, _REASONS["session"], only, is_costly(len(only), len(marks), len(pages)))
