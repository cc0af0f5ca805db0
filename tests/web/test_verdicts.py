import gzip

import pytest

import wildfilter
from tests.web.asking import Asker
from wildfilter.web import url_lists

URLS = ["http://a.org/1.gif", "http://a.org/x/2", "http://b.org/3.gif", "http://b.org/4"]


def test_an_edit_is_counted_against_the_opened_filter():
    page = Asker(urls=URLS, text="site:a.org")
    page.type("filter", "not *.gif")
    answer = page.ask("check")
    names = ("total", "accepted", "rejected", "newly_accepted", "newly_rejected")
    assert [answer[name] for name in names] == [4, 2, 2, 1, 1]
    assert answer["hosts"][0] == {"host": "a.org", "accepted": 1, "rejected": 1, "undecided": 0}
    rule = next(each["id"] for each in answer["rules"] if not each["accepted"])
    for narrow, kept in [
        ({"verdict": "newly_rejected"}, [0]),
        ({"rule": rule}, [0, 2]),
        ({"host": "b.org", "search": "GIF"}, [2]),
    ]:
        assert page.post("download", narrow=narrow).text.split() == [URLS[at] for at in kept]
    assert [row["changed"] for row in page.ask("rows", offset=2)["rows"]] == [False, True]


def test_an_operand_that_is_written_twice_is_counted_where_it_decides():
    page = Asker(urls=URLS)
    page.type("filter", "(*x* or\n*.gif or *4) and not (site:b.org or\n*.gif)")
    rules = [each for each in page.ask("check")["rules"] if each["label"] == "*.gif"]
    assert [(each["place"]["line"], each["count"]) for each in rules] == [(3, 1)]


def test_a_long_real_file_judges_every_url_and_places_each_rule(corpus, corpus_urls):
    path = corpus / "nutch/real/nutch-regex/galaxyeye__warps-nutch__7.txt"
    urls, scope = corpus_urls[::500], wildfilter.load(path, "nutch-regex")
    page = Asker(path, urls, format="nutch-regex")
    assert page.verdicts() == [scope.explain(url).accepted for url in urls]
    written = [each for each in page.ask("check")["rules"] if each["label"].startswith("line ")]
    assert written
    assert all(each["label"].startswith(f"line {each['place']['line']} ") for each in written)


def test_a_conf_folder_normalises_unless_told_not_to(write):
    write("conf/regex-urlfilter.txt", "-[=]\n+.\n")
    page = Asker("conf", ["https://example.com/cart;jsessionid=A1"])
    assert page.ask("rows")["rows"][0]["normalized"] == "https://example.com/cart"
    assert (page.verdicts(), page.verdicts(normalize=False)) == ([True], [False])
    answer = page.ask("explain", index=0)
    assert "normalised from" in answer["html"]
    assert (answer["place"]["file"], answer["place"]["line"]) == ("regex-urlfilter.txt", 2)


def test_an_edit_to_a_normaliser_takes_effect(write):
    rule = "<regex><pattern>a$</pattern><substitution>{}</substitution></regex>"
    rules = f"<regex-normalize>{rule}</regex-normalize>"
    write("conf/regex-urlfilter.txt", "+b$")
    write("conf/regex-normalize.xml", rules.format("b"))
    page = Asker("conf", ["https://example.com/a"])
    assert page.verdicts() == [True]
    page.type("regex-normalize.xml", rules.format("c"))
    assert page.ask("check")["newly_rejected"] == 1


def test_a_slow_regex_is_given_up():
    page = Asker(urls=["http://a", *[f"http://b/{'a' * 80}!"] * 50], text='re:"/(a|aa)+$"')
    answer = page.ask("check")
    assert (answer["accepted"], answer["undecided"]) == (1, 50)
    assert answer["rules"][0]["count"] == 47
    assert "ran out of time" in answer["rules"][0]["label"]


def test_lists_are_read_as_the_command_line_reads_them():
    page = Asker()
    answer = page.upload(b"\thttp://a.org/\nhttp://b.org/\n\n# note\n").json
    assert (answer["total"], answer["skipped"]) == (1, 1)
    table = gzip.compress(b"id;url\r\n1;http://a.org/\r\n")
    assert page.upload(table, name="a.csv.gz", column="url").json["total"] == 1
    assert page.upload(b"x", name="a.gz").json["error"].startswith("a.gz: cannot be decompressed")
    assert page.upload(b"x", field="0").json["field"] == "field"


@pytest.mark.parametrize("data", [b"\n" * 2000, b"http://a.org/\n" * 11])
def test_a_list_is_limited_after_decompression(monkeypatch, data):
    monkeypatch.setattr(url_lists, "MAX_BYTES", 1000)
    monkeypatch.setattr(url_lists, "MAX_URLS", 10)
    assert "over the page's limit" in Asker().upload(gzip.compress(data), name="a.gz").json["error"]


def test_only_a_few_lists_are_kept():
    page = Asker(urls=URLS)
    for number in range(3):
        page.upload(f"http://a.org/{number}".encode())
    assert page.ask("check")["unknown_list"]


def test_a_group_that_decides_is_counted_at_its_line():
    page = Asker(urls=URLS)
    page.type("filter", "http:*\nand not (site:b.org and *.gif)")
    places = {each["accepted"]: each["place"]["line"] for each in page.ask("check")["rules"]}
    assert places == {True: 1, False: 2}


def test_a_list_read_in_another_way_is_judged_again():
    page = Asker(urls=["http://a.org/", "a.org"])
    assert page.verdicts() == [True]
    page.form["list"] = page.upload(b"http://a.org/\na.org", input="list").json["list"]
    assert page.verdicts() == [True, True]
