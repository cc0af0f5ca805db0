import re

from hypothesis import given
from hypothesis import strategies as st

from tests.support.strategies import texts_over
from wildfilter import loads
from wildfilter.api.filter import node_of
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.coverage import Coverage
from wildfilter.engine.proving.examples import UrlFinder

_REGEXES = ["a", "b", "ab", "^a", "b$", "^ab$", "a.b", "a|b", "^[^a]", "^.$", "."]
_TEXTS = [text for text in texts_over("abc", 6) if text]


@given(st.lists(st.sampled_from(_REGEXES), min_size=2, max_size=4))
def test_a_rule_is_dead_exactly_if_its_cover_takes_all_its_texts(regexes):
    listing = node_of(loads("".join(f"+{each}\n" for each in regexes), "nutch-regex"))
    coverage = Coverage(UrlFinder(budgets.LINT), listing)
    matched = [{text for text in _TEXTS if re.search(each, text)} for each in regexes]
    for at, own in enumerate(matched):
        cover = coverage.cover_of(at)
        assert (cover is not None) == (own <= set().union(*matched[:at]))
        if cover is not None:
            assert max(cover) < at
            assert own <= set().union(*(matched[other] for other in cover))
