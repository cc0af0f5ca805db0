"""The prover against trying every short text.

An assumption confines each question to those texts, so both a find and a proof can be checked.
"""

import fnmatch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.small_world import (
    ONLY_TEXTS,
    TEXTS,
    found_in,
    patterns,
    patterns_with_backreferences,
)
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.model import nodes
from wildfilter.regexes.dialects.java_reader import read_java

SHORT = [nodes.Assumption("short texts", read_java(ONLY_TEXTS))]
STEPS = 10**7


# A case is a node, together with the texts that it accepts by set algebra.
def regex_case(pattern):
    return nodes.Operand(nodes.Regex(read_java(pattern))), found_in(pattern)


def glob_case(pattern):
    wild = {"*": nodes.Wild.RUN, "?": nodes.Wild.ONE}
    test = nodes.glob(wild.get(char, char) for char in pattern)
    return nodes.Operand(test), {text for text in TEXTS if fnmatch.fnmatchcase(text, pattern)}


def not_case(case):
    return nodes.Not(case[0]), set(TEXTS) - case[1]


def and_case(cases):
    children, texts = zip(*cases, strict=True)
    return nodes.And(children), set.intersection(*texts)


def or_case(cases):
    children, texts = zip(*cases, strict=True)
    return nodes.Or(children), set.union(*texts)


def rules_case(rules, default):
    node = nodes.FirstMatch(tuple(nodes.Rule(sign, when) for sign, (when, _) in rules), default)

    def accepts(text):
        return next((sign for sign, (_, texts) in rules if text in texts), default)

    return node, set(filter(accepts, TEXTS))


def cases_over(regexes):
    def combine(inner):
        several = st.lists(inner, min_size=2, max_size=3)
        rules = st.lists(st.tuples(st.booleans(), inner), max_size=4)
        return st.one_of(
            inner.map(not_case),
            several.map(and_case),
            several.map(or_case),
            st.builds(rules_case, rules, st.booleans()),
        )

    globs = st.text("ab/**?", min_size=1, max_size=4).map(glob_case)
    return st.recursive(regexes.map(regex_case) | globs, combine, max_leaves=5)


@settings(max_examples=2 * settings().max_examples)
@given(cases_over(patterns), cases_over(patterns))
def test_it_finds_a_text_if_and_only_if_there_is_one(left, right):
    prover = Prover(STEPS)  # one for all three questions, since it keeps what it has learnt
    for node, texts in (and_case([left, right]), and_case([left, not_case(right)]), right):
        assert prover.find(node, assumptions=SHORT) in (texts or {None})


@given(cases_over(patterns))
def test_an_example_is_accepted_too(case):
    node, texts = case
    assert Prover(STEPS).example(node, assumptions=SHORT) in (texts or {None})


@given(st.lists(cases_over(patterns_with_backreferences), min_size=2, max_size=2).map(and_case))
def test_with_backreferences_it_is_right_or_undecided(case):
    node, texts = case
    try:
        found = Prover(STEPS).find(node, assumptions=SHORT)
    except Undecided:
        return
    assert found in (texts or {None})


def test_a_backreference_is_not_taken_for_its_approximation():
    node, texts = and_case([regex_case(r"^(a|b)\1$"), not_case(regex_case("^(aa|bb)$"))])
    assert not texts
    with pytest.raises(Undecided):
        Prover(STEPS).find(node, assumptions=SHORT)


def test_running_out_of_steps_is_undecided_and_leaves_the_prover_usable():
    prover = Prover(2_000)
    hard, _ = and_case([regex_case("a.{14}$"), not_case(regex_case("a.{13}.$"))])
    with pytest.raises(Undecided):
        prover.find(hard)
    assert prover.find(glob_case("ab")[0]) == "ab"
