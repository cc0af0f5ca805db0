import json
import subprocess

import pytest

import wildfilter
from tests.support.data import CONFIG_CASES
from wildfilter.formats.browsertrix.views import SEEN, web_url

CASES = [case for case in CONFIG_CASES if case["format"] == "browsertrix"]
SEED = "seeds: [https://a.com/d/]\n"


def crawl(text):
    return wildfilter.loads(text, "browsertrix")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_recorded_verdicts(case, write):
    for each in case["files"].items():
        write(*each)
    scope = wildfilter.load(case["main"], "browsertrix")
    assert [[url, scope.matches(url)] for url, _ in case["verdicts"]] == case["verdicts"]


def test_the_sample_loads(corpus):
    scope = wildfilter.load(corpus / "samples/browsertrix-crawl-config.yaml", "browsertrix")
    urls = ["https://korsun.ic.ck.ua/a", "http://b.korsun.ic.ck.ua/", "http://ic.ck.ua/"]
    assert list(map(scope.matches, urls)) == [True, True, False]


def test_urls_are_parsed_as_node_parses_them(program):
    urls = [
        *("HTTP://A.com:80", "https://u:@a.com:0443/a/%2E./b/.?", "http:a.com\\b c/é?d 'é#f `"),
        *(
            "http://bücher.de/{a}",
            "http://[0:0::1]:8/",
            "http://a b/",
            "ftp://a/",
            "http://a:70000",
        ),
        *("http://2130706433/", "http://0x7f.1", "http://a.1/", "http://faß.de/", "http://a。b/"),
    ]
    script = """console.log(JSON.stringify(process.argv.slice(1).map(
        url => /^http/i.test(url) && URL.canParse(url) ? new URL(url).href : null)))"""
    output = subprocess.check_output([program("node"), "-e", script, *urls])
    assert [web_url(url) and str(web_url(url)) for url in urls] == json.loads(output)


@pytest.mark.parametrize(
    ("url", "seen"),
    [
        ("http://a.com./x//%7Ey%2Fz#f", "http://a.com/x/~y%2Fz"),
        ("http://a.com/?b=c%20d&utm_x=1&a&a2=%2f", "http://a.com/?a&a2=%2F&b=c+d"),
        ("http://a.com/^%5E%20?^", "http://a.com/%5E%5E%20?^"),  # as from Node 24 on
        ("http://a.com/?utm_source=x", "http://a.com"),
        ("http://a.com/to/http://b.com//?", "http://a.com/to/http://b.com/"),
    ],
)
def test_a_url_is_rewritten(url, seen):
    assert SEEN.read(url) == (seen,)


@pytest.mark.parametrize(
    ("settings", "accepted", "rejected"),
    [
        ("exclude: /d/", "https://a.com/d/#x", "https://a.com/d/e"),
        ("scopeType: page-spa", "http://www.a.com/d/#x", "https://a.com/d/e"),
        ("allowHashUrls: true\nexclude: '#x'", "https://a.com/d/e#y", "https://a.com/d/e#x"),
        ("extraHops: 1\nexclude: x", "https://b.com/", "https://b.com/x"),
        ("scopeType: any", "https://b.com/", "ftp://b.com/"),
        ("scopeType: any\nexclude: 127.0.0.1", "http://2130706434/", "http://2130706433/"),
        ("extraHops: null", "https://a.com/d/e", "https://b.com/"),
        ("exclude: [010, no]", "https://a.com/d/8", "https://a.com/d/10"),
    ],
)
def test_settings(settings, accepted, rejected):
    assert list(crawl(SEED + settings).filter([accepted, rejected])) == [accepted]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SEED + "include: /e/", [("seed-outside-scope", 1)]),
        (SEED + "exclude: [/login/, /e/.*]\nblockAds: true", []),
        (SEED + "excludes: x", [("unknown-key", 2)]),
        ("seeds:\n- url: http://a.com\n  scoreType: host", [("unknown-key", 3)]),
        ("seeds:\n- url: http://a.com\n  scopeExcludeRx: x", [("unknown-key", 3)]),
        (SEED + "exclude: /\\.jpg$/", [("regex-literal", 2)]),
        ("seeds:\n- http://a.com\n- b.com", [("dropped-rule", 3)]),
        (SEED + "depth: 0\nuseSitemap: true", [("no-effect", 3)]),
        (SEED + "depth: 1\nuseSitemap: true\nsitemap-to: 2020", []),
        ("exclude: x", [("no-default", 1)]),
    ],
)
def test_traps(text, expected):
    assert [(each.code, each.line) for each in crawl(text).warnings] == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: b", "no Browsertrix crawl"),
        ("seeds: [a.com]", "no seed is a valid URL"),
        (SEED + "scopeType: site", "no scopeType 'site'"),
        (SEED + "exclude: '*.pdf'", "invalid regex"),
        (SEED + "exclude: [[a]]", "not read this pattern as text"),
        (SEED + "depth: deep", "whole number for depth"),
        ("seedFile: /app/seeds.txt", r'without=\["seedFile"'),
        ("seeds: [http://a.com, b]\nfailOnFailedSeed: true", "failOnFailedSeed"),
    ],
)
def test_errors(text, message):
    with pytest.raises(wildfilter.ParseError, match=message):
        crawl(text)


def test_lint_finds_a_glob_once(write, run):
    write("c.yaml", SEED + "exclude: /tag/*/feed")
    assert run("lint", "c.yaml", "--from", "browsertrix").stdout.count("[wildcard-in-regex]") == 1


def test_explain_names_the_line_and_what_a_url_cannot_tell(write, run):
    write("c.yaml", SEED + 'depth: 2\nexclude:\n  - "\\\\.pdf$"')
    output = run("explain", "c.yaml", "--from", "browsertrix", "https://a.com/d/a.pdf").stdout
    assert r"line 4 (\.pdf$)" in output
    assert "line 1 would have accepted it, but line 4 takes precedence" in output
    assert "depth is 2" not in output
    urls = ["https://a.com/d/a.pdf", "https://a.com/d/a", "https://a.com/d/b"]
    assert run("explain", "c.yaml", *urls).stdout.count("depth is 2") == 1


@pytest.mark.parametrize(
    "expression", ["*", "not *", "not ext:gif", "site:a.com and not ext:gif or site:b.com"]
)
def test_a_translation_is_proved(expression):
    translation = wildfilter.parse(expression).translate("browsertrix")
    assert translation.proved
    assert "as Browsertrix leaves them" in translation.holds_on


def test_a_crawl_is_translated():
    assert crawl(SEED + "scopeType: domain\nexclude: x$").translate("nutch-regex").proved


@pytest.mark.parametrize(("key", "follows"), [("extraHops", True), ("depth", False)])
def test_a_seeds_null_replaces_the_crawls_number_and_counts_as_0(key, follows):
    scope = crawl(f"{key}: 2\nseeds:\n- url: https://a.com/\n  {key}: null")
    assert (scope.matches("https://a.com/b"), scope.matches("https://b.com/")) == (follows, False)


def test_seeds_that_share_an_alias_share_its_rules():
    seeds = "".join(f"- {{url: 'http://{name}.com/', depth: 2, exclude: *x}}\n" for name in "abc")
    scope = crawl(f"shared: &x [zip, pdf]\nseeds:\n{seeds}")
    explanation = scope.explain("http://b.com/zip")
    assert not explanation.accepted
    assert [each.text for each in explanation.operands].count("zip") == 1
