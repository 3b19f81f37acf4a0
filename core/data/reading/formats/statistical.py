"""Stata's files, read by pandas, and those of SPSS and SAS, read by ReadStat."""

import calendar
import io
import re
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from lazypath.core.data.reading.cells import Cells, quoted
from lazypath.core.data.reading.limits import (
    MEGABYTE,
    check_bytes,
    check_shape,
    how_to_raise,
    limit,
    most_rows,
)
from lazypath.core.data.reading.options import DURATION, TIME, ReadOptions
from lazypath.core.data.times import DAY, clock_column
from lazypath.core.errors import InputError

from .isolation import isolated
from .parquet import text_bytes, typed_cells

_LONG_TEXT = re.compile(rb"\0[^\0]{200,}+")
# How a file starts, its program, and the function that reads it.
_FORMATS = (
    (rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\x00", "Stata", "read_dta"),
    (rb"\$FL[23]@\(#\)", "SPSS", "read_sav"),
    (rb"\x00{12}\xc2\xea\x81\x60", "SAS", "read_sas7bdat"),
    (rb"HEADER RECORD\*{7}LIB", "SAS", "read_xport"),
)
# A date or a time is stored as a number, and only its display format says so. pyreadstat's own conversion wraps
# a duration at 24 hours, and leaves months and quarters as numbers.
_TIME_FORMATS = {
    "SPSS": {
        "day": r"[AEJS]?DATE|MOYR|QYR|WKYR",
        "moment": r"DATETIME|YMDHMS",
        TIME: r"TIME",
        DURATION: r"[DM]TIME",
    },
    "SAS": {
        "day": r"(MMDDYY|DDMMYY|YYMMDD|YYMM|MMYY|YYQR?)[BCDNPS]?|DATE|(WEEK|WORD)DAT[EX]|JULIAN|MONYY|YYMON"
        r"|(IS|[BE])8601DA",
        "moment": r"DATETIME|DATEAMPM|MDYAMPM|DTDATE|(IS|[BE])8601D[NT]",
        TIME: r"TIME|HHMM|TOD|TIMEAMPM|(IS|[BE])8601TM",
        DURATION: r"MMSS|HOUR",
    },
}
_ORIGINS = {"SPSS": np.datetime64("1582-10-14", "s"), "SAS": np.datetime64("1960-01-01", "s")}
_LONGEST = 10_000 * 365 * DAY
# SPSS shows these numbers by name. Its week starts on Sunday.
_SPSS_NAMES = {
    "MONTH": {month: calendar.month_name[month] for month in range(1, 13)},
    "WKDAY": {day: calendar.day_name[(day - 2) % 7] for day in range(1, 8)},
}


def read_statistical(data: bytes, options: ReadOptions) -> Cells | None:
    """None if the file is of none of these programs."""
    found = next((each for each in _FORMATS if re.match(each[0], data[:40])), None)
    if found is None:
        return None
    _, program, function = found
    try:
        with warnings.catch_warnings(action="ignore"):
            frame = (
                _stata(data, options) if program == "Stata" else _readstat(data, program, function, options)
            )
            table = pa.Table.from_pandas(frame, preserve_index=False)
            # A label is stored once, however many rows show it.
            size = sum(text_bytes(chunk) for column in table.columns for chunk in column.chunks)
            check_bytes(size, options, unpacked=True)
            return typed_cells(table)
    except InputError:
        raise
    except MemoryError:
        raise InputError(
            f"The {program} file needs more memory than the limit allows. ",
            how_to_raise("max_megabytes", options),
        ) from None
    except Exception as fault:  # these libraries raise errors of many types for a damaged file
        raise InputError(f"The {program} file cannot be read ({fault}). Save it again, or as CSV.") from None


def _stata(data: bytes, options: ReadOptions) -> pd.DataFrame:
    # A long text is stored once, however many rows show it, so the rows are measured as they come.
    parts, size = [], 0
    longest = max((len(text[0]) for text in _LONG_TEXT.finditer(data)), default=1) if b"GSO" in data else 1
    step = min(limit("max_megabytes", options) * MEGABYTE // (10 * longest) + 1, 100_000)
    with pd.read_stata(io.BytesIO(data), convert_categoricals=False, chunksize=step) as reader:
        for part in reader:
            parts.append(part)
            size += part.memory_usage(deep=True).sum()
            check_bytes(size, options, unpacked=True)
            check_shape(len(parts) * step - step + len(part), part.shape[1], options)
        # pandas refuses a label that two codes share, and has no public list of the labels that each column uses.
        # It skips the long texts if it is asked for the labels before the rows.
        labels, label_names = reader.value_labels(), reader._lbllist
    frame = pd.concat(parts, ignore_index=True)
    for name, label_name in zip(list(frame), label_names, strict=True):
        frame[name] = _labelled(frame[name], labels.get(label_name, {}))
    return frame


def _readstat(data: bytes, program: str, function: str, options: ReadOptions) -> pd.DataFrame:
    most_bytes = limit("max_megabytes", options) * MEGABYTE
    settings = {"encoding": options.encoding, "disable_datetime_conversion": True}
    # The cells are measured first, but are held several times over on their way into a frame.
    with isolated(data, 4 * most_bytes) as call:
        about = call("readstat", function, settings | {"metadataonly": True})[1]
        width = sum(about.variable_storage_width.values())

        def check(rows: int) -> None:
            check_shape(rows, about.number_columns, options)
            check_bytes(rows * width, options, unpacked=True)

        check(about.number_rows or 0)
        # Not every file counts its rows, so one more than fit is read.
        most = min(most_rows(about.number_columns, options), most_bytes // width)
        frame = call("readstat", function, settings | {"row_limit": 0 if about.number_rows else most + 1})[0]
        check(len(frame))
    for name in list(frame):
        shown_as = re.sub(r"\d*\.?\d*$", "", about.original_variable_types.get(name) or "").upper()
        names = _SPSS_NAMES.get(shown_as, {}) if program == "SPSS" else {}
        column = _timed(frame[name], program, shown_as)
        frame[name] = _labelled(column, about.variable_value_labels.get(name, names))
    return frame


def _timed(column: pd.Series, program: str, shown_as: str) -> pd.Series:
    """The column as dates, times of day or durations, if its format is one of theirs."""
    formats = _TIME_FORMATS[program]
    kind = next((kind for kind in formats if re.fullmatch(formats[kind], shown_as)), None)
    if kind is None:
        return column
    seconds = column.to_numpy(float, na_value=np.nan)
    if kind == "day":
        seconds = np.floor(seconds if program == "SAS" else seconds / DAY) * DAY
    if (np.abs(seconds) > _LONGEST).any():
        raise ValueError(f"{quoted(column.name)} holds a number that is too large for a date or a time")
    if kind in (TIME, DURATION):
        # The same format serves for the clock and for the stopwatch.
        return clock_column(seconds, DURATION if ((seconds < 0) | (seconds >= DAY)).any() else kind)
    # So many seconds leave a float no room for the last digit of the microseconds.
    since_1970 = np.round(seconds + _ORIGINS[program].astype(int), 5)
    return clock_column(since_1970, DURATION) + np.datetime64(0, "us")


def _labelled(column: pd.Series, labels: Mapping[Any, str]) -> pd.Series:
    """Where only some codes have a label, as the two ends of a scale do, the numbers say more."""
    if not labels or not (codes := column.dropna().drop_duplicates()).isin(list(labels)).all():
        return column
    shown = {code: labels[code] for code in sorted(codes)}
    places = {label: place for place, label in enumerate(dict.fromkeys(shown.values()))}
    numbered = column.map({code: places[label] for code, label in shown.items()})
    return pd.Series(
        pd.Categorical.from_codes(numbered.fillna(-1).astype(int), pd.Index(places, dtype="str"))
    )
