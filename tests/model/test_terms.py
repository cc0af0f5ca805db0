"""The shorthand terms agree with the reference, in the matcher and in every engine."""

import pickle

import pytest
import regex
from hypothesis import assume, given

import wildfilter
from tests.formats.common.test_include_exclude import (  # noqa: F401
    as_seen,
    browsertrix,
    heritrix,
    in_target,
    scrapy,
    stormcrawler,
    target,
    wget,
)
from tests.formats.engines.test_sql import selected  # noqa: F401
from tests.support import reference
from tests.support.strategies import (
    any_texts,
    exact_on,
    expressions,
    shorthand_terms,
    structured_urls,
)

filters = expressions(shorthand_terms, maximum=3)


def scope_of(expression):
    return wildfilter.parse(reference.written(expression))


def verdicts(expression, urls):
    return [reference.accepts(expression, url) for url in urls]


@given(filters, structured_urls | any_texts)
def test_in_python(expression, urls):
    scope, expected = scope_of(expression), verdicts(expression, urls)
    assert list(map(scope.matches, urls)) == expected
    assert list(map(pickle.loads(pickle.dumps(scope)).matches, urls)) == expected
    assert [scope.explain(url).accepted for url in urls] == expected
    pattern = scope.to_regex()
    assert [bool(regex.search(pattern, url)) for url in urls] == expected


@given(filters, structured_urls)
def test_in_other_crawlers(target, in_target, expression, urls):  # noqa: F811
    urls = exact_on(expression, as_seen(target, urls))
    assume(urls)
    assert in_target(scope_of(expression), urls) == verdicts(expression, urls)


@given(filters, structured_urls)
def test_in_dk_brics(brics, expression, urls):
    urls = exact_on(expression, urls)
    try:
        rules = scope_of(expression).dumps("nutch-automaton")
    except wildfilter.TranslationError as error:
        assert regex.search("repeats .*backreference", str(error))  # noqa: PT017
    else:
        assert brics.verdicts("automaton-file", rules, urls) == verdicts(expression, urls)


@pytest.mark.parametrize("name", ["depth", "params", "repeats", "length"])
@pytest.mark.parametrize("number", [8, 900])
def test_long_urls_do_not_overflow_javas_stack(java, name, number):
    expression = ("measure", name, ">", number)
    urls = [f"http://a.com/{tail}" for tail in ("a/" * 1000, "?" + "a&" * 1000, "a" * 2000)]
    rules = scope_of(expression).dumps("nutch-regex")
    assert java.verdicts("regex-file", rules, urls) == verdicts(expression, urls)


@pytest.mark.parametrize(("name", "number"), [("depth", 8), ("params", 4), ("length", 300)])
def test_neighbouring_bounds_are_decided(name, number):
    wide, narrow = (wildfilter.parse(f"{name} > {n}") for n in (number, number + 1))
    comparison = wildfilter.compare(wide, narrow)
    assert comparison.relation != "undecided"
    assert comparison.only_right is None
    assert reference.measured(name, comparison.only_left) == number + 1


def test_explanations_give_what_was_found():
    deep = scope_of(("not", ("measure", "depth", ">", 8))).explain("http://a.com" + "/a" * 11)
    assert deep.reason == "Rejected because it matches depth > 8 (its depth is 11)."
    assert "matches depth > 8 (its depth is 11)  ◀" in deep.report()
    found = scope_of(("has", [[["b"], "*"]])).explain("http://a.com/?a=1&Bc=2")
    assert "it has the parameter Bc=2" in found.reason


@pytest.mark.parametrize(
    ("expression", "codes"),
    [
        (("measure", "depth", ">=", 0), ["matches-everything"]),
        (("measure", "params", "<", 0), ["matches-nothing"]),
        (("measure", "length", ">", 10**8), []),
        (("measure", "repeats", ">=", 3), []),
        (("has", [[["a"], "*"]]), []),
        (("site", ["a.com/docs"]), []),
        (("or", ("measure", "depth", ">", 8), ("measure", "depth", ">", 9)), ["no-effect"]),
        (("and", ("site", ["a.com/docs"]), ("not", ("measure", "repeats", ">=", 3))), []),
    ],
)
def test_lint(expression, codes):
    assert [found.code for found in wildfilter.lint(scope_of(expression))] == codes


def test_a_huge_number_is_refused_by_name():
    with pytest.raises(wildfilter.TranslationError, match=r"length > 70000: .* cannot count"):
        scope_of(("measure", "length", ">", 70_000)).dumps("nutch-regex")


@pytest.mark.parametrize("text", [r"query has a\,b,x\ y*", r"site:a.com/a\(b\),é.org/x\*y"])
def test_special_characters_are_printed_as_written(text):
    assert str(wildfilter.parse(text)) == text


@pytest.mark.parametrize("word", ["and", "or", "NOT"])
def test_an_item_named_like_an_operator_is_read_back(word):
    lists = [f"query has \\{word}"]
    for length in range(60, 80):  # one of these brings the word to the end of the line
        lists += [f"{term}{'a' * length},{word}" for term in ("query has ", "ext:")]
    for text in lists:
        printed = wildfilter.parse(text).dumps("wildfilter")
        assert wildfilter.parse(printed).matches(f"http://a.com/x.{word}?{word}=1")


@pytest.mark.parametrize("items", ["a=b", "a=", "a=*", "*=", "*=*", "a=?*,b", "a*=b*=*", "*=B,*"])
def test_a_value_agrees_with_the_reference(items):
    patterns = [[c if c in "*?" else [c] for c in item] for item in items.split(",")]
    queries = ["", "&", "=", "a", "a=", "A=B", "a=bc", "xa=b", "c=a=b", "a=b=", "c&a=b&d", "a&b"]
    queries += ["&&a", "&a=b"]
    urls = [f"http://a.com/?{query}{end}" for query in queries for end in ("", "#&a=b")]
    scope, expected = scope_of(("has", patterns)), verdicts(("has", patterns), urls)
    assert list(map(scope.matches, urls)) == expected
    assert [bool(regex.search(scope.to_regex(), url)) for url in urls] == expected
    assert str(scope) == f"query has {items.lower()}"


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
