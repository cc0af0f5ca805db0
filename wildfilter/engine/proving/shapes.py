"""Patterns of realistic URLs, which the prover uses to make its examples look natural."""

from collections.abc import Iterator
from functools import lru_cache

from wildfilter.model.host_names import hosts_in
from wildfilter.model.nodes import Assumption
from wildfilter.regexes.dialects.java_reader import read_java

_ANY_HOST = r"(?:[a-z0-9][a-z0-9-]*\.)+[a-z]{2,}(?::[0-9]+)?"
_TIDY = r"/(?:[\w%~-][\w.%~+,;:=@-]*(?:/|\z|(?=[?#])))*(?:\?[!-~]+)?(?:#\w+)?\z"
_MAX_HOSTS = 2


@lru_cache(maxsize=256)
def shape(pattern: str) -> Assumption:
    return Assumption(pattern, read_java(pattern))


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
