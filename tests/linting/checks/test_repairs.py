import pytest

from wildfilter.linting.checks.hosts import escape_dots
from wildfilter.linting.checks.regexes import escape_question_marks


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("^http://www.example.com/a.b", r"^http://www\.example\.com/a.b"),
        (r"^http://([a-z]*.)*example\.com/x.html", r"^http://([a-z]*\.)*example\.com/x\.html"),
        ("^https?://.*.ac.uk/", r"^https?://.*\.ac\.uk/"),
        ("^http://[^/.]+.example.(com|org)/", r"^http://[^/.]+\.example\.(com|org)/"),
        ("^http://10.0.0.1/", r"^http://10\.0\.0\.1/"),
        (".*facebook.com.*", r".*facebook\.com.*"),
        ("^(http:|https:)//a.example.info/", r"^(http:|https:)//a\.example\.info/"),
        ("^(http://|https://)example.info/", r"^(http://|https://)example\.info/"),
        (".*amsterdam.nl.*", r".*amsterdam\.nl.*"),
        (".(gif|jpg)$", r"\.(gif|jpg)$"),
    ],
)
def test_dots(before, after):
    assert escape_dots(before) == after == escape_dots(after)


def test_question_marks():
    assert escape_question_marks(r"index\.php?id=\d?") == r"index\.php\?id=\d?"


@pytest.mark.parametrize(
    "regex", [".", "a.b", "/20../", r"\Qexample.com\E", "[a.com]", "[?&]colou?r=", "^https?://.+"]
)
def test_what_may_be_meant_stays(regex):
    assert escape_question_marks(escape_dots(regex)) == regex
