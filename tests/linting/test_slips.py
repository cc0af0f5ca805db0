"""A slip is named at its character, in every format, and what is meant is left alone."""

import json
from xml.sax.saxutils import quoteattr

import pytest

import wildfilter
from tests.support.jobs import PACKAGE, STOCK, job_text
from wildfilter import lint, loads

SEED = "seeds:\n  - url: https://example.com/\n"
SPIDER = """from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule
class Site(CrawlSpider):
    rules = [Rule(LinkExtractor(deny={!r}))]
"""


def heritrix_rule(regex, decision="REJECT"):
    return (
        f'<bean class="{PACKAGE}.MatchesRegexDecideRule">'
        f'<property name="decision" value="{decision}"/>'
        f'<property name="regex" value={quoteattr(regex)}/></bean>'
    )


def job(*rules):
    return job_text(["https://example.com/"], STOCK + "".join(rules))


#: For each format, a file that rejects what a regex finds.
REJECTING = {
    "nutch-regex": "-{}\n+.".format,
    "stormcrawler": "-{}\n+.".format,
    "ignore-list": str,
    "wildfilter": 'not re:"{}"'.format,
    "wget": "span_hosts = on\nreject_regex = {}".format,
    "browsertrix": lambda regex: f"{SEED}exclude: {json.dumps(regex)}",
    "scrapy": SPIDER.format,
    "firecrawl": lambda regex: json.dumps({"url": "https://a.org/", "excludePaths": [regex]}),
    "command": "wget -r --reject-regex '{}' https://example.com/".format,
    "heritrix": lambda regex: job(heritrix_rule(f".*(?:{regex}).*")),
}


def only(text, format):
    (found,) = lint(loads(text, format))
    return found


def codes(text, format):
    return [each.code for each in lint(loads(text, format))]


@pytest.mark.parametrize("format", REJECTING)
@pytest.mark.parametrize(
    ("regex", "stray"),
    [("/(cart | login)/", " "), ("/tag/, /author/", ", "), ("/a/,/b/", ","), ("/(gif,jpg)/", ",")],
)
def test_a_stray_space_or_comma(format, regex, stray):
    found = only(REJECTING[format](regex), format)
    assert (found.code, found.span.text) == ("stray-character", stray)


@pytest.mark.parametrize(
    ("text", "format", "column", "fix"),
    [
        (r"r'^https://example\.org/'", "ignore-list", 1, r"write ^https://example\.org/"),
        ('-"/tag/",\n+.', "nutch-regex", 2, "write /tag/"),
        (f'{SEED}exclude: .*year.*"', "browsertrix", 18, "write .*year.*"),
        ("+* -*.gif,*.jpg", "httrack", 10, "write each pattern on its own"),
        ("User-agent: *\nDisallow: /a/ /b/", "robots", 14, "write each pattern on its own"),
        ("not path:/a/*,/b/*", "wildfilter", 14, "write each pattern on its own"),
        ("-.*(a1 | b1).*\n+.*", "nutch-automaton", 7, "write -.*(a1|b1).*"),
        ("/^http:/", "ignore-list", 1, "write ^http:; to ignore case, write a letter as [aA]"),
        ("-/my files/\n+.", "nutch-regex", 5, "a URL spells it %20"),
        ("+* -/calendar/*", "httrack", 4, "put * before it"),
        (f"{SEED}exclude: ^/calendar/", "browsertrix", 10, "remove the ^"),
        ("User-agent: * Disallow: /", "robots", 15, "give it its own line"),
        ("scheme:https", "wildfilter", 1, "write https://*"),
        ("*.edu/*", "wildfilter", 1, "write site:edu"),
        (f"{SEED}    type: host", "browsertrix", 5, "write scopeType"),
        (f"{SEED}    maxDepth: 2", "browsertrix", 5, "write depth"),
    ],
)
def test_a_slip_has_one_finding_with_its_fix(text, format, column, fix):
    found = only(text, format)
    assert (found.column, found.fix) == (column, fix)


@pytest.mark.parametrize("format", [each for each in REJECTING if each != "heritrix"])
@pytest.mark.parametrize(
    ("regex", "meant"),
    [
        ("http://.+/feed|/rss|/print", "http://.+(/feed|/rss|/print)"),
        (r"\.gif|jpg|png$", r"\.(gif|jpg|png)$"),
        ("/feed|trackback/$", "/(feed|trackback)/$"),
    ],
)
def test_a_missing_group(format, regex, meant):
    found = only(REJECTING[format](regex), format)
    assert (found.code, found.span.text, found.fix) == ("missing-group", "|", f"write {meant}")
    assert not loads(f"-{regex}\n+.", "nutch-regex").matches(found.example)
    assert loads(f"-{meant}\n+.", "nutch-regex").matches(found.example)


@pytest.mark.parametrize("regex", [r"(?!\.zip|\.iso)", r"^(?!\.zip)", r"(?!.*\.zip).*"])
@pytest.mark.parametrize("format", ["nutch-regex", "browsertrix"])
def test_a_lookahead_that_keeps_nothing_out(format, regex):
    write = "+{}".format if format == "nutch-regex" else f"{SEED}include: '{{}}'".format
    found = only(write(regex), format)
    assert loads(write(regex), format).matches(found.example)
    repaired = loads(write(found.fix.removeprefix("write ")), format)
    assert not repaired.matches(found.example)
    assert repaired.matches("https://example.com/a.html")


@pytest.mark.parametrize(
    "regex",
    [
        *(" x|%20", r"\s", "[ ,]ab", ".* .*", "ab *cd", "ab ?cd", r"ab\ cd", '"', 'href="', ","),
        *("/a{1,3}b/", r"/\d+,\d+/", "/a,b/", "/it's/", "(?x)/(cart | login)/"),
        *("/login|/logout", r"/tag/|\.pdf$", r"\.gif$|\.jpg$", r"^https?://a\.org/x|\?sort="),
        *(r"^(?!.*\.zip)", "^(?!file|ftp)", "(?!ab)(a.)", r".*(/[^/]+)/[^/]+\1/[^/]+\1/"),
    ],
)
def test_what_is_meant_is_no_slip(regex):
    slips = {"stray-character", "missing-group", "matches-everything", "slow-regex"}
    assert slips.isdisjoint(codes(f"-{regex}\n+.", "nutch-regex"))


def test_slips_are_repaired(tmp_path):
    path = tmp_path / "regex-urlfilter.txt"
    path.write_text("-/(cart | login)/\n-\\.gif|jpg$\n-r'/tag/'\n+.\n")
    wildfilter.fix(path, unsafe=True).save()
    assert path.read_text() == "-/(cart|login)/\n-\\.(gif|jpg)$\n-/tag/\n+.\n"


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("-* +example.com/* +*.pdf", "httrack"),
        ("https://example.com/ +*.pdf", "httrack-project"),
        (job(heritrix_rule(r".*\.pdf", "ACCEPT")), "heritrix"),
        (f"{SEED}    scopeType: host\n    include: '\\.pdf$'", "browsertrix"),
        ("site:example.com or *.pdf*", "wildfilter"),
    ],
)
def test_a_rule_that_reaches_other_hosts(text, format):
    found = only(text, format)
    assert (found.code, found.example) == ("any-host", "https://other.test/a.pdf")
    assert loads(text, format).matches(found.example)


@pytest.mark.parametrize("format", ["nutch-regex", "browsertrix", "heritrix"])
def test_a_slow_loop(format):
    slow, meant = r".*(/.+)\1.*", r".*(/[^/]+)\1.*"
    write = (lambda regex: job(heritrix_rule(regex))) if format == "heritrix" else REJECTING[format]
    (found,) = [each for each in lint(loads(write(slow), format)) if each.severity != "note"]
    assert (found.code, "leading" in found.fix) == ("slow-regex", format != "heritrix")
    assert "slow-regex" not in codes(write(meant), format)


def test_a_double_star():
    assert only("https://example.org/**/index.html", "wildfilter").span.text == "**"


def test_a_choice_for_the_whole_url_needs_brackets():
    assert "brackets" in only(job(heritrix_rule("(a)|b")), "heritrix").fix


def test_a_seed_without_its_slash_covers_the_host():
    text = "seeds: [https://example.com/recipes]"
    found = only(text, "browsertrix")
    assert "the whole host" in found.message
    assert loads(text, "browsertrix").matches(found.example)
    assert codes(f"{text}\nscopeType: host", "browsertrix") == []


def test_a_bad_block_rule():
    text = f"{SEED}blockRules: [{{url: '*ads'}}, fine]"
    assert codes(text, "browsertrix") == ["undecided", "dropped-rule"]


@pytest.mark.parametrize("include", [r"^https://example\.com/docs/", r".*blog\.example\.com/a.*"])
def test_an_include_cannot_narrow_a_scope(include):
    text = f"{SEED}    scopeType: domain\n    include: '{include}'"
    assert "custom" in only(text, "browsertrix").fix
    assert "idle-include" not in codes(text.replace("example\\", "other\\"), "browsertrix")


def test_a_prefix_without_its_slash_is_the_mistake(tmp_path):
    entries = "+example.com/maps\n+example.com/books/"
    ban = f"""<bean class="{PACKAGE}.surt.SurtPrefixedDecideRule">
    <property name="decision" value="REJECT"/><property name="seedsAsSurtPrefixes" value="false"/>
    <property name="surtsSource"><bean class="org.archive.spring.ConfigString">
    <property name="value"><value>\n{entries}\n</value></property></bean></property></bean>"""
    banned = only(job_text(["https://a.org/"], STOCK + ban), "heritrix")
    assert (banned.severity, banned.span.text) == ("warning", "+example.com/maps")
    assert "bans the whole host" in banned.message
    assert only(entries, "surt").line == 1
    (tmp_path / "surts.txt").write_text(entries)
    assert not wildfilter.fix(tmp_path / "surts.txt", format="surt").changed


@pytest.mark.parametrize(
    ("lines", "advice"),
    [
        (["+.", r"+^https://a\.org/"], "remove it"),
        ([r"+^https://.+shop\.org/", r"+^https://myshop\.org/"], "ends in shop.org"),
        (["+news", r"+^https://news\.org/"], "narrow it"),
    ],
)
def test_a_rule_that_takes_a_host_by_accident_is_the_mistake(tmp_path, lines, advice):
    path = tmp_path / "regex-urlfilter.txt"
    path.write_text("\n".join(lines))
    (found,) = [each for each in lint(wildfilter.load(path)) if each.code == "dead-rule"]
    assert (found.line, advice in found.fix) == (1, True)
    assert not wildfilter.fix(path).changed


def test_hidden_start_urls_are_never_to_be_removed():
    seeds = [f"https://example.com/{name}/" for name in "abc"]
    found = only(job_text(seeds, STOCK + heritrix_rule(r".*example\.com.*")), "heritrix")
    assert found.fix.startswith("narrow it, so")


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("https://www.example.com +*.example.com/*", "httrack-project"),
        ("https://example.com/ +*.png +*.css -mime:application/foobar", "httrack-project"),
        ('"https://a.org/*" or i"https://B.org/*"', "wildfilter"),
        ("wget -r https://example.com/", "command"),
        (job(heritrix_rule(r".*/share\?.*")), "heritrix"),
    ],
)
def test_an_ordinary_file_has_no_finding(text, format):
    assert codes(text, format) == []


def test_only_switched_off_files_with_own_rules_are_named(tmp_path):
    setting = "<name>plugin.includes</name><value>urlfilter-regex</value>"
    files = {
        "nutch-site.xml": f"<configuration><property>{setting}</property></configuration>",
        "regex-urlfilter.txt": "+.",
        "domain-urlfilter.txt": "# none yet\n",
        "prefix-urlfilter.txt": "# stock\nhttp://\nhttps://\nftp://\nfile://\n",
        "suffix-urlfilter.txt": "+\n.pdf\n",
        "host-urlnormalizer.txt": "www.a.org a.org\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    named = [each.message.split()[0] for each in lint(wildfilter.load(tmp_path))]
    assert named == ["host-urlnormalizer.txt", "suffix-urlfilter.txt"]


def test_a_former_code_in_an_ignore_comment_still_counts():
    entries = "+https://(org,a,\n+b.org"
    assert codes(entries, "surt") == ["matches-no-url"]
    assert codes(f"# wildfilter: ignore dead-prefix\n{entries}", "surt") == []


@pytest.mark.parametrize(
    ("text", "format", "code", "advice"),
    [
        ("^/calendar/", "ignore-list", "matches-no-url", "remove the ^"),
        ("-^/calendar/\n+.", "nutch-regex", "matches-no-url", "remove the ^"),
        (r"+^https://MY\.DOMAIN\.NAME/", "nutch-regex", "never-seen", "your own domain"),
        (r"+^https://Example\.com/", "nutch-regex", "never-seen", "lower case"),
        (r"-[\.gif|\.jpg]$" + "\n+.", "nutch-regex", "literal-choice", r"(\.gif|\.jpg)"),
        (r"+/shop/.*[^\.js|\.png]$", "nutch-regex", "literal-choice", "of their own"),
        ("wget -r -R 'pdf|zip' https://example.com/", "command", "literal-entry", "commas"),
        ("*.example.com", "wildfilter", "prefer-site", "site:example.com"),
        ("seeds: [https://example.com/about]", "browsertrix", "seed-prefix", "scopeType to page"),
    ],
)
def test_the_advice_fits_the_slip(text, format, code, advice):
    found = only(text, format)
    assert found.code == code
    assert advice in found.fix


def test_the_names_that_a_cdn_generates_need_no_hyphen():
    assert not lint(loads(r"^https?://[a-z0-9]+\.cdn\.example\.com/", "ignore-list"))
    assert only(r"^https?://[a-z0-9]+\.example\.com/cdn/", "ignore-list").code == "subdomain-hyphen"


def test_block_rules_are_noted_only_for_a_url_that_they_name():
    scope = loads(f"{SEED}blockRules: [{{url: /ads/}}]", "browsertrix")
    assert not scope.explain("https://example.com/a").notes
    assert "blockRules" in scope.explain("https://example.com/ads/a").notes[0]


def test_a_rule_in_another_file_is_named_with_its_file(write):
    write("banned.txt", "+example.com/\n")
    settings = {
        "decision": "REJECT",
        "seedsAsSurtPrefixes": "false",
        "surtsSourceFile": "banned.txt",
    }
    inside = "".join(f'<property name="{key}" value="{value}"/>' for key, value in settings.items())
    bean = f'<bean class="{PACKAGE}.surt.SurtPrefixedDecideRule">{inside}</bean>'
    findings = lint(wildfilter.load(write("crawler-beans.cxml", job(bean))))
    (dead,) = [each for each in findings if each.code == "dead-rule"]
    assert "banned.txt (+example.com/)" in dead.fix
