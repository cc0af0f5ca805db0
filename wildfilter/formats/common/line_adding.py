"""Adds to files that list one entry a line, in any order."""

from collections.abc import Sequence

from wildfilter.base.edits import TextEdit, replace_span
from wildfilter.base.source import BOM, Source
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.prover import EditProver
from wildfilter.formats.adding import Addition
from wildfilter.model.nodes import And, FirstMatch


def append_lines(source: Source, lines: Sequence[str]) -> TextEdit:
    """Build the edit that ends the file with these lines. A comment starts a new paragraph."""
    text = source.text.removeprefix(BOM).replace("\r\n", "\n")
    wanted = "\n\n" if lines[0].startswith("#") else "\n"
    gap = wanted[len(text) - len(text.rstrip("\r\n")) :] if text else ""
    return replace_span(source.span_at(len(source.text), 0), gap + "\n".join([*lines, ""]))


def append_entries(
    listed: FirstMatch, entries: Sequence[str], comment: Sequence[str]
) -> list[TextEdit]:
    """Append the entries that the list lacks, under the comment."""
    present = {rule.span.text for rule in listed.rules}
    new = [entry for entry in entries if entry not in present]
    return [append_lines(listed.span.source, [*comment, *new])] if new else []


def comment_out_entries(listed: FirstMatch, addition: Addition) -> list[TextEdit]:
    """Comment out each entry that lists only URLs of the addition."""
    prover, urls = EditProver(budgets.SEARCH), addition.expression.node
    return [
        replace_span(rule.span.source.span_at(rule.span.start, 0), "# ")
        for rule in listed.rules
        if rule.span.is_written and prover.proves_equal(And((rule.when, urls)), rule.when)
    ]
