"""The page, in a real browser."""

import re
import subprocess
import sys

import pytest

from tests.support.data import DATA

playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
expect = playwright.expect
pytestmark = pytest.mark.xdist_group("browser")
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]


@pytest.fixture(scope="module")
def address():
    pytest.importorskip("flask", reason="needs the extra 'web'")
    command = [sys.executable, "-m", "wildfilter", "serve", DATA / "formats/wildfilter.toml"]
    with subprocess.Popen([*command, "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        yield re.search(r"http://127\.0\.0\.1:\d+/", server.stderr.readline())[0]
        server.terminate()


@pytest.fixture(scope="module")
def browser(program):
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program("chromium"), args=_FLAGS)


@pytest.fixture
def page(browser, address):
    page, trouble = browser.new_page(), []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", trouble.append)
    page.on("request", lambda sent: sent.url.startswith(address) or trouble.append(sent.url))
    page.goto(address)
    expect(page.locator("#task option")).to_have_count(3)
    yield page
    page.close()
    assert trouble == []


def enter(page, text, urls, format="wildfilter"):
    page.select_option("#format", format)
    page.fill("#text", text)
    page.fill("#urls", urls)


def test_colours_under_not(page):
    enter(page, "*a* and not (*.gif or *.css)", "http://a/b.gif")
    expect(page.locator(".wf-text .wf-bad.wf-decisive")).to_have_text("*.gif")
    expect(page.locator(".wf-text .wf-good")).to_have_text(["*a*", "*.css"])
    for name, strongest in (("bad", 0), ("good", 1)):
        colour = page.eval_on_selector(f".wf-text .wf-{name}", "e => getComputedStyle(e).color")
        channels = [int(channel) for channel in re.findall(r"\d+", colour)]
        assert channels.index(max(channels)) == strongest


def test_switching_task_kind_and_size(page):
    verdict = page.locator(".wf-verdict")
    page.fill("#urls", "https://example.com/a")
    expect(verdict).to_have_text("Accepted")
    page.select_option("#task", "docs")
    expect(page.locator(".wf h4")).to_have_text(["filters.link accepts", "tasks.docs.link rejects"])
    page.select_option("#kind", "image")
    expect(verdict).to_have_text("Accepted")
    page.fill("#size", "2 MB")
    expect(page.locator(".wf-reason")).to_contain_text("over the maximum of 1 MB")


def test_a_syntax_error_appears_in_place_and_goes(page):
    enter(page, "*a* *b*", "a")
    expect(page.locator("#error .wf-fault")).to_have_text("*b*")
    page.fill("#text", "*a* or *ab*")
    expect(page.locator("#error")).to_be_empty()
    expect(page.locator("#findings")).to_contain_text("no-effect")


def test_a_translation(page):
    enter(page, "not *.gif", "a")
    expect(page.locator("#translation")).to_contain_text(r"-\.gif$")
    page.select_option("#target", "nutch-prefix")
    expect(page.locator("#translation")).to_contain_text("cannot express")
    expect(page.locator("#copy")).to_be_disabled()


def test_markup_stays_text(page):
    markup = "<script>alert(1)</script><img/src=x>"
    enter(page, f'"*{markup}*" or "*{markup}a*"', f"http://a/{markup}\nb")
    expect(page.locator(".wf-url")).to_have_text(f"http://a/{markup}")
    expect(page.locator("#findings")).to_contain_text(markup)
    expect(page.locator("main script, main img")).to_have_count(0)


def test_a_rule_file_by_keyboard_at_phone_width(page):
    page.set_viewport_size({"width": 360, "height": 700})
    enter(page, "-gif\n+a\n-.", f"a\ngif{'a' * 200}", "nutch-regex")
    expect(page.locator(".wf-text .wf-decisive")).to_have_text("+a")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".wf-unreached")).to_have_text(["+a", "-."])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
