"""Nutch's urlfilter-validator, which has no file."""

import re

from wildfilter.base.source import Source, implied
from wildfilter.formats.common.views import restate_as_false
from wildfilter.model import nodes, urls
from wildfilter.model.nodes import Node
from wildfilter.regexes.dialects.java_reader import read_java

_BYTE = r"(?:25[0-5]|2[0-4]\d|[01]?\d?\d)"
_HOST = rf"(?:{_BYTE}(?:\.{_BYTE}){{3}}|(?:[A-Za-z\d-]+\.)+[A-Za-z][A-Za-z\d-]+)"
_CHECKS = {
    "it holds a space, or a character that is not printable ASCII": r"[^!-~]",
    "it does not start with a scheme of letters and ://": r"^(?![A-Za-z]+://)",
    "it has user info, or its host or port is not valid": (
        rf"^(?![^/]*//{_HOST}(?::\d{{1,5}})?(?:[/?#]|\z))"
    ),
    "its path holds a character that is not allowed": r"^[^?#]*[\"<>\[\\\]^`{|}]",
}
_NO_DOTS = nodes.Assumption("URLs without .. in the path", read_java(r"^(?![^?#]*\.\.)"))


def _climbing_path(url: str) -> tuple[str, ...]:
    """Return the path if it has too many `..` for its slashes. Occurrences may overlap."""
    path = "".join(urls.path(url))
    slashes, doubles, dots = (len(re.findall(mark, path)) for mark in ("/", "/(?=/)", r"\.(?=\.)"))
    return (path,) if dots and slashes - doubles - 1 <= dots else ()


_CLIMBING = nodes.View("path with too many ..", _climbing_path, True, restate_as_false, (_NO_DOTS,))


def validator(source: Source) -> Node:
    tests = [
        nodes.Operand(nodes.Regex(read_java(rule)), nodes.URL, implied(source, why))
        for why, rule in _CHECKS.items()
    ]
    tests.append(
        nodes.Operand(nodes.ANYTHING, _CLIMBING, implied(source, "its path has too many .."))
    )
    rules = tuple(nodes.Rule(False, test, test.span) for test in tests)
    return nodes.FirstMatch(rules, True, implied(source, "it is well formed"))
