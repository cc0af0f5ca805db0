import re

import pytest

import wildfilter
from tests.support.site import PAGES, SCOPES

HOSTS = ["a.com", "A.COM.", "u:p@b.a.com:81", "a.com@b.net", "b.net\\@a.com"]
PATHS = ["", "/#a", "/{primary_url}", "/a ", *PAGES]
URLS = [f"http://{host}{path}" for host in HOSTS for path in PATHS]


@pytest.mark.parametrize(
    "expression",
    [
        *SCOPES,
        "site:a.com and not ext:gif and not *.HTML and depth < 4",
        'not re:i"/b\\." and not re:"#a" and not "*a " and not *{primary_url}*',
        "not */*o*/*e*/* and not query has v",
    ],
)
def test_the_joined_lines_reject_what_the_filter_does(expression):
    scope = wildfilter.parse(expression)
    export = scope.translate("ignore-list")
    lines = [line for line in export.text.splitlines() if not line.startswith("#")]
    search = re.compile("|".join(reversed(lines))).search
    assert [not search(url) for url in URLS] == [scope.matches(url) for url in URLS]
    assert export.proved
    assert not wildfilter.loads(export.text, "ignore-list").warnings


def test_a_backreference_is_refused():
    with pytest.raises(wildfilter.TranslationError, match="joins all lines"):
        wildfilter.parse(r'not re:"(/\w+)\1"').translate("ignore-list")
