"""Explaining a row that the engine has looked up, which need not be in the sample."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
import pyarrow as pa

from lazypath.core.data.reading import Table, read_instances
from lazypath.core.data.reading.formats.source import arrow_file
from lazypath.core.explainer import table_explainer
from lazypath.core.trace import Trace


@dataclass(frozen=True)
class Lookup:
    """A row of the whole table: the first that has the ID `key`, or the one at a `position`, from 0."""

    key: str | None = None
    position: int | None = None

    def cells(self, table: Table) -> pa.Table:
        """As the engine holds them."""
        population = table.population
        return population.at(self.position) if self.key is None else population.with_id(self.key).slice(0, 1)

    def row(self, table: Table) -> pd.DataFrame:
        """As the sample's rows were read."""
        return read_instances(arrow_file(self.cells(table), table.name), table)

    def name(self, table: Table) -> str:
        """As in "Row 7 (A-1042)"."""
        key = table.population.id_of(self.cells(table))
        if self.position is None:
            return f"Row {key}"
        return f"Row {self.position + 1:,}" + ("" if key is None else f" ({key})")

    def in_sample(self, table: Table) -> list[int]:
        """The rows of the sample that are this row, or have its ID."""
        population = table.population
        if (key := population.id_of(self.cells(table))) is not None:
            return population.in_sample(key).nonzero()[0].tolist()
        if population.positions is None:
            return []
        return (population.positions == self.position).nonzero()[0].tolist()

    def explain(
        self, model: Any, table: Table, leave_out: Sequence[int], force: Mapping[int, str] | None
    ) -> Trace:
        """By the sample alone."""
        if table.predictions and table.model is None:
            return self._by_its_prediction(table, leave_out, force)
        row = self.row(table)
        trained = model.without(leave_out) if leave_out else model
        trace = trained.explain(row.filter(items=table.X.columns), force=force)
        if (
            table.recorded is None
            or table.target not in row
            or pd.isna(recorded := row[table.target].iloc[0])
        ):
            return trace
        return replace(trace, recorded=str(float(recorded)) if table.amount else str(recorded))

    def _by_its_prediction(
        self, table: Table, leave_out: Sequence[int], force: Mapping[int, str] | None
    ) -> Trace:
        """Only a row of the explainer's own table has a prediction, so the row joins the sample."""
        longer = table.population.sample_with(self.cells(table))
        trace = table_explainer(longer).explain_row(len(table.frame), leave_out=leave_out, force=force)
        return replace(trace, left_out=tuple(leave_out))
