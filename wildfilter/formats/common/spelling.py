"""Guesses at what a mistyped key or host name was meant to be."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from wildfilter.model.urls import host, is_site_name, with_scheme


def closest_key(written: str, known: Iterable[str], cutoff: float = 0.85) -> str | None:
    """Return the most similar known key, if there is one. Case, `-` and `_` are ignored."""
    by_letters = {key_letters(key): key for key in known}
    close = get_close_matches(key_letters(written), by_letters, 1, cutoff)
    return by_letters[close[0]] if close else None


def key_letters(key: str) -> str:
    return re.sub("[-_]", "", key.lower())


def intended_host(text: str) -> str | None:
    """Return the host name in a URL or a wildcard such as `*.example.com`, if there is one."""
    name = "".join(host(with_scheme(text))).strip("*. ")
    return name if is_site_name(name) else None
