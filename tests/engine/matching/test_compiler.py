"""Long lists take other paths through the tuned matcher. The plain evaluation is the reference."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wildfilter
from tests.support import reference
from tests.support.filters import crawl_filters
from tests.support.strategies import any_texts, expressions, normal_urls, operands
from wildfilter.api.filter import node_of
from wildfilter.engine.matching.reference import evaluate

_PIECES = [
    "a",
    "b",
    r"\.",
    "com",
    "org",
    "/",
    r"([a-z]+\.)*",
    "[^/]*",
    "(www)?",
    "(?i)A",
    r"\d",
    "$",
]
_ANCHORED = st.lists(st.sampled_from(_PIECES), max_size=5).map(
    lambda pieces: r"^https?://[a-c]*" + "".join(pieces)
)


def assert_agrees(scope, urls):
    assert [scope.matches(url) for url in urls] == [evaluate(node_of(scope), url) for url in urls]


@settings(max_examples=settings().max_examples // 2)
@given(st.lists(operands() | expressions(maximum=3), min_size=15, max_size=50), any_texts)
def test_long_expressions(parts, urls):
    texts = [f"({reference.written(part)} and *a*)" for part in parts[:14]]
    assert_agrees(wildfilter.parse(" or ".join(texts)), urls)
    assert_agrees(wildfilter.parse(reference.written(("or", *parts))), urls)


@pytest.mark.parametrize("signs", ["+", "+-"])
@settings(max_examples=settings().max_examples // 2)
@given(st.lists(_ANCHORED, min_size=15, max_size=30), normal_urls)
def test_long_rule_lists(signs, patterns, urls):
    lines = [f"{signs[at % len(signs)]}{pattern}g" for at, pattern in enumerate(patterns)]
    scope = wildfilter.loads("\n".join(lines), "nutch-regex")
    assert_agrees(scope, [*urls, *(url + "/x" * 3000 for url in urls[:2]), "http://a.org\n"])


def test_real_urls(corpus_urls, corpus_domains):
    for scope in crawl_filters(corpus_domains):
        assert_agrees(scope, [*corpus_urls[::1000], *list(scope.filter(corpus_urls))[:50]])
