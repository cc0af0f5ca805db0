"""The files that the page works on. Only what is on disk decides which those are."""

import errno
import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from wildfilter.api.saving import save
from wildfilter.base.errors import ParseError, WildfilterError
from wildfilter.base.files import COMPRESSED, read_source, replacing
from wildfilter.base.source import Source, encoded, excerpt, printable
from wildfilter.formats.documents import read_path, read_text
from wildfilter.model.blocklists.list_files import read_list_file
from wildfilter.model.document import Document, Options
from wildfilter.web.form import Refusal
from wildfilter.web.texts import as_typed, restored

UNSAVED = "filter"  # the name of a text that came from no file
ACCEPT_ALL = "*\n"  # the text that a new filter starts as
MISSING = "missing"  # the version of a file that is no longer on disk

_MAX_EDITABLE_LENGTH = 2**20
_PREVIEW_LENGTH = 10_000


@dataclass(frozen=True, slots=True)
class ServedFile:
    """One file in the editor. Its `version` changes whenever its content does."""

    source: Source
    version: str
    is_read_only: bool = False
    is_compressed: bool = False

    def holding(self, typed: str | None) -> Source:
        """Give the file as it would be with the typed text, if there is any."""
        return self.source if typed is None or self.is_read_only else restored(self.source, typed)

    @property
    def shown(self) -> str:
        """The text for the editor. Of a file that is read-only, it is just the first lines."""
        text = self.source.text
        if self.is_read_only and len(text) > _PREVIEW_LENGTH:
            return as_typed(text[:_PREVIEW_LENGTH]).rpartition("\n")[0] + "\n"
        return as_typed(text)


@dataclass(eq=False)
class Served:
    """The files as they were on disk at one moment, by their names in the page."""

    path: Path | None
    format: str
    options: Options
    files: dict[str, ServedFile] = field(default_factory=dict)
    missing: set[Path] = field(default_factory=set)

    @property
    def versions(self) -> dict[str, str]:
        return {name: file.version for name, file in self.files.items()}

    def versions_on_disk(self) -> dict[str, str]:
        return {name: _version_on_disk(file) for name, file in self.files.items()}

    def names_on_disk(self) -> list[str]:
        """List the files whose arrival could change the filter, and that are there now."""
        watched = self.path.iterdir() if self.path and self.path.is_dir() else self.missing
        return sorted(str(path) for path in watched if path.exists())

    def document(self, typed: Mapping[str, str], format: str, options: Options) -> Document:
        """Read the document that the files would give if they held the typed texts."""

        def overlaid(file: ServedFile) -> Source:
            return file.holding(typed.get(file.source.name))

        if self.path is None:
            return read_text(overlaid(self.files[UNSAVED]), format, options)
        return read_path(self.path, format, options, lambda path: overlaid(self._named(path)))

    def save(self, typed: Mapping[str, str], versions: Mapping[str, str]) -> list[str]:
        """Write the texts that differ, and the files that are missing. Return their names.

        `versions` says which contents the texts were typed over.
        """
        if unknown := typed.keys() - self.files.keys():
            raise Refusal(f"{excerpt(min(unknown))} is not served, so nothing was written", 400)
        changed, created = [], []
        for name, version in self.versions_on_disk().items():
            file = self.files[name]
            if file.is_read_only:
                continue
            edited = file.holding(typed.get(name))
            expected = versions.get(name, version if edited is file.source else None)
            if version != expected or version not in (file.version, MISSING):
                raise _conflict(name)
            if version == MISSING:
                created.append(edited)
            elif edited is not file.source:
                changed.append(edited)
        try:
            save((self.files[each.name].source, each.text) for each in changed)
        except WildfilterError as error:
            raise Refusal(str(error), 409) from error
        for each in created:
            assert each.path
            with replacing(each.path) as stream:
                stream.write(encoded(each.text))
        return [each.name for each in (*changed, *created)]

    def _name(self, path: Path) -> str:
        assert self.path
        folder = self.path if self.path.is_dir() else self.path.parent
        return str(path.relative_to(folder) if path.is_relative_to(folder) else path)

    def read(self, path: Path) -> ServedFile:
        """Serve this file too. The path must not be one that only a request names."""
        name = self._name(path)
        if name in self.files:
            return self.files[name]
        try:
            stamp = _stamp(path)
            source = read_source(path)
        except FileNotFoundError:
            self.missing.add(path)
            raise
        except ParseError:  # it is too large for a filter, but a block list may be larger
            if path == self.path:
                raise
            source = read_list_file(path)
        is_compressed = path.suffix.lower() in COMPRESSED
        is_read_only = is_compressed or len(source.text) > _MAX_EDITABLE_LENGTH
        version = stamp if is_read_only else _digest(source.text)
        source = replace(source, name=name)
        self.files[name] = ServedFile(source, version, is_read_only, is_compressed)
        return self.files[name]

    def _named(self, path: Path) -> ServedFile:
        """Find a file that a typed text names. Refuse one that the files on disk do not name."""
        name = self._name(path)
        if name in self.files:
            return self.files[name]
        if path in self.missing:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
        raise WildfilterError(
            f"the page reads only files that the saved filter names, and {excerpt(name)} is not "
            "one: save the filter first"
        )


def served_text(text: str, format: str) -> Served:
    file = ServedFile(Source(UNSAVED, text), _digest(text))
    return Served(None, format, {}, {UNSAVED: file})


def served_path(path: Path, format: str, options: Options) -> Served:
    """Read the path and the files that it names. Only an unreadable path is an error here."""
    served = Served(path, format, options)
    if not path.is_dir():
        served.read(path)
    with suppress(WildfilterError, OSError):  # the page meets the same error, and shows it
        read_path(path, format, options, lambda at: served.read(at).source)
    return served


def _conflict(name: str) -> Refusal:
    message = f"{name} has changed on disk since it was opened, so nothing was written"
    return Refusal(printable(message), 409)


def _digest(text: str) -> str:
    return hashlib.sha256(encoded(text)).hexdigest()[:32]


def _stamp(path: Path) -> str:
    """Stand in for the digest of a file that is too large to read at each poll."""
    status = path.stat()
    return f"{status.st_size}-{status.st_mtime_ns}"


def _version_on_disk(file: ServedFile) -> str:
    path = file.source.path
    with suppress(OSError, WildfilterError):
        if path is None or path.is_fifo():  # a pipe can be read only once
            return file.version
        if not path.exists():
            return MISSING
        return _stamp(path) if file.is_read_only else _digest(read_source(path).text)
    return "unreadable"
