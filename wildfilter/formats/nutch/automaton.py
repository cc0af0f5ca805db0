"""automaton-urlfilter.txt: the first dk.brics pattern that covers the URL decides."""

import re
from collections.abc import Iterator

from wildfilter.base.errors import RegexError
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import Span
from wildfilter.engine.rewriting.portable import check_operands
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.java_views import URL_IN_UNITS
from wildfilter.formats.common.rule_comments import Comments
from wildfilter.formats.common.rule_writer import rule_text
from wildfilter.formats.idle_rules import firing_rules
from wildfilter.formats.nutch.rule_file import read_rule_file
from wildfilter.language.regexes import regex_error
from wildfilter.model.as_regex import form_assumptions, url_tree
from wildfilter.model.document import Document
from wildfilter.model.nodes import URL, And, Node, Not, Operand, Or, Regex
from wildfilter.model.reading import Reading
from wildfilter.model.url_forms import WELL_FORMED
from wildfilter.regexes.charset import utf16_units
from wildfilter.regexes.dialects.brics_reader import read_brics
from wildfilter.regexes.dialects.brics_writer import SURROGATE, counts_characters, write_brics
from wildfilter.regexes.simplify import canonical
from wildfilter.regexes.tree import Anchor, Look, Tree, children, items_of, seq

_MISREAD = re.compile(
    r"(?P<java>^\^|\$$|\(\?|\\[dDwWsSb1-9])|(?P<operator>(?<=[\w=])&(?=\w)|(?<=[\w*])@|#)"
    r'|\\.|\[.[^\]]*\]|"[^"]*"'
)
_ONE_CHARACTER = (
    "# dk.brics counts a character beyond U+FFFF as two. The long classes below allow for that.\n"
)


def read(reading: Reading) -> Document:
    def read_pattern(line: Span) -> Operand:
        reading.findings += _misread(line)
        return _read_pattern(line)

    return read_rule_file(reading, read_pattern)


def _read_pattern(line: Span) -> Operand:
    pattern = utf16_units(line.text[1:])
    try:
        tree = read_brics(pattern)
    except RegexError as error:
        raise regex_error(error, line.part(1)) from error
    in_units = max(pattern, default="") >= "\ud7ff" or _counts_units(tree)
    return Operand(Regex(tree), URL_IN_UNITS if in_units else URL, line)


def _counts_units(tree: Tree) -> bool:
    """Return whether UTF-16 matters. A lookahead at the very start cannot split a character."""
    items = list(items_of(tree))
    while items and (items[0] is Anchor.START or isinstance(items[0], Look)):
        if any(map(_counts_units, children(items.pop(0)))):
            return True
    return counts_characters(seq(*items))


def _misread(line: Span) -> Iterator[Finding]:
    for found in _MISREAD.finditer(line.text[1:]):
        span = line.part(found.start() + 1)
        if found["java"]:
            message = f"{found[0]} is read as plain text: this is not Java's regex syntax"
            fix = "a pattern covers the whole URL, and has no anchors, flags or shorthands"
            yield finding("java-syntax", span, message, fix)
        elif found["operator"]:
            meaning = {"&": "both sides", "@": "any text", "#": "nothing at all"}[found[0]]
            message = f"{found[0]} is an operator here, and matches {meaning}"
            fix = f"write \\{found[0]} for the character"
            yield finding("automaton-operator", span, message, fix)
        else:
            continue
        return


def write(node: Node, options: WriteOptions) -> Writing:
    check_operands(node, _pattern)
    rules, default = firing_rules(node)
    blocks = [([rule.when], rule.accept, _pattern(rule.when)) for rule in rules]
    text = rule_text(blocks, default, ".*", Comments(node, options.documents))
    heading = f"{_ONE_CHARACTER}\n" if SURROGATE in text else ""
    return Writing(heading + text, form_assumptions(node, WELL_FORMED))


def _pattern(node: Node) -> str:
    match node:
        case Operand():
            return write_brics(canonical(url_tree(node, WELL_FORMED)))
        case Not(child):
            return f"~({_pattern(child)})"
        case And(parts):
            return "&".join([f"({_pattern(child)})" for child in parts])
        case Or(parts):
            return "|".join([_pattern(child) for child in parts])
    raise TypeError(f"not a rule's test: {node}")
