"""The scope in a YAML file for Browsertrix Crawler."""

from wildfilter.engine.rewriting.portable import check_operands
from wildfilter.formats.base import Rewriting, WriteOptions, Writing
from wildfilter.formats.browsertrix.views import AS_BROWSERTRIX_LEAVES_THEM, SEEN
from wildfilter.formats.common.include_exclude import Entry, as_lists, as_written, replaces_scope
from wildfilter.formats.common.rule_comments import Comments, hashed
from wildfilter.formats.engines.javascript import check_operand
from wildfilter.model.nodes import Node
from wildfilter.model.url_forms import normalised
from wildfilter.regexes.dialects.javascript import write_javascript_for_ascii
from wildfilter.regexes.tree import Text, optional, seq

_FORM = normalised(seq(Text("http"), optional(Text("s"))), AS_BROWSERTRIX_LEAVES_THEM)
_REWRITING = Rewriting(
    "Browsertrix", lambda url: "".join(SEEN.read(url)), AS_BROWSERTRIX_LEAVES_THEM
)
_INCLUDES = "keep the seeds inside the includes, and set no other scopeType or extraHops"
_NO_INCLUDES = "this narrows the seeds' own scope, which still applies"


def write(node: Node, options: WriteOptions) -> Writing:
    check_operands(node, check_operand)
    lists = as_lists(node, _FORM, includes=replaces_scope(node, options))
    comments = Comments(node, options.documents)
    lines = hashed(comments.heading)
    if lists.include:
        lines.append("scopeType: custom")  # any other type adds an include of its own
        lines += _listed("include", lists.include, comments)
    if lists.exclude or not lists.include:
        lines += _listed("exclude", lists.exclude, comments)
    text = "\n".join([*lines, *hashed(comments.rest()), ""])
    note = _INCLUDES if lists.include else _NO_INCLUDES
    return Writing(text, (AS_BROWSERTRIX_LEAVES_THEM,), (note,), rewriting=_REWRITING)


def excludes(node: Node) -> list[str]:
    """Return the patterns that, between them, are found in the URLs that the node rejects."""
    return [_pattern(entry) for entry in as_lists(node, _FORM, includes=False).exclude]


def _pattern(entry: Entry) -> str:
    return as_written(entry, "javascript") or write_javascript_for_ascii(entry.tree) or "."


def _listed(name: str, entries: list[Entry], comments: Comments) -> list[str]:
    lines = [f"{name}:" if entries else f"{name}: []"]
    for entry in entries:
        pattern = _pattern(entry)
        lines += hashed(comments.above(entry.tests, pattern), "  ")
        lines.append("  - '" + pattern.replace("'", "''") + "'")
    return lines
