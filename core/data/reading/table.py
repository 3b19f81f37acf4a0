"""A file once it has been read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Flags, Ints
from lazypath.core.data.stored import StoredColumn, stored_columns_of
from lazypath.core.errors import InputError, Option

from .cells import counted
from .findings import Finding
from .options import ReadOptions
from .raw import RawColumns
from .roles.amounts import duration_unit
from .types.column_text import Notation


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Table:
    """A file that has been read: its typed columns, their roles, and all that was guessed.

    `read_table` makes one.

    Attributes
    ----------
    frame : DataFrame
        Every row, with the attributes and the class. `X` and `y` give the two apart.
    target : str
        The name of the column to predict.
    all_columns : DataFrame
        The columns as they were read, before any was set aside or cut into classes.
    raw : RawColumns
        The same rows without our corrections. ``raw.frame`` has them as pandas reads the file.
    options : ReadOptions
        The options that were used, including the guessed ones.
    fingerprint : str
        A digest of the file and the options.
    name : str
        The name of the file.
    findings : tuple of Finding
        What was guessed or corrected, with those first that could change the answer.
    doubt : str
        The reason to doubt the guess of the target, or "" if there is none.
    id_column : str or None
        The column that identifies the rows.
    predictions : str or None
        The column that holds a model's predictions. It is also the `target` if no outcome was recorded.
    model : object or None
        The user's model, if the table was read for one.
    set_aside : dict
        Each column that is not used, with the reason.
    leaks : dict
        Each column that nearly gives the class away, with a warning.
    sheets : tuple of str
        The sheets of a workbook.
    groups : ndarray of int, or None
        A number for each row, equal for rows that must leave training together: they share an ID, or they
        are exact copies beyond what chance would give. None if all rows are independent.
    notations : mapping
        How each column was written, such as its currency or time zone. `read_instances` goes by it.
    database : object or None
        The database that the rows came from, if they came from one.
    population : object or None
        The whole table in that database, if these rows are only a sample of it.

    Examples
    --------
    >>> from lazypath import read_table
    >>> table = read_table("size,colour,label\\n1,red,a\\n2,blue,b\\n", name="parts")
    >>> table
    <Table 'parts': 2 rows, 2 attributes, class 'label'>
    >>> table.notes
    ["Took 'label' as the column to predict. Change that with the option target."]
    """

    frame: pd.DataFrame
    target: str
    all_columns: pd.DataFrame
    raw: RawColumns
    options: ReadOptions
    fingerprint: str
    name: str = "table"
    findings: tuple[Finding, ...] = ()
    doubt: str = ""
    id_column: str | None = None
    predictions: str | None = None
    model: Any = None
    set_aside: dict[str, str] = field(default_factory=dict)
    leaks: dict[str, str] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    groups: Ints | None = None
    notations: Mapping[str, Notation] = field(default_factory=dict)
    database: Any = None
    population: Any = None

    @property
    def size(self) -> int:
        """The number of rows. For a sample, it is that of the whole table."""
        return len(self.frame) if self.population is None else self.population.size

    @property
    def at_random(self) -> Flags:
        """A flag for each row. It is False for the extra rows that a database's sample has of a rare class."""
        return np.ones(len(self.frame), dtype=bool) if self.population is None else ~self.population.added

    @property
    def notes(self) -> list[str]:
        """The findings as sentences."""
        return [finding.message for finding in self.findings]

    @property
    def warnings(self) -> list[Finding]:
        """The findings that could change the answer."""
        return [finding for finding in self.findings if finding.level == "warning"]

    @property
    def X(self) -> pd.DataFrame:
        """The attributes."""
        return self.frame.drop(columns=self.target)

    @property
    def y(self) -> pd.Series:
        """The class of each row, or its amount."""
        return self.frame[self.target]

    @property
    def stored_columns(self) -> Mapping[str, StoredColumn]:
        """How each corrected column stands in the user's own table. SQL is written from these."""
        return stored_columns_of(self.all_columns)

    @property
    def amount(self) -> bool:
        """Whether the target is an amount, and so has no classes."""
        return self.options.amount

    @property
    def unit(self) -> str:
        """The currency, percent sign or other unit that the target was written with."""
        notation = self.notations.get(self.target)
        return duration_unit(self.all_columns[self.target]) or (notation.sign if notation else "")

    def require_classes(self, work: str) -> None:
        """Refuse work that needs classes, if the target is an amount.

        Parameters
        ----------
        work : str
            What needs them, as the subject of a sentence.

        Raises
        ------
        InputError
            If the target is an amount.
        """
        if self.amount:
            evidence = f"{work} needs classes, and '{self.target}' is an amount."
            raise InputError(evidence, " Cut it into classes with ", Option("cut_target"), ".")

    @property
    def explains_model(self) -> bool:
        """Whether the labels to explain are those of the user's own model."""
        return self.model is not None or self.predictions is not None

    @property
    def recorded(self) -> pd.Series | None:
        """`y`, unless that is only a model's predictions."""
        return None if self.target == self.predictions else self.y

    @property
    def ids(self) -> pd.Series | None:
        """Each row's ID, or None if no column identifies the rows."""
        return None if self.id_column is None else self.all_columns[self.id_column]

    @property
    def time(self) -> str | None:
        """The column that orders the rows, if one was named."""
        return self.options.time or None

    @property
    def times(self) -> pd.Series | None:
        """Each row's value in that column."""
        return None if self.time is None else self.all_columns[self.time]

    def group_of(self, row: int) -> list[int]:
        """Find the rows that must leave training together with one row.

        Parameters
        ----------
        row : int
            The row's position, from 0.

        Returns
        -------
        list of int
            Their positions, including the row's own.
        """
        return [row] if self.groups is None else np.flatnonzero(self.groups == self.groups[row]).tolist()

    def position_of(self, row: int) -> int | None:
        """Find where a row stands in the whole table, of which this may be a sample.

        Parameters
        ----------
        row : int
            The row's position here, from 0.

        Returns
        -------
        int or None
            It is None if the sample was drawn by its IDs.
        """
        if self.population is None:
            return row
        return None if self.population.positions is None else int(self.population.positions[row])

    def row_name(self, row: int) -> str:
        """Name a row so that it can be found in the whole table: by its number there, or else by its ID.

        Parameters
        ----------
        row : int
            The row's position here, from 0.

        Returns
        -------
        str
        """
        if (position := self.position_of(row)) is not None:
            return f"{position + 1:,}"
        return f"{row + 1:,} of the sample" if self.ids is None else f"ID {self.ids.iloc[row]}"

    def rows_with_id(self, text: object) -> list[int]:
        """Find the rows that have an ID.

        Parameters
        ----------
        text : object
            The ID. Letter case counts only where it tells two IDs apart.

        Returns
        -------
        list of int
            Their positions, from 0.
        """
        if self.ids is None:
            raise InputError("No column identifies the rows. Name one with ", Option("id_column"), ".")
        ids, sought = self.ids.astype(str), str(text).strip()
        rows = np.flatnonzero(ids == sought)
        if not len(rows):
            alike = ids.str.casefold() == sought.casefold()
            rows = np.flatnonzero(alike) if ids[alike].nunique() == 1 else rows
        if not len(rows):
            raise InputError(f"No row has '{text}' in the column '{self.id_column}'.")
        return rows.tolist()

    def __repr__(self) -> str:
        rows, columns = self.frame.shape
        size = f"{counted(rows, 'row')}, {counted(columns - 1, 'attribute')}"
        return f"<Table {self.name!r}: {size}, {'amount' if self.amount else 'class'} {self.target!r}>"
