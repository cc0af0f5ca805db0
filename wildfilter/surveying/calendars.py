"""Detects calendars, which have a page for any date, and tells them from dated articles."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date
from urllib.parse import unquote

from wildfilter.model.nodes import Node, Not, Wild, all_of
from wildfilter.surveying.evidence import Host, Link, Suspect, grouped, share_of
from wildfilter.surveying.nodes import either, escaped, is_plain, path_is, query_has, regex

_MONTH = r"(?:0?[1-9]|1[0-2])"
_DATED_VIEW = re.compile(
    rf"(.*?/)([12]\d{{3}})([/-]{_MONTH}(?:[/-][0-3]?\d)?|-W\d\d)"
    r"(/?|(?:/index)?\.(?:html?|aspx?|php|jsp))",
    re.ASCII,
)
_ARTICLE = re.compile(rf"/((?:19|20)\d\d)[/-]{_MONTH}[/-](?:\d\d?/)?(?:[^/]*[^\W\d]{{5}}|\d{{3}})")
_DATE = re.compile(
    rf"([12]\d{{3}})(?:[-/]?{_MONTH}(?:[-/]?[0-3]?\d)?(?:[T +].*)?)?"
    r"|\d\d?[-/.]\d\d?[-/.]([12]\d{3})",
    re.ASCII,
)
_DATE_NAME = re.compile(r".*(?:date|day|week|month|year).*|from|start|when|time|yr|y|ym|cal\w*")
_PART_NAME = re.compile(r".*(?:day|week|month|view|display|precision).*|mo|dy|m|d")
_CALENDAR = re.compile(r"[ck]alend|(?<![a-z])(?:cal|tribe-bar)(?![a-z])", re.IGNORECASE)
_EVENTS = re.compile(
    r"(?<![a-z])(?:events?|agenda|termine|veranstaltungen)(?![a-z])", re.IGNORECASE
)
#: What stands before a date, the shape of all but its year, and what stands after it.
_Family = tuple[str, str, str]
_FIRST_WEB_YEAR = 1991
_WHY = "A calendar: a page for date after date. Check that its entries are linked from elsewhere"
_MIN_DATES = 24
_SECONDS_A_YEAR = 31_556_952


def path_calendars(host: Host) -> Iterator[Suspect]:
    """Find paths that end in a date, grouped by the text around the date."""
    horizon = date.today().year + 1
    families: dict[_Family, dict[Link, int]] = defaultdict(dict)
    article_years: set[int] = set()
    for link in host.links:
        if found := _DATED_VIEW.fullmatch(link.path):
            prefix, year, rest, ending = found.groups()
            if not link.parameters and prefix.isprintable():
                families[prefix, re.sub(r"\d+", "N", rest), ending][link] = int(year)
        elif (found := _ARTICLE.search(link.path)) and _FIRST_WEB_YEAR <= int(found[1]) <= horizon:
            article_years.add(int(found[1]))
    named: dict[str, dict[_Family, dict[Link, int]]] = defaultdict(dict)
    for family, years in families.items():
        prefix, shape, _ = family
        if len(years) < _MIN_DATES or not _is_dense(years, prefix):
            continue
        if _CALENDAR.search(prefix) or (_EVENTS.search(prefix) and _is_full(years, shape)):
            named[re.sub(r"(?<=/)(day|week|month)/$", "", prefix)][family] = years
        elif _reaches_far_future(list(years.values()), horizon):
            first, last = (
                (min(article_years), max(article_years))
                if article_years
                else (_FIRST_WEB_YEAR, horizon)
            )
            kept = regex(f"/({_years(first, last)}){shape[0]}")
            reason = "have dated articles" if article_years else "may have content"
            why = f"A calendar that runs far into the future. The years {first} to {last}"
            test = all_of([_path_test(prefix, [family]), Not(kept)])
            yield Suspect("calendar", test, dict.fromkeys(years, ""), f"{why} {reason}, and stay")
    for folder, views in named.items():
        pages = {link: "" for years in views.values() for link in years}
        yield Suspect("calendar", _path_test(folder, views), pages, _WHY)


def _is_dense(years: dict[Link, int], prefix: str) -> bool:
    """Check for several months a year, which /item/2041/3 and an Advent calendar lack."""
    months = {re.findall(r"\d+", link.path.removeprefix(prefix))[1] for link in years}
    return len(months) >= 3 and len(years) >= 5 * len(set(years.values()))


def _is_full(years: dict[Link, int], shape: str) -> bool:
    """Check for month views, or for more day pages than real events would fill."""
    months = {re.sub(r"\d+\D*$", "", link.path) for link in years}
    return shape.count("N") == 1 or len(years) >= 15 * len(months)


def _reaches_far_future(years: list[int], horizon: int) -> bool:
    """Check whether the dates run on into future years, as no archive's do."""
    future = [year for year in years if year > horizon]
    return len(future) >= 12 and min(future) <= horizon + 2 and len(set(future)) > 1


def _years(first: int, last: int) -> str:
    decades: dict[int, list[int]] = defaultdict(list)
    for year in range(first, last + 1):
        decades[year // 10].append(year % 10)
    return "|".join(f"{decade}[{ends[0]}-{ends[-1]}]" for decade, ends in decades.items())


def _path_test(folder: str, families: Collection[_Family]) -> Node:
    """Build a pattern for the folder, and a regex that only paths ending in a date match."""
    starts = {
        escaped(prefix[prefix.rfind("/", 0, -1) :]) if len(prefix) > 1 else "//[^/]+/"
        for prefix, _, _ in families
    }
    ends = {shape.replace("N", r"\d\d?") + escaped(ending) for _, shape, ending in families}
    dated = regex(rf"{either(starts)}\d{{4}}{either(ends)}$")
    return all_of([path_is(folder, Wild.RUN), dated])


def query_calendars(host: Host) -> Iterator[Suspect]:
    """Find pages that are fetched with one date after another in their query."""
    horizon = date.today().year + 1
    for path, links in grouped((x for x in host.links if x.parameters), lambda x: x.path).items():
        if len(links) < _MIN_DATES:
            continue
        years: dict[str, dict[Link, int]] = defaultdict(dict)
        for link in links:
            for _, name, value, _ in link.parameters:
                is_date = _DATE_NAME.fullmatch(name) or re.match(r"\d{4}-\d\d", value)
                if is_date and (year := _year_of(unquote(value))):
                    years[name][link] = year
        for name, dated in years.items():
            if is_plain(name) and (trap := _query_calendar(path, name, dated, horizon)):
                yield trap


def _year_of(value: str) -> int | None:
    if found := _DATE.fullmatch(value):
        return int(found[1] or found[2])
    is_unix_time = re.fullmatch(r"[0-9]{7,8}00", value)
    return 1970 + int(value) // _SECONDS_A_YEAR if is_unix_time else None


def _query_calendar(path: str, name: str, years: dict[Link, int], horizon: int) -> Suspect | None:
    names = {each.name for link in years for each in link.parameters}
    dates = {each for each in names if _DATE_NAME.fullmatch(each) or _PART_NAME.fullmatch(each)}
    views = grouped(years, lambda link: link.page({name, *dates}))
    # A URL that shares its other parameters with few dates is an entry, as with `&event=17`.
    entries = [link for links in views.values() if len(links) < 6 for link in links]
    in_views = {link: years[link] for links in views.values() if len(links) >= 6 for link in links}
    if len(in_views) < _MIN_DATES:
        return None
    usual = {each.name for link in in_views for each in link.parameters}
    own = {each.name for link in entries for each in link.parameters} - usual
    caught = [link for link in entries if own.isdisjoint(x.name for x in link.parameters)]
    if not all(map(is_plain, own)) or len(caught) > len(in_views) / 10:
        return None
    test = all_of([path_is(path), query_has([name], years)])
    if own:
        test = all_of([test, Not(query_has(own, years))])
    pages = dict.fromkeys([*in_views, *caught], "")
    is_named = share_of(_CALENDAR.search(link.url.split("/", 3)[-1]) for link in in_views) >= 0.9
    if is_named or _EVENTS.search(path) or path.endswith("/timeline"):
        return Suspect("calendar", test, pages, _WHY)
    values = (x.value for link in in_views for x in link.parameters if x.name == name)
    are_dates = all(_DATE.fullmatch(unquote(value)) for value in values)
    if are_dates and _reaches_far_future(list(in_views.values()), horizon):
        plausible = _years(_FIRST_WEB_YEAR, horizon)
        kept = regex(rf"(?i)[?&]{escaped(name)}=(\d\d?([-/.]|%2F)\d\d?([-/.]|%2F))?({plausible})")
        why = f"A calendar that runs far into the future. The years {_FIRST_WEB_YEAR} to {horizon}"
        return Suspect("calendar", all_of([test, Not(kept)]), pages, f"{why} stay")
    return None
