"""A conf folder's normalisers, through every way of getting a verdict."""

import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wildfilter
from tests.support.data import DATA, records
from wildfilter.base.source import Source
from wildfilter.engine.explaining.decider import compile_decider
from wildfilter.engine.matching.compiler import compile_first, compile_matcher, compile_normaliser
from wildfilter.formats.nutch.normalisers import basic, by_host, querystring
from wildfilter.formats.nutch.normalisers.chain import default_normaliser, with_default_normaliser
from wildfilter.model.normaliser import Malformed
from wildfilter.model.reading import Reading

RULES = "-^https://example\\.com/private/\n+^https://example\\.com/\n"
BARE, HIDDEN = "https://example.com", "https://example.com/a/../private/x"
URLS = [BARE, HIDDEN, "HTTPS://EXAMPLE.com/a#top", "https://example.com/a", "gopher://example.com/"]
READING = Reading("nutch-conf", {})
STEPS = [
    *default_normaliser().steps,
    basic.basic_step(basic.HostOptions("tounicode", trims_dot=True)),
    querystring.SORT_QUERY,
    by_host.read_hosts(Source("", "*.a.org b.org").whole, READING),
    by_host.read_slashes(Source("", "a.org +").whole, READING),
    by_host.read_protocols(Source("", "*.org https").whole, READING),
]
TRIGGERS = [compile_matcher(step.trigger) for step in STEPS]


@pytest.fixture
def conf(write):
    write("conf/regex-urlfilter.txt", RULES)
    return wildfilter.load("conf")


def attempt(change, url):
    try:
        return change(url)
    except Malformed:
        return None


def check_triggers(url):
    for step, trigger in zip(STEPS, TRIGGERS, strict=True):
        assert trigger(url) or attempt(step.apply, url) == url, step.name


@given(
    st.sampled_from(["http://", "https://", "HTTP://", "file://", ""]),
    st.sampled_from(["a.org", "w.a.org", "a.org.", "a.org:80", "u@a.org", "xn--9ca.com", "."]),
    st.lists(st.sampled_from([*"/.?&#%:a é\n", "..", "//", "%2f", "%2F", "SID="]), max_size=6),
)
def test_a_step_changes_no_url_that_its_trigger_misses(scheme, host, rest):
    check_triggers(scheme + host + "".join(rest))
    check_triggers(f"http://w.a.org/{''.join(rest)}")


def test_triggers_on_every_character_and_escape():
    for code in range(256):
        for text in (chr(code), f"%{code:02X}", f"%{code:02x}"):
            check_triggers(f"http://b.com/a{text}b")


def test_the_compiled_normaliser_gives_the_recorded_results():
    normalise = compile_normaliser(default_normaliser())
    for case in records(DATA / "nutch-normalize.jsonl"):
        assert attempt(normalise, case["url"]) == case["normalized"]


@pytest.mark.parametrize(
    ("combine", "verdicts"),
    [
        (lambda conf: conf, "+-++-"),
        (lambda conf: ~conf, "-+--+"),
        (lambda conf: conf & wildfilter.parse('not "*#top"'), "+--+-"),
        (lambda conf: wildfilter.parse(r're:"/\.\./"') | conf, "++++-"),
        (lambda conf: wildfilter.load("conf", normalize=False), "-+-+-"),
    ],
)
def test_every_evaluator_agrees(conf, combine, verdicts):
    scope, expected = combine(conf), [sign == "+" for sign in verdicts]
    assert [*map(scope.matches, URLS)] == expected
    assert [compile_decider(scope._node)(url).accepted for url in URLS] == expected
    reports = [str(scope.explain(url)) for url in URLS]
    assert [report.startswith("ACCEPTED") for report in reports] == expected
    copy = pickle.loads(pickle.dumps(scope))
    assert (copy, [*map(copy.matches, URLS)]) == (scope, expected)
    pyarrow = pytest.importorskip("pyarrow", reason="the last check needs the extra 'columns'")
    assert scope.mask(pyarrow.array(URLS)).to_pylist() == expected


def test_an_index_does_not_look_for_a_normalised_text_in_the_url():
    node = with_default_normaliser(wildfilter.parse("https://example.com/")._node)
    assert compile_first([node])("HTTPS://EXAMPLE.COM:443") == 1


def test_commands(conf, write, run):
    write("urls.txt", f"{BARE}\n{HIDDEN}\n")
    assert run("filter", "conf", "urls.txt").stdout == f"{BARE}\n"
    assert run("filter", "conf", "urls.txt", "--no-normalize").stdout == f"{HIDDEN}\n"
    assert run("seeds", "conf", "urls.txt").stdout == f"{BARE}/\n"
    assert run("seeds", "conf", "urls.txt", "-noNormalize").stdout == f"{HIDDEN}\n"
    assert run("test", "conf", write("signed.txt", f"+{BARE}\n-{HIDDEN}\n")).exit_code == 0
    stats = json.loads(run("stats", "conf", "urls.txt", "--json").stdout)
    assert [rule["examples"] for rule in stats["operands"]] == [[HIDDEN], [BARE]]


def test_a_report_hides_a_secret_property(conf, run, tmp_path):
    run("explain", "conf", "-D", "http.proxy.password=hunter2", "--html", "report.html", BARE)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert ("http.proxy.password" in report, "hunter2" in report) == (True, False)


def test_a_normaliser_cannot_run_away(conf, write):
    with pytest.raises(wildfilter.ParseError, match="is over 100"):
        wildfilter.load("conf", properties={"urlnormalizer.loop.count": "2000000000"})
    rule = "<regex><pattern>(.)</pattern><substitution>$1$1$1$1</substitution></regex>"
    write("conf/regex-normalize.xml", f"<regex-normalize>{rule * 20}</regex-normalize>")
    with pytest.raises(wildfilter.MatchTimeout, match="adds more than"):
        wildfilter.load("conf").matches(BARE)


def test_a_project_normalises_for_its_conf_folder(conf, write):
    path = write("project.toml", '[filters.link]\nfile = "conf"\n')
    assert wildfilter.load_project(path).matches(BARE)
    assert not wildfilter.load_project(path, normalize=False).matches(BARE)


def test_an_option_that_does_nothing_is_an_error(conf, run):
    for keywords in ({"normalize": False}, {"without": ["A"]}, {"properties": {"a": "b"}}):
        with pytest.raises(wildfilter.WildfilterError, match="applies only to"):
            wildfilter.load("conf/regex-urlfilter.txt", **keywords)
    for arguments in (
        ["conf/regex-urlfilter.txt", "--no-normalize"],
        ["conf", "--normalize", "--no-normalize"],
        ["conf", "-D", "a=1", "-D", "a=2"],
        ["conf", "conf/regex-urlfilter.txt"],
    ):
        assert run("explain", *arguments, BARE).exit_code == 2


def test_proofs_and_translations_hold_on_normalised_urls(conf):
    comparison = wildfilter.compare(conf, wildfilter.loads(RULES, "nutch-regex"))
    assert (comparison.relation, comparison.holds_on) == ("equivalent", "normalised URLs")
    assert conf.translate("nutch-regex").holds_on == "normalised URLs"
    assert wildfilter.load("conf", normalize=False).translate("nutch-regex").holds_on is None


def test_an_example_is_true_once_normalised(conf, write):
    write("other/regex-urlfilter.txt", f"-#\n-/a/long/name$\n{RULES}")
    other = wildfilter.load("other")
    url = wildfilter.compare(conf, other).only_left
    assert (conf.matches(url), other.matches(url)) == (True, False)


def test_folders_whose_normalisers_differ_are_not_equivalent(conf):
    assert wildfilter.compare(conf, wildfilter.load("conf")).relation == "equivalent"
    plugins = {"plugin.includes": "urlfilter-regex|urlnormalizer-regex"}
    other = wildfilter.load("conf", properties=plugins)
    comparison = wildfilter.compare(conf, other)
    assert comparison.relation == "different"
    url = comparison.only_left or comparison.only_right
    assert conf.matches(url) != other.matches(url)
