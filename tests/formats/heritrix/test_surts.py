"""SURT prefixes match as plain text, and their restatement for other crawlers says the same."""

from itertools import product

import pytest

import wildfilter
from wildfilter.formats.heritrix.views import surt_form, tidied

HOSTS = ["a.org", "w.a.org", "ab.org", "org", "a.org:81", "a.org:811", "1.2.3.4", "1.2.3.45", "x.4"]
URLS = [
    f"{scheme}://{host}{path}"
    for scheme, host, path in product(["http", "https", "ftp"], HOSTS, ["/", "/Ab/c", "/?q"])
]


@pytest.mark.parametrize(
    ("url", "surt"),
    [
        ("https://www.Ex.org/A", "http://(org,ex,www,)/a"),
        ("HTTPS://ex.org.:443#top", "http://(org,ex,)/"),
        ("http://me@ex.org:81/a/../b c", "http://(org,ex,:81@me)/b%20c"),
        ("ftp://1.2.3.4\\é", "ftp://(1.2.3.4)/%c3%a9"),
        ("http://bücher.example/", "http://(example,xn--bcher-kva,)/"),
    ],
)
def test_surt_form(url, surt):
    assert surt_form(tidied(url)) == surt


def test_every_prefix_of_a_surt_means_the_same_as_an_expression():
    surts = {url: surt_form(url) for url in URLS}
    prefixes = {surt[:end] for surt in surts.values() for end in range(8, len(surt) + 1)}
    for prefix in sorted({*prefixes, "http://(4,", "http://(4,3,2,1,)", "http://(org.a,"}):
        scope = wildfilter.loads(f"+{prefix}", "surt")
        expected = [url for url in URLS if surts[url].startswith(prefix)]
        assert list(scope.filter(URLS)) == expected, prefix
        assert list(wildfilter.parse(scope.dumps("wildfilter")).filter(URLS)) == expected, prefix


@pytest.mark.parametrize(
    "line", ["+https://(org,a,", "+http://(org.a,", "org,a)/", "+http://(org,a)/"]
)
def test_a_prefix_that_never_matches(line):
    assert [each.code for each in wildfilter.loads(line, "surt").warnings] == ["matches-no-url"]


def test_domains_become_one_site_term():
    assert "site:a.org,b.org" in wildfilter.loads("a.org\nhttp://(org,b,", "surt").dumps(
        "wildfilter"
    )


@pytest.mark.parametrize("entry", ["+a.org/docs", "https://a.org/x/docs", "a.org/docs"])
def test_a_url_that_is_cut_at_its_last_slash_gets_a_note(entry):
    assert "seed-prefix" in codes_for(entry)


@pytest.mark.parametrize("entry", ["+a.org/docs/", "https://a.org", "+http://(org,a,)/docs"])
def test_a_prefix_that_is_taken_whole_gets_none(entry):
    assert "seed-prefix" not in codes_for(entry)


def codes_for(entry):
    return [each.code for each in wildfilter.lint(wildfilter.loads(entry, "surt"))]
