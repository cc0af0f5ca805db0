import gzip
from pathlib import Path

import pytest

from tests.web.asking import Asker


@pytest.mark.parametrize("served", ["*", "* and (", "# site:@secret.wf\n(site:@my-secret.wf"])
@pytest.mark.parametrize("question", ["check", "lint", "translate"])
@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("wildfilter", "site:@secret.wf"),
        ("project", "[filters.link]\nfile = 'secret.wf'"),
        ("project", "[filters.link]\nmatch = 'site:@secret.wf'"),
        ("project", "[filters.link]\nfile = '.'"),
        ("nutch-conf", "."),
    ],
)
def test_a_request_cannot_make_it_read_a_file(write, served, question, format, text):
    write("secret.wf", "hidden.org")
    write("regex-urlfilter.txt", "+hidden")
    answer = Asker(write("scope.wf", served)).post(
        question, files={"scope.wf": text}, format=format
    )
    assert "error" in answer.json
    assert "hidden" not in answer.text


def test_nor_can_a_fix_or_an_addition(write):
    write("secret.txt", "hidden.org")
    page = Asker(write("scope.wf", "*"))
    assert "only in a filter that is loaded" in page.ask("add", block=["site:@secret.txt"])["error"]
    page.type("scope.wf", "stie:@secret.txt")
    answers = [page.post("fix", finding=each["id"]) for each in page.ask("lint")["findings"]]
    assert answers
    assert all("error" in each.json and "hidden" not in each.text for each in answers)


@pytest.mark.parametrize(
    ("path", "name", "typo", "fixed"),
    [
        ("a.wf", "a.wf", 'not " site:@hosts.txt', "site:@hosts.txt"),
        ("a.toml", "a.toml", "[filters.link\nfile = 'b.wf'", "[filters.link]\nfile = 'b.wf'"),
        ("a.toml", "a.toml", "[filters.link\nfile = 'conf'", "[filters.link]\nfile = 'conf'"),
        ("conf", "nutch-site.xml", "<configuration>", "<configuration/>"),
    ],
)
def test_the_files_behind_a_typo_are_read_once_it_is_fixed_and_saved(
    write, path, name, typo, fixed
):
    write("hosts.txt", "a.org")
    write("b.wf", "site:@hosts.txt")
    write("conf/regex-urlfilter.txt", "+a.org")
    write(f"conf/{name}" if path == "conf" else name, typo)
    page = Asker(path, ["http://a.org/", "http://b.org/"], can_write=True)
    assert page.ask("check")["errors"]
    page.type(name, fixed)
    assert "save the filter" in page.ask("check")["error"]
    answer = page.save().json
    assert answer["saved"] == [name]
    assert len(answer["opening"]["order"]) > 1
    assert page.verdicts() == [True, False]


def test_a_file_that_was_missing_is_still_missing(write):
    page = Asker(write("a.wf", "site:@hosts.txt"))
    assert page.ask("check")["error"] == "hosts.txt: No such file or directory"


def test_a_heritrix_job_without_its_seeds(write):
    job = """<beans xmlns="http://www.springframework.org/schema/beans">
    <bean id="seeds" class="org.archive.modules.seeds.TextSeedModule"><property name="textSource">
      <bean class="org.archive.spring.ConfigFile"><property name="path" value="seeds.txt"/></bean>
    </property></bean>
    <bean id="scope" class="org.archive.modules.deciderules.DecideRuleSequence">
      <property name="rules"><list>
        <bean class="org.archive.modules.deciderules.RejectDecideRule"/>
        <bean class="org.archive.modules.deciderules.surt.SurtPrefixedDecideRule"/>
      </list></property>
    </bean></beans>"""
    page = Asker(write("job.cxml", job), ["http://a.org/"])
    assert "seeds.txt" in page.ask("check")["error"]
    write("seeds.txt", "http://a.org/")
    assert page.open()["order"] == ["job.cxml", "seeds.txt"]
    assert "error" not in page.ask("check")


def test_a_change_on_disk_is_noticed_and_opened(write):
    page = Asker(write("a.wf", "a"))
    key, versions = page.opening["key"], page.opening["versions"]
    assert page.client.get("/internal/versions").json["versions"] == versions
    write("a.wf", "b")
    assert page.client.get("/internal/versions").json["versions"] != versions
    assert (page.open()["form"]["files"], page.opening["key"]) == ({"a.wf": "b"}, key)


def test_a_compressed_list_is_read_only_and_not_sent_whole(write):
    write("h.gz", gzip.compress("".join(f"h{n}.org\n" for n in range(9000)).encode()))
    page = Asker(write("a.wf", "site:@h.gz"), ["http://h8999.org/"], can_write=True)
    assert page.opening["read_only"] == ["h.gz"]
    assert "h8999" not in page.form["files"]["h.gz"]
    assert page.verdicts() == [True]
    assert page.save().json["saved"] == []


def test_saving_keeps_the_bytes_of_other_lines(write):
    write("regex-urlfilter.txt", b"\xef\xbb\xbf# \xe9\r\n-a\r\n# \xe8\n-b\r\n+.")
    page = Asker("regex-urlfilter.txt", can_write=True)
    text = page.form["files"]["regex-urlfilter.txt"]
    assert text == "# \udce9\n-a\n# \udce8\n-b\n+."
    pasted = page.save(files={"regex-urlfilter.txt": text.replace("\udce9", "\ufffd")})
    assert "is not UTF-8" in pasted.json["error"]
    page.type("regex-urlfilter.txt", text.replace("-a", "-x\n-y").replace("-b", "-z"))
    answer = page.save().json
    saved = Path("regex-urlfilter.txt").read_bytes()
    assert saved == b"\xef\xbb\xbf# \xe9\r\n-x\r\n-y\r\n# \xe8\n-z\r\n+."
    page.type("regex-urlfilter.txt", "+.")
    assert page.save().status_code == 409
    assert page.save(versions=answer["opening"]["versions"]).json["saved"] == [
        "regex-urlfilter.txt"
    ]


@pytest.mark.parametrize(
    ("path", "text", "late"),
    [
        ("a.wf", "site:@late.txt", "late.txt"),
        ("a.toml", "[filters.link]\nfile = 'late.wf'\n", "late.wf"),
        ("conf/nutch-site.xml", "<configuration/>", "conf/regex-urlfilter.txt"),
    ],
)
def test_a_missing_file_is_noticed_when_it_arrives(write, path, text, late):
    page = Asker(Path(write(path, text)).parts[0])
    assert page.client.get("/internal/versions").json.items() <= page.opening.items()
    write(late, "a.org\n")
    assert not page.client.get("/internal/versions").json.items() <= page.opening.items()
    assert Path(late).name in page.open()["order"]


def test_what_saving_refuses(write):
    assert Asker(write("a.wf", "a")).save(files={"a.wf": "b"}).status_code == 403
    page = Asker("a.wf", can_write=True)
    page.type("a.wf", "b")
    assert page.save(files={"a.wf": "b", "other.wf": "b"}).status_code == 400
    assert page.save(versions={}).status_code == 409
    assert [each.read_text() for each in Path().iterdir()] == ["a"]
    write("a.wf", "theirs")
    assert page.save().status_code == 409
    page.client.get("/internal/opening")  # as another tab would
    assert page.save().status_code == 409
    assert Path("a.wf").read_text() == "theirs"
