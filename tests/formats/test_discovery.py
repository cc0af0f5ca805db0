import re
from pathlib import Path

import yaml

from tests.support.data import ROOT
from wildfilter.formats.discovery import filters_below
from wildfilter.formats.registry import FOLDER, FORMATS


def test_a_search_finds_filters_and_passes_over_other_files(run, write):
    found = [".wgetrc", "a/scope.wf", "crawl/conf", "regex-urlfilter.txt", "wildfilter.toml"]
    write(".wgetrc", "reject = gif\n")
    write("a/scope.wf", "*?*")
    write("crawl/conf/nutch-site.xml", "<configuration/>")
    write("crawl/conf/regex-urlfilter.txt", "+.")
    write("regex-urlfilter.txt", "+.")
    write("wildfilter.toml", "[tasks.docs]\n")
    for other in ("pyproject.toml", "urls.txt", ".git/old.wf", "node_modules/a/robots.txt"):
        write(other, "[project]\n")
    assert filters_below(Path()) == list(map(Path, found))
    assert "a/scope.wf:1:1: error" in run("lint", ".").stdout


def test_a_folder_of_rule_files_alone_is_a_conf_folder(write):
    write("conf/regex-urlfilter.txt", "+.")
    assert filters_below(Path("conf")) == [Path("conf")]


def test_a_folder_with_no_filter_does_not_pass(run, write):
    write("empty/notes.txt", "")
    assert run("lint", "empty").exit_code == 2


def test_the_hook_takes_every_name_that_tells_a_format():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    own = [each for each in FORMATS.values() if each.read and not each.shares_names]
    names = [name.replace("*", "a") for each in own for name in each.file_names if name != FOLDER]
    assert [name for name in names if not re.search(hook["files"], f"in/{name}")] == []
    assert not re.search(hook["files"], "pyproject.toml")
