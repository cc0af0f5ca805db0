import pytest
from hypothesis import given
from hypothesis import strategies as st

import wildfilter

# Nothing here on which docs/crawlers/robots.md says that Protego departs from the RFC.
_TEXTS = ["a", "b", "/", ".", "A", "~", "%7e", "é", "%C3%A9", "%2f", "%20"]
paths = st.lists(st.sampled_from(_TEXTS), max_size=4).map(lambda parts: "/" + "".join(parts))
values = st.tuples(
    st.sampled_from(["/", "/", "*"]),
    st.lists(st.sampled_from([*_TEXTS, "*", "*"]), max_size=3).map("".join),
    st.sampled_from(["", "", "$"]),
).map("".join)
lines = st.one_of(
    st.sampled_from(["User-agent: *", "user-agent: ONE", "User-Agent:two", "", "# a", "Disallow:"]),
    st.tuples(st.sampled_from(["Allow: ", "Disallow: ", " DISALLOW :"]), values).map("".join),
)
files = st.lists(lines, max_size=10).map(lambda rest: "\n".join(["User-agent: *", *rest]))


def robots(text, agent="*"):
    return wildfilter.loads(text, "robots", agent=agent)


@given(files, st.sampled_from(["*", "One", "two/1.0", "other"]), st.lists(paths, min_size=10))
def test_agrees_with_protego(text, agent, paths):
    protego = pytest.importorskip("protego", reason="needs protego").Protego.parse(text)
    urls = [f"http://a.com{path}" for path in paths]
    expected = [protego.can_fetch(url, agent) for url in urls]
    assert list(map(robots(text, agent).matches, urls)) == expected


@given(files)
def test_conversion_keeps_the_verdicts(text):
    scope = robots(text)
    on_one_site = scope & wildfilter.parse("site:a.com")
    copy = wildfilter.loads(on_one_site.dumps("nutch-regex"), "nutch-regex")
    paths = ["/", "/a", "/a/b", "/a?b", "/~", "/%C3%A9", "/b.A", "/a#b", "/%2F", "/robots.txt"]
    urls = [f"https://a.com{path}" for path in paths]
    assert list(map(copy.matches, urls)) == list(map(scope.matches, urls))


@pytest.mark.parametrize(
    ("rules", "path", "allowed"),
    [
        ("Disallow: /", "/robots.txt", True),
        ("Disallow: /$", "", False),
        ("Disallow: /*?", "/a?", False),
        ("Disallow: /a%2Ab", "/a*b", False),
        ("Disallow: /a%24", "/a$", False),
        ("Disallow: /a\nAllow: /a", "/a", True),
        # where Protego departs
        ("Disallow: /a$", "/a$x", True),
        ("Disallow: /a=b", "/a%3Db", True),
        ("Disallow: /\nAllow: /d/index.html", "/d/", False),
        ("Disalow: /a", "/a", True),
        ("Crawl-delay: 1\nUser-agent: b\nDisallow: /a", "/a", False),
        ("Disallow: /a?\nAllow: /*?bc", "/a?bc", True),
    ],
)
def test_cases_from_the_rfc(rules, path, allowed):
    assert robots(f"\ufeffUser-agent: *\r\n{rules}").matches(f"https://a.com{path}") is allowed


def test_ignored_lines_are_warned_of():
    scope = robots("Allow: /\nUser-agent: *\nDisalow: /a\nDisallow: b\nSitemap: http://a/s")
    assert [each.line for each in scope.warnings] == [1, 3, 4]


def test_the_agent_is_chosen_on_the_command_line(run, write):
    name = write("robots.txt", "User-agent: mine\nDisallow: /\n")
    assert run("explain", name, "http://a/").exit_code == 0
    assert run("explain", name, "http://a/", "--agent", "Mine").exit_code == 1
    assert run("lint", name, "--agent", "Mine").exit_code == 0


@pytest.mark.parametrize(
    ("written", "agent", "applies"),
    [
        ("Adbot*", "Adbot", True),
        ("Adbot;", "Adbot", True),
        ("Adbot(compatible)", "adbot/2.1", True),
        ("MJ12bot", "MJ12bot", True),
        ("MJ12bot*", "mj12bot", True),
        ("archive.org_bot", "archive.org_bot", True),
        ("MJ12bot", "MJ13bot", False),
        ("Adbot*", "Adbot-news", False),
        ("Adbot*", "*", False),
        ("*bot", "other", False),
    ],
)
def test_an_agent_s_name_ends_at_punctuation(written, agent, applies):
    scope = robots(f"User-agent: {written}\nDisallow: /", agent)
    assert scope.matches("https://a.com/") is not applies


def test_a_reserved_character_differs_from_its_escape_unlike_in_figure_4_of_the_rfc():
    scope = robots("User-agent: *\nDisallow: /foo/bar?baz=https://foo.bar")
    assert not scope.matches("https://a.com/foo/bar?baz=https://foo.bar")
    assert scope.matches("https://a.com/foo/bar?baz=https%3A%2F%2Ffoo.bar")
