"""The columns that a partitioned data set keeps in the names of folders, such as year=2020."""

import os
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from wildfilter.base.errors import WildfilterError
from wildfilter.base.source import printable
from wildfilter.engine.matching.arrow.arrays import pa

_NULL = "__HIVE_DEFAULT_PARTITION__"
_TABLE_LOGS = {"_delta_log": "Delta Lake", ".hoodie": "Hudi", "metadata/*.metadata.json": "Iceberg"}


def partitions_of(arguments: Sequence[str], names: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Give each file its partition's values, as Arrow scalars by column.

    Only the folders below the one that all the arguments share count.
    """
    paths = [Path(os.path.abspath(name)) for name in arguments or names]
    for folder in filter(Path.is_dir, paths):
        _refuse_versioned_table(folder)
    root = os.path.commonpath([path if path.is_dir() else path.parent for path in paths])
    texts = {name: _named_values(Path(os.path.abspath(name)).relative_to(root)) for name in names}
    keys = {key for values in texts.values() for key in values}
    types = {key: _type_of({values.get(key) for values in texts.values()}) for key in keys}
    return {
        name: {key: pa.scalar(text, pa.string()).cast(types[key]) for key, text in values.items()}
        for name, values in texts.items()
    }


def _refuse_versioned_table(folder: Path) -> None:
    for pattern, program in _TABLE_LOGS.items():
        if any(folder.glob(pattern)):
            message = f"{folder} is a table of {program}, whose files may hold deleted rows"
            raise WildfilterError(printable(f"{message}: export it as plain Parquet first"))


def _named_values(path: Path) -> dict[str, str | None]:
    pairs = (part.split("=", 1) for part in path.parent.parts if "=" in part)
    return {unquote(key): None if text == _NULL else unquote(text) for key, text in pairs}


def _type_of(values: set[str | None]) -> Any:
    """Choose the first type in which every value is spelt as in its folder's name."""
    texts = [text for text in values if text is not None]
    for kind, parse in ((pa.int32(), int), (pa.int64(), int), (pa.date32(), date.fromisoformat)):
        with suppress(ValueError):
            pa.array(texts, pa.string()).cast(kind)  # it fails if a number is too large
            if texts and all(str(parse(text)) == text for text in texts):
                return kind
    return pa.string()
