"""URL filters that people can read: match, explain, compare and translate them.

>>> import wildfilter
>>> scope = wildfilter.parse("site:example.com and not ext:gif")
>>> scope.matches("https://www.example.com/about")
True
"""

from wildfilter.comparison import Comparison, compare
from wildfilter.errors import MatchTimeout, ParseError, TranslationError, WildfilterError
from wildfilter.explaining.explanation import Explanation, OperandResult
from wildfilter.filter import Filter
from wildfilter.findings import Finding
from wildfilter.linting.linter import lint
from wildfilter.loading import load, loads, parse
from wildfilter.projects.project import Project
from wildfilter.projects.reader import load_project

__version__ = "0.1.0"

__all__ = [
    "Comparison",
    "Explanation",
    "Filter",
    "Finding",
    "MatchTimeout",
    "OperandResult",
    "ParseError",
    "Project",
    "TranslationError",
    "WildfilterError",
    "compare",
    "lint",
    "load",
    "load_project",
    "loads",
    "parse",
]
