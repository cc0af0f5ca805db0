"""Pieces of URL handling that crawlers share. Each crawler's `views` adds its own quirks."""

import re
from typing import NamedTuple

DEFAULT_PORTS = {"http": 80, "https": 443, "ftp": 21}

#: A regex for the two hex digits in the escape of a letter, a digit or one of `-._~`.
UNRESERVED = "2[DE]|3[0-9]|[46][1-9A-F]|[57][0-9A]|5F|7E"
BROKEN_ESCAPE = re.compile("%(?![0-9A-Fa-f]{2})")

# Lookaheads, in Java's syntax, for the assumptions that describe a crawler's normalised URLs.
NO_DOT_SEGMENT = r"(?![^?]*/\.\.?(?:[/?]|\z))"
NO_DEFAULT_PORT = "(?!http://[^/]*:80/|https://[^/]*:443/)"

_LINK = re.compile(r"(?s)([A-Za-z][A-Za-z0-9+.-]*)://([^/?#]*@|)([^/?#]*)([^?#]*)([^#]*)(.*)")


class UrlParts(NamedTuple):
    """The parts of an absolute URL, as they are written. A missing part is empty."""

    scheme: str
    user: str  # with its @
    host: str  # with its port
    path: str
    query: str  # with its ?
    fragment: str  # with its #

    def __str__(self) -> str:
        return f"{self.scheme}://{self.user}{self.host}{self.path}{self.query}{self.fragment}"


def split_link(url: str) -> UrlParts | None:
    """Split a URL into its parts. Return None unless it starts with a scheme and `://`."""
    return UrlParts(*found.groups()) if (found := _LINK.match(url)) else None


def without_default_port(host: str, scheme: str) -> str:
    return host.removesuffix(f":{DEFAULT_PORTS[scheme]}") if scheme in DEFAULT_PORTS else host


def without_dot_segments(path: str, climbs_above_root: bool = False) -> str:
    """Resolve `.` and `..` in an absolute path. An empty path becomes `/`.

    RFC 3986 drops a `..` that would leave the root. With `climbs_above_root`, it stays.
    """
    kept: list[str] = []
    is_folder = False
    for segment in path.split("/")[1:]:
        is_folder = True
        if segment == ".." and kept and kept[-1] != "..":
            kept.pop()
        elif segment != "." and (segment != ".." or climbs_above_root):
            kept.append(segment)
            is_folder = False
    return "/" + "/".join([*kept, ""] if is_folder else kept)


def decode_escapes(text: str, codes: str) -> str:
    """Decode each escape whose hex digits match the regex `codes`, in either case."""
    return re.sub(f"(?i)%({codes})", lambda escape: chr(int(escape[1], 16)), text)


def normalise_escapes(text: str, codes: str = UNRESERVED) -> str:
    """Decode the escapes that match `codes`, and put the others in upper case."""
    return decode_escapes(re.sub("%[0-9A-Fa-f]{2}", lambda escape: escape[0].upper(), text), codes)
