import pickle

import pytest

import wildfilter

URLS = ["https://a.org/", "https://www.casino.example/", None, "https://a.org/x.gif"]
CAUSES = [None, "gambling:2: casino.example", None, "<expression>:1: ext:gif"]
SCOPE = ~wildfilter.sites(["bet.example", "casino.example"], name="gambling") & wildfilter.parse(
    "not ext:gif"
)


def test_a_list_names_the_entry_or_operand():
    assert SCOPE.rejected_by(URLS) == CAUSES
    assert pickle.loads(pickle.dumps(SCOPE)).rejected_by(URLS) == CAUSES


@pytest.mark.parametrize(
    ("text", "format", "cause"),
    [
        ("# images\n-\\.gif$\n+.", "nutch-regex", "<string>:2: -\\.gif$"),
        ("+html", "nutch-regex", "<string>: no rule matched"),
        ("not site:a.org", "wildfilter", "<string>:1: site:a.org"),
        ("not site:b.org,a.org", "wildfilter", "<string>:1: a.org"),
        ("site:b.org,c.org", "wildfilter", "<string>:1: site:b.org,c.org"),
        ("*.html\n  or *.pdf", "wildfilter", "<string>:1: *.html or *.pdf"),
    ],
)
def test_each_kind_of_cause(text, format, cause):
    assert wildfilter.loads(text, format).rejected_by(["https://a.org/x.gif"]) == [cause]


def test_each_kind_of_column_gives_its_own_kind():
    pandas, arrow, numpy = map(pytest.importorskip, ("pandas", "pyarrow", "numpy"))
    series = SCOPE.rejected_by(pandas.Series(URLS, index=[*"wxyz"], name="url"))
    assert (series.tolist(), [*series.index], series.name) == (CAUSES, [*"wxyz"], "url")
    assert SCOPE.rejected_by(arrow.array(URLS)) == arrow.array(CAUSES)
    assert SCOPE.rejected_by(arrow.chunked_array([URLS])) == arrow.chunked_array([CAUSES])
    assert SCOPE.rejected_by(arrow.array(URLS[:1])).type == arrow.string()
    assert SCOPE.rejected_by(numpy.array(URLS)).tolist() == CAUSES


@pytest.mark.parametrize("engine", ["in-memory", "streaming"])
def test_an_expression_gives_an_expression(engine):
    polars, _ = map(pytest.importorskip, ("polars", "pyarrow"))
    url, frame = polars.col("url"), polars.LazyFrame({"url": URLS})
    query = frame.select(kept=SCOPE.mask(url), why=SCOPE.rejected_by(url))
    assert query.collect_schema() == {"kept": polars.Boolean, "why": polars.String}
    result = query.collect(engine=engine).to_dict(as_series=False)
    assert result == {"kept": [True, False, False, False], "why": CAUSES}
    assert frame.filter(SCOPE.mask(url)).collect(engine=engine)["url"].to_list() == URLS[:1]
    assert query.head(0).collect(engine=engine).height == 0


@pytest.mark.parametrize("column", ["https://a.org/", [1]])
def test_anything_else_is_refused(column):
    with pytest.raises(TypeError):
        SCOPE.rejected_by(column)


def test_no_entry_is_blamed_for_a_url_that_a_list_lacks():
    allowed = wildfilter.sites(["a.org"], name="partners")
    assert allowed.rejected_by(["https://b.org/"]) == ["<sites>:1: site:@partners"]
