"""Edits a document to block or allow more, and proves that the result means just that."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from wildfilter.api.expressions import exclusions_of, expression_of, read_expression
from wildfilter.api.filter import Filter, documents_of, node_of
from wildfilter.api.loading import load
from wildfilter.api.mistakes import check_expression, check_leaves_urls
from wildfilter.api.saving import Edit
from wildfilter.base.errors import TranslationError
from wildfilter.base.option_names import for_reader
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import Source, Span, printable
from wildfilter.engine.matching.reference import evaluate
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.comparison import compare_nodes
from wildfilter.engine.proving.prover import EditProver, Undecided
from wildfilter.engine.proving.site_lists import copy_notes, lists_in, with_lists_copied
from wildfilter.engine.rewriting.portable import assumptions_of, restated
from wildfilter.engine.rewriting.short_forms import for_proof, short_form_assumptions
from wildfilter.formats.adding import Addition, edits_for, form_of, with_guards
from wildfilter.formats.documents import with_edits
from wildfilter.formats.registry import FORMATS
from wildfilter.model.document import Document
from wildfilter.model.nodes import And, Assumption, FirstMatch, Node, Not, Or, described

Expressions = str | Filter | Sequence[str | Filter]


@dataclass(frozen=True, repr=False)
class Added(Edit):
    """The result of `add`: an edit, and what was proved about it."""

    accept: bool
    notes: tuple[str, ...]
    doubt: str | None  # why the proof is undecided
    is_partial: bool = False  # exclusions still reject some of the URLs that were to be allowed

    @property
    def summary(self) -> str:
        """What was proved, or why nothing was."""
        verdict = "allowed" if self.accept else "blocked"
        if self.is_partial:
            verdict += " unless another rule excludes them"
        if self.doubt:
            return f"not proved, so nothing was written: {self.doubt}"
        if self.changed:
            return f"proved: these URLs are {verdict}, and no other verdict changes"
        return f"nothing changed: these URLs are already {verdict}"

    @property
    def remarks(self) -> list[str]:
        """The summary and the notes, as lines for a user."""
        return [self.summary, *(f"note: {note}" for note in self.notes)]

    def to_dict(self) -> dict[str, Any]:
        """Return what `add --json` prints."""
        return {
            "changed": self.changed,
            "diff": self.diff,
            "proved": not self.doubt,
            "summary": self.summary,
            "notes": list(self.notes),
        }

    def save(self) -> None:
        """Write the edited files. Raises TranslationError if the edit is not proved."""
        if self.doubt:
            raise TranslationError(self.summary)
        super().save()


def add(
    path: str | os.PathLike[str],
    *,
    block: Expressions = (),
    allow: Expressions = (),
    require: Expressions = (),
    partly: bool = False,
    steps: int = budgets.PROOF,
    progress: Progress = no_progress,
    **options: Any,
) -> Added:
    """Edit a filter to mean `old and not block`, `old or allow`, or `old and require`.

    Give one of the three, as an expression, a Filter or several. The `options` are those of `load`.
    With `partly`, an exclusion that the edit cannot lift may still reject some allowed URLs.
    `progress(done, total)` counts the expressions, or the rules of a required filter.
    Raises ParseError for a mistaken expression, and TranslationError if the format cannot be edited
    or the result would be wrong.
    """
    given = {"block": _listed(block), "allow": _listed(allow), "require": _listed(require)}
    if len(verbs := [verb for verb, values in given.items() if values]) != 1:
        raise TypeError("add() takes one of block=, allow= and require=")
    if partly and verbs != ["allow"]:
        raise TypeError("partly= goes with allow=")
    (verb,), (document,) = verbs, documents_of(load(path, **options))
    values = [
        each if isinstance(each, Filter) else read_filter(Source(f"{verb}=", each), document)
        for each in given[verb]
    ]
    return add_to(document, verb, values, steps, partly, progress)


def _listed(value: Expressions) -> Sequence[str | Filter]:
    if isinstance(value, os.PathLike):
        raise TypeError("add() takes an expression or a Filter; for a file, give load(path)")
    return [value] if isinstance(value, str | Filter) else value


def read_filter(source: Source, target: Document) -> Filter:
    """Read an expression that is to be added to the target, with the target's options."""
    expression = read_expression(source, target.options)
    return Filter(expression.node, (expression,))


def add_to(
    document: Document,
    verb: str,
    filters: Sequence[Filter],
    steps: int = budgets.PROOF,
    partly: bool = False,
    progress: Progress = no_progress,
) -> Added:
    """Do what `add` does, to a document. The verb is "block", "allow" or "require"."""
    accept, is_required = verb == "allow", verb == "require"
    expressions = [expression_of(each, document.options) for each in filters]
    for each in expressions:
        # A rule of a required filter does no harm where a normaliser has done its job already.
        check_expression(each, None if is_required else document.normaliser)
    whole = expressions[-1].sources[0].whole
    if is_required:
        expressions = [part for each in expressions for part in exclusions_of(each)]
    if not accept:
        check_leaves_urls(document.node, [each.node for each in expressions], whole)
    result, notes, assumed, doubt = document, list[str](), list[Assumption](), None
    is_partial = False
    for done, each in enumerate(expressions, 1):
        step = _added(result, with_guards(result, Addition(each, accept)), steps, partly)
        is_partial |= step.is_partial
        result, doubt = step.document, doubt or step.doubt
        notes += step.notes
        assumed += step.assumed
        progress(done, len(expressions))
    if not accept:
        notes += _blocked_starts(result, [each.node for each in expressions])
    assumed += assumptions_of(And((result.node, *map(node_of, filters))))
    if limit := described(dict.fromkeys([*assumed, *short_form_assumptions(result.node)])):
        notes.append(f"the proof holds on {limit}")
    notes += _side_effects(document, result, accept, is_partial)
    shown = () if doubt else tuple(dict.fromkeys(notes))
    return Added(document, result, accept, shown, doubt, is_partial)


class _Outcome(NamedTuple):
    """The result of one addition. Without an edit, `document` is the one that was given."""

    document: Document
    notes: Sequence[str] = ()
    doubt: str | None = None
    assumed: Sequence[Assumption] = ()  # besides what the filters themselves assume
    is_partial: bool = False


class _AdditionProver(EditProver):
    """Takes the short regexes that `add` writes for their terms, on the URLs where they agree."""

    def difference(
        self, one: Node, other: Node, assumptions: Iterable[Assumption] | None = None
    ) -> str | None:
        both = And((one, other))
        given = assumptions_of(both) if assumptions is None else assumptions
        limits = [*given, *short_form_assumptions(both)]
        return super().difference(for_proof(one), for_proof(other), limits)


def _added(document: Document, addition: Addition, steps: int, partly: bool) -> _Outcome:
    old, urls = document.node, addition.expression.node
    meant = addition.applied_to(old)
    main = {source.name for source in document.sources[:1]}
    try:
        edits = edits_for(document, addition)
    except TranslationError:
        if _AdditionProver(steps, main).proves_equal(old, meant):
            return _Outcome(document)
        raise
    after = with_edits(document, edits, addition.expression.sources) if edits else document
    if after.errors:
        raise TranslationError(f"the edited filter could not be read: {after.errors[0]}")
    notes = []
    if lists_in(urls) and len(lists_in(after.node)) == len(lists_in(old)):  # names were copied
        if _AdditionProver(steps).proves_equal(old, meant):  # the filter reads those lists already
            return _Outcome(document)
        urls, notes = with_lists_copied(urls), copy_notes(urls)
        meant = addition.applied_to(old, urls)
    # A ban must not rest on another file, but an allowed URL has to pass every one.
    prover = _AdditionProver(steps, main | {edit.source for edit in edits})
    firm = _without_default(document, addition.accept)
    judge = _AdditionProver(steps) if addition.accept else prover
    is_needed = addition.accept and edits and _has_scope_left_out(document)
    if not is_needed and judge.proves_equal(firm, addition.applied_to(firm, urls), ()):
        return _Outcome(document, notes)
    sides, own = [after.node, meant], assumptions_of(And((after.node, meant)))
    if (form := form_of(document.format)) and form.assumption in own:
        sides = [for_proof(restated(each), form) for each in sides]
    if prover.proves_equal(sides[0], sides[1], own):  # quick, since it looks inside no other file
        return _Outcome(after, notes)
    assumed = addition.assumptions_in(document.format)
    try:
        limits = [*assumed, *own]
        is_partial = _AdditionProver(steps).difference(after.node, meant, limits) is not None
        if is_partial:
            helps = addition.accept and _allows_part(document, after, meant, urls, steps, limits)
            if not (helps and partly):
                raise _refusal(after, meant, addition, steps, assumed, helps)
    except Undecided as reason:
        return _Outcome(after, notes, str(reason))
    return _Outcome(after, notes, None, assumed, is_partial)


def _allows_part(
    before: Document, after: Document, meant: Node, urls: Node, steps: int, limits: list[Assumption]
) -> bool:
    """Return whether the edit loses no URL, and gains some but only those that it was meant to.

    Without an edit, it is enough that some of the URLs pass already.
    """
    prover, old, new = _AdditionProver(steps), before.node, after.node
    without = And((old, Not(urls))) if after is before or _has_scope_left_out(before) else old
    return (
        prover.proves_equal(new, And((Or((old, new)), meant)), limits)
        and compare_nodes(new, without, steps, tuple(limits)).only_left is not None
    )


def _has_scope_left_out(document: Document) -> bool:
    """Return whether the user left out the seeds, so that a URL only seems to be in their scope."""
    reaches = document.chosen.reaches
    return bool(document.options.get("without")) and any(each.extent != "depth" for each in reaches)


def _without_default(document: Document, verdict: bool) -> Node:
    """Return the filter as it gives this verdict only by a rule, if its default is not final.

    An embed may bring in a URL that no rule accepts, and a start URL's scope may keep out one that
    no rule rejects.
    """
    is_open = document.chosen.reaches or any(each.code == "undecided" for each in document.findings)
    if isinstance(document.node, FirstMatch) and (is_open or document.node.has_open_default):
        return replace(document.node, default=not verdict)
    return document.node


def _starts_among(document: Document, tests: Sequence[Node]) -> list[Span]:
    """Return the start URLs that any of the tests matches."""
    return [url for url in document.start_urls if any(evaluate(each, url.text) for each in tests)]


def _blocked_starts(document: Document, blocked: Sequence[Node]) -> Iterator[str]:
    """Yield a note on the first start URL among the blocked, since no rule stops its fetch."""
    if starts := _starts_among(document, blocked):
        more = f", like {len(starts) - 1:,} more" if starts[1:] else ""
        yield f"{starts[0]}: the start URL {starts[0].text} is still fetched{more}; remove it"


def _side_effects(
    before: Document, after: Document, accept: bool, is_partial: bool
) -> Iterator[str]:
    """Yield notes on what else the edit affects, and on what it leaves as it was."""
    if name := after.chosen.name:
        yield f"this holds for {name} only"
    if accept and after is before:
        reaches = (each for each in after.chosen.reaches if each.extent != "depth")
        yield from (f"the crawl may still not reach them: {each.reason}" for each in reaches)
    elif accept and FORMATS[after.format].guards:
        yield "the job's limits on hops, loops, path depth and schemes still apply to these URLs"
    elif accept and not is_partial:
        yield "no exclusion applies to these URLs any more; allow 'EXPR and not ...' to keep one"
    for old, new in zip(before.filters, after.filters, strict=True):
        if old is not before.chosen and old.node != new.node:
            yield f"the filter for {old.name} builds on this one"


def _is_allow_list(node: Node) -> bool:
    return isinstance(node, FirstMatch) and not node.default and all(e.accept for e in node.rules)


def _refusal(
    after: Document,
    meant: Node,
    addition: Addition,
    steps: int,
    assumed: Sequence[Assumption],
    is_partial: bool,
) -> TranslationError:
    """Explain a result that is not what was meant, with today's lists or with others."""
    today = compare_nodes(after.node, meant, steps, (*assumed, *short_form_assumptions(after.node)))
    hint = "nothing was written"
    starts = [] if addition.accept else _starts_among(after, [addition.expression.node])
    if today.only_left and starts:
        message = f"{starts[0]}: no rule can block the start URL {starts[0].text}"
        hint += "; a start URL is always fetched, so delete it there, then run this again"
    elif url := today.only_left or today.only_right:
        reason = Filter(after.node, (after,)).explain(url).reason
        message = f"the edit would give the wrong verdict on {url}: {reason}"
        if today.only_left and not addition.accept and _is_allow_list(after.node):
            message = f"an allow list cannot block a part of an entry, such as {url}: {reason}"
            hint += "; add this to the crawl's regex rules instead, or list narrower entries here"
        elif addition.accept and not today.only_left:
            message = f"another part of the filter would still reject {url}: {reason}"
            hint += "; narrow or remove that part first"
            if is_partial:
                hint += (
                    f", or keep it and allow the rest with {for_reader('--partly', 'partly=True')}"
                )
    elif names := dict.fromkeys(map(str, lists_in(meant))):
        message = f"these URLs may still be rejected, depending on what is in {', '.join(names)}"
        hint += "; to let the list overrule this, add 'and not site:@FILE'"
    else:
        message = f"the edit cannot be proved: {today.reason}"
    return TranslationError(printable(message), hint=hint)
