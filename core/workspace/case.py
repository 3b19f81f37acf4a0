"""A table, a method and an instance: all that it takes to make an explanation again."""

import hashlib
import io
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import pandas as pd

from lazypath.core.algorithms.counterfactuals import ChangeLimits
from lazypath.core.base import PathModel
from lazypath.core.costs import Costs
from lazypath.core.data.reading import ReadOptions, Table, kind_of, read_table
from lazypath.core.database import Database
from lazypath.core.database.rows import Lookup
from lazypath.core.errors import InputError, no_such_row, unknown
from lazypath.core.estimators import Setup
from lazypath.core.explainer import NamedModel, read_for_model
from lazypath.core.explainer.table_model import PREDICTION
from lazypath.core.samples import SAMPLES, Sample, Suggestion
from lazypath.core.trace import Frozen, Trace

from .letter_wording import LetterWording
from .values import json_value


@dataclass(frozen=True, repr=False)
class Source:
    """A sample, by its name alone; or a file's name and bytes, with `names` for a C4.5 pair. Never a path.

    An edited table has the `original` that it came from. A workspace does not store that. With a `model`,
    the table is read for it. A workspace stores only its name. The app gives each table that it opens an
    `identity`, since names repeat. That is not stored either. With a `database`, the rows come from there, and
    a workspace stores those that were read.
    """

    name: str
    data: bytes | None = None
    names: bytes | None = None
    options: ReadOptions = field(default_factory=ReadOptions)
    original: "Source | None" = field(default=None, compare=False)
    model: NamedModel | None = None
    identity: str = field(default="", compare=False)
    database: Database | None = None

    def __post_init__(self) -> None:
        if self.data is None and self.name not in SAMPLES:
            raise unknown("sample", self.name, SAMPLES)

    @property
    def sample(self) -> Sample | None:
        return SAMPLES[self.name] if self.data is None else None

    @property
    def title(self) -> str:
        return self.sample.title if self.sample else self.name

    @cached_property
    def fingerprint(self) -> str:
        """SHA-256 of the bytes and of how they are read."""
        digest = hashlib.sha256(
            repr((self.name, self.names, self.options, self.model, self.database)).encode()
        )
        digest.update(b"sample" if self.data is None else b"file")
        digest.update(self.data or b"")
        return digest.hexdigest()

    def read(self) -> Table:
        read = (
            self.sample.read
            if self.sample
            else partial(read_table, self.data or b"", name=self.name, names=self.names)
        )
        if self.database:
            read = partial(self.database.read, keep_rare=self.model is None)
        if self.model is None:
            return read(**self.options.given())
        if self.model.model is None:
            raise InputError(
                f"It explains the model '{self.model.name}', and a workspace never holds a model. "
                "Name the model with --model."
            )
        return read_for_model(read, self.model.model, **self.options.given())

    def without_model(self) -> "Source":
        options = self.options.predicting(None) if self.options.target == PREDICTION else self.options
        about_model = dict.fromkeys(("threshold", "top", "pos_label", "classes"))
        return replace(self, options=options.replace(**about_model), model=None)

    def edited(self, table: Table, cells: pd.DataFrame) -> "Source":
        """A file that holds `cells` in place of `table.all_columns`, its columns keeping their roles."""
        file = io.BytesIO()
        cells.reset_index(drop=True).to_parquet(file)
        original = self.original or self
        if len(table.sheets) > 1:
            original = replace(self, options=self.options.replace(sheet=table.options.sheet))
        return Source(
            self.edited_name(table), file.getvalue(), None, self.edited_options(table), original, self.model
        )

    def edited_name(self, table: Table) -> str:
        """Each sheet of a workbook has an edited copy of its own."""
        sheet = f", {table.options.sheet}" if len(table.sheets) > 1 else ""
        return self.name if self.original else f"{self.name.removesuffix(EDITED)}{sheet}{EDITED}"

    @staticmethod
    def edited_options(table: Table) -> ReadOptions:
        """The options under which a copy of the table's cells is read as the table was."""
        used = {*table.frame, table.id_column, table.time}
        unused = (name for name in table.all_columns if name not in used)
        return ReadOptions(
            target=table.target,
            id_column=table.id_column or "",
            time=table.time,
            predictions=table.options.predictions,
            threshold=table.raw.given.threshold,
            top=table.options.top,
            pos_label=table.options.pos_label,
            classes=table.options.classes,
            ignore=tuple(unused),
            missing_codes=table.options.missing_codes,
            keep=tuple(table.X.columns),
            amount=table.amount,
            cut_target=table.options.cut_target,
            merge_classes=table.options.merge_classes,
            drop_classes=table.options.drop_classes,
        )

    def __repr__(self) -> str:
        return f"<Source {self.name!r}>"


EDITED = " (edited)"


@dataclass(frozen=True)
class Instance:
    """What is explained: typed `values`, or the `row` (from 0) of the table or of the `second` file.

    A row of the table is left out of training, with those in `leave_out` or else all that share its ID.
    Typed values are explained without the rows in `leave_out`. If the table is a sample, `lookup` finds a row
    of the whole table, and any `values` are that row's once they have been edited.
    """

    row: int | None = None
    leave_out: tuple[int, ...] = ()
    values: Mapping[str, Any] = field(default_factory=Frozen)
    second: bool = False
    lookup: Lookup | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "row", None if self.row is None else int(self.row))
        object.__setattr__(self, "leave_out", tuple(map(int, self.leave_out)))
        known = {name: value for name, value in self.values.items() if not pd.isna(value) and value != ""}
        object.__setattr__(self, "values", Frozen(known))

    @property
    def in_table(self) -> bool:
        return self.row is not None and not self.second

    def explain(
        self,
        model: PathModel,
        table: Table,
        second: pd.DataFrame | None = None,
        force: Mapping[int, str] | None = None,
    ) -> Trace:
        """The trace from a model that was fitted on all of `table`. If that is a sample, its database counts too."""
        trace, population = self._explain(model, table, second, force), table.population
        if population is None:
            return trace
        from lazypath.core.database.recount import counted_trace

        own = population.cells.slice(self.row, 1) if self.in_table else None
        return counted_trace(trace, model, population, self.lookup.cells(table) if self.lookup else own)

    def _explain(
        self, model: PathModel, table: Table, second: pd.DataFrame | None, force: Mapping[int, str] | None
    ) -> Trace:
        if self.lookup and not self.values:
            return self.lookup.explain(model, table, self.leave_out, force)
        rows = second if self.second else table.frame
        if rows is None:
            raise InputError("No second file of rows to explain is open.")
        for row in (self.row, *self.leave_out):
            if row is not None and not 0 <= row < len(rows):
                raise no_such_row(row + 1, len(rows))
        if self.row is None:
            trained = model.without(self.leave_out) if self.leave_out else model
            return trained.explain(dict(self.values), force=force)
        if self.second:
            return model.explain(rows.iloc[[self.row]].filter(items=table.X.columns), force=force)
        if self._is_from_earlier_rows(table):
            row, known = table.X.iloc[[self.row]], table.y.iloc[[self.row]].dropna()
            recorded = next(map(str, (known.astype(float) if table.amount else known).tolist()), None)
            return replace(model.without(self.leave_out).explain(row, force=force), recorded=recorded)
        others = {*(self.leave_out or same_id(table, self.row))} - {self.row}
        return model.explain_row(self.row, leave_out=tuple(sorted(others)), force=force)

    def _is_from_earlier_rows(self, table: Table) -> bool:
        """Whether it is held out forward in time. Earlier rows with its ID were known then, so they stay in."""
        if table.times is None or table.explains_model or self.row not in self.leave_out:
            return False
        return bool(
            (table.times.drop(table.times.index[list(self.leave_out)]) < table.times.iloc[self.row]).all()
        )


def same_id(table: Table, row: int) -> list[int]:
    """The rows that have this row's ID, and so may be the same person or thing."""
    if table.ids is None or pd.isna(table.ids.iloc[row]):
        return [row]
    return (table.ids == table.ids.iloc[row]).to_numpy(dtype=bool, na_value=False).nonzero()[0].tolist()


@dataclass(frozen=True)
class Case:
    """`step` counts from 0. `second` holds more rows to explain, and `rivals` the methods to compare with."""

    source: Source
    setup: Setup = field(default_factory=Setup)
    instance: Instance = field(default_factory=lambda: Instance(0))
    step: int = 0
    second: Source | None = None
    rivals: tuple[Setup, ...] = ()
    # The class that the Overview looks for, and the column whose groups it compares.
    focus: str | None = None
    group: str | None = None
    # What its Changes tab compares, as `newer.py` describes: where the new period begins, or another model's column.
    against: str | None = None
    at: str | None = None
    new_predictions: str | None = None
    # What a search for changes may not do, and the words for a letter. Both may name columns that are not in use.
    limits: ChangeLimits = field(default_factory=ChangeLimits)
    wording: LetterWording = field(default_factory=LetterWording)

    @classmethod
    def suggested(cls, sample: str, suggestion: Suggestion | None = None) -> "Case":
        """A sample on one of its suggestions, by default the first."""
        source = Source(sample)
        chosen = suggestion or SAMPLES[sample].suggestions[0]
        options = {**({"criterion": chosen.criterion} if chosen.criterion else {}), **chosen.options}
        costs = SAMPLES[sample].costs() if chosen.use_costs else None
        instance = Instance(chosen.row - 1) if chosen.row else Instance(values=chosen.values or {})
        return cls(source, Setup(chosen.method, options, costs), instance)

    def subject(self, table: Table) -> str:
        """The instance in a few plain, unescaped words, such as "Row 7 (A-1042)"."""
        row, ids = self.instance.row, table.ids
        if lookup := self.instance.lookup:
            return lookup.name(table) + (", edited" if self.instance.values else "")
        if row is None:
            return "A new row"
        if self.instance.second and self.second:
            return f"Row {row + 1:,} of {self.second.name}"
        sampled = " of the sample" if table.population else ""
        return f"Row {row + 1:,}{sampled}" + (
            "" if ids is None or pd.isna(ids.iloc[row]) else f" ({ids.iloc[row]})"
        )

    def limits_in(self, table: Table) -> ChangeLimits:
        """The limits that apply to the table as it is read now."""
        if not self.limits:
            return self.limits
        limits = self.limits.among(set(table.X), directed_attributes(table))
        # A class is stored as text, and an amount as a number.
        return replace(limits, goal=None) if isinstance(limits.goal, str) == table.amount else limits

    def fitted_to(self, table: Table) -> "Case":
        """Without the costs, values and rows that a table, read in another way, no longer has."""
        attributes, rows = set(table.X.columns), len(table.frame)

        def fitted(setup: Setup) -> Setup:
            return replace(setup, costs=costs_for(setup.costs, table))

        values = {name: value for name, value in self.instance.values.items() if name in attributes}
        instance = replace(self.instance, values=values)
        if instance.lookup:  # another target has another sample, and perhaps other IDs
            instance = _looked_up_again(instance, table)
        if instance.row is None and max(instance.leave_out, default=0) >= rows:
            instance = Instance(values=values)
        if instance.in_table and max(instance.row or 0, *instance.leave_out, 0) >= rows:
            instance = Instance(min(instance.row or 0, rows - 1))
        if table.model is None and table.predictions and not (instance.in_table or instance.lookup):
            instance = Instance(0)  # Only a row of the table has a prediction.
        if table.model is None and table.predictions and instance.in_table:
            predicted = table.all_columns[table.predictions].notna().to_numpy()
            instance = instance if predicted[instance.row] else Instance(int(predicted.argmax()))
        if not table.explains_model and instance.in_table and _holds_a_last_class(table, instance.row or 0):
            instance = Instance(
                values={name: json_value(table.frame[name].iloc[instance.row]) for name in table.X}
            )
        return replace(
            self, setup=fitted(self.setup), rivals=tuple(map(fitted, self.rivals)), instance=instance
        )


def _looked_up_again(instance: Instance, table: Table) -> Instance:
    if instance.lookup and table.population:
        with suppress(InputError):
            return replace(instance, leave_out=tuple(instance.lookup.in_sample(table)))
    return Instance(0)


def directed_attributes(table: Table) -> list[str]:
    """Those that can rise and fall."""
    return [name for name, column in table.X.items() if kind_of(column) != "nominal" and column.notna().any()]


def _holds_a_last_class(table: Table, row: int) -> bool:
    """Whether one class is left without this row, so that only a copy of it can be explained."""
    return table.y.drop(index=same_id(table, row)).nunique() < (1 if table.amount else 2)


def costs_for(costs: Costs | None, table: Table, others: bool = False) -> Costs | None:
    """The costs that name only this table's classes and attributes; with `others`, all the rest."""
    if costs is None:
        return None
    attributes = set(table.X.columns)
    classes = {str(label) for label in table.y.dropna().unique()} if costs.mistakes else set()
    parts: dict[str, Any] = {
        part: {name: cost for name, cost in getattr(costs, part).items() if (name in attributes) != others}
        for part in ("tests", "groups", "waits", "checks", "repairs")
    }
    mistakes = {
        pair: cost for pair, cost in costs.mistakes.items() if (set(map(str, pair)) <= classes) != others
    }
    blocking = {name for name in costs.blocking if (name in attributes) != others}
    kept = replace(costs, mistakes=mistakes, blocking=blocking, **parts)
    return None if kept == Costs() else kept
