import json

import pytest

import wildfilter

A, B = "https://a.com/?q=a\\b", "https://b.org/"


def entry(context, message, **details):
    fields = {"timestamp": "2026-01-05T10:00:00.000Z", "logLevel": "info", "context": context}
    return json.dumps(fields | {"message": message, "details": details}, separators=",:") + "\n"


def started(url):
    return entry("worker", "Starting page", workerid=0, page=url)


LOG = (
    entry("general", "Seeds", seeds=[{"url": "https://seed.example/"}])
    + started(A)
    + entry("recorder", "Request failed", url="https://c.com/a.js", page=A)
    + entry("pageStatus", "Page Finished", loadState=4, page=A)
    + started(B)
    + entry("pageStatus", "Page Load Failed: will retry", page=B)
    + started(B)
)


@pytest.mark.parametrize("name", ["crawl-20260105.log", "crawl.log", "log.jsonl"])
@pytest.mark.parametrize(
    "text",
    [LOG, "\ufeff" + LOG.replace("\n", "\r\n"), "".join(f"c-1 | {x}\n" for x in LOG.splitlines())],
    ids=["plain", "from Windows", "from Docker"],
)
def test_each_page_is_read_once(write, name, text):
    assert list(wildfilter.read_urls(write(name, text))) == [A, B]


@pytest.mark.parametrize("jobs", [1, 2])
def test_filter_writes_the_entries_of_the_pages(run, write, jobs):
    result = run("filter", "-e", "site:b.org", write("f", LOG), "--jobs", jobs)
    assert (result.stdout, result.stderr) == (started(B), "note: f is read as browsertrix-log\n")


def test_an_entry_that_is_cut_off_is_a_bad_line(run, write):
    result = run("filter", "-e", "*", write("f", LOG + started(A)[:-9]))
    assert result.exit_code == 2
    assert "f:8: error: this entry is cut off" in result.stderr


def test_another_kind_of_file_is_an_error(run):
    assert run("filter", "-e", "*", "--input", "browsertrix-log", input=B).exit_code == 2
