"""Measures rates in this process, and the cost of other processes."""

import os
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.workloads import urls

Row = list[str]
Meter = Callable[[], float]  # takes one reading, in URLs a second

WILDFILTER = (sys.executable, "-m", "wildfilter")

_ROUNDS = 5
_SECONDS_A_ROUND = 0.4
# A small parent reports the peak: a child of this process would start from this one's size.
_PARENT = (
    "import resource, subprocess, sys; "
    "ran = subprocess.run(sys.argv[2:], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE); "
    "assert ran.returncode == int(sys.argv[1]), ran; "
    "used = resource.getrusage(resource.RUSAGE_CHILDREN); "
    "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
)


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float  # at the peak
    wall_seconds: float


def cost_of(*command: str | Path, folder: str | None = None, status: int = 0) -> Cost:
    """Run a command, with its bytecode cached as that of an installed package is.

    It must exit with `status`.
    """
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "OMP_NUM_THREADS": "1"}
    parent = [sys.executable, "-c", _PARENT, str(status), *command]
    start = time.perf_counter()
    cpu, peak = map(float, subprocess.check_output(parent, cwd=folder, env=environment).split())
    return Cost(cpu, peak / (1e6 if sys.platform == "darwin" else 1e3), time.perf_counter() - start)


def rates(*meters: Meter) -> list[float]:
    """Take each meter's best reading. The meters take turns, because a machine's speed drifts."""
    rounds = [[meter() for meter in meters] for _ in range(_ROUNDS)]
    return [max(readings) for readings in zip(*rounds, strict=True)]


def best(*timers: Callable[[], float], rounds: int = 2) -> list[float]:
    """Take each timer's shortest time. The timers take turns."""
    readings = [[timer() for timer in timers] for _ in range(rounds)]
    return [min(times) for times in zip(*readings, strict=True)]


def in_python(check: Callable[[str], object]) -> Meter:
    sample = urls()[: sample_size(check)]
    return lambda: len(sample) / seconds(check, sample)


def seconds(check: Callable[[str], object], sample: list[str]) -> float:
    start = time.process_time()
    deque(map(check, sample), maxlen=0)
    return time.process_time() - start


def sample_size(check: Callable[[str], object]) -> int:
    """Estimate how many URLs the check gets through in one round."""
    seconds(check, urls()[:50])
    return max(50, min(len(urls()), int(_SECONDS_A_ROUND * 50 / seconds(check, urls()[:50]))))
