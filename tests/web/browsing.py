"""What the tests in Chromium do on the page."""

from pathlib import Path

TEXT = "#text"
ROWS = "#rows [role=option]"
MANY = [
    f"https://h{n % 4}.example.com/d{n % 5}/{n}.{'html' if n % 10 else 'gif'}" for n in range(250)
]


def expect(subject):
    """Playwright's `expect`. It is imported late, so that the tests can skip without it."""
    from playwright import sync_api

    return sync_api.expect(subject)


def enter(page, text, urls, format="wildfilter"):
    page.select_option("#format", format)
    page.fill(TEXT, text)
    page.fill("#urls", "\n".join(urls))


def open_list(page, name, data):
    page.set_input_files("#file", {"name": name, "mimeType": "a/b", "buffer": data})
    expect(page.locator("#list-name")).to_contain_text(f"{name}: ")


def settled(page, pane):
    expect(page.locator(f"#{pane}-pane")).to_have_attribute("aria-busy", "false")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def verdicts(page):
    settled(page, "rows")
    signs = page.locator(f"{ROWS} > b")
    return signs.evaluate_all("all => all.map(b => b.className == 'accepted')")


def selection(page):
    return page.eval_on_selector(TEXT, "a => a.value.slice(a.selectionStart, a.selectionEnd)")


def downloaded(page, button):
    """Give the name and the bytes of what the button downloads."""
    with page.expect_download() as download:
        page.click(button)
    return download.value.suggested_filename, Path(download.value.path()).read_bytes()


def clipboard_after(page, button):
    """Give what the button copies. It says "Copied" only briefly, so an observer notes that."""
    page.eval_on_selector(
        button,
        """button => new MutationObserver((_, observer) => {
            button.dataset.said = button.textContent;
            observer.disconnect();
        }).observe(button, { childList: true })""",
    )
    page.click(button)
    expect(page.locator(button)).to_have_attribute("data-said", "Copied")
    return page.evaluate("navigator.clipboard.readText()")


def hold(page, pattern):
    """Hold these requests back. Give a function that waits for the next one's route."""
    held = []
    page.route(pattern, lambda route: held.append(route))

    def next_held():
        for _ in range(2000):
            if held:
                return held.pop(0)
            page.wait_for_timeout(10)
        raise AssertionError(f"the page did not ask for {pattern}")

    return next_held
