"""A pandas or Polars frame, read as a file with the same cells would be."""

from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lazypath.core.data.reading.cells import Cells, Column
from lazypath.core.data.reading.limits import check_shape
from lazypath.core.data.reading.options import ReadOptions

from .parquet import typed_cells


def is_frame(source: Any) -> bool:
    return isinstance(source, pd.DataFrame) or (hasattr(source, "to_pandas") and hasattr(source, "columns"))


def as_arrow(frame: Any, options: ReadOptions) -> pa.Table:
    """An index that has a name is a column, as it is in a Parquet file."""
    frame = frame if isinstance(frame, pd.DataFrame) else frame.to_pandas()
    check_shape(len(frame), len(frame.columns), options)
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named)
    return pa.table([_cells(column) for _, column in frame.items()], list(map(str, frame.columns)))


def _cells(column: pd.Series) -> pa.Array:
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if pd.api.types.infer_dtype(column) in ("mixed", "mixed-integer", "interval", "complex", "empty"):
        column = column.astype("str")
    elif isinstance(column.dtype, pd.CategoricalDtype) and column.cat.categories.dtype.kind == "O":
        column = column.cat.rename_categories(str)
    return pa.array(column, from_pandas=True)


def read_frame(table: pa.Table) -> Cells:
    cells = typed_cells(table)
    cells.columns = [replace(each, kind=None) if _is_untyped(each) else each for each in cells.columns]
    return cells


def _is_untyped(column: Column) -> bool:
    """pandas leaves dates, 70% and numbers beside a ? as text. Plain numbers are text only if that was asked for."""
    if column.values or column.cells.type != pa.large_string():
        return False
    return not pc.all(pc.match_substring_regex(column.cells, r"^[-+]?[\d.]+$")).as_py()
