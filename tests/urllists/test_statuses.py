import pytest

import wildfilter

URL = "https://a.com/x"
LISTS = {
    "a.csv": f'title,URL,Status\n"a, 200",{URL},404\nb,{URL}2,\n',
    "a.tsv": f"status_code\turl\n404.0\t{URL}\n",
    "a.jsonl": f'{{"url": "{URL}", "status": 404}}\n{{"url": "{URL}2", "status": "done"}}\n',
    "a.cdx": f" CDX N b a m s k\ncom,a)/x 20140126200624 {URL} text/html 404 ABC\n",
    "a.cdxj": f'com,a)/x 20140126200624 {{"url": "{URL}", "status": "404"}}\n',
    "crawl.log": f"2015-12-06T10:58:31.900Z   404        200 {URL} L {URL} text/html #006\n",
    "new.txt": f"21:27:13\t200/200\t---M--\t404\terror\ttext/html\tdate:x\t{URL}\t\t(from )\n",
    "scrapy.log": f"2020-01-01 10:00:00 [scrapy.core.engine] DEBUG: Crawled (404) <GET {URL}>\n",
    "wget.log": f"--2018-01-16 16:55:16--  {URL}\nConnecting to a.com|1.2.3.4|:443... connected.\n"
    "HTTP request sent, awaiting response... 404 Not Found\n",
    "part-r-00000": f"{URL}\tVersion: 7\nStatus: 3 (db_gone)\nMetadata: \n"
    " \tnutch.protocol.code=404\n",
    "own.log": f"2025-01-01 10:00:00 INFO Downloaded {URL}?status=500, status 404\n",
    "terse.log": f"{URL}:\n2018-01-16 16:55:16 ERROR 404: Not Found.\n",
}


@pytest.mark.parametrize("name", LISTS)
def test_a_lists_statuses_reach_the_survey(tmp_path, name):
    (tmp_path / name).write_text(LISTS[name])
    found = wildfilter.survey(wildfilter.read_urls(tmp_path / name))
    assert found.tables["statuses"] == [("404", 1)]


@pytest.mark.parametrize("cells", [[404, None, 200], ["404", "", "200"], [404.0, None, 200.0]])
def test_a_parquet_tables_statuses_stay_with_their_rows(tmp_path, cells):
    pa = pytest.importorskip("pyarrow", reason="needs the extra 'columns'")
    pq = pytest.importorskip("pyarrow.parquet")
    table = pa.table({"url": [URL, f"{URL}2", None] * 2, "fetch_status": cells * 2})
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=4)
    found = wildfilter.survey(wildfilter.read_urls(tmp_path / "a.parquet"))
    assert (found.total, found.tables["statuses"]) == (4, [("404", 2)])


def test_a_caller_may_give_pairs():
    pairs = [(URL, 404), (URL, "404"), (URL, 404.0), (URL, None), (URL, float("nan")), (None, 200)]
    found = wildfilter.survey([*pairs, URL])
    assert (found.total, found.tables["statuses"]) == (6, [("404", 3)])
