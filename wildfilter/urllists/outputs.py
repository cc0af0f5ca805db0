"""Writes records as one valid list, and refuses an output that would be misread."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import COMPRESSED
from wildfilter.base.source import encoded, printable
from wildfilter.urllists.records import Batch, Frame, Header

#: The kinds that a file with each suffix may hold. A plain list is a table of one column.
_PROMISED = {
    **dict.fromkeys((".csv", ".tsv"), ("table", "list")),
    **dict.fromkeys((".jsonl", ".ndjson"), ("jsonl",)),
    **dict.fromkeys((".cdx", ".cdxj"), ("cdx", "cdxj")),
    ".json": ("json",),
    ".xml": ("sitemap",),
    ".parquet": ("parquet",),
}


class ListWriter:
    """Writes the records of several files as one valid file."""

    def __init__(self, write: Callable[[bytes], object]) -> None:
        self._write = write
        self._header: Header | None = None
        self._frame: Frame | None = None
        self._first_source = ""
        self._has_records = self._is_mid_line = False

    def write(
        self, records: bytes, source: str, header: Header | None, frame: Frame | None
    ) -> None:
        if header and self._header:
            _check_same_columns(header, self._header)
        elif header:
            self._header, records = header, encoded(header.text) + records
        if not records and not frame:
            return
        if self._frame and self._frame.closing:
            if not (frame and frame.closing and frame.declares <= self._frame.declares):
                raise self._clash(source)
        elif frame and frame != self._frame:
            if frame.closing and self._first_source:
                raise self._clash(source)
            if not self._frame or not _repeats(frame, self._frame):
                self._write_lines(encoded(frame.opening))
            self._frame = frame
        self._first_source = self._first_source or source
        if not (frame and frame.closing):
            self._write_lines(records)
        elif records:
            self._write(encoded(frame.separator) + records if self._has_records else records)
            self._has_records = True

    def finish(self) -> None:
        if self._frame and self._frame.closing:
            self._write(encoded(self._frame.closing))

    def _write_lines(self, lines: bytes) -> None:
        """Add a file's missing final line break only if more follows."""
        if lines:
            self._write(b"\n" + lines if self._is_mid_line else lines)
            self._is_mid_line = not lines.endswith((b"\n", b"\r"))

    def _clash(self, source: str) -> WildfilterError:
        message = (
            f"{source} and {self._first_source} differ in kind or in what they declare, so they"
            " cannot share an output: filter them one at a time, or give --sign for the URLs"
        )
        return WildfilterError(printable(message))


def _repeats(later: Frame, earlier: Frame) -> bool:
    """Check whether the earlier header serves both. A JSON header is a title."""
    are_titles = later.opening.startswith("{") and earlier.opening.startswith("{")
    return are_titles or later.opening.split() == earlier.opening.split()


def _check_same_columns(header: Header, above: Header) -> None:
    """Refuse a table whose rows would be misread under the first table's header."""
    if header.separator != above.separator and min(len(header.names), len(above.names)) > 1:
        fact = f"is separated by {header.separator!r}, but {above.source} by {above.separator!r}"
    elif [name.casefold() for name in header.names] != [name.casefold() for name in above.names]:
        fact = f"has other columns than {above.source}"
    else:
        return
    raise WildfilterError(printable(f"{header.source} {fact}: filter them one at a time"))


def copyable(batches: Iterable[Batch], paths: Sequence[Path]) -> Iterator[Batch]:
    """Pass the batches on, checking that they are of one kind, which suits the outputs' names."""
    kinds: dict[str, str] = {}
    for batch in batches:
        kinds.setdefault(batch.kind, batch.source)
        check_one_kind(kinds)
        for path in paths:
            if _suffix(path) != _suffix(Path(batch.source)):
                check_name(path, batch.kind, batch.header)
        yield batch


def check_one_kind(kinds: dict[str, str]) -> None:
    """Refuse to copy several kinds of list to one output. `kinds` gives a file of each."""
    if len(kinds) > 1:
        found = " and ".join(f"{name} is {kind}" for kind, name in kinds.items())
        advice = "filter them one at a time, or give --sign for the URLs"
        raise WildfilterError(printable(f"{found}, so they cannot share an output: {advice}"))


def check_name(path: Path, kind: str, header: Header | None = None) -> None:
    """Refuse an output whose name promises another format."""
    suffix = _suffix(path)
    if kind not in _PROMISED.get(suffix, [kind]) or (kind, suffix) == ("parquet", ".txt"):
        content = "Parquet" if kind == "parquet" else f"text of the kind {kind}"
    elif (
        header
        and len(header.names) > 1
        and suffix == (".csv" if header.separator == "\t" else ".tsv")
    ):
        content = f"a table separated by {header.separator!r}"
    else:
        return
    message = f"{path} would hold {content}, since filter converts nothing: give another name"
    raise WildfilterError(printable(message))


def _suffix(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSED else path).suffix.lower()
