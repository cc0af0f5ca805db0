"""A command's export has the rules that a person would write, and the command's verdicts."""

from itertools import product

import pytest
import yaml

import wildfilter

WGET = "wget -r -np -X /docs/old https://example.com/docs/"
REQUEST = '{"url": "https://example.com/docs/", "excludePaths": ["^/docs/old/"]}'
URLS = [
    "".join(parts)
    for parts in product(
        ["http://", "https://"],
        ["example.com", "example.com:81", "b.org", "example.com.b.org", "example.com:1@b.org"],
        ["/", "/docs/", "/docs/a", "/docs/a.zip", "/docs/old/a", "/x/docs/", "/?a=/docs/"],
    )
]


@pytest.mark.parametrize("target", ["browsertrix", "nutch-regex", "firecrawl"])
@pytest.mark.parametrize(
    ("text", "format"),
    [(WGET, "command"), (f"{WGET} --https-only -R zip", "command"), (REQUEST, "firecrawl")],
)
def test_a_start_folder_needs_no_lookahead(text, format, target):
    scope = wildfilter.loads(text, format)
    export = scope.translate(target)
    assert export.proved
    assert "(?" not in export.text
    assert "[hH]" not in export.text
    copy = wildfilter.loads(export.text, target)
    urls = [url for url in URLS if target != "firecrawl" or not url.endswith(".zip")]
    assert list(filter(copy.matches, urls)) == list(filter(scope.matches, urls))


def test_httrack_hosts_are_written_once_for_browsertrix():
    text = "httrack https://example.com/ '+https://cdn.b.org/*' '-example.com/1/*' '+b.org/*'"
    crawl = yaml.safe_load(wildfilter.loads(text, "command").dumps("browsertrix"))
    assert sorted(crawl["include"]) == [
        r"^(?=https?://example\.com/|https://cdn\.b\.org/)(?!https?://example\.com/1/)",
        r"^https?://b\.org/",
    ]
