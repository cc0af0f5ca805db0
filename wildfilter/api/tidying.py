"""Rewrites any filter as the `.wf` file that its author meant, and reports what that changes."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from wildfilter.api.expressions import expression_of, whole_document
from wildfilter.api.filter import Filter, documents_of, node_of
from wildfilter.api.loading import filter_of
from wildfilter.api.translation import left_out_notes, size_notes
from wildfilter.base.edits import TextEdit, edited, replace_span
from wildfilter.base.errors import Inexpressible, TranslationError
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import Source, Span
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.coverage import DeadRule, without_dead_rules
from wildfilter.engine.proving.examples import UrlFinder
from wildfilter.engine.proving.site_lists import copy_notes
from wildfilter.engine.rewriting.portable import assumptions_of, restated
from wildfilter.engine.rewriting.rule_lists import merge_lists
from wildfilter.engine.rewriting.spelling import spelling_assumptions, with_own_spelling
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.documents import read_text, with_edits
from wildfilter.formats.expression.writer import as_expression
from wildfilter.formats.registry import EXPRESSION
from wildfilter.formats.writing import write
from wildfilter.language.printer import print_expression
from wildfilter.linting.tidying.effects import Effect, History, effects_of
from wildfilter.linting.tidying.steps import RewriteStep, steps_for, with_rivals_kept
from wildfilter.model import nodes
from wildfilter.model.comments import comments_for, rule_spans
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node
from wildfilter.model.terms import escaped
from wildfilter.urllists.records import Batch, Report
from wildfilter.urllists.tally import tally

_JUST_OR = re.compile(r"\s+or\s+", re.IGNORECASE)
_LIST_FILE = re.compile(r'(?<=[:,\s"])@(?:[^,\s\\"]|\\.)+')


@dataclass(frozen=True, slots=True, repr=False)
class Tidying:
    """A tidied filter: its text, that text as it reads back, and how its meaning has changed."""

    text: str
    document: Document
    changes: tuple[Effect, ...]
    dead_rules: tuple[DeadRule, ...]
    #: None, or the only URLs on which `changes` is complete.
    holds_on: str | None
    notes: tuple[str, ...]
    history: History
    total: int | None = None  # how many URLs were counted, if any were given

    @property
    def filter(self) -> Filter:
        """The filter that `text` holds."""
        return filter_of(self.document)

    def __repr__(self) -> str:
        kinds = ", ".join(each.kind for each in self.changes) or "none"
        return f"<Tidying, with these changes of meaning: {kinds}>"

    def to_dict(self) -> dict[str, Any]:
        """Return what `tidy --json` prints."""
        dead_rules = [
            {"source": each.rule.span.source.name, "line": each.rule.span.line}
            | {"overruled": each.is_overruled}
            for each in self.dead_rules
        ]
        return {
            "text": self.text,
            "changes": [each.to_dict() for each in self.changes],
            "dead_rules": dead_rules,
            "holds_on": self.holds_on,
            "notes": list(self.notes),
            "total": self.total,
        }


def tidy(
    scope: Filter,
    *,
    folder: Path | None = None,
    steps: int = budgets.SEARCH,
    progress: Progress = no_progress,
) -> Tidying:
    """Rewrite a filter as its author meant it. Nothing is saved.

    `folder` is where the text will be saved, if that is known, and `steps` limits the proofs.
    `progress(done, total)` counts two stages: rewriting, and finding what that changes.
    """
    document = whole_document(scope) or expression_of(scope, {})
    try:
        result, made, dead = _imported(document, steps // 2)
        # The text may offer a rewrite that the rules did not, and a second run must find none.
        while more := steps_for(result.node):
            made += more
            result = _readable(with_edits(result, list(_respelt(more))))
        text = _text_for(result, folder)
    except Inexpressible as error:
        raise TranslationError("a .wf file cannot express this filter", error.blaming()) from None
    # Verdicts come from the text as it reads back, so they are those that the user will get.
    result = _read_back(text, folder or document.folder)
    progress(1, 2)
    history = History(document.node, made, result.node)
    changes, notes = tuple(effects_of(history, steps)), copy_notes(document.node, result.node)
    notes += [*size_notes(document), *left_out_notes(documents_of(scope))]
    if name := document.chosen.name:
        notes.append(f"this is the filter for {name} only")
    spelling = spelling_assumptions(with_own_spelling(restated(document.node)))
    holds_on = nodes.described([*assumptions_of(node_of(scope)), *spelling]) or None
    progress(2, 2)
    return Tidying(text, result, changes, tuple(dead), holds_on, tuple(notes), history)


def with_counts(tidying: Tidying, batches: Iterable[Batch], report: Report) -> Tidying:
    """Count the URLs that each change affects, and take its example from them if possible."""
    counted = tally(batches, tidying.history.kinds_changing, report)
    counts, examples = counted.counts, counted.examples
    by_kind = {each.kind: each for each in tidying.changes}
    for kind in sorted(counts):
        by_kind.setdefault(kind, Effect(kind, "URLs outside what the proofs cover"))
    changes = []
    for kind, effect in by_kind.items():
        url = examples[kind][0] if counts[kind] else effect.url
        is_accepted = url is not None and tidying.history.accepts(url)
        changes.append(replace(effect, url=url, is_accepted=is_accepted, count=counts[kind]))
    return replace(tidying, changes=tuple(changes), total=counted.total)


def _imported(document: Document, steps: int) -> tuple[Document, list[RewriteStep], list[DeadRule]]:
    """Turn another program's rules into an expression, rewritten and without dead rules."""
    if document.format == EXPRESSION.name:
        return document, [], []
    node = with_own_spelling(restated(document.node))
    made = steps_for(node)
    node, dead = without_dead_rules(made[-1].after if made else node, UrlFinder(steps))
    comments = comments_for(document.node, document.attached)
    explained = {each.rule for each in comments}
    left_out = [
        _as_comment(each)
        for each in dead
        if each.is_overruled or not explained.isdisjoint(rule_spans(each.rule.when))
    ]
    result = _read_back(as_expression(node, comments, left_out))
    if steps_for(result.node):
        node = with_rivals_kept(node, UrlFinder(steps))
        result = _read_back(as_expression(node, comments, left_out))
    return result, made, dead


def _read_back(text: str, folder: Path | None = None) -> Document:
    return _readable(read_text(Source("the tidied file", text), EXPRESSION.name, {}, folder))


def _readable(document: Document) -> Document:
    if document.errors:
        raise TranslationError(f"the tidied filter cannot be read back: {document.errors[0]}")
    return document


def _as_comment(dead: DeadRule) -> Span:
    """Quote a dead rule in a comment, with no line number, since the new file has other lines."""
    remark = "overruled by an earlier rule" if dead.is_overruled else "no effect"
    span = dead.rule.span
    return span.holding(f"# {remark}: {' '.join(span.text.split())}")


def _text_for(document: Document, folder: Path | None) -> str:
    """Give the expression's own text and layout, adapted to be saved in the folder."""
    if document.options.get("ignore_case"):  # the file must say so itself
        return write(document.node, EXPRESSION.name, WriteOptions({}, (document,), folder)).text
    source = document.sources[0]
    text = edited(source, list(_moved_lists(document, folder)))
    return text if text.endswith(("\n", "\r")) else text + source.line_end


def _respelt(steps: Sequence[RewriteStep]) -> Iterator[TextEdit]:
    """Yield the edits that put the steps' results in place of the operands that they rewrote."""
    original = steps[0].before
    now: dict[Span, Node] = {}
    for step in steps:
        for old, new in step.replaced:
            now[old.span] = _substituted(now.get(old.span, old), old, new)
    joined = _joined_to_previous(original, now)
    runs: list[list[Span]] = []
    for span in (operand.span for operand in nodes.operands_in(original) if operand.span in now):
        if span in joined:
            runs[-1].append(span)
        else:
            runs.append([span])
    for run in runs:
        node = nodes.any_of(merge_lists([now[span] for span in run]))
        text = print_expression(node)
        if len(run) == 1 and isinstance(node, nodes.And | nodes.Or):
            text = f"({text})"
        yield replace_span(run[0].through(run[-1]), text.replace("\n", run[0].source.line_end))


def _substituted(node: Node, old: nodes.Operand, new: Node) -> Node:
    return nodes.map_operands(node, lambda operand: new if operand == old else operand)


def _joined_to_previous(node: Node, rewritten: dict[Span, Node]) -> set[Span]:
    """Find the rewritten operands that follow another after only `or`, so may share a list."""
    joined = set()
    for group in nodes.nodes_in(node):
        for left, right in pairwise(group.children if isinstance(group, nodes.Or) else ()):
            is_pair = all(
                isinstance(n, nodes.Operand) and n.span in rewritten for n in (left, right)
            )
            gap = left.span.source.text[left.span.stop : right.span.start]
            if is_pair and _JUST_OR.fullmatch(gap):
                joined.add(right.span)
    return joined


def _moved_lists(document: Document, folder: Path | None) -> Iterator[TextEdit]:
    """Respell each `site:@FILE` as seen from the folder in which the text will be saved."""
    if folder is None or document.folder is None or folder.resolve() == document.folder.resolve():
        return
    for operand in nodes.operands_in(document.node):
        for item in operand.span.matches(_LIST_FILE) if operand.span.text[:5] == "site:" else ():
            name = re.sub(r"\\(.)", r"\1", item.text[1:])
            is_comment = any(each.start <= item.start < each.stop for each in document.comments)
            if not is_comment and not Path(name).is_absolute():
                moved = os.path.relpath(document.folder.resolve() / name, folder.resolve())
                yield replace_span(item, f"@{escaped(Path(moved).as_posix())}")
