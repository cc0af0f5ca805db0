"""The limits that wget takes from its start URLs: their hosts, and with no_parent their folders."""

import re

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Span, implied
from wildfilter.formats.wget.settings import Wgetrc
from wildfilter.formats.wget.views import ADDRESS, DIRECTORY
from wildfilter.model import urls
from wildfilter.model.nodes import (
    HOST,
    FirstMatch,
    Named,
    Node,
    Not,
    Operand,
    Regex,
    Rule,
    Test,
    View,
    Wild,
    all_of,
    glob,
)
from wildfilter.regexes.dialects.java_reader import read_java

_START_URL = re.compile(
    r"(?i)https?://(?:[^/?#]*@)?(?:[\w.-]+|\[[0-9a-f:.]+\])(?::[0-9]{1,5})?(?:[/?#]|\Z)"
)


def start_url(start: Span) -> str:
    """Return the address that a start URL stands for."""
    if not _START_URL.match(url := urls.with_scheme(start.text)):
        hint = "if it belongs to an option, quote the whole value; FTP is unsupported"
        raise ParseError("this is no http or https start URL", start.part(0, 1), hint)
    return ADDRESS.read(url)[0]


def described(test: Test, view: View, place: Span, description: str) -> Operand:
    """Make a test that an argument implies. The label tells lint that nobody wrote its text."""
    return Operand(test, view, place.holding(description), description)


def limit_of(start: Span, settings: Wgetrc) -> Node | None:
    """Build the test that a link must pass in the crawl from this start URL, if there is one."""
    url = start_url(start)
    name, folder = urls.host(url)[0], DIRECTORY.read(url)[0]
    host = described(glob([name]), HOST, start, f"the start host {name}")
    if not (no_parent := settings.switch("no_parent")) or folder == "/":
        return None if settings.is_on("span_hosts") else host
    below = glob([folder, Wild.RUN], settings.is_on("ignore_case"))
    tests = [
        described(below, DIRECTORY, no_parent, f"the start folder {folder}"),
        _other_port(url, implied(start.source, "it is on another port than the start URL")),
    ]
    if settings.is_on("span_hosts"):  # no_parent holds on the start host alone
        tests.append(Not(host, implied(start.source, "it is on another host than the start URL")))
    rules = tuple(Rule(True, test, test.span) for test in tests)
    outside = implied(start.source, f"it is not below the start folder {folder}")
    limit = Named("no_parent", FirstMatch(rules, False, outside, allows_redundancy=True), no_parent)
    return limit if settings.is_on("span_hosts") else all_of([host, limit])


def _other_port(url: str, span: Span) -> Node:
    """Match the start URL's scheme with another port, where wget does not apply no_parent."""
    scheme, _, authority = url.split("/")[:3]
    host = re.sub(r":[0-9]+\Z", "", authority)
    other = f"(?!{authority.removeprefix(host)}/)(?::[0-9]+)?" if host != authority else ":[0-9]+"
    return Operand(Regex(read_java(f"^{scheme}//{re.escape(host)}{other}/")), ADDRESS, span)
