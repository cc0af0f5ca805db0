"""URL filters that people can read: match, explain, compare and translate them.

>>> import wildfilter
>>> scope = wildfilter.parse("site:example.com and not ext:gif")
>>> scope.matches("https://www.example.com/about")
True
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wildfilter.api.adding import Added, add
    from wildfilter.api.comparison import Comparison, compare
    from wildfilter.api.expectations import ExpectationCheck, check_expectations
    from wildfilter.api.filter import Filter
    from wildfilter.api.fixing import Fixed, fix
    from wildfilter.api.learning import Learned, learn
    from wildfilter.api.linting import lint
    from wildfilter.api.loading import load, loads, parse, sites
    from wildfilter.api.project import Project, load_project
    from wildfilter.api.saving import Edit
    from wildfilter.api.seeds import SeedCheck, check_seeds
    from wildfilter.api.stats import Stats, stats
    from wildfilter.api.surveying import Survey, survey
    from wildfilter.api.tidying import Tidying, tidy
    from wildfilter.api.translation import Translation
    from wildfilter.api.url_lists import read_urls
    from wildfilter.base.errors import MatchTimeout, ParseError, TranslationError, WildfilterError
    from wildfilter.base.findings import Finding
    from wildfilter.engine.explaining.explanation import Explanation, OperandResult

__version__ = "0.2.0"

__all__ = [
    "Added",
    "Comparison",
    "Edit",
    "ExpectationCheck",
    "Explanation",
    "Filter",
    "Finding",
    "Fixed",
    "Learned",
    "MatchTimeout",
    "OperandResult",
    "ParseError",
    "Project",
    "SeedCheck",
    "Stats",
    "Survey",
    "Tidying",
    "Translation",
    "TranslationError",
    "WildfilterError",
    "add",
    "check_expectations",
    "check_seeds",
    "compare",
    "fix",
    "learn",
    "lint",
    "load",
    "load_project",
    "loads",
    "parse",
    "read_urls",
    "sites",
    "stats",
    "survey",
    "tidy",
]

#: A public name's module is imported when the name is first used, so that start-up is quick.
_MODULES = {
    "api.adding": ("Added", "add"),
    "api.comparison": ("Comparison", "compare"),
    "api.expectations": ("ExpectationCheck", "check_expectations"),
    "api.filter": ("Filter",),
    "api.fixing": ("Fixed", "fix"),
    "api.learning": ("Learned", "learn"),
    "api.linting": ("lint",),
    "api.loading": ("load", "loads", "parse", "sites"),
    "api.project": ("Project", "load_project"),
    "api.saving": ("Edit",),
    "api.seeds": ("SeedCheck", "check_seeds"),
    "api.stats": ("Stats", "stats"),
    "api.surveying": ("Survey", "survey"),
    "api.tidying": ("Tidying", "tidy"),
    "api.translation": ("Translation",),
    "api.url_lists": ("read_urls",),
    "base.errors": ("MatchTimeout", "ParseError", "TranslationError", "WildfilterError"),
    "base.findings": ("Finding",),
    "engine.explaining.explanation": ("Explanation", "OperandResult"),
}

if not TYPE_CHECKING:  # or a type checker would accept any misspelt name

    def __getattr__(name: str) -> Any:
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"wildfilter.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module 'wildfilter' has no attribute '{name}'")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
