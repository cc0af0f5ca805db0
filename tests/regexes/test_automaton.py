"""Automata against a backtracking engine, on every short text."""

from functools import reduce

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tests.support.small_world import TEXTS, found_in, patterns
from wildfilter.base.errors import Inexpressible
from wildfilter.regexes.automaton import Automaton, Budget, OutOfSteps, partition
from wildfilter.regexes.charset import chars
from wildfilter.regexes.dialects.java_reader import read_java


def automaton_of(pattern, steps=10**7):
    return Automaton(read_java(pattern), Budget(steps))


def state_after(automaton, text):
    return reduce(automaton.step, text, automaton.start)


@settings(max_examples=3 * settings().max_examples)
@given(patterns)
@example("^(?>a|ab)/")
@example("^a*+a")
@example("^(?:a(?!b)|b)+$")
@example("^(?>a*?)b")
@example(r"a\b*+/")
@example("^++a")
def test_it_accepts_the_texts_in_which_the_regex_is_found(pattern):
    automaton = automaton_of(pattern)
    accepted = {text for text in TEXTS if automaton.accepts(state_after(automaton, text))}
    assert accepted == found_in(pattern)


@given(patterns, st.sampled_from(["", *TEXTS]))
def test_characters_that_no_set_tells_apart_lead_to_one_state(pattern, text):
    automaton = automaton_of(pattern)
    state = state_after(automaton, text)
    for part in partition(automaton.sets(state), chars("abc/-")):
        assert len({automaton.step(state, char) for char in "abc/-" if char in part}) == 1


@given(st.lists(st.text("abcdefg"), max_size=4), st.text("abcdef", min_size=1))
def test_a_partition_groups_characters_by_the_sets_that_hold_them(sets, alphabet):
    expected = {}
    for char in alphabet:
        expected.setdefault(tuple(char in each for each in sets), set()).add(char)
    parts = partition(frozenset(map(chars, sets)), chars(alphabet))
    assert len(parts) == len(expected)
    assert set(parts) == set(map(chars, expected.values()))


@pytest.mark.parametrize("pattern", [r"(a)\1", "(?<=a(?=b))b"])
def test_what_no_automaton_can_follow_is_refused(pattern):
    with pytest.raises(Inexpressible):
        automaton_of(pattern)


def test_building_and_stepping_spend_the_budget():
    with pytest.raises(OutOfSteps):
        automaton_of("a{500}", steps=100)
    automaton = automaton_of("a.{20}b", steps=300)
    with pytest.raises(OutOfSteps):
        state_after(automaton, "a" * 20)
