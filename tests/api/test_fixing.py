from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wildfilter import compare, lint
from wildfilter.api.fixing import fix as fix_file
from wildfilter.api.fixing import fix_document as fix
from wildfilter.api.linting import findings_in
from wildfilter.api.loading import filter_of
from wildfilter.base.source import Source
from wildfilter.engine.proving.prover import EditProver
from wildfilter.formats.documents import read_path, read_text

NUTCH, WF = "nutch-regex", "wildfilter"
JSON = (
    '{"com.digitalpebble.stormcrawler.filtering.URLFilters": [{"class": '
    '"com.digitalpebble.stormcrawler.filtering.regex.RegexURLFilter", '
    '"params": {"urlFilters": ["%s"]}}]}'
)


def read(text, format):
    return read_text(Source("file", text), format, {})


def text_of(result):
    return result.document.sources[0].text


@pytest.mark.parametrize(
    ("format", "before", "after"),
    [
        (
            NUTCH,
            "# a\r\n-/a\r\n# b\r\n-/a/b\r\n+.",
            "# a\r\n-/a\r\n# b\r\n# never fires: -/a/b\r\n+.",
        ),
        (NUTCH, "-/a\n-/a\n-/a\n-/a\n+.\n", "-/a\n" + "# never fires: -/a\n" * 3 + "+.\n"),
        (WF, "*a* or *ab*\n", "*a*\n"),
        (WF, "*ab* or *a*\n", "*a*\n"),
        (WF, "*/x*\nor */xy*\nor */z*\n", "*/x*\nor */z*\n"),
        (WF, "*/x* or  # one\n*/xy*  # two\n", "*/x*  # one\n  # two\n"),
        (WF, "not */x* and not */xy* and */z*", "not */x* and */z*"),
    ],
)
def test_safe_fixes(format, before, after):
    result = fix(read(before, format))
    assert text_of(result) == after
    assert not fix(result.document).fixes


@pytest.mark.parametrize(
    ("format", "text"),
    [
        (NUTCH, "+/docs/\n-/docs/old/\n"),  # the author's wish is unmet, and must stay in sight
        (NUTCH, "+news\n+/news/a\n+/news/b\n+/news/c\n"),
        (NUTCH, "-/x\n+.\n+^https://a\\.org/\n"),
        (NUTCH, "-/a \n+^https://a.org/\n"),
        (NUTCH, "-/a\n# wildfilter: ignore dead-rule\n-/a/b\n+.\n"),
        ("robots", "User-agent: a\nDisallow: /x\n\nUser-agent: a\nUser-agent: b\nDisallow: /x/y\n"),
    ],
)
def test_what_a_safe_fix_leaves(format, text):
    assert text_of(fix(read(text, format))) == text


def test_an_undecided_proof_is_no_proof(monkeypatch):
    monkeypatch.setattr(
        "wildfilter.linting.autofixes.EditProver", lambda steps, own: EditProver(1, own)
    )
    assert not fix(read("-/a\n-/a/b\n+.\n", NUTCH)).fixes


@pytest.mark.parametrize(
    ("format", "before", "after"),
    [
        (NUTCH, "+^https://([a-z]*\\.)*a.org/\n", "+^https://([a-z-]*\\.)*a\\.org/\n"),
        (NUTCH, "-/a \n+.\n", "-/a\n+.\n"),
        (NUTCH, "- /a\n+.\n", "-/a\n+.\n"),
        (NUTCH, " -/a\n+.\n", "-/a\n+.\n"),
        (NUTCH, "-/a  # why\r\n+.\r\n", "# why\r\n-/a\r\n+.\r\n"),
        (NUTCH, "-/index\\.php?id=\n+.\n", "-/index\\.php\\?id=\n+.\n"),
        (NUTCH, "-\\.[gif|jpg]$\n+.\n", "-\\.(gif|jpg)$\n+.\n"),
        (NUTCH, "+^http://a\\.org/\n", "+^https?://a\\.org/\n"),
        (NUTCH, "+/docs/\n# old\n-/docs/old/", "# old\n-/docs/old/\n+/docs/\n"),
        (WF, "domain:a.org and not *.gif  # c\n", "site:a.org and not ext:gif  # c\n"),
        (WF, "*example.com*", "site:example.com"),
        (WF, "site:a.org and not *?*", "site:a.org and not *\\?*"),
        (WF, 're:"^https://a.org/"', 're:"^https://a\\.org/"'),
        ("stormcrawler-json", JSON % "+^https://a.org/", JSON % "+^https://a\\\\.org/"),
    ],
)
def test_unsafe_fixes_come_with_a_url(format, before, after):
    document = read(before, format)
    result = fix(document, unsafe=True)
    assert text_of(result) == after
    old, new = filter_of(document), filter_of(result.document)
    assert all(each.url for each in result.fixes)
    assert old.matches(result.fixes[-1].url) != new.matches(result.fixes[-1].url)
    assert not fix(result.document, unsafe=True).fixes


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("'re:\"^https://a.org/\"'", "'re:\"^https://a\\.org/\"'"),
        ('"re:\\"^https://a.org/\\""', '"re:\\"^https://a\\\\.org/\\""'),
    ],
)
def test_toml_gets_its_own_escapes(write, before, after):
    text = '[filters.link]\nmatch = %s  # it\'s "here"\n'
    document = read_path(Path(write("p.toml", text % before)), "project", {})
    assert text_of(fix(document, unsafe=True)) == text % after


def test_yaml_gets_its_own_escapes():
    text = 'seeds:\n  - url: https://a.org/\n    include:\n      - "%s"  # c\n      - %s\n'
    document = read(text % ("^https://a.org/", "^https://b.org/"), "browsertrix")
    expected = text % (r"^https://a\\.org/", r"^https://b\.org/")
    assert text_of(fix(document, unsafe=True)) == expected


def test_one_finding():
    document = read("-/a \n-/b  # c\n+.\n", NUTCH)
    found = next(each for each in lint(filter_of(document)) if each.code == "inline-comment")
    assert text_of(fix(document, found, unsafe=True)) == "-/a \n# c\n-/b\n+.\n"


def test_nothing_is_written_before_save(write):
    path = Path(write("a.wf", "site:a.org or site:b.a.org or *.gif"))
    assert fix_file(path, unsafe=True).diff.count("ext:gif") == 1
    edit = fix_file(path)
    assert (edit.changed, path.read_text()) == ([str(path)], "site:a.org or site:b.a.org or *.gif")
    edit.save()
    assert path.read_text() == "site:a.org or *.gif"
    assert not fix_file(path).changed


def test_a_rule_moves_above_all_that_overrule_it():
    lines = [r"-^http://a\.com/", r"-^https://a\.com/", r"+^https?://a\.com/docs/"]
    result = fix(read("\n".join([*lines, r"+^https://b\.org/", r"-\.gif$"]), NUTCH), unsafe=True)
    assert text_of(result).split() == [lines[2], *lines[:2], r"-\.gif$", r"+^https://b\.org/"]
    assert (len(result.fixes), result.remaining) == (2, ())


@pytest.mark.parametrize("heading", ["", "# Copyright 2020\n"])
def test_a_moved_rule_leaves_each_comment_above_its_own_rule(heading):
    site, images = "# our site\n+^https?://example\\.com/\n\n", "# no images\n-\\.gif$\n\n"
    result = fix(read(f"{heading}{site}{images}# the rest\n-.\n", NUTCH), unsafe=True)
    assert text_of(result) == f"{heading}{images}{site}# the rest\n-.\n"


REGEXES = [r"^http://a\.com/", r"^https://a\.com/", r"^https?://a\.com/", "^https?://a.com/docs/"]
REGEXES += [r"\.gif$", "/docs/", "/docs/old/", "/docs/ ", "."]


@settings(max_examples=settings().max_examples // 2)
@given(st.lists(st.tuples(st.sampled_from("+-"), st.sampled_from(REGEXES)), min_size=2, max_size=6))
def test_a_second_run_changes_nothing(rules):
    result = fix(read("".join(f"{sign}{regex}\n" for sign, regex in rules), NUTCH), unsafe=True)
    again = fix(result.document, unsafe=True)
    assert (again.changed, again.fixes) == ([], ())


def test_real_files(corpus, real_files, monkeypatch):
    linted = {}

    def lint_once(document, *settings):
        """A long file takes seconds, and the same text has the same findings."""
        key = (document.path, document.sources[0].text)
        if key not in linted:
            linted[key] = findings_in(document, *settings)
        return linted[key]

    monkeypatch.setattr("wildfilter.api.fixing.findings_in", lint_once)
    changed = 0
    files = {case["path"]: case["format"] for case in real_files}
    files |= dict.fromkeys((corpus / "nutch/real/stormcrawler-regex").iterdir(), "stormcrawler")
    for path, format in files.items():
        document = read_path(path, format, {})
        result = fix(document)
        if result.document is document:
            continue
        changed += 1
        relation = compare(filter_of(document), filter_of(result.document)).relation
        assert relation == "equivalent", path
        lines = text_of(result).split("\n")
        for old, new in zip(document.sources[0].text.split("\n"), lines, strict=True):
            assert new in (old, f"# never fires: {old}"), path
        assert not fix(result.document).fixes, path
    assert changed >= 3
