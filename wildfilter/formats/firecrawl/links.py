"""The parts of a link that Firecrawl tests, and the regexes that it can test them with."""

import re
from functools import partial

import ada_url

from wildfilter.formats.common.urls import NO_DEFAULT_PORT
from wildfilter.formats.common.views import restate_on
from wildfilter.model import nodes
from wildfilter.regexes.dialects.java_reader import read_java

#: Firecrawl follows no link whose path ends so, in this letter case.
FILE_TYPES = (
    r"\.(?:avi|css|dmg|exe|flv|gif|ico|inc|jpe?g|js|mp[34]|png|pptx|svg|tiff|ttf|wav|webp|woff2?"
    r"|xlsx|zip)"
)
PARSED = nodes.Assumption(
    "http and https URLs as a browser leaves them: ASCII, with no user, default port or fragment",
    read_java(
        rf"^{NO_DEFAULT_PORT}(?![^?]*/(?:\.|%2[eE]){{1,2}}(?:[/?]|\z))"
        r"https?://(?:(?:[a-z0-9_-]+\.)*[a-z][a-z0-9_-]*|[0-9]{1,3}(?:\.[0-9]{1,3}){3})"
        r"(?::[1-9][0-9]{0,4})?/[!$-;=@-\[\]_a-z|~]*(?:\?[!$-&(-;=?-~]*)?\z"
    ),
)
_ESCAPE = r"\\(?:[dDsSwWtnr]|x[0-7][0-9a-fA-F]|[ -/:;=?@\[-`{-~])"
_CLASS_IN_RANGE = r"\\[dDsSwW]-[^]]|(?<![\[^])-\\[dDsSwW]"  # as in [\w-.]
#: The longest start of a pattern that JavaScript and Rust read alike. Rust has no lookaround or
#: backreference, and gives a meaning to `[`, `&&`, `--` and `~~` in a class.
_SHARED = re.compile(
    rf"(?:{_ESCAPE}|\\[bB]|\[\^?+(?:(?!{_CLASS_IN_RANGE})(?:{_ESCAPE}|(?!&&|--|~~)[ -Z^-~]))++\]"
    r"|\{\d+,?\d*\}|\((?!\?(?:[=!]|<[=!]))|[^\\\[{(])*+"
)


def parsed(text: str) -> ada_url.URL | None:
    """Parse a URL as a browser does. Return None unless it is a valid http or https URL."""
    try:
        url = ada_url.URL(text.strip())
    except ValueError:
        return None
    return url if url.protocol in ("http:", "https:") else None


def first_unshared(pattern: str) -> int | None:
    """Find the first place at which Rust refuses a JavaScript regex, or reads it otherwise."""
    end = found.end() if (found := _SHARED.match(pattern)) else 0
    return end if end < len(pattern) else None


def _part(attribute: str, text: str) -> tuple[str, ...]:
    return (getattr(url, attribute),) if (url := parsed(text)) else ()


def _view(name: str, attribute: str, restated: nodes.View) -> nodes.View:
    read, restate = partial(_part, attribute), partial(restate_on, restated)
    return nodes.View(f"{name} as Firecrawl sees it", read, False, restate, (PARSED,))


LINK = _view("URL", "href", nodes.URL)
HOST = _view("host", "hostname", nodes.HOST)
PATH = _view("path", "pathname", nodes.PATH)
