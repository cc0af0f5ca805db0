import json


def test_only_errors_and_warnings_fail(run):
    assert run("lint", "-e", "*.gif").exit_code == 0
    result = run("lint", "-e", "*a* or *ab*", "--json")
    assert (result.exit_code, json.loads(result.stdout)["code"]) == (1, "no-effect")


def test_ignoring_a_code(run):
    assert run("lint", "-e", "*a* or *ab*", "--ignore", "no-effect").exit_code == 0
    assert run("lint", "-e", "*", "--ignore", "no-such-code").exit_code == 2
