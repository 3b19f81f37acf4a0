"""The rows that an `Analysis` is asked about: one of its own, one of typed values, or a second file."""

import warnings
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import Any

import pandas as pd

from lazypath.core.base.inputs import as_frame, checked_position
from lazypath.core.data.profile import cell_text
from lazypath.core.data.reading import Table, read_instances
from lazypath.core.data.reading.changed_columns import CHANGED, LEAST_ROWS
from lazypath.core.data.reading.formats.frames import is_frame
from lazypath.core.data.reading.formats.source import arrow_file
from lazypath.core.data.reading.instances import read_raw_columns
from lazypath.core.data.reading.raw import RawColumns
from lazypath.core.data.reading.spellings import find
from lazypath.core.database import is_database, open_database
from lazypath.core.errors import InputError, TableWarning, unknown
from lazypath.core.inspection.typed import standard_text
from lazypath.core.samples import sample_named
from lazypath.core.workspace import Instance, LetterWording
from lazypath.core.workspace.rows import row_at


def instance_of(row: Any, table: Table) -> Instance:
    """A position is a row of the table. Values are read as the table's were."""
    if isinstance(row, Integral):
        return own_row(table, row)
    # A row that was taken from the user's frame also has its ID and its outcome.
    unused = {*table.all_columns} - {*table.X}
    # Its names may still have the spaces that the reader took off.
    columns = list(table.all_columns)
    named = ((find(name, columns) or name, value) for name, value in given_cells(row).items())
    values = {name: value for name, value in named if name not in unused}
    return Instance(values={name: _as_in_table(table, name, value) for name, value in values.items()})


def given_cells(row: Any) -> dict[str, Any]:
    """Those of a dict, a Series or a frame of one row."""
    if is_frame(row):
        if len(frame := as_frame(row)) != 1:
            raise InputError(f"One row can be explained at a time, but {len(frame):,} were given.")
        row = frame.astype(object).iloc[0]
    if not isinstance(row, Mapping | pd.Series):
        raise InputError(
            f"A row is a position, a dict, a Series or a frame of one row, and not a {type(row).__name__}."
        )
    return {str(name): value for name, value in row.items()}


def own_row(table: Table, position: Any, leave_out: Iterable[int] = ()) -> Instance:
    """The position is that in the whole table, of which `table` may be a sample."""
    instance = row_at(table, checked_position(position, table.size))
    return replace(instance, leave_out=(*instance.leave_out, *leave_out))


def _as_in_table(table: Table, name: str, value: Any) -> Any:
    if pd.isna(value):
        return None
    text = value if isinstance(value, str) else cell_text(value)
    standard = standard_text(table, name, text)
    return value if standard == text else standard


@dataclass(frozen=True, eq=False)
class NewRows:
    """A second file, which is read as the `table` was. The attributes in `ignore` count as missing."""

    data: Any
    table: Table
    ignore: Collection[str] = ()
    name: str | None = None
    sheet: str | None = None

    @cached_property
    def frame(self) -> pd.DataFrame:
        return read_instances(self.data, self.table, name=self.name, sheet=self.sheet, ignore=self.ignore)

    @property
    def notes(self) -> list[str]:
        """What the reader had to decide."""
        return self.frame.attrs["notes"]

    @cached_property
    def raw(self) -> RawColumns:
        return read_raw_columns(self.data, self.table, name=self.name, sheet=self.sheet)

    def with_addressees(self, wording: LetterWording) -> pd.DataFrame:
        """The `frame`, with the column of names that the table has no use for."""
        if not wording.addressee or wording.addressee in self.frame:
            return self.frame
        own = self.raw.verbatim.rename(columns=str)
        names = own[addressee_column(wording, list(own))]
        return self.frame.assign(**{wording.addressee: names.to_numpy()})


def new_rows(data: Any, table: Table, ignore: Collection[str] = ()) -> NewRows:
    """A file, a frame or a list of dicts, with a warning for each of the reader's notes."""
    if isinstance(data, NewRows):
        return data
    if sample := sample_named(data):
        data = sample.path
    elif is_database(data):
        database = open_database(data)
        data = arrow_file(database.fetch(database.rows), database.name)
    rows = NewRows(pd.DataFrame(data) if isinstance(data, list) else data, table, ignore)
    if isinstance(data, list) and len(data) < LEAST_ROWS:
        del rows.frame.attrs[CHANGED]  # a typed row may leave out what is not known
    for note in rows.notes:
        warnings.warn(note, TableWarning, stacklevel=3)
    return rows


def addressee_column(wording: LetterWording, columns: list[str]) -> str:
    if (name := find(wording.addressee, columns)) is None:
        raise InputError(
            "Check the addressee in the wording. ", unknown("column", wording.addressee, columns)
        )
    return name
