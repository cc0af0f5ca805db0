"""Lines sorted into the accepted and the rejected, byte for byte."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from wildfilter.bulk.blocks import Problem, encoded
from wildfilter.bulk.entries import Batch
from wildfilter.bulk.tables import Header
from wildfilter.errors import MatchTimeout


@dataclass(frozen=True, slots=True)
class Sieve:
    """Which lines to show: those with the `wanted` verdict, or with `sign` all of them."""

    matches: Callable[[str], bool]
    wanted: bool = True
    sign: bool = False
    keeps_rejected: bool = False


@dataclass(frozen=True, slots=True)
class Sifted:
    header: Header | None
    shown: bytes
    rejected: bytes
    count: int  # of the lines with the wanted verdict
    problems: list[Problem]


def sift(sieve: Sieve, batch: Batch) -> Sifted:
    matches, sign = sieve.matches, sieve.sign
    by_verdict: tuple[list[str], list[str]] = [], []
    signed, problems = [], []
    for entry in batch.entries():
        if isinstance(entry, Problem):
            problems.append(entry)
            continue
        number, line, url = entry
        try:
            verdict = matches(url)
        except MatchTimeout as error:
            problems.append(Problem(batch.source, number, str(error)))
            continue
        by_verdict[verdict].append(line)
        if sign:
            signed.append("-+"[verdict] + line)
    wanted = by_verdict[sieve.wanted]
    rejected = encoded("".join(by_verdict[False])) if sieve.keeps_rejected else b""
    shown = encoded("".join(signed if sign else wanted))
    return Sifted(batch.header, shown, rejected, len(wanted), problems)


class LineWriter:
    """Joins the lines of several files: a missing last line break is added only if more follows."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self._is_mid_line = False

    def write(self, lines: bytes) -> None:
        if lines:
            self._stream.write(b"\n" * self._is_mid_line + lines)
            self._stream.flush()
            self._is_mid_line = not lines.endswith((b"\n", b"\r"))
