"""Translates a filter, and proves the text equal to it by reading the text back."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wildfilter.base.errors import Obstacle, TranslationError, WildfilterError
from wildfilter.base.findings import Finding
from wildfilter.base.option_names import option
from wildfilter.base.progress import Progress, no_progress
from wildfilter.base.source import Source, printable
from wildfilter.engine.proving import budgets
from wildfilter.engine.proving.comparison import compare_nodes
from wildfilter.engine.proving.site_lists import copy_notes
from wildfilter.engine.rewriting.portable import restated
from wildfilter.engine.rewriting.short_forms import for_proof
from wildfilter.engine.rewriting.spelling import with_own_spelling
from wildfilter.formats.base import WriteOptions, Writing
from wildfilter.formats.documents import read_text
from wildfilter.formats.format import Format
from wildfilter.formats.registry import writable
from wildfilter.formats.writing import write
from wildfilter.model.blocklists.site_list import size_of
from wildfilter.model.document import Document, raise_errors
from wildfilter.model.nodes import Assumption, Node, described, operands_in
from wildfilter.model.url_forms import ASCII, PARSED_URLS, WELL_FORMED_URLS

_MAX_PATTERNS = 3000  # past this, reading back would take longer than translating
_MAX_BRIEF, _MAX_NOTE = 60, 140  # characters


@dataclass(frozen=True, slots=True)
class Translation:
    """A filter in another format.

    `holds_on` is None, or describes the only URLs on which the text is exact. `proved` says that
    the text was read back and proved equal to the filter. `doubt` is None, or says why that proof
    did not finish. `advice` is at most two lines on what its user must do.
    """

    text: str = field(repr=False)
    holds_on: str | None
    proved: bool
    doubt: str | None
    advice: tuple[str, ...]
    _urls: str | None = field(default=None, repr=False)  # `holds_on`, in a few words

    @property
    def notes(self) -> tuple[str, ...]:
        """The doubt, if there is one, and then the advice."""
        return (f"not proved: {self.doubt}", *self.advice) if self.doubt else self.advice

    @property
    def remarks(self) -> list[str]:
        """The proof's verdict and the advice, as lines for a user."""
        where = f" on {self._urls}" if self._urls else ""
        if self.doubt:
            verdict = [f"not proved: {self.doubt}"]
        elif self.proved:
            verdict = [f"proved equivalent{where}"]
        else:
            verdict = [f"exact{where}"] if where else []
        return verdict + [f"note: {each}" for each in self.advice]

    def to_dict(self) -> dict[str, Any]:
        """Return what `convert --json` prints."""
        facts = {"holds_on": self.holds_on, "proved": self.proved, "notes": list(self.notes)}
        return {"text": self.text, **facts}


def translate(
    node: Node,
    target: str,
    options: WriteOptions,
    steps: int = budgets.TRANSLATION,
    notes: Sequence[str] = (),
    progress: Progress = no_progress,
) -> Translation:
    """Write the filter in the target format. Raises TranslationError unless the text is exact.

    `notes` are the caller's own, and come first in the advice.
    """
    format, writing = writable(target), write(node, target, options)
    progress(1, 2)
    copy = doubt = None
    if format.read and steps <= budgets.TRANSLATION and _pattern_count(node) > _MAX_PATTERNS:
        doubt = f"over {_MAX_PATTERNS:,} patterns; raise {option('steps')} to prove it all the same"
    elif format.read:
        copy = _read_back(writing, format, options.folder)
        doubt = _prove(node, copy, writing, steps)
    progress(2, 2)
    copied = copy_notes(node)
    if copied and format.has_expressions:  # it may still name lists
        copied = copy_notes(node, copy or _read_back(writing, format, options.folder))
    about_source = [*notes, *map(printable, copied), *_left_out_in_brief(options.documents)]
    if len(options.documents) == 1 and (name := options.documents[0].chosen.name):
        about_source.append(f"this is the filter for {name} only")
    advice = tuple("; ".join(each) for each in (about_source, writing.notes) if each)
    proved = copy is not None and doubt is None
    holds_on, urls = described(writing.assumptions), _in_brief(writing.assumptions)
    return Translation(writing.text, holds_on or None, proved, doubt, advice, urls or None)


def translate_document(
    document: Document,
    target: str,
    values: Mapping[str, Any],
    *,
    ignore_sizes: bool,
    remedy: str,
    folder: Path | None = None,
    steps: int = budgets.TRANSLATION,
) -> Translation:
    """Translate the document's chosen filter, for a file that will be saved in `folder`.

    A size limit is refused unless `ignore_sizes` is set. `remedy` tells the user how to set it.
    """
    raise_errors(document)
    limits = document.chosen.size_limits
    if limits and not ignore_sizes:
        reason = "cannot be translated, because a URL does not tell the size"
        obstacles = [Obstacle(limit.span, f"{limit.key} {reason}") for limit in limits]
        raise TranslationError("no format can express a size limit", obstacles, remedy)
    options = WriteOptions(values, (document,), folder)
    return translate(document.node, target, options, steps, size_notes(document))


def _in_brief(assumptions: Sequence[Assumption]) -> str:
    """Name the URLs in a few words. A description gives its details after a colon."""
    others = [each for each in assumptions if each != WELL_FORMED_URLS]
    name = others[0].description.partition(":")[0] if others else ""
    if len(others) > 1 or len(name) > _MAX_BRIEF:
        return "normalised URLs"
    if WELL_FORMED_URLS in assumptions and PARSED_URLS not in assumptions:
        return f"well-formed {name or 'URLs'}"
    return name


def _left_out_in_brief(documents: Iterable[Document]) -> list[str]:
    """Name the first setting that no translation carries, and count the others."""
    if not (findings := _left_out(documents)):
        return []
    if len(findings[0].message) > _MAX_NOTE:
        return ["what no URL decides is left out: `wildfilter lint` lists it"]
    more = f" (`wildfilter lint` lists {len(findings) - 1} more)" if findings[1:] else ""
    return [printable(findings[0].message) + more]


def _left_out(documents: Iterable[Document]) -> list[Finding]:
    findings = dict.fromkeys(each for document in documents for each in document.findings)
    return [each for each in findings if each.code == "undecided"]


def left_out_notes(documents: Iterable[Document]) -> list[str]:
    """List what the documents say that no URL decides, and so no translation carries."""
    return [printable(f"left out of {e.source}: {e.message}") for e in _left_out(documents)]


def size_notes(document: Document) -> list[str]:
    """List the size limits, which no translation carries."""
    limits = document.chosen.size_limits
    return [printable(f"left out the size limit {each.key} ({each.span.text})") for each in limits]


def check_replaceable(path: Path, text: str, format: Format) -> None:
    """Refuse to write part of a configuration over a file that holds other settings too."""
    if not format.other_settings or not path.is_file():
        return
    old = path.read_text("utf-8-sig", errors="replace")
    for found in re.finditer(format.other_settings, old, re.MULTILINE):
        if found[0].strip() not in text.splitlines():
            line = old.count("\n", 0, found.start()) + 1
            message = (
                f"{path}:{line}: this file holds other settings, which a translation would "
                "replace; write to another file, and paste it in"
            )
            raise WildfilterError(printable(message))


def _pattern_count(node: Node) -> int:
    return sum(size_of(operand.test) for operand in operands_in(node))


def _read_back(writing: Writing, format: Format, folder: Path | None) -> Node:
    source = Source("<translation>", writing.in_context or writing.text)
    copy = read_text(source, format.name, {}, folder)
    if copy.errors:
        raise TranslationError(f"the translation cannot be read back: {copy.errors[0]}")
    return copy.node


def _prove(original: Node, copy: Node, writing: Writing, steps: int) -> str | None:
    """Prove the copy equal to the original. Return None, or else why the proof did not finish."""
    if writing.rewriting:  # the proof must cover all that the text claims, rewritten or not
        copy = restated(copy)
    if writing.form:
        original, copy = (
            for_proof(restated(original), writing.form),
            for_proof(copy, writing.form),
        )
    if ASCII in writing.assumptions or writing.form:
        original, copy = with_own_spelling(original), with_own_spelling(copy)
    if WELL_FORMED_URLS in writing.assumptions:
        original, copy = for_proof(original), for_proof(copy)
    comparison = compare_nodes(original, copy, steps, writing.assumptions)
    if url := comparison.only_left or comparison.only_right:
        message = f"the translation would give another verdict on {printable(url)}"
        raise TranslationError(message, hint="nothing was written; this is a fault in wildfilter")
    return None if comparison.relation == "equivalent" else comparison.reason
