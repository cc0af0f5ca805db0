import csv
import io
import random
from pathlib import Path

import pytest

from wildfilter.urllists.kinds import batches_of

A, B = "https://a.com/", "https://b.com/"


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("names", [("url", "text"), ("text", "url"), ("id", "url", "text")])
def test_valid_csv_is_read_as_the_csv_module_reads_it(separator, names):
    choose = random.Random(1).choices
    pieces = [B, separator, '"', "\n", "\r\n", " ", "x", f"\n{B}{separator}x\n"]
    for _ in range(60):
        rows = [
            [f"{A}{n}" if name == "url" else "".join(choose(pieces, k=6)) for name in names]
            for n in range(4)
        ]
        text = io.StringIO(newline="")
        csv.writer(text, delimiter=separator).writerows([names, *rows])
        problems = []
        batches = batches_of(io.BytesIO(text.getvalue().encode()), "a.csv")
        records = [record for batch in batches for record in batch.records(problems.append)]
        assert ([url for _, _, url in records], problems) == ([f"{A}{n}" for n in range(4)], [])
        assert list(csv.reader((row for _, row, _ in records), delimiter=separator)) == rows


@pytest.mark.parametrize("separator", ",\t")
def test_a_url_inside_a_cell_is_no_row(run, separator):
    header, kept = f"url{separator}text\n", f"{A}{separator}x\n"
    table = f'{header}{B}{separator}"Sources:\n{A}x, and more"\n{kept}'
    result = run("filter", "-e", "not site:b.com", input=table)
    assert (result.exit_code, result.stdout) == (0, header + kept)


def test_two_quotes_in_a_tsv_do_not_hide_the_rows_between_them(run, write):
    name = write("a.tsv", f'title\turl\n"Quoted\t{A}\nx\t{B}\n5"\t{A}\n')
    result = run("filter", "-e", "not site:b.com", name, "--rejected", "no")
    assert (result.exit_code, result.stdout) == (0, f'title\turl\n"Quoted\t{A}\n5"\t{A}\n')
    assert Path("no").read_text() == f"title\turl\nx\t{B}\n"


@pytest.mark.parametrize(
    ("separator", "rest"),
    [
        (",", f'{B},"never closed\n{A}x,y\n'),
        (",", f'{B},"a 5" disk\n{A}x,y\nand more"\n'),
        (",", f'{B},"one\n{A}x,y\n"two" more"\n'),
        ("\t", f'{B}\t"one\n{A}x\ty\nand more"\n'),
    ],
)
def test_nothing_passes_after_broken_quotes(run, write, separator, rest):
    sound = f"url{separator}text\n{A}{separator}x\n"
    result = run("filter", "-e", "site:a.com", write("a.csv", sound + rest))
    assert (result.exit_code, result.stdout) == (2, sound)
    assert result.stderr.startswith("error: a.csv:3:1: the row's quotes are broken")


@pytest.mark.parametrize(("separator", "row"), [(",", f'"a "b" c",{A}'), ("\t", f'0\t"{A}')])
def test_broken_quotes_cost_one_line_if_the_end_of_the_row_is_clear(run, separator, row):
    header, good = f"id{separator}url\n", f"1{separator}{A}\n" * 1000
    result = run("filter", "-e", "*", "--column", "url", input=f"{header}{row}\n{good}")
    assert (result.exit_code, result.stdout) == (2, header + good)
    assert (result.stderr.startswith("<stdin>:2: error"), result.stderr.count("error")) == (True, 1)


def test_a_markdown_fence_is_no_row(run, write):
    result = run("filter", "-e", "*", "--sign", write("a.csv", f"```csv\nid,url\n1,{A}\n```\n"))
    assert (result.exit_code, result.stdout, result.stderr) == (0, f"id,url\n+1,{A}\n", "")
