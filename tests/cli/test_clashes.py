"""No command writes over a file that it reads, or writes two outputs to one file."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from wildfilter.cli import main

FILES = {
    "scope.wf": "not site:@hosts.txt\n",
    "hosts.txt": "b.org\n",
    "lists/urls.txt": "http://a.org/\nhttp://b.org/\n",
    "signed.txt": "+http://a.org/\n-http://b.org/\n",
    "conf/regex-urlfilter.txt": "+.\n",
    "conf/regex-normalize.xml": "<regex-normalize/>\n",
    "project.toml": '[filters.image]\nfile = "images.wf"\n',
    "images.wf": "*.gif\n",
}
URLS = "lists/urls.txt"
#: Command lines that end in an option for an output file, each with the files that it reads.
WRITERS = {
    "convert scope.wf --to nutch-regex -o": ["scope.wf", "hosts.txt"],
    "convert scope.wf --to wildfilter -o": ["hosts.txt"],
    "convert conf --to wildfilter -o": ["conf/regex-urlfilter.txt"],
    "explain conf --normalize http://a.org/ --html": ["conf/regex-normalize.xml"],
    "explain project.toml http://a.org/ --html": ["images.wf"],
    "explain scope.wf http://a.org/ --html": ["scope.wf", "hosts.txt"],
    "filter scope.wf lists -o": ["scope.wf", "hosts.txt", URLS],
    "filter scope.wf lists --rejected": ["scope.wf", "hosts.txt", URLS],
    "seeds scope.wf lists --into": ["scope.wf", "hosts.txt"],
    "survey lists --filter scope.wf -o": ["scope.wf", "hosts.txt", URLS],
    "survey lists -o": [URLS],
    "tidy scope.wf --urls lists -o": ["hosts.txt", URLS],
}
#: Command lines that print, each with the files that it reads.
PRINTERS = {
    "add scope.wf --block site:c.org --diff --urls lists": ["scope.wf", "hosts.txt", URLS],
    "add -e *.html --block site:@hosts.txt --diff": ["hosts.txt"],
    "add -e *.html --require scope.wf --diff": ["scope.wf", "hosts.txt"],
    "convert scope.wf --to wildfilter": ["scope.wf", "hosts.txt"],
    "diff scope.wf images.wf --urls lists": ["images.wf", URLS],
    "diff scope.wf -e * --urls lists": ["scope.wf", "hosts.txt", URLS],
    "explain scope.wf http://a.org/": ["scope.wf", "hosts.txt"],
    "filter scope.wf lists": ["scope.wf", "hosts.txt", URLS],
    "learn signed.txt": ["signed.txt"],
    "lint scope.wf": ["scope.wf", "hosts.txt"],
    "seeds scope.wf lists": ["scope.wf", "hosts.txt", URLS],
    "stats scope.wf lists": ["scope.wf", "hosts.txt", URLS],
    "survey lists": [URLS],
    "test scope.wf signed.txt": ["scope.wf", "hosts.txt", "signed.txt"],
    "tidy scope.wf --urls lists": ["scope.wf", "hosts.txt", URLS],
}


def pairs(table):
    return [(line, name) for line, names in table.items() for name in names]


@pytest.fixture(autouse=True)
def _unchanged_files(write):
    for name, text in FILES.items():
        write(name, text)
    yield
    assert {name: Path(name).read_text() for name in FILES} == FILES


@pytest.fixture
def run_redirected(capsys, monkeypatch):
    """Runs a command line with one standard stream on a real file, and gives its messages."""

    def run_line(line, stream, name):
        with open(name, "r" if stream == "stdin" else "a") as file, monkeypatch.context() as patch:
            patch.setattr(sys, stream, file)
            with pytest.raises(SystemExit, match="2"):
                main(line.split())
        printed, messages = capsys.readouterr()
        assert (printed, "write to another file" in messages) == ("", True)
        return messages

    return run_line


def in_shell(line):
    command = f"{shlex.quote(sys.executable)} -m wildfilter {line}"
    return subprocess.run(command, shell=True, capture_output=True, text=True)


@pytest.mark.parametrize(("line", "name"), pairs(WRITERS))
def test_an_output_is_no_input(run, line, name):
    result = run(*line.split(), name)
    assert (result.exit_code, "an input would be lost" in result.stderr) == (2, True)
    assert (result.stdout, "write to another file" in result.stderr) == ("", True)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_is_the_same_file(run, link):
    link(URLS, "other.txt")
    result = run("filter", "scope.wf", URLS, "-o", "other.txt")
    assert f"other.txt is the same file as {URLS}" in result.stderr


@pytest.mark.parametrize(("line", "name"), pairs(PRINTERS))
def test_standard_output_is_no_input(run_redirected, line, name):
    assert f"standard output is the same file as {name}" in run_redirected(line, "stdout", name)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("filter scope.wf -o", URLS),
        ("filter scope.wf --rejected", URLS),
        ("survey -o", URLS),
        ("explain scope.wf - --html", URLS),
    ],
)
def test_standard_input_is_no_output(run_redirected, line, name):
    assert "the same file as standard input" in run_redirected(f"{line} {name}", "stdin", name)


@pytest.mark.parametrize("line", WRITERS)
def test_standard_output_is_no_other_output(run_redirected, line):
    assert "one output would replace" in run_redirected(f"{line} out.txt", "stdout", "out.txt")


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("convert - --from nutch-domain --to regex -o hosts.txt < hosts.txt", "standard input"),
        (f"filter scope.wf < {URLS} >> link.txt", "standard input"),
        (f"filter scope.wf {URLS} --rejected /dev/stdout >> {URLS}", URLS),
    ],
)
def test_a_clash_that_the_shell_sets_up(line, name):
    os.symlink(URLS, "link.txt")
    result = in_shell(line)
    assert (result.returncode, result.stdout) == (2, "")
    assert f"the same file as {name}" in result.stderr


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("filter scope.wf lists --rejected /dev/stdout > out.txt", FILES[URLS]),
        ("filter scope.wf lists --rejected /dev/null > out.txt 2>&1", "http://a.org/\n"),
        ("convert - --from wildfilter --to wildfilter -o out.txt < images.wf", "*.gif\n"),
    ],
)
def test_streams_that_lose_nothing_are_allowed(line, text):
    assert (in_shell(line).returncode, Path("out.txt").read_text()) == (0, text)


@pytest.mark.parametrize(
    "line", [f"seeds -e * {URLS} --into {URLS}", "convert images.wf --to wildfilter -o ./images.wf"]
)
def test_a_file_may_be_updated_from_itself(run, line):
    assert run(*line.split()).exit_code == 0
