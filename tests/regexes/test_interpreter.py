from contextlib import suppress

import pytest
from hypothesis import given

from tests.support.small_world import TEXTS, found_in, patterns
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.interpreter import NeedsEngine, is_found


@given(patterns)
def test_it_agrees_with_a_backtracking_engine(pattern):
    tree, expected, verdicts = read_java(pattern), found_in(pattern), {}
    for text in TEXTS:
        with suppress(NeedsEngine):
            verdicts[text] = is_found(tree, text)
    assert verdicts == {text: text in expected for text in verdicts}


def test_it_reads_a_site_rule_itself():
    tree = read_java(r"(?i)^https?://([a-z]+\.)*example\.com/(a|b).*$")
    assert is_found(tree, "http://x.y.Example.com/b")
    assert not is_found(tree, "http://x-y.example.com/b")


def test_a_line_break_is_left_to_an_engine():
    with pytest.raises(NeedsEngine):
        is_found(read_java("a$"), "a\n")
