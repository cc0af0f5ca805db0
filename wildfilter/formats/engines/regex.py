"""The `regex` format: one pattern for Python's `regex` package."""

from dataclasses import replace

from wildfilter.engine.rewriting.combined import check_dialect, combined
from wildfilter.engine.rewriting.rule_lists import with_sites_joined
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.model.nodes import Node
from wildfilter.regexes.dialects import writer

_DIALECT = replace(writer.PYTHON, has_case_flag=True)


def write(node: Node, options: WriteOptions) -> Writing:
    check_dialect(node, _DIALECT, has_controls=True)
    pattern = writer.write(combined(with_sites_joined(node), has_controls=True), _DIALECT)
    # In this package, only a flag for the whole pattern confines (?i) to ASCII.
    needs_flag = "(?i" in pattern and not pattern.startswith("(?a)")
    return Writing(f"(?a){pattern}\n" if needs_flag else f"{pattern}\n")
