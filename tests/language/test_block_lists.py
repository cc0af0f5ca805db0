import gzip
import pickle
import random
import re
from itertools import repeat
from pathlib import Path

import pytest

import wildfilter
from wildfilter import load, parse, sites
from wildfilter.model.blocklists import list_files
from wildfilter.model.blocklists.list_lines import Run, read_line, runs_and_lines


@pytest.fixture
def listed(write):
    def listed(text, expression="site:@list.txt"):
        write("list.txt", text)
        return load(write("s.wf", expression))

    return listed


@pytest.mark.parametrize(
    ("line", "meaning"),
    [
        *((line, "a.com") for line in ("A.com. # b.com", "a.com#b", "*.a.com", ".a.com")),
        *((line, "a.com") for line in ("||a.com^", "address=/a.com/#", "server=/a.com/")),
        ("0.0.0.0\ta.com www.b.org # c.net", "a.com,www.b.org"),
        ("127.0.0.1 localhost a.com", "a.com"),
        ("address=/a.com/b.org/0.0.0.0", "a.com,b.org"),
        ("HTTPS://A.com/Docs/", "a.com/Docs/"),
        ("a.com/docs # why", "a.com/docs"),
        ("https://a.com/", "a.com"),
        ("||Bücher.de^", "bücher.de"),
        ("[::1]", "[::1]"),
        ("localhost", "localhost"),
        *((f"||a.com^{end}", "a.com") for end in ("|", "$important", "$all", "|$all,important")),
        *((line, "a.com") for line in ("https://*.a.com", "http://*.a.com/", '"a.com"', "a.com;;")),
        ("https://*.a.com/docs", "a.com/docs"),
        ("xn--bcher-kva.de", "xn--bcher-kva.de"),
        *((f"10.0.0.0/{end}", "10.0.0.0/8") for end in ("8", "255.0.0.0", "8 ; why", "8 # why")),
        ("http://10.0.0.0/8", r"10.0.0.0/\8"),
    ],
)
def test_each_form_of_line(listed, line, meaning):
    for scope in (listed(f"\ufeff{line}\r\n"), listed(line), sites([line])):
        assert scope == parse(f"site:{meaning}")
        assert scope.warnings == ()


@pytest.mark.parametrize(
    "line",
    [
        *("||a.com^$script", "||a.com/ads^", "||a.com", "||a*.com^", "a.com##.ad", "a.com#@#.ad"),
        *(
            "http://a.com/?p=1",
            "http://a.com/#top",
            "http://a.com:81/",
            "a.com/*.js",
            "a.com b.com",
        ),
        *("10.0.0.1 a.com", "server=/a.com/10.0.0.1", "server=/a.com/#", "/ads/"),
        *("||a.com^$important,script", "||a.com^$badfilter", "||*.a.com^", "||10.0.0.0/8^"),
    ],
)
def test_other_lines_are_skipped_and_never_widened(listed, line):
    scope = listed(f"[Adblock Plus 2.0]\n! why\n::1 localhost\n{line}\nok.org\n{line}")
    assert scope == parse("site:ok.org")
    [warning] = scope.warnings
    assert warning.line == 4
    assert "2 lines" in warning.message
    assert line in warning.message


@pytest.mark.parametrize("end", ["|", "$important", "$all"])
def test_each_form_of_exception(end):
    scope = sites(["||a.com^", f"@@||ok.a.com^{end}"])
    assert (scope.matches("http://a.com/"), scope.matches("http://ok.a.com/")) == (True, False)
    assert scope.warnings == ()


def test_skipped_exceptions_and_ipv6_ranges_are_named_apart():
    scope = sites(["a.com", "/ads/", "@@||a.com^$script", "@@/ok/", "2001:db8::/32"])
    assert [(each.line, each.message.split()[1:3]) for each in scope.warnings] == [
        (2, ["1", "line"]),
        (3, ["2", "exceptions"]),
        (5, ["1", "IPv6"]),
    ]


@pytest.mark.parametrize("line", ["0.0.0.0 a.com bad!name b.org", "address=/a.com/b!d/b.org/#"])
def test_a_bad_name_is_reported_and_loses_no_other(line):
    scope = sites([line])
    assert scope == parse("site:a.com,b.org")
    assert [each.code for each in scope.warnings] == ["ignored-text"]


def test_an_invisible_character_does_not_unblock_a_name():
    scope = sites(["a.com\u200b", "0.0.0.0 \u202ab.o\u00adrg"])
    assert scope == parse("site:a.com,b.org")
    assert all("is ignored" in each.message for each in scope.warnings)


@pytest.mark.parametrize("row", ["{}", "{},", "{};;", '"{}",""', ",{}"])
def test_a_column_from_a_spreadsheet(write, row):
    cells = ["Site", "a.com", "", "10.0.0.0/8", "https://b.org/docs"]
    write("list.csv", "".join(row.format(cell) + "\r\n" for cell in cells))
    scope = load(write("s.wf", "site:@list.csv"))
    assert scope == parse("site:a.com,10.0.0.0/8,b.org/docs")
    assert scope.warnings == ()
    assert scope.explain("http://b.org/docs").operands[0].entry.line == 5


def test_a_second_column_does_not_become_part_of_a_path(write):
    write("list.csv", "https://b.org/docs,spam\n")
    with pytest.raises(wildfilter.ParseError, match="several columns"):
        load(write("s.wf", "site:@list.csv"))
    with pytest.raises(wildfilter.ParseError, match="several columns"):
        sites(["10.0.0.0/8,private"])
    assert sites(["b.org/a,b"]).matches("http://b.org/a,b")


@pytest.mark.parametrize("name", ["l.csv", "l.tsv", "l.txt"])
@pytest.mark.parametrize(
    "row", ["bad.com,spam", 'spam;"bad.com"', "bad.com\tno. 3", "1,bad.com,$5"]
)
def test_a_table_of_several_columns_is_refused(write, name, row):
    write(name, f"domain,reason\n{row}\nevil.org\n")
    with pytest.raises(wildfilter.ParseError, match=f"{name}:2:1: this is a table of several"):
        load(write("s.wf", f"not site:@{name}"))


def test_one_row_among_many_names_is_skipped_and_never_widened(listed):
    scope = listed("ok.org\na.com,b.com\nfine.org\n")
    assert scope == parse("site:ok.org,fine.org")
    [warning] = scope.warnings
    assert (warning.line, "a.com,b.com" in warning.message) == (2, True)


def test_an_error_page_is_not_a_list(listed):
    with pytest.raises(wildfilter.ParseError, match="HTML"):
        listed("<html>\n<head><title>404 Not Found</title></head>\n<body>\nnginx\n</body></html>")
    assert listed("<pre>\na.com\nb.com\nc.com\n</pre>") == parse("site:a.com,b.com,c.com")


def test_among_bare_names_any_hash_starts_a_comment(listed):
    scope = listed("a.com##old\nb.com\n")
    assert scope.matches("http://a.com/")
    assert [each.code for each in scope.warnings] == ["inline-comment"]


def test_lists_without_sites(listed):
    for scope in (listed("# none\n! none\n"), sites([])):
        assert not scope.matches("http://a.com/")
        assert [each.code for each in scope.warnings] == ["empty-list"]
    for text in ("||a.com^$image", "127.0.0.1 localhost"):
        with pytest.raises(wildfilter.ParseError, match="no line"):
            listed(text)


def test_bulk_reading_agrees_with_reading_each_line():
    chance, runs = random.Random(1), 0
    layouts = ["{}", "0.0.0.0 {}", "||{}^", "address=/{}/0.0.0.0", "server=/{}/", ".{}", "*.{}"]
    odd = ["localhost", "a..b", "a.", "", "a b", "a^", "a/b", "x" * 256, "é.fr", "a\rb", "A.b"]
    for _ in range(1500):
        layout = chance.choice(layouts)
        lines = [layout.format(f"n{at}.com") for at in range(chance.randrange(4))]
        extra = chance.choice([layout, *layouts]).format(chance.choice([*odd, "z.org"]))
        lines.insert(chance.randint(0, len(lines)), extra)
        text, found = chance.choice(["\n", "\r\n"]).join(lines), []
        for _, piece in runs_and_lines(text):
            if isinstance(piece, Run):
                runs += 1
                found += [(name, "") for name in piece.names.decode().split()]
            else:
                found += read_line(piece).entries
        assert found == [e for line in re.split("[\r\n]", text) for e in read_line(line).entries]
    assert runs > 100


@pytest.mark.parametrize("padding", [0, 100_001])
def test_exceptions_paths_and_entries(listed, padding):
    lines = ["||a.com^", "@@||ok.a.com^", "x.ok.a.com", "b.org/docs", "0.0.0.0 Bücher.de # why"]
    filler = [f"n{at}.net" for at in range(padding)]
    scope = listed("\r\n".join(filler + lines), "site:in.ok.a.com,@list.txt")
    copy = pickle.loads(pickle.dumps(scope))
    assert (copy, hash(copy)) == (scope, hash(scope))
    for url, accepted, text, line in [
        ("http://" + "w." * 50 + "a.com/", True, "||a.com^", padding + 1),
        ("http://x.ok.a.com/", False, "@@||ok.a.com^", padding + 2),
        ("http://www.b.org/docs/a", True, "b.org/docs", padding + 4),
        ("http://xn--bcher-kva.de", True, "0.0.0.0 Bücher.de", padding + 5),
        ("http://in.ok.a.com/", True, "in.ok.a.com", 1),
    ]:
        explanation = copy.explain(url)
        assert copy.matches(url) == explanation.accepted == accepted
        entry = explanation.to_dict()["operands"][0]["entry"]
        assert (entry["text"], entry["line"]) == (text, line)
        for shown in (explanation.reason, explanation.report(), explanation._repr_html_()):
            assert f"{text}, line {line} of {entry['source']}" in shown
    for url in ("http://b.org/docs2", "http://xa.com/", "http://n1.net\nn2.net/", "a.com"):
        assert not scope.matches(url)
        assert scope.explain(url).operands[0].entry is None
    assert all(scope.matches(f"http://w.{name}/") for name in filler[::97])
    assert wildfilter.compare(scope, copy).relation == "equivalent"


def test_a_list_in_the_filter_has_entries_too():
    explanation = parse("site:a.com,\n B.org and site:b.org and *b*").explain("http://b.org/")
    first, *others = (each.entry for each in explanation.operands)
    assert (first.text, first.source, first.line) == ("B.org", "<expression>", 2)
    assert others == [None, None]


@pytest.mark.parametrize("target", ["wildfilter", "nutch-regex"])
def test_exceptions_and_paths_translate(target):
    scope = ~sites(["a.com", "@@||ok.a.com^", "b.org/docs"])
    translation = scope.translate(target)
    assert translation.proved
    copy = wildfilter.loads(translation.text, target)
    urls = ["http://a.com/", "http://ok.a.com/", "http://b.org/docs", "http://b.org/"]
    assert [copy.matches(url) for url in urls] == [False, True, False, True]


@pytest.mark.skipif(not Path("/dev/zero").exists(), reason="needs /dev/zero")
def test_a_device_is_refused_unread(write):
    with pytest.raises(wildfilter.ParseError, match="/dev/zero: this is a device"):
        load(write("s.wf", "site:@/dev/zero"))


def test_limits(write, monkeypatch):
    monkeypatch.setattr(list_files, "MAX_LIST_ENTRIES", 3)
    monkeypatch.setattr(list_files, "MAX_LIST_BYTES", 100)
    name = write("s.wf", "site:@list.gz")
    Path("list.gz").write_bytes(gzip.compress(b"# c\r\n\r\na\r\nb\r\nc\r\n"))
    assert load(name) == parse("site:a,b,c")
    for data in (b"a\nb\nc\nd", b"0.0.0.0 a b c d", b"#" * 101):
        Path("list.gz").write_bytes(gzip.compress(data))
        with pytest.raises(wildfilter.ParseError, match="the limit"):
            load(name)
    with pytest.raises(wildfilter.ParseError, match="the limit"):
        sites(repeat("a.com"))


@pytest.mark.parametrize(
    ("name", "pattern"), [("hosts", r"(?m)^0\.0\.0\.0 (\S+)"), ("dnsmasq", r"=/(.+?)/")]
)
def test_real_lists(corpus, name, pattern):
    text = (corpus / f"samples/{name}.txt").read_text()
    scope = sites(text.splitlines(keepends=True))
    assert scope == parse("site:" + ",".join(re.findall(pattern, text)))
    assert scope.warnings == ()
