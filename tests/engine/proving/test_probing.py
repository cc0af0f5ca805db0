import re

from hypothesis import given
from hypothesis import strategies as st

from tests.support.strategies import texts_over
from wildfilter import loads
from wildfilter.engine.proving.probing import matches, plainly_implies

_ITEMS = ["a", "b", "ab", ".", ".*", "(.+)", "[ab]", "[^a]+", "a*", "b+?", "^", "$", "a?", "(a|B)"]


@given(
    st.lists(st.sampled_from(_ITEMS), min_size=1, max_size=5).map("".join),
    st.sampled_from(["", "(?i)"]),
    st.lists(st.text("abB/", max_size=6), min_size=5, max_size=20),
)
def test_a_probe_agrees_with_pythons_regexes(regex, flag, texts):
    (rule,) = loads(f"+{flag}{regex}", "nutch-regex")._node.rules
    for text in texts:
        assert matches(rule.when, text) == bool(re.search(flag + regex, text)), text


def test_what_is_plainly_implied_is_implied():
    own = ["ab", "^ab$", "bab", ".ab.", "b*ab", "(ab)b+", "a?b", "ab|b", "(?i)ab", "(?!ab)a"]
    sought = ["ab", ".+ab", "(.+)ab(.+)", "ab.*", ".{2}ab", "^ab", "b", ".+"]
    implied = 0
    for regex in own:
        for other in sought:
            first, second = loads(f"+{regex}\n+{other}", "nutch-regex")._node.rules
            if plainly_implies(first.when, second.when):
                implied += 1
                texts = [text for text in texts_over("abB", 5) if re.search(regex, text)]
                assert all(re.search(other, text) for text in texts), (regex, other)
    assert implied > 10
