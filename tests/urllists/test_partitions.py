from datetime import date
from pathlib import Path

import pytest

pa = pytest.importorskip("pyarrow", reason="needs the extra 'columns'")
pq = pytest.importorskip("pyarrow.parquet")


def data_set(*folders, **columns):
    names = [Path("in", folder, "p.parquet") for folder in folders]
    for name in names:
        name.parent.mkdir(parents=True)
        pq.write_table(pa.table({"url": ["http://a.com/"], **columns}), name)
    return names


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["2020"], [2020]),
        (["2020", "__HIVE_DEFAULT_PARTITION__"], [2020, None]),
        (["-1", "9000000000"], [-1, 9000000000]),
        (["2020-01-02"], [date(2020, 1, 2)]),
        (["01", "10"], ["01", "10"]),
        (["a%2Fb%3Dc"], ["a/b=c"]),
    ],
)
def test_a_folder_name_becomes_a_column(run, texts, values):
    data_set(*(f"key={text}/lang=en" for text in texts))
    assert run("filter", "-e", "*", "in", "-o", "out").exit_code == 0
    rows = [{"url": "http://a.com/", "key": value, "lang": "en"} for value in values]
    assert pq.read_table("out").to_pylist() == rows


def test_files_named_one_by_one_keep_what_tells_them_apart(run):
    run("filter", "-e", "*", *data_set("run=1/year=2020", "run=1/year=2021"), "-o", "out")
    assert pq.read_table("out").drop_columns("url").to_pydict() == {"year": [2020, 2021]}


def test_a_stored_column_is_not_added_again(run):
    data_set("year=2020", year=[2020])
    run("filter", "-e", "*", "in", "-o", "out")
    assert pq.read_schema("out").names == ["url", "year"]


def test_different_partitions_are_refused(run):
    data_set("year=2020", "month=1")
    assert "differ in schema" in run("filter", "-e", "*", "in", "-o", "out").stderr


def test_a_table_with_deleted_rows_is_refused(run, write):
    data_set("year=2020")
    write("in/_delta_log/0.json", "{}")
    assert "Delta Lake" in run("filter", "-e", "*", "in", "-o", "out").stderr
