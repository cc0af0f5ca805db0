"""The file that `explain --html` writes, in a real browser."""

from pathlib import Path

import pytest

SLOW = "https://example.com/" + "a" * 80 + "!"
URLS = [
    *(f"https://example.com/docs/{number}" for number in range(14)),
    *(f"https://example.com/{number}.gif" for number in range(9)),
    *(f"https://example.org/{number}" for number in range(5)),
    "HTTPS://EXAMPLE.com/x/../docs/",
    SLOW,
]


@pytest.fixture
def report(browser, run):
    """Runs `explain`, and gives its report as a page of a phone's width."""
    page, trouble = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("console", lambda message: trouble.append(message.text))

    def opened(*arguments, input=None):
        run("explain", *arguments, "--html", "report.html", input=input)
        page.goto(Path("report.html").resolve().as_uri())
        return page

    yield opened
    page.close()
    assert trouble == []


def head_of(page):
    labels, values = (page.locator(f".wf-tested {tag}").all_inner_texts() for tag in ("dt", "dd"))
    return dict(zip(labels, values, strict=True))


def test_a_summary_comes_first_and_each_url_is_folded(report, write):
    write("conf/nutch-site.xml", "<configuration/>")
    write("conf/regex-urlfilter.txt", "-\\.gif$\n-/(a|aa)+$\n+^https://example\\.com/\n")
    page = report("conf", "--normalize", "-D", "plugin.excludes=x", *URLS)
    assert page.inner_text("h1") == "Verdicts on 30 URLs"
    head = head_of(page)
    assert head["Filter"] == "conf"
    assert {"conf/nutch-site.xml", "conf/regex-urlfilter.txt"} <= set(head["Files"].split("\n"))
    assert head["Options"].endswith(" plugin.excludes=x\n--normalize")
    assert page.inner_text(".wf-totals") == "15 accepted 14 rejected 1 no verdict"
    assert page.locator("tbody tr").all_inner_texts() == [
        "15\tAccepted\turlfilter-regex: line 3 of conf/regex-urlfilter.txt (+^https://example\\.com/)",
        "9\tRejected\turlfilter-regex: line 1 of conf/regex-urlfilter.txt (-\\.gif$)",
        "5\tRejected\turlfilter-regex: no rule matched",
        "1\tNo verdict\ta regex timed out",
    ]
    assert page.locator("summary .wf-url").all_inner_texts() == URLS
    assert page.locator("article:visible, script, [style]").count() == 0

    page.locator("summary").first.press("Enter")
    line = page.locator(".wf-line:has(.wf-decisive):visible")
    assert line.get_attribute("data-file") == "conf/regex-urlfilter.txt"
    assert line.get_attribute("data-line") == "3"
    page.locator("summary").last.click()
    assert (
        "regex-urlfilter.txt:2:1: -/(a|aa)+$: ran out" in page.locator("article").last.inner_text()
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_one_url_is_unfolded_and_users_text_stays_text(report):
    page = report("-e", "not *<b>*", "<b>x")
    assert head_of(page) == {"Filter": "not *<b>*", "Format": "wildfilter", "Options": "none"}
    assert page.locator("tbody tr").all_inner_texts() == ["1\tRejected\t*<b>*"]
    assert (page.locator("article:visible").count(), page.locator("b").count()) == (1, 0)


def test_unusable_lines_are_counted(report):
    page = report("-e", "*a*", "-", "--field", "2", input="1 https://a.example/\n2\n")
    assert head_of(page)["Left out"] == "1 unusable line of input"
