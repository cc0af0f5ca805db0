"""The page in Chromium: no work is lost, and what it says of the work is true."""

import gzip
import re
from pathlib import Path

from tests.support.page import serving
from tests.web.browsing import (
    MANY,
    TEXT,
    clipboard_after,
    downloaded,
    enter,
    expect,
    hold,
    open_list,
    press,
    verdicts,
)


def says(page, text):
    expect(page.locator("#status")).to_contain_text(text)


def holds(page, text):
    expect(page.locator(TEXT)).to_have_value(text)


def another_tab(page):
    other = page.context.new_page()
    other.goto(page.url)
    other.wait_for_selector("body.ready")
    return other


def test_a_change_on_disk_is_merged_with_an_edit(serve, write):
    file = Path(write("regex-urlfilter.txt", "-old\r\n"))
    page = serve(file, "--write")
    write(file.name, "-a\r\n")
    holds(page, "-a\n")
    expect(page.locator("#notices")).to_contain_text("changed on disk")

    page.fill(TEXT, "-mine\n")
    says(page, "Unsaved changes in regex-urlfilter.txt. Press Save or Ctrl-S.")
    expect(page.locator("#notices")).to_be_empty()
    write(file.name, "-a\r\n-theirs\r\n")
    holds(page, "-mine\n-theirs\n")
    page.keyboard.press("Control+s")
    says(page, "Saved")
    assert file.read_bytes() == b"-mine\r\n-theirs\r\n"
    page.press(TEXT, "x")
    says(page, "Unsaved")
    assert "Saved" not in page.inner_text("body")


def test_neither_a_quick_save_nor_undo_erases_the_disks_change(serve, write):
    file = Path(write("regex-urlfilter.txt", "-a\n"))
    page = serve(file, "--write")
    page.fill(TEXT, "-mine\n")
    watching = hold(page, "**/versions")()  # so the page has not seen the change yet
    write(file.name, "-a\n-theirs\n")
    with page.expect_response("**/save"):
        press(page, "Save")
    assert file.read_text() == "-a\n-theirs\n"
    watching.continue_()
    page.unroute_all()
    holds(page, "-mine\n-theirs\n")
    page.keyboard.press("Control+z")
    holds(page, "-a\n-theirs\n")


def test_changes_that_overlap_are_shown_side_by_side(serve, write):
    file = Path(write("regex-urlfilter.txt", "-a\n#\n-b\n#\n-c\n#\n"))
    page = serve(file, "--write")
    page.fill(TEXT, "-a1\n#\n-b1\n#\n-c1\n#\n")
    write(file.name, "-a2\n#\n-b2\n#\n-c2\n#\n+.\n")
    page.reload()
    sides = page.locator(".conflict pre")
    expect(sides).to_have_text(["-a1", "-a2", "-b1", "-b2", "-c1", "-c2"])
    expect(page.locator("#save")).to_be_disabled()

    press(page, "Revert")
    expect(sides).to_have_count(0)
    says(page, "Saved")
    page.keyboard.press("Control+z")
    for left, choice in [(6, "Keep mine"), (4, "Take the disk's"), (2, "Keep both")]:
        expect(sides).to_have_count(left)
        page.get_by_role("button", name=choice).first.click()
    press(page, "Save")
    says(page, "Saved")
    assert file.read_text() == "-a1\n#\n-b2\n#\n-c1\n-c2\n#\n+.\n"


def test_a_saved_edit_can_be_undone(serve, write):
    page = serve(write("scope.wf", "*a*\n"), "--write")
    page.fill(TEXT, "*bcd*\n")
    press(page, "Save")
    says(page, "Saved")
    page.keyboard.press("Control+z")
    holds(page, "*a*\n")
    press(page, "Save")
    says(page, "Saved")
    assert Path("scope.wf").read_text() == "*a*\n"


def test_work_survives_a_reload_and_a_closed_tab(page):
    enter(page, "-gif\n+.", ["http://a/typed"], "nutch-regex")
    page.reload()
    expect(page.locator("#urls")).to_have_value("http://a/typed")
    open_list(page, "u.txt.gz", gzip.compress("\n".join(MANY).encode()))
    context, address = page.context, page.url
    page.close()
    other = context.new_page()
    other.goto(address)
    holds(other, "-gif\n+.")
    expect(other.locator("#verdicts button").nth(1)).to_have_text("25 rejected")
    expect(other.locator("#drafts")).to_be_empty()


def test_a_tab_never_overwrites_the_work_of_another(page):
    open_list(page, "a.txt", b"http://a/\n")
    newer = another_tab(page)
    newer.fill(TEXT, "*newer*")
    open_list(newer, "b.txt", b"http://b/\nhttp://c/\n")
    newer.close()
    page.reload()
    expect(page.locator("#list-name")).to_have_text("a.txt: 1 URL")
    page.fill(TEXT, "*older*")

    press(page, "Open them")
    holds(page, "*newer*")
    expect(page.locator("#list-name")).to_have_text("b.txt: 2 URLs")
    press(page, "Open them")
    holds(page, "*older*")
    press(page, "Discard them")
    page.reload()
    holds(page, "*older*")
    expect(page.locator("#drafts")).to_be_empty()


def test_a_download_is_the_file_and_a_copy_is_its_whole_text(serve, write):
    names = "".join(f"host-number-{n}.example.org\r\n" for n in range(50_000))
    files = {
        "scope.wf": b"\xef\xbb\xbfsite:@long.txt\r\nor site:@old.txt or site:@packed.gz\r\n",
        "long.txt": names.encode(),
        "old.txt": b"# caf\xe9\r\na.org\r\n",
        "packed.gz": gzip.compress(b"b.org\n"),
    }
    for name, data in files.items():
        write(name, data)
    page = serve("scope.wf")
    for name, data in files.items():
        page.get_by_role("tab", name=name).click()
        assert downloaded(page, "#download-filter") == (name, data)
    page.get_by_role("tab", name="old.txt").click()
    page.press(TEXT, "Control+End")
    page.keyboard.insert_text("c.org\n")
    says(page, "Download it, or restart with --write")
    assert downloaded(page, "#download-filter")[1] == files["old.txt"] + b"c.org\r\n"
    page.click("#copy-filter")
    expect(page.locator("#notices")).to_contain_text("old.txt is not UTF-8")
    page.get_by_role("tab", name="long.txt").click()
    is_whole = clipboard_after(page, "#copy-filter") == names
    assert is_whole


def test_typing_in_the_paste_box_loses_no_list(page):
    open_list(page, "crawl.txt", "\n".join(MANY).encode())
    page.press("#urls", "Space")
    expect(page.locator("#list-name")).to_have_text("crawl.txt: 250 URLs")
    page.fill("#urls", "http://a/")
    assert verdicts(page) == [True]
    page.reload()
    press(page, "Use crawl.txt")
    expect(page.locator("#list-name")).to_have_text("crawl.txt: 250 URLs")
    press(page, "Use the typed URLs")
    assert verdicts(page) == [True]


def test_undo_and_redo_from_another_files_tab(serve, write):
    write("hosts.txt", "a.org\n")
    page = serve(write("scope.wf", "site:@hosts.txt"))
    page.press(TEXT, "End")
    page.keyboard.type(" or *b*")
    page.get_by_role("tab", name="hosts.txt").click()
    page.press(TEXT, "Control+z")
    expect(page.get_by_role("tab", selected=True)).to_have_text("scope.wf")
    expect(page.locator(TEXT)).not_to_have_value("site:@hosts.txt or *b*")
    page.press(TEXT, "Control+Shift+z")
    holds(page, "site:@hosts.txt or *b*")


def test_an_edit_to_a_file_that_was_renamed_can_be_saved(serve, write):
    page = serve(write("scope.wf", b"*a* # caf\xe9\r\n"), "--write")
    page.press(TEXT, "b")
    Path("scope.wf").rename("other.wf")
    page.reload()
    says(page, "scope.wf is no longer on disk")
    press(page, "Save")
    says(page, "Saved")
    assert Path("scope.wf").read_bytes() == b"b*a* # caf\xe9\r\n"


def test_edits_to_another_path_and_those_of_release_0_1_are_offered(serve, write):
    page = serve(write("scope.wf", "*a*\n"))
    page.fill(TEXT, "*mine*\n")
    page.evaluate("""localStorage["wildfilter:0"] = '{"files": [{"name": "a.wf", "edit": "*"}]}'""")
    serve(Path("scope.wf").rename("other.wf"))
    assert downloaded(page, "text=Download them") == ("a.wf", b"*")
    press(page, "Move them here")
    holds(page, "*mine*\n")
    press(page, "Discard them")
    expect(page.locator("#drafts")).to_be_empty()


def test_a_restart_with_a_new_token_loses_nothing(tab):
    with serving() as address:
        tab.goto(address)
        enter(tab, "*a", ["http://a", "http://b"])
        assert verdicts(tab) == [True, False]
    expect(tab.locator("#notices")).to_contain_text("stopped")
    tab.fill(TEXT, "*b")
    expect(tab.locator("#copy")).to_be_disabled()
    assert downloaded(tab, "#download-filter") == ("filter.wf", b"*b")
    with serving(port=re.search(r":(\d+)/", address)[1]) as new_address:
        tab.reload()
        expect(tab.locator("#notices")).to_contain_text("Open the whole address")
        tab.goto(new_address)
        assert verdicts(tab) == [False, True]
        expect(tab.locator("#notices")).to_be_empty()


def test_a_flag_wins_over_a_kept_setting(serve, write):
    write("robots.txt", "User-agent: mine\nDisallow: /\n")
    write("p.toml", "[filters.link]\nfile = 'robots.txt'\n[tasks.a.link]\nmatch = '*a'\n")
    page = serve("p.toml", "--agent", "mine")
    expect(page.locator("#task option")).to_have_count(2)
    page.fill("#agent", "other")
    page.fill("#size", "2 kB")
    page.select_option("#task", "")
    page.select_option("#format", "wildfilter")
    page.reload()
    expect(page.locator("#agent")).to_have_value("other")

    serve("p.toml", "--agent", "mine", "--task", "a", "--from", "project")
    for id, value in {"agent": "mine", "task": "a", "format": "project", "size": "2 kB"}.items():
        expect(page.locator(f"#{id}")).to_have_value(value)
