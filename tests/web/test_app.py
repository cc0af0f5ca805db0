from pathlib import Path

import pytest

from tests.web.asking import Asker

POSTS = [
    "check",
    "rows",
    "download",
    "explain",
    "lint",
    "fix",
    "add",
    "merge",
    "content",
    "survey",
    "translate",
    "save",
    "urls",
]


def test_another_host_name_is_refused():
    client = Asker().client
    assert client.get("/internal/opening", headers={"Host": "evil.test"}).status_code == 400
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]


@pytest.mark.parametrize("token", [None, "", "guess", "é"])
def test_without_the_token_no_route_tells_or_changes_anything(write, token):
    page = Asker(write("a.wf", "*private*"), ["http://private.example/"], can_write=True)
    page.type("a.wf", "*changed*")
    stranger = page.client.application.test_client()
    headers = {} if token is None else {"X-Token": token}
    body = page.form | {"versions": page.opening["versions"]}
    answers = [stranger.post(f"/internal/{each}", json=body, headers=headers) for each in POSTS]
    answers += (stranger.get(f"/internal/{e}", headers=headers) for e in ("opening", "versions"))
    assert {(each.status_code, *each.json) for each in answers} == {(403, "error")}
    assert Path("a.wf").read_text() == "*private*"
    assert stranger.get("/").status_code == 200


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"json": {"files": {"filter": "a" * 2**24}}}, 413),
        ({"json": {"files": {"filter": 1}}}, 400),
        ({"json": {"size": 1}}, 400),
        ({"json": {"narrow": {"rule": 1}}}, 400),
        ({"json": ["text"]}, 400),
        ({"json": {"list": "gone"}}, 409),
        ({"data": "[" * 100_000, "content_type": "application/json"}, 400),
    ],
)
def test_bad_requests(request_, status):
    answer = Asker().client.post("/internal/rows", **request_)
    assert (answer.status_code, "error" in answer.json) == (status, True)


@pytest.mark.parametrize("kind", ["text/plain", "application/x-www-form-urlencoded", None])
def test_what_another_site_can_send_is_refused(kind):
    client = Asker().client
    for route in POSTS:
        answer = client.post(f"/internal/{route}", data="{}", content_type=kind)
        assert answer.status_code == (403 if route == "save" else 415)


@pytest.mark.parametrize(
    ("values", "field"),
    [({"size": "2M"}, "size"), ({"agent": "My Bot"}, "agent"), ({"size": "500 bytes"}, None)],
)
def test_a_mistake_is_at_its_own_field(write, values, field):
    answer = Asker(write("wildfilter.toml", "[filters.link]\nmatch = '*'")).ask("check", **values)
    assert (answer.get("field"), "error" in answer) == (field, field is not None)


def test_another_format_is_offered():
    answer = Asker(text="-\\.(gif|jpg)$\n+.\n").ask("check")
    assert answer["likely_format"] == "nutch-regex"
    assert answer["errors"][0]["place"]["line"] == 1


def test_a_translation():
    answer = Asker(text="*.gif").ask("translate", target="nutch-regex")
    assert "+\\.gif$" in answer["text"]
    assert answer["notes"] == ["proved equivalent"]


def test_the_command_opens_the_page_as_it_was_asked(run, write, monkeypatch):
    pytest.importorskip("flask", reason="needs the extra 'web'")
    from werkzeug.serving import BaseWSGIServer

    apps = []
    monkeypatch.setattr(
        BaseWSGIServer, "serve_forever", lambda s: (apps.append(s.app), s.server_close())
    )
    write("u.csv", "id,url\n1,http://a.org/A\n")
    arguments = ["--urls", "u.csv", "--column", "url", "-i", "--write", "--port", 0]
    token = run("serve", write("a.wf", "*/a"), *arguments).output.split("#token=")[1].split()[0]
    client = apps[0].test_client()
    client.environ_base["HTTP_X_TOKEN"] = token
    opening = client.get("/internal/opening")
    assert opening.json["form"]["ignore_case"]
    assert token not in opening.text
    assert client.post("/internal/check", json=opening.json["form"]).json["accepted"] == 1
    assert client.post("/internal/save", json={}).status_code == 200
    assert token not in run("serve", "a.wf", *arguments).output
    assert "--write needs" in run("serve", "--write").output
