import pytest
import yaml

import wildfilter
from tests.support.data import NUTCH_HELP
from tests.support.jobs import PACKAGE, SEEDS, STOCK, job_text


def job(*args, **kwargs):
    return wildfilter.loads(job_text(*args, **kwargs), "heritrix")


def crawl_of(scope):
    return yaml.safe_load(scope.dumps("browsertrix"))


def test_a_stock_job_becomes_a_short_crawl_that_runs():
    translation = job().translate("browsertrix")
    crawl = yaml.safe_load(translation.text)
    assert crawl["seeds"] == ["https://a.org/", "https://b.org/docs/", "http://c.org/"]
    assert (crawl["depth"], len(crawl["include"]), len(crawl["exclude"])) == (20, 3, 2)
    assert translation.proved
    assert len(translation.text.splitlines()) <= 15
    urls = ["https://a.org/x", "http://b.org/docs/x", "https://b.org/x", "https://a.org/x/x/x/y"]
    assert list(wildfilter.loads(translation.text, "browsertrix").filter(urls)) == urls[:2]


@pytest.mark.parametrize("target", ["browsertrix", "nutch-regex", "scrapy", "wget", "wildfilter"])
def test_a_comment_stays_with_its_rule_or_goes_with_it(target):
    text = job().dumps(target)
    assert "No loops" in text
    assert [word for word in ("prerequisites", "Retired", "far", "<") if word in text] == []
    assert ("schemes" in text) == ("whois" in text) == (target == "wildfilter")


def test_a_domain_needs_no_rule_for_the_scheme():
    assert "(?!" not in job(["https://a.org/", "+b.org"]).dumps("browsertrix")


@pytest.mark.parametrize(
    ("format", "text", "depth"),
    [
        ("httrack-project", "https://a.org/ -r3 +*", 2),
        ("httrack-project", "CurrentUrl=https://a.org/\nDepth=3\nWildCardFilters=+*", 2),
        ("httrack-project", "https://a.org/ +*", None),
        ("browsertrix", "seeds: [https://a.org/]\nscopeType: any\ndepth: 3", 3),
    ],
)
def test_a_crawl_of_any_host_keeps_its_seeds_and_depth(format, text, depth):
    crawl = crawl_of(wildfilter.loads(text, format))
    assert (crawl["seeds"], crawl.get("depth")) == (["https://a.org/"], depth)
    assert wildfilter.loads(yaml.safe_dump(crawl), "browsertrix").matches("https://b.org/x")


def test_each_seed_keeps_its_own_depth():
    text = "seeds: [{url: 'https://a.org/', depth: 2}, {url: 'https://b.org/', scopeType: page}]"
    crawl = crawl_of(wildfilter.loads(text, "browsertrix"))
    assert crawl["seeds"] == ["https://a.org/", {"url": "https://b.org/", "depth": 0}]
    assert crawl["depth"] == 2


def test_a_hop_limit_that_a_later_rule_overrules_is_no_depth():
    rules = f'{STOCK}<bean class="{PACKAGE}.surt.OnDomainsDecideRule"/>'
    assert "depth" not in crawl_of(job(rules=rules))


def test_seeds_travel_though_no_rule_reads_them():
    rules = (
        f'<bean class="{PACKAGE}.AcceptDecideRule"/><bean class="{PACKAGE}.TooManyHopsDecideRule"/>'
    )
    crawl = crawl_of(job(SEEDS[:1], rules))
    assert crawl == {"seeds": SEEDS[:1], "depth": 20, "scopeType": "any", "exclude": []}


@pytest.mark.parametrize(
    "seed", ["https://me:hunter2@b.org/", "me:hunter2@b.org/x", "https://b.org/?password=hunter2"]
)
def test_no_password_travels(seed):
    project = wildfilter.loads(f"https://a.org/ {seed}", "httrack-project")
    for scope in (project, job(["https://a.org/", seed])):
        translation = scope.translate("browsertrix")
        assert "hunter2" not in translation.text + "".join(translation.notes)
        assert "**" not in "".join(yaml.safe_load(translation.text)["seeds"])


def test_a_seed_that_a_joined_filter_rejects_stays_behind():
    scope = job() & ~wildfilter.parse("site:b.org")
    assert crawl_of(scope)["seeds"] == ["https://a.org/", "http://c.org/"]


def test_rules_keep_the_order_of_the_job():
    assert [each[0] for each in crawl_of(job())["exclude"]] == ["/", "^"]  # loops, then segments


def test_no_comment_outlives_its_rule():
    no_hops = f'<bean class="{PACKAGE}.TooManyHopsDecideRule"><property name="maxHops" value="0"/>'
    assert "#" not in job(rules=f"{STOCK}{no_hops}</bean>").dumps("browsertrix")
    rules = wildfilter.loads("-zip\n# accept anything else\n+.\n", "nutch-regex")
    assert "#" not in rules.dumps("browsertrix")


def test_no_comment_negates_a_reason():
    robots = wildfilter.loads("User-agent: *\nDisallow: /\n", "robots")
    assert "not it is" not in robots.dumps("browsertrix")


def test_help_on_the_sources_syntax_stays_behind():
    def comments(text):
        written = wildfilter.loads(f"{text}\n-zip\n+.\n", "nutch-regex").dumps("browsertrix")
        return [line for line in written.splitlines() if "#" in line]

    assert comments(f"# Ours\n{NUTCH_HELP}") == ["# Ours"]
    for own in (NUTCH_HELP.replace("ignored.\n", "ignored. Ask us.\n"), NUTCH_HELP[-31:]):
        assert comments(own) == own.splitlines()


def test_a_long_list_of_surts_is_proved():
    lines = (f"+s{number}.org\nhttp://t{number}.org/docs/\n" for number in range(40))
    assert wildfilter.loads("".join(lines), "surt").translate("browsertrix").proved
