"""The page in Chromium: from a crawl's log to a filter that blocks its traps."""

from pathlib import Path

from tests.web.browsing import (
    MANY,
    ROWS,
    TEXT,
    downloaded,
    enter,
    expect,
    open_list,
    press,
    settled,
    verdicts,
)

PAGES = [f"https://example.com/page{n}" for n in range(20)]
REPLIES = [f"{PAGES[n % 20]}?replytocom={n}" for n in range(500)]
REPLIES_RULE = "not (site:example.com and query has replytocom)"
DAYS = [
    f"https://example.com/calendar/{year}/{month:02}/{day:02}"
    for year in range(2030, 2050)
    for month in range(1, 13)
    for day in (1, 15)
]
LOG = "".join(
    f"2025-01-01T10:00:00.000Z   200       1234 {url} L https://example.com/ text/html #001 "
    "20250101100000000+5 sha1:AAAA - -\n"
    for url in PAGES + REPLIES + DAYS
)


def test_a_newcomer_leaves_with_a_file_that_the_command_line_reads(page, write, run):
    open_list(page, "anything.txt", LOG.encode())
    expect(page.locator("#list-problems")).to_contain_text("heritrix-log")
    expect(page.locator("#suggestions")).to_contain_text("2 rules would block 980 URLs")
    press(page, "480 URLs")
    expect(page.locator("#range")).to_contain_text("of 480")
    expect(page.locator(f"{ROWS} .url").first).to_have_text(DAYS[0])
    expect(page.locator(ROWS).first).to_be_in_viewport(ratio=1)

    press(page, "Block all")
    chips = page.locator("#verdicts button:not(.matching)")
    expect(chips).to_have_text(["20 accepted", "980 rejected", "980 newly rejected"])
    expect(page.locator("#gutter .count.rejected")).to_have_text(["500", "480"])
    expect(chips.last).to_be_in_viewport()
    expect(page.locator("#status")).to_have_text("Unsaved. Download saves it as filter.wf.")
    expect(page.locator("#suggestions")).to_contain_text("No rule explains")
    name, data = downloaded(page, "#download-filter")
    page.reload()
    expect(page.locator("#status")).to_have_text("Downloaded as filter.wf.")
    assert b"# A calendar" in data
    urls = write("urls.txt", "\n".join(PAGES + REPLIES + DAYS))
    assert run("filter", write(name, data), urls).stdout.split() == PAGES


def test_a_new_file_is_created_and_a_folder_of_logs_is_read(serve, write):
    write("logs/crawl.log", LOG)
    write("logs/more.txt", "https://example.com/more\n")
    page = serve("new.wf", "--write", "--urls", "logs")
    expect(page.locator("#list-name")).to_have_text("logs: 1,001 URLs")
    settled(page, "survey")
    page.get_by_role("button", name="Block", exact=True).first.dblclick(delay=100)
    expect(page.locator("#verdicts")).to_contain_text("500 newly rejected")
    expect(page.locator("#notices")).to_contain_text("proved")
    press(page, "Save")
    expect(page.locator("#status")).to_contain_text("Saved")
    assert Path("new.wf").read_text().splitlines()[1:] == [REPLIES_RULE]


def test_blocking_a_folder_can_be_undone_from_its_button(page):
    enter(page, "site:example.com", ["https://example.com/a/1", "https://example.com/b/1"])
    settled(page, "explanation")
    press(page, "Block example.com/a/")
    expect(page.locator("#notices")).to_contain_text("proved")
    assert verdicts(page) == [False, True]
    page.keyboard.press("Control+z")
    expect(page.locator("#notices")).to_be_empty()
    expect(page.locator(TEXT)).to_have_value("site:example.com")


def test_a_search_closes_the_open_row(page):
    enter(page, "*", MANY)
    settled(page, "rows")
    page.click(ROWS)
    expect(page.get_by_role("button", name="Block h0.example.com", exact=True)).to_be_visible()
    page.fill("#search", "h1.")
    expect(page.locator("#explanation-pane")).to_be_hidden()
    settled(page, "rows")
    page.click(ROWS)
    settled(page, "explanation")
    press(page, "Block h1.example.com")
    expect(page.locator(TEXT)).to_have_value("not site:h1.example.com")


def test_a_format_that_cannot_be_edited_offers_no_block(page):
    request = '{"url": "https://example.com/", "excludePaths": ["^/blog/"]}'
    enter(page, request, ["https://example.com/blog/a", "https://example.com/a"])
    press(page, "Switch to firecrawl")
    assert verdicts(page) == [False, True]
    settled(page, "explanation")
    expect(page.locator("#row-actions button")).to_have_count(0)
