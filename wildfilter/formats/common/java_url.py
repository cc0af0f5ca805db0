"""URLs as java.net.URL and java.net.URI handle them."""

import ipaddress
import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from wildfilter.formats.common.java_text import BLANKS
from wildfilter.formats.common.urls import without_dot_segments

_URL = re.compile(
    r"(?:url:)?(?P<scheme>https?|ftp|file|jar):(?://(?!//)(?P<authority>[^/?#]*))?"
    r"(?P<path>[^?#]*)(?P<query>\?[^#]*)?(?P<fragment>#.*)?",
    re.IGNORECASE | re.ASCII | re.DOTALL,
)
_HOST_AND_PORT = re.compile(r"(\[[^\]]*\]|(?!\[)[^:]*)(?::([+-]?\d{1,999})?)?")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")
_NOT_IN_URI = re.compile(r'[\x00-\x20"<>\\^`{|}\x7f-\x9f]|\s|%(?![0-9A-Fa-f]{2})|#.*#')
_MAX_PORT = 2**31 - 1


@dataclass(frozen=True, slots=True)
class JavaUrl:
    """A parsed URL. The query keeps its `?` and the fragment its `#`; a missing port is -1."""

    scheme: str
    authority: str | None
    host: str
    port: int
    path: str
    query: str
    fragment: str

    @property
    def file(self) -> str:
        return self.path + self.query


@lru_cache(maxsize=16)  # each rule asks about the same URL
def java_url(url: str) -> JavaUrl | None:
    """Parse a URL. Return None where Java throws MalformedURLException."""
    found = _URL.fullmatch(url.strip(BLANKS))
    if not found:
        return None
    scheme, authority, path = found["scheme"].lower(), found["authority"], found["path"]
    query, fragment = found["query"] or "", found["fragment"] or ""
    if scheme == "jar":
        archive, separator, _ = (path + query).rpartition("!/")
        is_valid = (
            separator and authority is None and _URL.match(archive) and java_url(archive[:2048])
        )
        return JavaUrl(scheme, None, "", -1, path, query, fragment) if is_valid else None
    *users, place = (authority or "").split("@")
    parts = _HOST_AND_PORT.fullmatch(place if len(users) < 2 else "")
    if not parts or not _is_host(parts[1]) or not -1 <= (port := int(parts[2] or -1)) <= _MAX_PORT:
        return None
    return JavaUrl(scheme, authority, parts[1], port, path, query, fragment)


def with_port(host: str, port: int) -> str:
    return host if port == -1 else f"{host}:{port}"


def is_valid_uri(text: str) -> bool:
    """Return whether java.net.URI, which is stricter than URL, allows every character."""
    return not _NOT_IN_URI.search(text)


def normalise_path(path: str) -> str:
    """Resolve an absolute path as `URI.normalize` does: merge slashes, and keep a leading `..`."""
    return without_dot_segments(re.sub("//+", "/", path), climbs_above_root=True)


def _is_host(host: str) -> bool:
    if host.startswith("["):
        return _is_address(host[1:-1])
    lookalikes = (unicodedata.normalize("NFKC", char) for char in host if not char.isascii())
    disguised = not host.isascii() and any(mark in c for c in lookalikes for mark in ":/?#@")
    return not disguised and not _CONTROL.search(host)


def _is_address(text: str) -> bool:
    """Test for an IPv6 address. Java allows any number of leading zeros, and Python does not."""
    try:
        ipaddress.IPv6Address(re.sub(r"(?<![0-9A-Fa-f])0+(?=[0-9A-Fa-f])", "", text))
    except ValueError:
        return False
    return not _CONTROL.search(text)
