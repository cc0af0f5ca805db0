"""A lock that lets only one process at a time update the files of a folder."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from wildfilter.base.errors import WildfilterError
from wildfilter.base.source import printable

if sys.platform != "win32":
    import fcntl

_MAX_WAIT_SECONDS = 30.0


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for other updates to end.

    The lock is on the folder, because the file may not exist yet and is replaced by a rename.
    """
    folder = Path(os.path.realpath(path)).parent
    with ExitStack() as stack:
        try:
            _lock(folder, stack)
        except FileNotFoundError as error:
            error.filename = str(path)
            raise
        except OSError:  # Windows and NFS cannot lock a folder
            _lock_by_marker(folder / ".wildfilter.lock", stack)
        yield


def _lock(folder: Path, stack: ExitStack) -> None:
    if sys.platform == "win32":
        raise OSError(0, "Windows has no lock on a folder")
    descriptor = os.open(folder, os.O_RDONLY)
    stack.callback(os.close, descriptor)
    fcntl.flock(descriptor, fcntl.LOCK_EX)


def _lock_by_marker(marker: Path, stack: ExitStack) -> None:
    """Lock by making a folder. The wait is limited, because a killed process leaves one behind."""
    deadline = time.monotonic() + _MAX_WAIT_SECONDS
    while time.monotonic() < deadline:
        with suppress(FileExistsError):
            marker.mkdir()
            stack.callback(marker.rmdir)
            return
        time.sleep(0.05)
    raise WildfilterError(printable(f"another update holds {marker}: if none runs, remove it"))
