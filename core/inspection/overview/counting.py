"""The segments and groups that a sample gave, counted in all rows of the table that it stands for."""

from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import t

from lazypath.core.data.arrays import wilson_interval
from lazypath.core.data.reading import Table
from lazypath.core.data.target import Amount, Target
from lazypath.core.database.tally import Tally
from lazypath.core.trace import Condition
from lazypath.core.trace.rule_writer import Inexpressible

from .segments import Segment, Segmentation
from .statistics import Estimate, high_values


def at_random(values: pd.Series, table: Table) -> pd.Series:
    """Without the rows that a sample has only because their class is rare, which would bias a rate."""
    return values.where(table.at_random)


def in_all_rows(found: Segmentation, table: Table, target: Target | None) -> Segmentation:
    """With a `target`, the cases are counted too. Predictions, and so their cases, exist only for the sample."""
    if table.population is None:
        return found
    with suppress(Inexpressible):
        return _counted(found, table, target)
    return found


def estimate_of(tally: Tally, target: Target, table: Table) -> Estimate | None:
    """The rate or the mean of the recorded outcome. Rows that share an ID count as one in its interval."""
    if (known := tally.known) < 2:
        return None
    independent = known if table.groups is None else known * len(np.unique(table.groups)) / len(table.groups)
    if not isinstance(target, Amount):
        rate = tally.counts.get(target.label, 0) / known
        low, high = wilson_interval(rate, independent)
        return Estimate(rate, min(low, rate), max(high, rate), known)
    mean = tally.total / known
    variance = max(tally.squares - known * mean**2, 0) / (known - 1)
    margin = float(t.ppf(0.975, max(independent - 1, 1)) * np.sqrt(variance / independent))
    return Estimate(mean, mean - margin, mean + margin, known)


def _counted(found: Segmentation, table: Table, target: Target | None) -> Segmentation:
    population, size = table.population, len(found.segments)
    of_interest = (_half(table, target),) if isinstance(target, Amount) else ()

    def combine(tests: list[Any]) -> list[Any]:
        cases, every, *met = tests
        anywhere = reduce(or_, met, ~every)
        twice = sum(each.ifelse(1, 0) for each in (~every, *met)) > 1
        new = [cases & each & ~reduce(or_, met[:place], ~every) for place, each in enumerate(met)]
        return [every, cases, ~anywhere, twice, *met, *(cases & each for each in met), *new]

    whole, cases, rest, twice, *others = population.count_tests(
        [of_interest, (), *(each.conditions for each in found.segments)], combine
    )
    segments = [
        _segment(each, table, target, *others[place::size]) for place, each in enumerate(found.segments)
    ]
    found = replace(
        found,
        segments=tuple(segments),
        table_rows=whole.rows,
        covered=whole.rows - rest.rows,
        overlap=twice.rows,
    )
    if target is None or (base := estimate_of(whole, target, table)) is None:
        return found
    return replace(
        found,
        base=base.value,
        known=whole.known,
        cases=_cases(cases, target),
        rest=estimate_of(rest, target, table),
        all_rows=True,
    )


def _segment(segment: Segment, table: Table, target: Target | None, *tallies: Tally) -> Segment:
    met, cases, new = tallies
    stored = table.population.stored({each.attribute for each in segment.conditions}, segment.stored_columns)
    counted = replace(segment, rows=met.rows, stored_columns=stored)
    if target is None:
        return counted
    of_interest = _cases(cases, target)
    if isinstance(target, Amount):
        counts = {target.label: of_interest, "other": met.known - of_interest}
    else:
        counts = {name: met.counts.get(name, 0) for name in segment.counts}
    estimate = estimate_of(met, target, table) or segment.estimate
    return replace(
        counted, cases=of_interest, new_cases=_cases(new, target), counts=counts, estimate=estimate
    )


def _cases(tally: Tally, target: Target) -> int:
    return tally.known if isinstance(target, Amount) else tally.counts.get(target.label, 0)


def _half(table: Table, target: Target) -> Condition:
    """The high or the low amounts, as the sample divides them."""
    values = target.values(table.y.dropna())
    low = target.label == "low"
    inside = high_values(-values if low else values)
    cut = float(values[inside == low].max(initial=values.min()))
    return Condition(table.target, "<=" if low else ">", cut, repr(cut))
