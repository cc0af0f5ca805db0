"""A set of millions of host names, in little more memory than their text."""

from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from zlib import crc32

from wildfilter.model.urls import name_spellings, punycode

_BUCKET_BYTES = 512  # short enough to search in about the time that a function call takes
_SHARDS = 256
_LONGEST_NAME = 1024  # encoding a longer one would take long, and DNS allows only 253
_ALL_BUT_DOTS = bytes(set(range(256)) - set(b".\n"))


@dataclass(frozen=True, repr=False)
class PackedNames:
    """A hash table whose buckets are lines of text, so that a name needs no object of its own.

    The checksum only chooses the bucket, in which the name itself is then looked for. Unlike
    `hash`, it is the same in every process, so a pickled table needs no rebuilding.
    """

    _buckets: tuple[bytes, ...]
    _count: int
    max_dots: int  # no name has more

    def __contains__(self, name: object) -> bool:
        """Look a name up. Punycode stands for its Unicode spelling too: loading decodes none."""
        if not isinstance(name, str) or "\n" in name:
            return False
        if not name.isascii() and len(name) <= _LONGEST_NAME:
            encoded = punycode(name)
            if encoded in self and name in name_spellings(encoded):
                return True
        line = f"{name}\n".encode("utf-8", "surrogatepass")
        checksum, width = crc32(line), len(self._buckets) // _SHARDS
        bucket = self._buckets[checksum % _SHARDS * width + checksum % width]
        return b"\n" + line in bucket

    def __iter__(self) -> Iterator[str]:
        return (name for bucket in self._buckets for name in bucket.decode().split())

    def __len__(self) -> int:
        """Count the names, with repeats."""
        return self._count

    def __hash__(self) -> int:
        return self._count


class Packer:
    """Fills the table one shard at a time, so that the buckets in use fit the processor's cache."""

    def __init__(self) -> None:
        self._shards = [bytearray() for _ in range(_SHARDS)]
        self._count = 0
        self._max_dots = 0

    def add(self, names: bytes) -> None:
        """Add names, each of which ends in a line feed."""
        shards, lines = self._shards, names.splitlines(keepends=True)
        for line in lines:
            shards[crc32(line) % _SHARDS] += line
        self._count += len(lines)
        dots = names.translate(None, _ALL_BUT_DOTS)
        while b"." * (self._max_dots + 1) in dots:
            self._max_dots = 2 * self._max_dots + 1

    def finish(self) -> PackedNames | None:
        """Build the table, freeing the shards as it grows. Return None if there are no names."""
        if not self._count:
            return None
        width = sum(map(len, self._shards)) // (_BUCKET_BYTES * _SHARDS) | 1
        buckets: list[bytes] = []
        for shard in self._shards:
            row = [[b"\n"] for _ in range(width)]
            for line in BytesIO(shard):
                row[crc32(line) % width].append(line)
            buckets += map(b"".join, row)
            shard.clear()
        return PackedNames(tuple(buckets), self._count, self._max_dots)
