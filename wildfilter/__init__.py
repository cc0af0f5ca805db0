"""URL filters that people can read: match, explain, compare and translate them.

>>> import wildfilter
>>> scope = wildfilter.parse("site:example.com and not ext:gif")
>>> scope.matches("https://www.example.com/about")
True
"""

from wildfilter.errors import MatchTimeout, ParseError, TranslationError, WildfilterError
from wildfilter.explaining.explanation import Explanation, OperandResult
from wildfilter.filter import Filter
from wildfilter.findings import Finding
from wildfilter.loading import load, loads, parse

__version__ = "0.1.0"

__all__ = [
    "Explanation",
    "Filter",
    "Finding",
    "MatchTimeout",
    "OperandResult",
    "ParseError",
    "TranslationError",
    "WildfilterError",
    "load",
    "loads",
    "parse",
]
