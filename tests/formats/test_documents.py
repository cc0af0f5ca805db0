"""A document keeps its sources, knows where everything lies in them, and lists every error."""

import re
import shutil
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wildfilter import WildfilterError
from wildfilter.base.edits import TextEdit, replace_span
from wildfilter.base.findings import finding
from wildfilter.base.source import encoded
from wildfilter.formats.documents import read_path, with_edits
from wildfilter.formats.registry import READABLE, format_of
from wildfilter.model.nodes import FirstMatch, nodes_in, operands_in

REGEX_LINES = ["+^https://é", r"-\.gif$", "+."]
HOST_LINES = ["a.com", "b.org"]
#: For each format, a first line and the lines that may follow it.
LINES = {
    "wildfilter": (
        "*é*",
        ["or (a and not b)", 'and i"A b"', "or site:a.com, b.org", "or depth > 2"],
    ),
    "project": ("[filters.link]", ["match = '*é* or b'", "max_size = 5"]),
    "nutch-regex": ("-x", REGEX_LINES),
    "stormcrawler": ("-x", REGEX_LINES),
    "nutch-automaton": ("-x.*", ["+.*", "-.*é"]),
    "nutch-suffix": ("+", [".gif", ".é"]),
    "nutch-prefix": ("http://x", ["https://é", "ftp://"]),
    "nutch-domain": ("x.org", HOST_LINES),
    "nutch-domaindenylist": ("x.org", HOST_LINES),
    "nutch-fast": ("Host a.com", ["  DenyPath ^/é", "DenyPathQuery x"]),
    "httrack": ("-*", ["+a.com/* -*.gif", "+*.html"]),
    "httrack-project": ("CurrentUrl=a.com/é/", ["WildCardFilters=-*.gif +*.png", "Travel=3"]),
    "wget": ("reject = gif, é*", ["domains = a.com", "accept_regex = /é", "tries = 2"]),
    "surt": ("+http://(org,x,", ["a.com", "https://b.org/é/"]),
    "ignore-list": ("/é", [r"\.gif$", "^https://a"]),
    "browsertrix": ("exclude:", ["  - /é", "  - 'a$'"]),
    "robots": ("User-agent: *", ["Disallow: /é", "Allow: /a*$"]),
}
DAMAGE = [b"\xff", b"+(", b'"', b"\x00", b"-\xe9\x0c", b") or", b"\xef\xbb\xbf"]
ENDS = [b"\n", b"\r\n", b"\r"]


def site_xml(**values):
    properties = (
        f"<property><name>{name.replace('_', '.')}</name><value>{value}</value></property>"
        for name, value in values.items()
    )
    return f"<configuration><!-- é -->\r\n{''.join(properties)}</configuration>"


def rules_in(node):
    return [rule for each in nodes_in(node) if isinstance(each, FirstMatch) for rule in each.rules]


def spans_in(document):
    parts = [*nodes_in(document.node), *rules_in(document.node)]
    return [
        span for span in [*(each.span for each in parts), *document.comments] if span.is_written
    ]


def written(span):
    return span.source.text[span.start : span.stop]


def check_document(document):
    assert document.sources
    for source in document.sources:
        assert encoded(source.text) == source.path.read_bytes()
    lines_of = cache(re.compile("\r\n|\r|\n").split)
    for span in spans_in(document):
        assert span.source in document.sources
        assert 0 <= span.start <= span.stop <= len(span.source.text)
        if span.start and span.stop > span.start:
            line = lines_of(span.source.text)[span.line - 1].removeprefix("\ufeff")
            first = written(span).removeprefix("\ufeff").splitlines()[:1]
            assert line[span.column - 1 :].startswith("".join(first))
        if document.format not in ("project", "nutch-conf"):
            assert span.text == written(span) or "\ufffd" in span.text


@st.composite
def files(draw, format):
    """The bytes of a file, and whether they hold damage."""
    first, others = LINES[format]
    lines = [line.encode() for line in [first, *draw(st.permutations([*others, "", "# né"]))]]
    damage = draw(st.lists(st.sampled_from(DAMAGE), max_size=2))
    for each in damage:
        lines.insert(draw(st.integers(0, len(lines))), each)
    ended = b"".join(line + draw(st.sampled_from(ENDS)) for line in lines)
    content = ended if draw(st.booleans()) else ended.rstrip(b"\r\n")
    has_bom = draw(st.booleans())
    return (b"\xef\xbb\xbf" if has_bom else b"") + content, has_bom or bool(damage)


def test_every_readable_format_has_samples():
    assert {
        *LINES,
        "firecrawl",
        "scrapy",
        "command",
        "stormcrawler-json",
        "heritrix",
        "nutch-conf",
    } == set(READABLE)


@pytest.mark.parametrize("format", LINES)
@given(data=st.data())
def test_any_file_comes_back_and_an_edit_changes_only_its_bytes(format, tmp_path, data):
    content, is_damaged = data.draw(files(format))
    path = tmp_path / "filter"
    path.write_bytes(content)
    document = read_path(path, format, {})
    check_document(document)
    if not is_damaged:
        assert not document.errors
        comments = [] if format == "httrack" else ["# né"]  # HTTrack has no comments
        assert [written(comment) for comment in document.comments] == comments
    if spans := spans_in(document):
        span = data.draw(st.sampled_from(spans))
        start, stop = (len(encoded(span.source.text[:at])) for at in (span.start, span.stop))
        [after] = with_edits(document, [replace_span(span, "z")]).sources
        assert encoded(after.text) == content[:start] + b"z" + content[stop:]
        assert path.read_bytes() == content


def test_real_files_come_back(corpus):
    patterns = {
        "real/nutch-regex/*": "nutch-regex",
        "real/nutch-domain/*": "nutch-domain",
        "real/nutch-fast/*": "nutch-fast",
        "real/nutch-suffix/*": "nutch-suffix",
        "real/stormcrawler-regex/*": "stormcrawler",
        "upstream/conf/*": None,
        "upstream/urlfilter-regex/*.rules": "nutch-regex",
        "upstream/urlfilter-automaton/*.rules": "nutch-automaton",
        "upstream/urlfilter-domain/*.txt": "nutch-domain",
        "upstream/urlfilter-domaindenylist/*.txt": "nutch-domaindenylist",
        "upstream/urlfilter-fast/*.txt": "nutch-fast",
    }
    for pattern, format in patterns.items():
        paths = list((corpus / "nutch").glob(pattern))
        assert paths, pattern
        for path in paths:
            check_document(read_path(path, format or format_of(path).name, {}))


def test_a_real_conf_folder_comes_back(corpus, write):
    kinds = "regex|automaton|prefix|suffix|domain|domaindenylist|fast"
    write("conf/nutch-site.xml", site_xml(plugin_includes=f"urlfilter-({kinds})"))
    for path in (corpus / "nutch/upstream/conf").iterdir():
        shutil.copy(path, Path("conf", path.stem))
    document = read_path(Path("conf"), "nutch-conf", {})
    check_document(document)
    assert {source.path for source in document.sources} == set(Path("conf").iterdir())


def test_every_node_of_an_expression_has_its_own_text(write):
    write("f.wf", "\ufeffnot (a or b) # one\r\nand site:a.com, # two\r b.org")
    document = read_path(Path("f.wf"), "wildfilter", {})
    sites = "site:a.com, # two\r b.org"
    whole = f"not (a or b) # one\r\nand {sites}"
    expected = [whole, "not (a or b)", "a or b", "a", "b", sites, "# one", "# two"]
    assert [written(span) for span in spans_in(document)] == expected


@pytest.mark.parametrize(
    ("value", "operands"),
    [
        (r'"\u00e9* or \"a b\" or c\\?"', [r"\u00e9*", r"\"a b\"", r"c\\?"]),
        ('"""\r\na \\\r\n   or\tb"""', ["a", "b"]),
        ("'''a\r\nor b\\?'''", ["a", "b\\?"]),
    ],
)
def test_operands_in_toml_strings_keep_their_place(write, value, operands):
    write("p.toml", f"\ufeff# é\r\n[filters.link]\r\nmatch = {value}\r\n")
    document = read_path(Path("p.toml"), "project", {})
    check_document(document)
    assert [written(each.span) for each in operands_in(document.node)] == operands


@pytest.mark.parametrize(
    ("value", "rules"),
    [
        ("-é&amp;b\r\n+c&lt;", {"-é&b": "-é&amp;b", "+c<": "+c&lt;"}),
        ("&#45;a&#10;+b&amp;", {"-a": "&#45;a", "+b&": "+b&amp;"}),
        ("-a&amp;<!-- why -->", {"-a&": "-a&amp;"}),
        ("-a&lt;<!-- why -->", {"-a<": "-a&lt;"}),
        ("<![CDATA[-a&b\r\n+c&amp;]]>", {"-a&b": "-a&b", "+c&amp;": "+c&amp;"}),
    ],
)
def test_rules_in_xml_keep_their_place(write, value, rules):
    write(
        "conf/nutch-site.xml",
        site_xml(plugin_includes="urlfilter-regex", urlfilter_regex_rules=value),
    )
    document = read_path(Path("conf"), "nutch-conf", {})
    check_document(document)
    assert {rule.span.text: written(rule.span) for rule in rules_in(document.node)} == rules
    assert written(document.comments[0]) == "<!-- é -->"


def test_a_findings_edit_reaches_a_file_that_a_project_names(write):
    write("p.toml", '[filters.link]\nfile = "f.wf"')
    write("f.wf", "site:@hosts.txt\r\nand not *.gif # why\r\n")
    write("hosts.txt", "\ufeffa.com\r")
    document = read_path(Path("p.toml"), "project", {})
    check_document(document)
    span = list(operands_in(document.node))[-1].span
    found = finding("prefer-ext", span, "", "", replacement="ext:gif")
    after = with_edits(document, found.autofix.edits)
    project, _, hosts = (source.text for source in document.sources)
    expected = [project, "site:@hosts.txt\r\nand not ext:gif # why\r\n", hosts]
    assert [source.text for source in after.sources] == expected
    assert list(operands_in(after.node))[-1].span.text == "ext:gif"
    assert "autofix" not in found.to_dict()
    with pytest.raises(WildfilterError, match="not read from it"):
        with_edits(document, [TextEdit("other.wf", 0, 0, "x")])


@pytest.mark.parametrize(
    ("name", "contents", "places"),
    [
        (
            "f.wf",
            {"f.wf": 'a b\nor re:"("\nor ext:*\nor c)'},
            ["f.wf:1", "f.wf:2", "f.wf:3", "f.wf:4"],
        ),
        ("f.wf", {"f.wf": "site:@h\nor a b", "h": "# a.com\n*"}, ["h:2", "f.wf:2"]),
        (
            "regex-urlfilter.txt",
            {"regex-urlfilter.txt": "+(\n-a\nb\n-["},
            ["regex-urlfilter.txt:1", "regex-urlfilter.txt:3", "regex-urlfilter.txt:4"],
        ),
        (
            "p.toml",
            {
                "p.toml": '[filters.link]\nmatch = "a b"\n[tasks.t.file]\nmax_size = "x"\n'
                '[tasks.t.image]\nfile = "f.wf"',
                "f.wf": "(",
            },
            ["p.toml:2", "p.toml:4", "f.wf:1"],
        ),
        (
            "c",
            {
                "c/nutch-site.xml": site_xml(plugin_includes="urlfilter-(regex|automaton)"),
                "c/regex-urlfilter.txt": "+(\n+[",
                "c/automaton-urlfilter.txt": "+a\n+(",
            },
            ["c/regex-urlfilter.txt:1", "c/regex-urlfilter.txt:2", "c/automaton-urlfilter.txt:2"],
        ),
    ],
)
def test_reading_goes_on_after_an_error(write, run, name, contents, places):
    for each in contents.items():
        write(*each)
    document = read_path(Path(name), format_of(Path(name)).name, {})
    check_document(document)
    assert [f"{error.source}:{error.line}" for error in document.errors] == places
    result = run("explain", name, "https://a.com/")
    assert (result.exit_code, result.stdout) == (2, "")
    assert [place for place in places if f"{place}:" not in result.stderr] == []
