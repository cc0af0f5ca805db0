from pathlib import Path

import pytest

import wildfilter
from tests.support.strategies import texts_over
from wildfilter.formats.base import Writing
from wildfilter.formats.nutch import regex


@pytest.mark.parametrize(
    ("expression", "target"),
    [
        ("site:a.org and not (ext:gif,css or path:/x/* or query:*id=*)", "nutch-regex"),
        ("site:a.org and not (ext:gif or */x/*)", "nutch-automaton"),
        ("not (site:a.org or site:b.org and path:/x*)", "nutch-fast"),
        ("site:a.org,b.co.uk", "nutch-domain"),
        ("not ext:gif,css", "nutch-suffix"),
        ("http://a.org/* or ftp:*", "nutch-prefix"),
        ("site:" + ",".join(f"n{number}.org" for number in range(300)), "nutch-regex"),
    ],
    ids=lambda value: value[:30],
)
def test_convert_proves_its_output(run, expression, target):
    optimize = ["--optimize"] if target == "nutch-regex" else []
    result = run("convert", "-e", expression, "--to", target, *optimize)
    assert result.stderr.startswith("proved equivalent")


def test_a_faulty_writer_writes_nothing(run, monkeypatch):
    monkeypatch.setattr(regex, "write", lambda *_: Writing("+.gif$\n"))
    result = run("convert", "-e", "*.gif", "--to", "nutch-regex", "-o", "out")
    assert (result.exit_code, Path("out").exists()) == (1, False)
    assert "another verdict on http://example.com/" in result.stderr


def test_a_large_filter_is_written_without_a_proof(run):
    names = ",".join(f"n{number}.org" for number in range(4000))
    result = run("convert", "-e", f"site:{names}", "--to", "nutch-regex")
    assert (result.exit_code, result.stderr[:11]) == (0, "not proved:")


def test_a_backreference_inside_a_lookahead_reads_back(run, java):
    expression = r're:"(a)?b\1" and *c* or re:"(x)?y\1" and *z*'
    rules, urls = (
        run("convert", "-e", expression, "--to", "nutch-regex").stdout,
        texts_over("abc", 5),
    )
    expected = list(map(wildfilter.parse(expression).matches, urls))
    assert java.verdicts("regex-file", rules, urls) == expected
    assert list(map(wildfilter.loads(rules, "nutch-regex").matches, urls)) == expected


def test_a_long_robots_file_is_proved(run, write):
    rules = "".join(
        f"Disallow: /d{n}/*?q=\nAllow: /d{n}/*.css$\nDisallow: /p{n}/\n" for n in range(30)
    )
    result = run("convert", write("robots.txt", f"User-agent: *\n{rules}"), "--to", "wildfilter")
    assert result.stderr.startswith("proved equivalent")


def test_a_translation_carries_its_facts():
    scope = wildfilter.parse("*.html")
    translation = scope.translate("nutch-regex")
    assert translation.text == scope.dumps("nutch-regex")
    assert (translation.proved, translation.holds_on, translation.notes) == (True, None, ())
    unreadable = scope.translate("javascript")
    assert not unreadable.proved
    assert "new RegExp" in " ".join(unreadable.notes)


def test_a_proof_that_does_not_finish_is_a_doubt():
    names = ",".join(f"n{number}.org" for number in range(3001))
    translation = wildfilter.parse(f"site:{names}").translate("nutch-domain")
    assert not translation.proved
    assert "3,000 patterns" in translation.doubt
    assert translation.notes == (f"not proved: {translation.doubt}", *translation.advice)
    assert translation.remarks[0] == translation.notes[0]


def test_results_say_on_which_urls_they_hold():
    robots = wildfilter.loads("User-agent: *\nDisallow: /café", "robots")
    copy = wildfilter.parse(str(robots))
    assert not robots.matches("https://x.org/café")
    assert not copy.matches("https://x.org/caf%C3%A9")
    for format in ("regex", "wildfilter", "wget"):
        assert robots.translate(format).holds_on
    comparison = wildfilter.compare(robots, copy)
    assert comparison.relation == "equivalent"
    assert comparison.holds_on == robots.translate("regex").holds_on
    assert wildfilter.compare(copy, copy).holds_on is None


def test_a_refusal_lists_its_obstacles():
    with pytest.raises(wildfilter.TranslationError) as caught:
        wildfilter.parse("site:a.com\nor */b/*").translate("nutch-domain")
    [obstacle] = caught.value.obstacles
    assert (obstacle.text, obstacle.line, obstacle.column) == ("*/b/*", 2, 4)
    assert obstacle.reason in str(caught.value)


def test_what_no_url_decides_is_named_as_left_out(run, write):
    name = write("wgetrc", "recursive = on\nreject = zip\n")
    assert "start URL's host" in run("convert", name, "--to", "wildfilter").stderr
    assert "start URL's host" in run("diff", name, name).stderr


def test_a_fragment_never_replaces_the_configuration_that_it_came_from(run, write):
    name = write("wgetrc", "recursive = on\nreject = zip\n")
    assert run("convert", name, "--to", "wget", "-o", name).exit_code == 2
    assert Path(name).read_text() == "recursive = on\nreject = zip\n"


def test_steps_limit_the_proof():
    scope = wildfilter.parse("site:example.com and not ext:gif")
    assert scope.translate("browsertrix").proved
    assert not scope.translate("browsertrix", steps=1).proved
