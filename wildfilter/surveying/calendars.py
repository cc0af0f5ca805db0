"""Finds calendars, which have a page for any date, and tells them from dated articles."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date
from functools import partial
from urllib.parse import unquote

from wildfilter.model.nodes import Node, Not, Wild, all_of
from wildfilter.surveying.evidence import Host, Link, Suspect, grouped, share_of
from wildfilter.surveying.names import is_calendar, is_date_part, is_events, is_file
from wildfilter.surveying.nodes import (
    common_folder,
    either,
    escaped,
    is_plain,
    path_is,
    query_has,
    regex,
)

_MONTH = "(?:0?[1-9]|1[0-2])"
_DATE = rf"([12][0-9]{{3}})([/-]{_MONTH}(?:[/-][0-3]?[0-9])?|-W[0-5][0-9])"
_VIEW = re.compile(rf"(?s)(.*?/){_DATE}(/?-?|(?:/index|/-)?\.[a-z]{{3,4}})")
_ARTICLE = re.compile(rf"/((?:19|20)\d\d)[/-]{_MONTH}[/-](?:\d\d?/)?(?:[^/]*[^\W\d]{{5}}|\d{{3}})")
_VALUE = re.compile(
    rf"([12]\d{{3}})(?:[-/]?{_MONTH}(?:[-/]?[0-3]?\d)?(?:[T +].*)?)?|\d\d?[-/.]\d\d?[-/.](\d{{4}})"
)
_YEAR = r"/year/\d{4}/?$"
_MIN_DATES = 24
_PLAUSIBLE = range(1991, date.today().year + 2)  # the years from the web's first to the next
_SECONDS_A_YEAR = 31_556_952


def in_paths(host: Host) -> Iterator[Suspect]:
    """Find folders whose paths end in one date after another, in any of their views."""
    views = (found for x in host.links if not x.parameters if (found := _VIEW.fullmatch(x.path)))
    for dates in grouped(views, lambda found: _above_view(found[1])).values():
        folder = common_folder({found[1] for found in dates})
        years, paths = [int(found[2]) for found in dates], {found[0] for found in dates}
        parts = [(found[2], *re.findall(r"\d+", found[3])) for found in dates]
        # /item/2041/3 and an Advent calendar lack several months a year.
        is_dense = len({each[1] for each in parts}) >= 3 and len(dates) >= 5 * len(set(years))
        if len(dates) < _MIN_DATES or not is_dense or is_file(dates[0][0]):
            continue
        days = [each for each in parts if len(each) == 3]
        is_full = len(days) >= 15 * len({each[:2] for each in days})  # more than events would fill
        ends = (re.sub(r"\d+", r"\\d\\d?", found[3]) + escaped(found[4]) for found in dates)
        dated_ends = rf"/\d{{4}}{either(ends)}$"
        inside = (link for link in host.links if link.path.startswith(folder))
        if whole := {link.path for link in inside if re.search(_YEAR, link.url)}:
            paths, dated_ends = paths | whole, f"{dated_ends}|{_YEAR}"
        test = all_of([path_is(folder, Wild.RUN), regex(dated_ends)])
        pages = {link: "" for link in host.links if link.path in paths}
        if is_calendar(folder) or (is_events(folder) and is_full):
            yield Suspect("calendar", test, pages)
        elif _runs_on(years):
            dated = (int(found[1]) for x in host.links if (found := _ARTICLE.search(x.path)))
            yield _future(test, pages, "/", [year for year in dated if year in _PLAUSIBLE])


def _above_view(folder: str) -> str:
    """Drop the last segment of a folder, if it may name a view such as `week` or `list`."""
    above, _, last = folder[:-1].rpartition("/")
    is_view = above and last.isalpha() and not is_calendar(last) and not is_events(last)
    return f"{above}/" if is_view else folder


def in_queries(host: Host) -> Iterator[Suspect]:
    """Find pages that are fetched with one date after another in their query."""
    years: dict[tuple[str, str], dict[Link, int]] = defaultdict(dict)
    for name, uses in host.uses.items():
        for link, each in uses.items() if len(uses) >= _MIN_DATES and is_plain(name) else ():
            if year := _year_of(name, unquote(each.value)):
                years[link.path, name][link] = year
    for (path, name), dated in years.items():
        parts = {name, *(x.name for link in dated for x in link.parameters if is_date_part(x.name))}
        # A URL that shares its other parameters with few dates is an entry, as with `&event=17`.
        groups = grouped(dated, partial(Link.page, without=parts)).values()
        pages = {link: "" for links in groups if len(links) >= 6 for link in links}
        if len(pages) < _MIN_DATES:
            continue
        test = all_of([path_is(path), query_has([name], pages)])
        usual = {x.name for link in pages for x in link.parameters}
        if own := {x.name for link in dated for x in link.parameters if is_plain(x.name)} - usual:
            test = all_of([test, Not(query_has(own, dated))])
        texts = (link.url.split("/", 3)[-1] for link in pages)
        if share_of(is_calendar(text) or is_events(text) for text in texts) >= 0.9:
            yield Suspect("calendar", test, pages)
        elif _runs_on([dated[x] for x in pages if _VALUE.fullmatch(host.uses[name][x].value)]):
            yield _future(test, pages, rf"(?i)[?&;]{escaped(name)}=(\d\d?[-/.]\d\d?[-/.])?", [])


def _year_of(name: str, value: str) -> int | None:
    if not is_date_part(name) and not re.match(r"\d{4}-\d\d", value):
        return None
    if found := _VALUE.fullmatch(value):
        return int(found[1] or found[2])
    return 1970 + int(value) // _SECONDS_A_YEAR if re.fullmatch("[0-9]{7,8}00", value) else None


def _runs_on(years: list[int]) -> bool:
    """Check whether the dates run on into future years, as no archive's do."""
    future = [year for year in years if year >= _PLAUSIBLE.stop]
    return len(future) >= 12 and min(future) <= _PLAUSIBLE.stop + 1 and len(set(future)) > 1


def _future(test: Node, pages: dict[Link, str], before: str, dated: Collection[int]) -> Suspect:
    """Narrow a calendar's rule to spare the years of dated articles, or else all up to now."""
    first, last = min(dated or _PLAUSIBLE), max(dated or _PLAUSIBLE)
    decades = grouped(range(first, last + 1), lambda year: year // 10)
    kept = "|".join(f"{tens}[{ys[0] % 10}-{ys[-1] % 10}]" for tens, ys in decades.items())
    why = f"A calendar that runs far into the future. The years {first} to {last} stay"
    return Suspect("calendar", all_of([test, Not(regex(f"{before}({kept})"))]), pages, why)
