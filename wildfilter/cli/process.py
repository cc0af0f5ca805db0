"""The process around a command: its standard streams, and the signals that end it."""

import errno
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn


class Terminated(BaseException):
    """A signal to stop. It unwinds the stack, which removes drafts and stops workers."""


class _Closed(io.RawIOBase):
    """Stands in for a stream that the shell closed. That is an error only if it is used."""

    def __init__(self, name: str) -> None:
        self.name = name

    def readable(self) -> bool:
        return True

    def writable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> NoReturn:
        raise OSError(errno.EBADF, "it is closed", self.name)

    def write(self, data: Any) -> NoReturn:
        raise OSError(errno.EBADF, "it is closed", self.name)


def prepare_streams() -> None:
    """Make the standard streams write UTF-8, and replace any that the shell closed."""
    if sys.stdin is None:
        sys.stdin = io.TextIOWrapper(io.BufferedReader(_Closed("standard input")))
    if sys.stdout is None:
        sys.stdout = io.TextIOWrapper(_Closed("standard output"), write_through=True)
    if sys.stderr is None:
        sys.stderr = io.TextIOWrapper(io.FileIO(os.devnull, "w"))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


@contextmanager
def catching_signals() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into Terminated, unless they are handled already or ignored."""
    caught = []
    if threading.current_thread() is threading.main_thread():
        present = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
        caught = [number for number in present if signal.getsignal(number) == signal.SIG_DFL]
    for number in caught:
        signal.signal(number, _terminate)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def _terminate(number: int, frame: object) -> NoReturn:
    raise Terminated(f"stopped by {signal.Signals(number).name}")
