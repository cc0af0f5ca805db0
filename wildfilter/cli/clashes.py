"""Refuses a command whose output would overwrite one of its inputs, or another output."""

import os
import stat
import sys
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path
from typing import IO, Any

from wildfilter.api.url_lists import input_files
from wildfilter.base.errors import WildfilterError
from wildfilter.base.files import descriptor_of
from wildfilter.base.source import printable
from wildfilter.model.document import Document

STDIN = "<stdin>"  # what messages call standard input


def check_clashes(
    documents: Iterable[Document] = (),
    lists: Sequence[str] = (),
    outputs: Iterable[str | Path | None] = (),
    *,
    rewrites: bool = False,
) -> None:
    """Raise WildfilterError if an output is the same file as an input or another output.

    The inputs are the `lists`, which may be folders, and every file that the `documents` were read
    from. Standard output and standard error always count as outputs, and `-` names a standard
    stream. With `rewrites`, an output carries over its file's content, so it may be an input too.
    """
    streams = {_of_stream(sys.stderr): "standard error", _of_stream(sys.stdout): "standard output"}
    written = dict(streams)
    for path in (Path(each) for each in outputs if each and each != "-"):
        identity = _of_path(path)
        if identity and identity in written and descriptor_of(path) is None:
            raise _clash(str(path), written[identity], "one output would replace the other")
        written.setdefault(identity, str(path))
    protected = streams if rewrites else written
    sources = [source for document in documents for source in document.sources]
    files = ["-" if source.name == STDIN else source.path for source in sources]
    for file in filter(None, [*files, *(input_files(lists) if lists else ())]):
        identity = _of_stream(sys.stdin) if file == "-" else _of_path(Path(file))
        if identity and identity in protected:
            name = "standard input" if file == "-" else str(file)
            raise _clash(protected[identity], name, "an input would be lost")


def _clash(output: str, other: str, consequence: str) -> WildfilterError:
    fact = f"{output} is the same file as {other}"
    if output == other:
        fact = f"{output} is both read and written"
    return WildfilterError(printable(f"{fact}, so {consequence}: write to another file"))


def _of_path(path: Path) -> Hashable | None:
    try:
        return _identity(path.stat())
    except FileNotFoundError:  # an output that is yet to be made
        return os.path.realpath(path)


def _of_stream(stream: IO[Any]) -> Hashable | None:
    try:
        # Standard input is closed once a filter has been read from it, but its descriptor stays.
        return _identity(os.fstat(0 if stream.closed else stream.fileno()))
    except OSError:  # the shell closed it, or it lives in memory
        return None


def _identity(status: os.stat_result) -> Hashable | None:
    """Identify a regular file under any name. A terminal, pipe or device stores nothing: None."""
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None
