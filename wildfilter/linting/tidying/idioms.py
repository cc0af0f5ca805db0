"""Rewrites the usual patterns for file types, loops, sizes, schemes, characters and parameters."""

import re
from contextlib import suppress
from functools import cache

from wildfilter.base.errors import Inexpressible
from wildfilter.linting.tidying.outlines import LABEL, ONE, RUN, outlines
from wildfilter.model.host_names import looks_like_host
from wildfilter.model.nodes import PATH, URL, Ext, Node, Not, Operand, Regex, Wild, any_of, glob
from wildfilter.model.terms import bound, query_has
from wildfilter.regexes.charset import NO_CONTROLS
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.dialects.writer import JAVA, write
from wildfilter.regexes.tree import Anchor, Chars, Repeat, Tree, items_of

_ENDING = re.compile(
    rf"{RUN}{ONE}?{RUN}?\.(?P<type>[0-9]?[A-Za-z][A-Za-z0-9]*(?:\.[A-Za-z0-9]+)?)"
    rf"(?P<query>[?#]{RUN})?"
)
_PARAMETER = re.compile(
    rf"{RUN}(?P<before>[?&;]|\?{RUN}&?|)(?P<name>[A-Za-z_][\w.-]*)(?P<equals>=?){LABEL}?{RUN}"
)
_SESSION_ID = re.compile(r"(?:j|php|asp|bv_)?sess(?:ion)?[_-]?id")
_SHORT_SESSION_IDS = {"sid", "session", "cfid", "cftoken", "oscsid", "zenid"}
_MAX_CHARACTERS = 6
_LOOP_RULES = (r"(/[^/]+)/[^/]+\1/[^/]+\1/", r"(/.+?)/.*?\1/.*?\1/", r"/(.*?/)\1\1")
_SLASHES = re.compile(r"\^\[\^/\?\]\*//\(\?:\[\^/\?\]\*/\)\{([0-9]+)\}")
_OTHER_SCHEMES = re.compile(r"\^\(\?!\(\?:([a-z|]+)\):\)")


def as_ext(operand: Operand) -> Node | None:
    """Rewrite a pattern for the endings of file names as `ext:`."""
    found = [_ENDING.fullmatch(outline) for outline in outlines(operand)]
    endings = [each for each in found if each]
    types = dict.fromkeys(each["type"].lower() for each in endings if not each["query"])
    if not types or len(endings) < len(found):
        return None
    if any(each["type"].lower() not in types for each in endings):
        return None  # a type that matters only before a query
    domains = [name for name in types if looks_like_host(f"a.{name}")]
    if 2 * len(domains) >= len(types):
        return None  # these are the ends of host names
    return Operand(Ext(tuple(types)), PATH, operand.span)


def as_repeats(operand: Operand) -> Node | None:
    """Rewrite a crawler's stock rule against loops as `repeats`."""
    is_loop_rule = isinstance(operand.test, Regex) and operand.test.tree in _loop_trees()
    return bound("repeats", ">=", 3, operand.span) if is_loop_rule and operand.view == URL else None


@cache
def _loop_trees() -> list[Tree]:
    edges = [(before, after) for before in ("", ".*", "^.*") for after in ("", ".*", ".*$")]
    return [read_java(before + rule + after) for rule in _LOOP_RULES for before, after in edges]


def as_depth(operand: Operand) -> Node | None:
    """Rewrite the stock rule that counts the slashes of a path as `depth`."""
    found = _SLASHES.fullmatch(_in_java(operand))
    return bound("depth", ">", int(found[1]) - 1, operand.span) if found and int(found[1]) else None


def as_schemes(operand: Operand) -> Node | None:
    """Rewrite `^(?!(?:http|ftp):)` as `not (http:* or ftp:*)`."""
    if not (found := _OTHER_SCHEMES.fullmatch(_in_java(operand))):
        return None
    patterns = (glob([f"{scheme}:", Wild.RUN]) for scheme in found[1].split("|"))
    return Not(any_of(Operand(pattern, URL, operand.span) for pattern in patterns))


def _in_java(operand: Operand) -> str:
    """Spell a regex for the whole URL in Java's dialect. Empty for any other operand."""
    if isinstance(operand.test, Regex) and operand.view == URL:
        with suppress(Inexpressible):
            return write(operand.test.tree, JAVA)
    return ""


def as_length(operand: Operand) -> Node | None:
    """Rewrite `^.{2049,}` as `length`."""
    if not isinstance(operand.test, Regex) or operand.view != URL:
        return None
    match [item for item in items_of(operand.test.tree) if item is not Anchor.START]:
        case [Repeat(Chars(members), minimum, None)] | [
            Repeat(Chars(members), minimum, None),
            Anchor.LINE_END | Anchor.END,
        ] if minimum > 1 and members >= NO_CONTROLS:
            return bound("length", ">", minimum - 1, operand.span)
    return None


def as_characters(operand: Operand) -> Node | None:
    """Rewrite `[?*!@=]` as one wildcard pattern for each character."""
    match operand.test:
        case Regex(Chars(members)) if operand.view == URL and len(members) <= _MAX_CHARACTERS:
            patterns = (glob([Wild.RUN, char, Wild.RUN]) for char in members)
            return any_of(Operand(pattern, URL, operand.span) for pattern in patterns)
    return None


def as_query_has(operand: Operand) -> Node | None:
    """Rewrite a session id, or any name that is written as `[?&]name=`, as `query has`."""
    separators: dict[str, set[str]] = {}
    for outline in outlines(operand):
        found = _PARAMETER.fullmatch(outline)
        if not found or not (found["equals"] or _SESSION_ID.fullmatch(found["name"].lower())):
            return None
        separators.setdefault(found["name"].lower(), set()).add(found["before"])
    if not separators or not all(_is_parameter(*each) for each in separators.items()):
        return None
    nodes = [query_has(tuple(glob([name]) for name in separators), operand.span)]
    for name, before in separators.items():
        # Java servers put the id in the path, after a semicolon.
        if ";" in before or (name == "jsessionid" and "" in before):
            nodes.append(Operand(glob([Wild.RUN, f";{name}=", Wild.RUN], True), PATH, operand.span))
    return any_of(nodes)


def _is_parameter(name: str, separators: set[str]) -> bool:
    if _SESSION_ID.fullmatch(name) or name in _SHORT_SESSION_IDS:
        return separators != {";"}
    return separators >= {"?", "&"}
