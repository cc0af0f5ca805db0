"""Finds the filters below a folder."""

import re
from collections.abc import Iterator
from pathlib import Path

from wildfilter.formats.registry import FORMATS, format_of

_INSTALLED = ("node_modules", "site-packages")


def filters_below(folder: Path) -> list[Path]:
    """List the files and conf folders whose names tell a format. A conf folder gives only itself.

    A folder that holds a conf folder's rule files and no other filter is a conf folder too.
    """
    found = list(_filters_in(folder))
    parts = [pattern for each in FORMATS.values() for pattern in each.folder_parts]
    if found and all(each.parent == folder and any(map(each.match, parts)) for each in found):
        return [folder]
    return found


def _filters_in(folder: Path) -> Iterator[Path]:
    if any((folder / name).exists() for each in FORMATS.values() for name in each.folder_marks):
        yield folder
        return
    for path in sorted(folder.iterdir()):
        if path.is_file() and _is_filter(path):
            yield path
        elif path.is_dir() and not (
            path.is_symlink() or path.name.startswith(".") or path.name in _INSTALLED
        ):
            yield from _filters_in(path)


def _is_filter(file: Path) -> bool:
    format = format_of(file)
    if format is None or not format.read:
        return False
    if not format.shares_names:
        return True
    text = file.read_text("utf-8-sig", errors="replace")
    return bool(re.search(format.telltale, text, re.MULTILINE))
