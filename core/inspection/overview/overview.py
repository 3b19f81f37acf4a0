"""The segments of a table's outcome and of its errors, and all the parts of an overview together."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Flags
from lazypath.core.data.reading import Table
from lazypath.core.estimators import Setup
from lazypath.core.explainer import table_explainer
from lazypath.core.progress import Progress, portion, unwatched

from .comparison import GroupComparison, compare_groups, group_column
from .covering import table_tests
from .focus import Focus, choose_focus, class_names
from .predictions import Predictions, cross_validate, own_predictions, recorded_values
from .segments import LEVEL, Mistake, Segment, Segmentation, find_segments, typical_row
from .statistics import Measure


@dataclass(frozen=True, eq=False)
class Overview:
    """`segments` describe the recorded outcome or, if the table has the user's own model, what that gives."""

    table: Table
    focus: Focus
    segments: Segmentation
    predictions: Predictions | None = None
    errors: Segmentation | None = None
    groups: GroupComparison | None = None

    @property
    def own(self) -> bool:
        return self.table.explains_model


def make_overview(
    table: Table,
    setup: Setup,
    *,
    label: str | None = None,
    group: str | None = None,
    progress: Progress = unwatched,
) -> Overview:
    """`setup` is the method to cross-validate, unless the table comes with the user's own model."""
    own = own_predictions(table, table_explainer(table)) if table.explains_model else None
    outcomes = own.values if own else table.y
    focus, column = choose_focus(outcomes, label, table.amount), group and group_column(table, group)
    segments = outcome_segments(table, outcomes, focus, portion(progress, 0, 10, 100))
    predictions = own or cross_validate(setup, table, portion(progress, 10, 90, 100))
    errors = error_segments(table, predictions, portion(progress, 90, 100, 100))
    groups = compare_groups(table, column, predictions, focus) if column else None
    return Overview(table, focus, segments, predictions, errors, groups)


def outcome_segments(
    table: Table, outcomes: pd.Series, focus: Focus, progress: Progress = unwatched
) -> Segmentation:
    """Where `outcomes`, the recorded column or a model's predictions, have the class or the high or low amounts."""
    measure = Measure(focus.values(outcomes), table.groups)
    low = focus == Focus("low", amount=True)
    found = find_segments(table_tests(table.X), measure, low=low, progress=progress)

    def counted(segment: Segment) -> Segment:
        met = segment.matches(table.X)
        if not focus.amount:
            return replace(segment, counts=_class_counts(outcomes, met))
        others = int(outcomes[met].count()) - segment.cases
        return replace(segment, counts={focus.label: segment.cases, "other": others})

    return replace(found, segments=tuple(map(counted, found.segments)))


def error_segments(table: Table, predictions: Predictions, progress: Progress = unwatched) -> Segmentation:
    """Where the predicted class is most often wrong, or the predicted amount is furthest from the recorded one."""
    if table.amount:
        return _amount_errors(table, predictions, progress)
    pairs = pd.DataFrame(
        {"predicted": class_names(predictions.values), "recorded": class_names(recorded_values(table))}
    )
    known = pairs.notna().all(axis=1).to_numpy()
    wrong = known & (pairs["predicted"].astype(str) != pairs["recorded"].astype(str)).to_numpy()
    tests = table_tests(table.X)
    found = find_segments(tests, Measure(np.where(known, wrong, np.nan), table.groups), progress=progress)
    if predictions.folds is not None and not found.too_small and _guessing(pairs, table):
        found = replace(found, segments=(), covered=0, overlap=0, rest=None, guessing=True)

    def directed(segment: Segment) -> Segment:
        met = segment.matches(table.X)
        mistakes = _mistakes(pairs[met & wrong])
        commonest = (pairs["predicted"] == mistakes[0].predicted) & (
            pairs["recorded"] == mistakes[0].recorded
        )
        typical = typical_row(tests, np.flatnonzero(met & commonest))
        return replace(segment, counts=_class_counts(table.y, met), mistakes=mistakes, typical_row=typical)

    return replace(found, segments=tuple(map(directed, found.segments)), mistakes=_mistakes(pairs[wrong]))


def _amount_errors(table: Table, predictions: Predictions, progress: Progress) -> Segmentation:
    as_numbers = Focus("high", amount=True).values
    errors = as_numbers(predictions.values) - as_numbers(recorded_values(table))
    found = find_segments(table_tests(table.X), Measure(np.abs(errors), table.groups), progress=progress)

    def directed(segment: Segment) -> Segment:
        own = errors[segment.matches(table.X)]
        counts = {
            "too_high": int((own > 0).sum()),
            "too_low": int((own < 0).sum()),
            "exact": int((own == 0).sum()),
        }
        return replace(segment, counts=counts, bias=float(np.nanmean(own)))

    return replace(found, segments=tuple(map(directed, found.segments)))


def _guessing(pairs: pd.DataFrame, table: Table) -> bool:
    """Whether predictions vary but have nothing to do with the classes, in a table that shows no segment either.

    Such a method has learnt noise from both halves, so the second half would confirm mistakes that are only chance.
    """
    labels, p_values = pairs["predicted"].cat.categories, []
    for focus in map(Focus, labels):
        recorded = Measure(focus.values(pairs["recorded"]), table.groups)
        p_values.append(
            recorded.p_value(recorded.known, focus.values(pairs["predicted"])[recorded.known] == 1)
        )
    at_chance = len(labels) > 1 and min(p_values) * len(labels) > LEVEL
    return at_chance and not outcome_segments(table, table.y, choose_focus(table.y)).segments


def _class_counts(labels: pd.Series, met: Flags) -> dict[str, int]:
    return class_names(labels)[met].value_counts(sort=False).to_dict()


def _mistakes(pairs: pd.DataFrame) -> tuple[Mistake, ...]:
    counts = pairs.value_counts()
    return tuple(
        Mistake(predicted, recorded, int(rows)) for (predicted, recorded), rows in counts.items() if rows
    )
