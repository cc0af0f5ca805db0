"""DuckDB runs the conditions here. Spark runs its own in test_spark.py."""

import pytest
from hypothesis import assume, given

import wildfilter
from tests.support import reference
from tests.support.filters import AWKWARD_URLS, awkward_filters, crawl_filters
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


def test_corpus(selected, corpus_urls, corpus_domains):
    for scope in crawl_filters(corpus_domains):
        assert sorted(selected(scope, corpus_urls)) == sorted(scope.filter(corpus_urls)) != []


def test_long_site_lists_fold_case_as_the_matcher_does(selected):
    scope = wildfilter.parse("site:k.com,é.com,[::1]," + ",".join(f"n{n}.org" for n in range(30)))
    hosts = ["K.com", "\u212a.com", "a.É.com.", "k.com..", "xk.com", "[::1]:8", "u@N1.org", ""]
    urls = [f"http://{host}/" for host in hosts]
    assert sorted(selected(scope, urls)) == sorted(scope.filter(urls))


@pytest.mark.parametrize("expression", ["*", "not *", "not *a*", "not site:b.org", "not host:b*"])
def test_null_is_never_selected(selected, expression):
    assert None not in selected(wildfilter.parse(expression), ["http://x/"])


def test_what_re2_lacks_is_refused_by_name():
    scope = wildfilter.parse(r're:"a(?=b)b+c" or re:"(a+)\1" or re:"(\d{50}x){50}" or *fine*')
    with pytest.raises(wildfilter.TranslationError) as refusal:
        scope.dumps("sql-duckdb")
    assert [line.rpartition("has no ")[2] for line in str(refusal.value).split("\n")[1:-1]] == [
        "lookahead",
        "backreference",
        "repeat count above 1,000",
    ]
