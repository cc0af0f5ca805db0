"""The parts of a link that wget tests."""

from functools import partial
from urllib.parse import quote, unquote

from wildfilter.formats.common.urls import (
    NO_DEFAULT_PORT,
    NO_DOT_SEGMENT,
    split_link,
    without_default_port,
    without_dot_segments,
)
from wildfilter.formats.common.views import restate_on
from wildfilter.model import urls
from wildfilter.model.nodes import PATH, URL, Assumption, View
from wildfilter.regexes.dialects.java_reader import read_java

_LEFT_UNENCODED = "!$&'()*+,/:;=?@[]%"

PLAIN_LINKS = Assumption(
    "links as wget leaves them: ASCII http(s) URLs with a path, a lower-case host, and no "
    "fragment or dot segment",
    read_java(
        r"^https?://(?:[a-z0-9._~:-]*@)?[a-z0-9._:\[\]-]+"
        rf'{NO_DOT_SEGMENT}/[ -"$-~]*\z'
    ),
)
_PLAIN_PATHS = Assumption(
    "paths without an escape or a leading //", read_java(r"^[a-z]+://[^/\\]*/(?!/)[^%?]*(?:\?|\z)")
)
_PLAIN_ORIGINS = Assumption(
    "URLs without a user or default port", read_java(f"^{NO_DEFAULT_PORT}[a-z]+://[^/@]*/")
)


def _link(url: str) -> tuple[str, ...]:
    """Return the link in the page's own spelling, unless wget has a reason to rebuild it."""
    if not (link := split_link(url)):
        return (url.partition("#")[0],)
    scheme, user, host, path, query, _ = link
    if "#" in url or host != host.lower() or path != without_dot_segments(path):
        scheme = scheme.lower()
        host = without_default_port(host.lower(), scheme)
    rest = without_dot_segments(path) + query
    if not url.isascii():
        host, rest = urls.punycode(host), quote(rest, _LEFT_UNENCODED, errors="replace")
    return (f"{scheme}://{user}{host}{rest}",)


def _address(url: str) -> tuple[str, ...]:
    """Return the link without its user and default port, which do not change where it leads."""
    if not (link := split_link(_link(url)[0])):
        return (url,)
    scheme = link.scheme.lower()
    return (
        str(link._replace(scheme=scheme, user="", host=without_default_port(link.host, scheme))),
    )


def _split_path(url: str) -> tuple[str, str]:
    path = without_dot_segments("".join(urls.path(url)))
    directory, _, name = path.rpartition("/")
    return unquote(directory), unquote(name)


def _directory(url: str) -> tuple[str, ...]:
    """Return the directory between slashes, so that its patterns also fit a whole path."""
    directory = _split_path(url)[0].removeprefix("/").removeprefix("/")
    return (f"/{directory}/" if directory else "/",)


def _file_name(url: str) -> tuple[str, ...]:
    """Return the file name after a slash, so that its patterns also fit a whole path."""
    return ("/" + _split_path(url)[1].rpartition("/")[2],)


_on_url, _on_path = partial(restate_on, URL), partial(restate_on, PATH)
LINK = View("link as wget sees it", _link, False, _on_url, (PLAIN_LINKS,))
ADDRESS = View("address", _address, False, _on_url, (PLAIN_LINKS, _PLAIN_ORIGINS))
DIRECTORY = View("directory", _directory, False, _on_path, (PLAIN_LINKS, _PLAIN_PATHS))
FILE_NAME = View("file name", _file_name, False, _on_path, (PLAIN_LINKS, _PLAIN_PATHS))
