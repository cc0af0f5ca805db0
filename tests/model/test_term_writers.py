"""The shorthand terms in the writers that treat them specially."""

import pytest
from hypothesis import given

import wildfilter
from tests.formats.engines.test_sql import selected  # noqa: F401
from tests.model.test_terms import filters, scope_of
from tests.support import reference
from tests.support.strategies import structured_urls


@given(filters, structured_urls)
def test_in_duckdb(selected, expression, urls):  # noqa: F811
    expected = [url for url in urls if reference.accepts(expression, url)]
    assert selected(scope_of(expression), urls) == expected


@pytest.mark.parametrize("term", [("measure", "depth", "<=", 8), ("site", ["a.com/docs", "b.org"])])
def test_an_expression_keeps_its_terms(term):
    assert str(scope_of(term)) == reference.written(term)


def test_a_comment_says_what_its_rule_tests():
    assert "# depth >= 3\n-" in scope_of(("measure", "depth", "<", 3)).dumps("nutch-regex")


def test_nutch_fast_can_deny_a_site_with_a_path():
    rules = scope_of(("not", ("site", ["a.com/docs"]))).dumps("nutch-fast")
    urls = ["http://a.com/docs", "http://w.a.com/docs/x", "http://a.com/docsx", "http://b.org/docs"]
    assert list(wildfilter.loads(rules, "nutch-fast").filter(urls)) == urls[2:]
