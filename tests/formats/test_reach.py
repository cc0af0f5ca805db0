import json
import re
from pathlib import Path

import pytest

import wildfilter
from wildfilter.engine.proving import budgets
from wildfilter.formats.registry import WRITABLE

HOST_FILTER = {
    "class": "org.apache.stormcrawler.filtering.host.HostURLFilter",
    "params": {"ignoreOutsideHost": True},
}
REGEX_FILTER = {
    "class": "org.apache.stormcrawler.filtering.regex.RegexURLFilter",
    "params": {"urlFilters": ["-/private/", "+."]},
}
CHAIN = json.dumps({"org.apache.stormcrawler.filtering.URLFilters": [HOST_FILTER, REGEX_FILTER]})
#: Each rejects /private/, and leaves the crawl's reach to its start URL.
SOURCES = [
    ("wget", "reject_regex = /private/"),
    ("wget", "accept_regex = /docs/\nreject_regex = /private/"),
    ("wget", "span_hosts = on\nno_parent = on\nreject_regex = /private/"),
    ("wget", "domains = a.org,b.org\nreject_regex = /private/"),
    ("httrack", "-*/private/*"),
    ("robots", "User-agent: *\nDisallow: /private/"),
    ("stormcrawler-json", CHAIN),
    ("ignore-list", "/private/"),
    ("browsertrix", "exclude: /private/"),
    ("browsertrix", "seeds: [https://a.org/]\nextraHops: 1\nexclude: /private/"),
]
NO_CRAWLS = ("wildfilter", "regex", "sql-spark", "sql-duckdb")
#: For a crawler with a scope of its own: the text that would replace or extend that scope.
OPENERS = {
    "browsertrix": ("include:", "scopeType"),
    "firecrawl": ("allowExternalLinks", "allowSubdomains"),
    "heritrix": ('value="ACCEPT"',),
    "httrack": ("\n+",),
    "ignore-list": (),
    "javascript": ('"include": [\n',),
    "scrapy": ("allow_domains",),
    "wget": ("span_hosts",),
}


@pytest.mark.parametrize("target", sorted({*WRITABLE} - {"re2"}))  # RE2 lacks lookahead
@pytest.mark.parametrize(("format", "text"), SOURCES)
def test_the_reach_stays_with_the_start_url_or_the_export_is_refused(format, text, target):
    scope = wildfilter.loads(text, format)
    if target == "httrack" and (format == "robots" or re.search("accept_regex|domains", str(text))):
        with pytest.raises(wildfilter.TranslationError, match="out of the start URL's scope"):
            scope.dumps(target)
    elif target == "firecrawl" and format == "robots":
        with pytest.raises(wildfilter.TranslationError, match="no lookaround"):
            scope.dumps(target)
    elif target == "firecrawl" and "extraHops" in text:
        with pytest.raises(wildfilter.TranslationError, match="keeps to the site"):
            scope.dumps(target)
    elif target in NO_CRAWLS or target in OPENERS:
        written = scope.dumps(target)
        assert any(each in written for each in ("private", "[pP][rR]", "*(p)*(r)"))
        assert [each for each in OPENERS.get(target, ()) if each in written] == []
    else:
        with pytest.raises(wildfilter.TranslationError, match=r"(?s)widen the crawl.*and site:"):
            scope.dumps(target)


def test_lists_for_re2_are_no_crawl():
    assert "private" in wildfilter.loads("reject_regex = /private/", "wget").dumps("re2")


def test_a_wgetrc_gives_browsertrix_its_exclusion_alone(run, write):
    result = run("convert", write("wgetrc", "reject_regex = /private/\n"), "--to", "browsertrix")
    assert result.stderr.startswith("proved equivalent")
    lines = [line for line in result.stdout.splitlines() if "#" not in line]
    assert lines == ["exclude:", "  - '/private/'"]


def test_a_requirement_becomes_an_exclusion():
    translation = wildfilter.loads("accept_regex = /docs/", "wget").translate("browsertrix")
    crawl = wildfilter.loads(f"seeds: [https://a.org/]\n{translation.text}", "browsertrix")
    urls = ["https://a.org/docs/1", "https://a.org/blog/1", "https://b.org/docs/1"]
    assert (translation.proved, list(crawl.filter(urls))) == (True, urls[:1])


@pytest.mark.parametrize("expression", ["https://* and not ext:gif", "depth < 5", "not */x/*"])
def test_a_filter_that_names_no_place_does_not_open_the_web(expression):
    text = wildfilter.parse(expression).dumps("browsertrix")
    crawl = wildfilter.loads(f"seeds: [https://a.org/]\n{text}", "browsertrix")
    assert list(crawl.filter(["https://a.org/b", "https://b.org/b"])) == ["https://a.org/b"]


def test_wget_stays_below_the_start_url_if_the_source_does():
    assert "\nno_parent = on\n" in wildfilter.loads("-*.gif", "httrack").dumps("wget")
    assert "no_parent" not in wildfilter.loads("+* -*.gif", "httrack").dumps("wget")


@pytest.mark.parametrize(
    "text", ["span_hosts = on\ndomains = a.org", r"accept_regex = ^https://a\.org/docs/"]
)
def test_a_source_that_states_its_reach_goes_anywhere(text):
    assert wildfilter.loads(text, "wget").translate("nutch-regex").proved


def test_naming_the_hosts_is_the_way_on():
    robots, site = wildfilter.loads(SOURCES[5][1], "robots"), wildfilter.parse("site:a.org")
    assert (robots & site).translate("nutch-regex").proved
    for still_open in (robots | site, robots & ~site, robots & wildfilter.parse("*/docs/*")):
        with pytest.raises(wildfilter.TranslationError, match="widen"):
            still_open.dumps("nutch-regex")


def test_a_conf_folder_that_ignores_external_links_keeps_its_reach(run, write):
    setting = "<name>db.ignore.external.links</name><value>true</value>"
    write("conf/nutch-site.xml", f"<configuration><property>{setting}</property></configuration>")
    write("conf/regex-urlfilter.txt", "-/private/\n+.\n")
    assert "widen the crawl" in run("convert", "conf", "--to", "stormcrawler").stderr
    result = run("convert", "conf", "--to", "browsertrix")
    assert "equivalent on normalised URLs" in result.stderr
    assert "include" not in result.stdout


@pytest.mark.parametrize("target", OPENERS)
def test_no_crawler_is_left_to_keep_to_single_pages(target):
    with pytest.raises(wildfilter.TranslationError, match="widen"):
        wildfilter.loads("scopeType: page-spa\nexclude: x", "browsertrix").dumps(target)


SEEDS = "seeds: [https://a.org/]\nscopeType: custom\n"
DEPTH_FILTER = {
    "class": "org.apache.stormcrawler.filtering.depth.MaxDepthFilter",
    "params": {"maxDepth": 2},
}
#: Each takes pages of any host, and only its depth ends the crawl.
BY_DEPTH = [
    ("stormcrawler-json", CHAIN.replace(json.dumps(HOST_FILTER), json.dumps(DEPTH_FILTER))),
    ("browsertrix", f"{SEEDS}include: .*\ndepth: 1"),
    ("browsertrix", f"{SEEDS}include: /docs/\ndepth: 1"),
    ("browsertrix", f"{SEEDS}include: '^https://[^/]*\\.de/'\ndepth: 2"),
    ("browsertrix", "seeds: [{url: 'https://a.org/', scopeType: any, depth: 1}, https://b.org/]"),
    ("httrack-project", "https://a.org/ -r2 +*"),
    ("httrack-project", "https://a.org/ -r2 +*.html"),
    ("wget", "recursive = on\nspan_hosts = on\nreclevel = 2"),
    ("wget", "recursive = on\nspan_hosts = on\nreject = zip"),  # the depth is 5 by default
]


DEPTH_SETTINGS = {"browsertrix": "depth: {}", "wget": "reclevel = {}"}
#: None where one seed has no limit, and would take the other's scope to the whole web.
DEPTHS = [2, 1, 1, 2, None, 1, 1, 2, 5]


@pytest.mark.parametrize("target", DEPTH_SETTINGS)
@pytest.mark.parametrize(("source", "depth"), list(zip(BY_DEPTH, DEPTHS, strict=True)))
def test_a_depth_travels_if_it_holds_for_every_seed(source, depth, target):
    scope = wildfilter.loads(source[1], source[0])
    if depth:
        assert DEPTH_SETTINGS[target].format(depth) in scope.dumps(target).splitlines()
    else:
        with pytest.raises(wildfilter.TranslationError, match="depth limit"):
            scope.dumps(target)


def test_a_long_filter_is_not_trusted_for_quoting_a_host():
    includes = [rf"^https://s{number}\.org/" for number in range(150)] + [r"a\.org|/news/"]
    scope = wildfilter.loads(f"{SEEDS}depth: 1\ninclude: {json.dumps(includes)}", "browsertrix")
    with pytest.raises(wildfilter.TranslationError, match="depth limit"):
        scope.dumps("nutch-regex")


@pytest.mark.parametrize(("format", "text"), BY_DEPTH)
def test_a_crawl_that_only_its_depth_bounds_is_refused(format, text):
    scope = wildfilter.loads(text, format)
    for target in sorted({*WRITABLE} - {*NO_CRAWLS, "re2", "firecrawl", *DEPTH_SETTINGS}):
        with pytest.raises(wildfilter.TranslationError, match=r"(?s)widen the crawl.*depth limit"):
            scope.dumps(target)
    assert scope.translate("wildfilter").proved
    assert (scope & wildfilter.parse("site:a.org")).dumps("nutch-regex")


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("browsertrix", "seeds: [https://a.org/]\ndepth: 1"),
        ("browsertrix", f"{SEEDS}include: ['//a\\.org/', '\\.b\\.org/']\ndepth: 1"),
        ("browsertrix", f"{SEEDS}include: .*"),
        ("httrack-project", "https://a.org/ -r2 +*.gif +*.css"),
        ("httrack-project", "https://a.org/ -r2 +*.abc.de/* +*www.b.co.uk/*"),
        ("wget", "recursive = on\nspan_hosts = on\nreclevel = 2\ndomains = a.org,b.org"),
        ("wget", "recursive = on\nspan_hosts = on\nreclevel = inf"),
    ],
)
def test_a_crawl_that_does_not_rely_on_its_depth_is_translated(format, text):
    assert wildfilter.loads(text, format).translate("nutch-regex").proved


@pytest.mark.parametrize(
    "rule", ["+*.co.uk/*", "+*.museum/*", "+*/search.pl*", "+*a.org*", "+*.a.org*"]
)
def test_a_suffix_a_script_or_part_of_a_name_is_not_taken_for_a_host(rule):
    with pytest.raises(wildfilter.TranslationError, match="depth limit"):
        wildfilter.loads(f"https://a.org/ -r2 {rule}", "httrack-project").dumps("nutch-regex")


def test_an_undecided_reach_is_refused(monkeypatch):
    scope = wildfilter.loads("https://a.org/ https://b.org/ -r2 +*.gif", "httrack-project")
    assert scope.dumps("nutch-regex")
    monkeypatch.setattr(budgets, "SEARCH", 1)
    with pytest.raises(wildfilter.TranslationError, match="depth limit"):
        scope.dumps("nutch-regex")


def test_many_start_urls_are_not_taken_for_the_whole_web():
    project = " ".join(f"https://s{number}.org/" for number in range(300)) + " -r2"
    assert wildfilter.loads(project, "httrack-project").dumps("nutch-regex")
    with pytest.raises(wildfilter.TranslationError, match="depth limit"):
        wildfilter.loads(f"{project} +*.html", "httrack-project").dumps("nutch-regex")


def test_a_project_has_the_reach_of_the_files_that_apply(run, write):
    write("wgetrc", "reject = zip\n")
    write("p.toml", '[filters.link]\nfile = "wgetrc"\n[tasks.a.link]\nmatch = "site:a.org"\n')
    assert run("convert", "p.toml", "--to", "nutch-regex").exit_code == 1
    assert run("convert", "p.toml", "--task", "a", "--to", "nutch-regex").exit_code == 0


@pytest.mark.parametrize(
    ("target", "whole"),
    [
        ("browsertrix", "seeds:\n  - https://a.org/\nexclude: x\n"),
        ("heritrix", '<?xml version="1.0"?>\n<beans></beans>\n'),
        ("scrapy", "import scrapy\n"),
        ("wget", "\ufeffwait = 5\r\nreject_regex = x\r\n"),
    ],
)
def test_a_fragment_replaces_a_fragment_and_never_a_configuration(run, write, target, whole):
    write("whole", whole)
    assert run("convert", "-e", "*a*", "--to", target, "-o", "whole").exit_code == 2
    assert Path("whole").read_bytes() == whole.encode()
    for expression in ("site:a.org and not *b*", "not *c*"):
        assert run("convert", "-e", expression, "--to", target, "-o", "part").exit_code == 0


@pytest.mark.parametrize(
    ("format", "text"),
    [
        *BY_DEPTH[:4],
        *BY_DEPTH[5:],
        ("browsertrix", f"{SEEDS}include: .*"),
        ("browsertrix", f"{SEEDS}include: ['^https://a\\.org/', '^https://b\\.org/']"),
        ("firecrawl", '{"url": "https://a.org/", "allowExternalLinks": true}'),
    ],
)
def test_firecrawl_is_not_given_a_crawl_that_leaves_its_site(format, text):
    with pytest.raises(wildfilter.TranslationError):
        wildfilter.loads(text, format).dumps("firecrawl")


@pytest.mark.parametrize("scope_type", ["prefix", "host", "domain"])
def test_firecrawl_is_given_a_crawl_of_one_site(scope_type):
    crawl = f"seeds: [https://www.a.co.uk/docs/]\nscopeType: {scope_type}\ndepth: 1"
    scope = wildfilter.loads(crawl, "browsertrix")
    request = wildfilter.loads(scope.dumps("firecrawl"), "firecrawl")
    hosts = ("a.co.uk", "www.a.co.uk", "x.a.co.uk", "b.co.uk")
    urls = [f"https://{host}{path}" for host in hosts for path in ("/docs/1", "/blog")]
    assert request.mask(urls) == scope.mask(urls)
