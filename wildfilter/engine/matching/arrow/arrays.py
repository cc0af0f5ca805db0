"""A column of URLs in Arrow's layout, and the parts of those URLs. Needs the extra `columns`.

Arrays pass between Arrow and NumPy as buffers, because `pyarrow.array` would import pandas.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import ior
from typing import Any

from wildfilter.base.extras import from_extra

with from_extra("columns", "pyarrow"), from_extra("columns", "numpy"):
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc
    from numpy.typing import NDArray

__all__ = ["np", "pa", "pc"]  # other modules take them from here, behind the one remedy

Flags = NDArray[np.bool_]
Positions = NDArray[np.int64]
Bytes = NDArray[np.uint8]

_CACHED_BYTES = 2**17  # a scan in pieces of this size stays in the processor's cache
_REMEMBERED_ORIGINS = 2**16
_LONGEST_REMEMBERED = 300  # bytes
_WINDOW = 32  # bytes that are searched at once, which hold nearly any host

# Once glibc has freed one large block, it reuses smaller ones. Until then it hands them back to the
# system, and each column's arrays are paged in afresh, which is a quarter of the work.
np.empty(2**24, np.uint8)


@dataclass(frozen=True, eq=False)
class Texts:
    """Row `i` is the UTF-8 in `data[offsets[i]:offsets[i + 1]]`. There are no nulls."""

    data: Bytes
    offsets: Positions

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> str:
        start, end = self.offsets[row : row + 2]
        return self.data[start:end].tobytes().decode("utf-8", "surrogatepass")

    @property
    def starts(self) -> Positions:
        return self.offsets[:-1]

    @property
    def ends(self) -> Positions:
        return self.offsets[1:]

    @cached_property
    def array(self) -> Any:
        buffers = [None, pa.py_buffer(self.offsets), pa.py_buffer(self.data)]
        return pa.Array.from_buffers(pa.large_binary(), len(self), buffers)

    @cached_property
    def unprintable(self) -> Positions:
        """The rows that hold anything but printable ASCII. A row may be listed several times."""
        return self.rows_at(positions_outside(self.data, " ", "~"))

    def rows_at(self, positions: Positions) -> Positions:
        return np.searchsorted(self.offsets, positions, side="right") - 1

    def where(self, wanted: Flags) -> "Texts":
        return texts_of(self.array.filter(booleans(wanted)))

    def strings(self) -> list[str]:
        return [each.decode("utf-8", "surrogatepass") for each in self.array.to_pylist()]

    def search(self, pattern: str) -> Flags:
        return flags_of(pc.match_substring_regex(self.array, pattern))

    def start_with(self, text: str) -> Flags:
        return flags_of(pc.starts_with(self.array, text))

    def have_at(self, positions: Positions, characters: str) -> Flags:
        """Tell which positions hold one of these ASCII characters. Arbitrary outside a row."""
        if not len(self.data):
            return np.zeros(len(self), bool)
        is_wanted = np.zeros(256, bool)
        is_wanted[list(characters.encode())] = True
        return is_wanted.take(self.data.take(positions, mode="clip"))

    def may_have(self, character: str, count: int) -> Flags:
        """Flag the rows that may have `count` of the character. Counts are one byte a row."""
        is_it = np.zeros(len(self.data) + 1, bool)  # one more, where an empty last row starts
        np.equal(self.data, character.encode("utf-8", "surrogatepass")[0], out=is_it[:-1])
        counts = np.add.reduceat(is_it.view(np.uint8), self.starts, dtype=np.uint8)
        return (counts >= min(count, 255)) | (self.ends - self.starts > 255)

    def first(self, character: str, starts: Positions) -> Positions:
        """Find the character in each row from `starts` on. A row without it gives its end."""
        found = np.zeros(len(self), np.int64)
        is_far = starts > len(self.data) - _WINDOW
        if not is_far.all():
            # One bit for each byte of a window. The exponent of the lowest bit counts from 1.
            windows: NDArray[np.void] = np.ndarray(
                len(self.data) - _WINDOW + 1, f"V{_WINDOW}", self.data, strides=(1,)
            )
            near = windows[np.where(is_far, 0, starts)].view(np.uint8)
            bits = np.packbits(near == ord(character), bitorder="little").view("<u4")
            found = starts + np.frexp((bits & -bits).astype(np.float32))[1] - 1
            is_far |= bits == 0
        rests = pieces(self.data, starts[is_far], self.ends[is_far])
        distances = _numbers(pc.find_substring(rests.array, character), np.int64)
        found[is_far] = np.where(distances < 0, len(self.data), starts[is_far] + distances)
        return np.minimum(found, self.ends)

    def distinct(self) -> tuple["Texts", NDArray[np.int32]]:
        """Return the distinct texts, and for each row the index of its own among them."""
        encoded = self.array.dictionary_encode()
        return texts_of(encoded.dictionary), _numbers(encoded.indices, np.int32)


def holds_text(kind: Any) -> bool:
    """Tell whether an Arrow type is one of the layouts of strings."""
    if pa.types.is_dictionary(kind):
        kind = kind.value_type
    return str(kind) in ("string", "large_string", "string_view", "null")


def as_strings(column: Any) -> Any:
    """Convert an Arrow column that `holds_text` to one array of large strings."""
    if isinstance(column, pa.ChunkedArray):
        chunks = [as_strings(chunk) for chunk in column.chunks]
        return chunks[0] if len(chunks) == 1 else pa.concat_arrays(chunks)
    if isinstance(column, pa.DictionaryArray):
        return as_strings(column.dictionary).take(column.indices)
    return column.cast(pa.large_string())


def texts_of(array: Any) -> Texts:
    """Wrap the rows of an Arrow array of large strings or large binaries, without a copy."""
    if not len(array):
        return Texts(np.zeros(0, np.uint8), np.zeros(1, np.int64))
    _, offset_buffer, data_buffer = array.buffers()
    offsets = np.frombuffer(offset_buffer, np.int64, len(array) + 1, array.offset * 8)
    data = np.frombuffer(data_buffer or b"", np.uint8)
    return Texts(data[offsets[0] : offsets[-1]], offsets - offsets[0])


def texts_from(urls: Sequence[str]) -> Texts:
    joined = "".join(urls)
    sizes = np.fromiter(map(len, urls), np.int64, len(urls))
    if not joined.isascii():
        for row in np.flatnonzero(~np.fromiter(map(str.isascii, urls), bool, len(urls))).tolist():
            sizes[row] = len(urls[row].encode("utf-8", "surrogatepass"))
    data = np.frombuffer(joined.encode("utf-8", "surrogatepass"), np.uint8)
    return Texts(data, np.append(0, sizes.cumsum()))


def pieces(data: Bytes, starts: Positions, ends: Positions) -> Texts:
    """Return the pieces `data[start:end]`, which must be in order and not overlap."""
    offsets = np.full(2 * len(starts) + 1, len(data))
    offsets[:-1:2], offsets[1::2] = starts, ends
    is_piece = np.zeros(2 * len(starts), bool)  # every other row is the gap after a piece
    is_piece[::2] = True
    return Texts(data, offsets).where(is_piece)


def positions_outside(data: Bytes, low: str, high: str) -> Positions:
    """Find the bytes that lie outside a range of ASCII characters."""
    # The subtraction wraps around, which turns the bytes below the range into large ones.
    return _positions(data, lambda piece: piece - np.uint8(ord(low)) > ord(high) - ord(low))


def positions_of(data: Bytes, characters: str) -> Positions:
    return _positions(data, lambda piece: reduce(ior, (piece == ord(c) for c in characters)))


def _positions(data: Bytes, test: Callable[[Bytes], Flags]) -> Positions:
    found = [np.zeros(0, np.int64)]
    for start in range(0, len(data), _CACHED_BYTES):
        found.append(test(data[start : start + _CACHED_BYTES]).nonzero()[0] + start)
    return np.concatenate(found)


def booleans(flags: Flags) -> Any:
    bits = pa.py_buffer(np.packbits(flags, bitorder="little"))
    return pa.Array.from_buffers(pa.bool_(), len(flags), [None, bits])


def flags_of(array: Any) -> Flags:
    """Return the values of an Arrow array of booleans that has no nulls."""
    bits = np.unpackbits(np.frombuffer(array.buffers()[1] or b"", np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(bool)


def _numbers(array: Any, kind: type[np.integer[Any]]) -> NDArray[Any]:
    return np.frombuffer(array.buffers()[1] or b"", kind, array.offset + len(array))[array.offset :]


@dataclass(frozen=True, eq=False)
class Urls:
    """URLs, taken apart on demand as `model.urls` does. Only the parts of web URLs are right."""

    rows: Texts
    stops: Positions | None = None  # where each URL ends, if its row goes on, as a line does

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def texts(self) -> Texts:
        rows = self.rows
        return rows if self.stops is None else pieces(rows.data, rows.starts, self.stops)

    def where(self, wanted: Flags) -> Texts:
        if self.stops is None:
            return self.rows.where(wanted)
        return pieces(self.rows.data, self.rows.starts[wanted], self.stops[wanted])

    @cached_property
    def is_web(self) -> Flags:
        return self.rows.start_with("https://") | self.rows.start_with("http://")

    @cached_property
    def origins(self) -> tuple[Texts, NDArray[np.int32]]:
        """Each URL up to the first slash past the length of `https://`, as `distinct`."""
        rows = self.rows
        stops = rows.ends if self.stops is None else self.stops
        slashes = rows.first("/", np.minimum(rows.starts + len("https://"), stops))
        return pieces(rows.data, rows.starts, np.minimum(slashes, stops)).distinct()

    def by_origin(self, answers: "Answers") -> Bytes:
        """Give each row the answer for its origin."""
        origins, indexes = self.origins
        found = bytes(map(answers.__getitem__, origins.array.to_pylist()))
        return np.frombuffer(found, np.uint8).take(indexes)

    @cached_property
    def path(self) -> Texts:
        return pieces(self.texts.data, self._path_start, self._path_end)

    @cached_property
    def path_and_query(self) -> Texts:
        return pieces(self.texts.data, self._path_start, self._query_end)

    @cached_property
    def query(self) -> Texts:
        start = np.minimum(self._path_end + 1, self._query_end)
        return pieces(self.texts.data, start, self._query_end)

    @cached_property
    def _slash(self) -> Positions:
        texts = self.texts
        host_starts = texts.starts + len("http://") + texts.start_with("https://")
        return texts.first("/", np.minimum(host_starts, texts.ends))

    @cached_property
    def _path_start(self) -> Positions:
        return np.minimum(np.minimum(self._slash, self._path_end), self._first_rare("\\"))

    @cached_property
    def _path_end(self) -> Positions:
        return np.minimum(self._first_rare("?"), self._query_end)

    @cached_property
    def _query_end(self) -> Positions:
        return self._first_rare("#")

    def _first_rare(self, character: str) -> Positions:
        """Do as `Texts.first` in one scan, which is quicker for a character that most rows lack."""
        positions = positions_of(self.texts.data, character)
        first = self.texts.ends.copy()
        np.minimum.at(first, self.texts.rows_at(positions), positions)
        return first


class Answers(dict[bytes, int]):
    """Remembers a function's answers, each below 256, for origins such as `https://example.com`."""

    def __init__(self, answer: Callable[[bytes], int]) -> None:
        self._answer = answer

    def __missing__(self, origin: bytes) -> int:
        answer = self._answer(origin)
        if len(self) >= _REMEMBERED_ORIGINS:
            self.clear()
        if len(origin) <= _LONGEST_REMEMBERED:
            self[origin] = answer
        return answer
