"""All the parts of a diff together, for two periods and for two models."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.reading import Table, kind_of
from lazypath.core.data.reading.options import DATE
from lazypath.core.data.reading.roles.classes import cut_edges, shape_classes
from lazypath.core.data.target import Classes, Target, class_names
from lazypath.core.errors import InputError
from lazypath.core.inspection.overview.covering import table_tests
from lazypath.core.inspection.overview.statistics import Estimate, Measure
from lazypath.core.progress import Progress, portion, unwatched

from .effects import LATER_LEVEL, Change, Effects
from .row import RowDiff
from .segments import Contest, Search, find_changes
from .shifts import Shift, find_shifts
from .sides import Side, are_two_models, attributes, pooled_attributes, pooled_groups

# An attribute that shifted this far nearly tells the periods apart, so no rows are alike in it.
_APART = 0.9


@dataclass(frozen=True, kw_only=True)
class Periods:
    """`rates` is the change among rows that are alike. The rest of the change comes from the `mix` of rows.

    Rows are not compared on the attributes that tell the periods `apart`, nor on `added` and `removed` columns.
    """

    rates: Change
    rates_changed: bool
    mix: float
    apart: tuple[str, ...]
    added: tuple[str, ...]
    removed: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Models:
    """`labels` counts the rows of each old and new label. The value `rose` in so many rows, and `fell` in others."""

    labels: dict[tuple[str, str], int]
    rose: int
    fell: int
    errors: Contest | None


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Diff:
    """What is compared is the recorded outcome or, if the predictors' `own` answers are, their labels or amounts.

    If it is `scored`, their scores for the class of interest stand in for the labels. It has either `periods` or
    `models`, with the figures that only that kind of diff has.
    """

    old: Side
    new: Side
    target: Target
    own: bool
    scored: bool
    before: Estimate
    after: Estimate
    change: Change
    search: Search = field(default_factory=Search)
    shifts: tuple[Shift, ...] = ()
    periods: Periods | None = None
    models: Models | None = None
    row: RowDiff | None = None
    dialect: str = ""  # in which the segments' SQL is written
    list_rows: bool = False  # whether its files may name a category of very few rows

    @property
    def table(self) -> Table:
        return self.new.table

    @property
    def sampled(self) -> bool:
        """Whether only a sample of a database's table was read."""
        return bool(self.old.table.population or self.new.table.population)

    @property
    def changed(self) -> bool:
        in_rates = self.periods and self.periods.rates.is_real
        in_errors = self.models and self.models.errors and self.models.errors.change.is_real
        return bool(self.change.is_real or self.search.segments or self.shifts or in_rates or in_errors)

    @property
    def changed_overall(self) -> bool:
        return self.changed and self.change.p_value <= LATER_LEVEL


def make_diff(old: Side, new: Side, *, label: str | None = None, progress: Progress = unwatched) -> Diff:
    if are_two_models(old.predictor, new.predictor):
        return _between_models(old, new, label, progress)
    return _between_periods(old, new, label, progress)


def _between_periods(old: Side, new: Side, label: str | None, progress: Progress) -> Diff:
    own = old.table.explains_model and new.table.explains_model
    answers = [side.predictor.described if own else _recorded(side, old.table) for side in (old, new)]
    target = _target(old, answers, label)
    values, scored = _values((old, new), answers, target) if own else (map(target.values, answers), False)
    groups, is_new = pooled_groups(old, new)
    outcome = Measure(
        np.concatenate([each[side.rows] for each, side in zip(values, (old, new), strict=True)]), groups
    )
    first, second = (Measure(np.where(rows, outcome.values, np.nan), groups) for rows in (~is_new, is_new))
    before, after = _estimate(first, old, target), _estimate(second, new, target)

    X = pooled_attributes(old, new)
    tests = table_tests(X)
    shifts = find_shifts(tests, is_new, groups)
    apart = [each.attribute for each in shifts if each.size >= _APART]
    change = rates = Effects.between(outcome, is_new).change(outcome.known)
    search = Search()
    if len(apart) < X.shape[1]:
        progress(1, 4)
        tests = table_tests(X.drop(columns=apart)) if apart else tests
        effects = Effects.between(outcome, is_new, tests.binned)
        positions = np.concatenate([np.full(len(old.rows), -1), new.rows])
        rates = effects.change(outcome.known)
        search = find_changes(tests, effects, first, second, positions, portion(progress, 2, 4, 4))
    periods = Periods(
        rates=rates,
        rates_changed=rates.is_real or bool(search.segments and rates.p_value <= LATER_LEVEL),
        mix=change.value - rates.value,
        apart=tuple(apart),
        added=_only_in(new.table, old.table),
        removed=_only_in(old.table, new.table),
    )
    return Diff(
        old=old,
        new=new,
        target=target,
        own=own,
        scored=scored,
        before=before,
        after=after,
        change=change,
        search=search,
        # That the later period has later dates is no news.
        shifts=tuple(
            each for each in shifts if each.attribute not in apart or kind_of(X[each.attribute]) != DATE
        ),
        periods=periods,
    )


def _between_models(old: Side, new: Side, label: str | None, progress: Progress) -> Diff:
    table, sides = new.table, (old, new)
    answers = [
        side.predictor.predictions(portion(progress, n, n + 1, 3)).values for n, side in enumerate(sides)
    ]
    target = _target(old, answers, label)
    values, scored = _values(sides, answers, target)
    positions = np.arange(len(table.frame))
    known = ~np.isnan(values).any(axis=0) & np.isin(positions, new.rows)
    first, second = (Measure(np.where(known, each, np.nan), table.groups) for each in values)
    before, after = _estimate(first, old, target), _estimate(second, new, target)
    effects = Effects.paired(first.values, second.values, table.groups)
    tests = table_tests(table.all_columns[attributes(old.table, table)])
    search = find_changes(tests, effects, first, second, positions, portion(progress, 2, 3, 3))

    old_errors, new_errors = (
        target.errors(each, side.predictor.recorded) for each, side in zip(answers, sides, strict=True)
    )
    errors = Effects.paired(old_errors, new_errors, table.groups)
    judged = np.intersect1d(errors.known, new.rows)

    def contest(rows: Ints) -> Contest | None:
        if not len(rows := np.intersect1d(rows, judged)):
            return None
        return Contest(float(old_errors[rows].mean()), float(new_errors[rows].mean()), errors.change(rows))

    segments = (
        replace(each, errors=contest(np.flatnonzero(met)))
        for each, met in zip(search.segments, search.members, strict=True)
    )
    models = Models(
        labels=_label_pairs([each.iloc[new.rows] for each in answers]) if isinstance(target, Classes) else {},
        rose=int((effects.products > 0).sum()),
        fell=int((effects.products < 0).sum()),
        errors=contest(new.rows),
    )
    return Diff(
        old=old,
        new=new,
        target=target,
        own=True,
        scored=scored,
        before=before,
        after=after,
        change=effects.change(effects.known),
        search=replace(search, segments=tuple(segments)),
        models=models,
    )


def _recorded(side: Side, old: Table) -> pd.Series:
    """Classes that were cut from numbers are cut again where the old table's were."""
    table = side.table
    if table.recorded is None:
        raise InputError(
            f"Only one side has a model, so outcomes are compared, but none are recorded {side.name}."
        )
    if not (edges := cut_edges(old.all_columns[old.target], old.options)):
        return table.y
    return shape_classes(table.all_columns[table.target], edges, old.options, strict=False)


def _target(old: Side, answers: list[pd.Series], label: str | None) -> Target:
    """That of the old side. A class that only the new side has may be asked for too."""
    target = old.predictor.target
    if isinstance(target, Classes):
        first, second = ({*class_names(each).dropna()} for each in answers)
        if len(first) > 1 and len(second) > 1 and first.isdisjoint(second):
            raise InputError(
                f"The two sides have no class in common: one has '{min(first)}' and the other '{min(second)}'. "
                "Give the classes the same names."
            )
        target = replace(target, choices=tuple(sorted({*target.choices, *first, *second})))
    return target.looking_for(label)


def _values(sides: tuple[Side, Side], answers: list[pd.Series], target: Target) -> tuple[list[Floats], bool]:
    """The scores for the class of interest if both sides have them, and otherwise what their answers count as."""
    if isinstance(target, Classes):
        first, second = (side.predictor.scores(target.label) for side in sides)
        if first is not None and second is not None:
            return [first, second], True
    return [target.values(each) for each in answers], False


def _estimate(measure: Measure, side: Side, target: Target) -> Estimate:
    if (found := measure.estimate(measure.known)) is None:
        raise InputError(f"Too few rows have {target.noun} to compare ({side.name}).")
    return found


def _label_pairs(answers: list[pd.Series]) -> dict[tuple[str, str], int]:
    counts = pd.concat(map(class_names, answers), axis=1).value_counts()
    return {(old, new): int(rows) for (old, new), rows in counts.items() if rows}


def _only_in(table: Table, other: Table) -> tuple[str, ...]:
    return tuple(name for name in table.X if name not in other.all_columns)
