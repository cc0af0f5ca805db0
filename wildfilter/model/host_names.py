"""Tells host names from file names and other dotted words, by the public suffix list."""

import re
from collections.abc import Iterator
from functools import cache

_NAME = re.compile(r"(?<![a-z0-9-])(?:[a-z0-9][a-z0-9-]{0,62}\.){1,8}[a-z][a-z0-9-]*+")
_RULE = re.compile(r"^(?:\*\.)?([a-z0-9.-]+)$", re.MULTILINE)
#: Top-level domains that are reserved for examples, and so are not on the list.
_RESERVED = ("example", "test")
#: Top-level domains that far more often end the name of a file or a script.
_FILE_TYPES = frozenset(
    ["cab", "data", "do", "dot", "java", "map", "md", "mov", "properties", "ps", "py", "sh", "zip"]
)
#: The oldest generic domains, which end nothing but host names.
_UNMISTAKABLE = frozenset(["com", "edu", "gov", "net", "org"])


def is_public_suffix(name: str) -> bool:
    """Tell whether domains are registered directly under this name, as under `org` and `co.uk`."""
    return name in _public_suffixes()


def registered_domain(host: str) -> str:
    """Drop a host's subdomains, as far as the label before its public suffix."""
    parent = host.partition(".")[2]
    return registered_domain(parent) if "." in parent and not is_public_suffix(parent) else host


def looks_like_host(name: str, *, strict: bool = False) -> bool:
    """Tell whether a name in lower case is more likely a host's than a file's.

    `strict` is for a name with no scheme before it, which a rewrite will rely on. It refuses those
    that could be something else, such as `index.pl` and `user.name`.
    """
    if not _NAME.fullmatch(name):
        return False
    *labels, last = name.split(".")
    if last in _UNMISTAKABLE or (len(labels) > 1 and is_public_suffix(f"{labels[-1]}.{last}")):
        return True
    return not strict and last not in _FILE_TYPES and is_public_suffix(last)


def hosts_in(text: str) -> Iterator[re.Match[str]]:
    """Yield the host names in a text. In `example.org.html`, that is `example.org`."""
    for dotted in _NAME.finditer(text):
        found: re.Match[str] | None = dotted
        while found and not looks_like_host(found[0]):
            found = _NAME.match(text, found.start(), text.rindex(".", *found.span()))
        if found:
            yield found


@cache
def _public_suffixes() -> frozenset[str]:
    from importlib.resources import files  # slow to load, and few runs need it

    listing = (files("publicsuffixlist") / "public_suffix_list.dat").read_text("utf-8")
    rules = _RULE.findall(listing.partition("===END ICANN DOMAINS===")[0])
    return frozenset([*rules, *(rule.rpartition(".")[2] for rule in rules), *_RESERVED])
