import pytest

import wildfilter

PACKAGE = "org.apache.nutch.urlfilter"


def xml(properties, extra=""):
    rows = (
        f"<property><name>{name}</name><value>{value}</value>{extra}</property>\n"
        for name, value in properties.items()
    )
    return f"<configuration>\n{''.join(rows)}</configuration>"


@pytest.fixture
def conf(write):
    def load(includes, files=(), **properties):
        settings = {name.replace("_", "."): value for name, value in properties.items()}
        write("conf/nutch-site.xml", xml({"plugin.includes": includes, **settings}))
        for kind, text in dict(files).items():
            write(f"conf/{kind}-urlfilter.txt", text)
        return wildfilter.load("conf")

    return load


def test_every_stage_must_accept(conf, run):
    files = {"regex": "-[?]\n+.", "domain": "a.com", "suffix": "+\n.gif", "prefix": "ftp://"}
    scope = conf("urlfilter-(regex|domain|suffix)", files)
    urls = ["http://b.a.com/", "http://a.com/?", "http://b.com/", "http://a.com/a.gif"]
    exported = wildfilter.loads(scope.dumps("nutch-regex"), "nutch-regex")
    for each in (scope, exported, wildfilter.parse(str(scope))):
        assert list(each.filter(urls)) == urls[:1]
    report = run("explain", "conf", urls[2]).stdout
    assert "urlfilter-regex: accepts" in report
    assert "urlfilter-domain: rejects" in report
    assert "prefix-urlfilter.txt is switched off" in run("explain", "conf", urls[0]).stdout
    assert "switched off" not in report


def test_later_settings_override_earlier_ones_unless_final(write, run):
    a, b, c = urls = [f"http://{letter}/" for letter in "abc"]
    write("conf/nutch-default.xml", xml({"urlfilter.regex.rules": "+a"}))
    assert wildfilter.load("conf").matches(a)
    write("conf/nutch-site.xml", xml({"urlfilter.regex.rules": "+${letter}", "letter": "b"}))
    assert list(wildfilter.load("conf").filter(urls)) == [b]
    assert run("filter", "conf", "-D", "letter=c", input="\n".join(urls) + "\n").stdout == f"{c}\n"
    write("conf/nutch-default.xml", xml({"urlfilter.regex.rules": "+a"}, "<final>true</final>"))
    assert list(wildfilter.load("conf").filter(urls)) == [a]


@pytest.mark.parametrize(
    ("properties", "applies"),
    [
        ({}, True),
        ({"plugin_excludes": "urlfilter-regex"}, True),
        ({"plugin_excludes": "urlfilter-ignoreexempt"}, False),
        ({"plugin_auto-activation": "false"}, False),
    ],
)
def test_the_exemption_plugin_brings_in_the_regex_filter(conf, properties, applies):
    scope = conf("nutch-extensionpoints|urlfilter-ignoreexempt", {"regex": "-."}, **properties)
    assert scope.matches("http://a/") != applies


@pytest.mark.parametrize(
    ("plugin", "order"), [("our-urlfilter", ""), ("ours", "org.example.OurFilter")]
)
def test_a_filter_of_ones_own_is_an_error(conf, plugin, order):
    with pytest.raises(wildfilter.ParseError, match="is unknown"):
        conf(f"urlfilter-regex|{plugin}", {"regex": "+."}, urlfilter_order=order)


def test_excludes_and_order_switch_stages_off(conf):
    files = {"regex": "-.", "prefix": "http"}
    order = f"{PACKAGE}.prefix.PrefixURLFilter"
    assert not conf("urlfilter-(regex|prefix)", files).matches("http://a/")
    assert conf("urlfilter-(regex|prefix)", files, plugin_excludes=".*regex").matches("http://a/")
    assert conf("urlfilter-(regex|prefix)", files, urlfilter_order=order).matches("http://a/")


@pytest.mark.parametrize(
    ("kind", "verdict"),
    [("prefix", False), ("suffix", False), ("domain", True), ("domaindenylist", True)],
)
def test_a_missing_file(conf, kind, verdict):
    scope = conf(f"urlfilter-{kind}")
    assert scope.matches("http://a.com/") is verdict
    assert [warning.code for warning in scope.warnings] == ["missing-file"]


@pytest.mark.parametrize(
    ("includes", "files", "message"),
    [
        ("urlfilter-regex", {}, "urlfilter-regex: Nutch stops"),
        ("urlfilter-regex", {"regex": "+("}, "urlfilter-regex: invalid regex"),
        ("urlfilter-(validator|ours)", {}, "urlfilter-ours: this plugin is unknown"),
    ],
)
def test_a_failing_stage_is_named(conf, includes, files, message):
    with pytest.raises(wildfilter.ParseError, match=message):
        conf(includes, files)


@pytest.mark.parametrize(("part", "limit"), [("url", 19), ("url_path", 3), ("url_query", 3)])
def test_length_limits_are_inclusive(conf, part, limit):
    setting = f"urlfilter_fast_{part}_max_length"
    for allowed in (limit, limit - 1):
        scope = conf("urlfilter-fast", {"fast": ""}, **{setting: allowed})
        assert scope.matches("http://a.com/ab?cde") is (allowed == limit)


def test_validator(conf):
    good = ["http://a.com/", "ftp://1.2.3.4:21/a?b"]
    bad = ["http://localhost/", "http://u@a.com/", "http://a.com/a b", "http://a.com/../a", "a.com"]
    assert list(conf("urlfilter-validator").filter(good + bad)) == good


@pytest.mark.parametrize(
    ("variable", "value", "letter"),
    [
        ("env.LETTER:-a", None, "a"),
        ("env.LETTER:-a", "", "a"),
        ("env.LETTER:-a", "b", "b"),
        ("env.LETTER-a", None, "a"),
        ("env.LETTER-a", "", ""),
        ("env.LETTER", "b", "b"),
    ],
)
def test_environment_variables(conf, monkeypatch, variable, value, letter):
    monkeypatch.delenv("LETTER", raising=False)
    if value is not None:
        monkeypatch.setenv("LETTER", value)
    scope = conf("urlfilter-regex", urlfilter_regex_rules=f"+^/${{{variable}}}$")
    assert list(scope.filter(["/", "/a", "/b"])) == [f"/{letter}"]


@pytest.mark.parametrize(
    ("href", "message"),
    [
        ("missing.xml", "Nutch stops"),
        ("../outside.xml", "not supported"),
        ("nutch-site.xml", "includes itself"),
    ],
)
def test_an_xinclude_that_cannot_be_followed(write, href, message):
    write("outside.xml", xml({}))
    write("conf/nutch-site.xml", f'<configuration><include href="{href}"/></configuration>')
    with pytest.raises(wildfilter.ParseError, match=message):
        wildfilter.load("conf")


def test_white_space_switches_off_any_plugin(conf):
    scope = conf("urlfilter-validator|\n urlnormalizer-(basic|regex)|parse-html |\n")
    names = [warning.message.split()[-1] for warning in scope.warnings]
    assert names == ["urlnormalizer-basic", "urlnormalizer-regex", "parse-html"]


def test_checksums_are_no_seed_files(write, run):
    write("urls/seed.txt", "http://a.com/")
    write("urls/.seed.txt.crc", b"crc\0\xff")
    result = run("seeds", "-e", "*", "urls")
    assert (result.exit_code, result.stdout) == (0, "http://a.com/\n")
