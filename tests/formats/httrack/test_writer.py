import subprocess

import pytest

import wildfilter
from tests.support.site import SCOPES

HOSTS = ["a.com", "A.com.", "u:p@a.com:81", "b.a.com", "a.com:p@b.net", "xa.com", "a.com.b.net"]
PATHS = ["", "/docs", "/Docs/", "/docs/a.GIF?x", "/docsx", "/?a.gif", "/old/keep/", "/old/(a*"]
PATHS += ["/?sort", "/?x=1&SORT=2", "/?resort=1", "/?utm_a", "/p/12", "/p/12?x"]
URLS = [f"{s}://{host}{path}" for s in ("http", "https") for host in HOSTS for path in PATHS]


def exported(expression):
    return wildfilter.parse(expression).translate("httrack")


@pytest.mark.parametrize(
    "expression",
    [
        "site:a.com and not ext:gif",
        "site:a.com/docs",
        "https://* and site:a.com",
        "host:*.a.com or host:a.*",
        "not query has sort,utm_*",
        "not (host:a.com and query has sort=2)",
        "not (path:/old/* and not */keep/*)",
        r'not re:"/p/\d+$" and not *\(a\*',
        "query:* and not path:/",
    ],
)
def test_an_export_is_proved_and_agrees_on_odd_urls(expression):
    scope, export = wildfilter.parse(expression), exported(expression)
    copy = wildfilter.loads(export.text, "httrack")
    # Before HTTrack tests a URL, it gives it a path and a lower-case host.
    seen = [url.replace("A.com", "a.com") + "/" * (url.count("/") == 2) for url in URLS]
    assert [copy.matches(url) for url in URLS] == [scope.matches(url) for url in seen]
    assert export.proved


@pytest.mark.parametrize(
    "expression",
    [SCOPES[0], SCOPES[2], "site:127.0.0.1/img or site:127.0.0.1 and query has B=2"],
)
def test_real_httrack_fetches_what_the_filter_accepts(program, site, write, expression):
    options = ["-O", "mirror", "-q", "-s0", "-c4", "-%!", "-%c0", "-A0", "-u0"]
    rules = write("rules", wildfilter.parse(expression).dumps("httrack"))
    command = [program("httrack"), site.url + "/", *options, "-%S", rules]
    subprocess.run(command, capture_output=True, check=True, timeout=120, env={})
    assert site.fetched == site.accepted_by(wildfilter.parse(expression)) != set()


def test_a_filter_that_only_blocks_opens_no_host():
    assert exported("not ext:gif").text == "-*[path].gif\n"


def test_an_exception_may_not_leave_the_scope_that_the_source_relies_on():
    source = wildfilter.loads("-*/old/* +*/keep/*", "httrack")
    with pytest.raises(wildfilter.TranslationError, match="out of the start URL's scope"):
        source.translate("httrack")


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("depth > 3", "only text, sets|no set|64 rules"),
        ('re:"/a/[^/]+/b"', "no set for all characters but some"),
        ("host:h*", "on the scheme too"),
        ("*a* and *b* and *c* and *d* and *e* and *f*", "over 64 rules"),
        ('"*a b*"', "white space"),
        ("not */%7Ej/*", "decodes %7E"),
    ],
)
def test_what_is_not_exact_is_refused(expression, reason):
    with pytest.raises(wildfilter.TranslationError, match=reason):
        exported(expression)


def test_the_rules_of_a_survey_of_two_sites_are_proved():
    traps = "site:a.org and query has action=edit or site:b.org and query has replytocom,sort"
    assert wildfilter.parse(f"not ({traps})").translate("httrack").proved
