"""The page in Firefox, whose text fields and undo history differ from Chromium's."""

import pytest

from tests.support.firefox import running
from tests.support.page import serving

pytest.importorskip("flask", reason="needs the extra 'web'")
pytest.importorskip("websockets", reason="needs websockets")


def test_fix_undo_and_redo(program, write, tmp_path):
    text = "# caf\udce9, in Latin-1\n" * 10 + "-gif\n-gif\n+.\n"
    fixed = text.replace("-gif\n+", "# never fires: -gif\n+")
    write("regex-urlfilter.txt", text.encode(errors="surrogateescape"))
    profile = tmp_path / "profile"
    profile.mkdir()
    with (
        running(program("firefox-esr"), profile) as firefox,
        serving("regex-urlfilter.txt") as address,
    ):
        firefox.goto(address)
        firefox.click("#findings-pane[aria-busy=false] li > button")
        firefox.expect_value("#text", fixed)
        firefox.click("#text")
        firefox.type("\ue011", control=True)  # WebDriver's Home key
        firefox.type("x")
        firefox.expect_value("#text", f"x{fixed}")
        for key, expected in [("z", fixed), ("z", text), ("y", fixed)]:
            firefox.type(key, control=True)
            firefox.expect_value("#text", expected)
        firefox.click("#revert")
        firefox.expect_value("#text", text)
        firefox.type("z", control=True)
        firefox.expect_value("#text", fixed)
