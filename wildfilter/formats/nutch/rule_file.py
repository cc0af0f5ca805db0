"""Files of `+` and `-` lines, which Nutch's regex and automaton filters share."""

from collections.abc import Callable

from wildfilter.errors import ParseError
from wildfilter.files import NOT_UTF8
from wildfilter.formats.base import Reading, rule_lines
from wildfilter.formats.first_match import line_findings, rule_list
from wildfilter.formats.nutch.text import BOM, decoded, encoding_findings, is_garbled
from wildfilter.model import Node, Rule
from wildfilter.source import Source, Span


def read_rule_file(source: Source, read_pattern: Callable[[Span], Node]) -> Reading:
    """`read_pattern` is given the whole line, with its sign."""
    source = decoded(source)
    rules, findings = [], encoding_findings(source)
    for line in rule_lines(source):
        findings += line_findings(line)
        match line.text[0]:
            case "+" | "-" as sign:
                rules.append(Rule(sign == "+", read_pattern(line), line))
            case ">" | "<":
                raise ParseError("host scopes are not supported", line)
            case first if first not in "# ":
                raise _bad_first_character(line)
    return Reading(rule_list(rules, source), tuple(findings))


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
