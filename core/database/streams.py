"""The rows of a table of any size, a batch at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import ibis
import numpy as np
import pyarrow as pa

from lazypath.core.data.arrays import Ints
from lazypath.core.data.names import distinct_names
from lazypath.core.data.reading import Table
from lazypath.core.data.reading.formats.source import File, arrow_file
from lazypath.core.data.reading.spellings import find
from lazypath.core.trace import Condition

from .connection import Database
from .expressions import IbisWriter
from .sampling import count_rows, random_cells, testable

_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Stream:
    """Give it a `database` of its own, since a connection can do nothing else while it streams.

    With `unlabelled_of`, only the rows that have no class in that table are taken.
    """

    database: Database
    unlabelled_of: Table | None = None

    @cached_property
    def size(self) -> int:
        return count_rows(self.database, self._rows) if self.unlabelled_of is None else self._unlabelled()

    def batches(self, size: int) -> Iterator[tuple[File, Ints]]:
        """Each batch as the reader takes it, with its rows' positions in the table."""
        done = 0
        for cells in self.database.batches(self._chosen, size):
            if self.unlabelled_of is None:
                positions = np.arange(done, done := done + len(cells))
            else:
                positions, cells = cells[self._place].to_numpy(), cells.drop_columns(self._place)
            yield self._file(cells), positions

    def whole(self) -> tuple[File, Ints]:
        """All the rows as one batch."""
        files, positions = zip(*self.batches(_AT_ONCE), strict=True)
        cells = pa.concat_tables([each.frame for each in files], promote_options="permissive")
        return self._file(cells), np.concatenate(positions)

    def has(self, name: str) -> bool:
        return find(name, list(self._rows.columns)) is not None

    def example(self) -> File:
        """Rows from all over the table. Its first rows may well lack a column's values."""
        return self._file(random_cells(self.database, self._rows, self.size))

    @cached_property
    def _rows(self) -> Any:
        return testable(self.database.rows)

    @property
    def _place(self) -> str:
        return distinct_names([*self._rows.columns, "place"])[-1]

    @property
    def _chosen(self) -> Any:
        if (table := self.unlabelled_of) is None:
            return self._rows
        rows, population = self._rows.mutate(**{self._place: ibis.row_number()}), table.population
        missing = Condition(table.target, "is_missing")
        test = IbisWriter(rows, self.database.engine).test([missing], population.stored([table.target]))
        if population.has_class_cells:
            dropped = [
                cell for cell, name in population.class_cells.items() if name is None and cell is not None
            ]
            test = test | rows[population.header(table.target)].isin(dropped) if dropped else test
        return rows.filter(test)

    def _unlabelled(self) -> int:
        assert self.unlabelled_of is not None
        (whole,) = self.unlabelled_of.population.count([()])
        return whole.rows - whole.known

    def _file(self, cells: pa.Table) -> File:
        return arrow_file(cells, self.database.name)
