"""The writers of include and exclude lists, each read by a real parser and run by its engine."""

import json
import re
import subprocess
from unittest import mock
from xml.etree import ElementTree

import pytest
from hypothesis import assume, given

import wildfilter
from tests.support import reference
from tests.support.filters import AWKWARD_URLS, awkward_filters
from tests.support.site import SCOPES
from tests.support.sizes import largest_written
from tests.support.strategies import (
    exact_on,
    expressions,
    java_regexes,
    normal_urls,
    plain_urls,
    regex_subjects,
    with_lower_case_host,
)

_NORMALISED = re.compile(r"https?://[a-z0-9.-]+(:[0-9]+)?/[^#]*")
_NODE = """
require("readline").createInterface({input: process.stdin}).on("line", line => {
  const [{include = [""], exclude = []}, urls] = JSON.parse(line);
  const found = (patterns, url) => patterns.some(pattern => new RegExp(pattern).test(url));
  console.log(JSON.stringify(urls.map(url => found(include, url) && !found(exclude, url))));
});
"""


@pytest.fixture(scope="module")
def browsertrix(program):
    yaml = pytest.importorskip("yaml", reason="needs pyyaml")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([program("node"), "-e", _NODE], text=True, **pipes) as node:

        def verdicts(text, urls):
            print(json.dumps([yaml.safe_load(text), urls]), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield verdicts


@pytest.fixture(scope="module")
def heritrix(java):
    def verdicts(text, urls):
        assert not re.search(r"[#$]\{", text)
        kept = [True] * len(urls)
        for bean in ElementTree.fromstring(text).iter("bean"):
            if bean.find("property[@name='decision'][@value='REJECT']") is not None:
                rows = [java.verdicts("full", value.text, urls) for value in bean.iter("value")]
                wanted = ".NotMatchesList" in bean.get("class")
                kept = [keep and any(r[at] for r in rows) == wanted for at, keep in enumerate(kept)]
        return kept

    return verdicts


@pytest.fixture(scope="module")
def stormcrawler(java):
    return lambda text, urls: java.verdicts("regex-file", text, urls)


@pytest.fixture(scope="module")
def scrapy():
    def verdicts(text, urls):
        lists = eval(text, {"LinkExtractor": dict})
        allow, deny = lists.get("allow", [""]), lists.get("deny", [])
        return [
            any(re.search(p, url) for p in allow) and not any(re.search(p, url) for p in deny)
            for url in urls
        ]

    return verdicts


@pytest.fixture(scope="module")
def wget(program):
    """GNU grep runs the same PCRE library, on bytes in the C locale."""

    def found(pattern, urls):
        command = [program("grep"), "-anP", "--", pattern]
        lines = "\n".join(urls).encode()
        result = subprocess.run(command, input=lines, capture_output=True, env={"LC_ALL": "C"})
        assert not result.stderr
        return {int(line.partition(b":")[0]) - 1 for line in result.stdout.splitlines()}

    def verdicts(text, urls):
        settings = dict(line.split(" = ") for line in text.split("\n") if line and line[0] != "#")
        kept = found(settings.get("accept_regex", ""), urls)
        kept -= found(settings.get("reject_regex", "(?!)"), urls)
        return [at in kept for at in range(len(urls))]

    return verdicts


@pytest.fixture(
    scope="module", params=["browsertrix", "heritrix", "stormcrawler", "scrapy", "wget"]
)
def target(request):
    return request.param


@pytest.fixture(scope="module")
def in_target(request, target):
    verdicts = request.getfixturevalue(target)

    def in_target(scope, urls):
        # The regexes of rules that `convert` refuses as dead must be exact too.
        with mock.patch("wildfilter.formats.writing.check_rewritten"):
            return verdicts(scope.dumps(target), urls)

    return in_target


def as_seen(target, urls):
    """Without the URLs that the crawler never tests, because it normalises them first."""
    if target == "wget":
        return [url for url in urls if url.isascii()]
    if target not in ("browsertrix", "heritrix"):
        return urls
    return [url for url in urls if url.isascii() and _NORMALISED.fullmatch(url)]


@given(expressions(), plain_urls, normal_urls)
def test_random_filters(target, in_target, expression, urls, normal):
    urls = as_seen(target, exact_on(expression, urls + normal))
    assume(urls)
    scope = wildfilter.parse(reference.written(expression))
    assert in_target(scope, urls) == [reference.accepts(expression, url) for url in urls]


@given(java_regexes, regex_subjects)
def test_random_regexes(target, in_target, pattern, subjects):
    subjects = [subject for subject in subjects if subject.isprintable() and subject]
    if target in ("browsertrix", "wget"):
        subjects = [subject for subject in subjects if subject.isascii()]
    try:
        scope = wildfilter.loads(f"-{pattern}\n+.", "nutch-regex")
        verdicts = in_target(scope, subjects)
    except (wildfilter.ParseError, wildfilter.TranslationError):
        assume(False)
    assert verdicts == list(map(scope.matches, subjects))


def test_awkward_text(in_target, request):
    drops_fragments = "browsertrix" in request.node.name
    urls = [url for url in AWKWARD_URLS if "#" not in url or not drops_fragments]
    for scope in awkward_filters():
        assert in_target(scope, urls) == list(map(scope.matches, urls))


@given(expressions(), plain_urls)
def test_javascript_is_exact_on_urls_as_a_parser_leaves_them(browsertrix, expression, urls):
    urls = exact_on(expression, urls, with_lower_case_host)
    lists = json.loads(wildfilter.parse(reference.written(expression)).dumps("javascript"))
    text = json.dumps({name: patterns for name, patterns in lists.items() if patterns})
    assert browsertrix(text, urls) == [reference.accepts(expression, url) for url in urls]


def test_comments_change_no_verdict(in_target):
    scope = wildfilter.parse("# --> -- ${a} #{b} \x01 \u2028 \ufffe \\\nsite:a.com/b # ' \"")
    assert in_target(scope, ["http://a.com/b/c", "http://a.com/bc"]) == [True, False]


def test_long_lists(in_target):
    sites = " or ".join(f"*://*.n{number}.org/*" for number in range(300))
    scope = wildfilter.parse(f"({sites} or site:a.com) and not ext:gif")
    urls = ["http://w.n299.org/", "http://w.n300.org/", "http://a.com/", "http://a.com/x.GIF"]
    assert in_target(scope, urls) == [True, False, True, False]


def test_many_stars_do_not_backtrack(in_target):
    scope = wildfilter.parse("*a*a*a*a*a*a*a*a*b")
    assert in_target(scope, ["a" * 5000, "a" * 5000 + "b"]) == [False, True]


def test_a_filter_of_that_shape_gives_plain_lists():
    assert "(?" not in wildfilter.parse("(*a* or *b*) and not (*c* or *d)").dumps("browsertrix")


@pytest.mark.parametrize("expression", SCOPES)
def test_real_wget_fetches_what_matches_accepts(program, site, write, expression):
    scope = wildfilter.parse(expression)
    config = write("wgetrc", scope.dumps("wget"))
    command = [program("wget"), f"--config={config}", "-qr", "--no-proxy", site.url + "/"]
    subprocess.run(command, check=True, timeout=60)
    assert site.fetched == site.accepted_by(scope)


def test_the_largest_filter_that_wget_is_given_still_compiles(wget):
    def sites(count):
        return wildfilter.parse("site:" + ",".join(f"{n * 7919:x}name.org" for n in range(count)))

    assert wget(sites(1500).dumps("wget"), ["http://0name.org/"]) == [True]
    with pytest.raises(wildfilter.TranslationError, match="too large"):
        sites(10_000).dumps("wget")


@pytest.mark.parametrize(
    "pattern",
    [
        "x(?:ab){0,%d}y",
        "x(?i:ks){0,%d}y",
        "x(?:a(?=b)){%d}",
        "x(?:a|\\d){%d}y",
        "(?:é(?i:ks)){%d}",
        r"(?:\p{L}/){%d}",
    ],
)
def test_the_largest_repeat_that_wget_is_given_still_compiles(wget, pattern):
    with mock.patch("wildfilter.formats.writing.check_rewritten"):  # wget never sees an é
        text = largest_written(pattern, "wget", 30_000).dumps("wget")
    assert wget(text, ["http://q/"]) == [False]


def test_nesting_too_deep_for_pcre_is_refused(wget):
    def nested(expression):
        for level in range(95):
            expression = f"(*a{level}* or *b{level}* and {expression})"
        return wildfilter.parse(expression)

    assert wget(nested("*z*").dumps("wget"), ["a94", "z"]) == [True, False]
    with pytest.raises(wildfilter.TranslationError, match="too large"):
        nested('re:"' + "(?:a" * 95 + "b" + ")*+c" * 95 + '"').dumps("wget")


def test_wget_tests_a_link_before_it_encodes_it(program, site, write):
    config = write("wgetrc", wildfilter.parse("not *%20*").dumps("wget"))
    command = [program("wget"), f"--config={config}", "-qr", "--no-proxy", site.url + "/odd"]
    subprocess.run(command, check=True, timeout=60)
    assert site.fetched == {"/odd", "/a b", "/e.pdf"}


@pytest.mark.parametrize(
    "expression", ["not ext:gif", "not (site:a.com and ext:gif)", "not *.pdf or */keep/*", "*"]
)
def test_a_filter_that_only_excludes_leaves_browsertrix_the_seeds_scope(expression):
    yaml = pytest.importorskip("yaml", reason="needs pyyaml")
    assert list(yaml.safe_load(wildfilter.parse(expression).dumps("browsertrix"))) == ["exclude"]


@pytest.mark.parametrize(
    ("target", "facts"),
    [
        ("browsertrix", ["seeds inside", "scopeType", "extraHops"]),
        ("heritrix", ["stylesheets", "seed redirects", "seeds bypass"]),
        ("stormcrawler", ["further stage", "private addresses"]),
        ("wget", ["--span-hosts", "depth 5"]),
    ],
)
def test_the_note_says_what_to_act_on(target, facts):
    assert [
        fact for fact in facts if fact not in wildfilter.parse("*a*").translate(target).notes[0]
    ] == []


def test_a_lookbehind_that_pcre_cannot_measure_is_refused():
    with pytest.raises(wildfilter.TranslationError, match="varying length"):
        wildfilter.parse('re:"(?<=^?)a"').dumps("wget")


def test_an_empty_round_that_javascript_would_skip_is_refused():
    with pytest.raises(wildfilter.TranslationError, match="can be empty"):
        wildfilter.parse('re:"^(?:|a)?+a$"').dumps("browsertrix")
