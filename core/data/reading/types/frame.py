"""A file's columns as one typed DataFrame."""

from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.reading.cells import Cells, Column
from lazypath.core.data.reading.findings import Finding, change_with
from lazypath.core.data.reading.options import DATE, DURATION, NOMINAL, NUMERIC, TIME, ReadOptions

from . import dates, numbers
from .column_text import ColumnText, Notation, Style
from .columns import read_column
from .stored_cells import describe_column, with_header

_SAMPLE = 200
_OWN_KINDS = (
    (pa.types.is_timestamp, DATE),
    (pa.types.is_time, TIME),
    (pa.types.is_duration, DURATION),
    (pa.types.is_boolean, NOMINAL),
)
_DTYPE_KINDS = {"M": DATE, "m": DURATION, **dict.fromkeys("iuf", NUMERIC)}


def guess_style(cells: Cells, options: ReadOptions) -> Style:
    """The decimal mark and the order of day and month, which one column may settle for all."""
    samples = [_top(column.cells) for column in cells.columns if not column.point and column.kind != NOMINAL]
    separator = cells.settled.get("separator")
    mark, sure = (options.decimal, True) if options.decimal else numbers.guess_mark(samples, separator)
    if mark == "," and not options.decimal:
        cells.findings.append(Finding("The decimal mark is a comma.", change_with("decimal"), "setting"))
    day_first = options.day_first
    for sample in samples:
        if day_first is None and sample and dates.looks_like_date(sample[0]):
            read = dates.read_dates(pa.array(sample, pa.string()), None)
            day_first = None if read.either_way else read.day_first
    if day_first is None and (mark == "," or separator == ";"):
        day_first = True  # as the countries of the decimal comma write
    return Style(options, mark, sure, day_first, cells.findings)


def _top(cells: pa.ChunkedArray) -> list[str]:
    if cells.type == pa.float64():
        return cells[:50].drop_null().cast(pa.string()).to_pylist()
    if not _is_text(cells.type):
        return []
    return [text.strip() for text in pc.unique(cells[: 5 * _SAMPLE]).drop_null()[:_SAMPLE].to_pylist()]


def typed_frame(cells: Cells, types: Mapping[str, str], style: Style) -> pd.DataFrame:
    def read(column: Column) -> tuple[pd.Series, list[Finding]]:
        own = replace(style, findings=[])  # so that the findings keep the columns' order
        series, text = _typed(column, types.get(column.name), own)
        stored = describe_column(column, text, series, kind_of(series))
        style.notations[column.name].stored = with_header(stored, column, headers)
        column.cells = None  # the text and the typed table are never both held in full
        return series, own.findings

    typed, headers = {}, Counter(column.header for column in cells.columns)
    # Arrow lets go of the interpreter while it works, so long columns gain from threads.
    with ThreadPoolExecutor(min(pa.cpu_count(), 4) if len(cells.columns[0].cells) > 20_000 else 1) as pool:
        for column, (series, findings) in zip(cells.columns, pool.map(read, cells.columns), strict=True):
            typed[column.name] = series
            style.findings += findings
    frame = pd.DataFrame(typed, copy=False)
    if zones := {name: each.zone for name in frame if (each := style.notations[name]).zone}:
        frame.attrs["zones"] = zones
    return frame


def typed_column(column: Column, wanted: str | None, style: Style) -> pd.Series:
    return _typed(column, wanted, style)[0]


def _typed(column: Column, wanted: str | None, style: Style) -> tuple[pd.Series, ColumnText | None]:
    """The values, and the text that they were read from unless the cells had their type already."""
    held: pa.ChunkedArray = column.cells
    style.notations[column.name] = Notation(zone=column.zone)
    if not _is_text(held.type):
        own = next((kind for test, kind in _OWN_KINDS if test(held.type)), NUMERIC)
        if (wanted or column.kind) in (None, own) and not (own == NUMERIC and style.options.gap_markers):
            if own == NOMINAL:
                return held.to_pandas().astype("boolean" if held.null_count else bool), None
            if own != NUMERIC:
                return held.to_pandas(types_mapper=pd.ArrowDtype if own == TIME else None), None
            if not pa.types.is_floating(held.type) or not pc.any(pc.is_inf(held)).as_py():
                return numbers.as_series(held), None
        if own == DURATION:
            held = pa.chunked_array([pa.array(held.to_pandas().astype("str"), pa.string())])
        elif own in (DATE, TIME):
            held = pc.replace_substring_regex(held.cast(pa.string()), r"( 00:00:00)?\.0+$", "")
    text = held.cast(pa.string() if held.nbytes < 2**30 else pa.large_string())
    source = ColumnText(column, text.combine_chunks(), wanted, style)
    return read_column(source), source


def _is_text(held: pa.DataType) -> bool:
    return pa.types.is_string(held) or pa.types.is_large_string(held)


def kind_of(column: pd.Series) -> str:
    """A typed column's type, by the names that the option `types` takes."""
    if isinstance(column.dtype, pd.ArrowDtype) and pa.types.is_time(column.dtype.pyarrow_dtype):
        return TIME
    return _DTYPE_KINDS.get(column.dtype.kind, NOMINAL)
