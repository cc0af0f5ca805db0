"""regex-urlfilter.txt: the first Java regex that is found in the URL decides."""

from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.rule_files import regex_rule
from wildfilter.formats.common.rule_writer import write_rules
from wildfilter.formats.nutch.rule_file import read_rule_file
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node
from wildfilter.model.reading import Reading


def read(reading: Reading) -> Document:
    return read_rule_file(reading, regex_rule)


def write(node: Node, options: WriteOptions) -> Writing:
    return write_rules(node, options)
