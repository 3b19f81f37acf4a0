"""Parquet, whose columns come with their types."""

import json
import re

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.reading.cells import Cells, Column, quoted, quoted_list
from lazypath.core.data.reading.findings import Finding, lost_nanoseconds
from lazypath.core.data.reading.limits import MEGABYTE, check_bytes, check_shape, limit
from lazypath.core.data.reading.options import DATE, DURATION, NOMINAL, NUMERIC, TIME, ReadOptions
from lazypath.core.errors import InputError


def is_parquet(data: bytes) -> bool:
    return data.startswith(b"PAR1") and (data.endswith(b"PAR1") or b"\0" in data[:200])


def read_parquet(data: bytes, options: ReadOptions) -> Cells:
    try:
        return _read(data, options)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, TypeError, LookupError, AttributeError) as fault:
        raise InputError(f"The Parquet file is damaged or cut short: {fault}") from None


def _read(data: bytes, options: ReadOptions) -> Cells:
    from pyarrow import parquet

    file = parquet.ParquetFile(pa.BufferReader(data), coerce_int96_timestamp_unit="us")
    about, schema = file.metadata, file.schema_arrow
    groups = [about.row_group(group) for group in range(about.num_row_groups)]
    rows = max(about.num_rows, sum(group.num_rows for group in groups))
    check_shape(rows, len(schema), options)
    check_bytes(sum(group.total_byte_size for group in groups), options, unpacked=True)
    flat = [each for each in schema if not pa.types.is_nested(_stored(each.type))]
    check_bytes(rows * sum(each.length for each in file.schema), options, unpacked=True)
    # A repeated text is stored once. Read as a dictionary, it can be measured before it is spelled out.
    chunks = [group.column(place) for group in groups for place in range(group.num_columns)]
    delta = [each for each in chunks if any(name.startswith("DELTA") for name in each.encodings)]
    delta = [each for each in delta if each.physical_type == "BYTE_ARRAY"]
    texts = {each.name for each in flat} - {each.path_in_schema for each in delta}
    file = parquet.ParquetFile(pa.BufferReader(data), read_dictionary=texts, coerce_int96_timestamp_unit="us")
    # Where texts are stored by their differences, any of them may be as long as its whole column chunk.
    longest = sum(each.total_uncompressed_size for each in delta) // max(len(groups), 1)
    step = max(limit("max_megabytes", options) * MEGABYTE // longest, 64) if longest else max(rows, 1)
    batches, size = [], 0
    for group in range(len(groups)):
        for batch in file.iter_batches(step, [group], [each.name for each in flat]):
            size += sum(map(text_bytes, batch.columns))
            check_bytes(size, options, unpacked=True)
            batches.append(batch)
    table = pa.Table.from_batches(batches) if batches else pa.schema(flat).empty_table()
    del batches
    columns = [
        cells.cast(_stored(field.type))
        if cells.type != field.type and not pa.types.is_dictionary(field.type)
        else cells
        for field, cells in zip(flat, table.columns, strict=True)
    ]
    cells = typed_cells(_as_pandas_meant(columns, [each.name for each in flat], schema))
    zones = json.loads((schema.metadata or {}).get(b"PANDAS_ATTRS", "{}")).get("zones", {})
    for column in cells.columns:
        if column.kind == DATE and column.name in zones:
            column.zone = str(pd.DatetimeTZDtype(tz=zones[column.name]).tz)
        if column.zone:
            cells.findings.append(
                Finding(f"The times in {quoted(column.name)} are shown in the zone {column.zone}.")
            )
    if nested := [name for name in schema.names if name not in table.column_names]:
        cells.findings.append(Finding(f"Left out {quoted_list(nested)}: lists and records cannot be tested."))
    return cells


def _stored(held: pa.DataType) -> pa.DataType:
    return getattr(held, "storage_type", held)


def text_bytes(cells: pa.Array) -> int:
    """The room that a column's texts take once each row has its own copy."""
    values = getattr(cells, "dictionary", cells)
    if values.type not in (pa.string(), pa.large_string(), pa.binary(), pa.large_binary()):
        return 0
    lengths = pc.binary_length(values)
    return pc.sum(lengths if values is cells else lengths.take(cells.indices)).as_py() or 0


def _as_pandas_meant(columns: list[pa.ChunkedArray], names: list[str], schema: pa.Schema) -> pa.Table:
    """pandas stores its index after the columns, and a period as its number since 1970."""
    about = schema.pandas_metadata or {}
    types = {each["field_name"]: str(each["numpy_type"]) for each in about.get("columns", ())}
    index = about.get("index_columns", ())
    kept = []
    for name, cells in zip(names, columns, strict=True):
        if types.get(name, "").startswith("period["):
            numbers = cells.cast(pa.int64()).fill_null(pd.NaT.value).to_numpy()
            periods = pd.PeriodIndex.from_ordinals(numbers, freq=pd.PeriodDtype(types[name]).freq)
            cells = pa.chunked_array([pa.array(periods.to_timestamp())])
        if not re.fullmatch(r"__index_level_\d+__", name):  # an index without a name was no column
            kept.append((name, cells))
    kept.sort(key=lambda pair: pair[0] not in index)
    return pa.table([cells for _, cells in kept], [name for name, _ in kept])


def typed_cells(table: pa.Table) -> Cells:
    """The columns of a file that stores their types."""
    table.validate(full=True)  # a damaged file may hold text that is not UTF-8
    read = [
        (name, _column(name, cells)) for name, cells in zip(table.column_names, table.columns, strict=True)
    ]
    for (name, column), held in zip(read, table.schema.types, strict=True):
        if column:
            column.header, column.float32 = name, pa.types.is_float32(held)
            column.is_text = getattr(held, "value_type", held) in (pa.string(), pa.large_string())
    raw = [name for name, column in read if column is None]
    left_out = Finding(f"Left out {quoted_list(raw)}: raw bytes cannot be tested.")
    cut = [
        lost_nanoseconds(quoted(name))
        for (name, _), cells in zip(read, table.columns, strict=True)
        if _has_nanoseconds(cells)
    ]
    return Cells([column for _, column in read if column], [left_out, *cut] if raw else cut)


def _has_nanoseconds(cells: pa.ChunkedArray) -> bool:
    return (
        getattr(cells.type, "unit", "") == "ns"
        and (cells.cast(pa.int64()).drop_null().to_numpy() % 1000).any()
    )


def _column(name: str, cells: pa.ChunkedArray) -> Column | None:
    held, types = cells.type, pa.types
    name = name.strip()
    if types.is_dictionary(held):
        values = pc.unique(pa.chunked_array([part.dictionary for part in cells.chunks], held.value_type))
        declared = tuple(values.cast(pa.large_string()).drop_null().to_pylist())
        return Column(name, cells.cast(pa.large_string()), NOMINAL, declared, verbatim=True)
    if types.is_timestamp(held) or types.is_date(held):
        # As the clocks of the stored zone showed it.
        zone = getattr(held, "tz", None) or ""
        local = pc.local_timestamp(cells) if zone else cells
        return Column(name, local.cast(pa.timestamp("us"), safe=False), DATE, zone=zone)
    if types.is_float32(held) or types.is_decimal(held):
        # By way of text, 0.1 stays 0.1 and does not become 0.10000000149.
        return Column(name, cells.cast(pa.string()), NUMERIC, point=True)
    if types.is_floating(held) or types.is_integer(held):
        return Column(
            name, cells.cast(pa.float64()) if types.is_floating(held) else cells, NUMERIC, point=True
        )
    if types.is_duration(held):
        return Column(name, cells.cast(pa.duration("us"), safe=False), DURATION)
    if types.is_time(held):
        return Column(name, cells.cast(pa.time64("us"), safe=False), TIME)
    if types.is_boolean(held):
        return Column(name, cells, NOMINAL)
    try:
        return Column(name, cells.cast(pa.large_string()), NOMINAL)
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return None
