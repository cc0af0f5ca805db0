import gzip
import json
from pathlib import Path

import pytest

pa = pytest.importorskip("pyarrow", reason="needs the extra 'columns'")
pq = pytest.importorskip("pyarrow.parquet")

URLS = ["http://a.com/", "http://b.org/", None, " http://www.a.com/é ", ""]
SITE = ("-e", "site:a.com")


@pytest.fixture
def table(write):
    columns = {
        "id": pa.array(range(5), pa.int8()),
        "url": pa.array(URLS).dictionary_encode(),
        "text": pa.array([*"abcde"], pa.string_view()),
        "about": [{"link": url} if url else None for url in URLS],
    }
    pq.write_table(pa.table(columns, metadata={"by": "a test"}), "a.parquet", row_group_size=2)
    return pq.read_table("a.parquet")


def ids(name):
    return pq.read_table(name)["id"].to_pylist()


@pytest.mark.parametrize("column", [(), ("--column", "URL"), ("--column", "about.link")])
def test_rows_keep_their_schema(run, table, column):
    result = run("filter", *SITE, "a.parquet", *column, "-o", "in", "--rejected", "out")
    assert (ids("in"), ids("out"), result.exit_code) == ([0, 3], [1, 2, 4], 0)
    assert pq.read_schema("in").equals(table.schema, check_metadata=True)
    assert result.stderr == ""


def test_a_value_that_is_no_url_is_in_no_output(run):
    urls = ["http://b.org/", "a.com", None, " ", "http://", "see http://a.com/"]
    pq.write_table(pa.table({"id": range(6), "url": urls}), "a.parquet")
    result = run("filter", "-e", "not site:a.com", "a.parquet", "-o", "in", "--rejected", "out")
    assert (ids("in"), ids("out"), result.exit_code) == ([0], [2, 3], 2)
    assert "a.parquet:2: error" in result.stderr


def test_a_disguised_host_does_not_pass_a_block_list(run):
    hosts = ["a\u3002com", "\uff41.com", "a%2Ecom", "a.com&x=1", "a.com(200)", "b.org"]
    pq.write_table(pa.table({"id": range(6), "url": [f"http://{x}/" for x in hosts]}), "a.parquet")
    result = run("filter", "-e", "not site:a.com", "a.parquet", "-o", "in")
    assert (ids("in"), result.exit_code) == ([5], 2)


def test_an_empty_url_column_beside_one_of_urls_is_named(run):
    pq.write_table(pa.table({"url": ["", None], "link": URLS[:2]}), "a.parquet")
    result = run("filter", *SITE, "-c", "a.parquet")
    assert (result.exit_code, result.stdout) == (2, "")
    assert "the URLs are in: link" in result.stderr


def test_several_files_and_no_survivor(run, table):
    assert run("filter", *SITE, "a.parquet", "a.parquet", "-vc", "-o", "out").stdout == "6\n"
    assert ids("out") == [1, 2, 4, 1, 2, 4]
    run("filter", "-e", "x", "a.parquet", "-o", "out")
    assert ids("out") == []


def test_other_ways_to_read(run, write, table):
    data = Path("a.parquet").read_bytes()
    assert run("filter", *SITE, "-c", write("b.parquet.gz", gzip.compress(data))).stdout == "2\n"
    assert run("filter", *SITE, "-c", "--input", "parquet", input=data).stdout == "2\n"
    assert run("filter", *SITE, "--sign", "a.parquet").stdout.startswith("+http://a.com/\n-http")
    stats = json.loads(run("stats", *SITE, "a.parquet", "--json", "--jobs", 2).stdout)
    assert stats["total"] == 5
    assert stats["operands"][0]["examples"] == ["http://a.com/", "http://www.a.com/é"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--column", "link"], "the columns of text are: url, text, about.link"),
        (["--column", "id"], "holds int8, not text"),
        (["cut.parquet"], "cut.parquet: cannot be read as Parquet"),
        (["other.parquet"], "differ in schema"),
        (["urls.txt"], "cannot share an output"),
    ],
)
def test_an_error_leaves_the_output_alone(run, write, table, arguments, message):
    write("cut.parquet", Path("a.parquet").read_bytes()[:-20])
    write("urls.txt", "http://a.com/\n")
    pq.write_table(table.select(["url"]), "other.parquet")
    result = run("filter", *SITE, "a.parquet", *arguments, "-o", write("out", "old"))
    assert (result.exit_code, Path("out").read_text()) == (2, "old")
    assert message in result.stderr


def test_an_output_is_asked_for(run, table):
    assert "give -o FILE" in run("filter", *SITE, "a.parquet").stderr
