"""Two ways to name the row to explain: by its ID, in either file, and as another row with some values edited."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd

from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError

from .case import Instance, same_id
from .values import json_value


def row_with_id(table: Table, text: str, second: pd.DataFrame | None, second_first: bool) -> Instance:
    """The first row that has the ID, in the table or in the `second` file."""
    if second is None or table.id_column not in second:
        return Instance(table.rows_with_id(text)[0])
    tables = {False: table, True: replace(table, all_columns=second)}
    with suppress(InputError):
        return Instance(tables[second_first].rows_with_id(text)[0], second=second_first)
    return Instance(tables[not second_first].rows_with_id(text)[0], second=not second_first)


def edited_row(
    chosen: Instance, changes: Mapping[str, Any], table: Table, second: pd.DataFrame | None
) -> Instance:
    """A row of the table stays out of training, so that a suggested change gives the answer that was promised."""
    rows, row = second if chosen.second and second is not None else table.frame, chosen.row or 0
    if not 0 <= row < len(rows):
        raise InputError(f"There is no row {row + 1:,}: the rows run from 1 to {len(rows):,}.")
    own = {name: rows[name].iloc[row] for name in table.X}
    values = {name: json_value(value) for name, value in own.items() if pd.notna(value)}
    left_out = () if chosen.second else tuple(sorted({*same_id(table, row), *table.group_of(row)}))
    return Instance(values={**values, **changes}, leave_out=left_out)
