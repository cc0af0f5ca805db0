import json

URLS = "http://a.com/x.gif\nhttp://a.com/y\nhttp://b.org/z.gif\nftp://c/\n"


def hits(result):
    return {row["text"]: row["hits"] for row in json.loads(result.stdout)["operands"]}


def test_a_rule_scores_when_it_decides(run, write):
    rules = write("regex-urlfilter.txt", "-\\.gif$\n+^http\n-z\n")
    result = run("stats", rules, "--json", input=URLS)
    assert hits(result) == {"-\\.gif$": 2, "+^http": 1, "-z": 0, "no rule matched": 1}
    report = json.loads(result.stdout)
    assert (result.exit_code, report["accepted"], report["rejected"]) == (0, 1, 3)
    assert [row["line"] for row in report["never_fired"]] == [3]
    assert report["operands"][0]["examples"] == ["http://a.com/x.gif", "http://b.org/z.gif"]
    assert {row["line"] for row in report["slowest"]} == {1, 2, 3}


def test_an_operand_scores_whenever_it_matches(run):
    result = run("stats", "-e", "site:a.com and not (*.gif or *q*)", "--json", input=URLS)
    assert hits(result) == {"site:a.com": 2, "*.gif": 2, "*q*": 0}


def test_jobs_count_the_same(run, write):
    arguments = ["stats", "-e", "*1* or *22*", write("u", "\n".join(map(str, range(200_000))))]
    arguments += ["--input", "list"]
    one, two = (run(*arguments, "--json", "--jobs", jobs) for jobs in (1, 2))
    assert hits(one) == hits(two)
    assert hits(one)["*22*"] == sum("22" in str(number) for number in range(200_000))


def test_a_long_report_is_cut(run):
    expression = " or ".join(f"*/{number}/*" for number in range(500))
    assert "480 more" in run("stats", "-e", expression, input=URLS).stdout
    assert "*/499/*" in run("stats", "-e", expression, "--all", input=URLS).stdout


def test_no_input(run):
    assert run("stats", "-e", "*a*", input="").stdout.startswith("0 URLs")
