import pytest

from wildfilter import WildfilterError
from wildfilter.base.edits import TextEdit, edited, replace_span
from wildfilter.base.source import Source, implied


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("given", ["\n", "\r\n", "\r"])
def test_new_lines_end_like_the_first_line(end, given):
    source = Source("f", f"a{end}b\n")
    assert edited(source, [replace_span(source.line(2), f"c{given}d")]) == f"a{end}c{end}d\n"


def test_edits_apply_in_any_order_once_and_only_to_their_source():
    edits = [
        TextEdit("f", 2, 3, "Z"),
        TextEdit("f", 0, 0, "X"),
        TextEdit("f", 0, 0, "X"),
        TextEdit("g", 0, 3, ""),
    ]
    assert edited(Source("f", "abc"), edits) == "XabZ"


@pytest.mark.parametrize(
    ("ranges", "message"),
    [([(0, 2), (1, 3)], "overlap"), ([(2, 4)], "outside"), ([(2, 1)], "outside")],
)
def test_impossible_edits_are_refused(ranges, message):
    with pytest.raises(WildfilterError, match=message):
        edited(Source("f", "abc"), [TextEdit("f", start, stop, "") for start, stop in ranges])


def test_an_implied_rule_cannot_be_edited():
    with pytest.raises(WildfilterError, match="cannot be edited"):
        replace_span(implied(Source("f", "abc")), "x")
