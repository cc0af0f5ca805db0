import bz2
import gzip
import lzma
import subprocess
import sys
from pathlib import Path

import pytest

LINES = b"http://a/1\tx\r\n# note\n\n http://b/2 \nhttp://a/\xff\xfe\rhttp://a/last"
ACCEPTED = b"http://a/1\tx\r\nhttp://a/\xff\xfe\rhttp://a/last"


@pytest.mark.parametrize(
    ("options", "printed"),
    [
        ([], ACCEPTED),
        (["-v"], b" http://b/2 \n"),
        (["-c"], b"3\n"),
        (["-v", "-c"], b"1\n"),
        (["--sign"], b"+http://a/1\tx\r\n- http://b/2 \n+http://a/\xff\xfe\r+http://a/last"),
    ],
)
def test_lines_pass_byte_for_byte(run, options, printed):
    result = run("filter", "-e", "*//a/*", *options, input=LINES)
    assert (result.exit_code, result.stdout_bytes) == (0, printed)


@pytest.mark.parametrize(("ending", "codec"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_compressed_files(run, write, ending, codec):
    name = write(f"urls.{ending}", codec.compress(LINES))
    assert run("filter", "-e", "*//a/*", name, name).stdout_bytes == ACCEPTED + b"\n" + ACCEPTED
    result = run("filter", "-e", "*", write(name, codec.compress(LINES)[:-9]))
    assert result.exit_code == 2
    assert "cannot be decompressed" in result.stderr


@pytest.mark.parametrize(
    ("title", "header", "kept", "dropped"),
    [
        ("", "id,url\n", "1,http://a/\n", "2,http://b/\n"),
        ("\ufeff", "URL;id\r\n", '"http://a/;x";"two\r\nlines"\r\n', "http://b/;2\r\n"),
        ("URL\n\n", "id\t url \n", "1\t http://a/,x\n", "2\thttp://b/\n"),
        ("sep=,\n", '"id","url"\n', '"say ""a""", "http://a/"\n', "#2,http://b/\n"),
        ("", "url\n", "http://a/x,y\n", "http://b/\n"),
        ("", "", '{"id": 1, "url": "http:\\/\\/a/"}\n', '{"url": "http://b/"}\n'),
        ("", "", 'a)/ 2026 {"url": "http://a/"}\n', 'b)/ 2026 {"url": "http://b/"}\n'),
    ],
)
def test_columns(run, write, title, header, kept, dropped):
    name = write("links", title + header + kept + "\n" + dropped)
    result = run("filter", "-e", "*//a/*", name, name, "--column", "url", "--rejected", "rest")
    assert (result.exit_code, result.stdout_bytes.decode()) == (0, header + kept * 2)
    assert Path("rest").read_bytes().decode() == header + dropped * 2


def test_fields(run):
    log = "2026  200   512 http://a/ L\n2026 200 512 http://b/ L\nshort\n"
    result = run("filter", "-e", "*//a/*", "--field", 4, input=log)
    assert (result.exit_code, result.stdout) == (2, "2026  200   512 http://a/ L\n")
    assert result.stderr == "<stdin>:3: error: the line has no field 4\n"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("id,link\n1,a\n", "the columns are: id, link"),
        ("url,url\na,b\n", "several columns"),
        ("url,id\nhttp://a/x,y,1\n", ":2: error: more cells than the header"),
        ('url,id\n"http://a/,1\nb,2\n', ":2:1: the row's quotes are broken"),
        ('{"link": "a"}\n', "the columns are: link"),
        ('{"url": "a"}\n{"url"\n', ":2: error: the line holds no valid JSON"),
        ("url\na\n".encode("utf-16"), "not UTF-8"),
        (gzip.compress(b"url\na\n", mtime=0), "must end in .gz"),
    ],
)
def test_what_is_ambiguous_is_named(run, content, words):
    result = run("filter", "-e", "*", "--column", "url", input=content)
    assert result.exit_code == 2
    assert words in result.stderr


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_line_past_the_limit_is_reported_and_the_run_goes_on(run, ending, monkeypatch):
    monkeypatch.setattr("wildfilter.urllists.blocks.MAX_LINE_BYTES", 2**20)
    lines = ["a", "b" * 2**20, "c" * (2**20 + 1), "d", "e" * 2**22, "f", ""]
    result = run("filter", "-e", "*", "--input", "list", input=ending.join(lines).encode())
    assert result.stdout_bytes.decode() == ending.join(["a", lines[1], "d", "f", ""])
    assert [line.split(": ")[0] for line in result.stderr.splitlines() if "error" in line] == [
        "<stdin>:3",
        "<stdin>:5",
    ]
    assert result.exit_code == 2


def test_a_timeout_is_reported_and_the_run_goes_on(run):
    result = run("filter", "-e", 're:"^(a|aa)+$"', "--input", "list", input="a" * 80 + "!\naa\n")
    assert (result.exit_code, result.stdout) == (2, "aa\n")
    assert result.stderr.startswith("<stdin>:1: error: <expression>:1:1")


def test_jobs_give_the_same_bytes(run, write):
    name = write("urls.txt", "".join(f"http://example.com/{number}\n" for number in range(90_000)))
    alone = run("filter", "-e", "*7*", name, "--sign").stdout_bytes
    assert alone.count(b"\n") == 90_000
    assert run("filter", "-e", "*7*", name, "--sign", "--jobs", 2).stdout_bytes == alone


def test_a_failed_run_leaves_the_rejected_file_as_it_was(run, write):
    names = write("good.txt", "b\n"), write("bad.gz", "not gzip")
    assert run("filter", "-e", "a", *names, "--rejected", write("rest", "old")).exit_code == 2
    assert {path.name for path in Path().iterdir()} == {*names, "rest"}
    assert Path("rest").read_text() == "old"


def test_many_blank_lines_above_a_header(run):
    result = run(
        "filter", "-e", "a", "--column", "url", "--input", "list", input="\n" * 40 + "url\na\nb\n"
    )
    assert result.stdout == "url\na\n"


@pytest.mark.parametrize(
    "table",
    [
        ",url,type\n0,https://a.com/1,page\n1,https://a.com/2,URL\n2,https://a.com/3,page\n",
        "url,,\nhttps://a.com/1,url,x\n",
        '"first\nname",url\n1,https://a.com/\n',
        'url;"a\r\nb;url;c"\r\nhttps://a.com/;1\r\n',
    ],
)
def test_the_header_is_found_and_kept_whole(run, table):
    result = run("filter", "-e", "site:a.com", "--column", "url", input=table)
    assert (result.exit_code, result.stdout_bytes.decode(), result.stderr) == (0, table, "")


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ("1,https://a.com/\nid,url\n", ":1: error: this row stands above the header"),
        ("url,id\n#https://a.com/,1\n", ":2: warning: skipped: it starts with #"),
        ('url,t\n"http://a/\nx",y\n', ":2: error: the URL runs over several lines"),
    ],
)
def test_a_row_without_a_verdict_is_reported(run, table, words):
    assert words in run("filter", "-e", "*", "--column", "url", input=table).stderr


def test_two_separators_cannot_share_an_output(run, write):
    names = write("a.csv", "id,url\n1,http://a/\n"), write("b.csv", "id;url\n2;http://b/\n")
    result = run("filter", "-e", "*", *names, "--column", "url")
    assert (result.exit_code, result.stdout) == (2, "id,url\n1,http://a/\n")
    assert "b.csv is separated by ';'" in result.stderr
    assert run("filter", "-e", "*", *names, "--column", "url", "-c").stdout == "2\n"


def test_a_closed_output_still_completes_the_rejected_file(write):
    name = write("urls.txt", "http://a/\nhttp://b/\n" * 50_000)
    arguments = ["filter", "-e", "*//a/*", name, "--rejected", write("rest", "old")]
    command = [sys.executable, "-m", "wildfilter", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert process.returncode == 0
    assert Path("rest").read_text() == "http://b/\n" * 50_000


def test_rejected_lines_cannot_go_to_standard_output(run, tmp_path):
    result = run("filter", "-e", "a", "--rejected", "-", input="a\nb\n")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "-v prints the rejected lines" in result.stderr
    assert list(tmp_path.iterdir()) == []


def test_a_misspelt_property_is_warned_of(run, write):
    write("conf/regex-urlfilter.txt", "+.")
    result = run("filter", "conf", "-D", "urlfilter.regex.fle=x", input="http://a.com/\n")
    assert result.stdout == "http://a.com/\n"
    assert "write urlfilter.regex.file" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["a.cdxj", "u.txt", "-o", "out"], "cannot share an output"),
        (["u.txt", "-o", "out.parquet"], "out.parquet would hold text"),
        (["u.txt", "--sign", "-o", "out.parquet"], "out.parquet would hold text"),
        (["a.csv", "-o", "out.jsonl"], "out.jsonl would hold text of the kind table"),
        (["a.csv", "-c", "--rejected", "out.JSON.gz"], "would hold text of the kind table"),
        (["a.csv", "-o", "out.tsv"], "out.tsv would hold a table separated by ','"),
        (["a.cdxj", "-o", "out.csv"], "out.csv would hold text of the kind cdxj"),
        (["u.txt", "-o", "out.xml"], "out.xml would hold text of the kind list"),
        (["a.csv", "b.csv", "--column", "url", "-o", "out"], "b.csv has other columns"),
    ],
)
def test_an_output_that_would_be_misread_is_refused(run, write, arguments, words):
    write("a.cdxj", 'a)/ 1 {"url": "http://a/"}\n')
    write("u.txt", "http://a/\n")
    write("a.csv", "id,url\n1,http://a/\n")
    write("b.csv", "url,id\nhttp://a/,1\n")
    result = run("filter", "-e", "*", *arguments)
    assert (result.exit_code, list(Path().glob("*out*"))) == (2, [])
    assert words in result.stderr


def test_json_lines_from_two_files_get_one_header(run, write):
    text = '{"format": "json-pages-1.0", "id": "%s"}\n{"url": "http://a/"}\n'
    names = write("a.jsonl", text % "a"), write("b.jsonl", text % "b")
    assert run("filter", "-e", "*", *names, "--column", "url").stdout.count("format") == 1


def test_kinds_that_content_tells_cannot_share_an_output(run, write):
    names = write("a", "http://a/\n"), write("b", '{"url": "http://a/"}\n')
    result = run("filter", "-e", "*", *names)
    assert (result.exit_code, result.stdout) == (2, "http://a/\n")
    assert "a is list and b is jsonl" in result.stderr
