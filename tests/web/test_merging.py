import pytest
from hypothesis import given
from hypothesis import strategies as st

from wildfilter.web.merging import regions_of

TEXTS = st.lists(st.sampled_from(["a", "b", "c", "d", ""]), max_size=8).map("\n".join)


def merged(*texts):
    """Merge texts of one letter to a line, and write a conflict as [mine|theirs]."""
    regions = regions_of(*("\n".join(text) for text in texts))
    return "".join(
        f"[{''.join(each.mine)}|{''.join(each.theirs)}]"
        if each.merged is None
        else "".join(each.merged)
        for each in regions
    )


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "expected"),
    [
        ("abc", "Abc", "abcd", "Abcd"),
        ("a", "A", "ab", "Ab"),
        ("ab", "Ab", "aB", "AB"),
        ("ab", "aB", "axb", "axB"),
        ("abc", "ac", "abcd", "acd"),
        ("abc", "aXc", "aXc", "aXc"),
        ("abc", "aXc", "aYcd", "a[X|Y]cd"),
        ("abc", "ac", "aYc", "a[|Y]c"),
        ("ab", "abx", "aby", "ab[x|y]"),
        ("abcde", "aXe", "abYcdZe", "a[X|bYcd]Ze"),
    ],
)
def test_merging(base, mine, theirs, expected):
    assert merged(base, mine, theirs) == expected


@given(TEXTS, TEXTS, TEXTS)
def test_the_regions_hold_all_three_texts(base, mine, theirs):
    regions = list(regions_of(base, mine, theirs))
    for side, text in {"base": base, "mine": mine, "theirs": theirs}.items():
        assert [line for each in regions for line in getattr(each, side)] == text.split("\n")
