import pytest

from wildfilter.base.edits import edited
from wildfilter.base.source import Source
from wildfilter.formats.documents import read_text

CHAIN = """{"org.apache.stormcrawler.filtering.URLFilters": [{
"class": "org.apache.stormcrawler.filtering.regex.RegexURLFilter",
"params": {"urlFilters": ["%s", "+."]}}]}"""


def warning_and_source(format, text):
    document = read_text(Source("rules", text), format, {})
    [warning] = [each for each in document.findings if each.severity != "note"]
    return warning, document.sources[0]


@pytest.mark.parametrize(
    ("format", "text", "fixed"),
    [
        ("nutch-regex", "-a  # why\r\n+.\r\n", "# why\r\n-a\r\n+.\r\n"),
        ("nutch-regex", "-a \n+.", "-a\n+."),
        ("nutch-regex", "- a\n+.", "-a\n+."),
        ("nutch-regex", " -a\n+.", "-a\n+."),
        ("nutch-prefix", "http://a/\t\n", "http://a/\n"),
        ("stormcrawler-json", CHAIN % r"-\\.gif ", CHAIN % r"-\\.gif"),
        ("ignore-list", "\ufeff/login\n", "/login\n"),
        ("wget", "reject = gif # images\n", "# images\nreject = gif\n"),
        ("wget", "exclude_directory = /a", "exclude_directories = /a"),
        ("httrack-project", "CurrentUrl=a.com\ndepth=3", "CurrentUrl=a.com\nDepth=3"),
        ("browsertrix", "seeds: https://a.com/\nexlude: a", "seeds: https://a.com/\nexclude: a"),
    ],
)
def test_a_readers_warning_carries_its_fix(format, text, fixed):
    warning, source = warning_and_source(format, text)
    assert edited(source, warning.autofix.edits) == fixed


@pytest.mark.parametrize(
    ("format", "text"), [("stormcrawler-json", CHAIN % "-a # why"), ("nutch-regex", "- # why")]
)
def test_a_comment_is_not_moved_out_of_a_value_or_off_a_bare_sign(format, text):
    warning, _ = warning_and_source(format, text)
    assert (warning.code, warning.autofix) == ("inline-comment", None)


@pytest.mark.parametrize(
    ("rule", "column"),
    [("DenyPath /a#b", 12), ("DenyPath /a b # c", 12), ("DenyPath /a # c", None)],
)
def test_a_comment_that_touches_a_pattern_cuts_it_short(rule, column):
    document = read_text(Source("rules", f"Host a.com\n{rule}"), "nutch-fast", {})
    found = [(each.code, each.column) for each in document.findings]
    assert found == ([("ignored-text", column)] if column else [])
