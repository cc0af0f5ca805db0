"""Turns a regex or a wildcard pattern into plain strings, in which idioms are easy to recognise.

An outline is one alternative of the pattern. It covers the whole URL, as a wildcard pattern does.
Literal text stands for itself, and control characters stand for the rest.
"""

import re
from functools import lru_cache
from typing import TypeGuard

from wildfilter.model.nodes import URL, Glob, Operand, Regex, Wild
from wildfilter.regexes.charset import NO_CONTROLS, between, has_no_controls
from wildfilter.regexes.expand import expand
from wildfilter.regexes.tree import (
    END_OR_FINAL_NEWLINE,
    Anchor,
    Chars,
    Repeat,
    Seq,
    Text,
    Tree,
    items_of,
    map_children,
    optional,
    ungrouped,
    walk,
)

ONE = "\x01"  # any character
RUN = "\x02"  # any text
LABEL = "\x03"  # a run of letters and the like, as in [a-z0-9]*
SUBDOMAINS = "\x04"  # as in ([a-z0-9]*\.)*
NUMBER = "\x05"
_START, _END = "\x06", "\x07"

_LETTERS, _DIGITS = between("a", "z"), between("0", "9")
_RUNS = re.compile(f"{RUN}+")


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
        return any(isinstance(node, Text) and node.ignore_case for node in walk(test.tree))
    return isinstance(test, Glob) and test.ignore_case


@lru_cache(maxsize=4096)
def _regex_outlines(tree: Tree) -> tuple[str, ...]:
    if not all(has_no_controls(node.text) for node in walk(tree) if _is_typed_text(node)):
        return ()
    found = []
    for way in expand(_with_symbols(ungrouped(tree))) or []:
        texts = [item.text for item in items_of(way) if isinstance(item, Text)]
        if len(texts) < len(items_of(way)):
            return ()
        whole = f"{RUN}{''.join(texts)}{RUN}"
        whole = whole.removeprefix(RUN + _START).removesuffix(_END + RUN)
        found.append(_RUNS.sub(RUN, whole))
    return tuple(dict.fromkeys(found))


def _is_typed_text(tree: Tree) -> TypeGuard[Text]:
    """Tell literal text from the line break that stands in the tree for Python's `$`."""
    return isinstance(tree, Text) and tree.text != "\n"


def _with_symbols(tree: Tree) -> Tree:
    if tree in (Anchor.END, Anchor.LINE_END, END_OR_FINAL_NEWLINE):
        return Text(_END)
    match tree:
        case Anchor.START:
            return Text(_START)
        case Chars(members) if members >= NO_CONTROLS:
            return Text(ONE)
        case Repeat(Chars(members), 0 | 1 as least, None) if members >= NO_CONTROLS:
            return Text(ONE * least + RUN)
        case Repeat(Chars(members), 0 | 1, None) if members >= _LETTERS:
            return Text(LABEL)
        case Repeat(Chars(members), 0 | 1, None) if members == _DIGITS:
            return Text(NUMBER)
        case Repeat(Seq([Repeat(Chars(members), _, None), Text(".")])) if members >= _LETTERS:
            return Text(SUBDOMAINS)
        case Repeat(Text("www."), 0, _):
            return Text(SUBDOMAINS)
        case Repeat(Text("s" | "/") as char, 0, None):  # https* and example.com/*
            return optional(char)
        case Repeat(Text("."), 0, None):
            return Text(".")
        case Repeat(Repeat(Chars(members), 0, None) as run, _, None) if members >= NO_CONTROLS:
            return _with_symbols(run)
    return map_children(tree, _with_symbols)
