"""Tells a file's format, by its name or else its content, and finds the filters in a folder."""

import re
from collections.abc import Iterator
from pathlib import Path

from wildfilter.base.errors import WildfilterError
from wildfilter.base.limits import MAX_FILE_BYTES
from wildfilter.base.option_names import for_reader
from wildfilter.base.source import printable
from wildfilter.formats.format import FOLDER, Format
from wildfilter.formats.guessing import (
    is_block_list,
    likely_format,
    other_format,
    unmistakable_format,
)
from wildfilter.formats.registry import FORMATS, format_of

_INSTALLED = ("node_modules", "site-packages")
_OPENING = 200_000
_MARKS = [name for each in FORMATS.values() for name in each.folder_marks]
_PARTS = [pattern for each in FORMATS.values() for pattern in each.folder_parts]


def told_format(path: Path) -> Format | None:
    """Return the format that the file's name tells, or else its unmistakable content."""
    return format_of(path) or unmistakable_format(opening_of(path))


def required_format(path: Path) -> Format:
    """Like `told_format`, but raise an error that gives the way on if nothing tells."""
    if path.is_dir():
        _refuse_other_folder(path)
    if found := told_format(path):
        return found
    path.stat()  # a missing file is the likelier mistake
    raise unknown_format(str(path), opening_of(path))


def check_named(name: str, text: str, named: Format) -> None:
    """Refuse to read a text in the named format if it is unmistakably in another."""
    if other := other_format(text, named):
        usage = for_reader(f"--from {other.name}", f'format="{other.name}"')
        raise WildfilterError(printable(f"{name} is {other.name}, not {named.name}: give {usage}"))


def unknown_format(name: str, text: str) -> WildfilterError:
    """Make the error for a text whose format is doubtful."""
    guess, option = likely_format(text), for_reader("--from", "format=")
    if is_block_list(text):
        term = f"site:@{name}" if re.fullmatch(r"[\w./-]+", name) else "site:@FILE"
        usage = for_reader(f"-e 'not {term}'", f'parse("not {term}")')
        advice = f"it looks like a list of sites: to block them, use {usage}"
    elif guess is None:
        advice = f"give one with {option} (`wildfilter formats` lists them)"
    elif FOLDER in FORMATS[guess].file_names:
        advice = f"it looks like part of {FORMATS[guess].summary}, so name the folder"
    else:
        usage = for_reader(f"--from {guess}", f'format="{guess}"')
        advice = f"it looks like {guess}: if so, give {usage}"
    return WildfilterError(printable(f"{name}: the name does not tell the format; {advice}"))


def opening_of(path: Path) -> str:
    """Read enough of a file to tell its format. A pipe gives nothing, as it reads only once."""
    if not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as stream:
        text = stream.read(_OPENING)
        if text.lstrip().startswith("{"):  # JSON can be parsed only as a whole
            text += stream.read(MAX_FILE_BYTES)
    return "" if "\0" in text else text


def filters_below(folder: Path) -> list[Path]:
    """List the conf folders, and the files that tell their format. A conf folder gives only itself.

    A folder that holds a conf folder's rule files and no other filter is a conf folder too.
    """
    found = list(_filters_in(folder))
    if found and all(each.parent == folder and any(map(each.match, _PARTS)) for each in found):
        return [folder]
    return found


def _refuse_other_folder(folder: Path) -> None:
    """Name the filters in a folder that is no conf folder, such as a Heritrix job's."""
    if any(any(folder.glob(level + name)) for level in ("", "*/") for name in (*_MARKS, *_PARTS)):
        return  # the reader of conf folders knows the way on
    for pattern in ("*", "*/*"):
        files = sorted(each for each in folder.glob(pattern) if each.is_file())
        if found := [str(each) for each in files if is_filter(each)]:
            advice = f"name a filter in it, such as {' or '.join(found[:3])}"
            raise WildfilterError(printable(f"{folder} is no conf folder: {advice}"))


def _filters_in(folder: Path) -> Iterator[Path]:
    if any((folder / name).exists() for name in _MARKS):
        yield folder
        return
    for path in sorted(folder.iterdir()):
        if path.is_file() and is_filter(path):
            yield path
        elif path.is_dir() and not (
            path.is_symlink() or path.name.startswith(".") or path.name in _INSTALLED
        ):
            yield from _filters_in(path)


def is_filter(file: Path) -> bool:
    """Check whether the file seems to hold a filter, unlike most scripts, Python and TOML."""
    format = told_format(file)
    if format is None or not format.read:
        return False
    return not format.shares_names or bool(re.search(format.signs.telltale, opening_of(file), re.M))
