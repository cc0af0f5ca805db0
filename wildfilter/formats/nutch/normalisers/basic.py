"""Nutch's urlnormalizer-basic."""

import re
from dataclasses import dataclass
from encodings.idna import ToUnicode
from functools import partial
from urllib.parse import quote, unquote_plus

from wildfilter.formats.common.java_text import BLANKS
from wildfilter.formats.common.java_url import (
    JavaUrl,
    is_valid_uri,
    java_url,
    normalise_path,
    with_port,
)
from wildfilter.formats.common.urls import BROKEN_ESCAPE, DEFAULT_PORTS, normalise_escapes
from wildfilter.model.nodes import Node, Not, Operand, Regex, any_of
from wildfilter.model.normaliser import Malformed, Step
from wildfilter.model.urls import has_scheme
from wildfilter.regexes.dialects.java_reader import read_java

_DOTS = re.compile("[.\u3002\uff0e\uff61]")

#: A web URL with a plain host, a path, no fragment and no character to escape.
_USUAL = r"^https?://[a-z0-9.-]*[a-z0-9]/[A-Za-z0-9_.~!$%&'()*+,/:;=?@-]*\z"
_UNTIDY = (
    r"%(?![0189A-F][0-9A-F]|2[0-9A-CF]|3[A-F]|[46]0|5[B-E]|7[B-DF])",  # an escape to rewrite
    r"/\.",
    r"^https?://[^?]*//",
)


@dataclass(frozen=True, slots=True)
class HostOptions:
    idn: str = ""  # "toascii" or "tounicode"
    trims_dot: bool = False


def unusual_or(*patterns: str) -> Node:
    """Build a trigger for each URL that is unusual, or contains one of the regexes."""
    usual, *others = (Operand(Regex(read_java(each))) for each in (_USUAL, *patterns))
    return any_of([Not(usual), *others])


def basic_step(options: HostOptions) -> Step:
    trigger = unusual_or(*_UNTIDY, "xn--") if options.idn else unusual_or(*_UNTIDY)
    return Step("urlnormalizer-basic", options, partial(_normalised, options=options), trigger)


def _normalised(url: str, options: HostOptions) -> str:
    if not url:
        return url
    url = url.strip(BLANKS)
    parsed = parsed_url(url)
    host, port, file = parsed.host, parsed.port, _escaped(parsed.file)
    changed = not url.startswith(parsed.scheme) or file != parsed.file
    has_path = parsed.scheme == "file"
    if parsed.scheme in DEFAULT_PORTS:
        host, has_path = _host(host, options), file.startswith("/")
        port = -1 if port == DEFAULT_PORTS[parsed.scheme] else port
        changed = changed or host != parsed.authority or bool(parsed.fragment) or not has_path
        file = file if has_path else f"/{file}"
    if has_path:
        is_uri = is_valid_uri(host + file if changed else url)
        resolved = _resolved(file) if is_uri and re.search(r"^[^?]*(/[./]|\./)", file) else file
        resolved = resolved if resolved.startswith("/") else f"/{resolved}"
        changed, file = changed or resolved != file, resolved
    return _rebuilt(parsed, host, port, file) if changed else url


def parsed_url(url: str) -> JavaUrl:
    parsed = java_url(url)
    if parsed is None:
        raise Malformed(_parse_failure(url))
    return parsed


def _parse_failure(url: str) -> str:
    if not has_scheme(url) or re.match(r"[^:/]+:\d+(?:/|$)", url):
        return "no scheme"
    if not re.match("(?i)(?:url:)?(?:https?|ftp|file|jar):", url):
        return "a scheme that Nutch does not know"
    return "a host or port that Java cannot parse"


def _host(host: str, options: HostOptions) -> str:
    if BROKEN_ESCAPE.search(host):
        raise Malformed("a broken % escape in the host")
    host = (unquote_plus(host) if "%" in host else host).lower()
    try:
        if options.idn == "toascii" and not host.isascii():
            host = host.encode("idna").decode()
        elif options.idn == "tounicode" and "xn--" in host:
            host = ".".join(map(_in_unicode, _DOTS.split(host)))
    except UnicodeError as error:
        raise Malformed("a host that is not a valid international name") from error
    return host.removesuffix(".") if options.trims_dot else host


def _in_unicode(label: str) -> str:
    """Decode a label. Like Java, keep one that is not valid punycode."""
    try:
        return ToUnicode(label) if label.startswith("xn--") else label
    except UnicodeError:
        return label


def _escaped(file: str) -> str:
    file = BROKEN_ESCAPE.sub("%25", normalise_escapes(file))
    return quote(file, safe="!#$%&'()*+,/:;=?@\\", errors="replace")


def _resolved(file: str) -> str:
    """Resolve the path as `URI.normalize` does, then drop any `..` above the root."""
    if not file.startswith("/"):
        return file
    path, mark, query = file.partition("?")
    file = normalise_path(path) + mark + query
    start = 0
    # Nutch looks for the slash after the first `/..` each time, not after the current one.
    while file.startswith("/..", start) and (len(file) == start + 3 or file[3] == "/"):
        start += 3
    return file[start:]


def _rebuilt(parsed: JavaUrl, host: str, port: int, file: str) -> str:
    place = with_port(host, port)
    users = (parsed.authority or "").split("@")[:-1]
    if len(users) == 1 and not parsed.scheme.startswith("http"):
        place = f"{users[0]}@{place}"
    return f"{parsed.scheme}://{place}{file}" if place else f"{parsed.scheme}:{file}"
