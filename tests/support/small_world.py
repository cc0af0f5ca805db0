"""Regexes over so few characters that every short text can be tried."""

import regex
from hypothesis import strategies as st

from tests.support.strategies import regexes_of, texts_over
from wildfilter.base.errors import RegexError
from wildfilter.regexes.dialects.java_reader import read_java

TEXTS = texts_over("ab/", 4)
#: The regex that admits those texts and no other.
ONLY_TEXTS = "^[ab/]{1,4}$"

_ATOMS = [*"aab/.^$", "[ab]", "[^a]", "(?<=a)", "(?<!/)", "(?<=ab)", r"\b"]
_GROUPS = ["(", "(?:", "(?>", "(?=", "(?!"]
_REPEATS = ["?", "*", "+", "{2}", "{0,2}", "??", "*?", "?+", "*+", "++"]


def _is_readable(pattern):
    try:
        regex.compile(pattern, cache_pattern=False)
        read_java(pattern)
    except (regex.error, RegexError):
        return False
    return True


#: In the syntax that Java shares with the `regex` package, which is the oracle.
patterns = regexes_of(_ATOMS, _GROUPS, _REPEATS).filter(_is_readable)
patterns_with_backreferences = patterns | st.sampled_from([r"(a|b)\1", r"^(.+)/\1$", r"(/.)\1"])


def found_in(pattern):
    """The texts in which a backtracking engine finds the pattern."""
    return set(filter(regex.compile(pattern, cache_pattern=False).search, TEXTS))
