"""prefix-urlfilter.txt: a URL is accepted if it starts with one of the lines."""

import re
from collections.abc import Iterator

from wildfilter.base.errors import Inexpressible, Obstacle
from wildfilter.base.findings import Finding, finding
from wildfilter.base.source import NOWHERE, Span, implied
from wildfilter.engine.rewriting.portable import pruned
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.java_text import fits_a_line, read_rule_text
from wildfilter.formats.common.line_files import rule_lines
from wildfilter.formats.common.rule_comments import Comments, with_entries
from wildfilter.formats.common.rule_files import check_indent
from wildfilter.formats.nutch.affixes import as_patterns, listing
from wildfilter.model import nodes
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node
from wildfilter.model.reading import Reading


def read(reading: Reading) -> Document:
    text = read_rule_text(reading.text, reading)
    rules = []
    for line in rule_lines(text, reading):
        check_indent(line, reading)
        if line.text[0] != " ":
            rules.append(
                nodes.Rule(
                    True,
                    nodes.Operand(nodes.glob([line.text, nodes.Wild.RUN]), nodes.URL, line),
                    line,
                )
            )
            reading.findings += _misread(line)
    default = implied(text.source, "no prefix matched")
    return reading.finish(nodes.FirstMatch(tuple(rules), False, default))


def _misread(line: Span) -> Iterator[Finding]:
    if line.text != line.text.strip(" \t"):
        message = "the white space is part of the prefix, so a URL must contain it too"
        yield finding("trailing-space", line, message, "remove it", replacement=line.text.strip())
    elif found := re.search(r"^[-+^]|\*|\s#", line.text):
        message = f"'{found[0]}' is an ordinary part of the prefix: it has no special meaning here"
        yield finding("literal-entry", line.part(found.start()), message, "write only the prefix")


def write(node: Node, options: WriteOptions) -> Writing:
    comments = Comments(node, options.documents)
    node, obstacles = pruned(as_patterns(node), _objection)
    listed = listing(node, _prefix)
    if listed.default:
        spans = [operand.span for operand in nodes.operands_in(node)]
        if not spans and not obstacles:
            spans = [NOWHERE]
        obstacles += [Obstacle(span, "only URLs with a listed prefix can pass") for span in spans]
    if obstacles := obstacles + listed.obstacles:
        raise Inexpressible(obstacles)
    lines = ["# Accept only the URLs that start with one of these lines"]
    lines += with_entries(listed.entries.items(), comments)
    return Writing("".join(f"{line}\n" for line in lines))


def _prefix(operand: nodes.Operand) -> str:
    match operand:
        case nodes.Operand(nodes.Glob([str(prefix), nodes.Wild.RUN], False), view) if (
            view == nodes.URL
        ):
            return prefix
    return ""


def _objection(operand: nodes.Operand) -> str | None:
    if not (prefix := _prefix(operand)):
        return "it is not a literal, case-sensitive start of the URL"
    return None if fits_a_line(prefix, "#") else "Nutch would misread a line with this prefix"
