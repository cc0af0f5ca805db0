import io
import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from wildfilter.base.files import opened, replacing
from wildfilter.urllists.kinds import batches_of, kind_of
from wildfilter.urllists.layout import Layout
from wildfilter.urllists.readers import json_arrays, sitemaps

A, B = "https://a.com/x?p=1&q=é", "https://b.com/"
ONLY_A = ("-e", "site:a.com")
TIME = "2026-01-05 10:00:00"
URLSET = '<?xml version="1.0"?>\n<urlset xmlns="urn:map" xmlns:image="urn:image">'
IMAGE = "<image:image><image:loc>https://c.com/</image:loc></image:image>"
#: The text above the records, a record with @ for its URL, other text between them, and the end.
LAYOUTS = {
    "cdx": (" CDX a b m\n", "@ 20260105100000 text/html\n", "", ""),
    "cdxj": ("!OpenWayback-CDXJ 1.0\n", 'com,a)/ 2026 response {"uri": "@"}\n', "", ""),
    "sitemap": (URLSET, f"\n <url>{IMAGE}<loc> <![CDATA[@]]> </loc></url>", "", "\n</urlset>\n"),
    "json": ("[", '\n {"url": "@", "tags": [1, "],"]}', ",", "\n]\n"),
    "table": ("id,Link\n", "1,@\n", "", ""),
    "jsonl": ("", '{"id": "urn:x:1", "page": {"link": "@"}}\n', "", ""),
    "text": ("", f"{TIME} INFO Got @, status 200\n", f"{TIME} INFO Sleeping\n", ""),
    "heritrix-log": ("", "2026-01-05T10:00:00.000Z   200   - @ L http://c.com/ - #1\n", "", ""),
    "httrack-log": ("date\tsize\n", "10:00:00\t1/1\t-\t200\tok\t\t\t@\t\t(from )\n", "", ""),
    "nutch-log": (
        "",
        f"{TIME},1 INFO FetcherThread - FetcherThread 4 fetching @ (queue crawl delay=5ms)\n",
        f"{TIME},2 INFO fetcher.Fetcher - * queue: http://c.com\n",
        "",
    ),
    "scrapy-log": (
        "",
        f"{TIME} [scrapy.core.engine] DEBUG: Crawled (200) <GET @> (referer: http://c.com/)\n",
        "{'link':\n 'http://c.com/'}\n",
        "",
    ),
    "wget-log": (
        "",
        f"--{TIME}--  (essai :  2)  @\n",
        "Emplacement : http://c.com/ [suivant]\n",
        "",
    ),
    "nutch-dump": (
        "",
        "@\tVersion: 7\nStatus: 2 (db_fetched)\nMetadata: \n \t_pst_=ok\n\n",
        "",
        "",
    ),
}


def listing(kind, *urls, is_whole=True):
    opening, record, between, closing = LAYOUTS[kind]
    between = between if is_whole else ""
    return opening + between.join(record.replace("@", url) for url in urls) + closing


def left_out(name, kind):
    return f"note: {name} has 2 lines with no URL, left out of every result\n" * (kind == "text")


def urls_of(stream, source, layout=Layout()):  # noqa: B008
    """Give the problems of each batch, and then its URLs."""
    found = []
    for batch in batches_of(stream, source, layout):
        urls = [url for _, _, url in batch.records(found.append)]
        found += urls
    return found


def read(text, kind, **layout):
    return urls_of(io.BytesIO(text.encode()), "f", Layout(kind=kind, **layout))


@pytest.mark.parametrize("kind", LAYOUTS)
@pytest.mark.parametrize("jobs", [1, 2])
def test_filter_writes_what_it_read(run, write, kind, jobs):
    name = write("f", listing(kind, A, B, A))
    result = run("filter", *ONLY_A, name, "--input", kind, "--rejected", "no", "--jobs", jobs)
    assert (result.exit_code, result.stderr) == (0, left_out("f", kind))
    assert result.stdout == listing(kind, A, A, is_whole=kind == "json")
    assert Path("no").read_text() == listing(kind, B)


@pytest.mark.parametrize("kind", LAYOUTS)
def test_every_command_reads_every_kind(run, write, kind):
    text = "\ufeff" + listing(kind, A, B).replace("\n", "\r\n")
    given = (write("f", text), "--input", kind)
    if kind not in ("table", "jsonl"):  # their rows are signed whole
        assert run("filter", *ONLY_A, *given, "--sign").stdout == f"+{A}\n-{B}\n"
    assert json.loads(run("stats", *ONLY_A, *given, "--json").stdout)["total"] == 2
    changes = run("diff", *ONLY_A, "-e", "*", "--json", "--urls", *given)
    assert json.loads(changes.stdout)["urls"]["only_right"] == 1
    assert run("seeds", "-e", "*", *given, "--no-normalize").stdout == f"{A}\n{B}\n"
    lines = run("explain", *ONLY_A, "-", "--input", kind, "--json", input=text).stdout.splitlines()
    assert [json.loads(line)["url"] for line in lines] == [A, B]


@pytest.mark.parametrize("kind", LAYOUTS)
def test_content_tells_the_kind(run, write, kind):
    text = listing(kind, A, B, A)
    for name in ("-", write("f.txt", text), write("hadoop.log.2020-05-01", text)):
        result = run("filter", *ONLY_A, name, input=text)
        assert (result.exit_code, result.stdout) == (
            0,
            listing(kind, A, A, is_whole=kind == "json"),
        )
        source = "<stdin>" if name == "-" else name
        assert result.stderr == f"note: {source} is read as {kind}\n" + left_out(source, kind)


@pytest.mark.parametrize("kind", LAYOUTS)
def test_content_wins_over_the_name_of_a_log(run, write, kind):
    assert run("filter", *ONLY_A, "-c", write("crawl.log", listing(kind, A, B))).stdout == "1\n"


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.CDX.gz", "cdx"),
        ("a.cdxj.zst", "cdxj"),
        ("maps/sitemap-2.xml.gz", "sitemap"),
        ("logs/crawl.log", "heritrix-log"),
        ("site/hts-cache/new.txt", "httrack-log"),
        ("hadoop.log.bz2", "nutch-log"),
    ],
)
def test_a_name_tells_the_kind_and_a_plain_list_under_it_still_works(run, write, name, kind):
    assert (kind_of(name), kind_of(name, Layout(field=1))) == (kind, "list")
    with replacing(Path(write(name, ""))) as stream:
        stream.write(f"# seeds\n{A}\tk=v\n{B}\n".encode())
    for command in (["filter"], ["seeds", "--no-normalize"]):
        assert run(*command, *ONLY_A, name).stdout == f"{A}\tk=v\n"


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("wget-log", f'{TIME} URL:{A} [5/5] -> "x" [1]\n{B}:\n{TIME} FEHLER 404: Not Found.\n'),
        ("wget-log", f"--10:00:00--  {A}\n{TIME} URL: {B} 200 OK\n"),
        ("nutch-log", f"fetching {A}\nfetch of {A} failed\nFetching {B}\n"),
        ("nutch-dump", f"\nRecno:: 0\nURL:: {A}\n\nhttp://c.com/\nRecno:: 1\nURL:: {B}\n"),
        ("nutch-dump", f"{A}\tInlinks:\n fromUrl: {B} anchor: b\n\n{B}\tInlinks:\n"),
        ("cdx", f'com,a)/ 2026 {A} -\ncom,b)/ 2026 {{"url": "{B}"}}\n'),
        ("json", json.dumps([A, {"URL": B}])),
    ],
)
def test_other_versions_of_a_layout(kind, text):
    assert read(text, kind) == [A, B]


@pytest.mark.parametrize("size", [1, 2, 7, 64])
def test_a_chunk_may_end_anywhere(monkeypatch, size):
    monkeypatch.setattr(json_arrays, "CHUNK", size)
    monkeypatch.setattr(sitemaps, "CHUNK", size)
    for kind in ("json", "sitemap"):
        assert read(listing(kind, A, B, A), kind) == [A, B, A]


@pytest.mark.parametrize("expression", ["site:a.com", "site:none.com"])
def test_a_folder_of_documents_becomes_one(run, write, expression):
    for kind in ("json", "sitemap"):
        for name, urls in {"1": [B], "2/deep": [A, B] * 3000, "3": [], "4": [A]}.items():
            write(f"{kind}/{name}", listing(kind, *urls))
        write(f"{kind}/_SUCCESS", "done")
        run("filter", "-e", expression, kind, "--input", kind, "-o", "out.zst")
        with opened(Path("out.zst")) as stream:
            items = json.load(stream) if kind == "json" else ElementTree.parse(stream).getroot()
        assert len(items) == (3001 if expression == "site:a.com" else 0)


@pytest.mark.parametrize(
    ("kind", "text", "words"),
    [
        ("json", '["http://a/",\n"http://b/"', ":2:1: not valid JSON"),
        ("json", '["http://a/",]', "not valid JSON"),
        ("json", "[]\n[]", "more after the array"),
        ("json", '{"url": "http://a/"}', "not a JSON array"),
        ("json", "[[1]]", "no URL or object"),
        ("sitemap", "\n<urlset>\n<url><loc>http://a/?a&b</loc>", ":3:1: not valid XML"),
        ("sitemap", "<urlset><url><loc>http://a/</loc></url>", "not valid XML"),
        ("sitemap", "<urlset><url/></urlset>", "needs one <loc>"),
        ("sitemap", '<!DOCTYPE a [<!ENTITY b "c">]><urlset/>', "no DOCTYPE"),
        ("sitemap", "<rss/>", "expected <urlset>"),
        ("cdx", " CDX N b\n", "no field 'a'"),
        ("cdxj", 'com,a)/ 2026 {"url\n', "no valid JSON"),
        ("nutch-dump", "Recno:: 0\n", "no URL:: line"),
    ],
)
def test_a_broken_file_is_named(run, kind, text, words):
    result = run("filter", "-e", "*", "--input", kind, input=text)
    assert result.exit_code == 2
    assert words in result.stderr


def test_a_failed_run_leaves_the_output_as_it_was(run, write):
    inputs = write("sitemap.xml", listing("sitemap", A)), write("urls", A)
    damaged = write("urls.zst", b"(\xb5/\xfd damaged")
    for given, words in ((inputs, "share"), (["out"], "lost"), ([damaged], "decompressed")):
        result = run("filter", "-e", "*", *given, "-o", write("out", "old"))
        assert (result.exit_code, Path("out").read_text()) == (2, "old")
        assert words in result.stderr


def test_a_plain_list_under_the_name_of_a_log_loses_no_line_unnoticed(run, write):
    result = run("filter", "-e", "*", write("crawl.log", f"{A}\nb.com\n"))
    assert result.stderr.splitlines()[1] == "crawl.log:2: error: not a URL: b.com"


def test_a_record_may_hold_a_whole_document(run):
    line = json.dumps({"text": "word " * 2**20, "url": A}) + "\n"
    assert run("filter", *ONLY_A, "--column", "url", input=line).stdout == line


def test_a_log_of_another_kind_than_given_is_an_error(run):
    result = run("filter", "-e", "*", "--input", "wget-log", input=listing("scrapy-log", A))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "no URL is found" in result.stderr


def test_a_request_that_was_never_made_is_no_fetch():
    line = "2026-01-05T10:00:00.000Z {0:5}   - http://a.com/{0} L http://c.com/ - #1\n"
    log = "".join(map(line.format, [200, -9998, -5001, -5003, -61, -2, 404]))
    assert read(log, None)[1:] == ["http://a.com/200", "http://a.com/-2", "http://a.com/404"]
    spider = f"Spider mode enabled.\n--{TIME}--  {A}\n\nFound 1 broken link.\n\n{A}\n\nFINISHED\n"
    assert read(spider, None)[1:] == [A]
    nutch = listing("nutch-log", A, B) + f"{TIME},3 INFO FetcherThread - Denied by robots.txt: {A}"
    assert read(nutch, None)[1:] == [B]


@pytest.mark.parametrize(
    ("line", "url"),
    [
        ("Downloaded https://a.com/a?b=1, status 200", "https://a.com/a?b=1"),
        ("see (https://a.com/A_(b)).", "https://a.com/A_(b)"),
        ("a [https://a.com/](https://b.com/)", "https://a.com/"),
        ("got ('HTTP://a.com/x',200) from https://b.com/", "HTTP://a.com/x"),
        ("\x1b[32mgot https://a.com/x\x1b[0m", "https://a.com/x"),
    ],
)
def test_text_gives_the_first_url_without_punctuation(line, url):
    assert read(line, None)[1:] == [url]


@pytest.mark.parametrize(
    "first", ["oops", "see https://c.com/", '{"url": "https://c.com/"}', "[", "a, b", "<html>"]
)
@pytest.mark.parametrize("urls", [[A], [A + ",1", B, A]])
def test_one_bad_first_line_leaves_a_plain_list(first, urls):
    problem, *found = read("\n".join([first, *urls]), None)
    assert (problem.line, problem.is_error, found) == (1, True, urls)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (f"from,to\n{A},{B}\n", "several columns hold URLs: from, to"),
        (json.dumps({"from": A, "to": B}), "several columns hold URLs: from, to"),
        (json.dumps([{"from": A, "to": B}]), "several columns hold URLs: from, to"),
        ('{"id": 1}', "no column holds URLs"),
        (f'<html>\n<a href="{A}">a</a>\n', "--input text"),
        (f"1,{A}\n1,2,{B},3\n", "--input table"),
        ("https://a.com/a.pdf,200\nhttps://a.com/b,404\n", "--input table"),
        ("PAR1\x15\x04", "--input parquet"),
    ],
)
def test_what_is_doubtful_is_an_error(run, text, words):
    result = run("filter", "-e", "*", input=text)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("a.csv", "from,URL\n", "https://c.com/,@\n"),
        ("a.csv", "", "@,200\n"),
        ("a.csv", "", '"@"\n'),
        ("a.csv", "Address\n", "@\n"),
        ("a.csv", "id,page.url\n", "1,@\n"),
        ("a.csv", "link;title\n", "@;a, b\n"),
        ("a.txt", "link,title\n", "@,a\n"),
        ("a.txt", "url\n", "@\n"),
        ("a.txt", "", "200\t@\n"),
        ("a.tsv", "title\turl\n", '"Quoted" in part\t@\n'),
        ("a.json", "", '{"Url": "@", "from": "https://c.com/"}\n'),
        ("a.ndjson", "", '{"link": "@"}\n'),
    ],
)
def test_the_column_needs_no_option(run, write, name, header, row):
    kept, dropped = row.replace("@", "https://a.com/x.pdf"), row.replace("@", B)
    result = run("filter", "-e", "ext:pdf", write(name, header + dropped + kept))
    assert (result.exit_code, result.stdout) == (0, header + kept)


@pytest.mark.parametrize(
    ("name", "kept", "rest"),
    [
        ("a.csv", f"id,url\n1,{A}\n", "2,\n3\n"),
        ("a.csv", f"url\n{A}\n", '""\n'),
        ("a.jsonl", f'{{"url": "{A}"}}\n', '{"url": null}\n{"url": ""}\n{"id": 4}\n'),
    ],
)
def test_a_row_with_no_url_is_rejected(run, write, name, kept, rest):
    result = run("filter", "-e", "*", write(name, kept + rest), "--rejected", "no")
    assert (result.exit_code, result.stdout, result.stderr) == (0, kept, "")
    report = json.loads(run("stats", "-e", "*", name, "--json").stdout)
    assert (report["accepted"], report["rejected"]) == (1, rest.count("\n"))
    assert Path("no").read_text() == kept[: kept.find("\n", 0, -1) + 1] + rest


@pytest.mark.parametrize(
    "line",
    [
        f'1.2.3.4 - - [05/Jan/2026:10:00:00 +0000] "GET /a HTTP/1.1" 200 23 "{A}" "M"',
        '1.2.3.4 - - [05/Jan/2026:10:00:00 +0000] "POST /a HTTP/2.0" 200 23',
        f"{TIME} 1.2.3.4 GET /a - 80 - 5.6.7.8 M {A} 200",
        json.dumps({"request": "GET /a HTTP/1.1", "http_referer": A}),
    ],
)
@pytest.mark.parametrize("command", [["filter", *ONLY_A], ["survey"]])
def test_an_access_log_is_not_judged_by_its_referrers(run, line, command):
    result = run(*command, input=f"{line}\n" * 3)
    assert (result.exit_code, result.stdout) == (2, "")
    assert "web server's access log" in result.stderr


def test_a_proxy_logs_whole_urls(run):
    line = f'1.2.3.4 - - "GET {A} HTTP/1.1" 200 23 "{B}" "M"\n'
    assert run("filter", *ONLY_A, input=line).stdout == line


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", f"url,link\n,{A}\n,{B}\n"),
        ("a.jsonl", f'{{"url": null, "link": "{A}"}}\n'),
        ("a.json", json.dumps([{"url": "", "link": A}])),
    ],
)
def test_an_empty_url_column_beside_one_of_urls_is_named(run, write, name, text):
    result = run("filter", *ONLY_A, "-c", write(name, text))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "the URLs are in: link\nhint: give --column" in result.stderr
    for column, count in (("link", "1\n"), ("url", "0\n")):
        assert run("filter", *ONLY_A, "-c", name, "--column", column).stdout == count


@pytest.mark.parametrize("header", ["", "url\n"])
def test_joined_files_have_later_byte_order_marks(run, header):
    result = run("filter", *ONLY_A, "-v", input=f"\ufeff{header}{B}\n\ufeff{header}{A}\n")
    assert (result.exit_code, result.stdout) == (0, f"{header}{B}\n")


@pytest.mark.parametrize(
    ("option", "header", "line"),
    [
        (["--field", 3], " CDX N b a\n", "com,a)/ 2026 @\n"),
        (["--column", "url"], "!OpenWayback-CDXJ 1.0\n", 'com,a)/ 2026 {"url": "@"}\n'),
        (["--column", "url"], '{"format": "json-pages-1.0"}\n', '{"url": "@"}\n'),
        (["--column", "meta.url"], "", '{"meta": {"url": "@"}}\n'),
        (["--column", "meta.url"], "", '{"meta": {"url": "http://c.com/"}, "meta.url": "@"}\n'),
    ],
)
def test_column_and_field_pass_a_header_on(run, option, header, line):
    kept = header + line.replace("@", A)
    result = run("filter", *ONLY_A, *option, input=kept + line.replace("@", B))
    assert (result.exit_code, result.stdout, result.stderr) == (0, kept, "")


@pytest.mark.parametrize(
    ("name", "kind", "count"),
    [
        ("heritrix-crawl.log", "heritrix-log", lambda line: " -9998 " not in line),
        ("httrack-new.txt", "httrack-log", lambda line: line[0].isdigit()),
        ("nutch-hadoop.log", "nutch-log", lambda line: " - fetching " in line),
        ("wget.log", "wget-log", lambda line: line.startswith("--20")),
        ("iana.cdx", None, lambda line: line.startswith("org,")),
        ("iana.cdxj", None, lambda line: True),
        ("sitemap.xml", None, lambda line: "<loc>" in line),
    ],
)
def test_real_files(corpus, name, kind, count):
    path = corpus / "samples" / name
    lines = list(filter(count, path.read_text().splitlines()))
    with opened(path) as stream:
        urls = list(urls_of(stream, name, Layout(kind=kind)))
    with opened(path) as stream:
        assert list(urls_of(stream, "unnamed"))[1:] == urls
    assert lines
    assert all(url in line for url, line in zip(urls, lines, strict=True))


def test_a_scrapy_log_without_fetches_names_the_log_level(run):
    line = "2026-01-01 10:00:00 [scrapy.core.engine] INFO: Spider opened\n"
    result = run("filter", "-e", "*", "--input", "scrapy-log", input=line)
    assert "LOG_LEVEL=DEBUG" in result.stderr


def test_a_table_with_no_row_is_empty_whatever_its_columns(run, write):
    result = run("filter", "-e", "*", write("a.csv", "id,link\n"))
    assert (result.exit_code, result.stdout) == (0, "id,link\n")
    assert run("filter", "-e", "*", input="id,url\n").stdout == "id,url\n"
