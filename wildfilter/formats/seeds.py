"""Which seeds a crawler's injector keeps, and what that does to a stored list."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from wildfilter.engine.explaining.decider import Decider
from wildfilter.formats.common.java_text import BLANKS
from wildfilter.model.normaliser import Malformed

Policy = Literal["keep", "update", "overwrite"]


@dataclass(frozen=True, slots=True)
class Seed:
    """A line's URL, and the metadata after it. If the line starts with a tab, the URL is empty."""

    url: str
    metadata: str
    source: str
    line: int

    def __str__(self) -> str:
        return f"{self.url}\t{self.metadata}" if self.metadata else self.url

    @property
    def fields(self) -> list[str]:
        return self.metadata.split("\t") if self.metadata else []

    def to_dict(self) -> dict[str, object]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class SeedRules:
    """How a crawler reads its seed lists."""

    files: Callable[[Path], list[Path]]  # those that it reads for a path
    read: Callable[[str, str, int], Seed | None]  # a line, given with its source and its number
    remarks: Callable[[Seed], Iterable[str]]  # on the parts that it misreads
    merged_metadata: Callable[[Seed, Seed], str]  # of an old seed and a new one


@dataclass(frozen=True, slots=True)
class Dropped:
    """A seed that the injector drops, and why. `url` is the form that the filter saw."""

    seed: Seed
    url: str
    cause: str


@dataclass(frozen=True, slots=True)
class Injector:
    """A seed's normaliser and filter. Either may be left out. Both take the seed as written."""

    normalise: Callable[[str], str] | None
    decide: Decider | None


@dataclass(frozen=True, slots=True)
class StoredLine:
    """A line of a stored list, with its ending."""

    text: str
    seed: Seed | None
    was: Seed | None = None  # the stored entry, if this one replaces it


def admit(injector: Injector, seed: Seed) -> Seed | Dropped:
    """Normalise the seed and then filter it."""
    if not seed.url:
        return Dropped(seed, seed.metadata, "the line starts with a tab")
    try:
        url = injector.normalise(seed.url) if injector.normalise else seed.url
    except Malformed as error:
        return Dropped(seed, seed.url, str(error))
    if injector.decide and not (decision := injector.decide(seed.url)).accepted:
        return Dropped(seed, url, decision.cause)
    return replace(seed, url=url)


def rechecked(injector: Injector, stored: Iterable[StoredLine]) -> Iterator[StoredLine | Dropped]:
    """Normalise and filter the stored entries, as if they were new seeds."""
    seen: set[str] = set()
    for line in stored:
        seed = admit(injector, line.seed) if line.seed else None
        if seed is None:
            yield line
        elif isinstance(seed, Dropped):
            yield seed
        elif _is_garbled(line):  # decoding lost some of its bytes, so keep the line as it is
            yield line
        elif seed.url in seen:
            yield Dropped(seed, seed.url, "a duplicate of an earlier entry")
        else:
            seen.add(seed.url)
            yield _rewritten(line, seed)


def merged(
    injector: Injector,
    stored: list[StoredLine],
    seeds: Mapping[str, Seed],
    policy: Policy,
    rules: SeedRules,
) -> list[StoredLine]:
    """Apply the policy to the stored lines, and append the seeds that none of them has."""
    lines, unseen = [], dict(seeds)
    for line in stored:
        if (old := line.seed) and (new := _same_seed(injector, old, seeds)):
            unseen.pop(new.url, None)
            updated = replace(old, metadata=rules.merged_metadata(old, new))
            line = _rewritten(line, {"keep": old, "update": updated, "overwrite": new}[policy])
        lines.append(line)
    ending = (_ending(stored[0]) if stored else "") or "\n"
    if unseen and lines and not _ending(lines[-1]):
        lines[-1] = replace(lines[-1], text=lines[-1].text + ending)
    return lines + [StoredLine(f"{seed}{ending}", seed) for seed in unseen.values()]


def _same_seed(injector: Injector, old: Seed, seeds: Mapping[str, Seed]) -> Seed | None:
    if injector.normalise and old.url not in seeds:
        with suppress(Malformed):  # a malformed entry cannot equal an admitted seed
            return seeds.get(injector.normalise(old.url))
    return seeds.get(old.url)


def _is_garbled(line: StoredLine) -> bool:
    return line.seed is not None and "\ufffd" in line.seed.url


def _rewritten(line: StoredLine, seed: Seed) -> StoredLine:
    old = line.seed
    if old is None or str(seed) == str(old):
        return line
    if _is_garbled(line):  # the URL keeps its bytes
        seed = replace(seed, url=line.text.partition("\t")[0].strip(BLANKS))
    return StoredLine(f"{seed}{_ending(line)}", seed, line.was or old)


def _ending(line: StoredLine) -> str:
    return line.text[len(line.text.rstrip("\r\n")) :]
