"""A seeded sample of a table, with enough rows of each rare class.

Each row gets a ticket, which is a number that is scattered from its ID or its place, and the lowest tickets are
drawn. An engine's own sampling would differ from run to run, and rows that share an ID would be parted.
"""

from dataclasses import replace
from typing import Any

import ibis
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from ibis.expr import datatypes as dt
from ibis.expr import operations

from lazypath.core.data.names import distinct_names
from lazypath.core.data.reading import ReadOptions, Table, read_table
from lazypath.core.data.reading.cells import quoted, quoted_list
from lazypath.core.data.reading.findings import Finding, by_importance
from lazypath.core.data.reading.formats.source import arrow_file
from lazypath.core.data.reading.roles.guessing import id_reason, likeliest_id
from lazypath.core.data.reading.spellings import find
from lazypath.core.errors import InputError

from .connection import Database
from .population import Population

# A product of two tickets fits in 64 bits, so no engine overflows.
_PRIME, _FACTOR, _SEED = 2**31 - 1, 1_327_217_885, 20_240_331
_HEAD_ROWS = 1_000
_RARE_ROWS = 1_000
_MOST_CELLS, _LEAST_ROWS = 5_000_000, 2_000


def read_sample(database: Database, options: dict[str, Any], keep_rare: bool) -> Table:
    """A table that is no larger than a sample is read whole, and has no `population`."""
    rows = testable(database.rows)
    size = count_rows(database, rows)
    wanted = min(database.sample_rows, max(_MOST_CELLS // len(rows.columns), _LEAST_ROWS))
    left_out = [name for name in database.rows.columns if name not in rows.columns]
    notes = (
        [Finding(f"Left out {quoted_list(left_out)}: lists and records cannot be tested.")]
        if left_out
        else []
    )
    if size <= wanted:
        table = read_table(arrow_file(database.fetch(rows), database.name), **options)
        return replace(table, database=database, findings=by_importance([*table.findings, *notes]))
    if options.get("count_column"):
        raise InputError("A table of counts cannot be sampled. Export it, and open the file.")
    options = {**options, "count_column": ""}
    draw = _Draw(database, rows, _key(database, rows, ReadOptions().replace(**options)))
    drawn = draw.between(0, wanted / size)
    population = draw.population(drawn, None, size, options)
    if keep_rare and (rates := _rare_rates(population, wanted)):
        population = draw.population(drawn, draw.rare(population, wanted / size, rates), size, options)
    notes.append(Finding(population.sentence))
    return replace(
        population.sample,
        database=database,
        population=population,
        findings=by_importance([*notes, *population.sample.findings]),
    )


def count_rows(database: Database, rows: Any) -> int:
    if not (size := database.fetch(rows.aggregate(rows=rows.count()))["rows"][0].as_py()):
        raise InputError(f"The table {quoted(database.name)} is empty: it has no rows.")
    return size


def random_cells(database: Database, rows: Any, size: int) -> pa.Table:
    """A small sample of the `size` rows, in no order."""
    if size <= _LEAST_ROWS:
        return database.fetch(rows)
    draw = _Draw(database, rows, _key(database, rows, ReadOptions()))
    return draw.between(0, _LEAST_ROWS / size).select(list(rows.columns))


def testable(rows: Any) -> Any:
    """Without the columns of lists, records and other things that no rule can test."""
    kept = {}
    for name, kind in rows.schema().items():
        if kind.is_uuid() or kind.is_inet() or kind.is_macaddr():
            kept[name] = rows[name].cast("string")
        elif not (kind.is_nested() or kind.is_json() or kind.is_geospatial() or kind.is_unknown()):
            kept[name] = rows[name]
    if not kept:
        raise InputError("The table has no column of numbers, text or dates.")
    return rows.select(**kept)


def _key(database: Database, rows: Any, given: ReadOptions) -> str | None:
    """The column of IDs, if tickets can be made from it. Its first rows must show many values, and none missing."""
    head = database.fetch(rows.limit(_HEAD_ROWS)).to_pandas()
    can_hash = database.engine == "duckdb" or rows.get_backend().has_operation(operations.Hash)
    usable = [
        name
        for name, kind in rows.schema().items()
        if (kind.is_integer() or (kind.is_string() and can_hash))
        and head[name].notna().all()
        and head[name].nunique() > len(head) / 20
    ]
    if given.id_column is not None:
        return find(given.id_column, usable)
    ids = (name for name in usable if id_reason(name, head[name], first=name == rows.columns[0]))
    return likeliest_id(head, [name for name in ids if name != given.target])


@ibis.udf.scalar.builtin(name="hash")
def _duckdb_hash(value) -> dt.uint64:  # type: ignore[no-untyped-def]  # noqa: ANN001
    """DuckDB's own function, without the cast that Ibis puts around it."""


def _tickets(key: Any, engine: str) -> tuple[Any, int]:
    """Each row's ticket, and how many different ones there can be."""
    if engine == "duckdb":
        # It is several times quicker than division. Twice, since a table may have been drawn by the first hash.
        return _duckdb_hash(_duckdb_hash(key)), 2**64
    number = key.hash() if key.type().is_string() else key
    # The constant needs 64 bits, which widens a hash that Ibis takes for wide already, as Spark's.
    mixed = ((number % 2**31).abs().cast("int64") * _FACTOR + _SEED) % _PRIME
    return mixed * mixed % _PRIME, _PRIME


class _Draw:
    """Without a `key`, the engine numbers the rows."""

    def __init__(self, database: Database, rows: Any, key: str | None) -> None:
        self.database, self.rows, self.key = database, rows, key
        self.place = key or distinct_names([*rows.columns, "place"])[-1]
        self.numbered = rows if key else rows.mutate(**{self.place: ibis.row_number()})
        self.ticket, self.tickets = _tickets(self.numbered[self.place], database.engine)

    def between(self, low: float, high: float) -> pa.Table:
        return self.database.fetch(self.numbered.filter(self._drawn(low, high)))

    def rare(self, population: Population, low: float, rates: dict[str, float]) -> pa.Table:
        """Further rows of each class, up to its rate."""
        cells, target = population.class_cells, self.numbered[population.header(population.sample.target)]
        tests = [
            target.isin([cell for cell in cells if cells[cell] == name]) & self._drawn(low, rate)
            for name, rate in rates.items()
        ]
        return self.database.fetch(self.numbered.filter(ibis.or_(*tests)))

    def _drawn(self, low: float, high: float) -> Any:
        first, last = (
            ibis.literal(min(int(each * self.tickets), self.tickets - 1), self.ticket.type())
            for each in (low, high)
        )
        return (self.ticket > first) & (self.ticket <= last) if low else self.ticket <= last

    def population(
        self,
        drawn: pa.Table,
        rare: pa.Table | None,
        size: int,
        options: dict[str, Any],
    ) -> Population:
        """The rows are sorted, because an engine may return them in any order."""
        cells = drawn if rare is None else pa.concat_tables([drawn, rare], promote_options="permissive")
        order = np.asarray(pc.sort_indices(cells, [(self.place, "ascending")]))
        if not cells[self.place].to_pandas().is_unique:
            names = dict.fromkeys([self.place, *cells.column_names])
            order = np.asarray(pc.sort_indices(cells, [(name, "ascending") for name in names]))
        cells = cells.take(order)
        positions = None if self.key else cells[self.place].to_numpy()
        cells = cells.select(list(self.rows.columns))
        sample = read_table(arrow_file(cells, self.database.name), **options)
        return Population(self.database, self.rows, size, sample, cells, positions, order >= len(drawn))


def _rare_rates(population: Population, wanted: int) -> dict[str, float]:
    """For each class that has too few rows in the sample, the fraction of its rows that would be enough."""
    sample = population.sample
    if sample.amount or sample.options.cut_target is not None or sample.predictions:
        return {}
    counts = population.count([()])[0].counts
    enough = min(_RARE_ROWS, wanted // (4 * len(counts)))
    return {
        name: min(enough / rows, 1)
        for name, rows in counts.items()
        if 0 < rows * wanted / population.size < enough
    }
