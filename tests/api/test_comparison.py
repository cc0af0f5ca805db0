import random

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import wildfilter
from tests.support import reference
from tests.support.data import EXAMPLES
from tests.support.strategies import expressions, java_regexes, operands, plain_urls, texts_over
from wildfilter import compare, loads, parse
from wildfilter.api.filter import node_of
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.comparison import compare_nodes
from wildfilter.engine.rewriting.short_forms import short_form_assumptions

LOOP_RULE = r"-.*(/[^/]+)/[^/]+\1/[^/]+\1/"


def assert_sound(comparison, in_left, in_right, texts):
    for shown, inside, outside, proofs in [
        (comparison.only_left, in_left, in_right, ("equivalent", "narrower")),
        (comparison.only_right, in_right, in_left, ("equivalent", "wider")),
    ]:
        if shown is not None:
            assert inside(shown)
            assert not outside(shown)
        if comparison.relation in proofs:
            assert [text for text in texts if inside(text) and not outside(text)] == []


def assert_decided_and_sound(left, right, texts):
    comparison = compare(parse(reference.written(left)), parse(reference.written(right)))
    assert comparison.relation != "undecided"
    assert "open" not in comparison.reason
    in_left, in_right = (lambda text, e=e: reference.accepts(e, text) for e in (left, right))
    assert_sound(comparison, in_left, in_right, texts)


small_expressions = expressions(operands(["a", "b", "A"], terms=False), maximum=5)


@given(small_expressions, small_expressions)
def test_sound_against_brute_force(left, right):
    assert_decided_and_sound(left, right, texts_over("abAc", 4))


#: Without the shorthand terms, since a proof about `repeats` may be undecided.
basic_expressions = expressions(operands(shorthand=False), maximum=10)


@given(basic_expressions, basic_expressions, plain_urls)
def test_ten_operands_are_always_decided(left, right, urls):
    assert_decided_and_sound(left, right, urls)


@given(st.lists(java_regexes, min_size=2, max_size=2))
def test_sound_on_regexes(patterns):
    try:
        left, right = (loads(f"+{pattern}", "nutch-regex") for pattern in patterns)
    except wildfilter.ParseError:
        assume(False)
    texts = texts_over("ab/A1é ", 3) + texts_over("ab", 6)
    assert_sound(compare(left, right, steps=200_000), left.matches, right.matches, texts)


@pytest.mark.parametrize(
    ("left", "right", "relation", "url"),
    [
        (
            "*d.com* and not (*d.com/a* and not *d.com/a/b*)",
            "*d.com* and not *d.com/a* or *d.com/a/b*",
            "equivalent",
            None,
        ),
        ("*.pdf", "*.pdf and not */zq7/*/x?x/*", "wider", "http://example.com/zq7/a/x.x/a.pdf"),
        ("site:www.a.org", "site:a.org", "narrower", "http://a.org/"),
        ("ext:gif", "ext:gif or ext:svg", "narrower", "http://example.com/a.svg"),
        ("site:a.org", "host:a.org or host:*.a.org", "equivalent", None),
        (r're:"^(?:a|ab)+$"', r're:"^a(?:b?a)*b?$"', "equivalent", None),
        ("*?*", "*", "equivalent", None),
        ("*://*.x.com/*", "not *", "wider", "http://www.x.com/"),
    ],
)
def test_known_pairs(left, right, relation, url):
    comparison = compare(parse(left), parse(right))
    assert (comparison.relation, comparison.only_left or comparison.only_right) == (relation, url)


def test_a_backreference_cancels_or_is_shown():
    guarded = loads(f"{LOOP_RULE}\n+.", "nutch-regex")
    trimmed = loads(f"-{LOOP_RULE[3:]}\n+.", "nutch-regex")
    assert compare(guarded, trimmed).relation == "equivalent"
    assert compare(guarded, parse("*")).only_right == "http://example.com/a/a/a/a/a/"


def test_a_backreference_that_prevents_an_answer_is_named():
    comparison = compare(parse(r're:"^(a+)b\1$"'), parse(r're:"^(a+)b(?=a)\1$"'))
    assert comparison.relation == "undecided"
    assert "backreference" in comparison.reason


def test_the_budget_is_counted_in_steps():
    left, right = parse(r're:"a[ab]{12}$"'), parse(r're:"a[ab]{11}(?:a|b)$" or re:"a[ab]{12}$x"')
    results = {compare(left, right, steps=2000) for _ in range(2)}
    assert [(each.relation, each.reason) for each in results] == [
        ("undecided", "the search needs more than 2,000 steps")
    ]


def test_a_hundred_operands_with_one_changed():
    words = [f"*{number:x}*" for number in random.Random(1).sample(range(2**16, 2**20), 101)]
    clauses = [f"({a} or {b})" for a, b in zip(words[:40], words[40:80], strict=True)]
    left, right = (
        parse(" and ".join(clauses) + f" and not ({' or '.join(excluded)})")
        for excluded in (words[80:100], words[81:])
    )
    assert compare(left, right).reason == "each accepts URLs that the other rejects"


def test_sites_with_an_exception_each_equal_their_expression():
    rules = "".join(f"-^http://s{n}\\.org/x/\n+^http://s{n}\\.org/\n" for n in range(100))
    scope = loads(rules, "nutch-regex")
    assert compare(scope, parse(str(scope))).relation == "equivalent"


def test_a_proof_about_parsed_urls_says_so():
    comparison = compare(loads("a.org", "nutch-domain"), parse("site:a.org"))
    assert comparison.relation == "equivalent"
    assert "lower-case ASCII host" in comparison.reason


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["expression"])
def test_examples_equal_their_export(example):
    scope = parse(example["expression"])
    export = node_of(loads(scope.dumps("nutch-regex"), "nutch-regex"))
    limit = short_form_assumptions(export)  # a term's export is exact on well-formed URLs
    assert compare_nodes(node_of(scope), export, budgets.PROOF, limit).relation == "equivalent"


def test_real_files_equal_their_conversions(real_files):
    for case in real_files:
        if case["format"] in ("nutch-regex", "stormcrawler"):
            scope = wildfilter.load(case["path"], case["format"])
            optimised = loads(scope.dumps("nutch-regex", optimize=True), "nutch-regex")
            for copy in (parse(str(scope)), optimised):
                assert compare(scope, copy).relation == "equivalent", case["file"]


@pytest.mark.parametrize("members", ["[^a-z]", r"\W"])
def test_a_group_is_narrowed_to_a_text_that_it_matches(members):
    doubled = f're:"({members})\\1"'
    assert compare(parse(doubled), parse(f'{doubled} or re:"/aa[0-9]{{2}}"')).relation == "narrower"


_BODIES = st.sampled_from(["a", "[^a]", ".", "a|b", "[ab]+", r"\W?", "(?i)b", "a*b"])
_TAILS = st.sampled_from([r"\1", r"b\1$", r"(?!\1).", r"(?i)\1", r"\1+/", r"(?:\1|A)b"])


@given(st.sampled_from(["", "^"]), _BODIES, _TAILS, small_expressions)
def test_sound_on_backreferences(start, body, tail, other):
    left = parse(f're:"{start}({body}){tail}"')
    right = parse(reference.written(other))
    for pair in ((left, right), (left, left | right), (left & right, right)):
        assert_sound(compare(*pair), pair[0].matches, pair[1].matches, texts_over("abA/", 4))


def test_a_difference_outside_the_form_is_still_one():
    assert compare(loads("+* -*/café/*", "httrack"), loads("+*", "httrack")).relation == "narrower"
