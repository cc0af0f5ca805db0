"""Documents from files, from text, and from other documents with edits applied."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from wildfilter.base.edits import TextEdit, edited
from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import read_source
from wildfilter.base.source import Source
from wildfilter.formats.format import Format
from wildfilter.formats.registry import format_of, function_named, readable
from wildfilter.model.document import Document, Options
from wildfilter.model.reading import Opener, Reading


def read(reading: Reading) -> Document:
    format = readable(reading.format)
    reading.has_settings = _has_settings(format, reading.path)
    return reading.run(function_named(format.read))


def read_path(path: Path, format: str, options: Options, opener: Opener = read_source) -> Document:
    return read(Reading(format, options, path, folder=path.parent, opener=opener))


def read_text(
    source: Source,
    format: str,
    options: Options,
    folder: Path | None = None,
    opener: Opener = read_source,
) -> Document:
    """Read a text. It may name other files only if there is a `folder` to find them in."""
    if _has_settings(readable(format), source.path):
        source = replace(source, has_settings=True)
    return read(Reading(format, options, given=source.whole, folder=folder, opener=opener))


def _has_settings(format: Format, path: Path | None) -> bool:
    """Return whether the file may hold settings. Its name counts too: the format may be wrong."""
    return not all(each.only_rules for each in (format, path and format_of(path)) if each)


def with_edits(
    document: Document, edits: Iterable[TextEdit], new_files: Iterable[Source] = ()
) -> Document:
    """Return the document that the edited sources would give, without reading or saving a file.

    `new_files` are those that the edits name for the first time.
    """
    edits = list(edits)
    if unknown := {edit.source for edit in edits} - {source.name for source in document.sources}:
        raise WildfilterError(f"{min(unknown)} cannot be edited: the filter was not read from it")
    sources = [replace(source, text=edited(source, edits)) for source in document.sources]
    opener = opener_of([*sources, *new_files])
    if document.path:
        return read_path(document.path, document.format, document.options, opener)
    return read_text(sources[0], document.format, document.options, document.folder, opener)


def opener_of(sources: Sequence[Source]) -> Opener:
    """Make an opener that gives only these texts, under any spelling of their paths."""

    def opener(path: Path) -> Source:
        if same := [each for each in sources if each.path == path]:
            return same[0]
        if same := [
            each for each in sources if each.path and each.path.resolve() == path.resolve()
        ]:
            return replace(same[0], name=str(path), path=path)
        return read_source(path)

    return opener
