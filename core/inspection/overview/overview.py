"""The segments of a table's outcome and of its errors, and all the parts of an overview together."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Flags, Floats
from lazypath.core.data.reading import Table
from lazypath.core.data.target import Amount, Classes, Target, class_names
from lazypath.core.predictors import Predictions, Predictor
from lazypath.core.progress import Progress, portion, unwatched

from .comparison import GroupComparison, compare_groups, group_column
from .counting import at_random, in_all_rows
from .covering import table_tests
from .segments import LEVEL, Mistake, Segment, Segmentation, find_segments, typical_row
from .statistics import Measure


@dataclass(frozen=True, eq=False, repr=False)
class Overview:
    """`segments` describe the recorded outcome or, if it is the user's `own` model, what that gives."""

    table: Table
    target: Target
    own: bool
    segments: Segmentation
    predictions: Predictions | None = None
    errors: Segmentation | None = None
    groups: GroupComparison | None = None
    dialect: str = ""  # in which the segments' SQL is written
    list_rows: bool = False  # whether its files may name a typical row, and groups of very few rows


def make_overview(
    predictor: Predictor,
    *,
    label: str | None = None,
    group: str | None = None,
    progress: Progress = unwatched,
) -> Overview:
    table, target = predictor.table, predictor.target.looking_for(label)
    column = group and group_column(table, group)
    found = outcome_segments(predictor, target, portion(progress, 0, 10, 100))
    predictions = predictor.predictions(portion(progress, 10, 90, 100))
    errors = error_segments(predictor, predictions, portion(progress, 90, 100, 100))
    groups = compare_groups(predictor, column, predictions, target) if column else None
    return replace(found, predictions=predictions, errors=errors, groups=groups)


def outcome_segments(predictor: Predictor, target: Target, progress: Progress = unwatched) -> Overview:
    """An overview with only its first part: where the class of interest, or the high or low amounts, are."""
    table, answers, amount = predictor.table, predictor.described, isinstance(target, Amount)
    measure = Measure(target.values(answers), table.groups)
    low = amount and target.label == "low"
    found = find_segments(table_tests(table.X), measure, low=low, progress=progress)

    def counted(segment: Segment) -> Segment:
        met = segment.matches(table.X)
        if not amount:
            return replace(segment, counts=_class_counts(answers, met))
        others = int(answers[met].count()) - segment.cases
        return replace(segment, counts={target.label: segment.cases, "other": others})

    segments = replace(found, segments=tuple(map(counted, found.segments)))
    segments = in_all_rows(segments, table, target if predictor.can_refit else None)
    return Overview(table, target, not predictor.can_refit, segments)


def error_segments(
    predictor: Predictor, predictions: Predictions, progress: Progress = unwatched
) -> Segmentation:
    """Where the predicted class is most often wrong, or the predicted amount is furthest from the recorded one."""
    table = predictor.table
    drawn = replace(predictions, values=at_random(predictions.values, table))
    return in_all_rows(_error_segments(predictor, drawn, progress), table, None)


def _error_segments(predictor: Predictor, predictions: Predictions, progress: Progress) -> Segmentation:
    table, target, recorded = predictor.table, predictor.target, predictor.recorded
    errors, tests = target.errors(predictions.values, recorded), table_tests(table.X)
    found = find_segments(tests, Measure(errors, table.groups), progress=progress)
    if isinstance(target, Amount):
        signed = target.values(predictions.values) - target.values(recorded)
        segments = (_with_bias(each, signed[each.matches(table.X)]) for each in found.segments)
        return replace(found, segments=tuple(segments))
    pairs = pd.DataFrame({"predicted": class_names(predictions.values), "recorded": class_names(recorded)})
    if predictions.folds is not None and not found.too_small and _guessing(pairs, predictor):
        found = replace(found, segments=(), covered=0, overlap=0, rest=None, guessing=True)

    def directed(segment: Segment) -> Segment:
        met = segment.matches(table.X)
        mistakes = _mistakes(pairs[met & (errors == 1)])
        first = mistakes[0]
        commonest = (pairs["predicted"] == first.predicted) & (pairs["recorded"] == first.recorded)
        typical = typical_row(tests, np.flatnonzero(met & commonest))
        return replace(segment, counts=_class_counts(table.y, met), mistakes=mistakes, typical_row=typical)

    return replace(
        found, segments=tuple(map(directed, found.segments)), mistakes=_mistakes(pairs[errors == 1])
    )


def _with_bias(segment: Segment, signed: Floats) -> Segment:
    sides = {"too_high": signed > 0, "too_low": signed < 0, "exact": signed == 0}
    counts = {name: int(rows.sum()) for name, rows in sides.items()}
    return replace(segment, counts=counts, bias=float(np.nanmean(signed)))


def _guessing(pairs: pd.DataFrame, predictor: Predictor) -> bool:
    """Whether predictions vary but have nothing to do with the classes, in a table that shows no segment either.

    Such a method has learnt noise from both halves, so the second half would confirm mistakes that are only chance.
    """
    labels, p_values = pairs["predicted"].cat.categories, []
    for label in labels:
        target = Classes(predictor.table.target, (label,), label)
        recorded = Measure(target.values(pairs["recorded"]), predictor.table.groups)
        predicted = target.values(pairs["predicted"])[recorded.known] == 1
        p_values.append(recorded.p_value(recorded.known, predicted))
    at_chance = len(labels) > 1 and min(p_values) * len(labels) > LEVEL
    return at_chance and not outcome_segments(predictor, predictor.target).segments.segments


def _class_counts(labels: pd.Series, met: Flags) -> dict[str, int]:
    return class_names(labels)[met].value_counts(sort=False).to_dict()


def _mistakes(pairs: pd.DataFrame) -> tuple[Mistake, ...]:
    counts = pairs.value_counts()
    return tuple(
        Mistake(predicted, recorded, int(rows)) for (predicted, recorded), rows in counts.items() if rows
    )
