"""The parts of a link that Scrapy tests."""

import re
from functools import lru_cache, partial
from urllib.parse import quote, unquote, urlparse

from ada_url import URL

from wildfilter.formats.common.urls import NO_DOT_SEGMENT, UrlParts, split_link
from wildfilter.formats.common.views import restate_as_false, restate_on
from wildfilter.model import nodes
from wildfilter.model.nodes import Assumption, Node, Operand, View
from wildfilter.regexes.dialects.java_reader import read_java

MAX_URL_LENGTH = 2083
#: What a LinkExtractor drops unless it is given `deny_extensions`, as of Scrapy 2.19.
IGNORED_EXTENSIONS = """
    3gp 7z 7zip aac ai aiff apk asf asx au avi bat bin bmp bz2 cdr cpl css dmg doc docb docm docx
    dotm dotx drw dxf eps exe flv gif hta ico iso jar jpeg jpg js m4a m4v mid mng mov mp3 mp4 mpg
    msi msp odg odp ods odt ogg pct pdf png potm potx pps ppt pptm pptx ps psp pst py qt ra rar rb
    rm rss sh svg swf tar tar.gz tif tiff wav webm webp wma wmv xls xlsm xlsx xltm xltx xz zip
"""

_IN_USER = "!$&'()*+,"
_IN_PATH = _IN_USER + ":/?@;=%"
_BLANKS = re.compile(r"\A[\0- ]+|[\0- ]+\Z|[\t\r\n]")
_BEFORE_QUERY = re.compile(r"\A[^?#]*")
_HOST_AND_PORT = re.compile(r"(\[.*\]|[^:]*)(?::([0-9]{0,9}))?")

AS_SCRAPY_LEAVES_THEM = Assumption(
    f"links as Scrapy leaves them: http, https and ftp URLs of up to {MAX_URL_LENGTH:,} "
    "characters, percent-encoded, with a path and a lower-case host that does not end in a dot",
    read_java(
        r"^(?:https?|ftp)://(?:[a-z0-9._~:-]+@)?(?:[a-z0-9_-]+(?:\.[a-z0-9_-]+)*|\[[0-9a-f:]+\])"
        rf"(?::[0-9]+)?{NO_DOT_SEGMENT}/[!#-;=?-Z_a-z~]*\z"
    ),
)


@lru_cache(maxsize=64)
def extracted(url: str) -> UrlParts | None:
    """Return the link as a LinkExtractor spells it, or None if it drops it unseen."""
    url = _BEFORE_QUERY.sub(lambda start: start[0].replace("\\", "/"), _BLANKS.sub("", url))
    link = split_link(re.sub(r"(?i)\A(https?|ftp):///+", r"\1://", url))
    if not link or (scheme := link.scheme.lower()) not in ("http", "https", "ftp", "file"):
        return None
    if not (found := _HOST_AND_PORT.fullmatch(link.host)) or int(found[2] or 0) > 65535:
        return None
    try:  # a browser would also drop a default port, and escape other characters
        page = URL(f"{scheme}://{found[1]}/")
        page.pathname = _escaped(link.path, _IN_PATH)
    except ValueError:
        return None
    login = ":".join(_escaped(unquote(each), _IN_USER) for each in link.user[:-1].split(":", 1))
    query, fragment = link.query[1:], link.fragment[1:]
    return UrlParts(
        scheme,
        link.user and f"{login}@",
        page.hostname + (f":{int(found[2])}" if found[2] else ""),
        page.pathname,
        query and "?" + _escaped(query, _IN_PATH.replace("'", "")),
        fragment and "#" + _escaped(fragment, _IN_PATH),
    )


def _escaped(text: str, kept: str) -> str:
    return quote(text, kept, errors="replace")


def _link(url: str) -> tuple[str, ...]:
    return (str(link),) if (link := extracted(url)) else ()


def _host(url: str) -> tuple[str, ...]:
    return tuple(urlparse(link).hostname or "" for link in _link(url))


def _path(url: str) -> tuple[str, ...]:
    return tuple(urlparse(link).path for link in _link(url))


def _unusable(url: str) -> tuple[str, ...]:
    return () if extracted(url) else (url,)


def _overlong(url: str) -> tuple[str, ...]:
    return tuple(link for link in _link(url) if len(link) > MAX_URL_LENGTH)


def _on_host(operand: Operand) -> Node:
    """Restate a domain. One that is no `Site` matches only hosts that the assumption rules out."""
    is_site = isinstance(operand.test, nodes.Site)
    return restate_on(nodes.HOST, operand) if is_site else restate_as_false(operand)


def _on_whole_path(operand: Operand) -> Node:
    """Restate file types for a path that may end in parameters, such as `;jsessionid=1`."""
    assert isinstance(operand.test, nodes.Ext)
    endings = "|".join(map(re.escape, operand.test.extensions))
    regex = rf"(?i)^[^/]*//[^?#]*/[^/?#;]*\.(?:{endings})(?:;[^/?#]*)?(?:[?#]|$)"
    return Operand(nodes.Regex(read_java(regex), regex), nodes.URL, operand.span)


_LIMITS = (AS_SCRAPY_LEAVES_THEM,)
LINK = View("link as Scrapy sees it", _link, False, partial(restate_on, nodes.URL), _LIMITS)
HOST = View("host as Scrapy sees it", _host, False, _on_host, _LIMITS)
PATH = View("path without its parameters", _path, False, _on_whole_path, _LIMITS)
UNUSABLE = View("URL if Scrapy cannot use it", _unusable, False, restate_as_false, _LIMITS)
OVERLONG = View("link if too long for Scrapy", _overlong, False, restate_as_false, _LIMITS)
