"""Writes Parquet in which other programs find the types and values that the input had.

PyArrow converts each type as it reads and again as it writes. So a trial file with no rows is
written first, and a column whose Parquet type it does not keep is refused.
"""

import json
import re
from dataclasses import dataclass
from typing import IO, Any

from wildfilter.base.errors import WildfilterError
from wildfilter.base.extras import from_extra
from wildfilter.base.source import excerpt, printable
from wildfilter.engine.matching.arrow.arrays import Flags, booleans, np, pa

with from_extra("columns", "pyarrow"):
    import pyarrow.parquet as pq

MAX_BYTES = 2**24  # in a batch that is read, and in a row group that is written
_ARROW_SCHEMA = b"ARROW:schema"
_SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"
_SPARK_CALENDARS = {b"org.apache.spark.legacyDateTime", b"org.apache.spark.legacyINT96"}
_SPARK_TYPES = {"int32": "integer", "int64": "long", "date32[day]": "date", "string": "string"}
_CODECS = {"SNAPPY", "GZIP", "BROTLI", "LZ4", "ZSTD"}
_VARIANT = re.compile(r"group field_id=\S+ (.*) \(Variant\b")


@dataclass(frozen=True, slots=True)
class Encoding:
    """How a file's rows are written: an Arrow schema with the footer's metadata, and options."""

    schema: Any
    options: dict[str, Any]
    meaning: object  # what two files must have in common to share an output


def encoding_of(file: Any, added: list[Any], source: str) -> Encoding:
    """Work out how to write the file's rows, with the `added` fields after its own."""
    footer = file.metadata.metadata or {}
    metadata = {key: value for key, value in footer.items() if key != _ARROW_SCHEMA}
    metadata |= _updated_metadata(file, added)
    schema = pa.schema([*file.schema_arrow, *added], metadata)
    types = [_parquet_type(column) for column in file.schema]
    has_int96 = {"Type": "INT96"} in types
    is_mixed = has_int96 and any(each["Type"] == "Timestamp" for each in types)
    options = {
        "data_page_version": "1.0",  # the one that every reader knows
        "store_schema": _ARROW_SCHEMA in footer,
        "store_decimal_as_integer": any(
            column.logical_type.type == "DECIMAL" and column.physical_type.startswith("INT")
            for column in file.schema
        ),
        "use_deprecated_int96_timestamps": has_int96 and not is_mixed,
        "write_time_adjusted_to_utc": any(
            each["Type"] == "Time" and each["isAdjustedToUTC"] for each in types
        ),
    }
    calendars = _SPARK_CALENDARS & footer.keys()
    if is_mixed and _SPARK_SCHEMA in footer and not calendars:
        # PyArrow writes INT96 for all timestamps or none. Spark goes by its own schema, and
        # other programs read INT96 as this type.
        local = {"Type": "Timestamp", "isAdjustedToUTC": False, "timeUnit": "microseconds"}
        types = [local if each == {"Type": "INT96"} else each for each in types]
    _check_types(file, types, schema, options, source)
    zone = calendars and footer.get(b"org.apache.spark.timeZone")
    fields = [(field, field.metadata or None) for field in schema]
    meaning = (fields, types, calendars, zone, metadata.get(b"geo"))
    return Encoding(schema, options, meaning)


def _updated_metadata(file: Any, added: list[Any]) -> dict[bytes, bytes]:
    """Rewrite those of other programs' notes in the footer that would be false of the output."""
    spark, pandas, geo = (_note(file, key) for key in (_SPARK_SCHEMA, b"pandas", b"geo"))
    notes = {}
    if added and "fields" in spark:
        for field in added:
            kind = _SPARK_TYPES[str(field.type)]
            spark["fields"].append(
                {"name": field.name, "type": kind, "nullable": True, "metadata": {}}
            )
        notes[_SPARK_SCHEMA] = spark
    if index := named_range(file):
        name = index[0]
        column = {"name": name, "field_name": name, "pandas_type": "int64", "numpy_type": "int64"}
        pandas["columns"].append(column | {"metadata": None})
        notes[b"pandas"] = pandas | {"index_columns": [name]}
    for geometry in geo.get("columns", {}).values():  # these two describe one file's rows
        geometry.pop("bbox", None)
        geometry["geometry_types"] = []
        notes[b"geo"] = geo
    return {key: json.dumps(note).encode() for key, note in notes.items()}


def named_range(file: Any) -> tuple[str, range] | None:
    """Find a named pandas index of evenly spaced numbers, which pandas stores in no column."""
    match _note(file, b"pandas"):
        case {"index_columns": [{"kind": "range", "name": str(name)} as index]}:
            numbers = range(index["start"], index["stop"], index["step"])
            if len(numbers) == file.metadata.num_rows and name not in file.schema_arrow.names:
                return name, numbers
    return None


def _note(file: Any, key: bytes) -> Any:
    return json.loads((file.metadata.metadata or {}).get(key, "{}"))


def _parquet_type(column: Any) -> dict[str, Any]:
    """Describe a column's type, leaving out what does not change its meaning."""
    logical = json.loads(column.logical_type.to_json())
    is_plain_integer = logical.get("isSigned") and logical["bitWidth"] >= 32
    if logical["Type"] == "None" or is_plain_integer:
        return {"Type": column.physical_type}
    return {key: value for key, value in logical.items() if "converted_type" not in key}


def _check_types(
    file: Any, types: list[dict[str, Any]], schema: Any, options: dict[str, Any], source: str
) -> None:
    trial = pa.BufferOutputStream()
    pq.ParquetWriter(trial, schema, **options).close()
    written = pq.ParquetFile(trial.getvalue()).schema
    lost = [
        (column.path, kind["Type"])
        for column, kind, new in zip(file.schema, types, written, strict=False)
        if kind != _parquet_type(new)
    ]
    kept = _VARIANT.findall(str(written))  # a variant is a group, and so is not among the columns
    lost += [(name, "Variant") for name in _VARIANT.findall(str(file.schema)) if name not in kept]
    if lost:
        name, kind = lost[0]
        message = f"{source}: the column '{excerpt(name)}' would lose its type, {kind}"
        raise WildfilterError(printable(f"{message}: cast or drop it, or give --sign for the URLs"))


def int96_unit(stream: IO[bytes], source: str) -> str:
    """Choose a unit that holds the file's INT96 timestamps. Nanoseconds reach only 1678 to 2261."""
    coarse, fine = (pq.ParquetFile(stream, coerce_int96_timestamp_unit=u) for u in ("us", "ns"))
    needs_fine = needs_coarse = False
    for path in [column.path for column in coarse.schema if column.physical_type == "INT96"]:
        for group in range(coarse.num_row_groups):
            micros, nanos = (_ticks(file.read_row_group(group, [path])) for file in (coarse, fine))
            needs_fine |= bool((micros * 1000 != nanos).any())  # both sides overflow alike
            needs_coarse |= bool((np.abs(micros) >= 2**63 // 1000).any())
    if needs_fine and needs_coarse:
        message = f"{source}: its INT96 timestamps have both nanoseconds and years beyond 1678-2261"
        raise WildfilterError(printable(f"{message}, which cannot be kept together"))
    return "ns" if needs_fine else "us"


def _ticks(table: Any) -> Any:
    """Give the timestamps of a table's only column as numbers, however deeply they are nested."""
    values = table.column(0).combine_chunks()
    while not pa.types.is_timestamp(values.type):
        values = values.field(0) if pa.types.is_struct(values.type) else values.values
    return values.drop_null().cast(pa.int64()).to_numpy()


class RowWriter:
    """Writes chosen rows. It gathers them, so that a strict filter leaves no tiny row groups."""

    def __init__(self, stream: IO[bytes], encoding: Encoding) -> None:
        self._stream, self._encoding = stream, encoding
        self._writer: Any = None
        self._codec = "SNAPPY"
        self._pending: list[Any] = []

    def compress_like(self, file: Any) -> None:
        """Take on the file's compression, unless rows have been written already."""
        if file.num_row_groups:
            codec = file.metadata.row_group(0).column(0).compression
            self._codec = codec if codec in _CODECS else "NONE"

    def write(self, records: Any, wanted: Flags) -> None:
        if wanted.any():
            self._pending.append(_chosen(records, wanted))
        if sum(each.get_total_buffer_size() for each in self._pending) >= MAX_BYTES:
            self._flush()

    def close(self) -> None:
        self._flush()
        self._writer.close()

    def _flush(self) -> None:
        schema, options = self._encoding.schema, self._encoding.options
        if self._writer is None:
            self._writer = pq.ParquetWriter(
                self._stream, schema, compression=self._codec, **options
            )
            self._writer.add_key_value_metadata(schema.metadata or {})
        pending, self._pending = self._pending, []
        if pending:
            self._writer.write_table(pa.Table.from_batches(pending, schema))


def _chosen(records: Any, wanted: Flags) -> Any:
    try:
        return records.filter(booleans(wanted))
    except pa.ArrowNotImplementedError:  # Arrow cannot filter some types, such as string views
        edges = np.flatnonzero(np.diff(wanted, prepend=False, append=False)).reshape(-1, 2)
        return pa.concat_batches([records[start:stop] for start, stop in edges.tolist()])
