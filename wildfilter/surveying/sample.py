"""Holds a log of any length in bounded memory: all of it, or else a random sample."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from zlib import crc32

MAX_URLS = 200_000
_MAX_CHARACTERS = 12_000_000
_TABLE_BYTES = 2**25


@dataclass(frozen=True, slots=True)
class Sample:
    total: int
    fetches: Counter[str]  # of each URL that is held
    step: int  # one fetch in this many is held
    table: bytearray  # if some are not: a bit for the checksum of every URL of the log

    def saw(self, url: str) -> bool:
        """Check whether the log has the URL. Among 10 million, 4% of absent ones seem present."""
        if self.step == 1:
            return url in self.fetches
        at, bit = _place(url)
        return bool(self.table[at] & bit)

    def scaled(self, held: int) -> int:
        """Estimate the log's fetches from a count of those that are held."""
        return min(held * self.step, self.total)

    def count(self, urls: Iterable[str]) -> int:
        """Estimate how many of the log's fetches went to these URLs."""
        return self.scaled(sum(self.fetches[url] for url in urls))


def sample_of(urls: Iterable[str]) -> Sample:
    """Read the URLs once. Each time the sample is full, half of it is dropped."""
    random = Random(0)
    fetches: Counter[str] = Counter()
    table = bytearray()
    total, size, step = 0, 0, 1
    for url in urls:
        total += 1
        if step > 1:
            _mark(table, url)
            if random.random() * step >= 1:
                continue
        if url not in fetches:
            size += len(url)
        fetches[url] += 1
        if len(fetches) > MAX_URLS or size > _MAX_CHARACTERS:
            if step == 1:
                table = bytearray(_TABLE_BYTES)
                for held in fetches:
                    _mark(table, held)
            # A coin is tossed for each fetch.
            halves = ((held, random.getrandbits(n).bit_count()) for held, n in fetches.items())
            fetches = Counter({held: n for held, n in halves if n})
            size, step = sum(map(len, fetches)), step * 2
    return Sample(total, fetches, step, table)


def _place(url: str) -> tuple[int, int]:
    checksum = crc32(url.encode("utf-8", "surrogatepass"))
    return (checksum >> 3) % _TABLE_BYTES, 1 << (checksum & 7)


def _mark(table: bytearray, url: str) -> None:
    at, bit = _place(url)
    table[at] |= bit
