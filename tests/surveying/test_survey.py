import json
import re
from hashlib import md5
from itertools import combinations, filterfalse, product

import pytest

import wildfilter
from wildfilter.api.surveying import survey
from wildfilter.surveying import sample
from wildfilter.surveying.nodes import either

SITE = "https://example.com"
PAGES = [f"/stories/about-{n}/" for n in range(40)]
MONTHS = [(year, month) for year in range(1960, 2090) for month in range(1, 13)]
PAST = [(year, month) for year, month in MONTHS if year < 2020]
COLOURS = ["Red", "Blue", "Green", "Oak", "Pine", "Small", "Large"]


def token(number):
    return md5(str(number).encode()).hexdigest()


def on_site(paths):
    return [SITE + path for path in paths]


TRAPS = {
    "session": [f"{page}?PHPSESSID={token(n)}" for page in PAGES for n in range(3)],
    "unknown session": [f"{page}?visit={token(n)}" for page in PAGES for n in range(3)],
    "path session": [f"{page};jsessionid={token(n)}" for page in PAGES for n in range(3)],
    "tracking": [f"{page}?utm_source=mail" for page in PAGES],
    "sort": [f"{page}?order={key}" for page in PAGES for key in ("price.asc", "name.desc")],
    "facets": [f"{PAGES[0]}?q={'/'.join(c)}" for n in (1, 2) for c in combinations(COLOURS, n)],
    "revisions": [f"{page}?version={n}" for page in PAGES for n in range(1, 5)],
    "actions": [f"{page}?action={deed}" for page in PAGES for deed in ("edit", "history")],
    "other actions": [f"{x}?action={y}" for x in PAGES for y in ("edit", "diff", "LikePages")],
    "layouts": [f"{page}?mode={layout}" for page in PAGES for layout in ("grid", "list")],
    "listing": [f"{page}?C={key}&O={way}" for page in PAGES for key in "NMSD" for way in "AD"],
    "wiki tools": [f"/wiki/Special:WhatLinksHere/Page_{n}" for n in range(20)],
    "print": [f"{page}print/" for page in PAGES],
    "print view": [f"{page}?tmpl=component&print=1&layout=default&page=" for page in PAGES],
    "feeds": [f"{page}?format=feed&type={kind}" for page in PAGES for kind in ("rss", "atom")],
    "wiki tabs": [f"{page}{tab}" for page in PAGES for tab in ("edit", "history", "info")],
    "routed login": [f"/index.php?p=Login&return_url={token(n)}" for n in range(20)],
    "media manager": [f"{PAGES[0]}?do=media&tab_files=files&image={n}.png" for n in range(20)],
    "captcha": [f"/captcha.php?v={n}" for n in range(20)],
    "oembed": [f"/wp-json/oembed/1.0/embed?url={page}" for page in PAGES],
    "wish list": [f"/wishlist?add={n}" for n in range(20)],
    "login": [f"/login?next={page}" for page in PAGES],
    "search": [f"/search?q=word{n}" for n in range(30)],
    "loop": [f"{'/stories' * n}/about-{k}/" for n in range(3, 8) for k in range(5)],
    "calendar": [f"/calendar/{year}/{month}" for year, month in MONTHS],
    "far dates": [f"/archive/{year}/{month:02}/" for year, month in MONTHS if year != 2015],
    "query calendar": [f"/calendar.php?year={year}&month={month}" for year, month in MONTHS],
}
CONTENT = {
    "dated articles": [f"/{year}/{month:02}/05/some-story" for year, month in PAST],
    "an archive": [f"/issues/{year}/{month:02}/" for year, month in PAST],
    "a daily strip": [f"/strip?date={year}-{month:02}-01" for year, month in PAST],
    "advent": [f"/calendar/{y}/12/{day:02}" for y in (2018, 2019) for day in range(1, 25)],
    "events": [f"/calendar?date={y}-{m:02}-01&event={y}{m}" for y, m in PAST],
    "ids": [f"/view?{name}={token(n)}" for name in ("id", "sid", "s") for n in range(50)],
    "numbers": [f"/?{name}={n}" for name in ("p", "page", "order", "s") for n in range(50)],
    "drupal": ["/", *(f"/?q=node/{n}" for n in range(50))],
    "tabs": [f"{page}?view={tab}" for page in PAGES for tab in ("history", "photos")],
    "languages": [f"{page}?lang={code}" for page in PAGES for code in ("de", "fr")],
    "editions": [f"/issue?edit={n}&page={page}" for n in range(20) for page in (1, 2)],
    "a gallery": [f"/index.php?do=media&image={n}" for n in range(20)],
    "histories": [f"{page}history" for page in PAGES],
    "a register": [f"/{name}?id={n}" for name in ("register", "share") for n in range(20)],
    "about captchas": [f"/?{name}=captcha&page={n}" for name in ("tag", "p") for n in range(20)],
    "second pages": [f"{page}?page=1" for page in PAGES],
    "items of lists": [f"/show?item_id={n}&cat_id={k}" for n in range(20) for k in (1, 2)],
    "only posts": [f"/index.php?topic={n}.msg{n}1" for n in range(20)],
    "only for print": [f"/show?id={n}&print=1" for n in range(20)],
    "fact sheets": [f"/index.php?action=info&id={n}" for n in range(20)],
    "numbered posts": ["/blog/", *(f"/blog/post-{n}" for n in range(20))],
    "algorithms": ["/algo", *(f"/algo/sort/kind{n}" for n in range(20))],
    "empty filters": [f"{x}?filter=&search=&page={n}" for x in PAGES[:2] for n in range(2, 20)],
    "makefiles": [f"/{'/'.join(str(n))}/{x}" for n in range(0, 1500, 9) for x in ("", "Makefile")],
    "two kinds of sheet": [f"/?action={x}&id={n}" for x in ("info", "report") for n in range(20)],
    "records": [f"/report?search_topic=id&search_value={n}" for n in range(20)],
    "a list that is always filtered": [f"/cars?color=shade{n}" for n in range(20)],
    "releases": [f"{page}?version={n}" for page in PAGES for n in (7, 8)],
    "named tabs": [f"{page}?activeTab={tab}" for page in PAGES for tab in ("care", "sizes")],
    "job postings": [f"/posting?id={n}" for n in range(20)],
    "destinations": ["/hotels", *(f"/hotels?destination=town{n}" for n in range(20))],
    "verses": ["/read", *(f"/read?b={b}&c={c}&v={v}" for b, c, v in product(range(6), repeat=3))],
    "days": [f"/{year}/01/01/01/story" for year in range(1990, 2020)],
}


@pytest.mark.parametrize("kind", TRAPS)
def test_a_trap_is_blocked_and_the_pages_stay(kind):
    pages, traps = on_site([*PAGES, "/archive/2015/03/some-story"]), on_site(TRAPS[kind])
    found = survey(pages + traps + traps)
    assert [*filter(found.filter.matches, pages + traps)] == pages
    assert sum(each.count for each in found.suggestions) == found.blocked == 2 * len(traps)


@pytest.mark.parametrize("kind", CONTENT)
def test_content_gets_no_rule(kind):
    assert survey(on_site(PAGES + CONTENT[kind])).text == "*\n"


def test_facets_of_any_name_are_blocked_only_in_combination():
    choices = product(*(["", f"{name}=1", f"{name}=2"] for name in ("wood", "legs", "top", "age")))
    urls = on_site(f"/tables?{'&'.join(filter(None, each))}".rstrip("?") for each in choices)
    scope = survey(urls).filter
    assert [*filter(scope.matches, urls)] == [url for url in urls if "&" not in url]


@pytest.mark.parametrize(
    ("page", "repeats"),
    [
        ("/show?product_id={}", ["/show?path=1_2&product_id={}", "/show?product_id={}&tag=oak"]),
        ("/?route=shop/item&product_id={}", ["/?route=shop/item&path=1_2&product_id={}"]),
        ("/forum?topic={}.0", ["/forum?topic={}.msg5", "/forum?topic={}.0;prev_next=next"]),
        ("/wiki/P{}", ["/w/index.php?title=P{}&printable=yes"]),
        ("/wiki/P{}", ["/index.php?title=P{}&action=history"]),
    ],
)
def test_a_page_in_another_spelling_is_blocked(page, repeats):
    pages = on_site(page.format(n) for n in range(20))
    urls = pages + on_site(each.format(n) for each in repeats for n in range(20))
    found = survey(urls)
    assert [*filter(found.filter.matches, urls)] == pages
    assert "seen only" not in found.suggestions[0].why


def test_a_repositorys_commits_stay_but_not_its_files_at_each_commit():
    files = on_site(f"/repo/tree/{n}.c" for n in range(9))
    commits = on_site(["/repo/commit/", *(f"/repo/commit/?id={token(n)}" for n in range(9))])
    urls = files + commits + [f"{file}?id={token(n)}" for file in files for n in range(9)]
    assert [*filter(survey(urls).filter.matches, urls)] == files + commits


def test_a_commit_named_in_the_path_stays():
    pages = on_site(["/r/src/branch/main/a.c", *(f"/r/commit/{n:040x}" for n in range(20))])
    old = on_site(f"/r/src/commit/{n:040x}/a.c" for n in range(20))
    assert [*filter(survey(pages + old).filter.matches, pages + old)] == pages


def test_wordpress_short_links_are_known_unless_a_status_says_otherwise():
    short = on_site(f"/?p={n}" for n in range(100, 140))
    urls = on_site(PAGES + TRAPS["oembed"]) + short
    assert not any(map(survey(urls).filter.matches, short))
    assert all(map(survey((url, 200) for url in urls).filter.matches, short))


@pytest.mark.parametrize(
    ("regexes", "joined"),
    [
        (["/ios-app:", "/android-app:"], "/(android|ios)-app:"),
        ([r"a\.html", r"ab\.html"], r"(a|ab)\.html"),
        ([r"-\d\d?", r"-\d\d?-\d"], r"-\d\d?(-\d)?"),
        ([r"x\d", r"x\d+"], r"x(\d|\d+)"),
    ],
)
def test_what_alternatives_share_is_written_once(regexes, joined):
    assert either(regexes) == joined


def test_an_action_is_blocked_by_its_name_and_value():
    [rule] = survey(on_site(PAGES + TRAPS["actions"])).suggestions
    assert rule.expression == "site:example.com and query has action=edit,action=history"


def test_an_ending_is_blocked_only_in_the_folder_that_showed_it():
    scope = survey(on_site(PAGES + TRAPS["wiki tabs"])).filter
    assert scope.matches(f"{SITE}/town/history")


def test_the_views_of_a_calendar_share_one_test():
    days = [f"/calendar/day/2019-{m:02}-{d:02}" for m in range(1, 5) for d in range(1, 29)]
    weeks = [f"/calendar/week/2019-W{week:02}" for week in range(1, 53)]
    [rule] = survey(on_site(days + weeks)).suggestions
    assert (rule.count, rule.expression.count("path:")) == (len(days + weeks), 1)


def test_the_pages_of_one_script_have_their_own_shapes():
    urls = on_site(["/index.php?id=1&view=login", "/index.php?view=login", "/index.php?p=7"])
    assert survey(urls).tables["shapes"] == [("/index.php?view=login", 2), ("/index.php", 1)]


def test_a_sort_rule_may_not_cost_a_tenth_of_the_pages():
    found = survey(on_site(PAGES[4:] + TRAPS["sort"]))
    assert not found.suggestions
    assert "4 pages were seen only with this" in found.notes[0]


def test_pages_seen_only_with_the_parameter_are_named():
    [rule] = survey(on_site(PAGES[1:] + TRAPS["session"])).suggestions
    assert f"1 page was seen only with this, such as {SITE}{PAGES[0]}" in rule.why


@pytest.mark.parametrize("kind", ["session", "path session"])
def test_a_rule_that_would_lose_the_site_is_only_a_note(kind):
    found = survey(on_site(TRAPS[kind]))
    assert not found.suggestions
    assert "40 pages were seen only with this" in found.notes[0]


@pytest.mark.parametrize("text", ["a*b", 'a") or ("', "a b", "é\\E", "a\x1b\n", "\udcff", "(a|b"])
def test_a_logs_text_stays_text(text):
    searches = on_site(f"/{text}/search?q={n}" for n in range(20))
    replies = on_site(f"/{text}?replytocom={n}" for n in range(20))
    months = on_site(f"/calendar/{text}/2019/{m}/{d}" for m in range(1, 9) for d in range(1, 9))
    scope = survey(searches + replies + months).filter
    assert not any(map(scope.matches, searches + replies + months))
    assert all(map(scope.matches, on_site(["/axb/search?q=1", "/calendar/axb/2019/1/1"])))


def test_a_long_rule_is_one_line_that_matches_what_was_counted():
    hosts = [f"shop-number-{n}.example.com" for n in range(9)] + ["xn--bcher-kva.example", "[::1]"]
    paths = ["/search", "/a-long-name-for-a-folder/site-search", "/a,/search", "/or/and/search"]
    urls = [f"https://{host}{path}?q={n}" for host in hosts for path in paths for n in range(9)]
    [rule] = survey(urls).suggestions
    assert "\n" not in rule.expression
    assert rule.count == sum(map(wildfilter.parse(rule.expression).matches, urls)) == len(urls)


def test_a_subdomain_without_the_trap_is_left_alone():
    other = "https://shop.example.com/search?q=1"
    assert survey([*on_site(TRAPS["search"]), other]).filter.matches(other)


def test_a_long_log_gives_estimates(monkeypatch):
    monkeypatch.setattr(sample, "MAX_URLS", 2000)
    urls = on_site(f"/{n}{query}" for n in range(10_000) for query in ("", f"?sid={token(n % 9)}"))
    found = survey(iter(urls))
    assert (found.total, found.is_estimate) == (20_000, True)
    assert [each.count for each in found.suggestions] == [pytest.approx(10_000, rel=0.1)]
    assert found == survey(urls)


def test_parameters_with_one_stem_become_one_pattern():
    names = ["filter_wood", "filter_size", "filter_age"]
    filtered = [f"{page}?{name}=a" for page in PAGES for name in names]
    [rule] = survey(on_site(PAGES + filtered)).suggestions
    assert rule.expression == "site:example.com and query has filter*"
    [rule] = survey(on_site([*PAGES, *filtered, "/shop?filtered=7"])).suggestions
    assert "*" not in rule.expression


def test_what_no_rule_explains_is_counted_by_family():
    found = survey(on_site(PAGES + TRAPS["search"]))
    assert found.tables["unexplained"] == [("example.com/stories/*/", 40)]


def test_a_family_keeps_its_common_segments_and_shows_its_fate():
    pages = on_site(f"/wiki.example_project/Page{n}?tab=a" for n in range(99))
    found = survey([*pages, *((url, 302) for url in on_site(["/go/a", "/go/b", "/go/c"]))])
    assert found.tables["unexplained"] == [
        ("example.com/wiki.example_project/*?tab", 99),
        ("example.com/go/* (302)", 3),
    ]


@pytest.mark.parametrize(
    ("crawl", "least"),
    [
        ("crawls/blog.txt.gz", 1),
        ("crawls/newspaper.txt.gz", 1),
        ("crawls/school.txt.gz", None),
        ("crawls/shop.txt.gz", 0.994),
        ("crawls/university.txt.gz", 0.997),
        ("crawls-with-status/catalogue.tsv.gz", 0.99),
        ("crawls-with-status/events.tsv.gz", 0.99),
        ("crawls-with-status/manual.tsv.gz", 0.99),
    ],
)
def test_a_real_crawl(corpus, crawl, least):
    path = corpus / crawl
    every = map(json.loads, path.with_name("labels.jsonl").read_text().splitlines())
    [labels] = [each for each in every if each["file"] == path.name]
    urls = list(wildfilter.read_urls(path))
    traps, content = (
        {url for each in labels[kind] for url in filter(re.compile(each["regex"]).search, urls)}
        for kind in ("traps", "content")
    )
    found = survey(wildfilter.read_urls(path))
    blocked = set(filterfalse(found.filter.matches, urls))
    # The manual's labels take /wiki/favicon.ico, which was not found, for a page.
    assert blocked & content <= {"https://qb64.com/wiki/favicon.ico"}
    assert len(found.suggestions) <= (12 if traps else 0)
    assert len(blocked & traps) >= (least or 0) * len(traps)
    for each in found.suggestions:
        assert each.count == sum(map(wildfilter.parse(each.expression).matches, urls))


def test_links_from_all_over_the_web_get_no_rule(corpus_urls):
    assert not survey(corpus_urls).suggestions
