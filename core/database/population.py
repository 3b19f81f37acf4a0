"""The whole table that a sample stands for: its counts under any rule, and its rows by their IDs."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import ibis
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from cachetools import LRUCache

from lazypath.core.cache import Cache
from lazypath.core.data.arrays import Flags, Ints
from lazypath.core.data.names import distinct_names
from lazypath.core.data.reading import Table, kind_of, read_table
from lazypath.core.data.reading.cells import quoted, quoted_list
from lazypath.core.data.reading.formats.frames import read_frame
from lazypath.core.data.reading.formats.source import arrow_file
from lazypath.core.data.reading.options import NOMINAL, NUMERIC
from lazypath.core.data.reading.roles.classes import cut_edges, shape_classes
from lazypath.core.data.reading.same_meaning import read_like
from lazypath.core.data.reading.types.frame import guess_style
from lazypath.core.data.reading.types.stored_cells import MOST_LISTED
from lazypath.core.data.stored import StoredColumn
from lazypath.core.data.target import class_names
from lazypath.core.errors import InputError, Option, no_such_row
from lazypath.core.trace import Condition, Frozen

from .connection import Database
from .expressions import IbisWriter
from .tally import ALL, Tally, count_tests, tally_of

Rule = tuple[Condition, ...]
_RULES_AT_ONCE, _RULES_KEPT = 100, 50_000
_MOST_VALUES, _MOST_WITH_ID = 10_000, 100_000


@dataclass(frozen=True, eq=False, repr=False)
class Population:
    """`rows` is the Ibis table, of `size` rows. `cells` are those of the `sample`, as the engine gave them.

    `positions` are the sample's places in the table, if the engine numbered them. The `added` rows of the sample
    were drawn only because their class is rare.
    """

    database: Database
    rows: Any
    size: int
    sample: Table
    cells: pa.Table
    positions: Ints | None
    added: Flags
    _kept: Cache = field(default_factory=lambda: Cache(256))
    _tallies: LRUCache[Rule, Tally] = field(default_factory=lambda: LRUCache(_RULES_KEPT))

    @property
    def about(self) -> str:
        return f"a sample of {len(self.cells):,} of the table's {self.size:,} rows"

    @cached_property
    def rare_classes(self) -> list[str]:
        """Those that are more common in the sample than in the table."""
        return sorted(class_names(self.sample.y[self.added]).dropna().unique())

    @property
    def sentence(self) -> str:
        rare = f", with extra rows of {quoted_list(self.rare_classes)}" if self.rare_classes else ""
        return (
            f"Only {self.about} was read{rare}. The database counts guided rules and segments in all rows. "
            "Everything else, such as held-out accuracy, rests on the sample."
        )

    @cached_property
    def class_weights(self) -> dict[str, float] | None:
        """How many rows of the table a row of each class stands for, if that differs between the classes."""
        if not self.rare_classes:
            return None
        drawn, counts = class_names(self.sample.y).value_counts(), self.count([()])[0].counts
        return {name: counts.get(name, rows) / rows for name, rows in drawn.items()}

    def header(self, name: str) -> str:
        """The engine's name for a column."""
        return self.sample.stored_columns.get(name, StoredColumn()).header or name

    def stored(
        self, names: Collection[str], known: Mapping[str, StoredColumn] = Frozen()
    ) -> dict[str, StoredColumn]:
        """How these columns are stored, with the spellings and stray words that the sample did not meet.

        `known` is what a trace or a segment has from the sample.
        """
        columns = {}
        for name in sorted(names):
            completed = self._kept.get(("stored", name), partial(self._completed, name))
            if (each := replace(completed, cased=name in known and known[name].cased)) != StoredColumn():
                columns[name] = each
        return columns

    def count(self, rules: Sequence[Rule], without: pa.Table | None = None) -> list[Tally]:
        """The rows that meet each rule, less those `without`. Rules that begin alike are counted soonest."""
        with self.database.turn:
            found = {rule: self._tallies[rule] for rule in rules if rule in self._tallies}
            asked = sorted({*rules} - found.keys(), key=lambda rule: list(map(str, rule)))
            for start in range(0, len(asked), _RULES_AT_ONCE):
                some = asked[start : start + _RULES_AT_ONCE]
                found |= zip(some, self._count(some, None), strict=True)
            self._tallies.update(found)
        if without is None or not len(without):
            return [found[rule] for rule in rules]
        return [found[rule] - gone for rule, gone in zip(rules, self._count(rules, without), strict=True)]

    def count_tests(self, rules: Sequence[Rule], combine: Callable[[list[Any]], list[Any]]) -> list[Tally]:
        """`combine` makes the tests to count from one for each rule, with &, | and ~."""
        writer, columns = IbisWriter(self.rows, self.database.engine), self._columns_of(rules)
        tests = combine([writer.test(rule, columns).fill_null(False) for rule in rules])
        return self._tally(writer, tests, None, self.database.fetch)

    def with_id(self, key: Any) -> pa.Table:
        """The rows that have an ID, as the engine holds them. Letter case counts only if it has to."""
        if self.sample.id_column is None:
            raise InputError("No column identifies the rows. Name one with ", Option("id_column"), ".")
        return self._kept.get(("id", str(key)), lambda: self._with_id(str(key)))

    def at(self, position: int) -> pa.Table:
        """One row. A file has an order of its own, and any other table is taken in the order of its IDs."""
        if not 0 <= position < self.size:
            raise no_such_row(position + 1, self.size)
        rows, name = self.rows, self.sample.id_column
        if self.database.engine in ("duckdb", "sqlite"):
            query = rows.limit(1, offset=position)
        else:  # not every engine has OFFSET
            number = ibis.row_number().over(order_by=rows[self.header(name)]) if name else ibis.row_number()
            place = distinct_names([*rows.columns, "place"])[-1]
            query = rows.mutate(**{place: number}).filter(ibis._[place] == position).select(*rows.columns)
        return self._kept.get(("at", position), lambda: self.database.fetch(query))

    def sample_with(self, rows: pa.Table, **changes: Any) -> Table:
        """The sample with more rows at its end, read as it was but for the `changes`."""
        cells = pa.concat_tables([self.cells, rows], promote_options="permissive")
        return read_table(
            arrow_file(cells, self.sample.name), **self.sample.options.replace(**changes).given()
        )

    def id_of(self, row: pa.Table) -> Any:
        name = self.sample.id_column
        return None if name is None else row[self.header(name)][0].as_py()

    def in_sample(self, key: Any) -> Flags:
        """Which rows of the sample have this ID, as `id_of` gives it."""
        return _have(self.cells[self.header(str(self.sample.id_column))], key)

    def left_out(self, row: pa.Table | None, positions: Sequence[int]) -> pa.Table:
        """The rows at these `positions` of the sample, the explained `row`, and all others that have its ID."""
        rows = self.cells.take(np.array(positions, np.intp))
        if row is None:
            return rows
        if (key := self.id_of(row)) is None:
            return rows if len(rows) else row
        others = rows.filter(~self.in_sample(key)[list(positions)])
        return pa.concat_tables([others, self.with_id(key)], promote_options="permissive")

    @cached_property
    def class_cells(self) -> dict[Any, str | None]:
        """The class of each cell that the target holds, and None where it has none."""
        name, sample = self.sample.target, self.sample
        whole = self.rows.group_by(cell=self.rows[self.header(name)]).aggregate(rows=ibis._.count())
        found = self.database.fetch(whole.limit(_MOST_VALUES + 1))
        if len(found) > _MOST_VALUES:
            raise InputError(f"{quoted(name)} has more than {_MOST_VALUES:,} classes in the whole table.")
        classes = shape_classes(self._read(name, found["cell"]), (), sample.options, strict=False)
        cells = dict(zip(found["cell"].to_pylist(), _names(classes, sample.y), strict=True))
        self._tallies[()] = tally_of(
            [cells.get(each) for each in found["cell"].to_pylist()], found["rows"].to_pylist()
        )
        return cells

    def _count(self, rules: Sequence[Rule], local: pa.Table | None) -> list[Tally]:
        """In the engine, or among a few `local` rows."""
        if local is None and list(rules) == [()] and self.has_class_cells and self.class_cells:
            return [self._tallies[()]]
        rows = self.rows if local is None else ibis.memtable(local)
        writer = IbisWriter(rows, self.database.engine if local is None else "duckdb")
        columns, shared = (
            self._columns_of(rules),
            1 if all(rules) and len({each[0] for each in rules}) == 1 else 0,
        )
        where = writer.test(rules[0][:1], columns) if shared else None
        tests = [writer.test(rule[shared:], columns) if rule[shared:] else None for rule in rules]
        return self._tally(writer, tests, where, self.database.fetch if local is None else _in_memory)

    @property
    def has_class_cells(self) -> bool:
        """Whether each cell of the target names a class, and is no number to be averaged or cut."""
        return not self.sample.amount and self.sample.options.cut_target is None

    def _tally(
        self, writer: IbisWriter, tests: list[Any], where: Any, fetch: Callable[[Any], pa.Table]
    ) -> list[Tally]:
        """One query. A test that is None takes every row."""
        sample, rows = self.sample, writer.rows
        if self.has_class_cells:
            amount, key, names = None, rows[self.header(sample.target)], self.class_cells
        else:
            amount = self._amount(writer)
            key, names = self._bands(amount)
        chosen = rows if where is None else rows.filter(where)
        return count_tests(chosen, tests, key, names, amount if sample.amount else None, fetch)

    def _amount(self, writer: IbisWriter) -> Any:
        name = self.sample.target
        if kind_of(self.sample.all_columns[name]) != NUMERIC:
            raise writer.refusal(Condition(name, "is_missing"), "it holds durations")
        return writer.amount(name, self.stored([name]).get(name, StoredColumn()))

    def _bands(self, amount: Any) -> tuple[Any, dict[Any, str | None]]:
        """A number for each class that the target was cut into, and their names. An amount has one."""
        sample = self.sample
        edges = () if sample.amount else cut_edges(sample.all_columns[sample.target], sample.options)
        limits = [(amount <= edge, place) for place, edge in enumerate(edges)]
        key = ibis.cases((amount.isnull(), -1), *limits, else_=len(edges))
        if sample.amount:
            return key, {0: ALL}
        examples = pd.Series([*edges, np.inf], name=sample.target)
        return key, dict(
            enumerate(_names(shape_classes(examples, edges, sample.options, strict=False), sample.y))
        )

    def _columns_of(self, rules: Sequence[Rule]) -> dict[str, StoredColumn]:
        return self.stored({each.attribute for rule in rules for each in rule})

    def _completed(self, name: str) -> StoredColumn:
        stored, column = self.sample.stored_columns.get(name, StoredColumn()), self.rows[self.header(name)]
        is_category = kind_of(self.sample.all_columns[name]) == NOMINAL
        if stored.obstacle or not column.type().is_string() or not (is_category or stored.form == "number"):
            return stored
        writer, rows = IbisWriter(self.rows, self.database.engine), self.rows
        if not is_category:
            rows = rows.filter(writer.is_stray(column, stored.replaced))
        found = self.database.fetch(rows.select(cell=column).distinct().limit(_MOST_VALUES))[
            "cell"
        ].drop_null()
        if not len(found):
            return stored
        values = self._read(name, found)
        listed = dict(stored.listed)
        for cell, value in zip(
            found.to_pylist(), values.astype(object).where(values.notna(), None), strict=True
        ):
            if (text := cell.strip(" ") if stored.trim else cell) != value:
                listed[text] = value
        if len(listed) > MOST_LISTED:
            return StoredColumn(obstacle=f"more than {MOST_LISTED:,} of its cells need a correction")
        return replace(stored, listed=tuple(sorted(listed.items())))

    def _read(self, name: str, cells: pa.ChunkedArray) -> pd.Series:
        """Cells of a column, as the sample's were read."""
        read = read_frame(pa.table({name: cells}))
        return read_like(read.columns[0], name, self.sample, guess_style(read, self.sample.options))

    def _with_id(self, text: str) -> pa.Table:
        name = str(self.sample.id_column)
        ids, sought = self.rows[self.header(name)], text.strip()
        tests = [IbisWriter(self.rows, self.database.engine).among(ids, [text], StoredColumn())]
        if ids.type().is_string():
            tests.append(ids.strip().lower() == sought.lower())
        for test in tests:
            found = self.database.fetch(self.rows.filter(test).limit(_MOST_WITH_ID))
            if len(pc.unique(found[self.header(name)])) == 1:
                return found
        raise InputError(f"No row has '{text}' in the column '{name}'.")


def _have(cells: pa.ChunkedArray, key: Any) -> Flags:
    return np.asarray(pc.equal(cells, pa.scalar(key, cells.type)).fill_null(False))


def _in_memory(query: Any) -> pa.Table:
    connection = ibis.duckdb.connect(autoinstall_known_extensions=False, threads=1)
    try:
        return connection.to_pyarrow(query)
    finally:
        connection.disconnect()


def _names(classes: pd.Series, like: pd.Series) -> list[str | None]:
    """As a trace names them. Beside a missing value, the class 1 must not become 1.0."""
    whole = like.dtype.kind in "iu"
    return [None if pd.isna(each) else str(int(each) if whole else each) for each in classes.astype(object)]
