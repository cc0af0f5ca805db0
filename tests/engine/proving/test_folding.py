"""Proofs over folded lists, against trying every short text."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wildfilter
from tests.engine.proving.test_prover import (
    SHORT,
    STEPS,
    and_case,
    glob_case,
    not_case,
    or_case,
    regex_case,
    rules_case,
)
from tests.support.small_world import TEXTS, patterns, patterns_with_backreferences
from wildfilter.api.filter import node_of
from wildfilter.engine.proving import folding
from wildfilter.engine.proving.atoms import Atom
from wildfilter.engine.proving.overlap import Overlap
from wildfilter.engine.proving.prover import EditProver, Prover, differing
from wildfilter.regexes.automaton import Budget

# Most are narrow, or the first rules of a list would hide the rest.
narrow = st.builds(str.__add__, st.sampled_from(TEXTS[3:]), st.sampled_from(["", "*"]))
tests = st.one_of(narrow.map(glob_case), narrow.map(glob_case), patterns.map(regex_case))
rules = st.tuples(st.booleans(), tests)
lists = st.sampled_from(
    [
        lambda rules: rules_case(rules, False),
        lambda rules: rules_case(rules, True),
        lambda rules: or_case([test for _, test in rules]),
        lambda rules: and_case([not_case(test) for _, test in rules]),
    ]
)


@st.composite
def edited_lists(draw):
    """A list, and the same with some rules added, removed, moved or given the other verdict."""
    old = draw(st.lists(rules, min_size=4, max_size=10))
    new = list(old)
    for _ in range(draw(st.integers(1, 2))):
        accept, test = new.pop(draw(st.integers(0, len(new) - 1)))
        put_back = [(accept, test)], [(not accept, test)], [(accept, test), draw(rules)], []
        for rule in draw(st.sampled_from(put_back)):
            new.insert(draw(st.integers(0, len(new))), rule)
    build = draw(lists)
    return build(old), draw(st.just(build) | lists)(new)


@settings(max_examples=2 * settings().max_examples)
@given(edited_lists(), tests, st.integers(1, 3))
def test_it_finds_a_text_if_and_only_if_there_is_one(pair, other, min_fold):
    old, new = pair
    prover = Prover(STEPS)
    with patch.multiple(folding, MIN_LIST=2, MIN_FOLD=min_fold):
        for cases in ([old, not_case(new)], [new, not_case(old)], [old, other]):
            node, texts = and_case(cases)
            assert prover.find(node, assumptions=SHORT) in (texts or {None})


@given(patterns, st.lists(patterns_with_backreferences, min_size=3, max_size=3))
def test_regexes_that_share_a_text_are_never_called_disjoint(pattern, others):
    (node, texts), budget = regex_case(pattern), Budget(STEPS)
    overlap = Overlap(Atom(node, budget).bounds.wide, budget)
    for other, its_texts in map(regex_case, others):
        assert overlap.is_possible(other) or not texts & its_texts


def site_rule(sign, name):
    return rf"{sign}^https?://([a-z0-9-]+\.)*{name}\.org/"


RULES = [site_rule("+-"[at % 2], f"site{at}") for at in range(600)]


@pytest.mark.parametrize(
    ("edited", "relation"),
    [
        ([*RULES[:300], site_rule("+", "new"), *RULES[300:]], "narrower"),
        ([*RULES[:300], site_rule("-", "new"), *RULES[300:]], "equivalent"),
        ([*RULES[:300], site_rule("-", r"shop\.site500"), *RULES[300:]], "wider"),
        ([*RULES[:300], site_rule("-", r"shop\.site100"), *RULES[300:]], "equivalent"),
        ([*RULES[:300], r"-\.pdf$", *RULES[300:]], "wider"),
        ([*RULES[:300], *RULES[301:]], "wider"),
        ([*RULES[1:500], RULES[0], *RULES[500:]], "equivalent"),
    ],
)
def test_one_edit_takes_fewer_steps_than_the_whole_list_would(edited, relation):
    old, new = (wildfilter.loads("\n".join(each), "nutch-regex") for each in (RULES, edited))
    assert wildfilter.compare(old, new, steps=200_000).relation == relation


def test_a_list_file_is_not_taken_for_the_names_that_it_holds_today(tmp_path):
    (tmp_path / "names.txt").write_text("listed.org\n")
    shared = " or ".join(f"*/page{at}" for at in range(folding.MIN_LIST))
    sides = []
    for term in ("site:@names.txt", "site:listed.org"):
        (tmp_path / "scope.wf").write_text(f"{shared} or {term}")
        sides.append(node_of(wildfilter.load(tmp_path / "scope.wf")))
    assert Prover(STEPS).find(differing(*sides)) is None
    assert not EditProver(STEPS).proves_equal(*sides)
