"""Java's regex syntax, held to java.util.regex."""

from itertools import product

import pytest
import regex
from hypothesis import assume, example, given, settings

import wildfilter
from tests.support.java import JavaError
from tests.support.strategies import java_regexes, regex_soup, regex_subjects
from wildfilter.base.errors import RegexError, UnsupportedRegex
from wildfilter.base.source import Source
from wildfilter.engine.matching.reference import evaluate
from wildfilter.language.regexes import read_regex
from wildfilter.model.nodes import URL, Operand
from wildfilter.regexes.dialects.java_reader import read_java


@settings(max_examples=5 * settings().max_examples)
@given(java_regexes | regex_soup, regex_subjects)
@example(r"(?!^|\b)", ["😀a", "a"])
@example(r"\B", ["a😀a", "a-a"])
def test_agrees_with_java(java, pattern, subjects):
    assume(java.version < 19 or r"\b" not in pattern.lower())  # there, \b became ASCII
    try:
        verdicts = java.verdicts("find", pattern, subjects)
    except JavaError:
        with pytest.raises(RegexError):
            read_java(pattern)
        return
    try:
        read_java(pattern)
    except UnsupportedRegex:
        return
    scope = wildfilter.loads(f"+{pattern}", "nutch-regex")
    assert list(map(scope.matches, subjects)) == verdicts
    assert [scope.explain(subject).accepted for subject in subjects] == verdicts
    assert [bool(regex.search(scope.to_regex(), subject)) for subject in subjects] == verdicts

    plain = {s: v for s, v in zip(subjects, verdicts, strict=True) if s and s.isprintable()}
    optimized = scope.dumps("nutch-regex", optimize=True)
    assert java.verdicts("regex-file", optimized, list(plain)) == list(plain.values())
    assert list(map(wildfilter.parse(str(scope)).matches, plain)) == list(plain.values())


@pytest.mark.parametrize("group", ["(/[^/]+)", "(/[^/]*)", "(a*)", "(/a|)", "^.*?(.+?)"])
@pytest.mark.parametrize("loop", [r"\1{2,}", r"(?:\1){3}x", r"(\1){2,3}?$", r"(?:\1|x){2}/"])
def test_counted_backreferences_agree_with_java(java, group, loop):
    subjects = ["".join(each) for each in product(["/a", "a", "/", "x"], repeat=4)]
    scope = wildfilter.loads(f"+{group}{loop}", "nutch-regex")
    verdicts = java.verdicts("find", group + loop, subjects)
    assert list(map(scope.matches, subjects)) == verdicts
    assert java.verdicts("regex-file", scope.dumps("nutch-regex"), subjects) == verdicts


@pytest.mark.parametrize("syntax", ["java", "javascript", "python", "pcre"])
def test_the_loop_rule_is_read_in_each_syntax(syntax):
    operand = Operand(read_regex(Source("rule", r"(/[^/]+)\1{2,}").whole, syntax=syntax), URL)
    assert evaluate(operand, "https://example.com/a/a/a/x")
    assert not evaluate(operand, "https://example.com/a/a/x")


@pytest.mark.parametrize(
    ("pattern", "construct"),
    [
        (r"\X", "grapheme"),
        ("(?iu)é", "Unicode case folding"),
        ("(?<=/a*c*)x", "lookbehind without a maximum length"),
        ("((a{1000}){1000}){1000}", "repeat counts"),
        ("(" * 101 + ")" * 101, "nesting"),
    ],
)
def test_what_cannot_be_reproduced_is_refused_by_name(pattern, construct):
    with pytest.raises(UnsupportedRegex, match=construct):
        read_java(pattern)
