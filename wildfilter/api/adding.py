"""A document edited to block or allow more, read back and compared with what it must mean."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from wildfilter.api.comparison import compare_within
from wildfilter.api.filter import Filter
from wildfilter.api.mistakes import check_expression
from wildfilter.base.errors import TranslationError
from wildfilter.base.source import printable
from wildfilter.engine.proving.lists import copy_notes, lists_in, with_lists_copied
from wildfilter.engine.proving.prover import EditProver, Undecided
from wildfilter.engine.rewriting.portable import assumptions_of
from wildfilter.formats.adding import Addition, edits_for
from wildfilter.formats.reading import with_edits
from wildfilter.model.document import Document
from wildfilter.model.nodes import Node, described

STEPS = 5_000_000


@dataclass(frozen=True, slots=True)
class Added:
    """Without an edit, `document` is the one given. With a `doubt`, it must not be saved."""

    document: Document
    notes: tuple[str, ...] = ()
    doubt: str | None = None  # why the proof is undecided


def add(
    document: Document, expressions: Sequence[Filter], *, accept: bool, steps: int = STEPS
) -> Added:
    """The document that means `old or urls`, or without `accept`, `old and not urls`.

    Each of the `expressions` gives such `urls`. Nothing is saved. Raises ParseError for a mistaken
    expression, and TranslationError if the format cannot be edited or the result would be wrong.
    """
    additions = [Addition(each._documents[0], accept) for each in expressions]
    for each in additions:
        check_expression(each.expression, document.normaliser)
    result = Added(document)
    for each in additions:
        step = _added(result.document, each, steps)
        result = Added(step.document, result.notes + step.notes, result.doubt or step.doubt)
    notes = list(dict.fromkeys(result.notes))
    if not result.doubt and (limit := described(assumptions_of(result.document.node))):
        notes.append(f"the proof holds on {limit}")
    return replace(result, notes=tuple(notes))


def _added(document: Document, addition: Addition, steps: int) -> Added:
    old, urls = document.node, addition.expression.node
    main = {source.name for source in document.sources[:1]}
    try:
        edits = edits_for(document, addition)
    except TranslationError:
        if _is_proved(EditProver(steps, main), old, addition.applied_to(old)):
            return Added(document)
        raise
    after = with_edits(document, edits) if edits else document
    if after.errors:
        raise TranslationError(f"the edited filter could not be read: {after.errors[0]}")
    meant = addition.applied_to(old)
    notes: tuple[str, ...] = ()
    if lists_in(urls) and len(lists_in(after.node)) == len(lists_in(old)):  # names were copied
        if _is_proved(EditProver(steps), old, meant):  # the filter reads those lists already
            return Added(document)
        meant, notes = addition.applied_to(old, with_lists_copied(urls)), tuple(copy_notes(urls))
    # A ban must not rest on another file, but an allowed URL has to pass every one.
    prover = EditProver(steps, main | {edit.source for edit in edits})
    with suppress(Undecided):  # then the edit may be needless, which does no harm
        if (EditProver(steps) if addition.accept else prover).difference(old, meant, ()) is None:
            return Added(document, notes)
    if _is_proved(prover, after.node, meant):  # quick, since it looks inside no other file
        return Added(after, notes)
    try:
        url = EditProver(steps).difference(after.node, meant)
    except Undecided as reason:
        return Added(after, notes, str(reason))
    if url is not None:
        raise _refusal(after, meant, addition.accept, steps)
    return Added(after, notes)


def _is_proved(prover: EditProver, one: Node, other: Node) -> bool:
    try:
        return prover.difference(one, other) is None
    except Undecided:
        return False


def _refusal(after: Document, meant: Node, accept: bool, steps: int) -> TranslationError:
    """For a result that is not what was meant, with today's lists or with others."""
    result = Filter(after.node, (after,))
    today = compare_within(result, Filter(meant), steps, ())
    if url := today.only_left or today.only_right:
        reason = result.explain(url).reason
        if accept and not today.only_left:
            message = f"another part of the filter would still reject {url}: {reason}"
            hint = "nothing was written; change that part first, or allow only what it accepts"
        else:
            message = f"the edit would give the wrong verdict on {url}: {reason}"
            hint = "nothing was written"
    elif names := dict.fromkeys(map(str, lists_in(meant))):
        message = f"these URLs may still be rejected, depending on what is in {', '.join(names)}"
        hint = "nothing was written; to let the list overrule this, add 'and not site:@FILE'"
    else:
        message, hint = f"the edit cannot be proved: {today.reason}", "nothing was written"
    return TranslationError(printable(message), hint=hint)
