"""What a format declares about itself in the registry."""

from dataclasses import dataclass, field
from typing import Literal

from wildfilter.formats.signs import Signs

FOLDER = "*/"  # as a pattern of file names, it matches any folder


@dataclass(frozen=True, slots=True)
class Option:
    """A format's option. The command line offers it as `flags`, and its value is under `name`."""

    name: str
    flags: tuple[str, ...]
    help: str
    metavar: str = ""  # a switch has none; NAME=VALUE collects a mapping
    choices: tuple[str, ...] = ()
    repeatable: bool = False  # its value is a tuple of all that were given


@dataclass(frozen=True, slots=True)
class Format:
    """All that the rest of wildfilter knows about a format."""

    name: str
    summary: str
    # Its functions, by their dotted names within this package.
    read: str = ""
    write: str = ""
    add: str = ""
    guards: str = ""  # gives the URLs that stay rejected when `add` allows more
    file_names: tuple[str, ...] = ()  # shell patterns; a folder's name ends in a slash
    read_options: tuple[Option, ...] = ()
    write_options: tuple[Option, ...] = ()
    loader: str = ""  # the public function for it, where that is not `load`
    #: Where its text is only part of a configuration: a regex for the lines of the other parts.
    other_settings: str = ""
    #: How far a crawl with its text goes: to every URL that the text accepts, or only as far as
    #: the crawler's own scope around its start URLs. Some formats describe no crawl.
    reach: Literal["open", "own", "no crawl"] = "open"
    has_depth: bool = False  # its writer states a limit on the links to follow
    only_rules: bool = False  # its files hold no other settings, so they may be quoted freely
    has_expressions: bool = False  # its rules are in wildfilter's own language
    keeps_terms: bool = False  # its writer gets terms such as `depth > 8`, not their expansion
    takes_any_string: bool = False  # its text tests stored data, so it may not assume ASCII
    is_general: bool = False  # it can express nearly any filter, so a refusal may point to it
    signs: Signs = field(default_factory=Signs)
    #: Without `add`: where a user pastes what the writer makes of the URLs to block or allow.
    paste_block: str = ""
    paste_allow: str = ""
    also_for: tuple[str, ...] = ()  # other names that a user may try for it
    shares_names: bool = False  # other files have such names, so a search needs the telltale
    is_program: bool = False  # a sound file may still have a scope that only running it would tell
    #: For a folder: the files that show it to be one, and patterns for those that hold its rules.
    folder_marks: tuple[str, ...] = ()
    folder_parts: tuple[str, ...] = ()
    #: Dotted names too: its crawler's `SeedRules`, and what puts its default normalisers first.
    seed_rules: str = ""
    normalising: str = ""
