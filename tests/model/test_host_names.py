import pytest

from wildfilter.model.host_names import hosts_in, is_public_suffix, looks_like_host


@pytest.mark.parametrize(
    ("name", "likely", "certain"),
    [
        ("example.com", True, True),
        ("www.example.co.uk", True, True),
        ("example.com.py", True, True),
        ("example.museum", True, False),
        ("example.za", True, False),
        ("index.pl", True, False),
        ("index.html", False, False),
        ("app.js", False, False),
        ("all.zip", False, False),
        ("login.do", False, False),
        ("com", False, False),
        ("example.com/", False, False),
    ],
)
def test_looks_like_host(name, likely, certain):
    assert (looks_like_host(name), looks_like_host(name, strict=True)) == (likely, certain)


def test_hosts_in():
    text = "https://a.example.org/app.js?from=b.net.html"
    assert [found[0] for found in hosts_in(text)] == ["a.example.org", "b.net"]


def test_is_public_suffix():
    assert list(filter(is_public_suffix, ["uk", "co.uk", "bbc.co.uk", "html"])) == ["uk", "co.uk"]
