"""Segments that hold: found on one half of a table, then confirmed and measured on the other half."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.algorithms.guided.binary_splits import BinarySplits
from lazypath.core.data.arrays import Flags, Ints
from lazypath.core.data.attributes import stored_columns
from lazypath.core.data.groups import assign_groups
from lazypath.core.data.stored import StoredColumn
from lazypath.core.data.target import LEAST_CASES
from lazypath.core.evaluation.ranks import holm_adjusted
from lazypath.core.progress import Progress, unwatched
from lazypath.core.trace import Condition
from lazypath.core.trace.conditions import merged
from lazypath.core.trace.selection import matches
from lazypath.core.trace.sql import to_sql

from .covering import MOST_RULES, Rule, cover, meets
from .statistics import Estimate, Measure, high_values

# Each segment must pass at the first level, and the strongest at the second. Both allow for the rules tried.
LEVEL, FIRST_LEVEL = 0.05, 0.01
# The fewest independent rows, and the fewest on the rarer side, with which a segment could be confirmed.
LEAST_ROWS = 40
# The search looks at no more rows or cells than this. All the other rows confirm.
_MOST_ROWS, _MOST_CELLS, _ENOUGH_ROWS = 50_000, 1_000_000, 2_000
_TYPICAL_AMONG = 2_000


@dataclass(frozen=True)
class Mistake:
    """The rows with one predicted class and another recorded class."""

    predicted: str
    recorded: str
    rows: int


@dataclass(frozen=True, kw_only=True)
class Segment:
    """A rule whose rows have a higher rate, or a higher or lower mean, than the table.

    Only `estimate` and `p_value` come from the confirming rows alone. The counts are those of the whole table:
    `rows` meet the rule, `cases` of them are rows of interest, and `new_cases` of those are in no earlier
    segment. `typical_row` is a position, from 0. `same_rows_as` is another rule with nearly the same rows.
    `counts` has the rows of each class. For an amount it has the cases and the "other" rows, and for an amount's
    errors the predictions that are "too_high", "too_low" or "exact". A segment of errors has its `mistakes`, most
    frequent first, or for an amount its mean of predicted − recorded as `bias`.
    """

    conditions: tuple[Condition, ...]
    rows: int
    cases: int
    new_cases: int
    estimate: Estimate
    p_value: float
    typical_row: int
    same_rows_as: tuple[Condition, ...] = ()
    counts: Mapping[str, int] = field(default_factory=dict)
    mistakes: tuple[Mistake, ...] = ()
    bias: float | None = None
    stored_columns: Mapping[str, StoredColumn] = field(default_factory=dict)

    def to_sql(self, dialect: str | None = None) -> str:
        """A condition that selects the segment's rows in the user's own table. It may raise `InputError`."""
        return to_sql(self.conditions, self.stored_columns, dialect)

    def matches(self, rows: Any) -> Flags:
        return matches(self.conditions, rows)


@dataclass(frozen=True, eq=False, kw_only=True)
class Segmentation:
    """The confirmed segments, in the order in which they were found.

    `base` is the rate or mean of the `known` rows, which have a value. `cases` of them are of interest: they
    have the class, or a mistake, or an amount in the upper (or lower) half. `confirming` marks the rows that the
    search never saw. `tried` rules were tested on them. `overlap` rows of the `covered` are in several segments.
    `rest` is measured on the confirming rows that are in no segment. `mistakes` are those of the whole table.
    No segment of errors is given if the method is only `guessing`.

    If the table is a sample of `table_rows` rows, a database has counted each segment's `rows`, the `covered` and
    the `overlap` in all of them. With `all_rows`, it has also counted the cases and measured the estimates.
    """

    segments: tuple[Segment, ...] = ()
    base: float
    known: int
    cases: int
    too_small: bool
    guessing: bool = False
    confirming: Flags
    searched: int = 0
    tried: int = 0
    covered: int = 0
    overlap: int = 0
    rest: Estimate | None = None
    mistakes: tuple[Mistake, ...] = ()
    table_rows: int | None = None
    all_rows: bool = False

    @property
    def covered_cases(self) -> int:
        return sum(segment.new_cases for segment in self.segments)

    def containing(self, values: Mapping[str, Any]) -> list[int]:
        """The places in `segments` of those that a row is in, from its value of each attribute."""
        row = pd.DataFrame([values])
        return [place for place, segment in enumerate(self.segments) if segment.matches(row)[0]]


def find_segments(
    tests: BinarySplits, measure: Measure, *, low: bool = False, progress: Progress = unwatched
) -> Segmentation:
    """Where a measure is high, or with `low` where it is low. `tests` are those of `table_tests`."""
    directed, known = Measure(-measure.values, measure.groups) if low else measure, measure.known
    cases, confirming = np.zeros((2, len(measure.values)), dtype=bool)
    cases[known] = (
        measure.values[known] == (not low) if measure.is_rate else high_values(directed.values[known])
    )
    units = known if measure.groups is None else measure.groups[known]
    sides = [len(np.unique(units[side])) for side in (cases[known], ~cases[known])]
    too_small = len(np.unique(units)) < LEAST_ROWS or min(sides) < LEAST_CASES
    base = float(measure.values[known].mean()) if len(known) else 0.0
    whole: dict[str, Any] = {
        "base": base,
        "known": len(known),
        "cases": int(cases.sum()),
        "too_small": too_small,
    }
    if too_small:
        return Segmentation(**whole, confirming=confirming)

    searched, unseen = _halves(known, cases[known], units, len(tests.binned.encoders))
    confirming[unseen] = True
    found: list[list[Rule]] = []
    progress(0, MOST_RULES)
    for rules in cover(tests, directed, searched):
        found.append(rules)
        progress(len(found), MOST_RULES)
    p_values = _confirm(tests, directed, unseen, [rules[0] for rules in found])

    segments, times = [], np.zeros(len(cases), dtype=np.uint8)
    for (rule, *others), p_value in zip(found, p_values, strict=True):
        if p_value > LEVEL or min(p_values) > FIRST_LEVEL:
            continue
        met = meets(tests, rule, tests.binned.codes)
        estimate = measure.estimate(np.flatnonzero(met & confirming))
        assert estimate is not None
        conditions, stored = conditions_of(tests, rule)
        segments.append(
            Segment(
                conditions=conditions,
                stored_columns=stored,
                rows=int(met.sum()),
                cases=int((met & cases).sum()),
                new_cases=int((met & cases & (times == 0)).sum()),
                estimate=estimate,
                p_value=p_value,
                typical_row=typical_row(tests, np.flatnonzero(met & cases)),
                same_rows_as=conditions_of(tests, others[0])[0] if others else (),
            )
        )
        times += met
    return Segmentation(
        **whole,
        segments=tuple(segments),
        confirming=confirming,
        searched=len(searched),
        tried=len(found),
        covered=int((times > 0).sum()),
        overlap=int((times > 1).sum()),
        rest=measure.estimate(np.flatnonzero(confirming & (times == 0))),
    )


def typical_row(tests: BinarySplits, rows: Ints) -> int:
    """The one of these rows whose numbers are nearest their medians, and whose other values are the commonest."""
    rows = rows[:: len(rows) // _TYPICAL_AMONG + 1]
    distances = np.zeros(len(rows))
    for encoder, codes in zip(tests.binned.encoders, tests.binned.codes.take(rows, axis=1), strict=True):
        rates = np.bincount(codes, minlength=encoder.missing_code + 1) / len(rows)
        own = 1 - rates
        if not encoder.attribute.nominal:
            own[:-1] = np.abs(2 * rates.cumsum() - rates - own[-1])[:-1] + rates[-1]
        distances += own[codes]
    return int(rows[distances.argmin()])


def most_searched(attributes: int) -> float:
    """How many rows the search may look at."""
    return np.clip(_MOST_CELLS / attributes, _ENOUGH_ROWS, _MOST_ROWS)


def _halves(rows: Ints, cases: Flags, units: Ints, attributes: int) -> tuple[Ints, Ints]:
    """The rows to search and the rows that confirm. Related rows stay together, and the cases are spread evenly."""
    parts = max(2, int(np.ceil(len(rows) / most_searched(attributes))))
    first = assign_groups(cases.astype(np.intp), units, parts, np.random.default_rng(0)) == 0
    return rows[first], rows[~first]


def _confirm(tests: BinarySplits, measure: Measure, rows: Ints, rules: list[Rule]) -> list[float]:
    """Each rule is tested among the rows that the earlier rules left, so that it cannot borrow their strength."""
    codes, values = tests.binned.codes.take(rows, axis=1), measure.values[rows]
    covered, p_values = np.zeros(len(rows), dtype=bool), []
    for rule in rules:
        met = meets(tests, rule, codes)
        added = met & ~covered
        higher = added.sum() > 1 and min(values[met].mean(), values[added].mean()) > values.mean()
        p_values.append(measure.p_value(rows[~covered], met[~covered]) if higher else 1.0)
        covered |= met
    return holm_adjusted(np.array(p_values)).tolist()


def conditions_of(tests: BinarySplits, rule: Rule) -> tuple[tuple[Condition, ...], dict[str, StoredColumn]]:
    """A rule's conditions, and how their columns stand in the user's table."""
    conditions = merged(tests.conditions(branch // 2, np.nan)[branch % 2] for branch in rule)
    return conditions, stored_columns(tests.binned.data.attributes, {each.attribute for each in conditions})
