import json
import os
import re
import subprocess
import sys

import pytest

import wildfilter
from tests.support.data import ROOT
from tests.support.site import SCOPES

pytest.importorskip("scrapy", reason="needs the extra 'scrapy'")
ADDON = {"ADDONS": {"wildfilter.scrapy.Addon": 100}}
DOCS = ADDON | {"WILDFILTER": "*/docs/*"}
EVERY_LINK = "LinkExtractor(deny_extensions=[])"


@pytest.fixture(scope="module")
def spiders():
    command = [sys.executable, "-P", ROOT / "tests/support/spider.py"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as process:
        yield process


@pytest.fixture
def crawl(spiders, site):
    """Crawls the site with real Scrapy, and gives the stats and the log."""

    def run_spider(settings, extractor=EVERY_LINK, more=(), start="/", **rest):
        plan = {"settings": settings, "extractor": extractor, "more": more, **rest}
        plan |= {"start": [site.url + start], "folder": os.getcwd()}
        print(json.dumps(plan), file=spiders.stdin, flush=True)
        return json.loads(spiders.stdout.readline())

    return run_spider


def warnings_in(log):
    return re.findall(r"\[wildfilter.scrapy\] WARNING: (.*)", log)


@pytest.mark.parametrize("expression", SCOPES[:2])
def test_the_add_on_fetches_what_matches_accepts(crawl, site, expression):
    crawl(ADDON | {"WILDFILTER": expression})
    assert site.fetched == site.accepted_by(wildfilter.parse(expression)) != set()


@pytest.mark.parametrize("expression", SCOPES)
def test_the_link_extractor_fetches_what_matches_accepts(crawl, site, expression):
    scope = wildfilter.parse(expression)
    crawl({}, scope.dumps("scrapy"))
    assert ("/" in site.requested, site.fetched) == (True, site.accepted_by(scope))


def test_redirects_the_opt_out_robots_stats_and_log(crawl, site, write):
    rules = write("regex-urlfilter.txt", "+/to/\n-\\.pdf$\n+/docs/a")
    more = [["/to/secret", {}], ["/excepted", {"dont_wildfilter": True}]]
    stats, log = crawl(ADDON | {"WILDFILTER_FILE": rules, "ROBOTSTXT_OBEY": True}, more=more)
    assert set(site.requested) == {"/", "/robots.txt", "/docs/a.html", "/to/secret", "/excepted"}
    assert (stats[r"wildfilter/rejected/line 2 (-\.pdf$)"], stats["wildfilter/accepted"]) == (1, 2)
    assert re.search(r"DEBUG: Filtered <GET \S+/e.pdf>: Rejected by line 2", log)


def test_a_conf_folder_judges_the_normalised_url(crawl, site, write, tmp_path):
    rule = "<regex><pattern>/docs/a</pattern><substitution>/kept</substitution></regex>"
    write("conf/regex-normalize.xml", f"<regex-normalize>{rule}</regex-normalize>")
    write("conf/regex-urlfilter.txt", "+/kept\\.html$")
    crawl(ADDON | {"WILDFILTER_FILE": str(tmp_path / "conf")})
    assert set(site.requested) == {"/", "/docs/a.html"}


def test_a_start_url_cannot_redirect_out_of_scope(crawl, site):
    _, log = crawl(DOCS, start="/to/secret")
    assert site.requested == ["/to/secret"]
    [warning] = warnings_in(log)
    assert f"{site.url}/to/secret redirects to {site.url}/secret" in warning
    assert "*/docs/*" in warning


@pytest.mark.parametrize("way", ["meta", "replace"])
def test_a_spider_that_forwards_meta_fetches_nothing_out_of_scope(crawl, site, way):
    crawl(DOCS, spider="Forwarder", way=way)
    assert site.fetched == site.accepted_by(wildfilter.parse("*/docs/*")) != set()


@pytest.mark.parametrize(
    ("start", "meta", "first"),
    [
        ("/flaky", {}, ["/flaky", "/flaky"]),
        ("/to/docs/hub", {}, ["/to/docs/hub", "/docs/hub"]),
        ("/to/flaky", {"dont_wildfilter": True}, ["/to/flaky", "/flaky", "/flaky"]),
    ],
    ids=["retried", "redirected", "opted out"],
)
def test_links_inherit_no_exemption(crawl, site, start, meta, first):
    _, log = crawl(DOCS, start=start, spider="Forwarder", way="meta", meta=meta)
    assert (site.requested, warnings_in(log)) == ([*first, "/docs/a.html"], [])


def test_files_are_filtered_with_one_warning(crawl, site, tmp_path):
    files = {"ITEM_PIPELINES": {"__main__.ForwardingPipeline": 1}, "FILES_STORE": str(tmp_path)}
    meta = {"dont_obey_robotstxt": True}
    _, log = crawl(DOCS | files, spider="Forwarder", way="files", meta=meta)
    assert site.fetched == site.accepted_by(wildfilter.parse("*/docs/*"))
    [warning] = warnings_in(log)
    assert "pipeline" in warning
    assert "*/docs/*" in warning


def test_sitemaps_pass_and_their_pages_are_filtered(crawl, site):
    crawl(DOCS, start="/index.xml", spider="Mapper")
    assert site.requested == ["/index.xml", "/to/pages.xml", "/pages.xml", "/docs/a.html"]


@pytest.mark.parametrize(
    ("expression", "is_fetched"), [("not *.pdf", True), ("not ext:pdf", False)]
)
def test_only_ext_sees_past_a_fragment(crawl, site, expression, is_fetched):
    crawl({}, wildfilter.parse(expression).dumps("scrapy"), start="/odd")
    assert ("/e.pdf" in site.requested) == is_fetched


def test_a_broken_filter_stops_the_crawl(crawl, site):
    _, log = crawl(ADDON | {"WILDFILTER": "*a* *b*"})
    assert (site.requested, "expected 'and' or 'or'" in log) == ([], True)
