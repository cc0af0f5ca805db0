import re
from pathlib import Path

import pytest
import yaml

import wildfilter
from tests.support.data import ROOT
from wildfilter.formats.discovery import filters_below, told_format
from wildfilter.formats.format import FOLDER
from wildfilter.formats.registry import FORMATS

CRAWL = "seeds:\n  - https://a.com/docs/\nexclude: /old/\n"
NOTE = "note: crawl.yaml is read as browsertrix, by its content\n"
IGNORE_SET = '{"name": "a", "type": "ignore_patterns", "patterns": ["/old/"]}'
CONFIGURATIONS = {
    "browsertrix-crawl-config.yaml": "browsertrix",
    "crawler-beans.cxml": "heritrix",
    "doit.log": "httrack-project",
    "urlfilters.json": "stormcrawler-json",
    "winprofile.ini": "httrack-project",
}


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


@pytest.mark.parametrize("names", [["."], ["--search", "get.sh", "wrap.sh", "own.py", "plain.py"]])
def test_a_crawl_that_cannot_be_read_is_noted_and_fails_no_search(run, write, names):
    write("get.sh", 'wget -qO- "$1" | grep -r x')
    write("wrap.sh", '#!/bin/sh\ncd out && nohup wget -r "$@"')
    write("own.py", "import scrapy\nclass A(scrapy.Spider):\n    allowed_domains = hosts()")
    write("plain.py", "print(1)")
    result = run("lint", *names)
    noted = re.findall(r"(\w+\.\w+):\d+:\d+: note: this file is not checked", result.stdout)
    assert (result.exit_code, sorted(noted)) == (0, ["own.py", "wrap.sh"])
    assert run("lint", *names, "--fail-on", "note").exit_code == 1
    assert run("lint", "wrap.sh").exit_code == 2


def test_a_search_passes_a_plain_download_and_fails_a_mistake(run, write):
    write("get.sh", "wget https://a.com/a.zip")
    write("crawl.sh", "time wget -r a.com\n -np")
    assert [run("lint", "--search", name).exit_code for name in ("get.sh", "crawl.sh")] == [0, 1]


@pytest.mark.parametrize(
    "text",
    [
        "nohup wget -r a.com >log &",
        f"zimit --description '{'long ' * 100}' --seeds http://a.com/",
        "```sh\n$ cd out\n$ time httrack a.com/\n```",
        "import scrapy\nclass A(scrapy.Spider):\n    allowed_domains = ['a.com']",
    ],
)
def test_a_pasted_program_is_told_on_standard_input(run, text):
    statuses = [run("explain", "-", f"http://{h}.com/", input=text).exit_code for h in "ab"]
    assert statuses == [0, 1]


def test_the_hook_takes_every_name_that_tells_a_format():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    own = [each for each in FORMATS.values() if each.read and each.name != "project"]
    names = [name.replace("*", "a") for each in own for name in each.file_names if name != FOLDER]
    assert [name for name in names if not re.search(hook["files"], f"in/{name}")] == []
    assert not re.search(hook["files"], "pyproject.toml")


def test_real_configurations_are_told_under_any_name_and_no_other_file_is(corpus, tmp_path):
    for file in (corpus / "samples").iterdir():
        (copy := tmp_path / "copy").write_bytes(file.read_bytes())
        told = [each and each.name for each in map(told_format, (file, copy))]
        assert told == [CONFIGURATIONS.get(file.name)] * 2, file.name


def test_content_tells_the_format_and_one_line_says_so(run, write):
    write("crawl.yaml", CRAWL)
    result = run("filter", "crawl.yaml", input="https://a.com/docs/a\nhttps://a.com/docs/old/\n")
    assert (result.stdout, result.stderr) == ("https://a.com/docs/a\n", NOTE)
    assert run("lint", ".").stderr.startswith(NOTE)
    assert NOTE not in run("lint", "crawl.yaml", "--from", "browsertrix").stderr
    assert run("explain", "-", "https://a.com/docs/a", input=CRAWL).exit_code == 0
    assert not wildfilter.load("crawl.yaml").matches("https://a.com/blog/")


def test_a_name_comes_before_the_content(write):
    assert told_format(Path(write("robots.txt", CRAWL))).name == "robots"


def test_each_side_of_a_diff_tells_its_own_format(run, write):
    write("crawl.yaml", CRAWL)
    write("ignores", "/old/\n")
    write("rules.txt", "/old/\n")
    write("other.yaml", "include: /docs/\n")
    for other in (["ignores"], ["rules.txt", "--from", "ignore-list"]):
        result = run("diff", "crawl.yaml", *other)
        assert (result.exit_code, result.stderr.startswith(NOTE)) == (1, True)
    assert "give --from browsertrix" in run("diff", "ignores", "other.yaml").stderr


def test_a_translation_does_not_replace_an_ignore_set(run, write):
    write("ignores", IGNORE_SET)
    assert run("convert", "-e", "not *.gif", "-o", "ignores").exit_code == 2
    assert Path("ignores").read_text() == IGNORE_SET


@pytest.mark.parametrize(
    ("arguments", "way_on"),
    [
        (["filter", "hosts"], "use -e 'not site:@hosts'"),
        (["filter", "rules.txt"], "it looks like nutch-regex: if so, give --from nutch-regex"),
        (["filter", "notes.txt"], "give one with --from (`wildfilter formats` lists them)"),
        (["convert", "-e", "*.gif", "--to", "crawlee"], "(did you mean javascript?)"),
        (["serve", "job"], "such as job/crawler-beans.cxml"),
    ],
)
def test_an_error_ends_with_the_way_on(run, write, arguments, way_on):
    if arguments[0] == "serve":
        pytest.importorskip("flask", reason="needs the extra 'web'")
    write("hosts", "127.0.0.1 localhost\n0.0.0.0 ads.example\n")
    write("rules.txt", "-\\.gif$\n+.")
    write("notes.txt", "Dear all,\nhello.")
    write("job/crawler-beans.cxml", "<beans/>")
    result = run(*arguments)
    assert result.exit_code == 2
    assert result.stderr.rstrip().endswith(way_on)


@pytest.mark.parametrize("named", ["browsertrix", "ignore-list", "httrack", "robots"])
def test_a_file_that_is_unmistakably_in_another_format_is_refused(named, write):
    text = '{"url": "https://example.com/", "excludePaths": ["^/blog/"]}'
    for read, given in ((wildfilter.load, write("r.json", text)), (wildfilter.loads, text)):
        with pytest.raises(wildfilter.WildfilterError, match=f"is firecrawl, not {named}"):
            read(given, named)


def test_a_file_with_a_scope_in_the_named_format_is_read():
    text = '{"url": "https://a.com/", "excludePaths": ["^/blog/"], "exclude": "/old/"}'
    assert not wildfilter.loads(text, "browsertrix").matches("https://a.com/old/")
