import os
import subprocess
import sys

import pytest

import wildfilter

EXAMPLES = """\
+https://example.com/a
+https://example.com/b/c
+https://docs.example.com/d
-https://example.com/a.gif
-https://example.com/e/f.gif
-https://other.com/a
-https://third.com/b/c
-https://fourth.org/d
"""


def test_it_prints_only_an_expression_that_passes_the_examples(run, write):
    result = run("learn", write("e.txt", EXAMPLES))
    assert (result.exit_code, result.stderr) == (0, "")
    assert result.stdout == "site:example.com and not ext:gif\n"
    assert run("test", write("f.wf", result.stdout), "e.txt").exit_code == 0


def test_it_names_an_operand_that_rests_on_one_example(run):
    result = run("learn", "-", input=EXAMPLES + "-https://example.com/a?sort=1\n")
    assert result.exit_code == 0
    assert result.stderr.startswith("<stdin>:9: query")
    assert result.stderr.endswith("rests on a single example: https://example.com/a?sort=1\n")


def test_it_names_what_it_cannot_separate_and_keeps_the_rest(run, write):
    result = run("learn", write("e.txt", EXAMPLES + "-https://example.com/z\n"))
    assert (result.exit_code, result.stdout) == (1, "site:example.com and not ext:gif\n")
    assert "e.txt:9: cannot separate: -https://example.com/z\n" in result.stderr


@pytest.mark.parametrize("form", ["https://s{}.org/a", "https://a.org/p{}", "https://a.org/p{}/"])
def test_it_never_lists_the_examples_back(run, form):
    lines = [f"{'+-'[n % 2]}{form.format(n)}\n" for n in range(40)]
    result = run("learn", "-", input="".join(lines))
    assert result.exit_code == 1
    wildfilter.parse(result.stdout)
    assert result.stdout.count(".org") <= 3
    assert "/p" not in result.stdout


def test_both_signs_are_an_error_that_names_the_lines(run, write):
    more = write("more.txt", "-https://example.com/a\n+https://other.com/a\n")
    result = run("learn", write("e.txt", EXAMPLES), more)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.splitlines() == [
        "error: e.txt:1 and more.txt:1 give both signs to https://example.com/a",
        "error: e.txt:6 and more.txt:2 give both signs to https://other.com/a",
    ]


@pytest.mark.parametrize(
    ("text", "missing"),
    [("+http://a.org/\n", "-URL"), ("-http://a.org/\n", "+URL"), ("# none\n", "+URL or -URL")],
)
def test_it_needs_both_kinds_of_example(run, text, missing):
    result = run("learn", "-", input=text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"no {missing} line" in result.stderr


def test_a_line_without_a_sign_is_reported(run, write):
    result = run("learn", write("e.txt", EXAMPLES + "https://example.com/z\n"))
    assert result.exit_code == 2
    assert "e.txt:9" in result.stderr


def test_neither_the_hash_seed_nor_the_order_of_lines_matters():
    lines = [f"{'+-'[n % 2]}https://s{n % 6}.org/f{n % 4}/{n}?p{n % 2}\n" for n in range(24)]
    outputs = {
        subprocess.run(
            [sys.executable, "-m", "wildfilter", "learn", "-"],
            input="".join(order).encode(),
            env={**os.environ, "PYTHONHASHSEED": seed},
            capture_output=True,
            check=True,
        ).stdout
        for seed, order in (("1", lines), ("2", lines[::-1]))
    }
    assert len(outputs) == 1


def test_a_huge_host_or_path_is_learned_from(run):
    folders = "".join(f"{number}/" for number in range(30_000))
    lines = f"+https://{'a.' * 100_000}com/\n+https://a.com/{folders}\n-https://b.com/\n"
    assert run("learn", "-", input=lines).stdout in ("site:a.com\n", "not site:b.com\n")
