"""A small table's cells, changed by hand."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from lazypath.core.errors import InputError

from .names import with_columns
from .profile import cell_text
from .reading import Table, kind_of
from .reading.options import DATE, DURATION, NOMINAL, TIME
from .reading.spellings import find
from .reading.types.missing import ALWAYS
from .reading.types.numbers import EXACT
from .times import clock_column, column_seconds

MOST_ROWS, MOST_COLUMNS = 1_000, 100


def is_editable(cells: pd.DataFrame) -> bool:
    return len(cells) <= MOST_ROWS and cells.shape[1] <= MOST_COLUMNS


def widened(cells: pd.DataFrame) -> pd.DataFrame:
    """The cells in types that take any new value: text for categories, and fractions among whole numbers."""
    return pd.DataFrame({name: _widened(column) for name, column in cells.items()})


def _widened(column: pd.Series) -> pd.Series:
    if kind_of(column) == DATE:
        return column
    if kind_of(column) in (TIME, DURATION):
        return column.astype(object).map(cell_text, na_action="ignore").astype("string")
    # A browser holds numbers as floats, so long whole numbers travel as text.
    long = column.dtype.kind in "iu" and (column.astype(float).abs() >= EXACT).any()
    return column.astype("string" if long or kind_of(column) == NOMINAL else float)


def with_edits(
    cells: pd.DataFrame,
    changed: Mapping[int, Mapping[str, Any]],
    added: Sequence[Mapping[str, Any]] = (),
    deleted: Collection[int] = (),
) -> pd.DataFrame:
    """Rows are given by their positions in `cells`. Every column keeps its kind."""
    edits = {**changed, **dict(enumerate(added, len(cells)))}
    kept = [row for row in range(len(cells) + len(added)) if row not in deleted]
    columns = {}
    for name, column in cells.items():
        values = [*column.astype(object), *[None] * len(added)]
        for row, edit in edits.items():
            if name in edit:
                values[row] = _typed_in(edit[str(name)], column)
        columns[name] = _like(column, [None if pd.isna(values[row]) else values[row] for row in kept])
    edited = pd.DataFrame(columns)
    edited.attrs = cells.attrs
    return edited


def _typed_in(cell: Any, column: pd.Series) -> Any:
    """Text is taken as a file's would be: trimmed, ? as missing, and in the column's own spelling."""
    if not isinstance(cell, str):
        return cell
    text = cell.strip()
    return find(text, column.dropna().astype(str).unique().tolist()) or (None if text in ALWAYS else text)


def _like(column: pd.Series, values: list[Any]) -> pd.Series:
    kind, given = kind_of(column), pd.Series(values, dtype=object)
    if kind == NOMINAL:
        return given.astype("str").astype("category")  # which Parquet keeps verbatim
    if kind == DATE:
        read = pd.to_datetime(given, errors="coerce", format="ISO8601", utc=True).dt.tz_localize(None)
    elif kind in (TIME, DURATION):
        read = clock_column(column_seconds(given, kind), kind)
    else:
        read = pd.to_numeric(given.astype("string"), errors="coerce", dtype_backend="numpy_nullable")
    if (misfits := given[read.isna() & given.notna()]).size:
        wanted = {DATE: "a date", TIME: "a time of day", DURATION: "a duration"}.get(kind, "a number")
        raise InputError(f"'{column.name}' needs {wanted}, not '{misfits.iloc[0]}'.")
    # pandas' own parser rounds the last digit, which would change cells that nobody touched.
    return given.astype(float) if read.dtype.kind == "f" else read


def with_classes(table: Table) -> pd.DataFrame:
    """All the columns, with the classes as the user merged and dropped them.

    Numbers that were cut into classes stay, and the classes follow in a column of their own.
    """
    options, columns = table.options, table.all_columns
    if options.cut_target is not None:
        return with_columns(columns, table.y.to_frame(f"{table.target} class"))
    if options.merge_classes or options.drop_classes:
        columns = columns.copy(deep=False)
        columns[table.target] = table.y.array
    return columns
