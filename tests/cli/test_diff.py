import json

import pytest


@pytest.mark.parametrize(
    ("arguments", "relation", "status"),
    [
        (["a.wf", "-e", "*a*"], "equivalent", 0),
        (["a.wf", "-e", "*ab*"], "wider", 1),
        (["-e", "*ab*", "a.wf"], "narrower", 1),
        (["--steps", "9999", "-ie", "*1a*", "a.wf"], "narrower", 1),
        (["-e", "*ab*", "-e", "*b*"], "narrower", 1),
        (["old.txt", "a.wf", "--from", "nutch-regex"], "equivalent", 0),
        (["old.txt", "old.txt", "--from", "nutch-regex", "--from", "wildfilter"], "wider", 1),
        (["-i", "old.txt", "a.wf", "--from", "nutch-regex"], "narrower", 1),
        (["a.wf", "-e", "*b*", "--steps", "1"], "undecided", 3),
    ],
)
def test_sides_formats_and_exit_status(run, write, arguments, relation, status):
    write("a.wf", "*a*")
    write("old.txt", "+a")
    result = run("diff", *arguments, "--json")
    assert (json.loads(result.stdout)["relation"], result.exit_code) == (relation, status)


def test_real_urls_are_grouped_by_rule(run, write):
    rules = write("regex-urlfilter.txt", "-gif\n-css\n+.")
    urls = write("urls.txt", "a.gif\nb.gif\nc.css\nd.js\ne\n")
    report = json.loads(run("diff", rules, "-e", "not *.js", "--urls", urls, "--json").stdout)
    assert [(g["only"], g["left"], g["count"]) for g in report["urls"]["groups"]] == [
        ("right", "line 1 (-gif)", 2),
        ("right", "line 2 (-css)", 1),
        ("left", "line 3 (+.)", 1),
    ]
    assert report["only_right_reasons"]["left"].startswith("Rejected by line")
