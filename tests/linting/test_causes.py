"""Lint names the cause, once, at its place."""

import pytest

import wildfilter
from wildfilter import lint, loads, parse
from wildfilter.api.filter import documents_of
from wildfilter.engine.proving import budgets
from wildfilter.linting.merging import merged
from wildfilter.linting.runner import lint_node

REAL = "nutch/real/nutch-regex"
SEED = "seeds:\n  - https://a.com/\n"


def rules(*lines):
    return loads("\n".join(lines), "nutch-regex")


def only(scope, code):
    (found,) = [each for each in lint(scope) if each.code == code]
    return found


def serious(scope):
    return [each.code for each in lint(scope) if each.severity != "note"]


def test_a_rule_that_hides_hundreds_is_one_finding(corpus):
    findings = lint(wildfilter.load(corpus / REAL / "galaxyeye__warps-nutch.txt", "nutch-regex"))
    (cause,) = [each for each in findings if each.line == 18]
    assert "hides 286 rules" in cause.message
    assert len(findings) < 20


def test_many_harmless_repeats_are_one_finding():
    (found,) = lint(rules(*(f"-/{name}/{end}" for name in "abcdef" for end in ("", "x")), "+."))
    assert [each.line for each in found.parts] == [2, 4, 6, 8, 10, 12]
    assert all(each.has_safe_fix for each in found.parts)


def test_a_habit_is_one_finding_with_its_lines(corpus):
    scope = wildfilter.load(corpus / REAL / "b-cube__nutch-crawler.txt", "nutch-regex")
    found = only(scope, "subdomain-hyphen")
    assert [each.line for each in found.merged] == list(range(43, 51))
    assert "lines 44-50" in found.message


def test_merging_comes_last_and_progress_ends_complete():
    scope, calls = rules("+news", "-news1", "+news2", "+news3"), []
    apart = lint_node(scope._node, [], budgets.LINT, lambda *call: calls.append(call))
    assert [each.line for each in apart] == [2, 3, 4]
    assert [(each.line, each.severity) for each in merged(apart)] == [(1, "error")]
    assert [each.line for each in merged(apart[1:])] == [3, 4]
    assert calls == sorted(calls)
    assert calls[-1] == (4, 4)


@pytest.mark.parametrize("scheme", ["shttp", "htp", "htttps", "hhtp"])
def test_a_misspelt_scheme(scheme):
    assert "no such scheme" in only(rules(rf"+^{scheme}://a\.com/$"), "matches-no-url").message


@pytest.mark.parametrize(
    ("regex", "severity"),
    [
        ("^https?://.*.com/", "warning"),
        (r"^https?://.+\.gov\.uk/", "warning"),
        (r"^https?://(.*\.)?example\.com/", "note"),
    ],
)
def test_a_rule_that_reaches_past_the_host(regex, severity):
    scope = rules(f"-{regex}", "+.")
    found = only(scope, "past-host")
    assert (found.severity, found.column) == (severity, 12)
    assert found.example.startswith("http://other.test/")
    assert not scope.matches(found.example)


def test_an_accept_rule_that_lets_in_every_host():
    scope = rules(r"+^https?://a\.com/", r"+\.pdf$")
    found = only(scope, "any-host")
    assert (found.line, scope.matches(found.example)) == (2, True)


@pytest.mark.parametrize(
    ("expression", "code", "at"),
    [
        ("not *?sort=*", "unescaped-question-mark", "?"),
        ('re:"find?from=*"', "unescaped-question-mark", "?"),
        ('re:"find?from=*"', "wildcard-in-regex", "*"),
        ('re:"from=$"', "empty-value", "$"),
        ("site:a.com or site:b.com and not ext:gif", "precedence", "site:b"),
        ("not ext:gif and site:a.com or site:b.com", "precedence", "not"),
    ],
)
def test_a_slip_is_found_at_its_character(expression, code, at):
    found = only(parse(expression), code)
    assert found.column == expression.index(at) + 1
    assert code == "precedence" or len(found.span.text) == 1


def test_the_note_on_precedence_shows_what_passes():
    found = only(parse("site:a.com or site:b.com and not ext:gif"), "precedence")
    assert parse("site:a.com and ext:gif").matches(found.example)


@pytest.mark.parametrize(
    ("text", "format", "code"),
    [
        ("+* -*.example.net/*", "httrack", "bare-domain"),
        ("<!DOCTYPE html>\n<html><body>Not found</body></html>", "robots", "html-page"),
        ("User-agent: *\nCrawl-delay: 5\n\nUser-agent: Bad\nDisallow: /", "robots", "joined-group"),
        (f"{SEED}exclude: [utm_]", "browsertrix", "never-seen"),
        (f"{SEED}exclude: ['Shop\\.A\\.com/']", "browsertrix", "never-seen"),
        (r"+^https?://Example\.com/", "nutch-regex", "never-seen"),
        ("-.*(/.+)\\1\n+.", "nutch-regex", "slow-regex"),
        (">a.org\n-x\n+.+", "nutch-regex", "unclosed-scope"),
        (f'{SEED}exclude: [""]', "browsertrix", "matches-everything"),
        (r"+^https://a\.com/|docs", "nutch-regex", "any-host"),
        ("not b.com", "wildfilter", "matches-no-url"),
    ],
)
def test_one_cause_is_one_finding(text, format, code):
    assert serious(loads(text, format)) == [code]


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ("+* -*.example.net/* -example.net/*", "httrack"),
        ("+* -*.tar.gz*", "httrack"),
        ("User-agent: *\nDisallow:\n\nUser-agent: Bad\nDisallow: /", "robots"),
        ("User-agent: Bad\nUser-agent: *\nDisallow: /", "robots"),
        ("-^https?://[^/]*\\.com/\n+^.", "nutch-regex"),
        ("+\\.pdf$\n+\\.html$", "nutch-regex"),
        (r"+(?i)^https?://Example\.com/", "nutch-regex"),
        ("-^https?://.*\\.pdf$\n-^https?://.*\\.js\n-^https?://.*api/\n+.", "nutch-regex"),
        ("+^gemini://a\\.com/", "nutch-regex"),
        ("site:a.com or (site:b.com and not ext:gif)", "wildfilter"),
        (r"not *\?sort=*", "wildfilter"),
    ],
)
def test_what_is_meant_has_no_finding(text, format):
    assert lint(loads(text, format)) == []


def test_a_clean_file_converts_to_a_clean_file():
    scope = rules("-^(file|ftp|mailto):", r"+^https://a\.com/")
    assert lint(scope) == lint(parse(str(scope))) == []


@pytest.mark.parametrize("exclude", ['""', "com"])
def test_a_setting_is_never_to_be_moved(exclude):
    findings = lint(loads(f"{SEED}exclude: [{exclude}]", "browsertrix"))
    assert [each.severity for each in findings].count("error") == 1
    assert not any("move it above" in each.fix for each in findings)


def test_a_missing_file_explains_a_closed_nutch_chain(tmp_path):
    folder = conf_folder(tmp_path, "urlfilter-(prefix|suffix)", suffix="+\n.gif\n")
    assert serious(wildfilter.load(folder)) == ["missing-file"]


def test_a_copy_does_not_make_the_first_rule_pointless():
    assert serious(rules("+a", "+a", "-/print/", "+.")) == ["dead-rule"]


def test_endings_that_are_tied_to_nothing():
    scope = rules(r"-\.(jpeg|ico|html)", "+.")
    assert only(scope, "open-ending").example == "https://www.icoshop.com/"
    for sound in (r"-\.(gif|ico)$", r"-\.(gif|ico)([?#]|$)", r"-\.(com|org)"):
        assert not serious(rules(sound, "+."))
    assert not serious(rules(r"+\.(pdf|html)"))


def test_more_steps_are_not_offered_where_they_cannot_help():
    scope = rules(r"-(a+)/\1", r"-(b+)x\1", r"-(a+)/+\1y", r"+^(.)\1\1")
    assert {each.fix for each in lint(scope) if each.code == "not-checked"} == {"check it by hand"}


def conf_folder(folder, plugins, **files):
    setting = f"<name>plugin.includes</name><value>{plugins}</value>"
    site = f"<configuration><property>{setting}</property></configuration>"
    (folder / "nutch-site.xml").write_text(site)
    for kind, text in files.items():
        (folder / f"{kind}-urlfilter.txt").write_text(text)
    return folder


@pytest.mark.parametrize("name", ["rejects.txt", "denied.txt"])
@pytest.mark.parametrize("regexes", ["-\\.gif$\n", ""])
def test_a_missing_file_does_not_hide_another_closed_stage(tmp_path, name, regexes):
    folder = conf_folder(tmp_path, "urlfilter-(regex|domaindenylist)", regex=regexes)
    scope = wildfilter.load(folder, properties={"urlfilter.domaindenylist.file": name})
    assert sorted(serious(scope)) == ["matches-nothing", "missing-file"]
    assert only(scope, "matches-nothing").message == "no URL is accepted"


def test_an_example_holds_after_the_normalisers(tmp_path):
    regexes = "+^https://a\\.org\n-^https://a\\.org(:443)?/x/\\.\\./|^https://a\\.org/y/z$\n"
    regexes += "+^http://b\\.org:80/c/\n+^http://c\\.org\n"
    folder = conf_folder(tmp_path, "urlfilter-regex|urlnormalizer-basic", regex=regexes)
    scope = wildfilter.load(folder)
    examples = [part.example for each in lint(scope) for part in each.parts if part.example]
    normaliser = documents_of(scope)[0].normaliser
    assert len(examples) >= 3
    assert examples == [normaliser(url) for url in examples]


def test_a_start_url_is_never_to_be_removed():
    seeds = f"{SEED}  - https://a.com/docs/\n  - url: https://a.com/x/\n"
    assert lint(loads(seeds, "browsertrix")) == []
    findings = lint(loads(f"{seeds}exclude: [docs]", "browsertrix"))
    assert findings
    assert not any("remove it" in each.fix for each in findings)


@pytest.mark.parametrize("pair", ["*a{0}x* or *b{0}x*", "query has a{0} or query has b{0}"])
def test_many_pairs_need_few_steps(pair):
    scope = parse(" and ".join(f"({pair.format(n)})" for n in range(30)))
    assert lint(scope, steps=1_000_000) == []


def test_an_exception_to_several_rules_is_deliberate():
    lines = (r"+^https?://a\.com/docs/", r"-^http://a\.com/", r"-^https://a\.com/")
    assert serious(rules(*lines)) == []


@pytest.mark.parametrize("host", ["ebook.qq.com", "book.dz.com", "shop.example.museum"])
def test_an_unescaped_dot_names_the_whole_host(host):
    scope = rules(f"+^https://{host}(.+)")
    found = only(scope, "unescaped-dot")
    assert f" {host} " in found.message
    assert scope.matches(found.example)


@pytest.mark.parametrize(("names", "lines"), [("ab", [1, 5]), ("abc", [2])])
def test_many_rules_that_harmlessly_hide_others_are_one_finding(names, lines):
    listed = (f"-/{name}/{end}" for name in names for end in ("", "x", "y", "z"))
    assert [each.line for each in lint(rules(*listed, "+."))] == lines


def test_a_ban_on_schemes_below_a_rule_for_web_urls_is_left_alone():
    assert not serious(rules(r"+https://a\.org/", "-^(ftp|mailto):"))
    assert serious(rules(r"+//a\.org/", "-^(ftp|mailto):")) == ["nothing-to-reject"]
