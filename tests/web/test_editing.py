import json

import pytest

from tests.web.asking import Asker

URLS = ["http://a.org/x*(y)/1", "http://a.org/xx(y)/2", "http://b.org/"]
CHAIN = """{"org.apache.stormcrawler.filtering.URLFilters": [{
  "class": "org.apache.stormcrawler.filtering.regex.RegexURLFilter",
  "params": {"regexFilterFile": "rules.txt"}
}]}"""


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
