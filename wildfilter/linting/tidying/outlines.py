"""Turns a regex or a wildcard pattern into plain strings, in which idioms are easy to recognise.

An outline is one alternative of the pattern. It covers the whole URL, as a wildcard pattern does.
Literal text stands for itself, and control characters stand for the rest.
"""

import re
from functools import lru_cache
from typing import TypeGuard

from wildfilter.model.nodes import URL, Glob, Operand, Regex, Wild
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import NO_CONTROLS, between, has_no_controls
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.expand import expand

ONE = "\x01"  # any character
RUN = "\x02"  # any text
LABEL = "\x03"  # a run of letters and the like, as in [a-z0-9]*
SUBDOMAINS = "\x04"  # as in ([a-z0-9]*\.)*
NUMBER = "\x05"
_START, _END = "\x06", "\x07"

_LETTERS, _DIGITS = between("a", "z"), between("0", "9")
_REPEATED = re.compile(f"([{RUN}{_START}{_END}])\\1+")
_WWW = read_java(r"www\d*\.")


def outlines(operand: Operand) -> tuple[str, ...]:
    """Outline a pattern for the whole URL. Empty for other operands, or if a part has no symbol."""
    match operand.test:
        case Regex(tree) if operand.view == URL:
            return _regex_outlines(tree)
        case Glob(pieces) if operand.view == URL:
            symbols = {Wild.ONE: ONE, Wild.RUN: RUN}
            return ("".join(p if isinstance(p, str) else symbols[p] for p in pieces),)
    return ()


def ignores_case(operand: Operand) -> bool:
    test = operand.test
    if isinstance(test, Regex):
        return any(isinstance(node, rx.Text) and node.ignore_case for node in rx.walk(test.tree))
    return isinstance(test, Glob) and test.ignore_case


@lru_cache(maxsize=4096)
def _regex_outlines(tree: rx.Tree) -> tuple[str, ...]:
    if not all(has_no_controls(node.text) for node in rx.walk(tree) if _is_typed_text(node)):
        return ()
    found = []
    for way in expand(_with_symbols(rx.ungrouped(tree))) or []:
        texts = [item.text for item in rx.items_of(way) if isinstance(item, rx.Text)]
        if len(texts) < len(rx.items_of(way)):
            return ()
        whole = _REPEATED.sub(r"\1", f"{RUN}{''.join(texts)}{RUN}")
        found.append(whole.removeprefix(RUN + _START).removesuffix(_END + RUN))
    return tuple(dict.fromkeys(found))


def _is_typed_text(tree: rx.Tree) -> TypeGuard[rx.Text]:
    """Tell literal text from the line break that stands in the tree for Python's `$`."""
    return isinstance(tree, rx.Text) and tree.text != "\n"


def _with_symbols(tree: rx.Tree) -> rx.Tree:
    if tree in (rx.Anchor.END, rx.Anchor.LINE_END, rx.END_OR_FINAL_NEWLINE):
        return rx.Text(_END)
    match tree:
        case rx.Anchor.START:
            return rx.Text(_START)
        case rx.Chars(members) if members >= NO_CONTROLS:
            return rx.Text(ONE)
        case rx.Repeat(rx.Chars(members), 0 | 1 as minimum, None) if members >= NO_CONTROLS:
            return rx.Text(ONE * minimum + RUN)
        case rx.Repeat(rx.Chars(members), 0 | 1, None) if members >= _LETTERS:
            return rx.Text(LABEL)
        case rx.Repeat(rx.Chars(members), 0 | 1, None) if members == _DIGITS:
            return rx.Text(NUMBER)
        case rx.Repeat(rx.Seq([rx.Repeat(rx.Chars(members), _, None), rx.Text(".")])) if (
            members >= _LETTERS
        ):
            return rx.Text(SUBDOMAINS)
        case rx.Repeat(child, 0, _) if child in (rx.Text("www."), _WWW):
            return rx.Text(SUBDOMAINS)
        case rx.Repeat(rx.Text("s" | "/") as char, 0, None):  # https* and example.com/*
            return rx.optional(char)
        case rx.Repeat(rx.Text("."), 0, None):
            return rx.Text(".")
        case rx.Repeat(rx.Repeat(rx.Chars(members), 0, None) as run, _, None) if (
            members >= NO_CONTROLS
        ):
            return _with_symbols(run)
    return rx.map_children(tree, _with_symbols)
