import re
from contextlib import ExitStack
from threading import Thread

import pytest

from tests.support.page import serving

_NETWORK_LOG = "Failed to load resource"


@pytest.fixture(scope="module")
def address():
    """A server with no filter. Nothing that a page does to it outlasts the page's storage."""
    pytest.importorskip("flask", reason="needs the extra 'web'")
    with serving() as address:
        yield address


@pytest.fixture
def tab(browser):
    """An empty tab with storage of its own. A script error or a breach of policy fails the test."""
    pytest.importorskip("flask", reason="needs the extra 'web'")
    context = browser.new_context(
        permissions=["clipboard-read", "clipboard-write"], viewport={"width": 1280, "height": 800}
    )
    trouble = []
    context.on("console", lambda said: _NETWORK_LOG in said.text or trouble.append(said.text))
    context.on("weberror", lambda event: trouble.append(event.error.stack))
    context.on("request", lambda sent: "://127.0.0.1:" in sent.url or trouble.append(sent.url))
    yield context.new_page()
    context.close()
    assert trouble == []


@pytest.fixture
def page(tab, address):
    tab.goto(address)
    tab.wait_for_selector("body.ready")
    return tab


@pytest.fixture
def serve(tab, run, monkeypatch):
    """Opens the page of a new server, run in a thread. A second call restarts it on its port."""
    from werkzeug.serving import BaseWSGIServer

    serve_forever, running, port = BaseWSGIServer.serve_forever, ExitStack(), 0

    def start(server):
        nonlocal port
        port, thread = server.port, Thread(target=serve_forever, args=(server, 0.02))
        thread.start()
        running.callback(thread.join)
        running.callback(server.shutdown)

    def open_page(*arguments):
        if port:
            tab.goto("about:blank")
            running.close()
        said = run("serve", *arguments, "--port", port).stderr
        tab.goto(re.search(r"http://127\.0\.0\.1:\d+/#\S+", said)[0])
        tab.wait_for_selector("body.ready")
        return tab

    monkeypatch.setattr(BaseWSGIServer, "serve_forever", start)
    with running:
        yield open_page
