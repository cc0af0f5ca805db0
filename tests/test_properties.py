"""Every way to a verdict agrees with the reference."""

import pickle

import pytest
import regex
from hypothesis import given

import wildfilter
from tests.support import reference
from tests.support.data import EXAMPLES
from tests.support.strategies import any_texts, exact_on, expressions, plain_urls


def parsed(expression, urls):
    verdicts = [reference.accepts(expression, url) for url in urls]
    return wildfilter.parse(reference.written(expression)), verdicts


@given(expressions(), any_texts)
def test_matcher_explainer_and_regex(expression, urls):
    scope, verdicts = parsed(expression, urls)
    assert list(map(scope.matches, urls)) == verdicts
    assert [scope.explain(url).accepted for url in urls] == verdicts
    assert [bool(regex.search(scope.to_regex(), url)) for url in urls] == verdicts


@given(expressions(), any_texts)
def test_print_then_parse(expression, urls):
    scope, verdicts = parsed(expression, urls)
    assert list(map(wildfilter.parse(str(scope)).matches, urls)) == verdicts
    assert list(map(pickle.loads(pickle.dumps(scope)).matches, urls)) == verdicts


@pytest.mark.parametrize("optimize", [False, True])
@given(expressions(), plain_urls)
def test_export_runs_in_java(java, optimize, expression, urls):
    urls = exact_on(expression, urls)
    scope, verdicts = parsed(expression, urls)
    rules = scope.dumps("nutch-regex", optimize=optimize)
    assert java.verdicts("regex-file", rules, urls) == verdicts


@given(expressions(), plain_urls)
def test_export_then_import(expression, urls):
    urls = exact_on(expression, urls)
    scope, verdicts = parsed(expression, urls)
    imported = wildfilter.loads(scope.dumps("nutch-regex"), "nutch-regex")
    assert list(map(imported.matches, urls)) == verdicts
    assert list(map(wildfilter.parse(str(imported)).matches, urls)) == verdicts


@given(expressions(maximum=4), expressions(maximum=4), plain_urls)
def test_filters_combine_across_formats(left, right, urls):
    urls = exact_on(("or", left, right), urls)
    first = wildfilter.parse(reference.written(left))
    second = wildfilter.parse(reference.written(right))
    second = wildfilter.loads(second.dumps("nutch-regex"), "nutch-regex")
    for scope, meaning in [
        (first & ~second, ("and", left, ("not", right))),
        (~(second | first), ("not", ("or", left, right))),
    ]:
        verdicts = [reference.accepts(meaning, url) for url in urls]
        exported = wildfilter.loads(scope.dumps("nutch-regex"), "nutch-regex")
        for each in (scope, exported, wildfilter.parse(str(scope))):
            assert list(map(each.matches, urls)) == verdicts


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["expression"])
class TestExamples:
    def test_in_python(self, example):
        scope = wildfilter.parse(example["expression"])
        for verdict, urls in ((True, example["accepts"]), (False, example["rejects"])):
            for url in urls:
                assert scope.matches(url) is verdict
                assert scope.explain(url).accepted is verdict
                assert bool(regex.search(scope.to_regex(), url)) is verdict

    def test_in_java(self, java, example):
        rules = wildfilter.parse(example["expression"]).dumps("nutch-regex")
        assert all(java.verdicts("regex-file", rules, example["accepts"]))
        assert not any(java.verdicts("regex-file", rules, example["rejects"]))
