import re

import pytest

import wildfilter

ADMIN = "^https?://{any_start_netloc}/admin"


def load(write, text, **options):
    return wildfilter.load(write("ignores", text), format="ignore-list", **options)


def test_a_real_list_agrees_with_re(corpus, corpus_urls):
    path = corpus / "samples/grab-site-forums"
    lines = [line for line in path.read_text().splitlines() if line and line[0] != "#"]
    search = re.compile("|".join(lines)).search
    urls = [*corpus_urls[:3000], "http://a.com/login.php?x"]
    ignores = wildfilter.load(path, format="ignore-list")
    assert [ignores.matches(url) for url in urls] == [not search(url) for url in urls]


def test_comments_blank_lines_and_crlf(write):
    ignores = load(write, "# a\r\n\r\n/\\d$\r\n")
    assert ignores.matches("http://a.com/# a")
    assert not ignores.matches("http://a.com/٣")


def test_a_placeholder_takes_each_given_host_as_text(write):
    ignores = load(write, ADMIN, properties={"any_start_netloc": "a.com, b.org"})
    verdicts = [ignores.matches(f"http://{host}/admin") for host in ("a.com", "b.org", "axcom")]
    assert verdicts == [False, False, True]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (r"/(\w+)/\1/", "joined-lines"),
        ("(?i)/a", "joined-lines"),
        ("\ufeff/a", "byte-order-mark"),
        ("/a ", "trailing-space"),
    ],
)
def test_warns_of_surprises(write, run, text, code):
    assert code in run("lint", write("ignores", text), "--from", "ignore-list").output


@pytest.mark.parametrize("text", [ADMIN, "^{primary_url}x", "^http://(?!{primary_netloc}/)"])
def test_a_placeholder_without_a_value_is_refused(write, text):
    with pytest.raises(wildfilter.ParseError, match="depends on the crawl's start URL"):
        load(write, text)


@pytest.mark.parametrize("text", [r"/(?P<a>\w+)/(?P=a)/", r"/a\\1", "(?i:/a)"])
def test_what_joining_the_lines_leaves_alone(write, text):
    assert not load(write, text).warnings


def test_the_name_tells_the_format(write):
    assert not wildfilter.load(write("ignores", "/a$")).matches("http://a.com/a")


def test_an_ignore_set_in_json_has_separate_patterns(write):
    text = r'{"name": "x", "type": "ignore_patterns", "patterns": ["#a", "/(\\w)/\\1$"]}'
    ignores = load(write, text)
    verdicts = [ignores.matches(f"http://a.com/{rest}") for rest in ("#a", "b/b", "b/c")]
    assert verdicts == [False, False, True]
    assert not ignores.warnings
