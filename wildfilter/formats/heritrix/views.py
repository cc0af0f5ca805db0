"""A URL as Heritrix's rules see it: tidied, or in SURT form, such as `http://(org,ex,www,)/a`."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from urllib.parse import quote

from wildfilter.engine.rewriting.spelling import for_searching
from wildfilter.formats.common.urls import (
    NO_DEFAULT_PORT,
    NO_DOT_SEGMENT,
    split_link,
    without_default_port,
    without_dot_segments,
)
from wildfilter.formats.common.views import restate_as_false, restate_on
from wildfilter.model import urls
from wildfilter.model.nodes import HOST, URL, Assumption, Const, Glob, Node, Operand, Regex, View
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.simplify import canonical
from wildfilter.regexes.tree import NEVER, Anchor, Text, Tree, alt, seq, text

MAX_URL_LENGTH = 2083

_IPV4 = r"(?:[0-9]{1,3}\.){3}[0-9]{1,3}"
_KEPT_IN_PATH = "!$%&'()*+,/:;=@|"
_KEPT_IN_QUERY = _KEPT_IN_PATH + "?[]^{}"
_TIDY = (
    f"^{NO_DEFAULT_PORT}{NO_DOT_SEGMENT}"
    r"[a-z][a-z0-9]*://[a-z0-9_-]+(?:\.[a-z0-9_-]+)*(?::[1-9][0-9]*)?"
    r"/[!$-;=@-Z_a-z|~]*(?:\?[!$-;=?-\[\]-_a-~]+)?\z"
)
_is_tidy = re.compile(_TIDY.replace(r"\z", r"\Z")).match
_HOST_AND_PORT = re.compile(r"\A(.*?)(?::0*([0-9]*))?\Z", re.DOTALL)
_PREFIX_PARTS = re.compile(
    r"(?P<scheme>[a-z0-9]+)://\((?P<host>[a-z0-9_.,-]*)(?P<port>:[0-9]*)?(?P<end>\)(?:/.*)?)?"
)

AS_HERITRIX_LEAVES_THEM = Assumption(
    "URLs as Heritrix leaves them: at most 2,083 characters, a lower-case host, a path, and no "
    "user, default port, empty query, fragment or character to escape",
    read_java(_TIDY),
)


@lru_cache(maxsize=1)  # each view asks for the same URL in turn
def tidied(url: str) -> str:
    """Rewrite a link as Heritrix does before any rule sees it."""
    if _is_tidy(url):
        return url
    url = re.sub("[\r\n]", "", url.replace("\xa0", " ").strip()).partition("#")[0]
    start, mark, rest = url.partition("?")
    start = re.sub(r"(?i)^(https?://)/+", r"\1", start.replace("\\", "/"))
    if not (link := split_link(start + mark + rest)):
        return re.sub(f"^{urls.SCHEME_PATTERN}", lambda scheme: scheme[0].lower(), url)
    scheme, user, _, path, query, _ = link
    host, port = _split_port(link.host)
    scheme, host = scheme.lower(), host.lower().strip(".")
    with suppress(UnicodeError):  # such a host cannot be crawled, whatever the rules say
        host = host.encode("idna").decode()
    port = port if scheme == "ftp" else without_default_port(port, scheme)
    path = quote(without_dot_segments(path), _KEPT_IN_PATH, errors="surrogatepass")
    query = "" if query == "?" else quote(query, _KEPT_IN_QUERY, errors="surrogatepass")
    return f"{scheme}://{user}{host}{port}{path}{query}"


def _split_port(place: str) -> tuple[str, str]:
    """Split off the port, with its colon and without leading zeros. Port 0 counts as none."""
    [(host, port)] = _HOST_AND_PORT.findall(place)
    return host, port and f":{port}"


def surt_form(url: str) -> str:
    """Return a tidied URL's SURT as it is compared: in lower case, with http for https."""
    if not (link := split_link(url)):
        return url
    scheme, user, _, path, query, _ = link
    host, port = _split_port(link.host)
    if not re.fullmatch(_IPV4, host):
        host = ",".join(reversed(host.split("."))) + ","
    scheme = "http" if scheme == "https" else scheme
    user = f"@{user[:-1]}" if user else ""
    return f"{scheme}://({host}{port}{user}){path}{query}".lower()


def prefix_tree(prefix: str) -> Tree:
    """Build a regex for the tidied URLs whose SURT starts with the prefix."""
    if re.fullmatch(r"[a-z0-9]+:/{0,2}", prefix):
        prefix = prefix.rstrip("/") + "//("
    found = _PREFIX_PARTS.fullmatch(prefix)
    if not found or found["scheme"] == "https":
        return NEVER
    scheme, host, port, end = found.groups("")
    start = read_java("^https?://") if scheme == "http" else seq(Anchor.START, Text(f"{scheme}://"))
    if not port and not end:
        hosts = _open_hosts(host)
        return NEVER if hosts == NEVER else seq(start, hosts)
    name = host if re.fullmatch(_IPV4, host) else domain_of(host)
    if not name:
        return NEVER
    path = text(end[1:] or "/", ignore_case=True) if end else text("")
    return seq(start, Text(name + port), path)


def domain_of(host: str) -> str | None:
    """Turn `org,ex,` into `ex.org`. Return None if no host has this SURT."""
    name = ".".join(reversed(host.split(",")[:-1]))
    is_name = re.fullmatch("(?:[a-z0-9_-]+,)+", host) and not re.fullmatch(_IPV4, name)
    return name if is_name else None


def _open_hosts(start: str) -> Tree:
    """Build a regex for the hosts whose SURT starts in this way, perhaps within a label."""
    if not start:
        return text("")
    ways = []
    if re.fullmatch("[0-9.]+", start):
        ways.append(f"(?={_IPV4}[:/]){re.escape(start)}")
    if re.fullmatch("(?:[a-z0-9_-]+,)*[a-z0-9_-]*", start):
        *labels, unfinished = start.split(",")
        if unfinished:
            labels.append(f"{unfinished}[^./:]*")
        no_address = f"(?!{_IPV4}[:/])" if start[0].isdigit() else ""
        ways.append(no_address + r"(?:[^/:]*\.)?" + r"\.".join(reversed(labels)) + "[:/]")
    return alt(*map(read_java, ways))


def _restated_regex(operand: Operand) -> Node:
    assert isinstance(operand.test, Regex)
    written = operand.test.java or (operand.test.written and for_searching(operand.test.written))
    test = Regex(canonical(operand.test.tree), written=written)
    return replace(operand, test=test, view=URL)


def _restated_prefix(operand: Operand) -> Node:
    assert isinstance(operand.test, Glob)
    tree = prefix_tree(str(operand.test.pieces[0]))
    return Const(False, operand.span) if tree == NEVER else Operand(Regex(tree), URL, operand.span)


def _url(url: str) -> tuple[str, ...]:
    return (tidied(url),)


def _host(url: str) -> tuple[str, ...]:
    return urls.host(tidied(url))


def _surt(url: str) -> tuple[str, ...]:
    return (surt_form(tidied(url)),)


def _overlong(url: str) -> tuple[str, ...]:
    return (url,) if max(len(url), len(tidied(url))) > MAX_URL_LENGTH else ()


_LIMITS = (AS_HERITRIX_LEAVES_THEM,)
SEEN_URL = View("URL as Heritrix sees it", _url, False, _restated_regex, _LIMITS)
SEEN_HOST = View("host as Heritrix sees it", _host, False, partial(restate_on, HOST), _LIMITS)
SURT = View("URL in SURT form", _surt, False, _restated_prefix, _LIMITS)
OVERLONG = View("URL if too long for Heritrix", _overlong, False, restate_as_false, _LIMITS)
