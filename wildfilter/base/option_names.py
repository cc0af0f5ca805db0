"""Names an option in a message as its reader would write it: as a keyword, or as a flag."""

from collections.abc import Iterator
from contextlib import contextmanager

# It is one value for the whole process, since a command's threads have the same reader.
_has_flags = False


@contextmanager
def naming_flags() -> Iterator[None]:
    """Name options by their flags within the block, as the command line does."""
    global _has_flags
    before, _has_flags = _has_flags, True
    try:
        yield
    finally:
        _has_flags = before


def for_reader(command_line: str, python: str) -> str:
    """Return the wording for whoever reads the message."""
    return command_line if _has_flags else python


def option(name: str, value: str = "") -> str:
    """Spell an option whose flag and keyword have one name: `--input text` or `input="text"`."""
    if not value:
        return for_reader(f"--{name}", f"{name}=")
    return for_reader(f"--{name} {value}", f'{name}="{value}"')


def without_option(rule: str) -> str:
    """Spell the option that leaves out one of a crawler's rules."""
    return for_reader(f"--without {rule}", f'without=["{rule}"]')
