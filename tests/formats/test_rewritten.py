import pytest

import wildfilter

ALL = "browsertrix heritrix scrapy wget"
#: An expression, the crawlers in which it can never match, and part of the spelling that they see.
CASES = [
    (r're:"^https://a\.org/list\?q=tea&page=\d+$"', "browsertrix", "&q=tea "),
    ("not *q=tea&page=*", "browsertrix", "&q=tea "),
    ("not *?q=tea&page=*", "browsertrix", "q=tea"),
    ("not query:sort=*&dir=*", "browsertrix", "&sort="),
    (r'not re:"[?&]z=1&b=2&c="', "browsertrix", "&z=1 "),
    ("https://a.org/app#/docs/*", "browsertrix heritrix wget", "https://a.org/app "),
    ("not */page#comments", "browsertrix heritrix wget", "/page "),
    ("https://Example.org/*", ALL, "https://example.org/"),
    ("not *://Example.org/*", ALL, "://example.org/"),
    ("https://a.org:443/*", "browsertrix heritrix", "https://a.org/"),
    ("not *a.org:80/*", "browsertrix heritrix", "a.org/"),
    ("https://a.org/%7Euser/*", "browsertrix", "/~user/"),
    ("not */café/*", ALL, "/caf%C3%A9/"),
    ('not "*/a b/*"', "browsertrix heritrix scrapy", "/a%20b/"),
    ("https://a.org/a//b/*", "browsertrix", "/a/b/"),
    ("https://a.org/* and query has utm_source", "browsertrix", "https://a.org"),
    ("not *page=*&q=tea*", "", ""),
    (r'not re:"\?\w+=tea&page="', "", ""),
    ("*q=tea&page=1 or *page=1&q=tea", "", ""),
    ("not (*/café/* or */caf%C3%A9/*)", "", ""),
    ("not *?page=*&q=*", "", ""),
    ("not *#*", "", ""),
    ("not query has utm_source", "", ""),
    (r'not re:"^(file|ftp|mailto):|[?*!@=]" and not *Special:* and not *u=http://*', "", ""),
]


@pytest.mark.parametrize("target", ALL.split())
@pytest.mark.parametrize(("expression", "refusing", "spelling"), CASES)
def test_a_rule_that_can_never_match_is_refused(expression, refusing, spelling, target):
    scope = wildfilter.parse(expression)
    if target not in refusing:
        assert scope.dumps(target)
        return
    with pytest.raises(wildfilter.TranslationError) as caught:
        scope.dumps(target)
    [obstacle] = caught.value.obstacles
    assert obstacle.text in expression
    assert spelling in obstacle.reason.partition(" into ")[2]


def test_the_refusal_names_the_line(run, write):
    name = write("regex-urlfilter.txt", "-\\.gif$\n+^https://a\\.org/list\\?q=tea&page=\\d+$\n")
    result = run("convert", name, "--to", "browsertrix")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "regex-urlfilter.txt:2:" in result.stderr


def test_a_rule_that_is_already_dead_in_the_source_is_no_obstacle():
    crawl = wildfilter.loads("seeds: [https://a.org/]\nexclude: 'page#top'", "browsertrix")
    assert crawl.translate("wget").proved


def test_a_refusal_names_the_first_few_rules_and_says_so():
    rules = "".join(f"-/café{number}/\n" for number in range(7)) + "+."
    with pytest.raises(wildfilter.TranslationError, match="later rules may") as refusal:
        wildfilter.loads(rules, "nutch-regex").dumps("browsertrix")
    assert [each.line for each in refusal.value.obstacles] == [1, 2, 3, 4, 5]


def test_a_source_that_sorts_queries_too_needs_no_proof_of_their_order(write, monkeypatch):
    write("conf/regex-urlfilter.txt", "-^https://a\\.org/x\\?q=.+&page=1$\n+.\n")
    with pytest.raises(wildfilter.TranslationError, match="can never match"):
        wildfilter.load("conf").dumps("browsertrix")
    plugins = {"plugin.includes": "urlfilter-regex|urlnormalizer-querystring"}
    monkeypatch.delattr("wildfilter.formats.rewritten.Prover")
    assert wildfilter.load("conf", properties=plugins).dumps("browsertrix")
