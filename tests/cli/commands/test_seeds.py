import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

SCOPE = ("-e", "not *.gif")
STORED = b"# ours\r\nhttp://A.com\tk=1\tj=1\r\n\r\nhttp://old.com/a.gif"


def test_seeds_are_normalised_then_filtered_then_made_unique(run, write):
    write("urls/a.txt", "\ufeff# c\r\nHTTP://A.com:80\tk=v\r\nhttp://a.com/x.gif#y\rexample.com\n")
    write("urls/b.gz", gzip.compress(b"http://a.com/\tk=w\nhttp://b.com/?sid=1\n\thttp://c.com/\n"))
    write("urls/inner/c.txt", "http://skipped.com/")
    result = run("seeds", *SCOPE, "urls")
    assert (result.exit_code, result.stdout) == (1, "http://a.com/\tk=v\nhttp://b.com/\n")
    for group in ("*.gif\n  urls/a.txt:3:", "no scheme\n  urls/a.txt:4:", "tab\n  urls/b.gz:3:"):
        assert group in result.stderr


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        (["--no-filter"], "http://a.com/x.gif\n"),
        (["-noFilter"], "http://a.com/x.gif\n"),
        (["-NONORMALIZE"], "http://A.com/x.gif#y\n"),
    ],
)
def test_steps_can_be_skipped(run, flags, kept):
    result = run("seeds", *SCOPE, "-", *flags, input="http://A.com/x.gif#y")
    assert (result.exit_code, result.stdout) == (0, kept)


@pytest.mark.parametrize(
    ("rest", "warning"),
    [
        ("\tnutch.score=high", "not a valid number"),
        ("\tnutch.fetchInterval=1.5", "not a valid number"),
        ("\tnutch.fetchInterval.fixed=9999999999", "not a valid number"),
        (" \t nutch.score=1 \t nutch.fetchInterval=5", "part of the key"),
        (" nutch.score=1", "part of the URL"),
    ],
)
def test_warnings_keep_the_seed(run, rest, warning):
    result = run("seeds", *SCOPE, "-", input=f"http://a.com/{rest}")
    assert result.exit_code == 0
    assert warning in result.stderr


def test_a_hidden_file_fails_the_job(run, write):
    write("urls/_SUCCESS", "")
    assert run("seeds", *SCOPE, "urls").exit_code == 2


@pytest.mark.parametrize(
    ("flags", "entry", "old"),
    [
        ([], "http://A.com\tk=1\tj=1", True),
        (["--update"], "http://A.com\tk=2\tj=1\tn=3", True),
        (["-update", "-overwrite"], "http://a.com/\tk=2\tn=3", True),
        (["-filterNormalizeAll"], "http://a.com/\tk=1\tj=1", False),
    ],
)
def test_merging(run, write, flags, entry, old):
    seeds = "http://a.com/\tk=2\tn=3\nhttp://new.com\n"
    result = run("seeds", *SCOPE, "-", "--into", write("list", STORED), *flags, input=seeds)
    lines = ["# ours", entry, "", *["http://old.com/a.gif"] * old, "http://new.com/", ""]
    assert Path("list").read_bytes().decode() == "\r\n".join(lines)
    assert ("list:4: http://old.com/a.gif" in result.stderr) != old


@pytest.mark.parametrize(
    "accident",
    [
        "os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)",
        # A shell starts a background job with SIGINT ignored, and its children inherit that.
        "signal.signal(signal.SIGINT, signal.default_int_handler); "
        "os.fsync = lambda _: signal.raise_signal(signal.SIGINT)",
        "resource.setrlimit(resource.RLIMIT_FSIZE, (30, 30))",
    ],
    ids=["killed", "interrupted", "disk full"],
)
def test_a_broken_merge_leaves_the_list_whole(write, accident):
    program = f"import os, resource, signal, wildfilter.cli; {accident}; wildfilter.cli.main()"
    arguments = ["seeds", *SCOPE, write("new", "http://b.com/"), "--into", write("list", STORED)]
    result = subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True)
    assert result.returncode in (-9, 130, 2)
    assert b"Traceback" not in result.stderr
    assert Path("list").read_bytes() == STORED
    assert result.returncode == -9 or len(list(Path().iterdir())) == 2


def test_explain_shows_the_url_before_and_after(run):
    result = run("explain", *SCOPE, "--normalize", "--json", "http://A.com/x.gif#y", "a.com")
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["original_url"], first["url"]) == ("http://A.com/x.gif#y", "http://a.com/x.gif")
    assert not first["accepted"]
    assert "no scheme" in second["reason"]


def test_updates_at_the_same_time_lose_no_seed(write):
    slow = "import os, time, wildfilter.cli; os.fsync = lambda _: time.sleep(0.5)"
    command = [sys.executable, "-c", f"{slow}; wildfilter.cli.main()", "seeds", *SCOPE]
    urls = {name: f"http://{name}.com/" for name in "abc"}
    runs = [subprocess.Popen([*command, write(n, u), "--into", "list"]) for n, u in urls.items()]
    assert [each.wait() for each in runs] == [0, 0, 0]
    assert sorted(Path("list").read_text().split()) == [*urls.values()]
    assert {path.name for path in Path().iterdir()} == {*urls, "list"}


@pytest.mark.parametrize(
    ("stored", "flag"),
    [
        (b"http://a.com/\nhttp://a.com/caf\xe9\nhttp://a.com/caf\xe8\n", "--filter-normalize-all"),
        (b"http://a.com/\ttag=a\ttag=b\n", "--update"),
        (b"\xef\xbb\xbfhttp://a.com/\n", "--update"),
    ],
)
def test_what_is_not_changed_keeps_its_bytes(run, write, stored, flag):
    seeds = "http://a.com/\nhttp://b.com/\n"
    result = run("seeds", *SCOPE, "-", "--into", write("list", stored), flag, input=seeds)
    assert "1 added, 0 changed" in result.stderr
    assert Path("list").read_bytes() == stored + b"http://b.com/\n"


def test_each_change_is_listed(run, write):
    name = write("list", "http://A.com\nhttp://b.com/\ttag=a\ttag=b\n")
    flags = "--update", "--filter-normalize-all"
    result = run("seeds", *SCOPE, "-", "--into", name, *flags, input="http://b.com/\ttag=c")
    assert Path(name).read_text() == "http://a.com/\nhttp://b.com/\ttag=a\ttag=c\n"
    for words in ("list:1: http://A.com is now http://a.com/", "list:2: ", "0 added, 2 changed"):
        assert words in result.stderr


def test_json_accounts_for_every_seed(run):
    seeds = "http://A.com\tk=v\nhttp://a.com/x.gif\nhttp://a.com/\n"
    result = run("seeds", *SCOPE, "-", "--json", "--into", "list", input=seeds)
    report = json.loads(result.stdout)
    assert [(each["url"], each["metadata"]) for each in report["kept"]] == [
        ("http://a.com/", "k=v")
    ]
    assert [(each["line"], each["reason"]) for each in report["dropped"]] == [(2, "*.gif")]
    assert (report["duplicates"][0]["line"], report["into"]["added"], result.exit_code) == (3, 1, 1)


@pytest.mark.parametrize(
    ("name", "text", "kept"),
    [
        ("export", '{"url": "http://a.com/"}\n{"url": "http://b.com/"}\n', "http://a.com/\n"),
        ("crawl.log", "http://a.com/\tk=v\nhttp://b.com/\n", "http://a.com/\tk=v\n"),
    ],
)
def test_the_content_tells_the_kind_of_list(run, write, name, text, kept):
    result = run("seeds", *SCOPE, write(name, text))
    assert (result.exit_code, result.stdout) == (0, f"{kept}http://b.com/\n")


def test_a_seed_after_other_words_is_dropped_as_the_injector_drops_it(run):
    result = run("seeds", *SCOPE, "-", input="see http://a.com/\nand http://b.com/\n")
    assert (result.exit_code, result.stdout) == (1, "")
