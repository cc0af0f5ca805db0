import pytest

from wildfilter import WildfilterError
from wildfilter.api.url_lists import read_urls

A, B = "https://a.com/", "https://b.com/"


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.txt", f"{A}\n# note\n{B}\n", {}),
        ("a.csv", f"id,url\n1,{A}\n2,\n3,{B}\n", {}),
        ("a.csv", f"from,to\n{B},{A}\n{A},{B}\n", {"column": "to"}),
        ("a.txt", f"1 {A}\n2 {B}\n", {"field": 2}),
        ("a.csv", f"see {A}, and\nthen {B}.\n", {"input": "text"}),
    ],
)
def test_the_urls_are_those_that_filter_reads(write, name, text, options):
    assert list(read_urls(write(name, text), **options)) == [A, B]


def test_a_bad_line_is_an_error(write):
    with pytest.raises(WildfilterError, match=r"a\.txt:2: error: not a URL: b\.com"):
        list(read_urls(write("a.txt", f"{A}\nb.com\n")))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"input": "csv"}, "must be one of list"),
        ({"field": 0}, "counts from 1"),
        ({"input": "sitemap", "column": "a"}, 'input="sitemap" takes no column='),
    ],
)
def test_a_wrong_option_fails_before_reading(options, message):
    with pytest.raises(WildfilterError, match=message):
        read_urls("missing", **options)
