"""Reading and writing files: within limits, and without leaving half of one behind."""

import os
import re
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from importlib import import_module
from pathlib import Path
from typing import IO, Any

from wildfilter.base.errors import ParseError, WildfilterError
from wildfilter.base.ledger import descriptor_of, will_read, will_write
from wildfilter.base.limits import MAX_FILE_BYTES
from wildfilter.base.source import Source, Span, implied

COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_NOT_TEXT = re.compile(r"[\x00\ud800-\udfff]")
NOT_UTF8 = "this is not UTF-8 text: it may be UTF-16, a legacy encoding or a binary file"


def _coded(stream: IO[bytes], path: Path, mode: str) -> Any:
    """The stream, through the compression that the name tells. Few runs need these modules."""
    match path.suffix.lower():
        case ".gz":
            return import_module("gzip").GzipFile(path.name, mode, fileobj=stream)
        case ".bz2":
            return import_module("bz2").open(stream, mode)
        case ".xz" if mode == "rb" and stream.seekable():
            # lzma stops without a word at padding, or at a damaged later stream.
            return import_module("xz").open(stream, mode)
        case ".xz":
            return import_module("lzma").open(stream, mode)
        case ".zst":
            return import_module(_ZSTD).open(stream, mode)
    return nullcontext(stream)


def _is_damage(error: Exception) -> bool:
    """Whether a decompressor raised it. The system's own errors have a number."""
    if isinstance(error, OSError):
        return not error.errno
    package = type(error).__module__.partition(".")[0]
    is_zstd = type(error).__name__ == "ZstdError"  # its package depends on Python's version
    return isinstance(error, EOFError) or is_zstd or package in ("zlib", "_lzma", "xz")


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, decompressed if its name says so."""
    will_read(path)
    with path.open("rb") as raw:
        try:
            with _coded(raw, path, "rb") as stream:
                yield stream
        except Exception as error:
            if not _is_damage(error):
                raise
            raise WildfilterError(f"{path}: cannot be decompressed: {error}") from error


def files_in(folder: Path) -> list[Path]:
    """List the files at any depth, but not bookkeeping such as .part-0.crc and _SUCCESS."""
    files = []
    for path in sorted(folder.iterdir()):
        if not path.name.startswith((".", "_")):
            files += files_in(path) if path.is_dir() else [path]
    return files


def read_stream(stream: IO[bytes], name: str, path: Path | None = None) -> Source:
    """Bytes that are not UTF-8 are kept as surrogates: each reader knows what they mean to it."""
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
    """Give a stream for each file. No file is replaced until all are completely written."""
    drafts: dict[Path, Path] = {}
    try:
        with ExitStack() as stack:
            yield {path: stack.enter_context(_writing(path, drafts)) for path in paths}
        for draft, path in drafts.items():
            draft.replace(path.resolve())
    except OSError as error:
        error.filename = drafts.get(Path(error.filename or ""), error.filename)
        raise
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path, drafts: dict[Path, Path]) -> Iterator[IO[bytes]]:
    """Open a draft beside the file, and record it in `drafts`. A pipe or device has no draft."""
    will_write(path)
    if (descriptor := descriptor_of(path)) is not None:
        # Opened anew, it would have a position of its own, and overwrite what others write there.
        with open(descriptor, "wb", closefd=False) as stream:
            yield stream
    elif path.exists() and not path.is_file():
        with path.open("ab") as stream:
            yield stream
    else:
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.urandom(4).hex()}.tmp")
        drafts[draft] = path
        with draft.open("xb") as raw:
            if path.exists():
                _keep_access(draft, path.stat())
            with _coded(raw, path, "wb") as stream:
                yield stream
            raw.flush()
            os.fsync(raw.fileno())


def _keep_access(draft: Path, old: os.stat_result) -> None:
    """Only root may give a file to another user, and only a member may give it to a group."""
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(draft, -1, old.st_gid)
            os.chown(draft, old.st_uid, -1)
    draft.chmod(stat.S_IMODE(old.st_mode))
