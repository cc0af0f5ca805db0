"""A password beside the scope is in no output of any command."""

import json
import pickle
import re
from functools import partial
from pathlib import Path

import pytest

import wildfilter

SECRET = "hunter2"
URLS = ["http://a.org/docs/a.html", "http://a.org/docs/a.gif", "http://b.org/"]
START = f"http://me:{SECRET}@a.org/docs/"

WGETRC = f"""http_password = {SECRET}
header = X-Session: {SECRET}
# proxy_password = {SECRET}
#header = X-Session: {SECRET}
reject = gif,gif
htp_password={SECRET}
# the password is {SECRET}
domains = a.org
"""
NUTCH = [
    f"<property><name>http.proxy.password</name><value>{SECRET}</value></property>",
    f"<!-- <property><name>solr.login</name><value>{SECRET}</value></property> -->",
    "<property><name>urlfilter.regex.rules</name><value>-gif$\n-gif$\n+a.org</value></property>",
    f"<property><name>http.agent.email</name><value>{SECRET}</value></property>",
]
BROWSERTRIX = f"""proxyServer: socks5://me:{SECRET}@proxy.example:1080
seeds:
  # auth: me:{SECRET}
  - url: http://a.org/docs/
    auth: me:{SECRET}
# redisStoreUrl: {SECRET}
exclude: [gif$, /^b/] # password: {SECRET}
password: {SECRET}
"""
ONE_LINE = {
    "seeds": [{"auth": f"me:{SECRET}", "url": "http://a.org/docs/"}],
    "password": SECRET,
    "exclude": ["gif$", "/^b/"],
    "title": SECRET,
}
RULES = "org.archive.modules.deciderules"
HERITRIX = [
    '<beans xmlns="http://www.springframework.org/schema/beans">',
    '<bean id="credential" class="org.archive.modules.credential.HttpAuthenticationCredential">',
    f'<property name="password" value="{SECRET}"/></bean>',
    f'<bean id="scope" class="{RULES}.DecideRuleSequence"><property name="rules"><list>',
    f'<bean class="{RULES}.AcceptDecideRule"/>',
    f'<bean class="{RULES}.MatchesRegexDecideRule"><property name="decision" value="REJECT"/>',
    f'<!-- <property name="login" value="{SECRET}"/> -->',
    '<property name="regex" value=".*.gif"/>',
    "</bean></list></property></bean>",
    f'<bean id="fetchFtp" class="x.FetchFTP"><property name="password" value="{SECRET}"/></bean>',
    "</beans>",
]
SEEDED = f"""<beans><bean id="seeds" class="org.archive.modules.seeds.TextSeedModule">
<property name="textSource"><bean class="org.archive.spring.ConfigString">
<property name="value"><value>{START}</value></property></bean></property></bean>
<bean id="scope" class="{RULES}.DecideRuleSequence"><property name="rules"><list>
<bean class="{RULES}.RejectDecideRule"/><bean class="{RULES}.surt.SurtPrefixedDecideRule"/>
</list></property></bean></beans>"""
PROFILE = f"""Near=0
Proxy=me:{SECRET}@proxy.example
CurrentUrl=http://a.org/docs/
; Proxy={SECRET}
WildCardFilters=-*.gif -*.gif
UserID={SECRET}
"""
STORMCRAWLER = {
    "password": SECRET,
    "com.digitalpebble.stormcrawler.filtering.URLFilters": [
        {
            "class": "com.digitalpebble.stormcrawler.filtering.regex.RegexURLFilter",
            "name": "RegexURLFilter",
            "params": {"key": SECRET, "urlFilters": ["-gif$", "-gif$", "+a.org"], "id": SECRET},
        }
    ],
}
PROJECT = f"""# The store's password is {SECRET}
[filters.link]
# upload = '{SECRET}'
match = 'site:a.org and not *.gif and not *.gif'
"""


def nutch_site(properties, between="\n"):
    return f"<configuration>{between.join(properties)}</configuration>"


#: For each case, the file and its text. The filter is the first part of the file's path.
FILES = {
    "wget": ("wgetrc", WGETRC),
    "nutch": ("conf/nutch-site.xml", nutch_site(NUTCH)),
    "nutch on one line": ("conf/nutch-site.xml", nutch_site(NUTCH, "")),
    "browsertrix": ("crawl-config.yaml", BROWSERTRIX),
    "browsertrix on one line": ("crawl-config.yaml", json.dumps(ONE_LINE)),
    "browsertrix seed": ("crawl-config.yaml", f"seeds: ['{START}']\nexclude: gif$\n"),
    "heritrix": ("crawler-beans.cxml", "\n".join(HERITRIX)),
    "heritrix on one line": ("crawler-beans.cxml", "".join(HERITRIX)),
    "heritrix seed": ("crawler-beans.cxml", SEEDED),
    "httrack": ("winprofile.ini", PROFILE),
    "httrack start": ("winprofile.ini", f"CurrentUrl={START}\nWildCardFilters=-*.gif\n"),
    "httrack log": ("doit.log", f"-qw -P me:{SECRET}@proxy:80 http://a.org/docs/ -*.gif -*.gif\n"),
    "httrack log start": ("doit.log", f"-qw%f#f {START} -*.gif -F {SECRET}\n"),
    "stormcrawler": ("urlfilters.json", json.dumps(STORMCRAWLER, indent=1)),
    "stormcrawler on one line": ("urlfilters.json", json.dumps(STORMCRAWLER)),
    "project": ("wildfilter.toml", PROJECT),
}
BROKEN = {
    "no equals sign": ("wgetrc", f"http_password {SECRET}\n"),
    "an option": ("wgetrc", f"reject = gif\n--http-password {SECRET}\n"),
    "an ampersand": ("conf/nutch-site.xml", nutch_site(NUTCH).replace(SECRET, f"{SECRET}&")),
    "a regex in XML": ("crawler-beans.cxml", "".join(HERITRIX).replace(".*.gif", "(")),
    "a colon": ("crawl-config.yaml", BROWSERTRIX + f"title: {SECRET}: a\n"),
    "a regex in JSON": ("crawl-config.yaml", json.dumps(ONE_LINE).replace("gif$", "(")),
    "a type": ("crawl-config.yaml", json.dumps(ONE_LINE | {"depth": "far"})),
    "a scheme": ("crawl-config.yaml", f"seeds: [{START.replace('http', 'htp')}]\n"),
    "a comma": ("urlfilters.json", json.dumps(STORMCRAWLER).replace(",", "", 1)),
    "an unknown key": ("wildfilter.toml", f"{PROJECT}password = '{SECRET}'\n"),
    "no quotes": ("wildfilter.toml", f"{PROJECT}password = {SECRET}\n"),
    "a long option": ("doit.log", f"http://a.org/ --proxy=me:{SECRET}@proxy:80\n"),
    "another format": ("scope.wf", WGETRC),
}
COMMANDS = [
    ["explain", *URLS, "--all", "--html", "report.html"],
    ["explain", *URLS, "--json"],
    ["lint"],
    ["lint", "--json"],
    ["convert", "--to", "wildfilter"],
    ["convert", "--to", "nutch-regex"],
    ["tidy"],
    ["filter", "urls.txt"],
    ["stats", "urls.txt"],
    ["stats", "urls.txt", "--json"],
    ["diff", "other.wf"],
    ["diff", "other.wf", "--urls", "urls.txt", "--json"],
]


@pytest.fixture
def scope(request, write):
    write("urls.txt", "\n".join(URLS))
    write("other.wf", "*")
    return Path(write(*(FILES | BROKEN)[request.param])).parts[0]


def format_of(scope):
    return "browsertrix" if scope.endswith(".yaml") else None


def outputs(run, scope, commands):
    options = ["--from", format_of(scope)] if format_of(scope) else []
    return [run(command, scope, *arguments, *options) for command, *arguments in commands]


def leaks(text):
    return re.findall(f".{{0,80}}{SECRET}", text)


@pytest.mark.parametrize("scope", FILES, indirect=True)
def test_no_output_holds_the_password(run, scope):
    results = outputs(run, scope, COMMANDS)
    assert results[0].exit_code == 1, results[0].output
    assert [each.output for each in results if "Usage:" in each.output] == []
    shown = [Path("report.html").read_text("utf-8")]
    assert 'class="wf-line"' in shown[0]
    if scope != "wildfilter.toml":
        loaded = wildfilter.load(scope, format=format_of(scope))
        shown += map(repr, [loaded, loaded.warnings, *map(loaded.explain, URLS)])
    assert leaks("\n".join([*(each.output for each in results), *shown])) == []


@pytest.mark.parametrize("scope", BROKEN, indirect=True)
def test_no_error_holds_the_password(run, scope):
    results = outputs(run, scope, COMMANDS[:4])
    assert results[0].exit_code == 2
    load = partial(wildfilter.load, format=format_of(scope))
    with pytest.raises(wildfilter.ParseError) as raised:
        (wildfilter.load_project if scope.endswith(".toml") else load)(scope)
    assert leaks("\n".join([*(each.output for each in results), repr(raised.value)])) == []


# Heritrix makes a seed's user info part of its SURT prefix, so there the password is a rule.
@pytest.mark.parametrize(
    "scope", [name for name in FILES if name != "heritrix seed"], indirect=True
)
def test_a_pickle_holds_the_rules_and_not_the_password(scope):
    is_project = scope.endswith(".toml")
    loaded = (
        wildfilter.load_project(scope) if is_project else wildfilter.load(scope, format_of(scope))
    )
    pickled = pickle.dumps(loaded)
    assert leaks(pickled.decode("latin-1")) == []
    copy = pickle.loads(pickled)
    assert [*map(copy.matches, URLS)] == [*map(loaded.matches, URLS)]
    assert [copy.explain(url).reason for url in URLS] == [
        loaded.explain(url).reason for url in URLS
    ]


def test_a_pickle_keeps_the_comments_on_the_rules(write):
    text = f"http_password = {SECRET}\n\n# Pictures are too large\nreject = gif\n"
    loaded = wildfilter.load(write("wgetrc", text))
    assert "# Pictures are too large" in loaded.dumps()
    assert pickle.loads(pickle.dumps(loaded)).dumps() == loaded.dumps()


def test_a_pickle_holds_no_property(write):
    write("conf/regex-urlfilter.txt", "+.")
    loaded = wildfilter.load("conf", properties={"http.proxy.password": SECRET})
    assert leaks(pickle.dumps(loaded).decode("latin-1")) == []


def test_a_mistake_in_the_scope_is_still_quoted(run, write):
    text = f"http_password = {SECRET}\nreject_regex = a[b\n"
    assert "\n  reject_regex = a[b\n" in run("explain", write("wgetrc", text), URLS[0]).output


@pytest.mark.parametrize("name", ["api_key", "access_token", "client_secret"])
def test_a_key_in_a_start_url_is_in_no_export_or_pickle(name):
    command = f"wget -r 'https://a.org/?{name}=k3y' 'https://a.org/?pagetoken=2'"
    scope = wildfilter.loads(command, "command")
    translation = scope.translate("browsertrix")
    assert "k3y" not in translation.text
    assert "pagetoken=2" in translation.text
    assert "left out start URLs" in translation.notes[-1]
    assert b"k3y" not in pickle.dumps(scope)


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("scrapy", "class S(CrawlSpider):\n    allowed_domains = fetch(key='k3y')"),
        ("firecrawl", '{"excludePaths": {"Cookie":"k3y"}}'),
    ],
)
def test_an_unusable_value_is_not_quoted_whole(format, text):
    with pytest.raises(wildfilter.ParseError, match=r"computed|expected a list") as error:
        wildfilter.loads(text, format)
    assert "k3y" not in str(error.value)
