"""The page, in a real browser."""

import gzip
import re
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.data import DATA, NUTCH_CASES, records
from tests.support.page import serving

playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
pytest.importorskip("flask", reason="needs the extra 'web'")
expect = playwright.expect
pytestmark = pytest.mark.xdist_group("browser")

_NETWORK_LOG = "Failed to load resource"
TEXT = "#sheet textarea:visible"
ROWS = "#rows [role=option]"
MANY = [
    f"https://h{n % 4}.example.com/d{n % 5}/{n}.{'html' if n % 10 else 'gif'}" for n in range(250)
]


@pytest.fixture(scope="module")
def address():
    with serving("-e", "*") as address:
        yield address


@pytest.fixture
def tab(browser):
    """An empty tab with storage of its own. A script error or a breach of policy fails the test."""
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    page, trouble = context.new_page(), []
    page.on("console", lambda said: _NETWORK_LOG in said.text or trouble.append(said.text))
    page.on("pageerror", lambda error: trouble.append(error.stack))
    page.on("request", lambda sent: "://127.0.0.1:" in sent.url or trouble.append(sent.url))
    yield page
    context.close()
    assert trouble == []


@pytest.fixture
def page(tab, address):
    tab.goto(address)
    expect(tab.locator(TEXT)).to_be_visible()
    return tab


@pytest.fixture
def serve(tab):
    with ExitStack() as servers:

        def open_page(*arguments):
            tab.goto(servers.enter_context(serving(*arguments)))
            expect(tab.locator(TEXT)).to_be_visible()
            return tab

        yield open_page


def enter(page, text, urls, format="wildfilter"):
    page.select_option("#format", format)
    page.fill(TEXT, text)
    page.fill("#urls", "\n".join(urls))


def settled(page, pane):
    expect(page.locator(f"#{pane}-pane")).to_have_attribute("aria-busy", "false")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def verdicts(page):
    settled(page, "rows")
    return page.locator(f"{ROWS} > b").evaluate_all(
        "all => all.map(b => b.className == 'accepted')"
    )


def selection(page):
    return page.eval_on_selector(TEXT, "a => a.value.slice(a.selectionStart, a.selectionEnd)")


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path()).read_text("utf-8")


def test_verdicts_are_those_recorded_from_nutch(page):
    cases = [case for case in NUTCH_CASES if case["loads"] and "\r" not in case["rules"]]
    for format in ("nutch-regex", "nutch-suffix", "nutch-prefix", "nutch-domain"):
        usable = (
            (case["rules"], {url: kept for url, kept in case["verdicts"] if is_a_line(url)})
            for case in cases
            if case["format"] == format
        )
        rules, recorded = next(each for each in usable if set(each[1].values()) == {True, False})
        enter(page, rules, recorded, format)
        assert verdicts(page) == list(recorded.values()), format


def is_a_line(url):
    """A list takes a host with an empty label for a bad line."""
    return re.fullmatch(r"\w[!-~]*", url) and not re.search(r"://(?:[^/]*\.)?\.", url)


def test_a_conf_folder_gives_the_crawls_verdicts(serve, write):
    case = records(DATA / "nutch-conf-cases.jsonl")[0]
    for name, text in case["files"].items():
        write(f"conf/{name}", text)
    results = [each for each in case["results"] if is_a_line(each["url"])]
    page = serve("conf")
    expect(page.locator("#normalize")).to_be_checked()
    page.fill("#urls", "\n".join(each["url"] for each in results))
    page.get_by_label("--input").select_option("list")  # one line is no URL
    assert verdicts(page) == [each["accepted"] for each in results]

    page.fill("#urls", "https://example.com/cart;jsessionid=A1")
    assert verdicts(page) == [True]
    expect(page.locator("#rows .normalized")).to_have_text("→ https://example.com/cart")
    page.uncheck("#normalize")
    assert verdicts(page) == [False]
    page.click("#row-actions .link")
    expect(page.get_by_role("tab", selected=True)).to_have_text("regex-urlfilter.txt")
    assert "[?*!@=]" in selection(page)


def test_work_survives_a_reload_and_a_closed_tab(page, address):
    enter(page, "-gif\n+.", ["http://a/typed"], "nutch-regex")
    page.reload()
    expect(page.locator("#urls")).to_have_value("http://a/typed")
    packed = gzip.compress("\n".join(MANY).encode())
    page.set_input_files("#file", {"name": "u.txt.gz", "mimeType": "a/b", "buffer": packed})
    expect(page.locator("#list-name")).to_have_text("u.txt.gz: 250 URLs")
    other = page.context.new_page()
    page.close()
    other.goto(address)
    expect(other.locator(TEXT)).to_have_value("-gif\n+.")
    expect(other.locator("#verdicts button").nth(1)).to_have_text("25 rejected")


def test_a_change_on_disk_and_saving(serve, write):
    file = Path(write("scope.wf", "*a*\r\n"))
    page = serve("scope.wf", "--write")
    write("scope.wf", "*b*\r\n")
    expect(page.locator(TEXT)).to_have_value("*b*\n")
    expect(page.locator("#notices")).to_contain_text("scope.wf changed on disk")

    page.fill(TEXT, "*mine*\n")
    write("scope.wf", "*theirs*\r\n")
    page.reload()
    expect(page.locator("#notices")).to_contain_text("you have edited it")
    expect(page.locator(TEXT)).to_have_value("*mine*\n")
    press(page, "Save")
    expect(page.locator("#notices")).to_contain_text("Not saved")
    assert file.read_bytes() == b"*theirs*\r\n"
    press(page, "Keep my edit")
    page.keyboard.press("Control+s")
    expect(page.locator("#notices")).to_contain_text("Saved scope.wf")
    assert file.read_bytes() == b"*mine*\r\n"

    page.fill(TEXT, "*again*\n")
    write("scope.wf", "*last*\r\n")
    press(page, "Take the disk's text")
    expect(page.locator(TEXT)).to_have_value("*last*\n")


def test_an_old_translation_cannot_be_copied_and_a_late_one_is_dropped(page):
    enter(page, "not *.gif", ["http://a"])
    expect(page.locator("#translation")).to_contain_text(r"-\.gif$")
    page.click("#copy")
    expect(page.locator("#copy")).to_have_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == downloaded(page, "#download-translation")
    assert r"-\.gif$" in copied

    held = []
    page.route("**/translate", lambda route: held.append(route))
    with page.expect_request("**/translate"):
        page.select_option("#target", "wildfilter")
    expect(page.locator("#copy")).to_be_disabled()
    expect(page.locator("#translation")).to_have_css("user-select", "none")
    page.select_option("#target", "nutch-prefix")
    with page.expect_request("**/translate"):
        held.pop().continue_()
    expect(page.locator("#translation-pane")).to_have_attribute("aria-busy", "true")
    assert page.text_content("#translation") == copied
    held.pop().continue_()
    expect(page.locator("#translation")).to_contain_text("cannot express")
    expect(page.locator("#copy")).to_be_disabled()


def test_counts_narrow_the_list_and_show_what_an_edit_does(page):
    explained = []
    page.on("request", lambda sent: sent.url.endswith("/explain") and explained.append(sent))
    enter(page, "-gif$\n-/d1/\n-ftp:\n+.", MANY, "nutch-regex")
    chips = ["175 accepted", "75 rejected", "75 newly rejected"]
    expect(page.locator("#verdicts button")).to_have_text(chips)
    expect(page.locator("#gutter .count")).to_have_text(["25", "50", "0", "175"])
    press(page, "75 newly rejected")
    expect(page.locator("#range")).to_contain_text("75 of 75")
    page.locator("#rules").get_by_text("gif").click()
    page.locator("#hosts").get_by_text("h0.").click()
    expect(page.locator(f"{ROWS} .url")).to_have_text(MANY[::20])
    page.fill("#search", "/24")
    expect(page.locator(ROWS)).to_have_count(1)
    assert downloaded(page, "#download-urls") == f"{MANY[240]}\n"
    assert explained == []
    page.click(ROWS)
    expect(page.locator(".wf-url")).to_have_text(MANY[240])
    page.click(".wf-reason")
    assert "gif$" in selection(page)


def test_a_paste_of_100_000_urls(page):
    page.fill(TEXT, "not *7")
    page.evaluate(
        "navigator.clipboard.writeText("
        "Array.from({length: 1e5}, (_, n) => `https://example.com/${n}`).join('\\n'))"
    )
    page.press("#urls", "Control+v")
    expect(page.locator("#verdicts button").first).to_have_text("90,000 accepted")
    settled(page, "rows")
    page.press("#rows", "End")
    expect(page.locator(".wf-url")).to_have_text("https://example.com/99999")
    expect(page.locator(ROWS)).to_have_count(100)


def test_blocking_a_folder_can_be_undone(page):
    enter(page, "site:example.com", ["https://example.com/a/1", "https://example.com/b/1"])
    press(page, "Block this folder")
    expect(page.locator("#verdicts")).to_contain_text("1 newly rejected")
    assert verdicts(page) == [False, True]
    expect(page.locator("#notices")).to_contain_text("proved")
    page.press(TEXT, "Control+z")
    expect(page.locator("#notices")).to_be_empty()
    expect(page.locator(TEXT)).to_have_value("site:example.com")


def test_a_suggested_rule_is_added(page):
    days = [f"{y}/{m:02}/{d:02}" for y in range(2030, 2050) for m in range(1, 13) for d in (1, 15)]
    trap = [f"https://example.com/calendar/{day}" for day in days]
    enter(page, "*", ["https://example.com/about", *trap])
    page.click("#survey-pane summary")
    page.locator("#suggestions button").first.click()
    expect(page.locator("#verdicts")).to_contain_text("newly rejected")
    assert verdicts(page)[:2] == [True, False]


def test_a_pasted_nutch_file_brings_an_offer(page):
    enter(page, "# skip images\n-\\.(gif|jpg)$\n+.\n", ["http://a/b.gif", "http://a/"])
    expect(page.locator("#error")).to_contain_text("looks like")
    expect(page.locator("#error")).not_to_contain_text("Hint")
    press(page, "Switch to nutch-regex")
    assert verdicts(page) == [False, True]
    expect(page.locator("#error")).to_be_empty()


def test_a_line_that_starts_with_a_tab_is_counted_as_skipped(page):
    page.fill("#urls", "http://a/\n\thttp://b/")
    assert verdicts(page) == [True]
    expect(page.locator("#list-problems")).to_contain_text("1 line skipped")


def test_a_mended_typo_reaches_the_file_that_it_names(serve, write):
    write("hosts.txt", "example.com\n")
    write("urls.txt", "https://example.com/\nhttps://example.org/\n")
    page = serve(write("scope.wf", "*a* adn site:@hosts.txt"), "--urls", "urls.txt", "-i")
    expect(page.locator("#paint .fault-error")).to_have_text("adn")
    expect(page.locator("#ignore_case")).to_be_checked()
    page.fill(TEXT, "*A* and site:@hosts.txt")
    assert verdicts(page) == [True, False]
    page.get_by_role("tab", name="hosts.txt").click()
    page.fill(TEXT, "example.org\n")
    assert verdicts(page) == [False, True]


def test_a_finding_is_marked_far_down_a_long_file_and_fixed(page):
    text = "# a comment\n" * 2000 + "-gif\n-gif\n+.\n"
    page.select_option("#format", "nutch-regex")
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.press(TEXT, "Control+a")
    page.press(TEXT, "Control+v")
    page.press(TEXT, "Control+Home")
    press(page, "Line 2002")
    expect(page.locator("#gutter .flagged")).to_have_text("2002")
    expect(page.locator("#paint [data-line='2002'] [class*=fault]").last).to_be_in_viewport()
    assert page.locator("#paint .line").count() < 50
    press(page, "Fix")
    expect(page.locator(TEXT)).to_have_value(re.compile(r"-gif\n# never fires: -gif\n\+"))
    page.press(TEXT, "Control+z")
    expect(page.locator(TEXT)).to_have_value(text)


def test_reverting_a_long_file_can_be_undone(serve, write):
    text = "".join(f"#  <b>{n}</b> &amp;\t\n\n" for n in range(1000)) + "*\n"
    page = serve(write("scope.wf", text))
    page.fill(TEXT, "short")
    press(page, "Revert")
    assert page.input_value(TEXT) == text
    page.press(TEXT, "Control+z")
    expect(page.locator(TEXT)).to_have_value("short")


def test_the_list_by_keyboard_at_phone_width(page):
    page.set_viewport_size({"width": 390, "height": 700})
    enter(page, "not *.gif", [*MANY, "http://a/" + "b" * 300])
    settled(page, "rows")
    page.press("#download-urls", "Tab")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".wf-url")).to_have_text(MANY[0])
    page.keyboard.press("End")
    expect(page.locator(".wf-url")).to_contain_text("bbb")
    expect(page.locator("#rows")).to_be_focused()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.keyboard.press("Tab")
    expect(page.locator("#previous")).to_be_focused()

    page.fill(TEXT, "not *.html")
    page.locator("#verdicts button").nth(1).focus()
    expect(page.locator(":focus")).to_have_text("225 rejected")


def test_task_kind_and_size(serve):
    page = serve(DATA / "formats/wildfilter.toml")
    page.fill("#urls", "https://example.com/a")
    assert verdicts(page) == [True]
    page.select_option("#task", "docs")
    assert verdicts(page) == [False]
    page.select_option("#kind", "image")
    page.fill("#size", "500 bytes")
    assert verdicts(page) == [True]
    page.fill("#size", "2 MB")
    expect(page.locator(".wf-reason")).to_contain_text("over the maximum of 1 MB")
    page.fill("#size", "2 parsecs")
    expect(page.locator("#size-error")).to_contain_text("parsecs")
    expect(page.locator("#error")).to_be_empty()


def test_a_bad_agent_is_reported_at_its_field(page):
    enter(page, "User-agent: *\nDisallow: /a", ["http://a/a"], "robots")
    page.fill("#agent", "my bot")
    expect(page.locator("#agent-error")).to_contain_text("one word")
    expect(page.locator("#error")).to_be_empty()


def test_a_restarted_server_recovers(tab):
    with serving() as address:
        tab.goto(address)
        enter(tab, "*a", ["http://a", "http://b"])
        assert verdicts(tab) == [True, False]
    expect(tab.locator("#notices")).to_contain_text("stopped")
    expect(tab.locator("#copy")).to_be_disabled()
    tab.fill(TEXT, "*b")
    with serving(port=re.search(r":(\d+)/", address)[1]) as new_address:
        expect(tab.locator("#notices")).to_contain_text("Open the whole address")
        tab.goto(new_address)
        assert verdicts(tab) == [False, True]
        expect(tab.locator("#notices")).to_be_empty()
        tab.reload()
        assert verdicts(tab) == [False, True]


def test_colours_under_not(page):
    enter(page, "*a* and not (*.gif or *.css)", ["http://a/b.gif"])
    expect(page.locator(".wf-text .wf-bad.wf-decisive")).to_have_text("*.gif")
    expect(page.locator(".wf-text .wf-good")).to_have_text(["*a*", "*.css"])
    for name, strongest in (("bad", 0), ("good", 1)):
        colour = page.eval_on_selector(f".wf-text .wf-{name}", "e => getComputedStyle(e).color")
        channels = [int(channel) for channel in re.findall(r"\d+", colour)]
        assert channels.index(max(channels)) == strongest


def test_markup_stays_text_and_columns_count_code_points(page):
    markup = "<script>alert(1)</script><img/src=x>"
    enter(page, f'"*😀{markup}*" or "*😀{markup}a*"', [f"http://a/{markup}", "http://b/"])
    expect(page.locator(".wf-url")).to_have_text(f"http://a/{markup}")
    expect(page.locator("#findings")).to_contain_text(markup)
    expect(page.locator("#paint .token-operator")).to_have_text("or")
    page.click("#findings .link")
    assert selection(page) == f'"*😀{markup}a*"'
    expect(page.locator("main script, main img")).to_have_count(0)


def test_the_editor_opens_below_a_licence(serve, write):
    page = serve(write("regex-urlfilter.txt", "# the licence\n" * 40 + "-gif\n" * 40))
    expect(page.locator("#paint [data-line='41']")).to_be_in_viewport()


def test_the_end_of_a_long_url_is_shown(page):
    page.fill("#urls", f"https://example.com/{'a' * 300}/the-end")
    expect(page.locator(f"{ROWS} .url span").last).to_be_in_viewport(ratio=0.9)


def test_a_dropped_table_is_read_by_its_column(page):
    dropped = page.evaluate_handle(
        """() => {
            const data = new DataTransfer();
            data.items.add(new File(["from,link\\nhttp://c/,http://a/\\n"], "links.csv"));
            return data;
        }"""
    )
    page.dispatch_event("#urls-card", "drop", {"dataTransfer": dropped})
    expect(page.locator("#list-problems")).to_contain_text("--column")
    page.get_by_label("--column").fill("link")
    expect(page.locator(f"{ROWS} .url")).to_have_text(["http://a/"])


def test_the_filter_and_its_translation_are_taken_away(page):
    page.fill(TEXT, "site:example.com")
    page.click("#copy-filter")
    expect(page.locator("#copy-filter")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "site:example.com"
    assert downloaded(page, "#download-filter") == "site:example.com"
    expect(page.locator("#translation")).to_contain_text(r"example\.com")
