"""Any filter as the `.wf` file that its author meant, with the changes of meaning."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from wildfilter.base.edits import Edit, edited, replace_span
from wildfilter.base.errors import Inexpressible, TranslationError
from wildfilter.base.source import Source, Span
from wildfilter.engine.proving.lists import copy_notes
from wildfilter.engine.rewriting.portable import assumptions_of, restated
from wildfilter.engine.rewriting.rules import merge_lists
from wildfilter.formats.base import WriteOptions
from wildfilter.formats.comments import rule_comments
from wildfilter.formats.expression.writer import as_expression
from wildfilter.formats.reading import read_text, with_edits
from wildfilter.formats.registry import EXPRESSION
from wildfilter.formats.writing import write
from wildfilter.language.printer import print_expression
from wildfilter.linting.questions import new_questions
from wildfilter.linting.rewrites.effects import Effect, Verdicts, effects_of
from wildfilter.linting.rewrites.steps import (
    DeadRule,
    Step,
    steps_for,
    with_rivals_kept,
    without_dead_rules,
)
from wildfilter.model.document import Document
from wildfilter.model.nodes import (
    And,
    Node,
    Operand,
    Or,
    any_of,
    described,
    map_operands,
    nodes_in,
    operands_in,
)
from wildfilter.model.terms import escaped

STEPS = 2_000_000
_JUST_OR = re.compile(r"\s+or\s+", re.IGNORECASE)
_LIST_FILE = re.compile(r'(?<=[:,\s"])@(?:[^,\s\\"]|\\.)+')


@dataclass(frozen=True, slots=True)
class Tidying:
    text: str
    effects: tuple[Effect, ...]
    dead_rules: tuple[DeadRule, ...]
    #: None, or the only URLs on which the effects are all that changes.
    holds_on: str | None
    verdicts: Verdicts
    notes: tuple[str, ...]


def tidy(document: Document, folder: Path | None = None, max_steps: int = STEPS) -> Tidying:
    """`folder` is where the text will be saved, if that is known. `max_steps` limits proofs."""
    steps: list[Step] = []
    dead: list[DeadRule] = []
    try:
        if document.format == EXPRESSION.name:
            result = document
        else:
            steps, dead, result = _imported(document, max_steps // 2)
        # The text may offer a rewrite that the rules did not, and a second run must find none.
        while (more := steps_for(result.node)) or result is document:
            steps += more
            text = _edited_in_place(result, more, folder)
            result = _read_back(text, folder or document.folder)
    except Inexpressible as error:
        raise TranslationError("a .wf file cannot express this filter", error.blaming()) from None
    # Verdicts come from the text as it reads back, so they are those that the user will get.
    verdicts = Verdicts(document.node, steps, result.node)
    holds_on = described(assumptions_of(document.node)) or None
    text = result.sources[0].text
    effects, notes = effects_of(verdicts, max_steps), copy_notes(document.node, result.node)
    return Tidying(text, tuple(effects), tuple(dead), holds_on, verdicts, tuple(notes))


def _imported(document: Document, max_steps: int) -> tuple[list[Step], list[DeadRule], Document]:
    node = restated(document.node)
    steps = steps_for(node)
    node, dead = without_dead_rules(steps[-1].after if steps else node, new_questions(max_steps))
    comments = [*rule_comments(document), *map(_as_comment, dead)]
    result = _read_back(as_expression(node, comments))
    if steps_for(result.node):
        node = with_rivals_kept(node, new_questions(max_steps))
        result = _read_back(as_expression(node, comments))
    return steps, dead, result


def _read_back(text: str, folder: Path | None = None) -> Document:
    document = read_text(Source("the tidied file", text), EXPRESSION.name, {}, folder)
    if document.errors:
        raise TranslationError(f"the tidied filter cannot be read back: {document.errors[0]}")
    return document


def _as_comment(rule: DeadRule) -> Span:
    """It quotes rules and names no line, since the lines of the new file are others."""
    if rule.is_overruled:
        remark = "overruled (an earlier rule gives its URLs the opposite verdict)"
    elif rule.cover:
        remark = "not needed (an earlier rule, as tidied, covers it)"
    else:
        remark = "not needed (it matches nothing)"
    return rule.span.holding(f"# {remark}: {' '.join(rule.span.text.split())}")


def _edited_in_place(document: Document, steps: Sequence[Step], folder: Path | None) -> str:
    """The author's own text and layout, with only the rewritten operands respelt."""
    edits = [*_respelt(steps), *_moved_lists(document, folder)]
    if document.options.get("ignore_case"):  # the file must say so itself
        copy = with_edits(document, _respelt(steps))
        return write(copy.node, EXPRESSION.name, WriteOptions({}, (copy,), folder)).text
    source = document.sources[0]
    text = edited(source, edits)
    return text if text.endswith(("\n", "\r")) else text + source.line_end


def _respelt(steps: Sequence[Step]) -> Iterator[Edit]:
    if not steps:
        return
    original = steps[0].before
    now: dict[Span, Node] = {}
    for step in steps:
        for old, new in step.replaced:
            now[old.span] = _substituted(now.get(old.span, old), old, new)
    joined = _joined_to_previous(original, now)
    runs: list[list[Span]] = []
    for span in (operand.span for operand in operands_in(original) if operand.span in now):
        if span in joined:
            runs[-1].append(span)
        else:
            runs.append([span])
    for run in runs:
        node = any_of(merge_lists([now[span] for span in run]))
        text = print_expression(node)
        if len(run) == 1 and isinstance(node, And | Or):
            text = f"({text})"
        yield replace_span(run[0].through(run[-1]), text.replace("\n", run[0].source.line_end))


def _substituted(node: Node, old: Operand, new: Node) -> Node:
    return map_operands(node, lambda operand: new if operand == old else operand)


def _joined_to_previous(node: Node, rewritten: dict[Span, Node]) -> set[Span]:
    """The rewritten operands that follow another after only `or`, and so may share a list."""
    joined = set()
    for group in nodes_in(node):
        for left, right in pairwise(group.children if isinstance(group, Or) else ()):
            is_pair = all(isinstance(n, Operand) and n.span in rewritten for n in (left, right))
            gap = left.span.source.text[left.span.stop : right.span.start]
            if is_pair and _JUST_OR.fullmatch(gap):
                joined.add(right.span)
    return joined


def _moved_lists(document: Document, folder: Path | None) -> Iterator[Edit]:
    """Each `site:@FILE`, as seen from the folder in which the text will be saved."""
    if folder is None or document.folder is None or folder.resolve() == document.folder.resolve():
        return
    for operand in operands_in(document.node):
        for item in operand.span.matches(_LIST_FILE) if operand.span.text[:5] == "site:" else ():
            name = re.sub(r"\\(.)", r"\1", item.text[1:])
            is_comment = any(each.start <= item.start < each.stop for each in document.comments)
            if not is_comment and not Path(name).is_absolute():
                moved = os.path.relpath(document.folder.resolve() / name, folder.resolve())
                yield replace_span(item, f"@{escaped(Path(moved).as_posix())}")
