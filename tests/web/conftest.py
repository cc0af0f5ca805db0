from contextlib import ExitStack

import pytest

from tests.support.page import serving

_NETWORK_LOG = "Failed to load resource"


@pytest.fixture(scope="module")
def address():
    """A server with no filter. Nothing that a page does to it outlasts the page's storage."""
    with serving() as address:
        yield address


@pytest.fixture
def tab(browser):
    """An empty tab with storage of its own. A script error or a breach of policy fails the test."""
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
def serve(tab):
    """Opens the page of a new server. A second call restarts it on the same port."""
    port = 0
    with ExitStack() as server:

        def open_page(*arguments):
            nonlocal port
            server.close()
            address = server.enter_context(serving(*arguments, port=port))
            port = address.split(":")[2].split("/")[0]
            tab.goto("about:blank")
            tab.goto(address)
            tab.wait_for_selector("body.ready")
            return tab

        yield open_page
