import pytest

import wildfilter


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("example.com", "write site:example.com"),
        ("Example.museum/*", "write site:NAME"),
        ("b\u00fccher.de", "write site:NAME"),
        ("jquery.min.js", "write */jquery.min.js"),
        ("Site:example.com", "write site:example.com"),
        ("domain:example.com", "write site:example.com"),
        ("depth>8", "write depth > 8"),
        ("*.gif|*.jpg", "join patterns with 'or'"),
        ("*.{gif,jpg}", "join patterns with 'or'"),
        ("!*.gif", "write 'not'"),
        (r".*\.gif$", "looks like a regex"),
        ("'*.gif'", "straight double quotes"),
        ("http//example.com/*", "://"),
        ("path:a.gif", "starts with /"),
        ("host:example.com:443", "no scheme, port or path"),
    ],
)
def test_an_explanation_says_what_was_probably_meant(expression, words):
    (note,) = wildfilter.parse(expression).explain("https://example.com/a.gif").notes
    assert words in note


@pytest.mark.parametrize("expression", ["*.pdf", "http*://a/*", "s3://a/*", "mailto:*", "path:/b*"])
def test_a_sound_pattern_gets_no_hint(expression):
    assert wildfilter.parse(expression).explain("https://example.com/a.gif").notes == ()


def test_an_empty_list_of_sites_is_pointed_out(write):
    write("hosts.txt", "# none yet\n")
    scope = wildfilter.load(write("scope.wf", "site:@hosts.txt"))
    assert scope.explain("https://a.org/").notes == ("site:@hosts.txt: the file lists no names",)
