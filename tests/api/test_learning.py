import pytest

import wildfilter
from wildfilter.api.learning import learn

WANTED = [f"https://example.com/{name}" for name in "abc"]
UNWANTED = [f"https://{name}.org/{name}" for name in "abc"]


def test_the_result_has_a_filter():
    learned = learn(iter(WANTED), iter(UNWANTED))
    assert [*filter(learned.filter.matches, WANTED + UNWANTED)] == WANTED
    assert (learned.total, learned.mistakes) == (6, ())


def test_a_url_on_both_sides_is_named_by_its_indexes():
    with pytest.raises(wildfilter.WildfilterError, match=r"wanted\[1\] and unwanted\[0\]"):
        learn(WANTED, WANTED[1:2])
