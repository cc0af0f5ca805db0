"""Lint on the slowest real file, against the last release."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.workloads import CORPUS

_RELEASE = "12e2a38"
_CHECKOUT = Path(__file__).parents[1]
_SLOWEST = "nutch/real/nutch-regex/galaxyeye__warps-nutch.txt"
_ROUNDS = 3
_PROGRAM = """
import sys, time, wildfilter
assert wildfilter.__file__.startswith(sys.argv[1]), wildfilter.__file__
assert wildfilter.lint(wildfilter.load(sys.argv[2], format="nutch-regex"))
print(time.process_time())
"""


def linting() -> Iterator[list[str]]:
    """Processor time from start-up on: the best of some rounds, in which the two take turns."""
    yield ["Lint", "Seconds", "At the last release", "Times as fast"]
    if not CORPUS:
        yield ["Skipped: WILDFILTER_CORPUS is not set", "", "", ""]
        return
    path = Path(CORPUS, _SLOWEST).resolve()
    with tempfile.TemporaryDirectory() as folder:
        try:
            _unpack_release(folder)
        except (OSError, subprocess.CalledProcessError):
            yield [f"Skipped: git cannot give the release, {_RELEASE}", "", "", ""]
            return
        trees = (_CHECKOUT.resolve(), Path(folder).resolve())
        rounds = [[_seconds(tree, path) for tree in trees] for _ in range(_ROUNDS)]
    now, then = (min(readings) for readings in zip(*rounds, strict=True))
    yield ["The slowest real file", f"{now:.1f}", f"{then:.1f}", f"{then / now:.1f}"]


def _unpack_release(folder: str) -> None:
    command = ["git", "archive", _RELEASE]
    archive = subprocess.run(command, cwd=_CHECKOUT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")


def _seconds(tree: Path, path: Path) -> float:
    command = [sys.executable, "-c", _PROGRAM, str(tree), str(path)]
    environment = {**os.environ, "PYTHONPATH": str(tree), "PYTHONDONTWRITEBYTECODE": ""}
    return float(subprocess.check_output(command, cwd=tree, env=environment))
