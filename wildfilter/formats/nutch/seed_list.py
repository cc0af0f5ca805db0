"""Seed lists, read as the injector reads them."""

import re
from collections.abc import Iterator
from pathlib import Path

from wildfilter.base.errors import ParseError
from wildfilter.base.source import Source, encoded, excerpt, implied
from wildfilter.formats.common.java_text import BLANKS
from wildfilter.formats.seeds import Seed, SeedRules

_FLOAT = re.compile(
    r"[\x00- ]*[+-]?(NaN|Infinity|((\d+\.?\d*|\.\d+)(?i:e[+-]?\d+)?"
    r"|(?i:0x([\da-f]+\.?[\da-f]*|\.[\da-f]+)p[+-]?\d+))[fFdD]?)[\x00- ]*",
    re.ASCII,
)
_INTERVALS = ("nutch.fetchInterval", "nutch.fetchInterval.fixed")


def injected_files(path: Path) -> list[Path]:
    """List the files that the injector reads for this path. It does not enter subfolders."""
    if not path.is_dir():
        return [path]
    files = sorted(each for each in path.iterdir() if not each.is_dir() and not _is_checksum(each))
    if hidden := next((each for each in files if each.name[0] in "._"), None):
        message = "Nutch's injector fails on a file whose name starts with . or _"
        raise ParseError(message, implied(Source(str(hidden))), "move it out of the folder")
    return files


def _is_checksum(file: Path) -> bool:
    """Return whether it is a .NAME.crc, which Hadoop hides when it lists a folder."""
    return file.name.startswith(".") and file.name.endswith(".crc")


def read_seed(text: str, source: str, line: int) -> Seed | None:
    """Read one line of a seed list. A comment or a blank line gives None."""
    url, _, metadata = (part.strip(BLANKS) for part in text.partition("\t"))
    if (url or metadata)[:1] in ("", "#"):
        return None
    return Seed(encoded(url).decode("utf-8", "replace"), metadata, source, line)


def remarks_on(seed: Seed) -> Iterator[str]:
    """Yield a warning for each part that the injector reads otherwise than it was meant."""
    if "\ufffd" in seed.url:
        yield "the URL is not UTF-8 text, and Nutch reads it garbled"
    if " " in seed.url:
        yield "what follows the space is part of the URL: only a tab sets off metadata"
    for field in filter(None, seed.fields):
        key, is_pair, value = field.partition("=")
        if not is_pair:
            yield f"'{excerpt(field)}' is ignored: metadata is key=value"
        elif key != key.strip():
            yield f"the spaces are part of the key '{excerpt(key)}': only a tab sets it off"
        elif not _is_valid(key, value):
            yield f"{key} is ignored: '{excerpt(value)}' is not a valid number"
        elif value != value.strip() or re.search(r" [\w.]+=", value):
            yield f"the spaces are part of the value '{excerpt(value)}': only a tab ends it"


def _is_valid(key: str, value: str) -> bool:
    if key in _INTERVALS:
        return bool(re.fullmatch(r"[+-]?\d{1,99}", value)) and -(2**31) <= int(value) < 2**31
    return key != "nutch.score" or bool(_FLOAT.fullmatch(value))


def merged_metadata(old: Seed, new: Seed) -> str:
    """Merge in the new values. Each replaces its key's last occurrence, which Nutch uses."""
    fields = old.fields
    pairs = (field.partition("=") for field in new.fields)
    values = {key: value for key, is_pair, value in pairs if is_pair and _is_valid(key, value)}
    for key, value in values.items():
        if places := [at for at, field in enumerate(fields) if field.startswith(f"{key}=")]:
            fields[places[-1]] = f"{key}={value}"
        else:
            fields.append(f"{key}={value}")
    return "\t".join(fields)


RULES = SeedRules(injected_files, read_seed, remarks_on, merged_metadata)
