"""The examples in the README and the manual, run page by page in a new folder.

A block with `title="NAME"` is saved as that file. `console` blocks are shell sessions, and `pycon`
blocks are doctests. Output must be shown in full. A command must succeed, unless it ends in a
comment such as `# exits 1`. As in a clone, the folder has `docs/example`.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sysconfig

import pytest
from click.testing import CliRunner

from tests.support.data import ROOT
from wildfilter.cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
COMMAND = re.compile(
    r"^\$ ((?:.*\\\n)*.*?)(?: +# exits (\d)\b.*)?\n((?:(?!\$ ).*\n)*)", re.MULTILINE
)
DATA_FRAMES = re.compile(r"^(?:>>> )?import (pandas|polars)\b", re.MULTILINE)
#: A call, perhaps with a pipe into it, in which a shell would only remove single quotes.
PLAIN_CALL = re.compile(
    r"(?:(?P<feeder>(?:echo|printf) [^|;]*) \| )?wildfilter(?P<words>(?:[\w ./:=,@-]|'[^']*')*)"
)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def in_shell(command):
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    environment = {**os.environ, "PATH": path, "PYTHONUNBUFFERED": "1"}
    environment.pop("PYTEST_ADDOPTS", None)  # one example runs pytest, as a reader would
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, shell=True, env=environment, encoding="utf-8", **streams)


def output_and_status(command):
    """Run a command. A plain call runs in this process, which saves starting Python."""
    if command.startswith("cd "):
        os.chdir(command.removeprefix("cd "))
        return "", 0
    if call := PLAIN_CALL.fullmatch(command):
        fed = call["feeder"] and in_shell(call["feeder"]).stdout
        result = CliRunner().invoke(
            main, shlex.split(call["words"]), fed, catch_exceptions=False, prog_name="wildfilter"
        )
        return result.output, result.exit_code
    result = in_shell(command)
    return result.stdout, result.returncode


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_examples(page, write):
    for library in DATA_FRAMES.findall(page.read_text("utf-8")):
        pytest.importorskip("pyarrow", reason="needs the extra 'columns'")
        pytest.importorskip(library, reason=f"needs {library}")
    shutil.copytree(ROOT / "docs/example", "docs/example")
    names, wrong_statuses = {}, []
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        if title:
            write(title, text)
        elif language == "console":
            for command, expected_status, expected in COMMAND.findall(text):
                printed, status = output_and_status(command)
                assert printed == expected, command
                if status != int(expected_status or 0):
                    wrong_statuses.append(f"$ {command}  # exits {status}")
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
            names = test.globs
    assert not wrong_statuses, "\n".join([f"{page.name} should say:", *wrong_statuses])


def prose_of(page):
    return BLOCK.sub("", page.read_text("utf-8"))


def anchors_of(page):
    """Return the anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    return re.findall(r"\]\((?!https?:)([^)]+)", re.sub("`[^`]*`", "", prose_of(page)))


def leads_somewhere(link, page):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    assert [link for link in links_of(page) if not leads_somewhere(link, page)] == []


def test_the_readme_links_to_every_page():
    readme, *others = PAGES
    assert {name_of(page) for page in others} - set(links_of(readme)) == set()
