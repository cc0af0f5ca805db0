import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wildfilter
from tests.support import reference
from tests.support.filters import AWKWARD_URLS, awkward_filters, crawl_filters
from tests.support.strategies import expressions, plain_urls
from wildfilter.base.extras import MissingExtra


def frame_of(spark, urls, column="url"):
    import pandas

    return spark.createDataFrame(pandas.DataFrame({column: [*urls, None]}, dtype=object))


def kept(frame, scope, **options):
    from wildfilter.spark import filter_dataframe

    return filter_dataframe(frame, scope, **options).toPandas().iloc[:, 0].tolist()


def assert_conditions_agree(spark, scopes, urls):
    conditions = [f"({scope.dumps('sql-spark')}) IS TRUE" for scope in scopes]
    frame_of(spark, urls).createOrReplaceTempView("links")
    for url, *verdicts in spark.sql(f"SELECT url, {', '.join(conditions)} FROM links").collect():
        assert verdicts == [url is not None and scope.matches(url) for scope in scopes], url


@settings(max_examples=6)
@given(st.lists(expressions(), min_size=12, max_size=12), plain_urls)
def test_random_conditions(spark, several, urls):
    assert_conditions_agree(spark, [wildfilter.parse(reference.written(e)) for e in several], urls)


def test_awkward_conditions(spark):
    assert_conditions_agree(spark, list(awkward_filters()), AWKWARD_URLS)


def test_a_conf_folder_judges_the_normalised_url(spark, write):
    write("conf/regex-urlfilter.txt", "-/private/\n+^https://example\\.com/")
    urls = ["https://example.com", "https://example.com/%70rivate/"]
    assert kept(frame_of(spark, urls), wildfilter.load("conf")) == urls[:1]


def test_corpus(spark, sampled_urls, corpus_domains):
    frame = frame_of(spark, sampled_urls).cache()
    scopes = list(crawl_filters(corpus_domains))
    for scope, native in [
        *((scope, True) for scope in scopes),
        (scopes[0], False),
        (scopes[3], None),
    ]:
        assert kept(frame, scope, native=native) == list(scope.filter(sampled_urls)) != []


@pytest.mark.parametrize("native", [True, False])
def test_null_is_dropped_and_odd_text_has_its_verdict(spark, native):
    urls = ["", "a.gif\n", "a.gif", "a\nb", "b"]
    scope = ~wildfilter.loads("-\\.gif$\n+.", "nutch-regex") | wildfilter.parse("a?b")
    frame = frame_of(spark, urls, "the `link`")
    assert kept(frame, scope, column="the `link`", native=native) == urls[:4]


def test_a_filter_that_parses_urls_its_own_way_is_shipped(spark):
    scope = wildfilter.loads("a.com", "nutch-domain")
    frame = frame_of(spark, ["http://a.com/", "gopher://a.com/"])
    assert kept(frame, scope) == ["http://a.com/"]
    with pytest.raises(wildfilter.TranslationError, match="natively"):
        kept(frame, scope, native=True)


def test_an_executor_without_the_extra_uses_matches(monkeypatch):
    module = pytest.importorskip("wildfilter.spark", reason="needs the extra 'spark'")
    import pandas

    def refuse(name):
        raise MissingExtra(name)

    urls = pandas.Series(["a", "b", None])
    monkeypatch.setattr("wildfilter.engine.matching.arrow.arrays.texts_of", refuse)
    monkeypatch.setattr(module, "pandas_udf", lambda accepts, _: lambda _: accepts(urls))
    monkeypatch.setattr(module.functions, "col", str)
    assert module._shipped(wildfilter.parse("not a"), "url").tolist() == [False, True, False]
