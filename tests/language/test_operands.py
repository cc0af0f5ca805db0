import pickle
import re

import pytest

import wildfilter
from tests.support.data import ROOT
from wildfilter.base.source import Source
from wildfilter.language.operands import TERMS
from wildfilter.language.regexes import UnreadableRegex, read_regex


def test_the_grammar_lists_the_same_terms():
    lines = re.findall(r"^\w+_TERM:(.*)", (ROOT / "grammar/filter.lark").read_text(), re.MULTILINE)
    assert set(re.findall(r"(\w+):", " ".join(lines))) == set(TERMS)


@pytest.mark.parametrize(
    ("expression", "accepted", "rejected"),
    [
        ("site:a.com, # c.net,\r\n  b.org", "http://b.org/", "http://c.net/"),
        ("(ext:gif,\n\n css)", "http://a/b.css", "http://a/b.js"),
        ("site:a.com/docs", "http://www.a.com/docs", "http://a.com/docs2"),
        ("site:a.com/docs/", "http://a.com/docs/a", "http://a.com/docs"),
        ("site:a.com/, b.org/x", "http://a.com", "http://b.org/"),
        ("QUERY # why\n Has sort, utm_*", "http://a/?b&UTM_x=1", "http://a/?b=sort"),
        ('query has "a b"', "http://a/?a b=1", "http://a/?a"),
        ("depth > 2", "http://a/b/c/d", "http://a/b//c/"),
        ("Depth>= 2", "http://a/b/c", "http://a/b"),
        ("(length <10)", "http://a/", "http://a/b"),
        ("params # why\n <= 1", "http://a/?b&&", "http://a/?b&c"),
        ("repeats >= 2", "http://a/b/c/b", "http://a/b/c"),
        ("depth>2", "depth>2", "http://a/b/c/d"),
        ("depth or query or has", "has", "http://a/?has"),
    ],
)
def test_terms(expression, accepted, rejected):
    scope = wildfilter.parse(expression)
    assert scope.matches(accepted)
    assert not scope.matches(rejected)


@pytest.mark.parametrize(
    ("expression", "place", "message", "hint"),
    [
        ("site:a.com,\n b*.org", (2, 2), "not a host name", "host:"),
        ("site:a.com, or b", (1, 12), "expected an item", "remove the comma"),
        ("(ext:gif, )", (1, 10), "expected an item", "remove the comma"),
        ("ext:gif, # more\n", (1, 9), "expected an item", "remove the comma"),
        ("site:a.com/d*", (1, 13), "cannot hold '*'", "path:"),
        ("site:a.com/d?x", (1, 13), "cannot hold '?'", "path:"),
        ("query has a=1&b", (1, 11), "cannot hold '&'", "for both"),
        ("query has a = 1", (1, 13), "expected 'and' or 'or'", "no space around"),
        ("query has a,=1", (1, 13), "name before '='", "any name"),
        ("query has", (1, 7), "expected 'and' or 'or'", "query has sort"),
        ("width > 8", (1, 1), "cannot be compared", "depth"),
        ("depth = 8", (1, 7), "expected 'and' or 'or'", "depth > 8"),
        ("depth > 1.5", (1, 7), "expected 'and' or 'or'", "whole number"),
        ("depth > 12345678901", (1, 9), "too large", ""),
    ],
)
def test_errors(expression, place, message, hint):
    with pytest.raises(wildfilter.ParseError) as caught:
        wildfilter.parse(expression)
    error = caught.value
    assert (error.line, error.column) == place
    assert message in error.message
    assert hint in error.hint


@pytest.mark.parametrize("pattern", ["a[b", r"a\X"])
def test_a_regex_error_among_settings_keeps_its_quotation(pattern):
    source = Source("crawl.yaml", f"exclude: {pattern}", has_settings=True)
    with pytest.raises(UnreadableRegex) as raised:
        read_regex(source.whole.part(len("exclude: ")))
    for error in (raised.value.within("seed 1"), pickle.loads(pickle.dumps(raised.value))):
        assert type(error) is type(raised.value)
    assert f"exclude: {pattern}" in str(raised.value.within("seed 1"))
