"""Documents from files, from text, and from other documents with edits applied."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from wildfilter.base.edits import TextEdit, edited
from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import read_source
from wildfilter.base.option_names import for_reader
from wildfilter.base.source import Source
from wildfilter.formats.guessing import likely_format
from wildfilter.formats.registry import (
    FOLDER,
    FORMATS,
    READABLE,
    Format,
    format_of,
    function_named,
    readable,
)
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


def named_format(path: Path) -> Format:
    """Return the format that goes with the file's name, or raise an error that suggests one."""
    if found := format_of(path):
        return found
    path.stat()  # a missing file is the likelier mistake
    guess = likely_format(_opening(path))
    hint = f"it looks like {guess}; " if guess else ""
    if guess and FOLDER in FORMATS[guess].file_names:
        hint = f"it looks like part of {FORMATS[guess].summary}, so name the folder, or "
    raise WildfilterError(
        f"{path}: the name does not tell the format; {hint}"
        f"give one with {for_reader('--from', 'format=')}: {', '.join(READABLE)}"
    )


def _opening(path: Path) -> str:
    """Read the start of a file. A pipe gives nothing, since reading it could block for ever."""
    if not path.is_file():
        return ""
    with path.open(encoding="utf-8", errors="replace") as stream:
        return stream.read(200_000)
