"""What Python users hand to an `Analysis`: a table in any form, a model, and rows."""

import os
import warnings
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import partial
from numbers import Integral
from typing import Any

import pandas as pd

from lazypath.core.base.inputs import as_frame
from lazypath.core.data.profile import cell_text
from lazypath.core.data.reading import ReadOptions, Table, read_instances
from lazypath.core.data.reading.changed_columns import CHANGED, LEAST_ROWS
from lazypath.core.data.reading.formats.frames import is_frame
from lazypath.core.data.reading.formats.source import arrow_file
from lazypath.core.data.reading.spellings import find
from lazypath.core.database import Database, is_database, open_database
from lazypath.core.errors import InputError, TableWarning
from lazypath.core.explainer import NamedModel, load_model, read_for_model
from lazypath.core.inspection.typed import standard_text
from lazypath.core.predictors import MethodPredictor, Predictor
from lazypath.core.samples import find_table, sample_named
from lazypath.core.workspace import Instance, Source
from lazypath.core.workspace.rows import row_at


def open_table(
    data: Any, model: Any, given: dict[str, Any], where: Mapping[str, Any]
) -> tuple[Source, Table]:
    """The source only names the table, for a report to cite. `given` holds reading options, and `where` the
    arguments of `open_database`.
    """
    if any(where.values()) or is_database(data):
        data = open_database(data, **where, reading=ReadOptions().replace(**given))
    if isinstance(model, str | os.PathLike):
        model = load_model(os.fspath(model))
    elif model is not None:
        model = _named(model)
    if isinstance(data, Table):
        if model is None and data.options.replace(**given) == data.options:
            return Source(data.name, b""), data
        read, options = partial(find_table, data.raw.file), data.raw.given
        if data.database:
            read = partial(data.database.read, keep_rare=model is None and data.model is None)
        if data.model is not None:
            model = model or _named(data.model)
            options = options.replace(target=data.target, amount=False)
        if given.get("target", data.target) != data.target:
            options = options.predicting(given["target"])
        if model is not None:
            options = options.replace(predictions=None)
        given = options.given() | given
    elif isinstance(data, Database):
        read = partial(data.read, keep_rare=model is None)
    else:
        read = partial(find_table, data)
    table = read(**given) if model is None else read_for_model(read, model.model, **given)
    for caution in (*(finding.message for finding in table.warnings), *table.leaks.values()):
        warnings.warn(caution, TableWarning, stacklevel=3)
    name, contents = (data, None) if sample_named(data) else (table.name, b"")
    return Source(name, contents, options=ReadOptions().replace(**given), model=model), table


def drawn_at_random(predictor: Predictor) -> Predictor:
    """For work that states a sample's own rates. It warns of the sample, and drops the extra rows of a rare class."""
    table = predictor.table
    if table.population is None:
        return predictor
    if table.population.rare_classes:
        table = table.database.read(keep_rare=False, **table.raw.given.given())
        predictor = MethodPredictor(table, predictor.refittable().setup)
    warnings.warn(f"This rests on {table.population.about}.", TableWarning, stacklevel=3)
    return predictor


def _named(model: Any) -> NamedModel:
    return NamedModel(getattr(model, "__name__", type(model).__name__), model)


def instance_of(row: Any, table: Table) -> Instance:
    """A position is a row of the table. Values are read as the table's were."""
    if isinstance(row, Integral):
        return own_row(table, row)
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
    """Among the rows that were read."""
    return _position(position, len(table.frame))


def own_row(table: Table, position: Any, leave_out: Iterable[int] = ()) -> Instance:
    """The position is that in the whole table, of which `table` may be a sample."""
    instance = row_at(table, _position(position, table.size))
    return replace(instance, leave_out=(*instance.leave_out, *leave_out))


def _position(position: Any, rows: int) -> int:
    if not isinstance(position, Integral) or not 0 <= int(position) < rows:
        raise InputError(f"There is no row at position {position!r}: positions run from 0 to {rows - 1:,}.")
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
    elif is_database(data):
        database = open_database(data)
        data = arrow_file(database.fetch(database.rows), database.name)
    rows = read_instances(pd.DataFrame(data) if isinstance(data, list) else data, table, ignore=ignore)
    if isinstance(data, list) and len(data) < LEAST_ROWS:
        del rows.attrs[CHANGED]  # a typed row may leave out what is not known
    for note in rows.attrs["notes"]:
        warnings.warn(note, TableWarning, stacklevel=3)
    return rows
