"""Plain exports: the reference's verdict on ordinary URLs, and a rejection of all others."""

import json
import string
import subprocess
from itertools import product

import pytest
import regex
from hypothesis import given, settings

import wildfilter
from tests.support import reference, strategies
from wildfilter.engine.rewriting import plain
from wildfilter.formats.registry import FORMATS, PLAIN

TARGETS = [name for name, each in FORMATS.items() if PLAIN in each.write_options]
ORDINARY = [
    *("http://a.com", "https://b.a.com", "http://a.com:80", "http://ba.com", "https://b.org:1"),
    *("http://[::1]", "http://[::a]:8", "http://a", "http://a.gif", "http://a_b.com"),
]
ODD = [
    *("HTTP://a.com", "http://A.com", "http://u@a.com", "http://a.com@b.org", "http://a.com."),
    *("http://a.com:80@b.org", "http://a.com.:80", "http://b.org\\.a.com", "http://a.com\\"),
    *("http://a.com:x", "http://[::A]", "http://[::1", "http://[::1]a", "http://é.a.com"),
    *("ftp://a.com", "//a.com", "http:a.com", "httpss://a.com", "http://a[.com", "http://:80"),
]
TAILS = ["", "/", "/a", "/a/b/a", "//A.GIF", "/a.b?a=1&B", "?a", "#/a.gif", "/é/a\\b?_&&b#a"]
URLS = [start + tail for start, tail in product([*ORDINARY, *ODD], TAILS)]
SCOPE = "site:a.com,b.org/docs and not (ext:gif,png or query has sid or depth > 8 or host:cdn*)"
NODE = """
const [all, urls] = JSON.parse(require("fs").readFileSync(0));
const any = (patterns, url) => patterns.some(pattern => RegExp(pattern).test(url));
console.log(JSON.stringify(all.map(({include, exclude}) =>
  urls.map(url => (!include.length || any(include, url)) && !any(exclude, url)))));
"""


def is_ordinary(url):
    scheme, _, rest = url.partition("://")
    authority = rest.replace("?", "/").replace("#", "/").partition("/")[0]
    host, _, port = authority.rpartition(":")
    if not (port.isascii() and port.isdigit() and host):
        host = authority
    if host.startswith("[") and host.endswith("]"):
        is_host = len(host) > 2 and not host[1:-1].strip("0123456789abcdef:.")
    else:
        is_host = host[-1:] not in "." and not host.strip(string.ascii_lowercase + "0123456789._-")
    return scheme in ("http", "https") and is_host


def expected(expression, urls):
    return [is_ordinary(url) and reference.accepts(expression, url) for url in urls]


def exported(expression, target):
    return wildfilter.parse(reference.written(expression)).dumps(target, plain=True)


def test_the_samples_are_of_their_kind():
    assert all(map(is_ordinary, ORDINARY))
    assert not any(map(is_ordinary, ODD))


@given(strategies.expressions(most=4), strategies.plain_urls)
def test_java_and_python_agree_with_the_reference(java, expression, more):
    urls = URLS + more
    verdicts = expected(expression, urls)
    assert java.verdicts("regex-file", exported(expression, "nutch-regex"), urls) == verdicts
    pattern = regex.compile(exported(expression, "regex").removesuffix("\n"))
    assert [bool(pattern.search(url)) for url in urls] == verdicts


def test_node_agrees_with_the_reference(program):
    cases = []

    @settings(max_examples=80)
    @given(strategies.expressions(most=4))
    def collect(expression):
        cases.append((expression, exported(expression, "javascript")))

    collect()
    urls = [url for url in URLS if url.isascii()]
    asked = json.dumps([[json.loads(text) for _, text in cases], urls]).encode()
    answers = json.loads(subprocess.check_output([program("node"), "-e", NODE], input=asked))
    for (expression, _), answer in zip(cases, answers, strict=True):
        assert answer == expected(expression, urls), reference.written(expression)


@settings(max_examples=60)
@given(strategies.expressions(most=3))
def test_re2s_lists_agree_wherever_the_exact_export_works(java, expression):
    try:
        wildfilter.parse(reference.written(expression)).dumps("re2")
    except wildfilter.TranslationError:
        return
    lists = json.loads(exported(expression, "re2"))
    rules = [f"-{each}" for each in lists["exclude"]]
    rules += [f"+{each}" for each in lists["include"] or ["."]]
    assert java.verdicts("regex-file", "\n".join(rules), URLS) == expected(expression, URLS)


@pytest.mark.parametrize("target", TARGETS)
def test_every_target_is_proved(target):
    translation = wildfilter.parse(SCOPE).translate(target, plain=True)
    assert translation.proved, translation.notes
    assert translation.holds_on.startswith("ordinary web URLs")
    assert "(?>" not in translation.text


def test_the_guard_comes_first_and_the_rule_is_simple(run):
    result = run("convert", "-e", "site:example.com", "--to", "nutch-regex", "--plain")
    guard, rule, rest = (line for line in result.stdout.splitlines() if line[:1] in ("+", "-"))
    assert guard.startswith("-^(?!https?://")
    assert (rule, rest) == (r"+^https?://([^/?#]*\.)?example\.com(:\d+)?([/?#]|$)", "-.")
    assert "proved to accept no more" in result.stderr
    assert "equivalent" not in result.stderr


def test_other_targets_warn(run):
    result = run("convert", "-e", "site:a.com", "--to", "sql-duckdb", "--plain")
    assert "--plain does nothing for sql-duckdb" in result.stderr


@pytest.mark.parametrize("target", ["nutch-regex", "scrapy"])
def test_the_proof_catches_a_wrong_rule(monkeypatch, target):
    monkeypatch.setattr(plain, "_SUBDOMAINS", plain._read("[^/?#]*"))
    with pytest.raises(wildfilter.TranslationError, match="another verdict"):
        wildfilter.parse("site:a.com").translate(target, plain=True)


def test_a_long_list(java):
    names = [f"s{n}.com" for n in range(40)] + [f"a.com/p{n}" for n in range(40)]
    urls = [f"{start}{name}/" for name in names for start in ("http://", "http://x", "ftp://")]
    text = exported(("site", names), "nutch-regex")
    assert java.verdicts("regex-file", text, urls) == expected(("site", names), urls)
    assert len(text.splitlines()) < 20


def test_another_programs_filter_lets_no_more_in(java):
    robots = wildfilter.loads("User-agent: *\nDisallow: /a\n", "robots")
    translation = (robots & wildfilter.parse("site:a.com")).translate("nutch-regex", plain=True)
    urls = ["http://a.com/b", "http://a.com/a", "http://a.com/%61"]
    assert list(map(robots.matches, urls)) == [True, False, False]
    assert java.verdicts("regex-file", translation.text, urls) == [True, False, False]
    assert translation.proved
