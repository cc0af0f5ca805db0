import json
import re
from pathlib import Path

import pytest

FATES = [("new", 200), ("old", 404)]
LOG = "https://a.com/\n" + "".join(f"https://a.com/search?q={n}\n" for n in range(20))


def test_json_from_standard_input(run):
    report = json.loads(run("survey", "--json", input=LOG).stdout)
    [rule] = report["suggestions"]
    assert (report["total"], rule["count"]) == (21, 20)
    assert rule["expression"] == "site:a.com and path:/search and query has q"
    assert set(rule) == {"expression", "count", "why", "examples"}


def test_what_the_written_filter_lets_through_is_clean(run, write):
    run("survey", write("log", LOG), "-o", "rules")
    result = run("survey", "log", "--filter", "rules", "--from", "wildfilter", "-o", "rest.wf")
    assert result.stdout.startswith("1 URL\n")
    assert Path("rest.wf").read_text() == "*\n"


def test_the_report_shows_statuses_and_what_no_rule_explains(run, write):
    rows = [f"https://a.com/{kind}/{n},{status}" for kind, status in FATES for n in range(30)]
    report = run("survey", write("log.csv", "\n".join(["url,status", *rows]))).stdout
    assert re.search(r"Statuses\n +30 .* 200\n +30 .* 404\n", report)
    assert r're:"/old/\d+$"' in report
    assert re.search(r"No rule explains 30 URLs \(50.0%\)\n +30 .* a.com/new/N\n", report)


def test_an_empty_log(run):
    assert run("survey", input="").stdout == "0 URLs\n\nNo rule to propose\n"


@pytest.mark.parametrize(
    "flags", [["-o", "log"], ["--from", "nutch-regex"], ["--json", "-o", "-"], ["missing"]]
)
def test_refusals_leave_the_log_whole(run, write, flags):
    assert run("survey", write("log", LOG), *flags).exit_code == 2
    assert Path("log").read_text() == LOG


def test_a_run_that_read_nothing_writes_no_filter(run, write):
    result = run("survey", write("hosts", "example.com\n"), "-o", write("traps.wf", "old"))
    assert (result.exit_code, result.stdout, Path("traps.wf").read_text()) == (2, "", "old")
