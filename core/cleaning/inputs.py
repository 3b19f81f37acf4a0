"""From the user's tables to typed cells, and back."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.base.inputs import as_frame, as_labels
from lazypath.core.data.arrays import Floats
from lazypath.core.data.dataset import Dataset, learn_dataset
from lazypath.core.data.groups import row_groups
from lazypath.core.data.reading import Table, read_instances, read_table
from lazypath.core.data.times import clock_column
from lazypath.core.errors import InputError, Option

from .dependencies import Stated, read_dependencies
from .errors import Errors, differs, repaired_by


def read_errors(
    table: Any, rate: float | None, copy: Any, dependencies: Iterable[Stated], notes: list[str]
) -> tuple[pd.DataFrame, Errors]:
    """Every column of the table, and its errors. What the user should know is added to `notes`."""
    columns, data = _table(table)
    stated = read_dependencies(dependencies, list(columns), data.names, data.target)
    if rate is not None and (isinstance(rate, bool) or not isinstance(rate, Real) or not 0 <= rate <= 1):
        raise InputError("Set ", Option("error_rate"), f" to a rate from 0 to 1, such as 0.2, not {rate!r}.")
    if copy is not None and (rate is not None or stated):
        raise InputError(
            "A clean copy shows every error, so give neither ",
            Option("error_rate"),
            " nor dependencies with it.",
        )
    if copy is None and rate is None and not stated:
        raise InputError(
            "Say where the errors are: inject them with ",
            Option("error_rate"),
            ", give ",
            Option("clean_copy"),
            ", or state dependencies.",
        )
    times = table.times.iloc[data.positions] if isinstance(table, Table) and table.times is not None else None
    if copy is not None:
        return columns, replace(_from_clean_copy(copy, table, data, columns, notes), times=times)
    others = {name for each in stated for name in each.keys}.difference(data.names)
    codes = {name: pd.factorize(columns[name])[0] for name in others}
    keys = {name: np.where(each < 0, np.nan, each) for name, each in codes.items()}
    without_class = 0
    if stated and len(data) < len(columns):
        rows = data.instances(columns[list(data.names)])
        without_class = _errors_without_class(data, rows.cells, repaired_by(stated, rows, keys))
    own_keys = {name: each[data.positions] for name, each in keys.items()}
    return columns, Errors(data, rate, None, stated, own_keys, without_class, times=times)


def _errors_without_class(data: Dataset, cells: Floats, right: Floats) -> int:
    return int(np.delete(differs(cells, right), data.positions, axis=1).sum())


def _table(table: Any) -> tuple[pd.DataFrame, Dataset]:
    if isinstance(table, Table):
        table.require_classes("Cleaning")
        return table.all_columns, learn_dataset(table.X, table.y)[0].grouped(table.groups)
    if not isinstance(table, tuple) or len(table) != 2:
        raise InputError(f"Give a table from read_table or an (X, y) pair, not a {type(table).__name__}.")
    X, y = as_frame(table[0]).rename(columns=str), as_labels(table[1])
    data = learn_dataset(X, y)[0].grouped(row_groups(X, y))
    return X if data.target in X else X.assign(**{data.target: y.array}), data


def _from_clean_copy(copy: Any, table: Any, data: Dataset, columns: pd.DataFrame, notes: list[str]) -> Errors:
    """The attributes gain the values that only the copy has."""
    frame, rows, others = _read_copy(copy, table), len(columns), 0
    if len(frame) != rows:
        raise InputError(
            f"The clean copy has {len(frame):,} rows and the table {rows:,}. They must be the same rows."
        )
    if isinstance(table, Table) and table.ids is not None and table.id_column in frame:
        frame = _in_order_of(table.ids, frame, notes)
    for name, cells in zip(data.names, data.cells, strict=True):
        if name not in frame or (frame[name].isna().all() and not np.isnan(cells).all()):
            raise InputError(f"The clean copy has no values in a column named '{name}'.")
    try:
        right = data.instances(frame[list(data.names)])
    except InputError as fault:
        raise InputError("In the clean copy, ", fault) from None
    if data.target in frame:
        theirs = frame[data.target].iloc[data.positions].astype(str).to_numpy()
        if others := int((theirs != np.array(data.class_names)[data.y]).sum()):
            notes.append(
                f"The clean copy gives {others:,} row(s) another class. Classes are left as they are."
            )
    data = replace(data, attributes=right.attributes)
    without_class = _errors_without_class(data, data.instances(columns[list(data.names)]).cells, right.cells)
    return Errors(data, None, right.cells[:, data.positions], (), {}, without_class, others)


def _read_copy(copy: Any, table: Any) -> pd.DataFrame:
    if isinstance(copy, pd.DataFrame | Table):
        return (copy.all_columns if isinstance(copy, Table) else copy).rename(columns=str)
    try:
        return read_instances(copy, table) if isinstance(table, Table) else read_table(copy).all_columns
    except InputError as fault:
        raise InputError("The clean copy could not be read. ", fault) from None


def _in_order_of(ids: pd.Series, frame: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    ours, theirs = pd.Index(ids.astype(str)), pd.Index(frame[ids.name].astype(str))
    if ours.equals(theirs):
        return frame
    if ours.is_unique and theirs.is_unique and (places := theirs.get_indexer(ours)).min() >= 0:
        notes.append(f"The clean copy's rows are in another order, and were matched by '{ids.name}'.")
        return frame.iloc[places]
    notes.append(f"The two copies differ in '{ids.name}', so their rows were matched by position.")
    return frame


def with_cells(columns: pd.DataFrame, given: Dataset, cells: Floats) -> pd.DataFrame:
    """A copy of the user's table with these cells. All others stay exactly as they were."""
    frame = columns.copy()
    for attribute, old, new in zip(given.attributes, given.cells, cells, strict=True):
        if (changed := differs(old, new)).any():
            column, values = frame[attribute.name], [attribute.value(cell) for cell in new[changed]]
            if attribute.kind == "date":
                moments, zone = pd.to_datetime(values, format="ISO8601"), getattr(column.dtype, "tz", None)
                values = list(moments.tz_localize(zone, np.ones(len(values), bool), "shift_forward"))
            elif attribute.clock:
                values = list(clock_column(new[changed], attribute.clock))
            edited = column.astype(object)
            edited.iloc[given.positions[changed]] = values
            frame[attribute.name] = _typed_like(column, edited)
    return frame


def _typed_like(column: pd.Series, edited: pd.Series) -> pd.Series:
    """In the column's own type, where that holds every value."""
    with suppress(TypeError, ValueError):
        typed = edited.astype("category" if column.dtype == "category" else column.dtype)
        if typed.dropna().tolist() == edited.dropna().tolist():
            return typed
    return edited.infer_objects()
