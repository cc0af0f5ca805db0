import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wildfilter
from tests.support import reference, strategies
from tests.support.filters import crawl_filters

pa = pytest.importorskip("pyarrow", reason="needs the extra 'columns'")
pandas = pytest.importorskip("pandas", reason="needs pandas")
polars = pytest.importorskip("polars", reason="needs Polars")

ODD = [None, "", "http://", "https://", "http:/", "http://a.com\\a.gif", "http://a.com?/a", None]
columns = st.tuples(strategies.any_texts, strategies.plain_urls, strategies.structured_urls).map(
    lambda lists: [*lists[0], *ODD, *lists[1], *lists[2]]
)


def verdicts(scope, urls):
    return [url is not None and scope.matches(url) for url in urls]


@given(strategies.expressions(), columns)
def test_every_library_gets_the_verdicts_of_matches(expression, urls):
    scope = wildfilter.parse(reference.written(expression))
    expected = verdicts(scope, urls)
    assert scope.mask(urls) == expected
    assert scope.mask(pa.array(urls)).to_pylist() == expected
    assert scope.mask(polars.Series(urls)).to_list() == expected
    assert scope.mask(pandas.Series(urls)).tolist() == expected


@settings(max_examples=3 * settings().max_examples)
@given(st.lists(strategies.java_regexes, min_size=1, max_size=3), strategies.regex_subjects)
def test_regexes(patterns, texts):
    rules = [sign + pattern for sign, pattern in zip("++-", patterns, strict=False)]
    try:
        scope = wildfilter.loads("\n".join([*rules, "+b"]), "nutch-regex")
    except wildfilter.ParseError:
        return
    texts += strategies.texts_over("abA/.", 3)
    assert scope.mask(pa.array(texts)).to_pylist() == verdicts(scope, texts)


def test_repeated_segments():
    scope = wildfilter.loads("-.*(/[^/]+)/[^/]+\\1/[^/]+\\1/\n+.", "nutch-regex")
    urls = [f"/{chr(code)}/x/{chr(code)}/y/{chr(code)}/" for code in range(300)]
    urls += ["/a" * count for count in (5, 6, 256, 258)] + [""]
    assert scope.mask(pa.array(urls)).to_pylist() == verdicts(scope, urls)


@given(columns)
def test_a_list_with_paths_and_exceptions(urls):
    scope = wildfilter.sites(["||com^", "@@||b.a.com^", "b.org/a"])
    assert scope.mask(pa.array(urls)).to_pylist() == verdicts(scope, urls)


URLS = ["http://a.com/", None, "http://b.org/é", "", "http://b.org/"]
EXPECTED = [False, False, True, True, True]
SCOPE = wildfilter.parse("not site:a.com")


@pytest.mark.parametrize(
    "column",
    [
        pa.array(URLS, pa.large_string()),
        pa.array(URLS, pa.string_view()),
        pa.array(URLS).dictionary_encode(),
        pa.DictionaryArray.from_arrays(pa.array(range(5)), pa.array(URLS)),
        pa.array(["x", *URLS, "y"], pa.large_string())[1:-1],
        pa.chunked_array([URLS[:2], [], URLS[2:]], pa.string()),
    ],
)
def test_arrow_layouts(column):
    mask = SCOPE.mask(column)
    assert mask.to_pylist() == EXPECTED
    assert isinstance(mask, pa.ChunkedArray) == isinstance(column, pa.ChunkedArray)


@pytest.mark.parametrize("dtype", [object, "string[python]", "string[pyarrow]", "category"])
def test_pandas_keeps_its_index(dtype):
    mask = SCOPE.mask(pandas.Series(URLS, index=[*"edcba"], dtype=dtype, name="url"))
    assert mask.equals(pandas.Series(EXPECTED, index=[*"edcba"]))


@pytest.mark.parametrize("dtype", [polars.String, polars.Categorical])
def test_polars(dtype):
    mask = SCOPE.mask(polars.Series("url", URLS, dtype))
    assert (mask.name, mask.dtype, mask.to_list()) == ("url", polars.Boolean, EXPECTED)


@pytest.mark.parametrize("kind", [list, pa.array, pandas.Series, polars.Series])
def test_no_text(kind):
    assert len(SCOPE.mask(kind([]))) == 0
    assert [*map(str, SCOPE.mask(kind([None, None])))] == ["False", "False"]
    with pytest.raises(TypeError, match="text or null"):
        SCOPE.mask(kind([1, 2]))


def test_lone_surrogates():
    urls = ["\ud83d\ude00", "\U0001f600", float("nan"), "\udcff", "ab"]
    mask = wildfilter.parse("?").mask(pandas.Series(urls, dtype=object))
    assert mask.tolist() == [False, True, False, True, False]


def test_rows_by_key():
    rows = list(enumerate(URLS))
    assert list(SCOPE.filter(rows, key=lambda row: row[1])) == rows[2:]


def test_without_the_extra():
    program = """
import sys
sys.modules["pyarrow"] = None
import polars, wildfilter
scope = wildfilter.parse("a*")
print(sum(scope.mask(["a", "b", None] * 100_000)))
scope.mask(polars.Series(["a"]))
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert ran.stdout == "100000\n"
    assert ran.stderr.endswith("this needs pyarrow: pip install 'wildfilter[columns]'\n")


def test_corpus(sampled_urls, corpus_domains):
    column = pa.array(sampled_urls)
    for scope in crawl_filters(corpus_domains):
        assert scope.mask(column).to_pylist() == verdicts(scope, sampled_urls)


def test_real_nutch_files(real_regex_files, corpus_urls):
    urls = corpus_urls[::100]
    for path in (case["path"] for case in real_regex_files):
        scope = wildfilter.load(path, "nutch-regex")
        assert scope.mask(pa.array(urls)).to_pylist() == verdicts(scope, urls), path
    assert len(real_regex_files) > 20
