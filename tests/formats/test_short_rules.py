"""A term's export is short and quiet, and real engines read it as the matcher does."""

import json
import re
import subprocess
from itertools import product

import pytest

import wildfilter
from tests.support.site import LINKS
from tests.support.strategies import with_lower_case_host

TARGETS = [
    *("nutch-regex", "nutch-automaton", "nutch-fast", "stormcrawler", "heritrix", "browsertrix"),
    *("wget", "scrapy", "javascript", "re2", "ignore-list"),
]
TERMS = [
    *("site:sky.com", "site:sky.com,b.org", "site:sky.com/docs", "ext:gif,css", "path:/docs/*"),
    *("path:/docs/*/a/*.gif", "depth > 3", "(site:sky.com and path:/docs/*)"),
]
STARTS = [
    *("http://sky.com", "HTTPS://WWW.SKY.COM", "http://u:p@sky.com.:8080", "http://sky.com@c.org"),
    *("http://sky.com.c.org", "http://c.gif", f"http://{'u.' * 6000}@sky.com"),
]
LONG_TAILS = ["/docs/" + "a/" * 6000 + "b.gif", "/" + "a." * 6000, "/x?" + "a=/&" * 3000]
TAILS = ["", "?/docs/a.gif", "/docs", "/DOCS/a.GIF", "/docs/b/a/c.gif?d", "/a//b/c/", *LONG_TAILS]
URLS = [start + tail for start, tail in product(STARTS, TAILS)]
GUARD = re.compile(r"[*+?}]\+|\(\?(?:[>=!]|<[=!]|&gt;|&lt;)|\\ud8|\(\*UTF")
NODE = """
const [patterns, urls] = JSON.parse(require("fs").readFileSync(0));
console.log(JSON.stringify(patterns.map(each => urls.map(url => RegExp(each).test(url)))));
"""


def rules_of(expression, target):
    text = re.sub(r"(?s)<!--.*?-->", "", wildfilter.parse(expression).dumps(target))
    return "\n".join(line for line in text.splitlines() if not line.lstrip().startswith("#"))


def pattern_of(term, target):
    [pattern] = json.loads(wildfilter.parse(f"not {term}").dumps(target))["exclude"]
    return pattern


def verdicts(term, urls):
    return list(map(wildfilter.parse(term).matches, urls))


@pytest.mark.parametrize("target", TARGETS)
def test_a_ban_has_no_guard_and_spells_its_host_once(target):
    for term in TERMS:
        rules = rules_of(f"not {term}", target)
        assert not GUARD.search(rules), rules
        if "sky" in term and target != "nutch-automaton":  # dk.brics cannot ignore case
            assert rules.count("sky") == 1, rules
            assert "[sS]" not in rules


@pytest.mark.parametrize("target", sorted({*TARGETS} - {"nutch-fast", "ignore-list"}))
def test_a_scope_has_no_guard_where_the_target_has_includes(target):
    rules = rules_of("site:sky.com,b.org and not (ext:gif or path:/a/* or depth > 3)", target)
    assert not GUARD.search(rules), rules


def test_a_path_with_many_stars_is_guarded_against_backtracking(java):
    text = wildfilter.parse("path:/*a*a*a*b").dumps("nutch-regex")
    urls = ["http://a.com/" + "a" * 12_000 + end for end in ("", "b")]
    assert java.verdicts("regex-file", text, urls) == [False, True]


@pytest.mark.parametrize("target", TARGETS[3:])
def test_the_verdict_is_followed_by_at_most_two_short_notes(target):
    rules = "https://a.org/ -*.zip -mime:image/* -mime:video/* -r3"
    remarks = wildfilter.loads(rules, "httrack-project").translate(target).remarks
    assert remarks[0].startswith(("proved equivalent on ", "exact on "))
    assert len(remarks) <= 3
    assert max(map(len, remarks)) <= 160


def test_re2_agrees_on_odd_urls():
    compute = pytest.importorskip("pyarrow.compute", reason="needs the extra 'columns'")
    for term in TERMS:
        found = compute.match_substring_regex(URLS, pattern_of(term, "re2"))
        assert found.to_pylist() == verdicts(term, URLS), term


def test_node_agrees_on_odd_urls(program):
    urls = with_lower_case_host(URLS)
    asked = json.dumps([[pattern_of(term, "javascript") for term in TERMS], urls])
    answers = subprocess.check_output([program("node"), "-e", NODE], input=asked.encode())
    assert json.loads(answers) == [verdicts(term, urls) for term in TERMS]


def test_java_agrees_on_odd_urls(java):
    for term in TERMS:
        text = wildfilter.parse(term).dumps("stormcrawler")
        assert java.verdicts("regex-file", text, URLS) == verdicts(term, URLS), term


def test_scrapy_agrees_on_odd_urls():
    extractors = pytest.importorskip("scrapy.linkextractors", reason="needs the extra 'scrapy'")
    for term in TERMS:
        extractor = eval(wildfilter.parse(term).dumps("scrapy"), vars(extractors))
        assert list(map(extractor.matches, URLS)) == verdicts(term, URLS), term


@pytest.mark.parametrize("term", ["site:127.0.0.1/docs", "ext:gif", "not depth > 3"])
def test_wget_agrees_on_odd_links(program, site, write, monkeypatch, term):
    starts = [site.url, site.url.upper(), site.url.replace("//", "//u:p@")]
    paths = [tail for tail in TAILS if tail.startswith("/")]
    links = {
        f"{path}{'&' if '?' in path else '?'}{number}": start
        for (number, start), path in product(enumerate(starts), paths)
    }
    monkeypatch.setitem(LINKS, "/hub", [start + path for path, start in links.items()])
    scope = wildfilter.parse(term)
    config = write("wgetrc", scope.dumps("wget"))
    command = [program("wget"), f"--config={config}", "-qrnd", "--no-proxy", site.url + "/hub"]
    subprocess.run(command, check=True, timeout=60)
    assert site.fetched - {"/hub"} == {path for path in links if scope.matches(site.url + path)}


@pytest.mark.parametrize(
    ("target", "expression", "live"),
    [
        ("nutch-regex", "* and not (site:a.com and *x*)", "not (site:a.com and *x*)"),
        ("nutch-automaton", "* and not (site:a.com and *x*)", "not (site:a.com and *x*)"),
        ("nutch-regex", "not (site:a.com or site:b.a.com)", "not site:a.com"),
        ("browsertrix", 'not (*.gif or site:a.com and re:"#to=[0-9]" or re:"[?]$")', "not *.gif"),
    ],
)
def test_no_rule_is_written_that_can_never_fire(target, expression, live):
    assert rules_of(expression, target).split() == rules_of(live, target).split()


@pytest.mark.parametrize("target", ["nutch-regex", "browsertrix"])
def test_rules_on_the_query_cancel_in_a_proof(target):
    rules = (f"site:s{n}.org and path:/p{n} and query has a{n},b=c{n}" for n in range(8))
    assert wildfilter.parse(f"not ({' or '.join(rules)})").translate(target, steps=50_000).proved


def test_each_ban_on_a_site_stays_one_rule_in_its_place():
    bans = "not (site:a.org and *x* and not *y* or site:b.org and *z*)"
    first, second, last = rules_of(bans, "nutch-regex").split()
    assert (first[0], second[0], last) == ("-", "-", "+.")
    assert r"a\.org" in first
