"""Reading and writing files: within limits, and without leaving half of one behind."""

import errno
import io
import os
import re
import shutil
import stat
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from wildfilter.base.errors import ParseError, WildfilterError
from wildfilter.base.limits import MAX_FILE_BYTES
from wildfilter.base.source import Source, Span, implied, printable

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_CODECS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD}  # imported on first use
COMPRESSED = tuple(_CODECS)
_CHUNK = 2**18
_NOT_TEXT = re.compile(r"[\x00\ud800-\udfff]")
NOT_UTF8 = "this is not UTF-8 text: it may be UTF-16, a legacy encoding or a binary file"


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """Give the file's bytes, decompressed if its name says so."""
    with path.open("rb") as raw:
        is_compressed = path.suffix.lower() in COMPRESSED
        yield stream_of(_decompressed(raw, path), raw) if is_compressed else raw


def stream_of(chunks: Iterator[bytes], origin: IO[bytes]) -> IO[bytes]:
    """Make a stream of the chunks. Its descriptor is that of the stream that they come from."""
    return io.BufferedReader(_Chunks(chunks, origin))


class _Chunks(io.RawIOBase):
    def __init__(self, chunks: Iterator[bytes], origin: IO[bytes]) -> None:
        self._chunks, self._origin, self._pending = chunks, origin, memoryview(b"")

    def readable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._origin.fileno()

    def readinto(self, buffer: Any) -> int:
        self._pending = self._pending or memoryview(next(filter(None, self._chunks), b""))
        size = min(len(buffer), len(self._pending))
        buffer[:size], self._pending = self._pending[:size], self._pending[size:]
        return size


def _decompressed(raw: io.BufferedReader, path: Path) -> Iterator[bytes]:
    """Yield the content in pieces of a bounded size. Damage anywhere raises WildfilterError."""
    codec = import_module(_CODECS[path.suffix.lower()])
    damage: type[Exception]
    match path.suffix.lower():
        case ".gz":
            chunks, damage = iter(partial(codec.open(raw).read1, _CHUNK), b""), zlib.error
        case ".bz2":
            chunks, damage = _joined_streams(raw, codec.BZ2Decompressor), OSError
        case ".xz":
            chunks, damage = _joined_streams(raw, codec.LZMADecompressor, b"\0"), codec.LZMAError
        case _:
            chunks, damage = _joined_streams(raw, codec.ZstdDecompressor), codec.ZstdError
    try:
        if not raw.peek(1):
            raise EOFError("the file is empty")
        yield from chunks
    except (damage, EOFError, OSError) as error:
        raise WildfilterError(printable(f"{path}: cannot be decompressed: {error}")) from error


def _joined_streams(
    raw: io.BufferedReader, new_decompressor: Callable[[], Any], padding: bytes = b""
) -> Iterator[bytes]:
    """Decompress each stream in turn. `bz2.open` and `lzma.open` ignore a damaged later one."""
    data = b""
    while data := data or raw.read1(_CHUNK):
        decompressor = new_decompressor()
        while not decompressor.eof:
            if decompressor.needs_input and not (data := data or raw.read1(_CHUNK)):
                raise EOFError("the file ends too early")
            yield decompressor.decompress(data, _CHUNK)
            data = b""
        data = decompressor.unused_data.lstrip(padding)
        while not data and raw.peek(1):
            data = raw.read1(_CHUNK).lstrip(padding)


def files_in(folder: Path) -> list[Path]:
    """List the files at any depth, but not bookkeeping such as .part-0.crc and _SUCCESS.

    A folder is listed once, however many links lead to it, and no link leads above `folder`.
    """
    files, pending, seen = [], [folder], set(folder.resolve().parents)
    while pending:
        path = pending.pop()
        if not path.is_dir():
            files.append(path)
        elif (real := path.resolve()) not in seen:
            seen.add(real)
            pending += sorted(filter(_holds_data, path.iterdir()), reverse=True)
    return files


def _holds_data(path: Path) -> bool:
    """Return False for the names that Hadoop hides. A partition, such as _day=1, is not one."""
    return not path.name.startswith(".") and (not path.name.startswith("_") or "=" in path.name)


def read_stream(stream: IO[bytes], name: str, path: Path | None = None) -> Source:
    """Read a filter, keeping any bytes that are not UTF-8 as surrogates for its reader."""
    data = stream.read(MAX_FILE_BYTES + 1)
    check_size(len(data), name)
    return Source(name, data.decode("utf-8", "surrogateescape"), path)


def read_source(path: Path) -> Source:
    with opened(path) as stream:
        return read_stream(stream, str(path), path)


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        message = f"the filter is larger than the limit of {MAX_FILE_BYTES >> 20} MiB"
        raise ParseError(message, implied(Source(name)))


def check_utf8(text: Span) -> None:
    if found := _NOT_TEXT.search(text.text):
        raise ParseError(NOT_UTF8, text.part(*found.span()), "save the file as UTF-8")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Give a stream whose content takes the file's place once the block ends without an error."""
    with replacing_all([path]) as streams:
        yield streams[path]


@contextmanager
def replacing_all(paths: Iterable[Path]) -> Iterator[dict[Path, IO[bytes]]]:
    """Give a stream for each file. The files are replaced together or not at all."""
    drafts: dict[Path, Path] = {}  # the file that each will replace
    try:
        with ExitStack() as stack:
            streams = {}
            for path in paths:
                raw = stack.enter_context(_output(path, drafts))
                streams[path] = stack.enter_context(_compressing(raw, path))
                streams[path].write(b"")  # or else zstd would write no frame for an empty file
            yield streams
        _rename_all(drafts)
    except OSError as error:
        error.filename = drafts.get(Path(error.filename or ""), error.filename)
        raise
    finally:
        for draft in drafts:
            with suppress(FileNotFoundError, NotADirectoryError):
                draft.unlink()


def _compressing(stream: IO[bytes], path: Path) -> Any:
    if (codec := _CODECS.get(path.suffix.lower())) is None:
        return nullcontext(stream)
    if codec == "gzip":  # it stores a name, which must not be the draft's
        return import_module(codec).GzipFile(path.name, "wb", fileobj=stream)
    return import_module(codec).open(stream, "wb")


@contextmanager
def _output(path: Path, drafts: dict[Path, Path]) -> Iterator[IO[bytes]]:
    """Open a draft beside the file, and record it in `drafts`. A pipe or device has no draft."""
    if (descriptor := descriptor_of(path)) is not None:
        # Opened anew, it would have a position of its own, and overwrite what others write there.
        with open(descriptor, "wb", closefd=False) as stream:
            yield stream
        return
    exists = path.exists()
    if exists and not path.is_file():
        with path.open("ab") as stream:
            yield stream
        return
    # A rename asks no permission of the file, and root passes `access` whatever the mode.
    if exists and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file is read-only, so nothing was written", path)
    draft = _beside(path)
    drafts[draft] = path
    with open(draft, "xb", opener=partial(os.open, mode=0o600 if exists else 0o666)) as stream:
        if exists:
            _copy_access(path, draft)
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def descriptor_of(path: Path) -> int | None:
    """Return the file descriptor that a path such as /dev/stdout or /dev/fd/3 names, if any."""
    if path.parent in (Path("/dev/fd"), Path("/proc/self/fd")) and path.name.isdecimal():
        return int(path.name)
    return {"/dev/stdout": 1, "/dev/stderr": 2}.get(str(path))


def _beside(path: Path) -> Path:
    """Make up a hidden name in the file's folder, short enough for any file system."""
    target = path.resolve()
    return target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")


def _copy_access(path: Path, draft: Path) -> None:
    """Give the draft the file's owner, group, mode and extended attributes, such as its ACL."""
    old = path.stat()
    if hasattr(os, "chown"):
        # Only a member may give a file to a group, and only root to another user.
        with suppress(PermissionError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
        if draft.stat().st_gid != old.st_gid and (old.st_mode >> 3 ^ old.st_mode) & 0o7:
            raise PermissionError(errno.EPERM, "its group cannot be kept", path)
    wanted, inherited = _attributes(path), _attributes(draft)
    for name in inherited.keys() - wanted.keys():
        os.removexattr(draft, name)
    for name, value in wanted.items() - inherited.items():
        os.setxattr(draft, name, value)
    draft.chmod(stat.S_IMODE(old.st_mode))


def _attributes(path: Path) -> dict[str, bytes]:
    """Read the extended attributes, except those that the kernel computes from the content."""
    try:
        names = os.listxattr(path) if hasattr(os, "listxattr") else []
    except OSError as error:
        if error.errno != errno.ENOTSUP:
            raise
        return {}
    return {name: os.getxattr(path, name) for name in {*names} - {"security.ima", "security.evm"}}


def _rename_all(drafts: dict[Path, Path]) -> None:
    """Put each draft in its file's place. If one fails, the earlier files are put back."""
    with ExitStack() as backups, ExitStack() as undo:
        for number, (draft, path) in enumerate(drafts.items(), 1):
            target = path.resolve()
            if not target.exists():
                undo.callback(target.unlink, missing_ok=True)
            elif number < len(drafts):
                backup = _beside(target)
                backups.callback(backup.unlink, missing_ok=True)
                try:
                    backup.hardlink_to(target)
                except OSError:  # the file system has no hard links
                    shutil.copy2(target, backup)
                undo.callback(backup.replace, target)
            draft.replace(target)
        undo.pop_all()
