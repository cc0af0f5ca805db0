import io
from pathlib import Path

import pytest

import wildfilter

ALL = wildfilter.parse("*")
CALLS = {
    "stats": lambda urls: wildfilter.stats(ALL, urls).total,
    "survey": lambda urls: wildfilter.survey(urls).total,
    "compare": lambda urls: wildfilter.compare(ALL, ALL, urls=urls).urls.total,
    "learn": lambda urls: wildfilter.learn(urls, ["http://b.org/"]).total - 1,
}


@pytest.mark.parametrize("path", ["urls.txt", Path("urls.txt")])
def test_a_path_does_not_pass_for_urls(path):
    with pytest.raises(TypeError, match="read_urls"):
        wildfilter.stats(wildfilter.parse("*"), path)
    with pytest.raises(TypeError, match="read_urls"):
        wildfilter.survey(path)


def test_an_open_list_counts_as_it_does_when_clean():
    file = io.StringIO("\ufeffhttp://a.org/\r\n\r\n http://a.org/b \r\n")
    counted = wildfilter.stats(wildfilter.parse("http://a.org/*"), file)
    assert (counted.total, counted.accepted) == (2, 2)


def test_an_open_log_does_not_pass_for_urls():
    with pytest.raises(wildfilter.WildfilterError, match=r"(?s)line 2 .*read_urls"):
        wildfilter.survey(io.StringIO("http://a.org/\nfetching http://a.org/b\n"))


@pytest.mark.parametrize("name", CALLS)
@pytest.mark.parametrize("text", ["example.com/a", "10:00 fetching http://a.org/b", "url"])
def test_text_that_is_no_url_is_refused_unless_the_list_is_read_as_any_text(write, name, text):
    lines = ["http://a.org/", "mailto:me@a.org", text]
    with pytest.raises(wildfilter.WildfilterError, match=rf"{name}\(\) .* not a URL: {text}"):
        CALLS[name](lines)
    assert CALLS[name](wildfilter.read_urls(write("urls.txt", "\n".join(lines)), input="list")) == 3
