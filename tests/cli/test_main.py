import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import wildfilter
from wildfilter.cli import main

WILDFILTER = [sys.executable, "-m", "wildfilter"]


def test_version():
    printed = subprocess.check_output([*WILDFILTER, "--version"], text=True)
    assert printed == f"wildfilter {wildfilter.__version__}\n"


def test_explain_exits_1_if_any_url_is_rejected(run):
    assert run("explain", "-e", "a*", "ab").exit_code == 0
    result = run("explain", "-e", "a*", "ab", "-", "--json", input="http://b/\n")
    assert result.exit_code == 1
    assert [json.loads(line)["accepted"] for line in result.stdout.splitlines()] == [True, False]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["explain", "-e", "a b", "a"], "expected 'and' or 'or'"),
        (["explain", "-e", "a"], "at least one URL"),
        (["explain", "*.gif", "a"], "put -e before it"),
        (["explain", "missing.wf", "a"], "missing.wf: No such file"),
        (["filter"], "give a FILTER"),
        (["filter", "-e", "*", "missing.txt"], "missing.txt: No such file"),
        (["filter", "-", "--from", "wildfilter"], "standard input holds the filter"),
        (["diff", "-", "-", "--from", "wildfilter"], "standard input"),
        (["convert", "-e", "*", "--to", "nothing"], "unknown format"),
        (["convert", "-e", "*", "--to", "regex", "-o", "no/such"], "no/such: No such file"),
    ],
)
def test_unusable_input_exits_2(run, arguments, words):
    result = run(*arguments, input="*")
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_convert_writes_a_file_and_warns_beside_it(run, write):
    result = run(
        "convert", write("regex-urlfilter.txt", " -a\n+b"), "--to", "wildfilter", "-o", "x.wf"
    )
    assert (result.exit_code, result.stdout, Path("x.wf").read_text()) == (0, "", "*b*\n")
    assert "regex-urlfilter.txt:1:1: warning" in result.stderr


def test_a_closed_pipe_is_not_an_error(write):
    command = [*WILDFILTER, "filter", "-e", "*", write("urls.txt", "http://a/\n" * 200_000)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_appears_on_a_terminal_unless_declined(no_color):
    pty = pytest.importorskip("pty", reason="needs a POSIX terminal")
    ours, theirs = pty.openpty()
    environment = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*WILDFILTER, "explain", "-e", "a", "a"], stdout=theirs, env=environment)
    assert (b"32m" in os.read(ours, 4096)) is not bool(no_color)


def test_rich_is_loaded_only_to_draw():
    command = [sys.executable, "-X", "importtime", *WILDFILTER[1:], "explain", "-e", "a", "a"]
    assert " rich" not in subprocess.run(command, capture_output=True, text=True).stderr


def test_an_input_is_not_replaced_by_something_else(run, write):
    urls, scope = write("urls.txt", "a\nb\n"), write("scope.wf", "a")
    assert run("filter", scope, urls, "--rejected", urls).exit_code == 2
    assert run("convert", scope, "--to", "nutch-regex", "-o", scope).exit_code == 2
    assert (Path(urls).read_text(), Path(scope).read_text()) == ("a\nb\n", "a")
    assert run("convert", scope, "--to", "wildfilter", "-o", scope).exit_code == 0


def test_writing_to_standard_output_by_name_keeps_what_is_there(write):
    command = [*WILDFILTER, "convert", "-e", "a", "--to", "wildfilter", "-o", "/dev/stdout"]
    with open(write("log", "earlier\n"), "a") as log:
        subprocess.run(command, stdout=log, check=True)
    assert Path("log").read_text() == "earlier\na\n"


def test_the_folder_above_conf_is_recognised(run, write):
    write("home/conf/regex-urlfilter.txt", "+.")
    assert "did you mean home/conf?" in run("explain", "home", "a").stderr


@pytest.mark.parametrize(
    ("option", "using"),
    [(["--optimize"], "nutch-regex"), (["--url-column", "url"], "sql-duckdb")],
)
def test_an_option_that_the_target_does_not_use_is_refused(run, option, using):
    refused = run("convert", "-e", "*a*", "--to", "scrapy", *option)
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert f"{option[0]} applies only to these formats" in refused.stderr
    assert run("convert", "-e", "*a*", "--to", using, *option).exit_code == 0


def test_help_gives_a_commands_own_options_first(run):
    text = run("add", "--help").stdout
    order = [
        "Options:",
        "  --block",
        "  --steps",
        "  -e,",
        "  --column",
        "For particular",
        "--agent",
    ]
    places = [text.rindex(each) for each in order]
    assert places == sorted(places)


def test_the_shell_can_complete_commands_and_options():
    for words, count, expected in (
        ("wildfilter su", 1, "survey"),
        ("wildfilter add --bl", 2, "--block"),
    ):
        env = {
            "_WILDFILTER_COMPLETE": "bash_complete",
            "COMP_WORDS": words,
            "COMP_CWORD": str(count),
        }
        result = CliRunner().invoke(main, prog_name="wildfilter", env=env)
        assert result.stdout == f"plain,{expected}\n"


def test_convert_takes_the_format_from_the_outputs_name(run):
    assert run("convert", "-e", "*.html", "-o", "regex-urlfilter.txt").exit_code == 0
    assert "+\\.html$" in Path("regex-urlfilter.txt").read_text()
    for output in ([], ["-o", "out.txt"]):
        refused = run("convert", "-e", "*.html", *output)
        assert (refused.exit_code, "give --to FORMAT" in refused.stderr) == (2, True)
    assert not Path("out.txt").exists()
