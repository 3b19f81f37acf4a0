"""Predictions and their errors in each group of rows that one column defines."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from operator import sub

import numpy as np
import pandas as pd

from lazypath.core.algorithms.guided.cuts import cut_text, round_cuts, roundness
from lazypath.core.algorithms.splitting.conditions import ordered_condition
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.attributes import Attribute, learn_attribute
from lazypath.core.data.reading import Table
from lazypath.core.data.reading.spellings import find
from lazypath.core.data.target import Target
from lazypath.core.database.tally import Tally
from lazypath.core.errors import InputError, Option, unknown
from lazypath.core.predictors import Predictions, Predictor
from lazypath.core.trace import Condition
from lazypath.core.trace.rule_writer import Inexpressible

from .counting import at_random, estimate_of
from .statistics import Estimate, Measure

# A group needs this many independent rows to be judged, and each of its figures this many rows.
LEAST_GROUP_ROWS, LEAST_FIGURE_ROWS = 30, 10
MOST_GROUPS = 30
# A column with more different numbers than this is cut near its quartiles.
_MOST_NUMBERS = 12
_NEAR_QUARTILE = 0.08


@dataclass(frozen=True)
class Subgroup:
    """`figures` has those of `Target.figures`. One is None where no row gives it."""

    name: str
    rows: int
    too_small: bool
    figures: Mapping[str, Estimate | None]

    def judged(self, figure: str) -> Estimate | None:
        """The figure, if it rests on enough rows to be compared."""
        found = self.figures[figure]
        return found if found and found.rows >= LEAST_FIGURE_ROWS and not self.too_small else None


@dataclass(frozen=True)
class GroupComparison:
    """`whole` has the figures of all rows. With `all_rows`, a database counted what a sample cannot."""

    column: str
    groups: tuple[Subgroup, ...]
    whole: Subgroup
    all_rows: bool = False

    def extremes(self, figure: str) -> list[tuple[Subgroup, Estimate]]:
        """The groups with the highest and the lowest figure; none unless two groups can be judged."""
        judged = [(group, found) for group in self.groups if (found := group.judged(figure))]
        judged.sort(key=lambda pair: -pair[1].value)
        return [judged[0], judged[-1]] if len(judged) > 1 else []


def group_column(table: Table, name: str) -> str:
    """The table's spelling of a column that can define groups. It need not be an attribute."""
    if (column := find(name, list(table.all_columns))) is None:
        raise unknown("column", name, table.all_columns)
    if column in (table.target, table.predictions):
        raise InputError(
            f"'{column}' holds the outcome or its prediction, so ", Option("group"), " must name another."
        )
    return column


def compare_groups(
    predictor: Predictor, column: str, predictions: Predictions, target: Target
) -> GroupComparison:
    table, answers = predictor.table, at_random(predictions.values, predictor.table)
    column, figures = group_column(table, column), target.figures(answers, predictor.recorded)
    predicted = target.values(answers)
    measures = {name: Measure(values, table.groups) for name, values in figures.items()}
    has_prediction = Measure(predicted, table.groups)

    def group(name: str, rows: Ints) -> Subgroup:
        size = has_prediction.effective_rows(rows[~np.isnan(predicted[rows])])
        found = {figure: measure.estimate(rows) for figure, measure in measures.items()}
        return Subgroup(name, len(rows), bool(size < LEAST_GROUP_ROWS), found)

    found = [
        (group(name, np.flatnonzero(met)), test) for name, met, test in _groups(table.all_columns[column])
    ]
    whole = group("All rows", np.arange(len(predicted)))
    if table.population is not None:
        with suppress(Inexpressible):
            return _in_all_rows(column, found, whole, table, target)
    return GroupComparison(column, tuple(each for each, _ in found), whole)


def _in_all_rows(
    column: str, found: list[tuple[Subgroup, Condition | None]], whole: Subgroup, table: Table, target: Target
) -> GroupComparison:
    """The rows and the recorded figure of each group. Values that the sample lacks share a group."""
    recorded = next(iter(whole.figures))

    def counted(group: Subgroup, tally: Tally) -> Subgroup:
        figure = None if table.recorded is None else estimate_of(tally, target, table)
        return replace(group, rows=tally.rows, figures={**group.figures, recorded: figure})

    tested = [(group, test) for group, test in found if test]
    total, *tallies = table.population.count([(), *((test,) for _, test in tested)])
    groups = [counted(group, tally) for (group, _), tally in zip(tested, tallies, strict=True)]
    if (rest := reduce(sub, tallies, total)).rows:
        unseen = Subgroup("", 0, True, dict.fromkeys(whole.figures))
        others = next((group for group, test in found if not test), unseen)
        groups.append(counted(replace(others, name="(other values)"), rest))
    return GroupComparison(column, tuple(groups), counted(whole, total), all_rows=True)


def _groups(column: pd.Series) -> Iterator[tuple[str, Flags, Condition | None]]:
    """Every row is in exactly one. Of very many values, the rarest share a group, which has no condition."""
    attribute, cells = learn_attribute(str(column.name), column)
    values, sizes = np.unique(cells[~np.isnan(cells)], return_counts=True)
    if not attribute.nominal and len(values) > _MOST_NUMBERS:
        yield from _ranges(attribute, cells)
    else:
        largest = values[np.argsort(-sizes, kind="stable")]
        own = largest if len(values) <= MOST_GROUPS else largest[: MOST_GROUPS - 1]
        yield from (
            (str(attribute.value(value)), cells == value, _equal(attribute, value)) for value in np.sort(own)
        )
        if others := len(values) - len(own):
            yield f"({others:,} other values)", np.isin(cells, largest[len(own) :]), None
    if np.isnan(cells).any():
        yield "(missing)", np.isnan(cells), Condition(attribute.name, "is_missing")


def _equal(attribute: Attribute, cell: float) -> Condition:
    if attribute.nominal:
        return Condition(attribute.name, "==", attribute.value(cell))
    # A rule tests numbers and times only by ranges.
    ends = (float(np.nextafter(cell, -np.inf)) if attribute.kind == "number" else cell - 1e-3, cell)
    return ordered_condition(attribute, "in", ends, tuple(str(attribute.value(end)) for end in ends))


def _ranges(attribute: Attribute, cells: Floats) -> Iterator[tuple[str, Flags, Condition]]:
    ordered = np.sort(cells[~np.isnan(cells)])
    cuts = round_cuts(attribute, ordered)
    under, ranks = ordered.searchsorted(cuts, "right") / len(ordered), roundness(attribute, cuts)
    chosen = set()
    for away in (np.abs(under - quartile) for quartile in (0.25, 0.5, 0.75)):
        near = away <= max(_NEAR_QUARTILE, away.min())
        chosen.add(float(cuts[np.lexsort((away, -ranks, ~near))[0]]))
    for low, high in pairwise([-np.inf, *sorted(chosen), np.inf]):
        printed = tuple(cut_text(attribute, end) if np.isfinite(end) else None for end in (low, high))
        test = ordered_condition(attribute, "in", (low, high), printed)
        yield test.branch, (cells > low) & (cells <= high), test
