import pytest

import wildfilter
from wildfilter.engine.explaining.reason import shortened


@pytest.mark.parametrize(
    ("text", "kind", "url", "words"),
    [
        (
            "seeds: [https://a.org/recipes]",
            "browsertrix",
            "https://a.org/shop",
            "prefix by default, so it covers the whole host a.org, for want of a closing slash.",
        ),
        (
            "seeds: [https://a.org/b/]\nscopeType: domain",
            "browsertrix",
            "https://c.a.org/",
            "scopeType is domain, so it covers a.org and its subdomains.",
        ),
        ("seeds: [https://a.org/b/]", "browsertrix", "https://a.org/", "outside the prefix scope"),
        ("httrack https://a.org/b/c", "command", "https://a.org/b/d", "all of /b/, for want of"),
        (
            "httrack https://a.org/ -qn",
            "command",
            "https://b.org/a.zip",
            "(-n), which is the option",
        ),
    ],
)
def test_a_seed_or_an_option_says_how_far_it_reaches(text, kind, url, words):
    explanation = wildfilter.loads(text, kind).explain(url)
    assert words in explanation.reason
    assert not explanation.notes


def test_a_seed_of_heritrix(corpus):
    explanation = wildfilter.load(corpus / "samples/crawler-beans.cxml").explain(
        "http://example.example/a"
    )
    assert "a seed that covers the whole host example.example, for want of" in explanation.reason
    assert not explanation.notes


def test_an_earlier_line_is_not_called_a_later_rule():
    scope = wildfilter.loads("httrack '-*.zip' https://a.org/", "command")
    report = str(scope.explain("https://a.org/a.zip"))
    assert "but -*.zip takes precedence" in report
    assert "later rule" not in report


def test_rules_that_share_a_line_are_told_apart():
    explanation = wildfilter.loads("+* -*.gif -*/tag/", "httrack").explain("http://a.org/tag")
    assert list(explanation.near_misses) == [
        "line 1 (-*/tag/) would reject it with a closing slash"
    ]
    assert "  rule  -*/tag/\n              ^\n" in str(explanation)


def test_a_rule_that_add_wrote_is_shown_by_its_operand(write):
    path = write("regex-urlfilter.txt", "+.\n")
    wildfilter.add(path, block="site:library.example.org").save()
    report = str(wildfilter.load(path).explain("http://library.example.org/"))
    assert " (Block site:library.example.org), which matched" in report
    assert "..." not in report


def test_a_long_rule_is_not_cut_through_its_host():
    rule = r"-^https?://([a-z0-9-]+\.)*library\.example\.org/catalogue/search/advanced/results"
    assert shortened(rule) == r"-^https?://([a-z0-9-]+\.)*library\.example\.org...ed/results"


def test_an_implied_rule_is_shown_only_where_it_decides():
    scope = wildfilter.loads("+http://(org,example,", "surt")
    assert scope.explain("ftp://example.org/").reason.startswith("Rejected because it is neither")
    assert "neither" not in str(scope.explain("http://example.org/"))
