import json


def test_a_failure_comes_with_its_reason(run, write):
    expected = write("expected.txt", "\ufeff# title\r\n+a.html\r\n\r\n + b.gif \r\n-c.gif\r\n")
    result = run("test", "-e", "not *.gif", expected, "--input", "list")
    assert (result.exit_code, result.stderr.splitlines()[0]) == (1, "2 passed, 1 failed")
    assert result.stdout.splitlines() == [
        "expected.txt:4: should be accepted: b.gif",
        "  Rejected because it matches *.gif.",
    ]


def test_a_file_that_checks_nothing_does_not_pass(run, write):
    assert run("test", "-e", "*", write("a.txt", "+http://a/\n")).exit_code == 0
    assert run("test", "-e", "*", write("b.txt", "# nothing\n")).exit_code == 2
    assert run("test", "-e", "*", write("c.txt", "+http://a/\nhttp://no-sign/\n")).exit_code == 2


def test_a_blank_and_a_hash_start_a_comment(run):
    lines = "+https://a.com/x.gif # logo\n-https://a.com/#top  # a fragment\n"
    result = run("test", "-e", "not ext:gif and not *#top", "-", input=lines)
    assert (result.exit_code, result.stderr) == (1, "1 passed, 1 failed\n")
    assert result.stdout.startswith("<stdin>:1: should be accepted: https://a.com/x.gif\n")


def test_json_has_each_failure(run):
    result = run("test", "-e", "not *.gif", "-", "--json", input="+http://a/\n+http://a/b.gif\n")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["passed"]) == (1, 1)
    assert [(each["line"], each["expected"]) for each in report["failures"]] == [(2, "accepted")]
