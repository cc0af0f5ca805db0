import json

import pytest

from tests.web.asking import Asker
from wildfilter.formats.registry import FORMATS

URLS = ["http://a.org/x*(y)/1", "http://a.org/xx(y)/2", "http://b.org/"]
CHAIN = """{"org.apache.stormcrawler.filtering.URLFilters": [{
  "class": "org.apache.stormcrawler.filtering.regex.RegexURLFilter",
  "params": {"regexFilterFile": "rules.txt"}
}]}"""
_JOB = """<beans xmlns="http://www.springframework.org/schema/beans">
<bean id="scope" class="org.archive.modules.deciderules.DecideRuleSequence">
  <property name="rules"><list>
    <bean class="org.archive.modules.deciderules.AcceptDecideRule"/>
  </list></property>
</bean></beans>"""
#: For each format that `add` edits in one text: a filter that accepts a.example.com and b.org.
ACCEPTING = {
    "wildfilter": "*",
    "project": "[filters.link]\nmatch = '*'\n",
    "nutch-regex": "+.\n",
    "nutch-domain": "a.example.com\nb.org\n",
    "nutch-domaindenylist": "c.org\n",
    "nutch-prefix": "https://a.example.com/\nhttps://b.org/\n",
    "stormcrawler": "+.\n",
    "httrack": "+*\n",
    "httrack-project": "CurrentUrl=https://b.org/\nWildCardFilters=+*\n",
    "ignore-list": "/logout\n",
    "wget": "reject_regex = /logout\n",
    "browsertrix": "seeds:\n  - https://b.org/\nscopeType: any\n",
    "heritrix": _JOB,
}


@pytest.mark.parametrize(
    ("path", "files"),
    [
        ("a.wf", {"a.wf": "\ufeff*\r\n"}),
        ("conf", {"conf/regex-urlfilter.txt": "+.\r\n"}),
        ("urlfilters.json", {"urlfilters.json": CHAIN, "rules.txt": "+.\n"}),
        ("a.toml", {"a.toml": "[filters.link]\nfile = 'sub/b.wf'\n", "sub/b.wf": "*\n"}),
    ],
)
def test_blocking_a_site_or_a_folder(write, path, files):
    for name, text in files.items():
        write(name, text)
    page = Asker(path, URLS)
    offers = page.ask("explain", index=0)["block"]
    edits = [page.ask("add", block=[each["expression"]])["files"] for each in offers]
    assert [page.verdicts(files=each) for each in edits] == [
        [False, False, True],
        [False, True, True],
    ]


def test_block_works_on_every_format_that_add_edits():
    # Two have several files, as above. One cannot name a site, and one is not edited.
    others = {"nutch-conf", "stormcrawler-json", "nutch-suffix", "command"}
    assert {name for name, each in FORMATS.items() if each.add} == {*ACCEPTING, *others}
    page = Asker(urls=["https://a.example.com/x/1", "https://b.org/x/1"])
    for format, text in ACCEPTING.items():
        page.form |= {"format": format, "files": {"filter": text}}
        assert page.opening["formats"][format]["can_block"]
        assert page.verdicts() == [True, True], format
        site = page.ask("explain", index=0)["block"][0]
        edit = page.ask("add", block=[site["expression"]], narrower=site["narrower"])
        assert page.verdicts(files=edit["files"]) == [False, True], format


def test_a_suffix_filter_blocks_an_ending_and_refuses_a_site():
    page = Asker(urls=URLS, text="+\n.gif\n", format="nutch-suffix")
    assert page.verdicts(files=page.ask("add", block=["*/2"])["files"]) == [True, False, True]
    assert "cannot express" in page.ask("add", block=["site:a.org"], narrower="host:a.org")["error"]


def test_a_spider_is_chosen_in_the_page(write):
    spider = "class {0}(scrapy.Spider):\n  name = '{0}'\n  allowed_domains = ['{0}.org']\n"
    text = "import scrapy\n" + spider.format("a") + spider.format("b")
    page = Asker(write("spiders.py", text), URLS)
    assert "several spiders: a, b" in page.ask("check")["error"]
    assert page.verdicts(spider="b") == [False, False, True]


def test_a_finding_is_placed_and_fixed(write):
    page = Asker(write("a.wf", "\ufeffstie:a.org\r\n"), URLS)
    (found,) = (each for each in page.ask("lint")["findings"] if each["fixable"])
    assert [found["place"][name] for name in ("line", "column", "end_column")] == [1, 1, 11]
    assert page.ask("fix", finding=found["id"])["files"] == {"a.wf": "site:a.org\n"}
    assert "error" in page.ask("fix", finding=found["id"], files={"a.wf": "*"})


def test_the_survey_sees_only_accepted_urls():
    trap = [f"http://a.org/page{n % 20}?replytocom={n}" for n in range(400)]
    page = Asker(urls=[*trap, *(f"http://a.org/page{n}" for n in range(20))])
    assert page.ask("survey")["suggestions"][0]["count"] == 400
    assert page.ask("survey", files={"filter": "not *reply*"})["suggestions"] == []


@pytest.mark.parametrize(
    ("format", "text", "expected"),
    [
        (
            "wildfilter",
            "not ext:a # or",
            ["not operator", "ext: term", "a pattern", "# or comment"],
        ),
        (
            "nutch-regex",
            "# c\n-a\n+.",
            ["# c comment", "- reject", "a pattern", "+ accept", ". pattern"],
        ),
    ],
)
def test_colours(format, text, expected):
    tokens, lines = (
        Asker(text=text, format=format).ask("check")["tokens"]["filter"],
        text.split("\n"),
    )
    assert [f"{lines[n - 1][c - 1 :][:size]} {kind}" for n, c, size, kind in tokens] == expected


def test_the_survey_has_the_statuses_that_the_command_has(write, run):
    rows = [f"http://a.org/gone/{n}x,404" for n in range(300)]
    table = "\n".join(["url,status", *rows, *(f"http://a.org/p/{n}x,200" for n in range(300))])
    page = Asker()
    page.form["list"] = page.upload(table.encode(), name="a.csv").json["list"]
    answer, printed = page.ask("survey"), run("survey", "--json", write("a.csv", table)).stdout
    assert answer["statuses"] == json.loads(printed)["statuses"] != []
