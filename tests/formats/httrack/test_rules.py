import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wildfilter

_PIECES = [
    *"**ab/.?A",
    "*[a,b]",
    "*(a-c)",
    "*[file]",
    "*[path]",
    "*[param]",
    "*[]",
    "*[0-9]",
    "a.com",
]
patterns = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=5).map("".join)
paths = st.lists(st.sampled_from([*"ab/?A1", "a.b"]), max_size=5).map("".join)


def rules(text):
    return wildfilter.loads(text, "httrack")


@pytest.mark.parametrize(
    "text",
    [
        "-* +*/docs/* -*/old/* +*/keep/*",
        "+* -*.gif\r\n-*.html*[] -*/h*(0-9).png",
        "-* +127.0.0.1:*[0-9]/img/*[file] +http://*/blog/*[param] +*/~j/* +*%2f* +*'*",
        "-* +*.html -*/docs/*[a-z].html +*/q +*/docs/",
    ],
)
def test_real_httrack_fetches_what_matches_accepts(program, site, write, text):
    options = ["-O", "mirror", "-q", "-s0", "-c4", "-%!", "-%c0", "-A0", "-u0", "-P", ""]
    command = [program("httrack"), site.url + "/", *options[:-2], "-%S", write("rules", text)]
    subprocess.run(command, capture_output=True, check=True, timeout=120, env={})
    assert site.fetched == site.accepted_by(rules(text)) != set()


@given(patterns, paths)
def test_patterns_agree_with_httrack(program, pattern, path):
    def matches(subject):
        printed = subprocess.run([program("httrack"), "-#0", pattern, subject], capture_output=True)
        return b"does match" in printed.stdout

    expected = matches(f"a.com/{path}") or matches(f"http://a.com/{path}")
    assert rules(f"-* +{pattern}").matches(f"http://a.com/{path}") is expected


@given(st.lists(st.tuples(st.sampled_from("+-"), patterns).map("".join), max_size=4), paths)
def test_conversion_keeps_the_verdicts(words, path):
    scope, url = rules(" ".join(["-*", *words])), f"https://a.com/{path}"
    assert wildfilter.parse(str(scope)).matches(url) == scope.matches(url)


@pytest.mark.parametrize(
    ("rule", "url"),
    [
        ("+a.com/~é", "HTTP://u@A.com:80/x/../%7e%C3%A9#top"),
        ("+*?q=%c3%a9%20", "http://a.com?q=é "),
    ],
)
def test_the_url_is_rewritten_first(rule, url):
    assert rules(f"-* {rule}").matches(url)


@pytest.mark.parametrize("size", ["*[<5]", "*[>100]", "*[<5>1]", "*[<5]*[>1]", "*[>1,<5]"])
def test_a_size_rule_is_left_out_with_a_note(size):
    scope = rules(f"-* +*.png\n-*.png{size} +*.zip{size}")
    assert scope.matches("http://a.org/a.png")
    assert not scope.matches("http://a.org/a.zip")
    for url, rule in [("http://a.org/a.png", "-*.png"), ("http://a.org/a.zip", "+*.zip")]:
        [note] = scope.explain(url).notes
        assert note == f"{rule}{size} is left out: a URL does not tell its size"


def test_a_mime_rule_is_skipped_with_a_note():
    scope = rules("+* -mime:*")
    explanation = scope.explain("http://a.com/")
    assert scope.matches("http://a.com/")
    assert ("-mime:* is left out" in explanation.notes[0], scope.warnings) == (True, ())


def test_rules_are_listed_in_source_order_and_surprises_are_warned_of():
    scope = rules("# note\n+*.html -*/a.*")
    assert [each.code for each in scope.warnings] == ["ignored-text", "ignored-text", "no-default"]
    operands = scope.explain("http://x/a.html").operands
    assert [(each.text, each.decisive) for each in operands] == [
        ("+*.html", False),
        ("-*/a.*", True),
    ]
