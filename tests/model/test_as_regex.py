"""The short regexes for well-formed URLs, against the reference, the prover and real engines."""

import json
import subprocess
from itertools import product

import pytest
from hypothesis import given

import wildfilter
from tests.support import reference, strategies
from wildfilter.engine.proving.prover import Prover, differing
from wildfilter.engine.rewriting.portable import portable
from wildfilter.engine.rewriting.rule_lists import with_sites_joined
from wildfilter.model.as_regex import url_tree
from wildfilter.model.nodes import Operand, Regex, map_operands
from wildfilter.model.url_forms import LOWER_CASE_HOST, WELL_FORMED

STARTS = [
    *("http://a.com", "HTTPS://B.A.com", "ftp://u:p@a.com", "http://a.com@b.org", "http://a.com."),
    *("http://a.com.:80", "http://a.com:", "http://a.com:80@b.org", "http://ba.com", "s3://a"),
    *("http://[::1]", "http://u@[::A]:8", "http://a.gif", "http://é.a.com", "http://a.com.b.org"),
]
TAILS = ["", "/", "/a", "/a/b/a", "//A.GIF", "/a.b?a=1&B", "?a/b", "#/a.gif", "/é/a\\b?//a.com/#a"]
URLS = [start + tail for start, tail in product(STARTS, TAILS)]
TERMS = [
    *("site:a.com,b.org", "site:a.com/a", "site:[::1]", "ext:gif,css", "path:/a/*", "path:*/a"),
    *("path:*a*b*", "path:?a", "host:*.a.com", "host:a*", "host:*", "host:*1*", "depth > 0"),
    *("depth > 2", "depth <= 1"),
]
NODE = """
const [all, urls] = JSON.parse(require("fs").readFileSync(0));
const any = (patterns, url) => patterns.some(pattern => RegExp(pattern).test(url));
console.log(JSON.stringify(all.map(({include, exclude}) =>
  urls.map(url => (!include.length || any(include, url)) && !any(exclude, url)))));
"""


def rules_of(expression):
    lines = wildfilter.parse(expression).dumps("nutch-regex").splitlines()
    return [line for line in lines if line.startswith(("+", "-"))][:-1]


@pytest.mark.parametrize(
    ("term", "rule"),
    [
        ("site:example.net", r"-(?i)^\w+://([^/?#\\]*[@.])?example\.net\.?(:\d*)?([/?#\\]|$)"),
        ("site:a.net/docs", r"-^\w+://([^/?#\\]*[@.])?(?i:a\.net)\.?(:\d*)?/docs([/?#]|$)"),
        ("ext:gif,css", r"-(?i)^\w+://[^/?#]*/[^?#]*\.(gif|css)([?#]|$)"),
        ("path:/private/*", r"-^\w+://[^/?#]*/private/"),
        ("depth > 3", r"-^\w+://[^/?#]*(/+[^/?#]+){4}"),
        ("query has sort,utm_*", r"-(?i)^[^?#]*\?([^#]*&)?(sort|utm_[^#&=]*)([#&=]|$)"),
    ],
)
def test_a_term_is_one_short_rule(term, rule):
    assert rules_of(f"not {term}") == [rule]


@pytest.mark.parametrize("form", [WELL_FORMED, LOWER_CASE_HOST], ids=["any case", "lower case"])
@pytest.mark.parametrize("term", TERMS)
def test_automata_prove_each_form_without_reading_it_as_a_term(term, form):
    node = with_sites_joined(portable(wildfilter.parse(term)._node))
    short = map_operands(node, lambda each: Operand(Regex(url_tree(each, form))))
    assert Prover(5_000_000).find(differing(node, short), assumptions=[form.assumption]) is None


def test_the_assumption_takes_odd_urls_and_no_disguised_ones():
    is_well_formed = wildfilter.Filter(Operand(Regex(WELL_FORMED.assumption.tree))).matches
    assert all(map(is_well_formed, URLS))
    assert not any(map(is_well_formed, ["http://a\\@b/", "http://a@b@c/", "http://a:x/", "a.com"]))


@given(strategies.expressions(maximum=4), strategies.plain_urls)
def test_java_agrees_with_the_reference(java, expression, more):
    urls = URLS + strategies.well_formed(more)
    text = wildfilter.parse(reference.written(expression)).dumps("nutch-regex")
    assert java.verdicts("regex-file", text, urls) == [
        reference.accepts(expression, url) for url in urls
    ]


@pytest.mark.parametrize("term", [*TERMS, "query has a", "depth > 1000"])
def test_java_copes_with_urls_of_12_kb(java, term):
    fillers = [piece * (12_000 // len(piece)) for piece in ("a/", "a.", "a", "/", "a=1&")]
    shapes = ["http://{}a.com/a", "http://{}@a.com", "http://a.com/{}b.gif", "http://b.org?{}"]
    urls = strategies.well_formed(shape.format(each) for shape, each in product(shapes, fillers))
    scope = wildfilter.parse(term)
    verdicts = java.verdicts("regex-file", scope.dumps("nutch-regex"), urls)
    assert verdicts == list(map(scope.matches, urls))


def test_node_agrees_with_the_matcher(program):
    scopes = [wildfilter.parse(term) for term in TERMS]
    urls = strategies.with_lower_case_host(URLS)
    asked = json.dumps([[json.loads(scope.dumps("javascript")) for scope in scopes], urls])
    answers = subprocess.check_output([program("node"), "-e", NODE], input=asked.encode())
    assert json.loads(answers) == [list(map(scope.matches, urls)) for scope in scopes]


@pytest.mark.parametrize("target", ["javascript", "browsertrix", "wget"])
def test_a_name_is_written_once_as_typed(target):
    text = wildfilter.parse("site:sky.com and not (path:/a/* or depth > 3)").dumps(target)
    rules = "".join(line for line in text.splitlines() if not line.lstrip().startswith("#"))
    assert rules.count("sky") == 1
    assert [each for each in ("[sS]", "(?=(", "\\ud8", "(*UTF)") if each in rules] == []


@pytest.mark.parametrize(
    "target",
    ["nutch-regex", "nutch-automaton", "stormcrawler", "wget", "ignore-list", "browsertrix"],
)
@pytest.mark.parametrize("term", ["site:a.com", "host:a.com", "site:a.com/"])
def test_a_disguised_host_never_gains(term, target):
    def exported(expression):
        return wildfilter.loads(wildfilter.parse(expression).dumps(target), target)

    others = ["http://b.org\\@a.com/", "http://b.org\\.a.com/", "http://a.com:80@b.org/"]
    others += ["http:b.org?//a.com/", "b.org/?http://a.com/", "http://b.org#@a.com/"]
    others.append("http://b.org?.a.com/")
    if target == "wget":  # to wget itself, a backslash before an @ is part of the user's name
        others = others[1:]
    assert list(exported(term).filter(others)) == []
    assert list(exported(f"not {term}").filter(["http://b@c@a.com/"])) == []


def test_a_backslash_does_not_evade_a_ban():
    rules = wildfilter.loads(wildfilter.parse("not site:a.com").dumps("nutch-regex"), "nutch-regex")
    assert not rules.matches("http://a.com\\@b.org/")


@pytest.mark.parametrize(
    "target", ["nutch-regex", "nutch-automaton", "stormcrawler", "re2", "scrapy"]
)
def test_only_a_term_limits_an_export(target):
    assert wildfilter.parse("site:a.com").translate(target).holds_on.startswith("well-formed URLs")
    assert wildfilter.parse("*.gif").translate(target).holds_on is None


@pytest.mark.parametrize("target", ["regex", "sql-duckdb", "sql-spark"])
def test_these_assume_nothing(target):
    assert wildfilter.parse("site:a.com and ext:gif").translate(target).holds_on is None


def test_escapes_beyond_ascii_pass_an_export_of_another_programs_filter():
    scope = wildfilter.loads("https://a.org/ -*.zip", "httrack-project")
    rules = wildfilter.loads(scope.dumps("nutch-regex"), "nutch-regex")
    assert rules.matches("https://a.org/caf%C3%A9")
