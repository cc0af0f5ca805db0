import json

import pytest

import wildfilter
from tests.support.data import CONFIG_CASES

CASES = [case for case in CONFIG_CASES if case["format"] == "stormcrawler-json"]
PACKAGE = "org.apache.stormcrawler.filtering."
MISSPELT = "stormcrawler-json-22"


def chain(*stages):
    items = [{"class": PACKAGE + kind, "params": params} for kind, params in stages]
    return json.dumps({PACKAGE + "URLFilters": items}, indent=1)


def rules(*lines):
    return "regex.RegexURLFilter", {"urlFilters": lines}


def loaded(*stages):
    return wildfilter.loads(chain(*stages), "stormcrawler-json")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_recorded_verdicts(case, write):
    for each in case["files"].items():
        write(*each)
    if case["id"] == MISSPELT:
        with pytest.raises(wildfilter.ParseError, match="keyword is unknown"):
            wildfilter.load(case["main"])
    else:
        scope = wildfilter.load(case["main"])
        assert [[url, scope.matches(url)] for url, _ in case["verdicts"]] == case["verdicts"]


def test_the_sample_needs_its_files(corpus):
    with pytest.raises(wildfilter.ParseError, match=r"needs default-regex-\S+ which is not found"):
        wildfilter.load(corpus / "samples/urlfilters.json")


@pytest.mark.parametrize("name", ["RegexURLFilter", "RegexURLNormalizer", "FastURLFilter"])
def test_a_missing_file_is_an_error(write, name):
    text = chain((f"regex.{name}", {}))
    with pytest.raises(wildfilter.ParseError, match=rf'without=\["{name}'):
        wildfilter.load(write("urlfilters.json", text))


@pytest.mark.parametrize(
    ("params", "url", "seen"),
    [
        ({}, "HTTP://A.com/b/../%7ec//d e#f", "http://a.com/~c/d%20e"),
        ({}, "http://a.com/b&c=1&d=2", "http://a.com/b?c=1&d=2"),
        ({"removeHashes": True}, f"http://a.com/b;z=1?h={'a' * 32}&c", "http://a.com/b?c&z=1"),
        ({"queryElementsToRemove": ["s"]}, "http://a.com/?s=1", "http://a.com/"),
        ({"hostIDNtoASCII": True}, "http://bücher.de/", "http://xn--bcher-kva.de/"),
    ],
)
def test_only_later_stages_see_the_normalised_url(params, url, seen):
    normaliser, exactly = ("basic.BasicURLNormalizer", params), rules(rf"+^\Q{seen}\E$")
    assert loaded(normaliser, exactly).matches(url)
    assert not loaded(exactly, normaliser).matches(url)


def test_two_chains_keep_their_own_normalisers():
    def replacing(by):
        params = {"urlNormalizers": [{"pattern": "x", "substitution": by}]}
        return loaded(("regex.RegexURLNormalizer", params), rules("+y"))

    assert (replacing("y") & ~replacing("z")).matches("http://a.com/x")


def test_a_chain_is_translated_for_the_urls_that_it_leaves_alone():
    scope = loaded(("basic.BasicURLNormalizer", {}), rules(r"-\.gif$", "+."))
    translation = scope.translate("nutch-regex")
    assert translation.proved
    assert "fragment" in translation.holds_on


def test_an_unknown_class_can_be_left_out(write, run):
    host = "host.HostURLFilter", {"ignoreOutsideDomain": True}
    write("urlfilters.json", chain(("Own", {}), host, rules("+.")))
    assert "--without Own" in run("explain", "urlfilters.json", "http://a.com/").stderr
    result = run("explain", "urlfilters.json", "--without", "Own", "http://a.com/")
    assert result.exit_code == 0
    assert "linking page's domain" in result.stdout


def test_a_url_in_place_of_a_domain(write):
    write("urlfilters.json", chain(("regex.FastURLFilter", {})))
    write("fast.urlfilter.json", '[{"scope": "domain:https://a.com/", "patterns": ["DenyPath ."]}]')
    [warning] = wildfilter.load("urlfilters.json").warnings
    assert (warning.code, warning.column, warning.fix) == ("not-a-host", 20, "write a.com")


@pytest.mark.parametrize("key", ["maxLength", "maxPathRepetition"])
def test_a_huge_limit_is_refused(key):
    with pytest.raises(wildfilter.ParseError, match="write -1 for no limit"):
        loaded(("basic.BasicURLFilter", {key: 999_999_999}))
