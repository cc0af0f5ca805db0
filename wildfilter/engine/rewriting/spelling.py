r"""Keeps the spelling of a regex that was written for another engine.

Python reads `\d` as any of 660 digits, and Java as ten. On URLs in ASCII the two agree, so a
translation may keep the `\d` if it says that it holds only on those.
"""

import re
from contextlib import suppress
from dataclasses import replace

from wildfilter.base.errors import RegexError
from wildfilter.model import nodes
from wildfilter.model.nodes import Node
from wildfilter.model.url_forms import ASCII
from wildfilter.regexes import tree as rx
from wildfilter.regexes.charset import between
from wildfilter.regexes.dialects.java_reader import read_java
from wildfilter.regexes.simplify import canonical

_PRINTABLE, _BEYOND_ASCII = between(" ", "~"), between("\x80", "\U0010ffff")
_NAMES_OTHER_CHARACTERS = re.compile(r"[^ -~]|\\[xuUpPN]|\\[0-7]{3}")


def with_own_spelling(node: Node) -> Node:
    """Give each regex its author's text as its Java text, where the two agree on URLs in ASCII."""
    if not any(map(_lacks_java_text, nodes.operands_in(node))):
        return node
    return nodes.map_operands(node, _respelled)


def spelling_assumptions(node: Node) -> tuple[nodes.Assumption, ...]:
    """Return the assumption under which `with_own_spelling` gave this node, if it needed one."""
    tests = (operand.test for operand in nodes.operands_in(node))
    return (ASCII,) if any(isinstance(t, nodes.Regex) and t.assumes_ascii for t in tests) else ()


def for_whole_match(java: str) -> str | None:
    """Respell a Java regex that is searched for as one that matches the whole URL, if possible."""
    [(flags, body)] = re.findall(r"(?s)\A(\(\?[a-z]+\))?(.*)", java)
    start = "" if body.startswith(("^", ".*")) else ".*"
    rest = body[:-1] if re.search(r"(?<!\\)\$\Z", body) else body.removesuffix(".*") + ".*"
    text = f"{flags}{start}{rest}"
    try:
        whole = rx.seq(rx.Anchor.START, read_java(text), rx.Anchor.END)
        return text if canonical(whole) == canonical(read_java(java)) else None
    except RegexError:
        return None


def agree_on_ascii(first: rx.Tree, second: rx.Tree) -> bool:
    """Return whether the trees are the same, apart from characters that are not printable ASCII."""

    def visible(tree: rx.Tree) -> rx.Tree:
        if (members := rx.members_of(tree)) is not None:
            return rx.Chars(members & _PRINTABLE)
        return rx.seq(*map(visible, rx.letters_of(tree))) if isinstance(tree, rx.Text) else tree

    return rx.transform(canonical(first), visible) == rx.transform(canonical(second), visible)


def _lacks_java_text(operand: nodes.Operand) -> bool:
    test = operand.test
    return isinstance(test, nodes.Regex) and test.java is None and test.written is not None


def _respelled(operand: nodes.Operand) -> nodes.Operand:
    test = operand.test
    if not (isinstance(test, nodes.Regex) and test.written and _lacks_java_text(operand)):
        return operand
    tree = narrowed = canonical(test.tree)
    if not _NAMES_OTHER_CHARACTERS.search(test.written):
        narrowed = rx.transform(tree, _without_unicode)
    with suppress(RegexError):  # only its author's engine can read it
        java = read_java(text := test.written)
        if canonical(java) == tree or (narrowed != tree and agree_on_ascii(java, tree)):
            return replace(operand, test=nodes.Regex(java, text, text, canonical(java) != tree))
    if narrowed == tree:
        return operand
    return replace(operand, test=replace(test, tree=narrowed, assumes_ascii=True))


def _without_unicode(tree: rx.Tree) -> rx.Tree:
    """Give a class all characters beyond ASCII if it is negated, and otherwise none."""
    if not isinstance(tree, rx.Chars):
        return tree
    members = tree.members
    return rx.Chars(members | _BEYOND_ASCII if "\U0010ffff" in members else members - _BEYOND_ASCII)


def for_searching(whole: str) -> str:
    """Respell a regex that must match the whole URL as one to search for.

    This is only a guess, which is checked against the regex's tree wherever it is used.
    """
    [(flags, body)] = re.findall(r"(?s)\A(\(\?[a-z]+\))?\^?(.*?)(?:(?<!\\)\$)?\Z", whole)
    if "|" in re.sub(r"\(.*\)", "", body):
        return f"{flags}^(?:{body})$"
    body = re.sub(r"^\^\.\*\??", "", f"^{body}$")
    return str(flags + re.sub(r"(?<!\\)\.\*\??\$$", "", body)) or "."
