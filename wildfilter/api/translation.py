"""A translation, read back and compared with the filter that it came from."""

from dataclasses import dataclass, field
from pathlib import Path

from wildfilter.api.comparison import compare_within
from wildfilter.api.filter import Filter
from wildfilter.base.errors import Obstacle, TranslationError
from wildfilter.base.source import Source, printable
from wildfilter.engine.proving.lists import copy_notes
from wildfilter.engine.rewriting.short_forms import with_terms
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.reading import read_text
from wildfilter.formats.registry import EXPRESSION, READABLE
from wildfilter.formats.writing import write
from wildfilter.model.blocklists.site_list import size_of
from wildfilter.model.document import Document, Options
from wildfilter.model.nodes import Assumption, described, operands_in
from wildfilter.model.url_forms import WELL_FORMED_URLS

STEPS = 1_500_000
_MOST_PATTERNS = 3000  # past this, reading back would take longer than translating
_NOT_PROVED = "not proved: "


@dataclass(frozen=True, slots=True)
class Translation:
    """A filter in another format.

    `holds_on` is None, or describes the only URLs on which the text is exact. `proved` says that
    the text was read back and proved equal to the filter. `notes` is what its user should know.
    """

    text: str = field(repr=False)
    holds_on: str | None
    notes: tuple[str, ...]
    proved: bool


def translate(
    scope: Filter, target: str, values: Options, folder: Path | None = None, steps: int = STEPS
) -> Translation:
    """`folder` is where the text will be saved. Raises TranslationError unless it is exact."""
    options = WriteOptions(values, scope._documents, folder)
    writing = write(scope._node, target, options)
    notes, proved = (*undecided_notes(scope), *writing.notes), False
    notes += _copied_lists(scope, writing, target, folder)
    if target in READABLE:
        too_large = _too_large(scope) if steps <= STEPS else None
        doubt = too_large or _doubt_on_text(scope, writing, target, folder, steps)
        proved = doubt is None
        if doubt:
            notes = (_NOT_PROVED + doubt, *notes)
    return Translation(writing.text, described(writing.assumptions) or None, notes, proved)


def undecided_notes(scope: Filter) -> list[str]:
    """What the filter's own file says that no URL decides, so that nothing here carries it."""
    left_out = (each for each in scope._findings if each.code == "undecided")
    return [printable(f"left out of {each.source}: {each.message}") for each in left_out]


def remarks_on(translation: Translation) -> list[str]:
    """The translation's facts as lines for its user."""
    lines = [note for note in translation.notes if note.startswith(_NOT_PROVED)]
    if translation.proved:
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


def _doubt_on_text(
    original: Filter, writing: Writing, target: str, folder: Path | None, steps: int
) -> str | None:
    """Why the text is not proved equal to the filter. None if it is."""
    text = writing.in_context or writing.text
    copy = read_text(Source("<translation>", text), target, {}, folder)
    if copy.errors:
        raise TranslationError(f"the translation cannot be read back: {copy.errors[0]}")
    if WELL_FORMED_URLS in writing.assumptions:
        return _doubt(
            Filter(with_terms(original._node)),
            Filter(with_terms(copy.node)),
            writing.assumptions,
            steps,
        )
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
