"""Patterns of realistic URLs, which the prover uses to make its examples look natural."""

import re
from collections.abc import Iterator
from functools import lru_cache

from wildfilter.model.host_names import hosts_in
from wildfilter.model.nodes import Assumption
from wildfilter.regexes.dialects.java_reader import read_java

#: A heuristic for host names, which excludes file names such as index.html and app.js.
HOST_NAME = re.compile(
    r"(?<![a-z0-9-])(?:[a-z0-9][a-z0-9-]{0,62}\.){1,8}"
    r"(?:com|org|net|edu|gov|mil|int|info|biz|test|example|(?!js|gz|ps|py|md|sh|rm|do|7z)[a-z]{2})"
    r"(?![a-z0-9-])"
)

_ANY_HOST = r"(?:[a-z0-9][a-z0-9-]*\.)+[a-z]{2,}(?::[0-9]+)?"
_TIDY = r"/(?:[\w%~-][\w.%~+,;:=@-]*(?:/|\z|(?=[?#])))*(?:\?[!-~]+)?(?:#\w+)?\z"
_MAX_HOSTS = 2


@lru_cache(maxsize=256)
def shape(pattern: str) -> Assumption:
    return Assumption(pattern, read_java(pattern))


def as_url(text: str) -> str:
    """Complete the text to a URL, by adding a scheme and a host where they are missing."""
    if re.match(r"[a-z]+:", text):
        return text
    if text.startswith("://") or HOST_NAME.match(text):
        return "https://" + text.removeprefix("://")
    return "https://example.com/" + text.removeprefix("/")


def shapes_for(text: str) -> Iterator[Assumption]:
    """Yield URL patterns, the most natural first, preferring hosts that occur in the text."""
    named = dict.fromkeys(found[0] for found in hosts_in(text) if found[0] != "example.com")
    hosts = [name.replace(".", r"\.") for name in [*list(named)[:_MAX_HOSTS], "example.com"]]
    if named and f".{next(iter(named))}" in text:
        yield shape(rf"^https?://www\.{hosts[0]}{_TIDY}")
    for host in hosts:
        yield shape(rf"^https?://{host}{_TIDY}")
    yield shape(rf"^https?://{_ANY_HOST}{_TIDY}")
    yield shape(rf"^https?://{hosts[0]}/[!-~]*\z")
    yield shape(rf"^(?:https?|ftp)://{_ANY_HOST}(?:[/?#].*)?\z")
    yield shape(r"^[a-z]{3,}:[!-~]+\z")
