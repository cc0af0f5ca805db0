"""Whatever a writer does not refuse reads back with the same verdicts."""

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import wildfilter
from tests.support import reference
from tests.support.strategies import (
    exact_on,
    expressions,
    normal_urls,
    operands,
    patterns,
    plain_urls,
)


def literal(*texts):
    return st.sampled_from(texts).map(lambda text: [[char] for char in text])


NAMES = ["a.com", "b.a.com", "com", "b.org", "a.co.uk", "uk", "co.uk"]
sites = st.tuples(st.just("site"), st.lists(st.sampled_from(NAMES), min_size=1, max_size=2))
hosts = sites | st.tuples(st.just("host"), literal(*NAMES), st.just(False))
starts = literal("http://", "http://a.com", "http://a.com/a", "https://b", "#", " a", "ftp://u@")
ends = literal(".gif", "a", "/a", ".GIF", "b.gif", "+a", "#", "_")
part = st.sampled_from(["path", "query"])
LIKELY_OPERANDS = {
    "nutch-prefix": starts.map(lambda text: ("url", [*text, "*"], False)),
    "nutch-suffix": st.tuples(
        st.sampled_from(["url", "path"]), ends.map(lambda text: ["*", *text]), st.booleans()
    )
    | st.just(("ext", ["gif"])),
    "nutch-domain": hosts,
    "nutch-domaindenylist": hosts,
    "nutch-fast": hosts | st.tuples(part, patterns(["a", "/", "#", " ", "="]), st.booleans()),
    "nutch-automaton": operands(),
}


@pytest.mark.parametrize("format", LIKELY_OPERANDS)
def test_round_trip(format):
    written = []

    likely = expressions(LIKELY_OPERANDS[format], 4)
    if format == "nutch-domaindenylist":  # it can only reject
        likely = st.tuples(st.just("not"), likely)

    @given(likely | expressions(maximum=2), normal_urls)
    def check(expression, urls):
        for meaning in (expression, ("not", expression)):
            try:
                text = wildfilter.parse(reference.written(meaning)).dumps(format)
            except wildfilter.TranslationError as error:
                assert "nutch-regex can express it" in str(error)  # noqa: PT017
                continue
            written.append(text)
            verdicts = [reference.accepts(meaning, url) for url in urls]
            scope = wildfilter.loads(text, format)
            assert list(map(scope.matches, urls)) == verdicts
            assert list(map(wildfilter.parse(str(scope)).matches, urls)) == verdicts

    check()
    assert len(set(written)) >= 5


@given(expressions(maximum=4), plain_urls)
def test_any_expression_runs_in_dk_brics(brics, expression, urls):
    assume("repeats" not in reference.written(expression))  # it needs a backreference
    rules = wildfilter.parse(reference.written(expression)).dumps("nutch-automaton")
    urls = exact_on(expression, urls)
    verdicts = [reference.accepts(expression, url) for url in urls]
    assert brics.verdicts("automaton-file", rules, urls) == verdicts


@pytest.mark.parametrize(
    ("format", "expression", "named"),
    [
        ("nutch-prefix", "http://a/* or *.gif or *b*", ["*.gif", "*b*"]),
        ("nutch-suffix", "*.gif or *.jpg or */a/*", ["*/a/*"]),
        ("nutch-domain", "site:a.com or site:b.c.org or *x*", ["site:b.c.org", "*x*"]),
        ("nutch-fast", "site:a.com and not *x*", ["site:a.com", "*x*"]),
        ("nutch-automaton", r're:"(a)\1" or *a*', [r're:"(a)\1"']),
    ],
)
def test_a_refusal_names_every_operand_in_the_way(format, expression, named):
    with pytest.raises(wildfilter.TranslationError) as refusal:
        wildfilter.parse(expression).dumps(format)
    assert sorted(line.split(": ")[1] for line in str(refusal.value).split("\n")[1:-1]) == sorted(
        named
    )


def test_a_signed_suffix_is_a_mode_line():
    scope = wildfilter.loads("+.jpg\n", "nutch-suffix")
    assert scope.matches("http://a.com/a.jpg")
    assert scope.matches("http://a.com/a.html")
    assert "it is a mode line" in scope.warnings[0].message
