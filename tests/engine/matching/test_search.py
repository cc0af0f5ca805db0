import pytest

import wildfilter


def test_a_large_class_is_not_copied_until_memory_runs_out():
    scope = wildfilter.parse(r're:"(?:\p{L}/){15000}"')
    assert not scope.matches("https://example.com/")
    with pytest.raises(wildfilter.MatchTimeout, match="ran out of memory"):
        scope.matches("a/" * 15000)
