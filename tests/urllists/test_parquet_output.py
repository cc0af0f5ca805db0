"""Whoever wrote a Parquet file must read the same types and values from its filtered copy."""

import datetime
import decimal
import json
from pathlib import Path

import pytest

pa = pytest.importorskip("pyarrow", reason="needs the extra 'columns'")
pq = pytest.importorskip("pyarrow.parquet")
duckdb = pytest.importorskip("duckdb")

URLS = ["http://a.com/1", "http://b.org/", "http://a.com/2"]
DUCKDB_VALUES = [
    "uuid()",
    "'{}'::json",
    "'a'::enum('a', 'b')",
    "1.5::decimal(4, 1)",
    "1.5::decimal(38, 1)",
    "'01:02:03+02'::timetz",
    "'2020-01-01 00:00:00.123456789'::timestamp_ns",
    "'9999-12-31'::timestamptz",
    "'infinity'::timestamp",
    "date '0001-01-01'",
    "18446744073709551615::ubigint",
    "map {'a': [uuid()]}",
    "{'a': [1, null], 'b': '{}'::json}",
    "'POINT(1 2)'::geometry",
    "null",
]


@pytest.fixture
def copy(run):
    def filter_to_output(*names):
        return run("filter", "-e", "site:a.com", *names, "-o", "out.parquet")

    return filter_to_output


def by_duckdb(path):
    """Give the types, and as text the rows that the filter accepts."""
    rows = duckdb.sql(f"FROM '{path}' WHERE url LIKE '%a.com%' ORDER BY url")
    return rows.columns, rows.types, rows.select("COLUMNS(*)::varchar").fetchall()


def write_by_duckdb(values, name="in.parquet", options="COMPRESSION zstd"):
    columns = ", ".join(f"{value} AS c{at}" for at, value in enumerate(values))
    duckdb.sql(f"COPY (SELECT unnest({URLS}) AS url, {columns}) TO '{name}' ({options})")


@pytest.mark.parametrize("values", [DUCKDB_VALUES, ["time '01:02:03'"]], ids=["many", "time"])
def test_duckdb_types(copy, values):
    write_by_duckdb(values)
    assert copy("in.parquet").exit_code == 0
    assert by_duckdb("out.parquet") == by_duckdb("in.parquet")


@pytest.mark.parametrize("codec", ["uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4"])
def test_the_compression_is_kept(copy, codec):
    write_by_duckdb([1], options=f"COMPRESSION {codec}")
    copy("in.parquet")
    query = "SELECT DISTINCT compression FROM parquet_metadata(['in.parquet', 'out.parquet'])"
    assert len(duckdb.sql(query).fetchall()) == 1


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (["interval 3 day"], "'c0' would lose its type, Interval"),
        (["[interval 3 day]"], "would lose its type, Interval"),
        (["1::variant"], "'c0' would lose its type, Variant"),
        (["time '01:02:03'", "'01:02:03+02'::timetz"], "'c0' would lose its type, Time"),
    ],
)
def test_a_type_that_cannot_be_kept_is_refused(run, copy, values, words):
    write_by_duckdb(values)
    result = copy("in.parquet")
    assert (result.exit_code, Path("out.parquet").exists()) == (2, False)
    assert words in result.stderr
    assert run("filter", "-e", "site:a.com", "in.parquet", "-c").stdout == "2\n"


def test_geometries_of_two_files_get_no_false_bounds(copy):
    write_by_duckdb(["'POINT(1 2)'::geometry"], "a.parquet")
    write_by_duckdb(["'LINESTRING(7 8, 9 9)'::geometry"], "b.parquet")
    assert copy("a.parquet", "b.parquet").exit_code == 0
    column = json.loads(pq.read_metadata("out.parquet").metadata[b"geo"])["columns"]["c0"]
    assert (column["geometry_types"], "bbox" in column) == ([], False)


@pytest.mark.parametrize("index", [range(10, 40, 10), [7, 3, 5]])
def test_pandas_types_and_index(copy, index):
    pandas = pytest.importorskip("pandas")
    columns = {
        "url": URLS,
        "size": pandas.Categorical([*"sml"], categories=[*"smlx"], ordered=True),
        "count": pandas.array([1, 2, None], "Int16"),
        "at": pandas.date_range("2020", periods=3, freq="ns", tz="Asia/Tokyo"),
        "took": pandas.to_timedelta([1, 2, 3]),
        "month": pandas.period_range("2020", periods=3, freq="M"),
        "span": pandas.interval_range(0, 3),
    }
    pandas.DataFrame(columns, pandas.Index(index, name="id")).to_parquet("in.parquet")
    assert copy("in.parquet").exit_code == 0
    expected = pandas.read_parquet("in.parquet").iloc[[0, 2]]
    pandas.testing.assert_frame_equal(pandas.read_parquet("out.parquet"), expected)


def test_polars_types(copy):
    polars = pytest.importorskip("polars")
    columns = {
        "url": URLS,
        "size": polars.Series([*"sml"], dtype=polars.Enum([*"smlx"])),
        "kind": polars.Series([*"aba"], dtype=polars.Categorical),
        "pair": polars.Series([[1, 2]] * 3, dtype=polars.Array(polars.Int8, 2)),
        "time": datetime.time(1),
        "took": datetime.timedelta(1),
        "price": decimal.Decimal("1.50"),
    }
    frame = polars.DataFrame(columns)
    frame.write_parquet("in.parquet")
    assert copy("in.parquet").exit_code == 0
    assert polars.read_parquet("out.parquet").schema == frame.schema
    assert polars.read_parquet("out.parquet").equals(frame[[0, 2]])


@pytest.mark.parametrize(
    ("unit", "ticks"), [("ns", [1, 2, -1]), ("us", [253402214400000001, 0, -62135596799999999])]
)
def test_int96_timestamps(copy, unit, ticks):
    times = pa.array(ticks, pa.timestamp(unit))
    nested = pa.MapArray.from_arrays([0, 1, 2, 3], [*"abc"], times)
    table = pa.table({"url": URLS, "at": times, "nested": nested})
    pq.write_table(table, "in.parquet", use_deprecated_int96_timestamps=True, store_schema=False)
    assert copy("in.parquet").exit_code == 0
    written = pq.read_table("out.parquet", coerce_int96_timestamp_unit=unit)
    assert written["at"].cast(pa.int64()).to_pylist() == ticks[::2]
    assert by_duckdb("out.parquet") == by_duckdb("in.parquet")


def test_int96_timestamps_that_fit_no_unit_are_refused(copy):
    fine, far = pa.array([1] * 3, pa.timestamp("ns")), pa.array([2**57] * 3, pa.timestamp("us"))
    table = pa.table({"url": URLS, "fine": fine, "far": far})
    pq.write_table(table, "in.parquet", use_deprecated_int96_timestamps=True)
    assert "cannot be kept together" in copy("in.parquet").stderr


@pytest.mark.parametrize("more", ["", ", timestamp_ntz'9999-12-31 01:02:03' AS local"])
def test_spark_types_and_partitions(copy, spark, more):
    rows = spark.sql(
        "SELECT url, timestamp'9999-12-31 01:02:03.000004' AS far, 1.5 AS price,"
        " array(named_struct('at', timestamp'1600-01-01 01:02:03.000004')) AS old,"
        f" interval 3 day AS took, map('a', 1Y) AS small {more}, length(url) AS size"
        " FROM VALUES ('http://a.com/1'), ('http://b.org/'), ('http://a.com/22') AS t(url)"
    )
    rows.coalesce(1).write.partitionBy("size").parquet(str(Path("in").resolve()))
    assert copy("in").exit_code == 0
    before, after = (spark.read.parquet(str(Path(n).resolve())) for n in ("in", "out.parquet"))
    assert after.schema == before.schema
    text = "to_json(struct(*))"
    expected = before.where("url LIKE '%a.com%'").selectExpr(text, "unix_micros(far)").collect()
    assert sorted(after.selectExpr(text, "unix_micros(far)").collect()) == sorted(expected)
    (names, types, values), original = by_duckdb("out.parquet"), by_duckdb("in/*/*.parquet")
    assert (names, types[:-1], values) == (original[0], original[1][:-1], original[2])
