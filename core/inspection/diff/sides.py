"""The two sides of a diff, and their rows put together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Flags, Ints
from lazypath.core.data.attributes import encode, learn_attribute
from lazypath.core.data.groups import id_groups, joined
from lazypath.core.data.reading import ReadOptions, Table
from lazypath.core.errors import InputError, Option
from lazypath.core.predictors import Predictor


@dataclass(frozen=True, eq=False)
class Side:
    """Some `rows` of a predictor's table, as positions."""

    predictor: Predictor
    rows: Ints
    name: str

    @property
    def table(self) -> Table:
        return self.predictor.table


def two_periods(predictor: Predictor, at: Any = None) -> tuple[Side, Side]:
    """The rows before `at`, and those from then on. By default, `at` is the time that halves the table."""
    times = predictor.table.times
    if times is None:
        raise InputError(
            "Name a second table or model to compare with, or the column that orders the rows with ",
            Option("time"),
            ".",
        )
    attribute, cells = learn_attribute(str(times.name), times)
    distinct, sizes = np.unique(cells[~np.isnan(cells)], return_counts=True)
    if len(distinct) < 2:
        raise InputError(f"'{times.name}' does not have two different times, so there is only one period.")
    if at is None:
        cut = distinct[1 + np.abs(sizes.cumsum()[:-1] - sizes.sum() / 2).argmin()]
    else:
        try:
            cut = encode(attribute, pd.Series([at]))[1][0]
        except InputError as fault:
            raise InputError("The value of ", Option("at"), " cannot be read. ", fault) from fault
    if not distinct[0] < cut <= distinct[-1]:
        first, last = map(attribute.value, distinct[[0, -1]])
        raise InputError(
            f"'{times.name}' runs from {first} to {last}, so one period would have no rows. Set ",
            Option("at"),
            " to a time between them.",
        )
    moment, drawn = attribute.value(cut), np.flatnonzero(predictor.table.at_random)
    return (
        Side(predictor, drawn[cells[drawn] < cut], f"before {moment}"),
        Side(predictor, drawn[cells[drawn] >= cut], f"from {moment} on"),
    )


def paired(old: Predictor, new: Predictor) -> tuple[Side, Side]:
    """Two whole tables. They may be the same rows, with two predictors."""
    first, second = old.table, new.table
    if first.amount != second.amount:
        raise InputError("One side predicts an amount and the other has classes, so they cannot be compared.")
    if first.target != second.target and first.recorded is not None and second.recorded is not None:
        raise InputError(
            f"One side predicts '{first.target}' and the other '{second.target}'. Give both the same ",
            Option("target"),
            ".",
        )
    names = (first.name, second.name)
    if are_two_models(old, new):
        old, new = old.without_attribute(second.predictions), new.without_attribute(first.predictions)
        names = (old.title, new.title) if old.title != new.title else ("the old model", "the new model")
    else:
        names = (
            (f"in {names[0]}", f"in {names[1]}")
            if len({*names}) > 1
            else ("in the old table", "in the new table")
        )
    return Side(old, np.flatnonzero(first.at_random), names[0]), Side(
        new, np.flatnonzero(second.at_random), names[1]
    )


def read_as(old: Table, given: ReadOptions, predictions: str | None = None) -> ReadOptions:
    """The options for the new side: the user's `given` ones, the old side's outcome, and any other `predictions`."""
    options = given.replace(
        amount=old.amount, cut_target=old.options.cut_target, pos_label=old.options.pos_label
    )
    if predictions:
        ignored = {*given.ignore, old.predictions if old.model is None else None} - {predictions, None}
        options = options.replace(predictions=predictions, ignore=ignored)
    if old.recorded is not None:
        return options.replace(target=old.target)
    return options.replace(target=predictions or (old.target if old.model is None else ""))


def are_two_models(old: Predictor, new: Predictor) -> bool:
    """Whether two predictors answer the same rows. One method on two tables is no pair of models."""
    first, second = old.table, new.table
    if old is new or len(first.frame) != len(second.frame):
        return False
    if not (first.explains_model or second.explains_model):
        same_method = old.refittable().setup == new.refittable().setup and [*first.X] == [*second.X]
        if same_method or not first.y.equals(second.y):
            return False
    if (first.raw.file.data, first.options.sheet) == (second.raw.file.data, second.options.sheet):
        return True
    shared = [name for name in attributes(first, second) if name in first.all_columns]
    return bool(shared) and first.all_columns[shared].equals(second.all_columns[shared])


def attributes(old: Table, new: Table) -> list[str]:
    """The new table's columns that either side uses as attributes, and that have no other role in either."""
    roles = {name for each in (old, new) for name in (each.target, each.predictions, each.time)}
    return [
        name for name in new.all_columns if name not in roles and (name in old.frame or name in new.frame)
    ]


def pooled_attributes(old: Side, new: Side) -> pd.DataFrame:
    """The old rows and then the new ones, in the columns that both have."""

    def has(table: Table, name: str) -> bool:
        # A column that became constant or empty is set aside by the reader, but has certainly changed.
        if name not in table.all_columns or name in table.options.ignore:
            return False
        return name in table.frame or table.all_columns[name].nunique() < 2

    names = [
        name for name in attributes(old.table, new.table) if has(old.table, name) and has(new.table, name)
    ]
    if not names:
        raise InputError("The two tables have no attribute in common. Their columns are matched by name.")
    parts = [side.table.all_columns[names].iloc[side.rows] for side in (old, new)]
    pooled = pd.DataFrame({name: _joined(parts[0][name], parts[1][name]) for name in names})
    pooled.attrs = parts[1].attrs  # its zones and corrections, for the SQL
    return pooled


def pooled_groups(old: Side, new: Side) -> tuple[Ints | None, Flags]:
    """The rows that are related, within a period or across the two; and which rows are new."""
    is_new = np.arange(len(old.rows) + len(new.rows)) >= len(old.rows)
    own = [
        (np.arange(len(side.table.frame)) if side.table.groups is None else side.table.groups)
        for side in (old, new)
    ]
    offset = 0 if old.table is new.table else len(own[0])
    groups = id_groups(pd.Series(np.concatenate([own[0][old.rows], offset + own[1][new.rows]])))
    if old.table.ids is None or new.table.ids is None:
        return groups, is_new
    ids = _joined(old.table.ids.iloc[old.rows], new.table.ids.iloc[new.rows])
    return joined(groups, id_groups(ids)), is_new


def _joined(old: pd.Series, new: pd.Series) -> pd.Series:
    """A column that is empty in one period takes its type from the other."""
    parts = [each.reset_index(drop=True) for each in (old, new)]
    parts[1].index += len(old)
    filled = [each for each in parts if each.notna().any()] or parts[:1]
    return pd.concat(filled).reindex(range(len(old) + len(new)))
