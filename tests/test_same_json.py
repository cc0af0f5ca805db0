"""Each command that reports, and its function, on the same input."""

import json
import shlex

import pytest

import wildfilter as wf
from wildfilter.cli import main

RULES = "regex-urlfilter.txt"
URLS = [f"https://example.com/a?sid={n:032x}" for n in range(300)] + ["https://b.org/a.gif"]


def rules():
    return wf.load(RULES)


#: A command line, and the results whose `to_dict()` are its lines.
CALLS = {
    f"add {RULES} --block site:b.org --diff": lambda: [wf.add(RULES, block="site:b.org")],
    "convert robots.txt --to wildfilter": lambda: [wf.load("robots.txt").translate("wildfilter")],
    f"diff {RULES} robots.txt --urls urls.txt": lambda: [
        wf.compare(rules(), wf.load("robots.txt"), urls=wf.read_urls("urls.txt"))
    ],
    f"explain {RULES} {URLS[0]} {URLS[-1]}": lambda: map(rules().explain, [URLS[0], URLS[-1]]),
    "learn signed.txt": lambda: [wf.learn(URLS[:2], URLS[-1:])],
    f"lint {RULES}": lambda: wf.lint(rules()),
    f"seeds {RULES} urls.txt": lambda: [wf.check_seeds(rules(), "urls.txt")],
    f"stats {RULES} urls.txt": lambda: [wf.stats(rules(), wf.read_urls("urls.txt"))],
    "survey urls.txt": lambda: [wf.survey(wf.read_urls("urls.txt"))],
    "test robots.txt signed.txt": lambda: [
        wf.check_expectations(wf.load("robots.txt"), "signed.txt")
    ],
    f"tidy {RULES}": lambda: [wf.tidy(rules())],
}


@pytest.fixture(autouse=True)
def files(write):
    write(RULES, "-\\.gif$\n-\\.gif$\n+^https?://example.com\n-.\n")
    write("robots.txt", "User-agent: *\nDisallow: /a?\n")
    write("urls.txt", "\n".join(URLS))
    write("signed.txt", f"+{URLS[0]}\n+{URLS[1]}\n-{URLS[-1]}\n")


def comparable(value):
    """Drop what must differ: measured times, and whether an example is in a file or a list."""
    if isinstance(value, dict):
        skipped = ("microseconds", "slowest", "place")
        return {key: comparable(each) for key, each in value.items() if key not in skipped}
    return list(map(comparable, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("line", CALLS)
def test_json_is_to_dict(run, line):
    printed = [json.loads(each) for each in run(*shlex.split(line), "--json").stdout.splitlines()]
    results = list(CALLS[line]())
    assert printed
    assert comparable(printed) == comparable([each.to_dict() for each in results])
    assert all(len(repr(each)) < 1000 and " at 0x" not in repr(each) for each in results)


def test_lint_with_fix_prints_what_remains(run):
    remaining = wf.fix(RULES).to_dict()["remaining"]
    printed = run("lint", RULES, "--fix", "--json").stdout.splitlines()
    assert list(map(json.loads, printed)) == remaining != []


def test_no_command_is_left_out():
    others = {"filter", "serve", "formats"}  # they judge nothing, or print the lines themselves
    assert {line.split()[0] for line in CALLS} | others == set(main.commands)
