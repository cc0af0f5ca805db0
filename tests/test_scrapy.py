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
DOCS = ADDON | {"WILDFILTER": "*/docs/*"}


def crawl(
    site, settings, extractor="LinkExtractor(deny_extensions=[])", more=(), start="/", **rest
):
    plan = {"start": [site.url + start], "settings": settings, "extractor": extractor, "more": more}
    command = [sys.executable, "-P", ROOT / "tests/support/spider.py", json.dumps(plan | rest)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=120)
    return json.loads(result.stdout or "{}"), result.stderr


def warnings_in(log):
    return re.findall(r"\[wildfilter.scrapy\] WARNING: (.*)", log)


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


def test_a_conf_folder_judges_the_normalised_url(site, write, tmp_path):
    rule = "<regex><pattern>/docs/a</pattern><substitution>/kept</substitution></regex>"
    write("conf/regex-normalize.xml", f"<regex-normalize>{rule}</regex-normalize>")
    write("conf/regex-urlfilter.txt", "+/kept\\.html$")
    crawl(site, ADDON | {"WILDFILTER_FILE": str(tmp_path / "conf")})
    assert set(site.requested) == {"/", "/docs/a.html"}


def test_a_start_url_cannot_redirect_out_of_scope(site):
    _, log = crawl(site, DOCS, start="/to/secret")
    assert site.requested == ["/to/secret"]
    [warning] = warnings_in(log)
    assert f"{site.url}/to/secret redirects to {site.url}/secret" in warning
    assert "*/docs/*" in warning


@pytest.mark.parametrize("way", ["meta", "replace"])
def test_a_spider_that_forwards_meta_fetches_nothing_out_of_scope(site, way):
    crawl(site, DOCS, spider="Forwarder", way=way)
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
def test_links_inherit_no_exemption(site, start, meta, first):
    _, log = crawl(site, DOCS, start=start, spider="Forwarder", way="meta", meta=meta)
    assert (site.requested, warnings_in(log)) == ([*first, "/docs/a.html"], [])


def test_files_are_filtered_with_one_warning(site, tmp_path):
    files = {"ITEM_PIPELINES": {"__main__.ForwardingPipeline": 1}, "FILES_STORE": str(tmp_path)}
    meta = {"dont_obey_robotstxt": True}
    _, log = crawl(site, DOCS | files, spider="Forwarder", way="files", meta=meta)
    assert site.fetched == site.accepted_by(wildfilter.parse("*/docs/*"))
    [warning] = warnings_in(log)
    assert "pipeline" in warning
    assert "*/docs/*" in warning


def test_sitemaps_pass_and_their_pages_are_filtered(site):
    crawl(site, DOCS, start="/index.xml", spider="Mapper")
    assert site.requested == ["/index.xml", "/to/pages.xml", "/pages.xml", "/docs/a.html"]


@pytest.mark.parametrize(
    ("expression", "is_fetched"), [("not *.pdf", True), ("not ext:pdf", False)]
)
def test_only_ext_sees_past_a_fragment(site, expression, is_fetched):
    crawl(site, {}, wildfilter.parse(expression).dumps("scrapy"), start="/odd")
    assert ("/e.pdf" in site.requested) == is_fetched


def test_a_broken_filter_stops_the_crawl(site):
    _, log = crawl(site, ADDON | {"WILDFILTER": "*a* *b*"})
    assert (site.requested, "expected 'and' or 'or'" in log) == ([], True)
