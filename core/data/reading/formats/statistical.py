"""Stata's files, read by pandas, and those of SPSS and SAS, read by ReadStat."""

import io
import pickle
import re
import subprocess
import sys
import warnings
from typing import Any

import pandas as pd
import pyarrow as pa

from lazypath.core.data.reading.cells import Cells
from lazypath.core.data.reading.limits import MEGABYTE, check_bytes, check_shape, limit, most_rows
from lazypath.core.data.reading.options import ReadOptions
from lazypath.core.errors import InputError

from .parquet import typed_cells

_LONG_TEXT = re.compile(rb"\0[^\0]{200,}+")
# How a file starts, its program, and the function that reads it.
_FORMATS = (
    (rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\x00", "Stata", "read_dta"),
    (rb"\$FL[23]@\(#\)", "SPSS", "read_sav"),
    (rb"\x00{12}\xc2\xea\x81\x60", "SAS", "read_sas7bdat"),
    (rb"HEADER RECORD\*{7}LIB", "SAS", "read_xport"),
)


def read_statistical(data: bytes, options: ReadOptions) -> Cells | None:
    """None if the file is of none of these programs."""
    found = next((each for each in _FORMATS if re.match(each[0], data[:40])), None)
    if found is None:
        return None
    _, program, function = found
    try:
        with warnings.catch_warnings(action="ignore"):
            frame = _stata(data, options) if program == "Stata" else _apart(data, function, options)
            return typed_cells(pa.Table.from_pandas(frame, preserve_index=False))
    except InputError:
        raise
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
    frame = pd.concat(parts, ignore_index=True)
    try:
        labelled = pd.read_stata(io.BytesIO(data))
    except ValueError:  # two codes have the same label
        return frame
    for name, column in labelled.select_dtypes("category").items():
        if column.cat.categories.inferred_type == "string":
            frame[name] = column
    return frame


def _apart(data: bytes, function: str, options: ReadOptions) -> pd.DataFrame:
    """ReadStat crashes on some damaged files, so it runs in a process whose end does not stop a server."""
    command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"]
    done = subprocess.run(command, input=pickle.dumps((data, function, options)), capture_output=True)
    if done.returncode:
        raise ValueError("it is damaged")
    if isinstance(result := pickle.loads(done.stdout), Exception):
        raise result
    return result


def _serve() -> None:
    try:
        result = _readstat(*pickle.load(sys.stdin.buffer))
    except Exception as fault:
        result = fault if isinstance(fault, InputError) else ValueError(str(fault))
    pickle.dump(result, sys.stdout.buffer)


def _readstat(data: bytes, function: str, options: ReadOptions) -> pd.DataFrame:
    import pyreadstat

    def read(**settings: Any) -> tuple[pd.DataFrame, Any]:
        return getattr(pyreadstat, function)(io.BytesIO(data), encoding=options.encoding, **settings)

    about = read(metadataonly=True)[1]
    width = sum(about.variable_storage_width.values())

    def check(rows: int) -> None:
        check_shape(rows, about.number_columns, options)
        check_bytes(rows * width, options, unpacked=True)

    check(about.number_rows or 0)
    # Not every file counts its rows, so one more than fit is read.
    most = min(most_rows(about.number_columns, options), limit("max_megabytes", options) * MEGABYTE // width)
    frame = read(row_limit=0 if about.number_rows else most + 1)[0]
    check(len(frame))
    for name, labels in about.variable_value_labels.items():
        # Where only some codes have a label, as the two ends of a scale do, the numbers say more.
        if frame[name].dropna().isin(labels).all():
            frame[name] = pd.Categorical(frame[name].map(labels), list(dict.fromkeys(labels.values())))
    return frame
