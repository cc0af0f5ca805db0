"""Writes files of `+regex` and `-regex` lines, as Nutch and StormCrawler read them."""

from collections.abc import Iterator
from itertools import groupby

from wildfilter.base.source import printable
from wildfilter.engine.rewriting.combined import check_regexes, combined, merged_by_kind
from wildfilter.engine.rewriting.rule_lists import MAX_BY_HAND
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.common.rule_comments import Comments, hashed
from wildfilter.formats.common.start_scope import with_start_scope
from wildfilter.formats.idle_rules import firing_rules
from wildfilter.model import nodes
from wildfilter.model.as_regex import form_assumptions
from wildfilter.model.nodes import Node
from wildfilter.model.url_forms import WELL_FORMED
from wildfilter.regexes.dialects.writer import JAVA_RULES, write


def write_rules(node: Node, options: WriteOptions) -> Writing:
    """Write Java regexes, each under a comment with its source, and an explicit default."""
    check_regexes(node)
    rules, default = firing_rules(with_start_scope(node, WELL_FORMED, options))
    blocks = [
        (tests, accept, pattern or ".")
        for accept, run in groupby(rules, lambda rule: rule.accept)
        for tests, pattern in _patterns(
            [rule.when for rule in run], bool(options.values.get("optimize"))
        )
    ]
    text = rule_text(blocks, default, ".", Comments(node, options.documents))
    return Writing(text, form_assumptions(node, WELL_FORMED))


def rule_text(
    blocks: list[tuple[list[Node], bool, str]], default: bool, catch_all: str, comments: Comments
) -> str:
    """Lay out a file of rules. A block is the tests behind a rule, its verdict and its pattern."""
    paragraphs = [hashed(comments.heading)]
    for tests, accept, pattern in blocks:
        notes, rule = comments.above(tests, pattern), f"{'+' if accept else '-'}{pattern}"
        if notes or len(paragraphs) == 1:
            paragraphs.append(hashed(notes))
        paragraphs[-1].append(rule)
    notes = comments.on_catch_all() or [f" {'Accept' if default else 'Reject'} everything else"]
    paragraphs.append([*hashed(notes), f"{'+' if default else '-'}{catch_all}"])
    paragraphs.append(hashed(comments.rest()))
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _patterns(tests: list[Node], optimize: bool) -> Iterator[tuple[list[Node], str]]:
    """Yield the patterns for rules of one sign, each with the tests that it stands for."""
    generated = sum(_as_written(test) is None for test in tests)
    if not optimize and generated <= MAX_BY_HAND:
        for test in tests:
            yield [test], _as_written(test) or write(combined(test, WELL_FORMED), JAVA_RULES)
        return
    for group, tree in merged_by_kind(tests, WELL_FORMED):
        yield group, write(tree, JAVA_RULES)


def _as_written(test: Node) -> str | None:
    """Return the author's own pattern, if it can stand on a line."""
    match test:
        case nodes.Operand(nodes.Regex(java=str(java)), view) if (
            view == nodes.URL and printable(java) == java
        ):
            return java
    return None
