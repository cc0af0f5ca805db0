"""The scope in a YAML file for Browsertrix Crawler."""

from wildfilter.formats.base import Format, WriteOptions, Writing
from wildfilter.formats.lists import as_lists
from wildfilter.model import Node, Operand, Regex
from wildfilter.regexes.javascript import check_javascript, write_javascript
from wildfilter.regexes.tree import EMPTY
from wildfilter.rewriting.combined import search_tree
from wildfilter.rewriting.portable import check_operands


def write(node: Node, options: WriteOptions) -> Writing:
    check_operands(node, _check)
    lists = as_lists(node)
    lines = ["scopeType: custom"]  # any other type adds an include of its own
    for name, trees in (("include", lists.include or [EMPTY]), ("exclude", lists.exclude)):
        patterns = [(write_javascript(tree) or ".").replace("'", "''") for tree in trees]
        lines += [f"{name}:", *(f"  - '{pattern}'" for pattern in patterns)] if trees else []
    return Writing("\n".join([*lines, ""]))


def _check(operand: Operand) -> None:
    if isinstance(operand.test, Regex):
        check_javascript(operand.test.tree)
        write_javascript(search_tree(operand))


FORMAT = Format(
    "browsertrix",
    "the scope in Browsertrix Crawler's YAML",
    write=write,
    caveat="Browsertrix rewrites URLs first (it sorts the query and drops utm_* and fragments), "
    "always takes its seeds, and tests redirect targets against exclude alone",
)
