"""DuckDB runs the conditions here. Spark runs its own in test_spark.py."""

import pytest
from hypothesis import assume, given

import wildfilter
from tests.support import reference
from tests.support.filters import AWKWARD_URLS, awkward_filters, crawl_filters
from tests.support.sizes import largest_written
from tests.support.strategies import expressions, java_regexes, plain_urls, regex_subjects


@pytest.fixture(scope="module")
def selected():
    connection = pytest.importorskip("duckdb", reason="needs duckdb").connect()

    def select(scope, urls, column="url"):
        condition = scope.dumps("sql-duckdb", url_column=column)
        name = column.replace('"', '""')
        table = f"""(SELECT unnest(string_split(?, chr(10)) || [NULL]) AS "{name}")"""
        rows = connection.execute(f"SELECT * FROM {table} WHERE {condition}", ["\n".join(urls)])
        return [url for (url,) in rows.fetchall()]

    return select


@given(expressions(), plain_urls)
def test_random_filters(selected, expression, urls):
    scope = wildfilter.parse(reference.written(expression))
    assert selected(scope, urls) == [url for url in urls if reference.accepts(expression, url)]


@given(java_regexes, regex_subjects)
def test_random_regexes(selected, pattern, subjects):
    subjects = [subject for subject in subjects if subject.isprintable() and subject]
    assume(subjects)
    try:
        scope = wildfilter.loads(f"+{pattern}", "nutch-regex")
        rows = selected(scope, subjects)
    except (wildfilter.ParseError, wildfilter.TranslationError):
        assume(False)
    assert rows == list(scope.filter(subjects))


def test_awkward_text(selected):
    for scope in awkward_filters():
        assert selected(scope, AWKWARD_URLS, 'a "url"') == list(scope.filter(AWKWARD_URLS))


def test_corpus(selected, sampled_urls, corpus_domains):
    for scope in crawl_filters(corpus_domains):
        assert sorted(selected(scope, sampled_urls)) == sorted(scope.filter(sampled_urls)) != []


def test_long_site_lists_fold_case_as_the_matcher_does(selected):
    scope = wildfilter.parse("site:k.com,é.com,[::1]," + ",".join(f"n{n}.org" for n in range(30)))
    hosts = ["K.com", "\u212a.com", "a.É.com.", "k.com..", "xk.com", "[::1]:8", "u@N1.org", ""]
    urls = [f"http://{host}/" for host in hosts]
    assert sorted(selected(scope, urls)) == sorted(scope.filter(urls))


@pytest.mark.parametrize("others", [0, 30])
def test_ranges_and_international_names(selected, others):
    padding = [entry for n in range(others) for entry in (f"n{n}.org", f"11.{n}.0.0/16")]
    scope = wildfilter.sites(["10.0.0.0/9", "xn--bcher-kva.de", *padding])
    listed = ["http://10.127.0.1/", "http://u@10.0.0.0.:81", "http://www.BÜCHER.de/"]
    unlisted = ["http://10.128.0.1/", "http://10.0.0.1.a.com/", "http://bucher.de/"]
    assert selected(scope, listed + unlisted) == listed


@pytest.mark.parametrize("expression", ["*", "not *", "not *a*", "not site:b.org", "not host:b*"])
def test_null_is_never_selected(selected, expression):
    assert None not in selected(wildfilter.parse(expression), ["http://x/"])


def test_a_pattern_too_large_for_re2_is_refused():
    with pytest.raises(wildfilter.TranslationError, match="too large"):
        wildfilter.parse(r're:"\p{L}{900}"').dumps("sql-duckdb")


@pytest.mark.parametrize(
    "pattern",
    [r"\p{L}{%d}", r"x\P{L}{1,%d}y", "(?:" + "é" * 900 + "){%d}", "(?:" + "x." * 99 + "){%d}"],
    ids=["class", "optional", "text", "dots"],
)
def test_the_largest_repeat_that_duckdb_is_given_still_compiles(selected, pattern):
    assert selected(largest_written(pattern, "sql-duckdb", 1000), ["http://q/"]) == []


def test_patterns_that_fit_only_apart_are_not_merged(selected):
    scope = wildfilter.parse(" or ".join(rf're:"/{n}/\p{{L}}{{25}}"' for n in range(30)))
    assert selected(scope, ["/7/" + "é" * 25, "/7/é"]) == ["/7/" + "é" * 25]


def test_what_re2_lacks_is_refused_by_name():
    scope = wildfilter.parse(r're:"a(?=b)b+c" or re:"(a+)\1" or re:"(\d{50}x){50}" or *fine*')
    with pytest.raises(wildfilter.TranslationError) as refusal:
        scope.dumps("sql-duckdb")
    assert [line.rpartition("has no ")[2] for line in str(refusal.value).split("\n")[1:-1]] == [
        "lookahead",
        "backreference",
        "repeat count above 1,000",
    ]
