"""The page in Chromium: verdicts, the list, the editor and the layout."""

import re

from tests.support.data import DATA, NUTCH_CASES, records
from tests.web.browsing import (
    MANY,
    ROWS,
    TEXT,
    clipboard_after,
    downloaded,
    enter,
    expect,
    hold,
    press,
    selection,
    settled,
    verdicts,
)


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
    page.click("#row-place .link")
    expect(page.get_by_role("tab", selected=True)).to_have_text("regex-urlfilter.txt")
    assert "[?*!@=]" in selection(page)


def test_an_old_translation_cannot_be_copied_and_a_late_one_is_dropped(page):
    enter(page, "not *.gif", ["http://a"])
    expect(page.locator("#translation")).to_contain_text(r"-\.gif$")
    copied = clipboard_after(page, "#copy")
    assert copied.encode() == downloaded(page, "#download-translation")[1]
    assert r"-\.gif$" in copied

    next_held = hold(page, "**/translate")
    page.select_option("#target", "wildfilter")
    late = next_held()
    expect(page.locator("#copy")).to_be_disabled()
    expect(page.locator("#translation")).to_have_css("user-select", "none")
    page.select_option("#target", "nutch-prefix")
    late.continue_()
    current = next_held()
    expect(page.locator("#translation-pane")).to_have_attribute("aria-busy", "true")
    assert page.text_content("#translation") == copied
    current.continue_()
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
    assert downloaded(page, "#download-urls") == ("newly_rejected.txt", f"{MANY[240]}\n".encode())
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
    expect(page.locator(f"{ROWS} .url")).to_contain_text("aaa/the-end")
    expect(page.locator(f"{ROWS} .url")).to_be_in_viewport(ratio=1)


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
    assert clipboard_after(page, "#copy-filter") == "site:example.com"
    assert downloaded(page, "#download-filter") == ("filter.wf", b"site:example.com")
    expect(page.locator("#translation")).to_contain_text(r"example\.com")


def test_a_slip_in_a_nutch_file_gets_its_hint_and_no_other_format(serve, write):
    page = serve(write("regex-urlfilter.txt", "+.\n"))
    page.fill(TEXT, "-*.pdf\n+.\n")
    expect(page.locator("#error")).to_contain_text("Hint")
    expect(page.locator("#error")).not_to_contain_text("Switch")
    page.select_option("#format", "httrack")
    press(page, "Revert")
    expect(page.locator("#format")).to_have_value("nutch-regex")
    expect(page.locator(TEXT)).to_have_value("+.\n")


def test_a_double_click_fixes_one_finding(page):
    enter(page, "-gif\n-gif\n-png\n-png\n+.\n", [], "nutch-regex")
    settled(page, "findings")
    page.locator("#findings li > button").first.dblclick(delay=100)
    expect(page.locator("#findings li")).to_have_count(1)
    settled(page, "findings")
    assert page.input_value(TEXT).count("never fires") == 1
    expect(page.locator("#notices .trouble")).to_have_count(0)


def test_the_search_box_and_the_list_agree_after_going_back(page, address):
    enter(page, "*", MANY)
    page.fill("#search", "/249")
    expect(page.locator(ROWS)).to_have_count(1)
    page.goto(address.replace("/#", "/static/icon.svg#"))
    page.go_back()
    settled(page, "rows")
    assert (page.input_value("#search"), page.locator(ROWS).count()) in [("", 100), ("/249", 1)]


def test_a_long_denylist_leaves_no_url_undecided(serve, write):
    write("domaindenylist-urlfilter.txt", "".join(f"h{n}.org\n" for n in range(3000)))
    write("urls.txt", "".join(f"https://h{n % 6000}.org/{n}\n" for n in range(24_000)))
    page = serve("domaindenylist-urlfilter.txt", "--urls", "urls.txt")
    expect(page.locator("#verdicts button")).to_have_text(["12,000 accepted", "12,000 rejected"])


def test_an_undecided_url_is_not_drawn_as_rejected(page):
    enter(page, 're:"/(a|aa)+$"', [f"http://b/{'a' * 80}!"])
    expect(page.locator("#rules b")).to_have_text(["? 1"])
    expect(page.locator("#hosts b:visible")).to_have_text(["? 1"])


def test_a_conf_folders_accepting_rules_have_their_counts(serve, write):
    plugins = "<name>plugin.includes</name><value>urlfilter-(regex|domaindenylist)</value>"
    write("conf/nutch-site.xml", f"<configuration><property>{plugins}</property></configuration>")
    write("conf/regex-urlfilter.txt", "-gif$\n+/d1/\n+/d9/\n+.\n")
    write("conf/domaindenylist-urlfilter.txt", "h3.example.com\n")
    page = serve("conf", "--urls", write("urls.txt", "\n".join(MANY)))
    page.get_by_role("tab", name="regex-urlfilter.txt").click()
    passing = [url for url in MANY if "gif" not in url and "//h3." not in url]
    in_folder = [url for url in passing if "/d1/" in url]
    counts = [25, len(in_folder), 0, len(passing) - len(in_folder), ""]
    expect(page.locator("#gutter .count")).to_have_text([str(each) for each in counts])
    page.locator("#gutter .count").nth(1).click()
    expect(page.locator(f"{ROWS} .url")).to_have_text(in_folder)


def test_what_decided_a_row_is_in_view(serve, write):
    shared = " and\n".join(f"not */private{n}/*" for n in range(30))
    task = " and\n".join(f"not */old{n}/*" for n in range(30))
    filters = f"[filters.link]\nmatch = '''{shared}'''\n[tasks.docs.link]\nmatch = '''{task}'''\n"
    long_url = f"https://www.example.com/old20/{'a-long-name-' * 8}/end"
    write("urls.txt", "\n".join([*MANY[:12], long_url, *MANY[12:]]))
    page = serve(write("wildfilter.toml", filters), "--task", "docs", "--urls", "urls.txt")
    settled(page, "rows")
    url = page.locator(f"{ROWS} .url").nth(12)
    url.click()
    expect(page.locator(".wf-decisive")).to_have_text("*/old20/*")
    expect(url).to_have_text(long_url)
    for part in (url, page.locator(".wf-reason"), page.locator(".wf-decisive")):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert url.evaluate("node => node.scrollWidth <= node.clientWidth")
