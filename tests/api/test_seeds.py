from pathlib import Path

import pytest

import wildfilter

SCOPE = wildfilter.parse("site:a.org")


def test_seeds_are_checked_and_merged(write):
    path = write("seeds.txt", "http://A.org\tnutch.score=x\nhttp://b.org/\nhttp://a.org/\n")
    check = wildfilter.check_seeds(SCOPE, path)
    assert repr(check) == "<SeedCheck: 1 kept, 1 dropped, 1 duplicate>"
    assert (check.kept[0].url, check.dropped[0].url) == ("http://a.org/", "http://b.org/")
    assert "nutch.score is ignored" in check.warnings[0]
    assert check.merge_into("list.txt").merge.added == 1
    assert Path("list.txt").read_text() == "http://a.org/\tnutch.score=x\n"


def test_seeds_stay_as_written_only_if_the_filter_judges_them_so(write):
    path = write("seeds.txt", "http://A.org\n")
    write("conf/regex-urlfilter.txt", "+.")
    raw = wildfilter.load("conf", normalize=False)
    assert wildfilter.check_seeds(raw, path, normalize=False).kept[0].url == "http://A.org"
    with pytest.raises(wildfilter.WildfilterError, match="load it with normalize=False"):
        wildfilter.check_seeds(wildfilter.load("conf"), path, normalize=False)


def test_progress_counts_the_seeds(write):
    calls = []
    path = write("seeds.txt", "http://a.org/\n# no seed\nhttp://b.org/\n")
    wildfilter.check_seeds(SCOPE, path, progress=lambda *call: calls.append(call))
    assert calls == [(2, None)]
