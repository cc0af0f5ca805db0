import json
from pathlib import Path

import pytest


def test_only_errors_and_warnings_fail(run):
    assert run("lint", "-e", "*.gif").exit_code == 0
    result = run("lint", "-e", "*a* or *ab*", "--json")
    assert (result.exit_code, json.loads(result.stdout)["code"]) == (1, "no-effect")


def test_ignoring_a_code(run):
    assert run("lint", "-e", "*a* or *ab*", "--ignore", "no-effect").exit_code == 0
    assert run("lint", "-e", "*", "--ignore", "no-such-code").exit_code == 2


RULES = "-/x\n-/x/b\n+^https://a.org/\n"


def test_findings_show_their_line_and_whether_they_can_be_mended(run, write):
    result = run("lint", write("regex-urlfilter.txt", RULES))
    assert "  -/x/b\n  ^^^^^\n  fix: remove it [--fix]\n" in result.stdout
    assert "--fix would fix 1; --unsafe would fix 1 more" in result.stderr


def test_a_diff_writes_nothing_and_a_fix_does(run, write):
    name = write("regex-urlfilter.txt", RULES)
    result = run("lint", name, "--diff")
    assert (result.exit_code, Path(name).read_text()) == (1, RULES)
    assert "\n+# never fires: -/x/b\n" in result.stdout
    result = run("lint", name, "--fix", "--unsafe")
    assert "now rejected: https://a-org/" in result.stderr
    assert result.exit_code == 0
    assert Path(name).read_text() == "-/x\n# never fires: -/x/b\n+^https://a\\.org/\n"


def test_only_a_file_can_be_fixed(run):
    assert run("lint", "-e", "*a* or *ab*", "--fix").exit_code == 2


def test_a_file_that_does_not_load_does_not_stop_the_others(run, write):
    names = [write("a.wf", "(*a*"), "missing.wf", write("b.wf", "*a* or *ab*")]
    result = run("lint", *names, write("c.wf", "*b* or *ab*"), "--fix")
    assert (result.exit_code, Path("b.wf").read_text()) == (2, "*a*")
    assert Path("c.wf").read_text() == "*b*"
    assert "a.wf:1:" in result.stderr
    assert "missing.wf" in result.stderr


@pytest.mark.parametrize(
    ("level", "codes"), [("error", [0, 0]), ("warning", [0, 1]), ("note", [1, 1])]
)
def test_fail_on(run, level, codes):
    runs = (run("lint", "-e", text, "--fail-on", level) for text in ("*.gif", "*a* or *ab*"))
    assert [each.exit_code for each in runs] == codes


def test_github_annotations_are_escaped(run, write):
    result = run("lint", write("a,b.wf", "*%20* or *%20a*"), "--format", "github")
    [line] = result.stdout.splitlines()
    assert line.startswith("::warning file=a%2Cb.wf,line=1,col=10,title=no-effect::*%2520a*")
    assert "%0Afix: " in line


def test_a_misspelt_code_in_an_ignore_comment_is_reported(run):
    result = run("lint", "-e", "# wildfilter: ignore no-efect\n*a* or *ab*")
    assert "write no-effect" in result.stdout


def test_a_diff_counts_the_findings_of_the_file_as_it_is(run, write):
    name = write("regex-urlfilter.txt", "+^http://([a-z]*.)*a.org/\n+^https://b\\.a\\.org/\n")
    before = run("lint", name).stderr.splitlines()[-1].partition(";")[0]
    assert run("lint", name, "--unsafe", "--diff").stderr.splitlines()[-1].startswith(f"{before};")


@pytest.mark.parametrize("flag", ["--fix", "--unsafe"])
@pytest.mark.parametrize(
    "text",
    [
        "not site:@vendor.txt and not site:@takedowns.txt\n",
        "not site:@vendor.txt and not site:a.org\n",
        "not site:a.org and not site:b.org,@takedowns.txt and not site:b.org/x,@vendor.txt\n",
        "site:@vendor.txt or site:@takedowns.txt\n",
    ],
)
def test_what_a_list_covers_only_today_is_not_redundant(run, write, flag, text):
    write("vendor.txt", "a.org\nb.org\n")
    write("takedowns.txt", "a.org\n")
    result = run("lint", write("a.wf", text), flag)
    assert (result.exit_code, Path("a.wf").read_text()) == (0, text)


def test_a_list_that_is_named_twice_is_redundant(run, write):
    write("a.txt", "a.org\n")
    run("lint", write("a.wf", "not site:@a.txt and not site:@a.txt\n"), "--fix")
    assert Path("a.wf").read_text() == "not site:@a.txt\n"


@pytest.mark.parametrize("format", ["ignore-list", "nutch-domain", "nutch-prefix"])
@pytest.mark.parametrize(
    "text", ["[SERVER]\nDENY = \\.iso$\n", "a:\n  on: 1\nb:\n  on: 1\n", "echo a\necho a\n"]
)
def test_a_file_of_another_kind_is_not_fixed(run, write, format, text):
    result = run("lint", write("app.conf", text), "--from", format, "--fix")
    assert (result.exit_code, Path("app.conf").read_text()) == (2, text)


def test_a_list_of_regexes_under_any_name_is_fixed(run, write):
    run("lint", write("mine.txt", "/login\n/login/old\n"), "--from", "ignore-list", "--fix")
    assert Path("mine.txt").read_text() == "/login\n# never fires: /login/old\n"


@pytest.mark.parametrize(
    "text", ["seedFile: seeds.txt\n", "seeds: [\nhttp://a.org/,\nhttp://a.org/docs/\n]\n"]
)
def test_a_seed_within_the_scope_of_another_stays(run, write, text):
    seeds = Path(write("seeds.txt", "http://a.org/\nhttp://a.org/docs/\n"))
    result = run("lint", write("a.yaml", text), "--from", "browsertrix", "--unsafe")
    assert (result.exit_code < 2, "seeds.txt" in result.output) == (True, False)
    assert Path("a.yaml").read_text() == text
    assert seeds.read_text() == "http://a.org/\nhttp://a.org/docs/\n"


def test_a_merged_code_is_ignored_by_its_former_name(run, write):
    name = write("robots.txt", "User-agent: *\nDisalow: /a\n")
    assert "[ignored-text]" in run("lint", name).stdout
    assert run("lint", name, "--ignore", "ignored-line").exit_code == 0
