"""Asks the server what the page would ask."""

from pathlib import Path

import pytest

from wildfilter.formats.discovery import required_format
from wildfilter.web.form import Form
from wildfilter.web.workbench import Workbench


class Asker:
    def __init__(self, path=None, urls=None, *, text="*", format=None, can_write=False):
        pytest.importorskip("flask", reason="needs the extra 'web'")
        from wildfilter.web.app import create_app

        format = format or (required_format(Path(path)).name if path else "wildfilter")
        form = Form({"filter": text}, format)
        self.bench = Workbench(form, path and Path(path), can_write=can_write)
        self.client = create_app(self.bench, "the token").test_client()
        self.client.environ_base["HTTP_X_TOKEN"] = "the token"
        self.open()
        if urls is not None:
            self.form["list"] = self.upload("\n".join(urls).encode()).json["list"]

    def open(self):
        self.opening = self.client.get("/internal/opening").json
        self.form = dict(self.opening["form"])
        return self.opening

    def upload(self, data, **query):
        kind = "application/octet-stream"
        return self.client.post("/internal/urls", data=data, content_type=kind, query_string=query)

    def type(self, name, text):
        self.form["files"] = self.form["files"] | {name: text}

    def post(self, question, **values):
        return self.client.post(f"/internal/{question}", json=self.form | values)

    def ask(self, question, **values):
        return self.post(question, **values).json

    def verdicts(self, **values):
        return [row["accepted"] for row in self.ask("rows", limit=1000, **values)["rows"]]

    def save(self, **values):
        body = self.form | {"versions": self.opening["versions"]} | values
        return self.client.post("/internal/save", json=body)
