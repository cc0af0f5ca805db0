"""Refuses an option that a format does not have, since it would do nothing."""

from collections.abc import Iterable

from wildfilter.base.errors import WildfilterError
from wildfilter.base.option_names import for_reader
from wildfilter.formats.format import Format, Option
from wildfilter.formats.registry import FORMATS, NO_NORMALIZE


def check_write_options(format: Format, options: Iterable[Option]) -> None:
    """Refuse an option for writing that the format does not have."""
    for option in options:
        if option not in format.write_options:
            raise WildfilterError(inapplicable(option))


def inapplicable(option: Option) -> str:
    """Word the error for an option that a format lacks."""
    having = (each for each in FORMATS.values() if option in each.read_options + each.write_options)
    keyword = "normalize=False" if option is NO_NORMALIZE else f"{option.name}="
    spelling = for_reader(option.flags[-1], keyword)
    return f"{spelling} applies only to these formats: {', '.join(each.name for each in having)}"
