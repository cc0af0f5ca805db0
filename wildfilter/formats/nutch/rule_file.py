"""Files of `+` and `-` lines, which Nutch's regex and automaton filters share."""

from collections.abc import Callable

from wildfilter.base.errors import ParseError
from wildfilter.base.files import NOT_UTF8
from wildfilter.base.source import BOM, Span
from wildfilter.engine.rewriting.recover import matches_everything
from wildfilter.formats.common.java_text import (
    is_garbled,
    name_findings,
    read_rule_text,
    trimmed,
)
from wildfilter.formats.common.line_files import rule_lines
from wildfilter.formats.common.rule_files import check_line, rule_list
from wildfilter.formats.nutch.views import SCOPE
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node, Operand, Rule, all_of, glob
from wildfilter.model.reading import Reading


def read_rule_file(reading: Reading, read_pattern: Callable[[Span], Node]) -> Document:
    """Read the rules and their scopes. `read_pattern` is given a whole line, with its sign."""
    text = read_rule_text(reading.text, reading)
    rules = []
    scope: list[Operand] = []
    pattern: Node | None = None
    for line in rule_lines(text, reading):
        check_line(line, reading)
        match line.text[0]:
            case "+" | "-" as sign:
                with reading.recovering():
                    pattern = read_pattern(line)
                    rules.append(Rule(sign == "+", all_of([*scope, pattern]), line))
            case ">":
                name = trimmed(line.part(1))
                scope = [Operand(glob([name.text]), SCOPE, line)]
                reading.findings += name_findings(name)
            case "<":
                scope = []
            case first if first != " ":
                reading.fail(_bad_first_character(line))
    if scope and pattern and matches_everything(pattern):
        message = "this scope is never closed, so the last rule applies only inside it"
        reading.warn("unclosed-scope", scope[0].span, message, "add a line with <")
    return reading.finish(rule_list(rules, text.source))


def _bad_first_character(line: Span) -> ParseError:
    first = line.part(0, 1)
    if first.text == BOM:
        cause, hint = "it starts with a byte-order mark", "save it as UTF-8 without one"
    elif is_garbled(line.text[:2]):
        cause, hint = NOT_UTF8, "save the file as UTF-8"
    elif first.text == "\t":
        cause, hint = "a line starts with a tab", "remove the tab"
    else:
        cause = f"a line starts with '{first.text}'"
        hint = "start a rule with + or -, and a comment with #"
    return ParseError(f"Nutch refuses this file: {cause}", first, hint)
