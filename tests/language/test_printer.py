import pytest

import wildfilter


@pytest.mark.parametrize(
    "expression",
    [
        "*example.com* and not (*.gif or */cgi-bin/*)",
        "a or (b and c)",
        '"or" or "a b" or "#x" or "site:a" or i"*.jpg"',
        r'*\?* or re:"\d+" or path:"/a (b)" or ext:gif,tar.gz',
    ],
)
def test_prints_as_written(expression):
    assert str(wildfilter.parse(expression)) == expression


def test_long_filters_are_wrapped():
    sites = " or ".join(f"*site{number}.example*" for number in range(20))
    names = ",".join(f"site{number}.example" for number in range(20))
    lines = str(wildfilter.parse(f"({sites}) and not site:{names}")).split("\n")
    assert lines[:3] == ["(", "  *site0.example*", "  or *site1.example*"]
    assert max(map(len, lines)) <= 88
