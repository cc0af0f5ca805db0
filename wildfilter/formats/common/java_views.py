"""The parts of a URL as a crawler in Java sees them."""

from dataclasses import replace
from functools import partial

from wildfilter.base.source import Source, implied
from wildfilter.formats.common.java_url import java_url
from wildfilter.formats.common.views import restate_on
from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.model.urls import is_site_name
from wildfilter.regexes.charset import utf16_units
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.tree import Text, Tree, transform

NORMALISED = nodes.Assumption(
    "http, https and ftp URLs with a valid lower-case ASCII host and no trailing dot",
    read_java(
        r"^(?:https?|ftp)://(?:[\w.:%~-]*@)?"
        r"(?:(?:[a-z0-9_-]+\.)*[0-9]*[a-z_-][a-z0-9_-]*|[0-9]+(?:\.[0-9]+){3})"
        r"(?::[0-9]{1,5})?(?:[/?#](?:.*[^ ])?)?\z"
    ),
)

ONE_UNIT = nodes.Assumption(
    "URLs without characters beyond U+FFFF", read_java(r"^[\x00-\uffff]*\z")
)


def _host(url: str) -> tuple[str, ...]:
    return (parsed.host,) if (parsed := java_url(url)) else ()


def _path(url: str) -> tuple[str, ...]:
    return (parsed.path,) if (parsed := java_url(url)) else ()


def _path_and_query(url: str) -> tuple[str, ...]:
    return (parsed.file,) if (parsed := java_url(url)) else ()


def _in_units(view: nodes.View, url: str) -> tuple[str, ...]:
    return tuple(map(utf16_units, view.read(url)))


def _as_characters(view: nodes.View, operand: nodes.Operand) -> Node:
    """Restate a regex on UTF-16 units as one on characters, by joining surrogate pairs."""

    def joined(tree: Tree) -> Tree:
        if not isinstance(tree, Text):
            return tree
        units = tree.text.encode("utf-16", "surrogatepass")
        return replace(tree, text=units.decode("utf-16", "surrogatepass"))

    assert isinstance(operand.test, nodes.Regex)
    return nodes.Operand(nodes.Regex(transform(operand.test.tree, joined)), view, operand.span)


def in_units(view: nodes.View, own: nodes.View) -> nodes.View:
    """Return the view in UTF-16 units, in which Java counts. `own` is its usual counterpart."""
    read, restate = partial(_in_units, view), partial(_as_characters, own)
    return nodes.View(f"{view.name} in UTF-16", read, False, restate, (*view.assumptions, ONE_UNIT))


def unparseable_rule(source: Source) -> nodes.Rule:
    """Return the rule that rejects each URL on which Java throws an exception."""
    span = implied(source, "Java cannot parse the URL")
    return nodes.Rule(False, nodes.negation(nodes.Operand(nodes.ANYTHING, JAVA_PATH, span)), span)


def name_in(operand: nodes.Operand) -> str:
    """Return the one host name that the operand tests for, or an empty text."""
    match operand.test:
        case nodes.Site([name]) | nodes.Glob([str(name)]):
            return name
    return ""


def _as_host(operand: nodes.Operand) -> Node:
    name = name_in(operand)
    if not is_site_name(name) or name != name.lower():
        return nodes.Const(False, operand.span)
    if isinstance(operand.test, nodes.Site) and not name.isascii():
        # site: would add the punycode form.
        patterns = nodes.glob([name]), nodes.glob([nodes.Wild.RUN, ".", name])
        return nodes.any_of(nodes.Operand(each, nodes.HOST, operand.span) for each in patterns)
    return nodes.Operand(operand.test, nodes.HOST, operand.span)


JAVA_HOST = nodes.View("Java's host", _host, True, _as_host, (NORMALISED,))
JAVA_PATH = nodes.View("Java's path", _path, True, partial(restate_on, nodes.PATH), (NORMALISED,))
JAVA_PATH_AND_QUERY = nodes.View(
    "Java's path and query",
    _path_and_query,
    True,
    partial(restate_on, nodes.PATH_AND_QUERY),
    (NORMALISED,),
)
URL_IN_UNITS = in_units(nodes.URL, nodes.URL)
