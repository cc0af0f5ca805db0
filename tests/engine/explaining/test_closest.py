import random
import string
from functools import cache
from itertools import pairwise

import pytest

import wildfilter


def marked(report):
    """The text above each run of carets. An empty one is a caret past the end."""
    lines = str(report).split("\n")
    return [
        above[line.index("^") : len(line)]
        for above, line in pairwise(lines)
        if set(line.strip()) == {"^"}
    ]


@pytest.mark.parametrize(
    ("expression", "url", "closest", "marks"),
    [
        ("site:a.org or site:example.com", "http://exmaple.com/", "site:example.com", ["a", "m"]),
        ("site:a.org,example.com", "http://www.example.con/", "site:a.org,example.com", ["m", "n"]),
        ("*/blog/* or */docs/*", "http://a.org/doc/1", "*/docs/*", ["s", "/"]),
        ("*.html", "http://a.org/a.htmlx", "*.html", ["", "x"]),
        ("ext:pdf,html", "http://a.org/a.htm", "ext:pdf,html", ["l", ""]),
        (r're:"/id/\d+$"', "http://a.org/id/x", r're:"/id/\d+$"', [r"\d", "x"]),
        ("(*a.org* and */one) or (*b.org* and */two)", "http://b.org/twoo", "*/two", None),
    ],
)
def test_in_an_expression(expression, url, closest, marks):
    explanation = wildfilter.parse(expression).explain(url)
    assert explanation.closest.text == explanation.to_dict()["closest"]["text"] == closest
    assert marks is None or marked(explanation) == marks


@pytest.mark.parametrize(
    ("expression", "url"),
    [
        ("*a* or *bcd*", "a"),
        ("not *.gif", "a.gif"),
        ("site:southampton.org", "http://easthampton.org/"),
    ],
)
def test_there_may_be_none(expression, url):
    assert wildfilter.parse(expression).explain(url).closest is None


def test_a_misspelt_name_in_a_long_list():
    chance = random.Random(0)
    names = ["".join(chance.choices(string.ascii_lowercase, k=10)) + ".com" for _ in range(600)]
    scope = wildfilter.parse(f"site:{','.join(names)}")
    for name in names[::150]:
        report = scope.explain(f"https://www.{name[:4]}{name[5:]}/").report()
        assert name in str(report).partition("losest")[2]


@pytest.mark.parametrize("other", ["www.southampton.org", "www.easthampten.org"])
@pytest.mark.parametrize("count", [0, 600])
def test_the_same_site_comes_first(other, count):
    names = [other, *(f"www.{n}hampton.org" for n in range(count)), "council.easthampton.org"]
    explanation = wildfilter.loads("\n".join(names), "nutch-domain").explain(
        "http://www.easthampton.org/"
    )
    assert explanation.closest.text == "council.easthampton.org"


def test_a_rule_behind_the_deciding_one_could_not_help():
    scope = wildfilter.loads("-gif\n+^http://example.com/\n", "nutch-regex")
    assert scope.explain("http://exmple.com/a.gif").closest is None


def test_a_slip_in_the_rules_scheme(corpus):
    path = corpus / "nutch/real/nutch-regex/zmrush__nutch-stock-news.txt"
    explanation = wildfilter.load(path, "nutch-regex").explain("http://tech.163.com/")
    assert (explanation.closest.line, marked(explanation)) == (66, ["s", "h"])


def test_the_deciding_alternative_of_a_long_rule(corpus):
    path = corpus / "nutch/real/nutch-regex/b-cube__nutch-crawler.txt"
    explanation = wildfilter.load(path, "nutch-regex").explain(
        "https://www.noaa.gov/transport/data"
    )
    assert marked(explanation) == ["sport", "sport"]
    assert str(explanation).count("|sport|") == 3  # in the reason, the tree and the pointer
    assert explanation._repr_html_().count("<mark>sport</mark>") == 2


def with_typo(url, chance):
    at, char = chance.randrange(len(url) - 1), chance.choice(string.ascii_lowercase + "0123./-")
    middles = [char + url[at : at + 2], url[at + 1], char + url[at + 1], url[at + 1] + url[at]]
    return url[:at] + chance.choice(middles) + url[at + 2 :]


def test_typos_in_urls_that_real_files_accept(real_regex_files):
    chance, files, hits = random.Random(1), [], []
    for case in real_regex_files:
        if urls := [url for url, accepted in case["verdicts"] if accepted and len(url) > 1]:
            files.append((case["path"], urls))
    load = cache(lambda path: wildfilter.load(path, "nutch-regex"))
    while len(hits) < 100:
        path, urls = chance.choice(files)
        scope = load(path)
        url = chance.choice(urls)
        if scope.matches(mistyped := with_typo(url, chance)):
            continue
        explanation = scope.explain(mistyped)
        if all(each.text == "-." for each in explanation.operands if each.decisive):
            [rule] = [each for each in scope.explain(url).operands if each.decisive]
            hits.append(explanation.closest is not None and explanation.closest.line == rule.line)
    assert sum(hits) >= 90
