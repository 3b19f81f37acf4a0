"""What Python users hand to an `Analysis`: a table in any form, a model, and rows."""

import os
import warnings
from collections.abc import Collection, Mapping
from functools import partial
from numbers import Integral
from typing import Any

import pandas as pd

from lazypath.core.base.inputs import as_frame
from lazypath.core.data.profile import cell_text
from lazypath.core.data.reading import ReadOptions, Table, read_instances
from lazypath.core.data.reading.changed_columns import CHANGED, LEAST_ROWS
from lazypath.core.data.reading.formats.frames import is_frame
from lazypath.core.data.reading.spellings import find
from lazypath.core.errors import InputError, TableWarning
from lazypath.core.explainer import NamedModel, load_model, read_for_model
from lazypath.core.inspection.typed import standard_text
from lazypath.core.samples import find_table, sample_named
from lazypath.core.workspace import Instance, Source


def open_table(data: Any, model: Any, given: dict[str, Any]) -> tuple[Source, Table]:
    """The source only names the table, for a report to cite. `given` holds reading options."""
    if isinstance(model, str | os.PathLike):
        model = load_model(os.fspath(model))
    elif model is not None:
        model = _named(model)
    if isinstance(data, Table):
        if model is None and data.options.replace(**given) == data.options:
            return Source(data.name, b""), data
        read, options = partial(find_table, data.raw.file), data.raw.given
        if data.model is not None:
            model = model or _named(data.model)
            options = options.replace(target=data.target, amount=False)
        if given.get("target", data.target) != data.target:
            options = options.predicting(given["target"])
        if model is not None:
            options = options.replace(predictions=None)
        given = options.given() | given
    else:
        read = partial(find_table, data)
    table = read(**given) if model is None else read_for_model(read, model.model, **given)
    for caution in (*(finding.message for finding in table.warnings), *table.leaks.values()):
        warnings.warn(caution, TableWarning, stacklevel=3)
    name, contents = (data, None) if sample_named(data) else (table.name, b"")
    return Source(name, contents, options=ReadOptions().replace(**given), model=model), table


def _named(model: Any) -> NamedModel:
    return NamedModel(getattr(model, "__name__", type(model).__name__), model)


def instance_of(row: Any, table: Table) -> Instance:
    """A position is a row of the table. Values are read as the table's were."""
    if isinstance(row, Integral):
        return Instance(position_in(table, row))
    if is_frame(row):
        if len(frame := as_frame(row)) != 1:
            raise InputError(f"One row can be explained at a time, but {len(frame):,} were given.")
        row = frame.astype(object).iloc[0]
    if not isinstance(row, Mapping | pd.Series):
        raise InputError(
            f"A row is a position, a dict, a Series or a frame of one row, and not a {type(row).__name__}."
        )
    # A row that was taken from the user's frame also has its ID and its outcome.
    unused = {*table.all_columns} - {*table.X}
    # Its names may still have the spaces that the reader took off.
    columns = list(table.all_columns)
    named = ((find(str(name), columns) or str(name), value) for name, value in row.items())
    values = {name: value for name, value in named if name not in unused}
    return Instance(values={name: _as_in_table(table, name, value) for name, value in values.items()})


def position_in(table: Table, position: Any) -> int:
    if not isinstance(position, Integral) or not 0 <= int(position) < len(table.frame):
        raise InputError(
            f"There is no row at position {position!r}: positions run from 0 to {len(table.frame) - 1:,}."
        )
    return int(position)


def _as_in_table(table: Table, name: str, value: Any) -> Any:
    if pd.isna(value):
        return None
    text = value if isinstance(value, str) else cell_text(value)
    standard = standard_text(table, name, text)
    return value if standard == text else standard


def new_rows(data: Any, table: Table, ignore: Collection[str] = ()) -> pd.DataFrame:
    """A file, a frame or a list of dicts, with a warning for each thing that the reader had to decide."""
    if sample := sample_named(data):
        data = sample.path
    rows = read_instances(pd.DataFrame(data) if isinstance(data, list) else data, table, ignore=ignore)
    if isinstance(data, list) and len(data) < LEAST_ROWS:
        del rows.attrs[CHANGED]  # a typed row may leave out what is not known
    for note in rows.attrs["notes"]:
        warnings.warn(note, TableWarning, stacklevel=3)
    return rows
