"""The targets `javascript` and `re2`, each in its own engine."""

import json
import subprocess
from itertools import product

import pytest

import wildfilter
from tests.support.strategies import with_lower_case_host

HOSTS = ["a.com", "x.A.com.:80", "x.a.com.:80", "a.com@b.org", "b.org", "x.pdf", "docs", "[::1]"]
PATHS = ["", "/", "/docs", "/docs/a.PDF", "//a//b/c", "/a/b/c/d", "/x/docs/", "/😀", "/a.pdf/"]
ENDS = ["", "?", "?id", "?a=/docs/x.pdf&ID=1", "?a&b&c", "#/docs/?id", "?xid=1#.pdf"]
URLS = [f"http://{''.join(parts)}" for parts in product(HOSTS, PATHS, ENDS)]
FILTERS = [
    *("site:a.com", "site:a.com/docs", "host:*.a.com", "ext:pdf", "path:/docs/*", "path:*docs*"),
    *("path:docs*", "path:/?", "path:*", "path:?*", "query has id", "query:a*", "params > 2"),
    *("depth > 0", "depth > 2", "depth <= 3", "length > 30", 're:"[0-9](?!/)"', "* and not *"),
    "(site:a.com or site:b.org) and (path:/docs/* or depth > 3) and not query has id",
    "site:a.com and path:*",
    "not (site:a.com and ext:pdf) and not *b/c*",
]
NODE = """
const [all, urls] = JSON.parse(require("fs").readFileSync(0));
const any = (patterns, url) => patterns.some(pattern => RegExp(pattern).test(url));
console.log(JSON.stringify(all.map(({include, exclude}) =>
  urls.map(url => (!include.length || any(include, url)) && !any(exclude, url)))));
"""
SHAPELESS = "*a* and *b*"


def lists(expression, target):
    return json.loads(wildfilter.parse(expression).translate(target).text)


def verdicts(expression, urls=URLS):
    return list(map(wildfilter.parse(expression).matches, urls))


def test_javascript_agrees_in_node(program):
    filters = [*FILTERS, SHAPELESS, "repeats > 1"]
    urls = with_lower_case_host(URLS)
    given = json.dumps([[lists(each, "javascript") for each in filters], urls]).encode()
    answers = json.loads(subprocess.check_output([program("node"), "-e", NODE], input=given))
    assert answers == [verdicts(each, urls) for each in filters]


@pytest.mark.parametrize("expression", FILTERS)
def test_re2_agrees_in_duckdb(expression):
    duckdb = pytest.importorskip("duckdb", reason="needs DuckDB")
    written = lists(expression, "re2")

    def found(patterns):
        query = "FROM unnest(string_split(?, ' ')) AS t(url) WHERE regexp_matches(url, ?)"
        urls = " ".join(URLS)  # DuckDB takes a list one item at a time, which is slow
        return {
            url for each in patterns for (url,) in duckdb.execute(query, [urls, each]).fetchall()
        }

    kept = found(written["include"] or ["."]) - found(written["exclude"])
    assert [url in kept for url in URLS] == verdicts(expression)


@pytest.mark.parametrize("expression", [SHAPELESS, "*a* or not *b*", "repeats > 2", 're:"(?=a)b"'])
def test_re2_names_what_it_lacks(expression):
    with pytest.raises(wildfilter.TranslationError, match=r"RE2 has no \w+"):
        lists(expression, "re2")
