"""A translation, read back and compared with the filter that it came from."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from wildfilter.api.comparison import compare_within
from wildfilter.api.filter import Filter
from wildfilter.base.errors import Obstacle, TranslationError
from wildfilter.base.source import Source, printable
from wildfilter.engine.proving.lists import copy_notes
from wildfilter.engine.proving.prover import Prover, Undecided
from wildfilter.engine.rewriting.plain import ORDINARY
from wildfilter.engine.rewriting.portable import assumptions_of, restated
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.reading import read_text
from wildfilter.formats.registry import EXPRESSION, READABLE
from wildfilter.formats.writing import is_plain, plain_for, write
from wildfilter.model.document import Document, Options
from wildfilter.model.nodes import Assumption, Not, Operand, Regex, described, operands_in
from wildfilter.model.site_list import size_of

STEPS = 1_500_000
_STEPS_FOR_A_LOSS = 200_000
_MOST_PATTERNS = 3000  # past this, reading back would take longer than translating
_NOT_PROVED = "not proved: "
_PROVED_PLAIN = "proved to accept no more than the filter, and to agree with it on "


@dataclass(frozen=True, slots=True)
class Translation:
    """A filter in another format.

    `holds_on` is None, or describes the only URLs on which the text is exact. `proved` says that
    the text was read back and proved equal to the filter. `notes` is what its user should know.
    A plain export rejects the URLs that are not ordinary. There, `proved` says that its rules were
    proved to accept no more than the filter, and to agree with it on `holds_on`.
    """

    text: str = field(repr=False)
    holds_on: str | None
    notes: tuple[str, ...]
    proved: bool
    _is_plain: bool = field(default=False, repr=False)


def translate(
    scope: Filter, target: str, values: Options, folder: Path | None = None, steps: int = STEPS
) -> Translation:
    """`folder` is where the text will be saved. Raises TranslationError unless it is exact."""
    options = WriteOptions(values, scope._documents, folder)
    writing, plain = write(scope._node, target, options), is_plain(target, options)
    notes, proved = (*undecided_notes(scope), *writing.notes), False
    notes += _copied_lists(scope, writing, target, folder)
    if plain or target in READABLE:
        check = _doubt_on_plain if plain else _doubt_on_text
        too_large = _too_large(scope) if steps <= STEPS else None
        doubt = too_large or check(scope, writing, target, folder, steps)
        proved = doubt is None
        if doubt:
            notes = (_NOT_PROVED + doubt, *notes)
        if plain and not too_large:
            notes = (*notes, *_losses(scope))
    return Translation(writing.text, described(writing.assumptions) or None, notes, proved, plain)


def undecided_notes(scope: Filter) -> list[str]:
    """What the filter's own file says that no URL decides, so that nothing here carries it."""
    left_out = (each for each in scope._findings if each.code == "undecided")
    return [printable(f"left out of {each.source}: {each.message}") for each in left_out]


def remarks_on(translation: Translation) -> list[str]:
    """The translation's facts as lines for its user."""
    lines = [note for note in translation.notes if note.startswith(_NOT_PROVED)]
    if translation.proved and translation._is_plain:
        is_narrower = translation.holds_on != ORDINARY.description
        lines.append(_PROVED_PLAIN + ("the URLs below" if is_narrower else "ordinary URLs"))
    elif translation.proved:
        lines.append("proved equivalent")
    if translation.holds_on:
        claim = "meant to be exact" if lines and not translation.proved else "exact"
        lines.append(f"note: {claim} on {translation.holds_on}")
    return lines + [f"note: {note}" for note in translation.notes if note not in lines]


def size_limit_notes(document: Document, leave_out: bool, remedy: str) -> list[str]:
    """A note for each size limit that a translation leaves out, or else the refusal to."""
    limits = document.chosen.size_limits
    if limits and not leave_out:
        reason = "cannot be translated, because a URL does not tell the size"
        obstacles = [Obstacle(limit.span, f"{limit.key} {reason}") for limit in limits]
        raise TranslationError("no format can express a size limit", obstacles, remedy)
    notes = (f"note: left out the size limit {limit.key} ({limit.span.text})" for limit in limits)
    return [printable(note) for note in notes]


def _copied_lists(
    original: Filter, writing: Writing, target: str, folder: Path | None
) -> tuple[str, ...]:
    """A note for each list of sites that is written out. Only an expression can refer to one."""
    notes = copy_notes(original._node)
    if notes and target == EXPRESSION.name and "site:@" in writing.text:
        copy = read_text(Source("<translation>", writing.text), target, {}, folder)
        notes = copy_notes(original._node, copy.node)
    return tuple(map(printable, notes))


def _too_large(original: Filter) -> str | None:
    tests = (operand.test for operand in operands_in(original._node))
    if sum(map(size_of, tests)) > _MOST_PATTERNS:
        return f"over {_MOST_PATTERNS:,} patterns; raise --steps to prove it all the same"
    return None


def _losses(original: Filter) -> Iterator[str]:
    """For each further guard of a plain export, an ordinary URL that it costs, if one is found."""
    node, prover = restated(original._node), Prover(_STEPS_FOR_A_LOSS)
    ordinary = Operand(Regex(ORDINARY.tree))
    for limit in assumptions_of(original._node):
        with suppress(Undecided):  # the note on the limit itself is given in any case
            url = prover.example(node, ordinary, Not(Operand(Regex(limit.tree))))
            if url and original.matches(url):
                yield f"a further guard rejects {printable(url)}, which the filter accepts"


def _doubt_on_plain(
    original: Filter, writing: Writing, target: str, folder: Path | None, steps: int
) -> str | None:
    """Why the rules are not proved to agree within their limits, and to reject all outside them."""
    rules = Filter(plain_for(original._node, target))
    limits = (ORDINARY, *assumptions_of(original._node))
    prover = Prover(steps)
    try:
        for limit in limits:
            if url := prover.find(rules._node, Not(Operand(Regex(limit.tree)))):
                raise _fault(url)
    except Undecided as reason:
        return str(reason)
    doubt = _doubt(original, rules, limits, steps)
    if target not in READABLE:
        return doubt
    # The text must match the rules on odd URLs too, or its guard would go unchecked.
    of_target = tuple(each for each in writing.assumptions if each not in limits)
    written = replace(writing, assumptions=of_target)
    return _doubt_on_text(rules, written, target, folder, steps) or doubt


def _doubt_on_text(
    original: Filter, writing: Writing, target: str, folder: Path | None, steps: int
) -> str | None:
    """Why the text is not proved equal to the filter. None if it is."""
    text = writing.in_context or writing.text
    copy = read_text(Source("<translation>", text), target, {}, folder)
    if copy.errors:
        raise TranslationError(f"the translation cannot be read back: {copy.errors[0]}")
    return _doubt(original, Filter(copy.node), writing.assumptions, steps)


def _doubt(
    original: Filter, copy: Filter, limits: tuple[Assumption, ...], steps: int
) -> str | None:
    comparison = compare_within(original, copy, steps, limits)
    if url := comparison.only_left or comparison.only_right:
        raise _fault(url)
    return None if comparison.relation == "equivalent" else comparison.reason


def _fault(url: str) -> TranslationError:
    message = f"the translation would give another verdict on {printable(url)}"
    return TranslationError(message, hint="nothing was written; this is a fault in wildfilter")
