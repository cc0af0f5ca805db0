import itertools
import pickle
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import wildfilter


def test_filter_is_lazy():
    numbers = wildfilter.parse("*7").filter(map(str, itertools.count()))
    assert list(itertools.islice(numbers, 2)) == ["7", "17"]


def test_a_line_is_judged_without_its_line_end():
    scope = wildfilter.parse("not site:bad.com and not ext:gif")
    lines = ["https://bad.com\n", "https://a.com/x.gif\r\n", "https://a.com/\r\n"]
    assert list(scope.filter(lines)) == ["https://a.com/\r\n"]


def test_one_url_is_not_taken_for_its_letters():
    with pytest.raises(TypeError, match="matches"):
        wildfilter.parse("*").filter("http://example.com/")


def test_a_filter_is_immutable():
    with pytest.raises(AttributeError):
        wildfilter.parse("*").matches = None


def test_its_methods_and_errors_pickle():
    assert pickle.loads(pickle.dumps(wildfilter.parse("a*").matches))("ab")
    with pytest.raises(wildfilter.ParseError) as caught:
        wildfilter.parse("a b")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_threads_can_share_a_filter():
    scope = wildfilter.parse(" or ".join(f"*/{number}/*x" for number in range(0, 500, 2)))
    with ThreadPoolExecutor(8) as pool:
        verdicts = list(pool.map(scope.matches, (f"/{number}/x" for number in range(500))))
    assert verdicts == [True, False] * 250


def test_a_slow_regex_names_the_rule_and_the_url():
    scope = wildfilter.loads("+b\n+^(a|aa)+$", "nutch-regex")
    with pytest.raises(wildfilter.MatchTimeout, match=r":2:1: \+\^\(a\|aa\)\+\$: .* on a+!"):
        scope.matches("a" * 80 + "!")


def test_the_format_comes_from_the_name(write):
    assert wildfilter.load(write("regex-urlfilter.txt.template", "+a")).matches("a")
    with pytest.raises(wildfilter.WildfilterError, match="does not tell the format"):
        wildfilter.load(write("rules.txt", "+a"))
    with pytest.raises(FileNotFoundError):
        wildfilter.load("missing.txt")


def test_an_unknown_format_lists_the_known_ones():
    with pytest.raises(wildfilter.WildfilterError, match="did you mean nutch-regex"):
        wildfilter.parse("*").dumps("nutch_regex")
    with pytest.raises(wildfilter.WildfilterError, match="regex cannot be read"):
        wildfilter.loads("a", "regex")


def test_other_threads_do_not_use_up_the_time_limit():
    scope = wildfilter.parse('re:"/(a|aa)+$"')
    url, seconds = "/!", 0.0
    while seconds < 0.1:
        url, start = url.replace("!", "a!"), time.process_time()
        scope.matches(url)
        seconds = time.process_time() - start
    with ThreadPoolExecutor(16) as pool:
        assert not any(pool.map(scope.matches, [url] * 16))


@pytest.mark.parametrize(
    "expression",
    [
        "*",
        "(*b* or (*a* and " * 25 + "*a*" + "))" * 25,
        "(*b* or *a* and not " * 32 + "*a*" + ")" * 32,
        f're:"{"(x|b?" * 32}a{")" * 32}"',
        f're:"{"(" * 50}a{")" * 50}"',
    ],
    ids=["flat", "50 levels", "96 levels", "96 levels in a regex", "50 groups"],
)
def test_the_recursion_limit_of_the_host_stays(expression):
    program = (
        "import copy, pickle, sys, wildfilter; scope = wildfilter.parse(sys.argv[1]); "
        "scope = pickle.loads(pickle.dumps(copy.copy(scope))); assert scope.matches('a'); "
        "str(scope.explain('a')), str(scope), scope.dumps('nutch-regex'), scope.to_regex(); "
        "wildfilter.compare(scope, ~scope, steps=9999); print(sys.getrecursionlimit())"
    )
    assert subprocess.check_output([sys.executable, "-c", program, expression]) == b"1000\n"


def test_a_table_is_not_taken_for_the_names_of_its_columns():
    table = pytest.importorskip("pandas", reason="needs pandas").DataFrame({"url": ["a", None]})
    for function in (wildfilter.sites, wildfilter.parse("*").filter):
        with pytest.raises(TypeError, match="one of its columns"):
            function(table)
    assert list(wildfilter.parse("not b").filter(table["url"])) == ["a"]


def test_a_list_named_without_its_at_sign_is_warned_of():
    assert wildfilter.parse("not site:hosts.txt").warnings[0].fix == "write site:@hosts.txt"


def test_pythons_own_operators_are_refused():
    with pytest.raises(TypeError, match=r"&, \| and ~"):
        _ = wildfilter.parse("site:a.com") and wildfilter.parse("not ext:pdf")


def test_repr_shows_the_operators():
    assert repr(wildfilter.parse("not ext:pdf")) == "<Filter of 1 operand: not ext:pdf>"
    assert repr(~wildfilter.parse("*a or *b")) == "<Filter of 2 operands: not (*a or ...)>"


def test_a_caller_can_see_what_a_file_was_read_as(write):
    scope = wildfilter.load(write("crawl.yaml", "seeds: [https://a.org/]\nscopeType: host\n"))
    assert (scope.format, (scope & wildfilter.parse("*a*")).format) == ("browsertrix", None)


def test_sites_takes_an_arrow_column():
    pyarrow = pytest.importorskip("pyarrow", reason="needs the extra 'columns'")
    scope = wildfilter.sites(pyarrow.chunked_array([["a.org"], ["b.org"]]))
    assert scope.mask(["https://b.org/", "https://c.org/"]) == [True, False]
