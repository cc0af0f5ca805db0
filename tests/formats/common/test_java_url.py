from hypothesis import given
from hypothesis import strategies as st

from wildfilter.formats.common.java_url import java_url

WORDS = [*"//:@?#[]. \\aA1-+é", "//", "[::1]", ":80", "a.com", "%41", ".."]
schemes = st.sampled_from(["http://", "HTTP:", "ftp://", "file:", " https://", "url:http://", ""])
urls = st.tuples(schemes, st.lists(st.sampled_from(WORDS), max_size=7).map("".join)).map("".join)


@given(st.lists(urls, min_size=20, max_size=20))
def test_agrees_with_java(java, texts):
    for text, answer in zip(texts, java.ask("url", "", texts), strict=True):
        url = java_url(text)
        parts = [url.scheme, url.host, url.path, url.path + url.query] if url else [""]
        assert parts == answer.strip("\n").split("\uffff"), text
