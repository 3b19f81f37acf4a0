"""Ways to name the row to explain: by its position, by its ID in either file, and as an edit of another row."""

import io
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd
from pyarrow import parquet

from lazypath.core.data.reading import Table, kind_of
from lazypath.core.database.rows import Lookup
from lazypath.core.errors import InputError, no_such_row

from .case import Case, Instance, same_id
from .values import json_value


def row_at(table: Table, position: int) -> Instance:
    """The position is that in the whole table, of which `table` may be a sample."""
    return Instance(position) if table.population is None else _looked_up(table, Lookup(position=position))


def _looked_up(table: Table, lookup: Lookup) -> Instance:
    return Instance(leave_out=tuple(lookup.in_sample(table)), lookup=lookup)


def row_with_id(table: Table, text: str, second: pd.DataFrame | None, second_first: bool) -> Instance:
    """The first row that has the ID, in the table or in the `second` file."""

    def found(in_second: bool) -> Instance:
        if in_second:
            return Instance(replace(table, all_columns=second).rows_with_id(text)[0], second=True)
        return (
            Instance(table.rows_with_id(text)[0])
            if table.population is None
            else _looked_up(table, Lookup(text))
        )

    if second is None or table.id_column not in second:
        return found(False)
    with suppress(InputError):
        return found(second_first)
    return found(not second_first)


def edited_row(
    chosen: Instance, changes: Mapping[str, Any], table: Table, second: pd.DataFrame | None
) -> Instance:
    """A row of the table stays out of training, so that a suggested change gives the answer that was promised."""
    rows, row = second if chosen.second and second is not None else table.frame, chosen.row or 0
    if chosen.lookup:
        rows = chosen.lookup.row(table)
    if not 0 <= row < len(rows):
        raise no_such_row(row + 1, len(rows))
    own = {name: rows[name].iloc[row] for name in table.X}
    values = {name: json_value(value) for name, value in own.items() if pd.notna(value)}
    if chosen.lookup:
        return replace(chosen, values={**values, **changes})
    left_out = () if chosen.second else tuple(sorted({*same_id(table, row), *table.group_of(row)}))
    return Instance(values={**values, **changes}, leave_out=left_out)


def in_whole_table(instance: Instance, table: Table) -> Instance:
    """A row of a sample as a script or a command must name it: by its ID, its position, or else its values."""
    if table.population is None or instance.row is None or instance.second:
        return instance
    key = table.population.id_of(table.population.cells.slice(instance.row, 1))
    if not instance.leave_out and key is not None and len(table.population.with_id(key)) == 1:
        return _looked_up(table, Lookup(str(key)))
    if not instance.leave_out and (position := table.position_of(instance.row)) is not None:
        return row_at(table, position)
    typed = edited_row(instance, {}, table, None)
    return replace(typed, leave_out=tuple(sorted({*typed.leave_out, *instance.leave_out})))


def without_database(case: Case) -> Case:
    """A case that can be stored: with the rows that were read as a file, and a looked-up row as its values."""
    if case.source.database is None:
        return case
    table, file = case.source.read(), io.BytesIO()
    parquet.write_table(table.raw.file.frame, file)
    instance = case.instance
    if instance.lookup:
        instance = replace(edited_row(instance, instance.values, table, None), lookup=None)
    # A Parquet file's text stays text, where a database's is read as numbers or dates.
    text = [name for name, stored in table.stored_columns.items() if stored.form]
    types = {name: kind_of(table.all_columns[name]) for name in text} | dict(case.source.options.types)
    options = case.source.options.replace(types=types, count_column=table.options.count_column)
    name = table.name if table.population is None else f"{table.name} (sample of {len(table.frame):,} rows)"
    return replace(
        case,
        source=replace(case.source, name=name, data=file.getvalue(), options=options, database=None),
        instance=instance,
    )
