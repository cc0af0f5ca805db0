import json
import re
import tomllib
from difflib import SequenceMatcher
from pathlib import Path

import pytest

import wildfilter

NUTCH = "regex-urlfilter.txt"
SITE = "site:example.net"
PROVED = "no other verdict changes"


def outline(name):
    """The file, with NEW for each generated regex."""
    return re.sub(rb"(?m)(?<=[\r\n][-+])\(\?i\)\^[^\r\n]*", b"NEW", Path(name).read_bytes())


@pytest.mark.parametrize(
    ("flag", "before", "after"),
    [
        ("--block", b"-x\n\n# rest\n+.\n", b"-x\n\n@\n\n# rest\n+.\n"),
        ("--block", b"# caf\xe9\r\n-x\r\n+.", b"# caf\xe9\r\n-x\r\n\r\n@\r\n\r\n+."),
        ("--block", b"# MIT License\n# rest\n+.\n", b"# MIT License\n\n@\n\n# rest\n+.\n"),
        (
            "--block",
            b"# a\n>a.org\n-x\n>b.org\n+y\n<\n+.",
            b"@\n\n# a\n>a.org\n-x\n>b.org\n+y\n<\n+.",
        ),
        ("--allow", b"+a\n\n-b\n+c\n", b"+a\n\n@\n\n-b\n+c\n"),
        ("--allow", b"+a\n", b"@\n\n+a\n"),
        ("--allow", b"# none", b"# none\n@"),
        ("--allow", b"", b"@\n"),
    ],
)
def test_where_a_rule_goes(run, write, flag, before, after):
    result = run("add", write(NUTCH, before), flag, SITE)
    assert (result.exit_code, PROVED in result.stderr) == (0, True)
    end = b"\r\n" if b"\r" in before else b"\n"
    new = b"# Block %s%s-NEW" if flag == "--block" else b"# Allow %s%s+NEW"
    expected = after.replace(b"@", new % (SITE.encode(), end))
    assert outline(NUTCH) == expected
    assert "nothing changed" in run("add", NUTCH, flag, SITE).stderr
    assert outline(NUTCH) == expected


@pytest.mark.parametrize(
    ("before", "flag", "expression", "after"),
    [
        ("a* or b*  # two\n# end\n", "--block", "*x", "(a* or b*)  # two\nand not *x\n# end\n"),
        ("\ufeff# c\r\n(a* or b*)", "--block", "*x or *y", "{}\r\nand not (*x or *y)"),
        ("a*\n", "--block", "not *x", "a*\nand *x\n"),
        ("a* and not *z\n", "--allow", "b* and *x", "{}or b* and *x\n"),
        ("* and not site:a.org\n", "--block", SITE, "* and not site:a.org,example.net\n"),
        ("* and not site:a.org # ads\n", "--block", SITE, "{}and not site:example.net\n"),
        ("site:a.org or *x\n", "--allow", SITE, "site:a.org,example.net or *x\n"),
        ("site:a.org and *x\n", "--allow", SITE, "{}or site:example.net\n"),
        (
            "*\n",
            "--block",
            "# why\n*x # one\nor *y # two",
            "# why\nnot (*x # one\nor *y) # two\n",
        ),
    ],
)
def test_an_expression_file(run, write, before, flag, expression, after):
    assert run("add", write("a.wf", before), flag, expression).exit_code == 0
    assert Path("a.wf").read_bytes().decode() == after.format(before)


@pytest.mark.parametrize(("name", "added"), [("a.wf", "@gone.txt"), ("sub/a.wf", "a.org,b.org")])
def test_a_list_is_spelt_out_where_its_name_would_not_find_it(run, write, name, added):
    write("gone.txt", "a.org\nb.org\n")
    write(name, "*\n")
    for _ in range(2):
        result = run("add", name, "--block", "site:@gone.txt")
        assert (result.exit_code, "were copied" in result.stderr) == (0, "@" not in added)
    assert Path(name).read_text() == f"not site:{added}\n"


def test_a_compound_expression_lets_nothing_else_in(run, write):
    expression = "# why\nsite:a.org and not path:/ok*\nor ext:pdf"
    assert run("add", write(NUTCH, "+^https:\n"), "--block", expression).exit_code == 0
    urls = ["https://a.org/ok", "http://a.org/ok", "https://a.org/", "https://b.org/x.pdf"]
    assert list(wildfilter.load(NUTCH).filter(urls)) == urls[:1]


def test_diff_and_urls_write_nothing(run, write):
    urls = write("u.csv", "url\nhttp://example.net/a\nhttp://b.org/\n")
    arguments = ["--block", SITE, "--diff", "--urls", urls, "--column", "url"]
    result = run("add", write(NUTCH, "+.\n"), *arguments)
    assert f"+# Block {SITE}\n" in result.stdout
    assert "of 2 URLs, 1 go and 0 come" in result.stderr
    assert Path(NUTCH).read_text() == "+.\n"


def test_an_undecided_edit_is_not_written(run, write):
    text = "[filters.link]\nmatch = 'not re:\"^(a+)\\1b\"'\n[tasks.t.link]\nmatch = 'c*'\n"
    result = run("add", write("a.toml", text), "--task", "t", "--allow", 're:"^(aa)*ab|^http:"')
    assert (result.exit_code, "not proved" in result.stderr) == (3, True)
    assert Path("a.toml").read_text() == text


def test_too_few_steps_write_nothing_but_give_the_diff(run, write):
    arguments = ["add", write(NUTCH, "+.\n"), "--block", SITE, "--steps", "1"]
    assert (run(*arguments).exit_code, Path(NUTCH).read_text()) == (3, "+.\n")
    result = run(*arguments, "--diff")
    assert (result.exit_code, f"+# Block {SITE}" in result.stdout) == (3, True)


@pytest.mark.parametrize("flag", ["--block", "--allow"])
@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        ("example.net", f"write {SITE}\n"),
        ("domain:example.net", f"write {SITE}\n"),
        ("https://example.net", f"write {SITE}\n"),
        ("*://*.example.net", f"write {SITE}\n"),
        ("*.example.net", f"write {SITE}\n"),
        ("*.example.co.uk", "write site:example.co.uk\n"),
        ("example.net/docs/", f"write {SITE}/docs\n"),
        ("ext:pdf or example.net", f"write {SITE}\n"),
        ("https://example.net/", f"write {SITE}; for that page alone, quote it"),
        ("*://*.example.net/", f"write {SITE};"),
        ("https://Example.net/A*", "write https://example.net/A*\n"),
        ("HTTP://example.net/*", "write http://example.net/*\n"),
        (r're:"^https://Example\.net/"', "lower case"),
        ("site:example,net", f"write {SITE};"),
        ("site:a.org,my-shop,co.uk/docs", "write site:my-shop.co.uk/docs;"),
        ("site:www.google,com", "write site:www.google.com;"),
        ("site:example.co,uk", "write site:example.co.uk;"),
        ("site:www,example.net", "write site:www.example.net;"),
        ("*?*", "write *\\?*\n"),
        ("*", "every URL"),
        ("*://*", "every URL"),
        ("not *", "no URL"),
        ("/private/*", "path:"),
        ("site:a.org and site:b.org", "'or'"),
        ("depth>8", "write depth > 8\n"),
        ("*.{gif,jpg}", "ext:gif,jpg"),
        ("site:example.net\u200b", "invisible"),
    ],
)
def test_a_mistaken_expression_is_refused(run, write, flag, expression, advice):
    result = run("add", write(NUTCH, "-x\n+.\n"), flag, "ext:gif", flag, expression)
    assert (result.exit_code, Path(NUTCH).read_text()) == (2, "-x\n+.\n")
    assert advice in result.stderr


@pytest.mark.parametrize(
    "expression",
    [
        "repeats >= 3",
        "site:a.org and repeats >= 3 and not repeats >= 5",
        "not (not (site:a.org and (repeats >= 3 or depth > 9)) and not ext:pdf)",
    ],
)
def test_a_rule_against_loops_is_proved(run, write, expression):
    assert run("add", write(NUTCH, "-(/[^/]+)/x\\1/\n+.\n"), "--block", expression).exit_code == 0
    urls = ["https://a.org/b/c/b/", "https://a.org/b/c/b/d/b/"]
    assert list(wildfilter.load(NUTCH).filter(urls)) == urls[:1]


@pytest.mark.parametrize(
    "expression",
    [
        '"https://example.net/"',
        'i"https://Example.net/*"',
        "https://example.net/A*",
        "site:gov,edu",
        "site:xyz,top,ru",
        "site:example.net,gov",
        "site:localhost,example.net",
    ],
)
def test_what_only_resembles_a_mistake_is_added(run, write, expression):
    result = run("add", write(NUTCH, "+.\n"), "--block", expression)
    assert (result.exit_code, PROVED in result.stderr) == (0, True)


def test_a_list_that_loses_lines_is_refused(run, write):
    write("take.txt", "a.org\n/banner/*/ad.\n")
    result = run("add", write(NUTCH, "+.\n"), "--block", "site:@take.txt")
    assert (result.exit_code, Path(NUTCH).read_text()) == (2, "+.\n")
    assert "take.txt:2:1" in result.stderr


@pytest.mark.parametrize("blocked", [["not site:b.com"], ["site:a.com"], ["*a", "not *a"]])
def test_a_block_that_leaves_no_url_is_refused(run, write, blocked):
    rules = "+^https://a\\.com/\n"
    result = run("add", write(NUTCH, rules), *(f"--block={each}" for each in blocked))
    assert (result.exit_code, Path(NUTCH).read_text()) == (2, rules)
    assert "blocks every URL that the filter accepts" in result.stderr


def test_block_may_be_repeated(run, write):
    blocks = ["--block", "site:a.org", "--block", "ext:pdf", "--block", "site:b.org"]
    assert run("add", write("a.wf", "*\n"), *blocks).exit_code == 0
    assert Path("a.wf").read_text() == "not site:a.org,b.org\nand not ext:pdf\n"


@pytest.mark.parametrize("size", [0, 10, 100_001])
def test_a_shared_list_of_any_size_overrules_a_task(run, write, size):
    write("big.txt", "".join(f"s{n}.example\n" for n in range(size)))
    text = "[filters.link]\nmatch = 'not site:@big.txt'\n[tasks.docs.link]\nmatch = 'site:a.org'\n"
    arguments = ["add", write("a.toml", text), "--task", "docs", "--allow"]
    assert (run(*arguments, "ext:pdf").exit_code, Path("a.toml").read_text()) == (1, text)
    assert run(*arguments, "ext:pdf and not site:@big.txt").exit_code == 0
    assert wildfilter.load_project("a.toml").matches("https://b.org/a.pdf", "docs")


@pytest.mark.parametrize(
    ("flag", "text"), [("--block", "not site:@vendor.txt"), ("--allow", "site:@vendor.txt")]
)
@pytest.mark.parametrize("expression", [SITE, "site:@ours.txt"])
def test_an_edit_outlives_the_list_that_covers_it_today(run, write, flag, text, expression):
    write("vendor.txt", "example.net\n")
    write("ours.txt", "example.net\n")
    assert run("add", write("a.wf", text), flag, expression).exit_code == 0
    assert "nothing changed" in run("add", "a.wf", flag, expression).stderr
    write("vendor.txt", "a.org\n")
    assert wildfilter.load("a.wf").matches("https://example.net/") == (flag == "--allow")


def conf_with(write, plugins):
    setting = f"<property><name>plugin.includes</name><value>{plugins}</value></property>"
    write("conf/nutch-site.xml", f"<configuration>{setting}</configuration>")
    return Path(write(f"conf/{NUTCH}", "+.\n"))


def test_a_ban_does_not_rest_on_a_domain_list(run, write):
    conf_with(write, "urlfilter-(regex|domain)")
    write("conf/domain-urlfilter.txt", "a.org\n")
    assert run("add", "conf", "--block", SITE).exit_code == 0
    write("conf/domain-urlfilter.txt", "a.org\nexample.net\n")
    assert not wildfilter.load("conf").matches("https://example.net/")


@pytest.mark.parametrize(
    ("expression", "status"),
    [
        ("https://example.net:443/*", 2),
        ("*#top", 2),
        ("ext:pdf or query has phpsessid", 2),
        ("query has sort", 0),
        ("*\\?*", 0),
        ("depth > 8", 0),
        ("mailto:*", 0),
    ],
)
def test_what_the_normalisers_remove_is_not_called_blocked(run, write, expression, status):
    rules = conf_with(write, "urlfilter-regex|urlnormalizer-(regex|basic)")
    rule = "<pattern>(?i)[?&amp;]phpsessid=[^&amp;]*</pattern><substitution></substitution>"
    write("conf/regex-normalize.xml", f"<regex-normalize><regex>{rule}</regex></regex-normalize>")
    result = run("add", "conf", "--block", expression)
    assert (result.exit_code, rules.read_text() == "+.\n") == (status, bool(status))
    assert ("first normalises" in result.stderr) == bool(status)


def test_a_conf_folder(run, write):
    plugins = "<name>plugin.includes</name><value>urlfilter-(regex|prefix)</value>"
    write("conf/nutch-site.xml", f"<configuration><property>{plugins}</property></configuration>")
    write("conf/prefix-urlfilter.txt", "https://\n")
    rules = Path(write(f"conf/{NUTCH}", "-x\n+.\n"))
    refused = run("add", "conf", "--allow", SITE)
    assert (refused.exit_code, rules.read_text()) == (1, "-x\n+.\n")
    assert "prefix" in refused.stderr
    assert run("add", "conf", "--allow", "https://x.org/*").exit_code == 0
    assert run("add", "conf", "--block", "site:a.org").exit_code == 0
    urls = ["https://x.org/", "https://a.org/", "https://b.org/x"]
    assert list(wildfilter.load("conf").filter(urls)) == urls[:1]


def test_a_stormcrawler_chain(run, write):
    package = "org.apache.stormcrawler.filtering"
    stages = [
        {"class": f"{package}.basic.BasicURLNormalizer"},
        {"class": f"{package}.regex.RegexURLFilter", "params": {"regexFilterFile": "r.txt"}},
    ]
    write("r.txt", "+.\n")
    chain = write("urlfilters.json", json.dumps({f"{package}.URLFilters": stages}))
    for _ in range(2):
        assert run("add", chain, "--block", SITE).exit_code == 0
        assert outline("r.txt") == b"# Block site:example.net\n-NEW\n\n+.\n"


@pytest.mark.parametrize(
    "table",
    [
        '[tasks.t.link]\nmatch = "h* or \\u0066*"  # c\n',
        "[tasks.t.link]\r\nmatch = 'h* or f*'",
        "[tasks.t.link]\r\nmatch = '''\r\nh* # c\r\nor f*\r\n'''\r\n",
        '[tasks.t.link]\nmatch = """h*\nor f* # c"""\n',
        "[tasks]\nt = { link = { match = 'h* # c' } }\n",
        "[tasks.t.link]\nmax_size = 5\n",
        "[tasks.t.image]\nmatch = 'h*'",
        "[tasks.t.link]\nfile = 'own.wf'\n",
    ],
)
@pytest.mark.parametrize("expression", ["*1", r'''re:"\d'?$"''', "# it's\n*1 # gone"])
def test_a_task(run, write, table, expression):
    write("own.wf", "h*")
    path = write("a.toml", f"[tasks.other.link]\nmatch = '*'\n{table}")
    assert run("add", path, "--task", "t", "--block", expression).exit_code == 0
    project = wildfilter.load_project(path)
    assert [project.matches(url, "t") for url in ("h1", "ha")] == [False, True]
    assert project.matches("h1", "other")
    assert project.matches("h1", "t", "image")
    assert tomllib.loads(Path(path).read_text())["tasks"]["other"] == {"link": {"match": "*"}}


@pytest.mark.parametrize(
    ("other", "flag", "reason"),
    [
        ("[tasks.u.link]\nfile = 'a.wf'", "--block", "also change tasks.u.link"),
        ("[tasks.t.image]\nfile = 'sub/../a.wf'", "--block", "also change tasks.t.image"),
        ("[filters.link]\nmatch = 'not *x'", "--allow", "would still reject"),
    ],
)
def test_a_task_never_changes_another(run, write, other, flag, reason):
    write("sub/unused", "")
    write("a.wf", "h*")
    path = write("a.toml", f"[tasks.t.link]\nfile = 'a.wf'\n{other}\n")
    result = run("add", path, "--task", "t", flag, "*x")
    assert (result.exit_code, Path("a.wf").read_text()) == (1, "h*")
    assert reason in result.stderr


@pytest.mark.parametrize(
    ("name", "text", "shown"),
    [
        ("fast-urlfilter.txt", "Host a.org\n  DenyPath /x\n", "\n  Domain example.net\n"),
        ("robots.txt", "User-agent: *\nDisallow: /a\n", "edit it by hand"),
    ],
)
def test_other_formats_show_what_to_paste(run, write, name, text, shown):
    result = run("add", write(name, text), "--block", SITE)
    assert (result.exit_code, Path(name).read_text()) == (1, text)
    assert shown in result.stderr
    assert "and not" not in result.stderr


def test_real_files_only_gain_lines_and_java_agrees(run, write, real_regex_files, java):
    blocked = ["http://example.net/", "https://www.EXAMPLE.net:8080/a.html"]
    near = ["http://notexample.net/", "http://example.net.org/", "http://a.org/example.net/"]
    assert real_regex_files
    for case in real_regex_files:
        old = case["path"].read_bytes()
        assert run("add", write(NUTCH, old), "--block", SITE).exit_code == 0, case["file"]
        new = Path(NUTCH).read_bytes()
        steps = SequenceMatcher(None, old.splitlines(True), new.splitlines(True), autojunk=False)
        assert {step[0] for step in steps.get_opcodes()} <= {"equal", "insert"}, case["file"]
        others = [*near, *(url for url, _ in case["verdicts"][:100] if "example.net" not in url)]
        before = java.verdicts("regex-file", old.decode(errors="replace"), others)
        after = java.verdicts("regex-file", new.decode(errors="replace"), blocked + others)
        assert after == [False, False, *before], case["file"]


def test_the_added_rule_is_explained_by_its_site(run, write):
    name = write("regex-urlfilter.txt", "+.\n")
    run("add", name, "--block", "site:example.net")
    assert 'matched "http://example.net/"' in run("explain", name, "http://example.net/x").stdout
