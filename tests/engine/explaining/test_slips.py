import html
import random
import re
import string
from contextlib import suppress

import pytest

import wildfilter
from tests.engine.explaining.test_closest import marked


def mistyped(word, chance):
    at, char = chance.randrange(len(word) - 1), chance.choice(string.ascii_lowercase)
    middles = [char + word[at : at + 2], word[at + 1], char + word[at + 1], word[at + 1] + word[at]]
    return word[:at] + chance.choice(middles) + word[at + 2 :]


ITEM_END = r"(?<=[\w/])(?=[|)]|\$?\Z)"
WORD = r"(?<![\\\w])(?!Disallow)[A-Za-z]{3,}"
#: Where in a rule each kind of slip is made, and what is written there.
SLIPS = {
    "space": (rf"{ITEM_END}|(?<=\|)", lambda old, chance: " "),
    "comma": (rf"\||{ITEM_END}", lambda old, chance: chance.choice([",", ", "]) if old else ","),
    "slash": (ITEM_END, lambda old, chance: "/"),
    "dollar": (r"(?<=[\w/)])(?=\||\Z)", lambda old, chance: "$"),
    "case": (WORD, lambda old, chance: chance.choice([old.swapcase(), old.capitalize()])),
    "typo": (WORD, mistyped),
    "scheme": (r"https?\??(?=:)", lambda old, chance: chance.choice(["http", "https"])),
    "www": (
        r"://(?:www\\?\.|(?!\(+(?:\?:)?www))",
        lambda old, chance: "://" if "w" in old else "://www.",
    ),
}


def with_slip(rule, kind, chance):
    pattern, write = SLIPS[kind]
    if not (places := list(re.finditer(pattern, rule))):
        return rule
    place = chance.choice(places)
    return rule[: place.start()] + write(place[0], chance) + rule[place.end() :]


def nutch(rules):
    return wildfilter.loads(f"{rules}\n+.\n", "nutch-regex")


@pytest.mark.parametrize(
    ("rule", "path", "remedy", "changed", "marks"),
    [
        ("-/sign-out/", "sign-out", "with a closing slash", "sign-out/", ["/", ""]),
        ("-/sign-out/", "sign-out?a", "with a closing slash", "sign-out/?a", ["/", "?"]),
        ("-/cart$", "cart/", "without its closing slash", "cart", ["$", "/"]),
        (r"-\.php$", "login.php?next=1", "without its query", "login.php", ["$", "?"]),
        (r"-\.jpg$", "a.JPG", "in lower case", "a.jpg", ["j", "J"]),
        ("-/LOGIN", "login", 'with "LOGIN" for "login"', "LOGIN", ["L", "l"]),
        ("-/calender/", "calendar/1", 'with "calender" for "calendar"', "calender/1", ["e", "a"]),
        (r"-\.(png|gfi)$", "a.gif", 'with "gfi" for "gif"', "a.gfi", ["f", "i"]),
        ("-/tag/", "tags/a", 'with "tag" for "tags"', "tag/a", ["/", "s"]),
        ("-/(cart | login)/", "cart/", "but for a space in the pattern", "cart/", [" ", "/"]),
        (r"-(/\w+)\1/,", "a/a/b", "but for its last character", "a/a/b", [",", "b"]),
        ("-/tag/, /author/", "tag/a", "if each item were an alternative", "tag/a", [",", "a"]),
    ],
)
def test_an_exclusion_that_nearly_fires(rule, path, remedy, changed, marks):
    explanation = nutch(rule).explain(f"https://example.org/{path}")
    miss = f"line 1 would reject it {remedy}"
    assert explanation.near_misses == {miss: f"https://example.org/{changed}"}
    assert marked(explanation) == marks
    assert miss in str(explanation)
    assert html.escape(miss) in explanation.html()
    assert explanation.to_dict()["closest"]["reason"].startswith("The closest to rejecting it is")


@pytest.mark.parametrize(
    ("text", "kind", "url", "closest"),
    [
        ("not (*.gif or */logout/)", "wildfilter", "http://a.org/logout", "*/logout/"),
        ("not *.gif,*.png", "wildfilter", "http://a.org/a.png", "*.gif,*.png"),
        ("not ext:gif,pdff", "wildfilter", "http://a.org/a.pdf", "ext:gif,pdff"),
        ("not site:www.a.org", "wildfilter", "http://a.org/", "site:www.a.org"),
        ("not site:exmaple.org", "wildfilter", "http://example.org/", "site:exmaple.org"),
        ("not query has sesion", "wildfilter", "http://a.org/?session=1", "query has sesion"),
        ("User-agent: *\nDisallow: /Admin", "robots", "http://a.org/admin", "Disallow: /Admin"),
        ("+* -*/calender/*", "httrack", "http://a.org/calendar/1", "-*/calender/*"),
        ("reject_regex = /logout$", "wget", "http://a.org/logout?a", "/logout$"),
        (r"^http://a\.org/b", "ignore-list", "https://a.org/b", r"^http://a\.org/b"),
        ("seeds: [http://a.org/]\nexclude: /tag/", "browsertrix", "http://a.org/tag", "/tag/"),
    ],
)
def test_in_every_format(text, kind, url, closest):
    explanation = wildfilter.loads(text, kind).explain(url)
    assert explanation.accepted
    assert explanation.closest.text == closest
    assert len(explanation.near_misses) == 1


@pytest.mark.parametrize(
    ("rules", "url"),
    [
        (r"-\.(js|asf|kml)$", "http://a.org/a.jsp"),
        ("-/tag/", "http://a.org/tagesschau"),
        ("-[?*!@=]", "http://a.org/a"),
        ("-/search[?]", "http://a.org/search"),
        ("-/archive/2019/", "http://a.org/archive/2018/"),
        (r"-//abc\.org/", "http://abd.org/"),
        ("+/logout\n-/logout/", "http://a.org/logout"),  # it would never be reached
        ("+^https:\n-.", "https://a.org/"),  # http fails, but through no exclusion
        (r"-.*(/[^/]+)/[^/]+\1/[^/]+\1/ ", "http://a.org/a/b/c/d/e/f/g/"),
    ],
)
def test_nothing_is_said_when_nothing_is_near(rules, url):
    explanation = nutch(rules).explain(url)
    assert (explanation.accepted, explanation.closest, explanation.near_misses) == (True, None, {})


def test_an_exclusion_is_not_near_if_the_url_would_pass_anyway():
    assert not wildfilter.parse("site:a.org or not */tag/").explain("http://a.org/tag").near_misses


@pytest.fixture(scope="module")
def scopes(real_regex_files, is_thorough):
    cases = [c for c in real_regex_files if is_thorough or c["path"].stat().st_size < 4000]
    return [(case, wildfilter.load(case["path"], "nutch-regex")) for case in cases]


def test_slips_in_the_exclusions_of_real_files(scopes, is_thorough):
    chance, hits = random.Random(0), []
    rejected = [
        (case["path"], scope, url)
        for case, scope in scopes
        for url, accepted in case["verdicts"]
        if not accepted
    ]
    while len(hits) < (100 if is_thorough else 20):
        (path, scope, url), kind = chance.choice(rejected), chance.choice(list(SLIPS))
        rule = next((each for each in scope.explain(url).operands if each.decisive), None)
        if not rule or not re.search(r"\w\w|\[", rule.text):  # a catch-all excludes nothing by name
            continue
        lines = path.read_text("utf-8").split("\n")
        lines[rule.line - 1] = with_slip(rule.text, kind, chance)
        with suppress(wildfilter.ParseError):
            slipped = wildfilter.loads("\n".join(lines), "nutch-regex")
            if kind == "dollar" and slipped.matches(url.partition("?")[0]):
                continue  # the `$` is not before a query
            if slipped.matches(url):
                misses = slipped.explain(url).near_misses
                hits.append(any(f"line {rule.line} " in each for each in misses))
    assert sum(hits) >= 0.9 * len(hits)


def test_few_urls_that_real_files_accept_get_a_near_miss(scopes, corpus_urls, is_thorough):
    chance, offers = random.Random(0), []
    while len(offers) < (2000 if is_thorough else 80):
        explanation = chance.choice(scopes)[1].explain(chance.choice(corpus_urls))
        if explanation.accepted:
            offers.append(bool(explanation.near_misses))
    assert sum(offers) <= len(offers) / 20


@pytest.mark.parametrize(
    ("name", "is_near"), [("a.pkg", False), ("a.tif", False), ("a.jpeg", True)]
)
def test_another_letter_in_a_short_word_is_chance(name, is_near):
    explanation = wildfilter.parse("not ext:png,gif,jpg").explain(f"https://example.com/{name}")
    assert bool(explanation.near_misses) == is_near
