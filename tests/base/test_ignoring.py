import pytest

from wildfilter import lint, load, loads

IGNORE = "# wildfilter: ignore"


@pytest.mark.parametrize(
    ("format", "text", "lines"),
    [
        ("nutch-regex", f"-/a\r\n{IGNORE} dead-rule\r\n\r\n# why\r\n-/a/b\r\n-/a/c\r\n+.", [6]),
        ("nutch-regex", f"-/a\n{IGNORE} no-effect\n-/a/b\n+.", [3]),
        ("nutch-regex", f"-/a\n{IGNORE} no-effect, dead-rule\n-/a/b\n+.", []),
        ("wildfilter", f"*/a*\n  {IGNORE} no-effect\n  or */ab*\n  or */ac*", [4]),
        ("wildfilter", f"*/a* or */ab*  {IGNORE} no-effect", []),
        ("robots", f"User-agent: *\n{IGNORE} ignored-text\nDisalow: /a\nDisallow: /b\n", []),
    ],
)
def test_a_comment_silences_one_code_on_one_line(format, text, lines):
    assert [each.line for each in lint(loads(text, format))] == lines


def test_load_time_warnings_are_silenced_too(write):
    scope = loads(f"{IGNORE} trailing-space\n-/a \n-/b \n+.", "nutch-regex")
    assert [each.line for each in scope.warnings] == [3]
    write("list.txt", f"a.org\n{IGNORE} ignored-text\n||b.org^$script\n")
    assert not load(write("a.wf", "site:@list.txt")).warnings
