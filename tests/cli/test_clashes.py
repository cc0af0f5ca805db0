"""No command writes over a file that it reads, or writes two outputs to one file."""

import os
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
}
URLS = "lists/urls.txt"
#: Command lines that end in an option for an output file, each with the files that it reads.
WRITERS = {
    "convert scope.wf --to nutch-regex -o": ["scope.wf", "hosts.txt"],
    "convert scope.wf --to wildfilter -o": ["hosts.txt"],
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
        return capsys.readouterr().err

    return run_line


@pytest.mark.parametrize(("line", "name"), pairs(WRITERS))
def test_an_output_is_no_input(run, line, name):
    result = run(*line.split(), name)
    assert (result.exit_code, "an input would be lost" in result.stderr) == (2, True)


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
        ("survey -o", URLS),
        ("explain scope.wf - --html", URLS),
    ],
)
def test_standard_input_is_no_output(run_redirected, line, name):
    assert "the same file as standard input" in run_redirected(f"{line} {name}", "stdin", name)


@pytest.mark.parametrize(("output", "status"), [("hosts.txt", 2), ("out.txt", 0)])
def test_a_filter_on_standard_input_is_no_output(output, status):
    line = f"-m wildfilter convert - --from nutch-domain --to nutch-regex -o {output}"
    with open("hosts.txt") as file:
        result = subprocess.run([sys.executable, *line.split()], stdin=file, capture_output=True)
    assert (result.returncode, b"same file as standard input" in result.stderr) == (
        status,
        bool(status),
    )


@pytest.mark.parametrize("line", WRITERS)
def test_standard_output_is_no_other_output(run_redirected, line):
    assert "one output would replace" in run_redirected(f"{line} out.txt", "stdout", "out.txt")
