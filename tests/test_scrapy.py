import json
import re
import subprocess
import sys

import pytest

import wildfilter
from tests.support.data import ROOT
from tests.support.site import SCOPES

pytest.importorskip("scrapy", reason="needs the extra 'scrapy'")
ADDON = {"ADDONS": {"wildfilter.scrapy.Addon": 100}}


def crawl(site, settings, extractor="LinkExtractor(deny_extensions=[])", more=(), start="/"):
    plan = {"start": [site.url + start], "settings": settings, "extractor": extractor, "more": more}
    command = [sys.executable, "-P", ROOT / "tests/support/spider.py", json.dumps(plan)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    return json.loads(result.stdout or "{}"), result.stderr


@pytest.mark.parametrize("expression", SCOPES[:2])
def test_the_add_on_fetches_what_matches_accepts(site, expression):
    crawl(site, ADDON | {"WILDFILTER": expression})
    assert site.fetched == site.accepted_by(wildfilter.parse(expression)) != set()


@pytest.mark.parametrize("expression", SCOPES)
def test_the_link_extractor_fetches_what_matches_accepts(site, expression):
    scope = wildfilter.parse(expression)
    crawl(site, {}, scope.dumps("scrapy"))
    assert ("/" in site.requested, site.fetched) == (True, site.accepted_by(scope))


def test_redirects_the_opt_out_robots_stats_and_log(site, write):
    rules = write("regex-urlfilter.txt", "+/to/\n-\\.pdf$\n+/docs/a")
    more = [["/to/secret", {}], ["/excepted", {"dont_wildfilter": True}]]
    stats, log = crawl(site, ADDON | {"WILDFILTER_FILE": rules, "ROBOTSTXT_OBEY": True}, more=more)
    assert set(site.requested) == {"/", "/robots.txt", "/docs/a.html", "/to/secret", "/excepted"}
    assert (stats[r"wildfilter/rejected/line 2 (-\.pdf$)"], stats["wildfilter/accepted"]) == (1, 2)
    assert re.search(r"DEBUG: Filtered <GET \S+/e.pdf>: Rejected by line 2", log)


def test_a_start_url_cannot_redirect_out_of_scope(site):
    crawl(site, ADDON | {"WILDFILTER": "*/docs/*"}, start="/to/secret")
    assert site.requested == ["/to/secret"]


def test_a_broken_filter_stops_the_crawl(site):
    _, log = crawl(site, ADDON | {"WILDFILTER": "*a* *b*"})
    assert (site.requested, "expected 'and' or 'or'" in log) == ([], True)
