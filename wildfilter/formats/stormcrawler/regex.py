"""StormCrawler's regex filter file: like Nutch's, but without scopes. It stops at a bad line."""

from dataclasses import replace

from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.java_text import read_rule_text
from wildfilter.formats.common.line_files import rule_lines
from wildfilter.formats.common.rule_files import check_line, regex_rule, rule_list
from wildfilter.formats.common.rule_writer import write_rules
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node, Rule
from wildfilter.model.reading import Reading

_NOTE = "add this as a further stage in urlfilters.json: the stock one bans private addresses"


def read(reading: Reading) -> Document:
    text = read_rule_text(reading.text, reading)
    rules = []
    for line in rule_lines(text, reading):
        check_line(line, reading)
        if line.text[0] in "+-":
            with reading.recovering():
                rules.append(Rule(line.text[0] == "+", regex_rule(line), line))
        elif line.text[0] != " ":
            message = (
                f"StormCrawler drops this line and all later ones: it starts with '{line.text[0]}'"
            )
            fix = "start a rule with + or -, and a comment with #"
            reading.warn("dropped-rule", line, message, fix)
            break
    return reading.finish(rule_list(rules, text.source))


def write(node: Node, options: WriteOptions) -> Writing:
    return replace(write_rules(node, options), notes=(_NOTE,))
