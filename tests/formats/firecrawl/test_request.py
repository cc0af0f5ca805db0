"""The expected verdicts were read in Firecrawl's source. Its patterns run in Node and Rust."""

import json
import subprocess
from itertools import product
from pathlib import Path

import pytest

import wildfilter
from wildfilter.api.filter import node_of
from wildfilter.formats import writing
from wildfilter.formats.base import WriteOptions

#: A request's keys, the URLs that it accepts, and those that it rejects.
REQUESTS = [
    ({"excludePaths": ["^/blog/", " "]}, "/ /x/blog/ /a?/blog/", "/blog/a /x/../blog/a"),
    ({"excludePaths": [r"a\.com"]}, "/a", "/a.com"),
    ({"includePaths": ["^/a", "b$"], "excludePaths": ["c"]}, "/a /b?x", "/ /ac /x?b"),
    ({"regexOnFullURL": True, "excludePaths": ["^/a", r"\?x"]}, "/b?y", "/a /b?x"),
    ({"regexOnFullURL": True, "includePaths": ["^/a", "com/b"]}, "/b", "/a"),
    ({}, "/a.pdf /a.PNG /a?b.png /#/route", "/a.png /a.js?v=1 /a#top /#/"),
    ({}, "http://WWW.a.com:81/", "https://x.a.com/ https://a.com.b.org/ ftp://a.com/"),
    ({"url": "https://a.com/docs"}, "/docs /docs/a", "/ /docs2"),
    ({"url": "a.com/docs/a.html"}, "/docs/b", "/docs /b"),
    ({"url": "https://a.com/docs/", "crawlEntireDomain": True}, "/b", "https://b.org/"),
    ({"url": "https://a.com/d/", "allowBackwardLinks": True, "crawlEntireDomain": False}, "", "/b"),
    ({"maxDepth": 2}, "/a//b/index.html", "/a/b/c /a/b/index.htm"),
    (
        {"url": "https://x.a.co.uk/", "allowSubdomains": True, "includePaths": ["^/a"]},
        "https://y.a.co.uk/a",
        "https://y.a.co.uk/b https://b.co.uk/a",
    ),
    (
        {"allowExternalLinks": True, "includePaths": ["^/a"], "excludePaths": ["^/b", "c.org"]},
        "https://b.org/b",
        "https://b.org/ https://c.org/a https://github.com/a /x",
    ),
]
FILTERS = [
    "site:a.com and not ext:pdf",
    "site:a.com and path:/docs/* and not *.pdf",
    "not query has id and not path:/docs/* and not *q*",
    'not re:"\\.(pdf|PDF|doc|DOC|ppt|PPT|xls|XLS|gz|GZ|rpm|RPM|tgz|TGZ)$"',
]
HOSTS, PATHS = ["a.com", "x.a.com:81", "b.org"], ["/", "/docs/", "/docs/a.pdf", "/b.PDF"]
URLS = [f"https://{''.join(each)}" for each in product(HOSTS, PATHS, ["", "?ID=1", "?a.pdf"])]
NODE = """
const [requests, urls] = JSON.parse(require("fs").readFileSync(0));
const any = (patterns, text) => patterns.some(pattern => RegExp(pattern).test(text));
console.log(JSON.stringify(requests.map(({includePaths: wanted, excludePaths: barred}) =>
  urls.map(url => (!wanted.length || any(wanted, url))
    && !any(barred, url) && !any(barred, new URL(url).pathname)))));
"""


def request(**keys):
    return wildfilter.loads(json.dumps({"url": "https://a.com/", **keys}), "firecrawl")


@pytest.mark.parametrize(("keys", "accepted", "rejected"), REQUESTS)
def test_verdicts(keys, accepted, rejected):
    scope = request(**keys)
    for urls, verdict in ((accepted, True), (rejected, False)):
        for url in urls.split():
            assert scope.matches(url if "://" in url else f"https://a.com{url}") is verdict, url


@pytest.mark.parametrize(
    "pattern",
    ["(?!a)", "(?<=a)b", r"(a)\1", "(?i:a)", r"\Aa", "[[:alpha:]]", "[a&&b]", r"[\w-.]", "a{", "*"],
)
def test_a_pattern_needs_one_meaning_in_javascript_and_rust(pattern):
    with pytest.raises(wildfilter.ParseError, match="regex"):
        request(excludePaths=[pattern])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"exclude_paths": []}, "write excludePaths"),
        ({"prompt": "only the blog"}, "a language model chooses the scope"),
        ({"includePaths": "^/a"}, "expected a list for includePaths"),
        ({"url": "ftp://a.com/"}, "not an http or https URL"),
    ],
)
def test_errors(keys, message):
    with pytest.raises(wildfilter.ParseError, match=message):
        request(**keys)


def test_a_request_is_told_by_its_content_and_is_not_replaced(run, write):
    text = '{"url": "https://example.com/", "excludePaths": ["^/blog/"]}'
    write("r.json", text)
    assert run("explain", "r.json", "https://example.com/blog/a").exit_code == 1
    assert "is firecrawl, not browsertrix" in run("lint", "r.json", "--from", "browsertrix").stderr
    assert run("convert", "-e", "not *a*", "--to", "firecrawl", "-o", "r.json").exit_code == 2
    assert Path("r.json").read_text() == text


@pytest.fixture(scope="module")
def exports():
    nodes = (node_of(wildfilter.parse(each)) for each in FILTERS)
    return [json.loads(writing.write(node, "firecrawl", WriteOptions()).text) for node in nodes]


def verdicts():
    return [list(map(wildfilter.parse(each).matches, URLS)) for each in FILTERS]


def test_exports_agree_in_node(exports, program):
    assert all(each["regexOnFullURL"] for each in exports)
    given = json.dumps([exports, URLS]).encode()
    answers = json.loads(subprocess.check_output([program("node"), "-e", NODE], input=given))
    assert answers == verdicts()


def test_exports_agree_in_rust(exports):
    polars = pytest.importorskip("polars", reason="needs Polars, which runs Rust's regex")
    urls = polars.Series(URLS)
    for each, expected in zip(exports, verdicts(), strict=True):
        kept = urls.str.contains("|".join(each["includePaths"]))
        assert list(kept & ~urls.str.contains("|".join(each["excludePaths"]))) == expected


def test_only_a_filter_that_names_its_hosts_lifts_the_limits_of_the_start_url(exports):
    assert ["crawlEntireDomain" in each for each in exports] == [True, True, False, False]


@pytest.mark.parametrize("expression", ["*a* and *b*", "repeats > 1", f"*{'a' * 2001}*"])
def test_what_firecrawl_would_refuse_is_not_written(expression):
    with pytest.raises(wildfilter.TranslationError):
        wildfilter.parse(expression).translate("firecrawl")


def test_a_start_url_and_a_depth_travel_without_the_sitemap():
    crawl = "seeds: [https://a.org/]\ndepth: 1"
    written = json.loads(wildfilter.loads(crawl, "browsertrix").dumps("firecrawl"))
    assert written["url"] == "https://a.org/"
    assert (written["maxDiscoveryDepth"], written["sitemap"]) == (1, "skip")


def test_version_0_is_refused_rather_than_judged_without_its_excludes():
    request = '{"url": "https://a.com/", "crawlerOptions": {"excludes": ["blog/*"]}}'
    with pytest.raises(wildfilter.ParseError, match="version 0"):
        wildfilter.loads(request, "firecrawl")


def test_lint_names_the_rule_on_file_types():
    request = '{"url": "https://a.com/", "excludePaths": ["[.]png$"]}'
    [found] = wildfilter.lint(wildfilter.loads(request, "firecrawl"))
    assert "fire: the crawler's own rule (it is a type of file" in found.message
