"""Holds a log of any length in bounded memory: all of it, or else a random sample."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from random import Random
from zlib import crc32

MAX_URLS = 200_000
_MAX_CHARACTERS = 12_000_000
_SHIFT = 7  # a checksum's high bits pick a byte of the table, and its low bits a bit


@dataclass(frozen=True, slots=True)
class Sample:
    total: int
    fetches: Counter[str]  # of each URL that is held
    statuses: dict[str, int]  # the lowest of each URL that is held, so one success outweighs errors
    answers: Counter[int]  # the fetches of the whole log by status, where it gives one
    step: int  # one fetch in this many is held
    table: bytearray  # if some are not: a bit for the checksum of every URL of the log

    def saw(self, url: str) -> bool:
        """Check whether the log has the URL. Among 10 million, 4% of absent ones seem present."""
        if self.step == 1:
            return url in self.fetches
        checksum = crc32(url.encode("utf-8", "surrogatepass"))
        return bool(self.table[checksum >> _SHIFT] & 1 << (checksum & 7))

    def saw_page(self, url: str) -> bool:
        """Check whether the log has the URL as it is, or with a closing slash added."""
        return self.saw(url) or self.saw(f"{url}/")

    def scaled(self, held: int) -> int:
        """Estimate the log's fetches from a count of those that are held."""
        return min(held * self.step, self.total)

    def count(self, urls: Iterable[str]) -> int:
        """Estimate how many of the log's fetches went to these URLs."""
        return self.scaled(sum(self.fetches[url] for url in urls))


def sample_of(log: Iterable[tuple[str, int]]) -> Sample:
    """Read URLs with their statuses, or 0, once. Each time the sample is full, half is dropped."""
    random = Random(0)
    fetches, answers = Counter[str](), Counter[int]()
    statuses: dict[str, int] = {}
    table = bytearray()
    total, size, step, chance, toss = 0, 0, 1, 1.0, random.random
    for url, status in log:
        total += 1
        if status:
            answers[status] += 1
        if step > 1:
            checksum = crc32(url.encode("utf-8", "surrogatepass"))
            table[checksum >> _SHIFT] |= 1 << (checksum & 7)
            if toss() >= chance:
                continue
        if not (times := fetches.get(url, 0)):
            size += len(url)
        fetches[url] = times + 1
        if status:
            statuses[url] = min(status, statuses.get(url, status))
        if len(fetches) > MAX_URLS or size > _MAX_CHARACTERS:
            if step == 1:
                table = bytearray(2**32 >> _SHIFT)
                for checksum in (crc32(x.encode("utf-8", "surrogatepass")) for x in fetches):
                    table[checksum >> _SHIFT] |= 1 << (checksum & 7)
            # A coin is tossed for each fetch.
            halves = ((held, random.getrandbits(n).bit_count()) for held, n in fetches.items())
            fetches = Counter({held: n for held, n in halves if n})
            statuses = {held: each for held, each in statuses.items() if held in fetches}
            size, step, chance = sum(map(len, fetches)), step * 2, chance / 2
    return Sample(total, fetches, statuses, answers, step, table)
