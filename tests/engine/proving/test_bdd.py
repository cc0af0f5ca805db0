"""Diagrams against truth tables."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wildfilter.engine.proving.bdd import FALSE, TRUE, Diagrams
from wildfilter.regexes.automaton import Budget, OutOfSteps

VARIABLES = 4
ROWS = list(product([False, True], repeat=VARIABLES))

formulas = st.recursive(
    st.tuples(st.just("literal"), st.integers(0, VARIABLES - 1), st.booleans()),
    lambda inner: st.one_of(
        st.tuples(st.just("not"), inner),
        st.tuples(st.sampled_from(["all", "any"]), st.lists(inner, max_size=3)),
        st.tuples(st.just("choose"), inner, inner, inner),
    ),
    max_leaves=12,
)


def holds(formula, row):
    match formula:
        case ("literal", variable, value):
            return row[variable] == value
        case ("not", inner):
            return not holds(inner, row)
        case ("all", parts):
            return all(holds(part, row) for part in parts)
        case ("any", parts):
            return any(holds(part, row) for part in parts)
        case ("choose", test, then, otherwise):
            return holds(then if holds(test, row) else otherwise, row)


def build(diagrams, formula):
    match formula:
        case ("literal", variable, value):
            return diagrams.literal(variable, value)
        case ("not", inner):
            return diagrams.negation(build(diagrams, inner))
        case ("all", parts):
            return diagrams.all_of(build(diagrams, part) for part in parts)
        case ("any", parts):
            return diagrams.any_of(build(diagrams, part) for part in parts)
        case ("choose", *parts):
            return diagrams.choose(*(build(diagrams, part) for part in parts))


def true_rows(formula):
    return [row for row in ROWS if holds(formula, row)]


@given(formulas)
def test_a_formula_is_the_same_node_as_its_truth_table(formula):
    diagrams = Diagrams(Budget(10**6))
    rows = [diagrams.all_of(map(diagrams.literal, range(VARIABLES), row)) for row in ROWS]
    built = build(diagrams, formula)
    admitted = [diagrams.all_of([built, row]) != FALSE for row in rows]
    assert admitted == [holds(formula, row) for row in ROWS]
    assert built == diagrams.any_of(row for row, is_in in zip(rows, admitted, strict=True) if is_in)
    assert (built == TRUE) == all(admitted)


@given(formulas.filter(true_rows))
def test_the_simplest_case_suffices_and_has_the_fewest_true_variables(formula):
    diagrams = Diagrams(Budget(10**6))
    case = diagrams.simplest_case(build(diagrams, formula))
    completions = [row for row in ROWS if all(row[at] == value for at, value in case)]
    assert completions
    assert all(holds(formula, row) for row in completions)
    assert sum(value for _, value in case) == min(map(sum, true_rows(formula)))


def test_a_diagram_may_be_deeper_than_the_stack():
    diagrams = Diagrams(Budget(10**6))
    some = diagrams.any_of(map(diagrams.literal, range(20_000)))
    assert diagrams.simplest_case(diagrams.negation(some)) == [(at, False) for at in range(20_000)]


def test_an_exponential_diagram_runs_out_of_steps():
    diagrams = Diagrams(Budget(10_000))
    pairs = [diagrams.all_of(map(diagrams.literal, (at, at + 30))) for at in range(30)]
    with pytest.raises(OutOfSteps):
        diagrams.any_of(pairs)
