"""The search of a product of automata, against trying every short text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.small_world import ONLY_TEXTS, TEXTS, found_in, patterns
from wildfilter.engine.proving.product import StateLimitReached, find_text
from wildfilter.regexes.automaton import Automaton, Budget
from wildfilter.regexes.dialects.java_reader import read_java


def search(goals, states=10**6):
    budget = Budget(10**7)
    automata = [(Automaton(read_java(pattern), budget), wanted) for pattern, wanted in goals]
    return find_text(automata, budget, states)


@given(st.lists(st.tuples(patterns, st.booleans()), min_size=1, max_size=3))
def test_it_finds_a_text_if_and_only_if_there_is_one(goals):
    fitting = set(TEXTS)
    for pattern, wanted in goals:
        fitting = fitting & found_in(pattern) if wanted else fitting - found_in(pattern)
    assert search([*goals, (ONLY_TEXTS, True)]) in (fitting or {None})


def test_a_search_that_is_cut_short_proves_nothing():
    with pytest.raises(StateLimitReached):
        search([("^a{50}$", True)], states=10)
