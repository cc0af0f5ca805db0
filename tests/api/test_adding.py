import json
from pathlib import Path

import pytest

import wildfilter

NUTCH = "regex-urlfilter.txt"
URLS = ["https://a.org/", "https://a.org/x.pdf", "https://b.org/", "https://a.org/?sort=1"]
REASONS = "# Large\nnot ext:pdf\n# Sorted copies\nand not (site:a.org and query has sort)\n"


def accepted(path):
    return list(wildfilter.load(path).filter(URLS))


def test_nothing_is_written_before_save(write):
    edit = wildfilter.add(write(NUTCH, "+.\n"), block=["site:b.org", "ext:pdf"])
    assert (edit.changed, accepted(NUTCH)) == ([NUTCH], URLS)
    assert "+# Block site:b.org\n" in edit.diff
    edit.save()
    assert accepted(NUTCH) == [URLS[0], URLS[3]]
    assert not wildfilter.add(NUTCH, block="ext:pdf").changed


@pytest.mark.parametrize(("name", "text"), [(NUTCH, "+.\n"), ("a.wf", "*\n")])
@pytest.mark.parametrize("verb", ["block", "require"])
@pytest.mark.parametrize(
    "make",
    [
        lambda: wildfilter.sites(["b.org"]),
        lambda: wildfilter.parse("*.PDF", ignore_case=True),
        lambda: wildfilter.parse("site:a.org") & ~wildfilter.parse("ext:pdf"),
        lambda: wildfilter.parse("not (ext:pdf or (site:b.org)) and (*a.org* or *c.org*)"),
        lambda: wildfilter.loads("-sort=\n+^https://a\\.org/\n", "nutch-regex"),
    ],
)
def test_any_filter_can_be_added(write, name, text, verb, make):
    wildfilter.add(write(name, text), **{verb: make()}).save()
    assert accepted(name) == [url for url in URLS if make().matches(url) == (verb == "require")]


def test_each_required_rule_goes_under_its_own_reason(run, write):
    result = run("add", write(NUTCH, "+.\n"), "--require", write("t.wf", REASONS), "--json")
    assert json.loads(result.stdout)["proved"]
    first, second, _ = (each.split("\n") for each in Path(NUTCH).read_text().split("\n\n"))
    assert first[:2] == ["# Large", "# Block ext:pdf"]
    assert second[0] == "# Sorted copies"
    assert accepted(NUTCH) == [URLS[0], URLS[2]]


def test_a_required_filter_finds_its_lists_beside_itself(run, write):
    write("other/ban.txt", "b.org\n")
    other = write("other/t.wf", "not site:@ban.txt\n")
    assert run("add", write("a.wf", "*\n"), "--require", other).exit_code == 0
    assert accepted("a.wf") == [url for url in URLS if "b.org" not in url]


def test_a_required_filter_that_leaves_no_url_is_refused(write):
    with pytest.raises(wildfilter.ParseError, match="blocks every URL"):
        wildfilter.add(write("a.wf", "site:a.org\n"), require="site:b.org")


@pytest.mark.parametrize("given", [{}, {"block": "ext:pdf", "allow": "ext:gif"}])
def test_one_verb_is_needed(write, given):
    with pytest.raises(TypeError, match="one of block="):
        wildfilter.add(write(NUTCH, "+.\n"), **given)


def test_a_file_in_place_of_a_filter_gets_the_way_on(write):
    write("traps.wf", "not *b*")
    with pytest.raises(TypeError, match=r"give load\(path\)"):
        wildfilter.add(write("a.wf", "*a*"), require=Path("traps.wf"))
    with pytest.raises(wildfilter.ParseError, match=r'give require=load\("traps.wf"\)'):
        wildfilter.add("a.wf", require="traps.wf")
