import html
import pickle
from pathlib import Path
from textwrap import indent

import pytest

import wildfilter
from tests.web.asking import Asker
from wildfilter.formats.discovery import filters_below
from wildfilter.formats.scrapy.views import IGNORED_EXTENSIONS, extracted

IMPORTS = """\
import re
import scrapy
from scrapy.linkextractors import IGNORED_EXTENSIONS, LinkExtractor, LinkExtractor as Links
from scrapy.spiders import CrawlSpider, Rule
"""


def spider(body, before="", base="CrawlSpider"):
    return f"{IMPORTS}{before}\nclass Site({base}):\n    name = 'site'\n{indent(body, '    ')}\n"


def taking(arguments, before=""):
    return spider(f"rules = [Rule(LinkExtractor({arguments}))]", before)


def within(domains, before=""):
    return spider(f"allowed_domains = {domains}\nrules = [Rule()]", before)


def load(text, **options):
    return wildfilter.loads(text, "scrapy", **options)


DOCS = spider(r"""allowed_domains = ["example.com"]
start_urls = ["https://example.com/docs/"]
rules = (
    Rule(LinkExtractor(allow=r"/docs/", deny=[r"/old/", "\\?print"]), callback="page", follow=True),
)""")
SPIDERS = [
    DOCS,
    *map(within, ["[]", "None", "['example.com', 'example.org']", "('www.example.com',)"]),
    *map(within, ["['https://example.com/']", "['example.com:8080', 'example.org']", "['']"]),
    *map(within, ["['Example.com', None, '.example.org']", "('example.com')", "['example.com.']"]),
    *map(within, ["{'example.com' 'example.org'}", "['xn--bcher-kva.example', '127.0.0.1']"]),
    within("[HOST, f'www.{HOST}', *MORE] + ['a.' + HOST]", "HOST = 'example.org'\nMORE = ('x',)"),
    *map(taking, ["", "allow=''", "deny=''", "('/docs/', 'item'), '/old/'", "allow=(), deny=None"]),
    *map(taking, [r"allow='/item/\d+$'", r"allow='\bdocs'", r"deny=r'\.html$'", "deny='#'"]),
    *map(taking, ["allow=('/docs/'  # a 'comment'\n '''old''')", "allow='%20|%C3%BC|%5B|%27'"]),
    *map(taking, ["allow=re.compile('/DOCS/', re.I)", r"allow=r'^https://example\.com/$'"]),
    *map(taking, ["allow_domains='Example.com'", "deny_domains=['example.com', 'http://x/']"]),
    *map(taking, ["allow_domains=['example.com:8080']", "deny_extensions=[], canonicalize=True"]),
    *map(taking, ["deny_extensions='html'", "deny_extensions=['.pdf', 'GIF', 'tar.gz']"]),
    taking("deny_extensions=IGNORED_EXTENSIONS + ['html']"),
    taking("deny=SKIP", "SKIP = ['docs']\nSKIP = SKIP + ['item']"),
    spider("rules = (Rule(Links('/docs/', '/old/'), 'page'), Rule(Links('/old/', deny='pdf')))"),
    spider("links = Links(allow=A)\nA = 'docs'\nrule = Rule(links)\nrules = rule,", "A = 'item'"),
    spider("allowed_domains = ['example.com']"),
    spider(
        "allowed_domains: list[str] = ['example.org']",
        "class Base(CrawlSpider):\n    allowed_domains = ['x']\n    rules = [Rule(Links('docs'))]",
        "Base",
    ),
]
HOSTS = """
    https://example.com http://WWW.Example.com https://example.com:8080 https://example.com.
    https://u:p@example.com https://example.org https://notexample.com ftp://a.example.org
    https://bücher.example http://0x7f.1 https://example.org\\@example.com http://a.m ws://example.com
    https://example.com:x
"""
PATHS = [
    *("", "/docs/a.html", "/Docs/", "/docs/old/b", "/docs/a?print=1", "/docs/../item/12", "/a b"),
    *("/item/12#top", "/item/12?", "/docs/a.PDF?v=1", "/docs/a.pdf;s=1", "/docs/a;b.pdf", "/ü"),
    *("/a.gif", "/a.tar.gz", "/a.pdf/", "/a?f=a.pdf", "/x?a[]='", "/%2e%2e/docs//a|b"),
]
URLS = [host + path for host in HOSTS.split() for path in PATHS[:2]]
URLS += [f"https://example.com{path}" for path in (*PATHS, "/docs/" + "a" * 2058, "/" + "a" * 2064)]


@pytest.fixture(scope="module")
def page():
    scrapy = pytest.importorskip("scrapy", reason="needs the extra 'scrapy'")
    links = "".join(f'<a href="{html.escape(url)}">{n}</a>' for n, url in enumerate(URLS))
    return scrapy.http.HtmlResponse("gopher://start.test/", body=links, encoding="utf-8")


def followed(text, page):
    """Run the spider's rules and Scrapy's middlewares on the page. Give the URLs that pass."""
    from scrapy.downloadermiddlewares.offsite import OffsiteMiddleware
    from scrapy.settings.default_settings import URLLENGTH_LIMIT

    exec(text, names := {})
    running, offsite = names["Site"](), OffsiteMiddleware(None)
    for rule in running._rules:  # or two spellings of one link would count once
        rule.link_extractor.link_extractor.unique = False
    return {
        URLS[int(each.meta["link_text"])]
        for each in running._requests_to_follow(page)
        if offsite.should_follow(each, running) and len(each.url) <= URLLENGTH_LIMIT
    }


@pytest.mark.filterwarnings("ignore:invalid escape")
@pytest.mark.parametrize("text", SPIDERS, ids=range(len(SPIDERS)))
def test_a_verdict_is_that_of_real_scrapy(text, page):
    scope = load(text)
    assert set(filter(scope.matches, URLS)) == followed(text, page)


def test_links_and_file_types_are_those_of_real_scrapy(page):
    from scrapy import linkextractors

    links = linkextractors.LinkExtractor(deny_extensions=[], unique=False).extract_links(page)
    assert [str(each) for each in map(extracted, URLS) if each] == [each.url for each in links]
    assert IGNORED_EXTENSIONS.split() == sorted(linkextractors.IGNORED_EXTENSIONS)


@pytest.mark.parametrize("text", [DOCS, taking("deny_domains='example.com'"), within("['']")])
def test_a_translation_keeps_the_verdicts_on_links_as_scrapy_leaves_them(text):
    scope = load(text)
    copy = wildfilter.parse(scope.dumps("wildfilter"))
    links = [str(each) for each in map(extracted, URLS[:-2]) if each and each.host[-1] != "."]
    assert list(filter(copy.matches, links)) == list(filter(scope.matches, links))


def test_explain_points_at_the_pattern_in_a_file_as_windows_saves_it(run, write):
    text = "\ufeff" + DOCS.replace('r"/docs/"', 'r"/docs/|é"').replace("\n", "\r\n")
    Path(path := write("site.py", "")).write_bytes(text.encode())
    url, column = "https://example.com/docs/a?print=1", text.splitlines()[10].index("\\\\?") + 1
    assert 'line 11 (\\?print) matched "?print"' in run("explain", path, url).stdout
    assert f'"line": 11, "column": {column}' in run("explain", path, url, "--json").stdout


def test_start_urls_travel_and_our_own_export_is_proved(run, write):
    result = run("convert", write("site.py", DOCS), "--to", "browsertrix")
    assert "seeds:\n  - https://example.com/docs/\n" in result.stdout
    assert "proved equivalent" in run("convert", "site.py", "--to", "scrapy").stderr


@pytest.mark.parametrize("expression", ["site:bücher.example", "not ext:pdf", r're:"(a)\1$"', "*"])
def test_an_export_is_read_back_and_proved(expression):
    assert wildfilter.parse(expression).translate("scrapy").proved


def test_the_page_judges_a_spider_as_it_is_typed(write):
    page = Asker(write("site.py", DOCS), ["https://example.com/docs/", "https://example.com/a"])
    assert page.verdicts() == [True, False]
    page.type("site.py", DOCS.replace('r"/docs/"', '"/a"'))
    assert page.verdicts() == [False, True]


@pytest.mark.parametrize(
    "text",
    [
        taking("restrict_css='.next'"),
        spider("rules = [Rule(callback='page')]"),
        spider("rules = [Rule()]\ncustom_settings = {'DEPTH_LIMIT': 2}"),
        spider("allowed_domains = ['example.com']", base="scrapy.Spider"),
    ],
)
def test_no_translation_drops_a_limit_that_no_url_tells(text):
    with pytest.raises(wildfilter.TranslationError, match="would widen the crawl"):
        load(text).dumps("nutch-regex")


METHOD = "def parse(self, response):\n    "


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (within("open('domains').read().split()"), "8:23: allowed_domains is computed"),
        (within("HOSTS", "from .settings import HOSTS"), "5:1: allowed_domains is computed"),
        (within("A", "A = ['a']\nif B:\n    A = ['b']"), "6:1: allowed_domains is computed"),
        (within("A", "A = []\nB = A\nB.append('a')"), "allowed_domains is computed"),
        (within("A", "A = []\nfill(A)"), "6:1: allowed_domains is computed"),
        (within("A", "A = ['a']\n" + "A = A + A\n" * 40), "allowed_domains is computed"),
        (spider(METHOD + "self.allowed_domains = []"), "9:9: allowed_domains is computed"),
        (spider(METHOD + "self.rules += (Rule(),)"), "9:9: rules is computed"),
        (spider("@property\ndef rules(self): ..."), "rules is computed"),
        (spider("rules = [Rule(Links(a)) for a in 'ab']"), "rules is computed"),
        (spider("rules = (Rule())"), "rules is one Rule and not a tuple"),
        (spider("rules = [Rule(Own())]", "class Own(Links): ..."), "LinkExtractor is computed"),
        (spider("rules = [Rule(SgmlLinkExtractor())]"), "SgmlLinkExtractor is not"),
        (spider("rules = [Rule(process_links='tidy')]"), "process_links could change"),
        (spider("def _requests_to_follow(self): ..."), "_requests_to_follow could change"),
        (spider("custom_settings = {'URLLENGTH_LIMIT': 9}"), "URLLENGTH_LIMIT could change"),
        (spider("custom_settings = settings()"), "custom_settings could change"),
        (spider("", "from .base import ShopSpider", "ShopSpider"), "ShopSpider could change"),
        (spider("rules = [Rule(Links())]", "from .base import Shop", "Shop"), "Shop could change"),
        (spider("links = Links()", base=""), "has no Scrapy spider"),
        (spider("", "from .base import CrawlSpider"), "CrawlSpider could change"),
        (spider("", "class Mixin:\n    rules = [Rule()]", "CrawlSpider, Mixin"), "are hidden"),
        (taking("allow='/%s/' % NAME"), "8:39: allow is computed"),
        (taking("**OPTIONS"), "an argument of LinkExtractor is computed"),
        (taking("alow='a'"), "has no argument alow"),
        (taking("deny=re.compile('a', re.X)"), "only re.IGNORECASE"),
        (taking(r"deny='\\.a)'"), "8:43: invalid regex"),
        ("print 'a'", "1:1: invalid Python"),
        ("x = " + "-" * 9000 + "1", "nested too deeply"),
        ("import os", "has no Scrapy spider"),
    ],
    ids=lambda value: value[-40:],
)
def test_what_cannot_be_read_is_refused_by_name(text, message):
    with pytest.raises(wildfilter.ParseError, match=message):
        load(text)


def test_code_can_be_left_out_by_its_name():
    text = spider("rules = [Rule(Links('docs'), process_request='add_headers')]")
    assert load(text, without=["process_request"]).matches("https://example.com/docs")
    text = spider("rules = [Rule(Links('docs'))]", "from .base import Shop", "Shop")
    assert not load(text, without=["Shop"]).matches("https://example.com/blog")
    with pytest.raises(wildfilter.ParseError, match="no 'headers' to leave out"):
        load(DOCS, without=["headers"])


def test_a_spider_without_rules_is_judged_by_its_domains_and_extractors():
    body = f"allowed_domains = ['a.com']\nrules = [Rule(Links('x'))]\ndeny = 'old'\n{METHOD}"
    body += "yield from response.follow_all(Links(deny=self.deny).extract_links(response))"
    scope = load(spider(body, base="scrapy.Spider"))
    urls = ["http://a.com/", "http://a.com/old", "http://b.com/"]
    assert list(filter(scope.matches, urls)) == urls[:1]
    assert [each.code for each in wildfilter.lint(scope)] == ["ignored-text", "undecided"]


def test_one_of_several_spiders_must_be_chosen(run, write):
    text = DOCS + "class Blog(Site):\n    name = 'blog'\n    allowed_domains = ['example.org']\n"
    refusal = run("explain", write("sites.py", text), "https://example.org/docs/").stderr
    assert "several spiders: site, blog" in refusal
    assert "--spider NAME" in refusal
    assert (
        run("explain", "sites.py", "--spider", "blog", "https://example.org/docs/").exit_code == 0
    )
    assert not wildfilter.load("sites.py", spider="Site").matches("https://example.org/docs/")
    with pytest.raises(wildfilter.ParseError, match="no spider 'news'; this file has: site, blog"):
        load(text, spider="news")


@pytest.mark.parametrize(
    ("text", "code", "fixed"),
    [
        (taking("deny=(r'/login'\n'/cart')"), "missing-comma", "r'/login',\n"),
        (within("['a.com' 'b.com']"), "missing-comma", "['a.com', 'b.com']"),
        (within("['https://www.a.com/docs']"), "not-a-host", "['www.a.com']"),
        (within("['a.com:80', 'b.com']"), "not-a-host", "['a.com', 'b.com']"),
        (taking("deny_extensions=['.PDF']"), "literal-entry", "['pdf']"),
    ],
    ids=lambda value: value[-30:],
)
def test_lint_finds_and_fixes_a_slip(run, write, text, code, fixed):
    assert code in [each.code for each in wildfilter.lint(load(text))]
    run("lint", write("site.py", text), "--unsafe")
    assert fixed in Path("site.py").read_text()


@pytest.mark.parametrize(
    "text",
    [
        DOCS,
        taking("deny=('/login/|'\n'/cart/')"),
        spider("rules = [Rule(Links('/item/'), 'item'), Rule(Links('/item/a/')), Rule()]"),
    ],
)
def test_lint_is_silent_on_a_sound_spider(text):
    assert wildfilter.lint(load(text)) == []


def test_a_search_takes_spiders_and_no_other_python(write):
    write("site.py", DOCS)
    write("plain.py", "from scrapy import Spider\n\nclass Plain(Spider): ...\n")
    write("settings.py", "allowed_domains = ['a.com']\n")
    write("items.py", "import scrapy\n\nclass Page(scrapy.Item): ...\n")
    write("zoo.py", "class Tarantula(Spider): ...\n")
    assert filters_below(Path()) == [Path("plain.py"), Path("site.py")]


def test_a_pickle_keeps_the_verdicts_and_not_the_code():
    saved = pickle.dumps(load(DOCS + "    password = 'hunter2'\n"))
    assert b"hunter2" not in saved
    assert pickle.loads(saved).matches("https://example.com/docs/")


def test_code_that_reaches_into_an_extractor_is_refused():
    spider = """class A(CrawlSpider):
    rules = [Rule(LinkExtractor())]
    def block(self, regex): self.rules[0].link_extractor.deny_res.append(regex)"""
    with pytest.raises(wildfilter.ParseError, match="deny_res could change the scope"):
        wildfilter.loads(spider, "scrapy")
