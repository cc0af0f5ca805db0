import sys
import threading

import pytest

from wildfilter.cli.inputs import read_batches
from wildfilter.urllists.layout import Layout


def test_a_terminal_gets_a_bar_and_no_thread_for_jobs_to_fork(write, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("wildfilter.cli.output._SECONDS_BEFORE_A_BAR", 0)
    threads = threading.active_count()
    for _ in read_batches([write("urls.txt", "https://example.com/\n")], Layout()):
        assert threading.active_count() == threads
    assert "100%" in capsys.readouterr().err


BLOCK = ("-e", "not site:example.com")
LOG = "2026-01-01T10:00:00.000Z   200  512 https://example.com/ L"


@pytest.mark.parametrize(
    "line",
    [
        *("example.com", "example.com:8080/x", "localhost:8080", '"https://example.com/"'),
        *("https://example.com # home", "https://b.com,200", "https://b.com;x", "https://"),
        *("https://b.com/a 200 text/html", "https://b.com/,https://c.com/", "https:/b.com/"),
        *("URL:https://b.com/", "Location:https://b.com/", "1,https://example.com/", LOG),
        *("-^https?://example", "site:example.com", "User-agent: *"),
    ],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_line_that_is_not_a_url_gets_no_verdict(run, line, ending):
    text = ending.join(["https://a.com/", line])
    result = run("filter", "-e", "*", "--sign", input=text)
    assert (result.exit_code, result.stdout.split()) == (2, ["+https://a.com/"])
    error, fix = result.stderr.splitlines()
    assert error == f"<stdin>:2: error: not a URL: {line}"
    assert "--input list" in fix
    result = run("filter", "-e", "*", "-c", "--input", "list", input=text)
    assert (result.exit_code, result.stdout, result.stderr) == (0, "2\n", "")


@pytest.mark.parametrize(
    "host",
    [
        *("bad\u3002com", "\uff42\uff41\uff44.com", "bad%2Ecom", "%62ad.com", "bad\uff0ecom"),
        *("b\u00adad.com", "bad.com\u200b", "bad\ufe0f.com", "\\bad.com", "u@bad%2ecom:80"),
        *("bad.com&x=1", "bad.com(200)", "bad.com\u4e0a\u7684"),
    ],
)
@pytest.mark.parametrize("form", ["{}", "url\n{}", "got url={}", '{{"url": "{}"}}'])
def test_a_disguised_host_does_not_pass_a_block_list(run, host, form):
    url = f"https://{host}/"
    text = form.format(url.replace("\\", "\\\\") if "{{" in form else url)
    result = run("filter", "-e", "not site:bad.com", input=f"{text}\n")
    assert (result.exit_code, "https" in result.stdout) == (2, False)
    assert "fix: write the host plainly" in result.stderr


@pytest.mark.parametrize("rest", ["bad.com../", "bad.com..:80/", "u@bad.com...?a", "bad..com/"])
@pytest.mark.parametrize("form", ["{}", "url\n{}", "got url={}", '{{"url": "{}"}}'])
def test_a_host_with_an_empty_label_does_not_pass_a_block_list(run, rest, form):
    text = form.format(f"https://{rest}")
    result = run("filter", "-e", "not site:bad.com", input=f"{text}\n")
    assert (result.exit_code, "https" in result.stdout) == (2, False)
    assert "remove the extra dot" in result.stderr
    assert "extra dot" in run("explain", "-e", "not site:bad.com", f"https://{rest}").stdout


@pytest.mark.parametrize("after", ["_", "__.", "-", "--and", "...and"])
def test_prose_after_a_host_does_not_change_it(run, after):
    result = run("filter", "-e", "not site:bad.com", "--sign", input=f"see https://bad.com{after}")
    assert (result.exit_code, result.stdout) == (0, "-https://bad.com\n")


@pytest.mark.parametrize("rest", ["www.a--b.com", "a.xn--p1ai", "a.my-host", "a.com/b.c--d_"])
def test_dashes_of_a_url_in_text_stay(run, rest):
    result = run("filter", "-e", "*", "--sign", input=f"see https://{rest} now")
    assert result.stdout == f"+https://{rest}\n"


def test_real_hosts_are_quiet(run):
    hosts = ["bücher.example", "例え.テスト", "हिन्दी.भारत", "a_b.com.", "u:p%40@[::1]:80", "☃.net"]
    lines = "".join(f"https://{host}/%2E\u3002\n" for host in hosts)
    result = run("filter", *BLOCK, input=lines)
    assert (result.stdout, result.stderr) == (lines, "")


def test_a_url_may_hold_separators_after_its_host(run):
    tails = ["/a,b;c=1", "/annual report 2019.pdf", "?a=1,https://c.com", "\t200 OK"]
    lines = "".join(f"https://b.com{tail}\n" for tail in tails)
    assert run("filter", "-e", "*", input=lines).stdout == lines


def test_real_schemes_are_quiet(run):
    urls = "mailto:a@b.c dns:a.com file:/x HTTP://A.COM tel:911 urn:isbn:1 s3://b/k data:,x"
    assert run("filter", *BLOCK, input=urls.replace(" ", "\n# note\n\n")).stderr == ""


@pytest.mark.parametrize(
    "arguments",
    [
        ["filter", *BLOCK, "u"],
        ["filter", *BLOCK, "u.csv"],
        ["survey", "u"],
        ["filter", *BLOCK, "u", "--field", 1],
        ["filter", *BLOCK, "table", "--column", "url"],
        ["stats", *BLOCK, "u"],
        ["diff", *BLOCK, *BLOCK, "--urls", "u"],
        ["test", *BLOCK, "signed"],
        ["explain", *BLOCK, "-"],
    ],
)
def test_every_command_reports_bad_lines(run, write, arguments):
    hosts = "example.com\nb.com\n"
    table = f"url\n{hosts}"
    files = {"u": hosts, "u.csv": table, "table": table, "signed": "+example.com\n+b.com"}
    for name, content in files.items():
        write(name, content)
    result = run(*arguments, input=hosts)
    assert (result.exit_code, result.stderr.count("error: not a URL")) == (2, 2)
    assert result.stderr.count("fix: add a scheme") == 1


def test_a_flood_is_summarised_across_files_and_jobs(run, write):
    name = write("hosts", "example.com\n" * 30_000)
    lines = run("filter", *BLOCK, name, name, "-c", "--jobs", 2).stderr.splitlines()
    assert (len(lines), lines[-1]) == (12, "60,000 bad lines in all; the first 10 are shown")
