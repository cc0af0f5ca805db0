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
    urls = write("urls.txt", "http://a/.gif\nhttp://b/.gif\nhttp://c/.css\nhttp://d/.js")
    report = json.loads(run("diff", rules, "-e", "not *.js", "--urls", urls, "--json").stdout)
    assert [(g["only"], g["left"], g["count"]) for g in report["urls"]["groups"]] == [
        ("right", "line 1 (-gif)", 2),
        ("right", "line 2 (-css)", 1),
        ("left", "line 3 (+.)", 1),
    ]
    assert report["only_right_reasons"]["left"].startswith("Rejected by line")


ROBOTS = "User-agent: *\nAllow: /\n\nUser-agent: aibot\nDisallow: /\n"
PROJECT = '[tasks.a.link]\nmatch = "*a*"\n[tasks.b.link]\nmatch = "*ab*"\n'
PROJECT += "[filters.image]\nmax_size = 10\n"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("robots.txt", "--agent * --agent aibot"),
        ("p.toml", "--task a --task b"),
        ("p.toml", "--kind image --size 5 --size 50"),
        ("p.toml", "--kind link --kind image --size 50"),
        ("conf", "-D urlfilter.regex.rules=+a -D urlfilter.regex.rules=+ab"),
    ],
)
def test_an_option_given_twice_is_for_each_side(run, write, name, options):
    write("robots.txt", ROBOTS)
    write("p.toml", PROJECT)
    write("conf/regex-urlfilter.txt", "+.")
    assert run("diff", name, name, *options.split()).stdout.startswith("THE RIGHT ACCEPTS LESS")


def test_a_claim_names_the_agent_or_task_that_it_holds_for(run, write):
    robots, project = write("robots.txt", ROBOTS), write("p.toml", PROJECT)
    assert "holds for the agent * only" in run("diff", robots, "-e", "*").stdout
    assert "the kind link outside any task only" in run("diff", project, "-e", "*").stdout
    assert "for the agent * only" in run("convert", robots, "--to", "wget").stderr


def test_a_piped_side_is_read_like_the_other_side(run, write):
    write("scope/hosts.txt", "a.com\n")
    name = write("scope/s.wf", "not site:@hosts.txt")
    assert run("diff", "-", name, input="not site:@hosts.txt").exit_code == 0
    assert run("diff", write("regex-urlfilter.txt", "+a"), write("old", "+a+")).exit_code == 0


def test_changed_urls_are_grouped_by_host(run, write):
    urls = write("u.txt", "http://a.com/1\nhttp://b.com/\nhttp://A.com/2\nhttp://c.com/\n")
    result = run("diff", "-e", "*", "-e", "site:c.com", "--urls", urls, "--json")
    hosts = json.loads(result.stdout)["urls"]["hosts"]
    assert [(each["host"], each["count"]) for each in hosts] == [("a.com", 2), ("b.com", 1)]


def test_projects_whose_size_limits_differ_are_not_equivalent(run, write):
    paths = [write(f"{size}.toml", f"[filters.link]\nmax_size = {size}") for size in (10, 20)]
    assert run("diff", *paths).exit_code == 1
    assert run("diff", *paths, "--size", "5").exit_code == 0
