import subprocess

import pytest

import wildfilter
from tests.support.data import CONFIG_CASES
from tests.support.site import LINKS, SCOPES


def wgetrc(text):
    return wildfilter.loads(text, "wget")


@pytest.mark.parametrize(
    "case", [case for case in CONFIG_CASES if case["format"] == "wget"], ids=lambda case: case["id"]
)
def test_recorded_verdicts(case, write):
    scope = wildfilter.load(write(case["main"], case["files"][case["main"]]))
    converted = wildfilter.parse(str(scope))
    for each in (scope, converted):
        assert [[url, each.matches(url)] for url, _ in case["verdicts"]] == case["verdicts"]


@pytest.mark.parametrize(
    "text",
    [
        "accept = gif,h?.p[!a-m]g\nignore_case = on",
        "accept = pdf,n.html\nreclevel = 1",
        "reject = html\nreclevel = 1\npage_requisites = on",
        "reject = html\nreclevel = 1\nmirror = on",
        "reject = gif,",
        "include_directories = /",
        "include_directories = /*,docs/old/\nexclude_directories = /m,/[h-j]mg",
        "exclude_directories = /docs/*,/~j",
        "exclude_directories = /docs,",
        "domains = example.com",
        "exclude_domains = http://127.0.0.1/",
        "https_only = on",
        "reject_regex = h[[:digit:]]{2}|\\?.*=2$|\\d",
        "accept_regex = (?i)/(?!old)\\w+/\\w\\.html\nregex_type = pcre",
    ],
)
def test_real_wget_fetches_what_matches_accepts(program, site, write, text):
    command = [program("wget"), f"--config={write('wgetrc', text)}", "-qr", "--no-proxy"]
    subprocess.run([*command, site.url + "/"], check=True, timeout=60)
    assert site.fetched == site.accepted_by(wgetrc(text))


@pytest.mark.parametrize("text", ["reject = a b, c d", "reject_regex = %20|pdf$"])
def test_names_are_decoded_and_links_lose_their_fragment(program, site, write, text):
    command = [program("wget"), f"--config={write('wgetrc', text)}", "-qr", "--no-proxy"]
    subprocess.run([*command, site.url + "/odd"], check=True, timeout=60)
    accepted = [link for link in LINKS["/odd"] if wgetrc(text).matches(site.url + link)]
    assert len(accepted) == 1
    assert site.fetched == {"/odd", accepted[0].partition("#")[0]}


@pytest.mark.parametrize(
    ("text", "code", "column", "fix"),
    [
        ("domains = a.com, https://b.org/x", "not-a-host", 18, "write b.org"),
        ('reject = "a,b"', "literal-entry", 10, "remove them"),
        ("reject = gif # images", "inline-comment", 14, "line of its own"),
        (r"reject_regex = /p/\d+", "java-syntax", 19, "[0-9]"),
        ("reject_regex = a\nreject-regex = b", "repeated-key", 16, "|"),
        ("exclude_directory = /a", "unknown-key", 1, "exclude_directories"),
        ("reject_regex = /tag/*.html", "wildcard-in-regex", 21, ".*"),
    ],
)
def test_traps(text, code, column, fix):
    [found] = [each for each in wildfilter.lint(wgetrc(text)) if each.severity != "note"]
    assert (found.code, found.line, found.column, fix in found.fix) == (code, 1, column, True)


def test_a_sound_file_has_only_notes():
    scope = wgetrc("domains = a.com\naccept = pdf\nexclude_directories = /old\nno_parent = on")
    assert {each.severity for each in wildfilter.lint(scope)} == {"note"}
    notes = " ".join(scope.explain("https://a.com/").notes)
    assert "start URL's host" in notes
    assert "no_parent" in notes


def test_every_error_is_reported():
    with pytest.raises(wildfilter.ParseError, match="KEY = VALUE") as error:
        wgetrc("-r\nspan_hosts = on # all\nreject_regex = *.gif")
    switch, regex = error.value.__notes__
    assert "on or off" in switch
    assert "wildcard pattern" in regex


@pytest.mark.parametrize("expression", [*SCOPES, "site:a.com and not ext:pdf", "*"])
def test_a_translation_is_proved(expression):
    assert wildfilter.parse(expression).translate("wget").proved
