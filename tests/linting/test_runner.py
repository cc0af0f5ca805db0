import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wildfilter
from tests.support.data import ROOT
from tests.support.strategies import texts_over
from wildfilter import lint, loads, parse
from wildfilter.base.codes import CODES
from wildfilter.base.findings import finding
from wildfilter.base.source import NOWHERE

HOST = r"^https?://a\.com/"


def rules(*lines):
    return loads("\n".join(lines), "nutch-regex")


def serious(scope):
    return [(each.code, each.line) for each in lint(scope) if each.severity != "note"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ([f"+{HOST}", f"-{HOST}private/"], [("dead-rule", 2)]),
        (["-a", "+.", "-b"], [("dead-rule", 3)]),
        ([f"+{HOST}", r"-\.gif$", "-."], [("nothing-to-reject", 2)]),
        ([f"+{HOST}", r"-\.gif$"], [("nothing-to-reject", 2)]),
        ([r"-\.gif$", f"+{HOST}", "+."], [("pointless-accept", 2)]),
        ([r"-\.gif$"], [("matches-nothing", 1)]),
        (["-a$b", "+."], [("matches-nothing", 1)]),
        (["-gif|", "+."], [("matches-everything", 1)]),
        ([r"+^www\.a\.com/"], [("matches-no-url", 1)]),
        ([r"+^https?://([a-z0-9]*\.)*a\.com/"], [("subdomain-hyphen", 1)]),
        ([r"+^https?://*\.a\.com/"], [("wildcard-in-regex", 1)]),
        ([f"+{HOST}*"], [("wildcard-in-regex", 1)]),
        ([rf"+{HOST}index\.php?id="], [("unescaped-question-mark", 1)]),
        ([rf"+{HOST}(\w+-?)+\.html"], [("slow-regex", 1)]),
        ([rf"+{HOST}(\w|\d)+\.html"], [("slow-regex", 1)]),
        ([f"+{HOST} "], [("trailing-space", 1)]),
        (["-@"], [("matches-nothing", 1)]),
        (["-.*.*.*.*.*.*x$", "+."], [("slow-regex", 1)]),
        (["-(a|aa)+$", r"-(.*/)*x\.html", "+."], [("slow-regex", 1), ("slow-regex", 2)]),
        (["-[gif|jpg]$", "+."], [("literal-choice", 1)]),
        ([r"+^https?://[a-z0-9]+\.a\.com/"], [("subdomain-hyphen", 1)]),
        # and what is fine
        ([f"-{HOST}", "+@"], []),
        ([f"+{HOST}docs/", f"-{HOST}", "-."], []),
        ([f"+{HOST}docs/", f"-{HOST}", "+."], []),
        (["-^(file|ftp):", f"+{HOST}", "-."], []),
        ([r"+^https?://([a-z0-9-]+\.)*a\.com/(.*)+$", r"+^http(s*)://b\.com/*$"], []),
        ([r"-\.html?$", r"-[?&]?x$", "+.*"], []),
        (["+."], []),
        (["-."], []),
    ],
)
def test_rule_files(lines, expected):
    assert serious(rules(*lines)) == expected


@pytest.mark.parametrize(
    ("expression", "code", "column"),
    [
        ("*.gif or *a.gif", "no-effect", 10),
        ("*.gif or *.gif", "no-effect", 10),
        ("site:a.com and not site:b.com", "no-effect", 20),
        ("*.gif and (site:a.com or *.jpg)", "no-effect", 26),
        ("site:a.com and not *?*", "matches-everything", 20),
        ("not *.gif or not *.jpg", "matches-everything", 5),
        ("http://a.com/* and http://b.com/*", "matches-nothing", 1),
        ("*x* or http://a.com/* and http://b.com/*", "matches-nothing", 8),
        ("host:a.com:80", "matches-nothing", 1),
        ("example.com", "matches-no-url", 1),
        ("example.com*", "matches-no-url", 1),
        ("/dir/*", "matches-no-url", 1),
        ("img??.gif", "matches-no-url", 1),
        ("http//a.com/*", "matches-no-url", 1),
        ("\u201c*a*\u201d", "matches-no-url", 1),
        ("path:docs/*", "matches-no-url", 1),
        ("http:/a.com/*", "matches-no-url", 1),
        (r"*\.gif$", "regex-in-pattern", 1),
        ("*.gif|*.jpg", "literal-choice", 1),
    ],
)
def test_expressions(expression, code, column):
    findings = [each for each in lint(parse(expression)) if each.severity != "note"]
    assert (code, column) in [(each.code, each.column) for each in findings]
    assert {each.column for each in findings if each.code == code} == {column}


@pytest.mark.parametrize(
    "expression",
    [
        "*",
        "not *",
        "mailto:* or gemini://* or path:*.php or query:*id=*",
        "site:a.com and not ext:gif,css and not (*/archive/* and not */archive/2026/*)",
    ],
)
def test_sound_expressions_have_no_findings(expression):
    assert lint(parse(expression)) == []


def test_a_dead_rule_names_the_rules_that_cover_it_together():
    scope = rules(r"-^http://a\.com/", "-x", r"-^https://a\.com/", f"+{HOST}docs")
    (found,) = lint(scope)
    assert (found.severity, found.example) == ("error", "https://a.com/docs")
    assert re.findall(r"line (\d)", found.message) == ["1", "3"]


@pytest.mark.parametrize(
    ("scope", "code", "example", "accepted"),
    [
        (rules("+^https?://a.com/"), "unescaped-dot", "http://a-com/", True),
        (rules(r"+^http://a\.com/"), "http-only", "https://a.com/", False),
        (rules(r"+^https://a\.com"), "open-host", "https://a.com.other.net/", True),
        (parse("*a.com*"), "prefer-site", "https://other.net/?from=a.com", True),
        (parse("not *.css"), "prefer-ext", "https://example.com/a.css?v=2", True),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_notes(scope, code, example, accepted):
    assert [(f.code, f.severity, f.example) for f in lint(scope)] == [(code, "note", example)]
    assert scope.matches(example) is accepted


def test_notes_alike_make_one():
    (found,) = lint(rules(*(f"+^https?://s{number}.com/" for number in range(200))))
    assert "and 199 others" in found.message


def test_what_could_not_be_checked_is_said():
    scope = rules(*(f"+^https?://s{number}\\.com/" for number in range(200)))
    assert [each.code for each in lint(scope, steps=2000)] == ["not-checked"]


_PATTERNS = st.sampled_from(["a", "^a", "a$", "ab", "b", "^b", "b$", "[ab]", "^ab$", "aa|bb", "."])


@given(st.lists(st.tuples(st.sampled_from("+-"), _PATTERNS).map("".join), min_size=1, max_size=5))
def test_dead_and_idle_rules_against_brute_force(lines):
    def deciding(lines, text):
        return next((n for n, line in enumerate(lines, 1) if re.search(line[1:], text)), None)

    def verdicts(lines):
        return [["-", *lines][deciding(lines, text) or 0][0] for text in texts]

    texts = texts_over("abc", 5)
    findings = [one for each in lint(rules(*lines)) for one in each.parts]
    dead = set(range(1, len(lines) + 1)) - {deciding(lines, text) for text in texts}
    explained = {each.line for each in findings if each.code.startswith("matches-")}
    assert {each.line for each in findings if each.code == "dead-rule"} == dead - explained
    for each in findings:
        if each.code in ("nothing-to-reject", "pointless-accept"):
            assert verdicts(lines[: each.line - 1] + lines[each.line :]) == verdicts(lines)


def test_the_stock_files_are_clean(corpus):
    for name in ("regex", "automaton", "prefix"):
        path = corpus / f"nutch/upstream/conf/{name}-urlfilter.txt.template"
        assert lint(wildfilter.load(path)) == [], name


def test_a_code_that_is_not_in_the_table_cannot_be_reported():
    with pytest.raises(KeyError):
        finding("unlisted", NOWHERE, "message", "advice", severity="note")


def test_every_code_is_in_the_manual():
    manual = (ROOT / "docs/reference/codes.md").read_text("utf-8")
    assert set(re.findall(r"^\| `([\w-]+)` \|", manual, re.MULTILINE)) == set(CODES)


def test_one_stage_s_form_does_not_limit_the_others():
    assert serious(rules("-^file:", "+.") & loads("a.org", "nutch-domaindenylist")) == []


@pytest.mark.parametrize("text", ["-* +ftp://a.com/*", "+* -*/café/*"])
def test_urls_outside_a_form_count(text):
    assert serious(loads(text, "httrack")) == []


@pytest.mark.parametrize("text", ["User-agent: *\nDisallow:", "User-agent: *\nAllow: /a", ""])
def test_a_robots_file_may_allow_everything(text):
    assert lint(loads(text, "robots")) == []


def test_what_follows_from_a_constant_operand_is_not_reported_again():
    assert serious(parse("site:a.com and not *?*")) == [("matches-everything", 1)]


@pytest.mark.parametrize(
    "text", ["+*.gif -*.gif", "\n+*.gif -*.gif", "-*.gif -*.gif", "+*.gif -*.gif x"]
)
def test_a_warning_hides_no_dead_rule_on_its_line(text):
    assert {"dead-rule", "no-default"} <= {each.code for each in lint(loads(text, "httrack"))}


def test_a_misread_line_keeps_its_error():
    assert set(serious(rules("+a", "-ab ", "+b"))) == {("trailing-space", 2), ("dead-rule", 2)}


@pytest.mark.parametrize("catch_all", ["+.", "+.+", "+.*"])
def test_any_catch_all_inside_a_scope_is_an_unclosed_scope(catch_all):
    scope = wildfilter.loads(f">a.org\n-x\n{catch_all}", "nutch-regex")
    assert "unclosed-scope" in [each.code for each in wildfilter.lint(scope)]
