"""Made-up sites, whose names no table knows. Each is surveyed with the table, and without it."""

from hashlib import md5
from itertools import product

import pytest

from wildfilter import survey
from wildfilter.surveying import names, paths

SITE = "https://example.com"
WORDS = ["".join(each) for each in product("bdgklm", "aeiou", ["rp", "sk"])]
PAGES = ["/", *(f"/{word}/" for word in WORDS)]
LISTS = [f"/liste.php?fach={n}" for n in range(100, 112)]
BOOKS = [f"/bok/{word}/" for word in WORDS[:6]]


def token(number):
    return md5(str(number).encode()).hexdigest()


def answered(status, paths):
    return [(SITE + path, status) for path in paths]


def found(paths):
    return answered(200, paths)


CONTENT = {
    "a forum's pages": found(f"{x}&blatt={n}" for x in LISTS for n in range(2, 9)),
    "offsets": found(f"{x}&ab={n}" for x in LISTS for n in range(15, 90, 15)),
    "threads": found(
        f"{x}&faden={at * 7 + n + 301}&page={page}"
        for at, x in enumerate(LISTS)
        for n, page in product(range(4), range(2, 7))
    ),
    "an album's photos": found(f"{x}&bild={token((x, n))}" for x in LISTS for n in range(9)),
    "translations": found(f"{x}?sprak={code}" for x in PAGES for code in ("de", "fr", "pt-BR")),
    "an index": found(f"{x}&bokstav={letter}" for x in LISTS for letter in "abcdefghijkl"),
    "yearly archives": found(f"{x}&aar={year}" for x in LISTS for year in range(2009, 2019)),
    "reviews": found(f"{page}omtaler" for page in PAGES),
    "picture sizes": found(f"/{x}.jpg{q}" for x in WORDS for q in ("", "?b=stor", "?b=liten")),
    "thumbnails": found(y for x in WORDS for y in (f"/{x}.jpg", f"/liten.php?kilde=/{x}.jpg")),
    "fixed versions": found(f"/js/{word}.js?v=1.{n}" for n, word in enumerate(WORDS)),
    "articles named by time": found(f"/sak?nr={1_400_000_000 + n * 400_017}" for n in range(50)),
    "releases of a manual": found(f"/v{n}/{word}.html" for n in range(6) for word in WORDS),
    "pages of an app": found(f"/#!/{word}" for word in WORDS),
    "some dead links": answered(404, (f"/{word}x/" for word in WORDS)),
    "a busy server": answered(429, (f"/sak/{n}" for n in range(50))),
    "redirected files": answered(302, (f"/fil/{n}.zip" for n in range(50))),
    "named languages": found(f"{x}?sprak={name}" for x in PAGES for name in ("deu", "french")),
    "dotted releases": found(f"{x}?utgave={n}" for x in PAGES for n in ("7.1", "7.2", "8.0")),
    "pictures by number": found(f"/bilde.jpg?nr={n}" for n in range(200)),
}
TRAPS = {
    "sorted lists": found(f"{x}&rekke={key}" for x in LISTS for key in ("pris", "navn", "dato")),
    "a key and its direction": found(
        f"{x}&etter={key}&vei={way}" for x in LISTS for key in ("pris", "navn") for way in "un"
    ),
    "semicolons": found(
        f"{page}?K={key};R={way}" for page in PAGES for key in "NM" for way in "AD"
    ),
    "a wiki's tools": found(f"{x}?gjer={deed}" for x in PAGES for deed in ("endre", "logg")),
    "a switch": found(f"{page}?utskrift=1" for page in PAGES),
    "a shop's brands": found(f"{x}&merke={n}" for x in LISTS for n in (17, 40, 123)),
    "sessions": found(f"{page}?besok={token(n)}" for page in PAGES for n in range(3)),
    "commits": found(f"{page}?ved={token(n)[:10]}" for page in PAGES for n in range(5)),
    "cache busters": found(f"/js/{x}.js?t={1_700_000_000 + n}" for x in "ab" for n in range(40)),
    "bare cache busters": found(f"/js/a.js?{n * 7919}" for n in range(40)),
    "random numbers": found(f"/teller.gif?z=0.{n * 7919 + 1000}" for n in range(40)),
    "empty queries": found(f"{page}?" for page in PAGES),
    "a way back": found(f"/inn.php?tilbake={page.replace('/', '%2F')}" for page in PAGES),
    "sharing": found(f"/del?lenke={SITE}{page}" for page in PAGES),
    "short links": answered(301, (f"/n/{n}" for n in range(40))),
    "short queries": answered(301, (f"/?nr={n}" for n in range(40))),
    "the newest post": answered(303, (f"{page}siste" for page in PAGES[1:])),
    "forms for members": answered(403, (f"{page}endre" for page in PAGES[1:])),
    "a relative link": answered(404, (f"{page}stil.css" for page in PAGES[1:])),
    "a relative menu": answered(404, (f"{book}{x}.html" for book in BOOKS for x in WORDS[:9])),
    "a dead folder": answered(410, (f"/gammel/{word}" for word in WORDS)),
    "twins": [(f"http://example.com{page}", 200) for page in PAGES],
}
BASE = found(PAGES + LISTS + [f"{book}{n}.html" for book in BOOKS for n in range(3)])

SLASHLESS = answered(301, (page[:-1] for page in sorted(PAGES[1:], key=token)))


@pytest.fixture(autouse=True, params=["with names", "without names"])
def table(request, monkeypatch):
    if request.param == "without names":
        monkeypatch.setattr(names, "KNOWN", {})
        monkeypatch.setattr(paths, "SHAPES", [])


def accepted(log):
    scope = survey(log).filter
    return [url for url, _ in log if scope.matches(url)]


@pytest.mark.parametrize("kind", TRAPS)
def test_a_trap_is_found_by_evidence_alone(kind):
    assert accepted(BASE + TRAPS[kind]) == [url for url, _ in BASE]


@pytest.mark.parametrize("kind", CONTENT)
def test_content_that_looks_like_a_trap_gets_no_rule(kind):
    assert survey(BASE + CONTENT[kind]).text == "*\n"


def test_a_calendar_without_a_name_keeps_the_past():
    months = found(f"/plan?nar={y}-{m:02}" for y in range(2010, 2090) for m in (1, 5, 9))
    scope = survey(BASE + months).filter
    assert scope.matches(f"{SITE}/plan?nar=2019-05")
    assert not scope.matches(f"{SITE}/plan?nar=2089-05")


@pytest.mark.parametrize("arranged", [reversed, sorted])
def test_redirects_that_may_be_the_way_to_their_pages_get_only_a_note(arranged):
    result = survey(arranged(BASE + SLASHLESS))
    assert not result.suggestions
    assert ["better normalised" in note for note in result.notes] == [True]


def test_of_redirects_to_twins_only_one_that_came_before_its_page_stays():
    first, *others = SLASHLESS
    assert accepted([first, *BASE, *others]) == [url for url, _ in [first, *BASE]]


def test_a_relative_link_is_told_from_a_tab_by_folders_that_are_no_pages():
    pages = BASE + found(["/Hjelp"])
    tabs = found(f"{page}Hjelp" for page in PAGES[1:])
    strays = found(f"{folder}Hjelp" for folder in ["/bok/", *BOOKS])
    assert not survey(pages + tabs).suggestions
    assert accepted(pages + tabs + strays) == [url for url, _ in pages]


def test_a_calendars_views_of_any_name_share_one_rule():
    views = [f"/plan/{view}/{{}}-{{:02}}" for view in ("liste", "ruter")]
    months = found(x.format(y, m) for x in views for y in range(2010, 2090) for m in range(1, 13))
    [rule] = survey(BASE + months).suggestions
    assert rule.expression.startswith("site:example.com and path:/plan/* and re:")


def test_revisions_are_blocked_in_the_view_that_repeats_pages():
    diffs = found(f"/diff{page}?ved={token(n)}" for page in PAGES for n in range(3))
    pages = BASE + diffs + found([f"/commit?ved={token(0)}", *(f"/tre{page}" for page in PAGES)])
    old = found(f"/tre{page}?ved={token(n)}" for page in PAGES for n in range(3))
    assert accepted(pages + old) == [url for url, _ in pages]


@pytest.mark.parametrize(
    ("trap", "rule"),
    [("a wiki's tools", "query has gjer"), ("short links", r're:"/n/\d+$"')],
)
def test_a_rule_is_short(trap, rule):
    assert [x.expression for x in survey(BASE + TRAPS[trap]).suggestions] == [
        f"site:example.com and {rule}"
    ]


def test_the_few_pages_among_redirects_are_spared():
    pages = BASE + found(["/n/100", "/n/101"])
    assert accepted(pages + TRAPS["short links"]) == [url for url, _ in pages]


def test_one_success_outweighs_an_error():
    dead = TRAPS["a dead folder"]
    assert not survey(BASE + dead + [(url, 200) for url, _ in dead]).suggestions


def test_of_two_whole_copies_of_a_site_one_stays():
    copy = [(url.replace("//", "//www."), status) for url, status in BASE]
    assert accepted(BASE + copy) == [url for url, _ in copy]


def test_twins_get_only_a_note_if_each_spelling_has_a_page_of_its_own():
    found = survey([*BASE, *TRAPS["twins"], ("http://example.com/only", 200)])
    assert not found.suggestions
    assert "better normalised" in found.notes[0]
    assert "1 page was seen only with this" in found.notes[0]
