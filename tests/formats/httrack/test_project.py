import subprocess

import pytest

import wildfilter
from tests.support.site import LINKS, PAGES, served
from wildfilter.formats.httrack.project import FILES


def project(text):
    return wildfilter.loads(text, "httrack-project")


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["-S"],
        ["-*.pdf -*.html"],
        ["-B", "-*.html", "+*/keep/*"],
        ["+*.png", "-*/old/*", "-mime:application/foobar", "-F", "an -*.pdf agent"],
        ["-n"],
        ["-Bp1"],
        ["-r1"],
        ["-%e1", "-*.gif"],
        ["-e"],
        ["-Y"],
        ["-*", "+*/%7Ej/*", "+*%2Fn*"],
    ],
    ids=" ".join,
)
def test_real_httrack_fetches_what_its_own_log_accepts(
    program, site, monkeypatch, tmp_path, arguments
):
    with served() as other:
        # Only -n depends on the whole table of file types.
        endings = FILES.extensions if "-n" in arguments else ("gif", "pdf", "png")
        elsewhere = ["/x", "/y.html", *(f"/y.{ending}" for ending in endings)]
        links = [site.url + page for page in PAGES] + [other.url + page for page in elsewhere]
        monkeypatch.setitem(LINKS, "/docs/start", links)
        # HTTrack idles for 0.3 s after each round of requests, so it gets many connections.
        options = ["-O", tmp_path, "-q", "-s0", "-c64", "-%!", "-%c0", "-A0", "-u0"]
        command = [program("httrack"), site.url + "/docs/start", *options, *arguments]
        subprocess.run(command, capture_output=True, check=True, timeout=120, env={})
    scope = wildfilter.load(tmp_path / "hts-cache/doit.log")
    assert scope.matches(site.url + "/docs/start")
    assert site.fetched - {"/docs/start"} == site.accepted_by(scope)
    assert other.fetched == {page for page in elsewhere if scope.matches(other.url + page)}


def test_the_two_files_of_a_real_project_agree(corpus):
    log, profile = (wildfilter.load(corpus / "samples" / n) for n in ("doit.log", "winprofile.ini"))
    assert wildfilter.compare(log, profile).relation == "equivalent"
    assert profile.translate("nutch-regex").proved
    assert [each for each in wildfilter.lint(profile) if each.severity != "note"] == []


def test_rules_keep_their_place_among_escapes():
    scope = project("CurrentUrl=a.com/%0d%0ab.org/x/\r\nWildCardFilters=-*%%20*%0d%0a-*?a%3d1\r\n")
    assert scope.matches("https://b.org/x/y")
    assert not scope.matches("https://b.org/y")
    assert not scope.matches("http://a.com/?q=%20")
    [rule] = [each for each in scope.explain("http://a.com/?a=1").operands if each.decisive]
    assert (rule.text, rule.line, rule.column) == ("-*?a=1", 2, 30)


@pytest.mark.parametrize(
    ("travel", "hosts"), [(0, []), (1, ["x.a.com"]), (2, ["x.a.com", "a.com", "b.com"])]
)
def test_other_hosts(travel, hosts):
    scope = project(f"CurrentUrl=www.a.com/d/\nGlobalTravel={travel}")
    candidates = ["www.a.com", "x.a.com", "a.com", "b.com", "b.org"]
    assert [host for host in candidates if scope.matches(f"http://{host}/")] == hosts


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a.com -%L urls.txt", "file of start URLs"),
        ("CurrentUrl=a.com\nTravel=2", "up but not down"),
        ("CurrentUrl=a.com\nParseAll=1\nTravel=2\nGlobalTravel=1", "doit.log"),
        ("CurrentUrl=a.com\nDepth=deep", "Depth cannot be"),
        ("-* +*.gif", "no start URL"),
        ("httrack https://a.com/ -O out", "is command"),
        ("sudo /usr/bin/httrack https://a.com/", "is command"),
        ("#!/bin/sh\nhttrack https://a.com/", "is command"),
        ("https://a.com/ '-*.zip'", "shell command"),
        ("a.com -%Q b.com", "-%Q is unknown"),
        ("a.com -%C b.com=a.com", "alias for a host"),
    ],
)
def test_refusals_name_their_cause(text, words):
    with pytest.raises(wildfilter.WildfilterError, match=words):
        project(text)


def test_misspelt_and_repeated_keys_are_warned_of():
    scope = project("CurrentUrl=a.com\nWildcardFilter=-*\nCurrentUrl=b.org")
    assert [(each.code, each.line) for each in scope.warnings] == [
        ("unknown-key", 2),
        ("repeated-key", 3),
    ]


def test_a_choice_that_was_never_made_has_its_default():
    plain = "CurrentUrl=https://a.org/docs/\n"
    unchosen = project(f"{plain}PrimaryScan=-1\nTravel=-1\nGlobalTravel=-1\n")
    assert wildfilter.compare(unchosen, project(plain)).relation == "equivalent"


@pytest.mark.parametrize("option", ["-%mu", "-%rf", "-%K", "-q%Y", "-%c0.5 -m1,2 -%Zs", "-N"])
def test_the_value_of_an_option_is_no_start_url(option):
    scope = project(f"https://a.com/ {option} https://b.com/map.xml -%m c.com")
    assert [host for host in "abc" if scope.matches(f"https://{host}.com/x")] == ["a", "c"]
