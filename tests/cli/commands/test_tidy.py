import re
from pathlib import Path

import pytest

import wildfilter
from tests.support.jobs import job_text


def code_of(text):
    return [line for line in text.splitlines() if line.strip() and line.strip()[0] != "#"]


@pytest.fixture
def tidied(run, write):
    """Tidies a file twice, checks the report's URLs, and gives the text and the report."""

    def tidy(path, format, *options):
        first = run("tidy", path, "--from", format, *options)
        assert first.exit_code == 0, first.stderr
        second = run("tidy", write("tidied.wf", first.stdout))
        assert second.stdout == first.stdout
        assert second.stderr.endswith("no change of meaning\n")
        old, new = wildfilter.load(path, format), wildfilter.parse(first.stdout)
        for verdict, url in re.findall(r"now (accepted|rejected): (.*)", first.stderr):
            assert new.matches(url) == (verdict == "accepted") != old.matches(url)
        return first.stdout, first.stderr

    return tidy


@pytest.mark.parametrize(
    ("regex", "expression", "kind"),
    [
        (r"^https?://([a-z0-9-]+\.)*example\.com(:\d+)?(/|$)", "site:example.com", "site"),
        (r"^http://(www\.)?example\.com/docs(/|$)", "site:example.com/docs", "site"),
        (r"^http://www.example.(com|org)/*", "site:www.example.com,www.example.org", "dots"),
        (r"^http://example\.com/print", "site:example.com and path:/print*", "site"),
        (r"(?i)^http://example\.com/a/", 'site:example.com and path:i"/a/*"', "site"),
        (r"http://example\.com/(.+)", "site:example.com", "whole-site"),
        (r"\.(gif|GIF|tar\.gz)(\?.*)?$", "ext:gif,tar.gz", "ext"),
        (r"^https?://(www\d*\.)?example\.com/", "site:example.com", "site"),
        (r"^^.*\.gif$$", "ext:gif", "ext"),
        (r"\.(zip|mov|sh)$", "ext:zip,mov,sh", "ext"),
        (r".*(/[^/]+)/[^/]+\1/[^/]+\1/", "repeats >= 3", "repeats"),
        (r"(?i)(sid|phpsessid)=", "query has sid,phpsessid", "query-has"),
        (r"jsessionid", 'query has jsessionid or path:i"*;jsessionid=*"', "query-has"),
        (r"/a\.php?id=", r"*/a.php\?id=*", "question-mark"),
    ],
)
def test_idioms(tidied, write, regex, expression, kind):
    text, report = tidied(write("f.txt", f"+{regex}\n"), "nutch-regex")
    assert " ".join(code_of(text)) == expression
    assert re.search(rf"^{kind}: .*\n  line 1\n  now ", report, re.MULTILINE)


@pytest.mark.parametrize(
    "rules",
    [
        r"+^http://example\.com:8080/",
        r"+^ftp://example\.com/",
        r"+^https?://.*index\.php/",
        r"+\.com$",
        r"-\.(nl|jp|ch)$ +.",
        r"-\.(se|museum|co\.nz)$ +.",
        r"-\.example\.be$ +.",
        r"+^.{300,}",
        r"-^http://example\.com/.+ +.",
        r"-^http://example\.com/ +^https://example\.com/",
        r"-^http://example\.com/ +^https://example\.com/ +.",
        r"+^https://example\.com/ -^http://example\.com/",
        r"-\.gif$ -.",
    ],
)
def test_an_unclear_intent_or_a_harmless_rewrite_changes_nothing(tidied, write, rules):
    path = write("f.txt", rules.replace(" ", "\n"))
    text, report = tidied(path, "nutch-regex")
    assert "no change of meaning" in report
    old = wildfilter.load(path, "nutch-regex")
    assert wildfilter.compare(old, wildfilter.parse(text)).relation == "equivalent"


@pytest.mark.parametrize(("rules", "line"), [("+/a/\n+/a/b/\n", 2), ("+/a/b/\n+/a/\n", 1)])
def test_a_covered_rule_is_left_out(tidied, write, rules, line):
    text, report = tidied(write("f.txt", rules), "nutch-regex")
    assert text == "*/a/*\n"
    assert f"left out (line {line})" in report


def test_a_covered_rule_stays_below_its_comment(tidied, write):
    text, _ = tidied(write("f.txt", "+/a/\n# ours\n+/a/b/\n"), "nutch-regex")
    assert "# ours\n# no effect: +/a/b/" in text


def test_a_stock_job_gets_terms_and_one_site_for_its_hosts(tidied, write):
    seeds = [*(f"http://h{number}.a.org/" for number in range(24)), "+a.org"]
    path = write("job.cxml", job_text(seeds))
    text, _ = tidied(path, "heritrix")
    assert " ".join(code_of(text)) == (
        "site:a.org and not repeats >= 3 and not depth > 20 "
        "and (http:* or https:* or ftp:* or sftp:* or dns:* or whois:*)"
    )
    assert len(text) < len(wildfilter.load(path).dumps("wildfilter"))


def test_an_expression_keeps_its_layout_and_its_lists(run, write):
    write("hosts.txt", "example.com\n")
    write("a.wf", "# ours\r\nsite:@hosts.txt   and not (*.gif or *.js) # heavy\r\n")
    assert run("tidy", "a.wf", "-o", "a.wf").exit_code == 0
    assert (
        Path("a.wf").read_bytes() == b"# ours\r\nsite:@hosts.txt   and not (ext:gif,js) # heavy\r\n"
    )
    assert run("tidy", "a.wf", "-o", write("out/b.wf", "")).exit_code == 0
    assert "site:@../hosts.txt " in Path("out/b.wf").read_text()


def test_ignore_case_is_written_into_the_file(run):
    assert run("tidy", "-i", "-e", "*/a/* or *.gif").stdout == 'i"*/a/*" or ext:gif\n'


def test_another_format_is_not_overwritten(run, write):
    path = write("regex-urlfilter.txt", "+a\n")
    assert run("tidy", path, "-o", path).exit_code == 2
    assert Path(path).read_text() == "+a\n"


def test_another_programs_view_limits_the_report(tidied, write):
    _, report = tidied(write("f.txt", "example.com\n"), "nutch-domain")
    assert "note: this report is complete only on " in report


def test_a_regex_in_another_syntax_is_reported_at_its_own_line(tidied, write):
    text, report = tidied(write("f.txt", "\n+http://www.example.com/.*\n"), "nutch-automaton")
    assert code_of(text) == ["site:www.example.com"]
    assert re.findall(r"  line.*", report) == ["  line 2", "  line 2"]


def test_a_single_url_stays(run):
    assert run("tidy", "-e", "https://example.com/").stdout == "https://example.com/\n"


def test_urls_are_counted_by_kind(run, write):
    write("u.csv", "url\nhttp://a.org/x.gif?v=1\nhttp://a.org/x.GIF\nhttp://a.org/\n")
    report = run("tidy", "-e", "not *.gif", "--urls", "u.csv", "--column", "url").stderr
    assert report.endswith("  changes 2 of your URLs\nchanged: 2 of 3 URLs\n")


def test_the_stock_file(tidied, corpus):
    text, _ = tidied(corpus / "nutch/upstream/conf/regex-urlfilter.txt.template", "nutch-regex")
    assert len(code_of(text)) <= 10
    assert "re:" not in "".join(code_of(text))


def test_real_files_keep_most_verdicts_and_account_for_the_rest(tidied, write, real_regex_files):
    kept = total = 0
    for record in real_regex_files:
        urls = write("urls.txt", "".join(f"{url}\n" for url, _ in record["verdicts"]))
        options = ("--urls", urls, "--input", "list")  # some of the texts are not URLs
        text, report = tidied(record["path"], record["format"], *options)
        matches = wildfilter.parse(text).matches
        changed = sum(matches(url) != verdict for url, verdict in record["verdicts"])
        counts = re.findall(r"  lines? \d.*\n  now .*\n  changes (\d+) of", report)
        assert sum(map(int, counts)) == changed, record["file"]
        total += len(record["verdicts"])
        kept += len(record["verdicts"]) - changed
    assert kept / total >= 0.85


def test_a_rule_that_is_overruled_is_not_called_needless(tidied, write):
    rules = "+^https://a\\.org/\n-^https://a\\.org/private/\n"
    text, report = tidied(write("rules.txt", rules), "nutch-regex")
    assert "# overruled by" in text
    assert "warning: rules that an earlier one overrules became comments (line 2)" in report


def test_a_javascript_dot_stays_a_dot(tidied, write):
    config = "seeds:\n  - url: https://a.org/\n    exclude: 'x.{2}y\\d+'\n"
    text, _ = tidied(write("crawl.yaml", config), "browsertrix")
    assert r'"x..y\d+"' in text.replace(".{2}", "..")


def test_a_conf_folder_without_files(run):
    Path("conf").mkdir()
    result = run("tidy", "conf", "-D", "urlfilter.regex.rules=+^http://a.org/", "--steps", "900000")
    assert (result.exit_code, "site:a.org" in result.stdout) == (0, True)


def test_a_change_that_a_list_hides_today_is_reported(run, write):
    write("ban.txt", "a.org\n")
    result = run("tidy", write("a.wf", "not site:@ban.txt and site:a.org and *.gif\n"))
    assert "ext:" in result.stderr
    assert "no change of meaning" not in result.stderr


def test_copied_names_are_reported(run, write):
    write("ban.txt", "a.org\n")
    result = run("tidy", write("a.toml", "[filters.link]\nmatch = 'not site:@ban.txt'\n"))
    assert "the names in ban.txt were copied" in result.stderr


def test_a_regex_of_another_engine_keeps_its_spelling(run, write):
    result = run("tidy", write("ignores", "/posts/.+/\\d+$\n"))
    assert result.stdout == 'not re:"/posts/.+/\\d+$"\n'
    assert "only on URLs in ASCII" in result.stderr
