import subprocess
from pathlib import Path

import pytest

import wildfilter
from wildfilter import WildfilterError
from wildfilter.api.saving import as_diff, changes_between, save
from wildfilter.base.edits import replace_span
from wildfilter.formats.documents import read_path, with_edits

BEFORE, AFTER = b"\xef\xbb\xbf# c\r\n*a*", b"\xef\xbb\xbf# c\r\n*b*"


@pytest.fixture
def changes(write):
    document = read_path(Path(write("s.wf", BEFORE)), "wildfilter", {})
    edit = replace_span(document.node.span, "*b*")
    return changes_between(document, with_edits(document, [edit]))


def test_only_the_edited_bytes_change(changes):
    save(changes)
    assert Path("s.wf").read_bytes() == AFTER


def test_a_file_that_changed_meanwhile_is_left_alone(changes):
    Path("s.wf").write_bytes(BEFORE + b" or *c*")
    with pytest.raises(WildfilterError, match="changed since it was read"):
        save(changes)
    assert Path("s.wf").read_bytes() == BEFORE + b" or *c*"


def test_the_diff_applies(changes, program):
    subprocess.run([program("git"), "apply", "-p0"], input=as_diff(changes).encode(), check=True)
    assert Path("s.wf").read_bytes() == AFTER


def test_an_edit_says_which_files_it_changes(write):
    edit = wildfilter.add(write("scope.wf", "site:a.org\n"), block="ext:gif")
    assert repr(edit) == "<Added: changes scope.wf>"
