"""Intervals and significance tests that allow for rows which are not independent."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.stats import hypergeom, t

from lazypath.core.data.arrays import Flags, Floats, Ints, wilson_interval


@dataclass(frozen=True)
class Estimate:
    """A rate or a mean with its 95% interval, and the number of rows that it was measured on."""

    value: float
    low: float
    high: float
    rows: int


@dataclass(frozen=True, eq=False)
class Measure:
    """A value for each row of a table, which is NaN where it is unknown. Related rows share a number in `groups`."""

    values: Floats
    groups: Ints | None = None

    @cached_property
    def known(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.values))

    @cached_property
    def is_rate(self) -> bool:
        return bool(np.isin(self.values[self.known], (0, 1)).all())

    @cached_property
    def _correlation(self) -> float:
        """The intraclass correlation: how alike the values of two rows of one group are."""
        assert self.groups is not None
        values, groups = self.values[self.known], self.groups[self.known]
        centred, sizes = values - values.mean(), np.bincount(groups)
        sums, pairs = np.bincount(groups, centred), sizes @ (sizes - 1)
        if not pairs or not centred.any():
            return 1.0
        return float(np.clip((sums @ sums - centred @ centred) / (pairs * centred.var()), 0, 1))

    def effective_rows(self, rows: Ints) -> float:
        """How many independent rows these are worth: their number, divided by Kish's design effect."""
        if self.groups is None or not len(rows):
            return len(rows)
        sizes = np.unique(self.groups[rows], return_counts=True)[1]
        return len(rows) / (1 + (float(sizes @ sizes) / len(rows) - 1) * self._correlation)

    def estimate(self, rows: Ints) -> Estimate | None:
        """With Wilson's interval for a rate and Student's for a mean. None if too few values are known for one."""
        rows = rows[~np.isnan(self.values[rows])]
        if len(rows) < (1 if self.is_rate else 2):
            return None
        values, size = self.values[rows], self.effective_rows(rows)
        mean = float(values.mean())
        if self.is_rate:
            low, high = wilson_interval(mean, size)
            return Estimate(mean, min(low, mean), max(high, mean), len(rows))
        margin = float(t.ppf(0.975, max(size - 1, 1)) * values.std(ddof=1) / np.sqrt(size))
        return Estimate(mean, mean - margin, mean + margin, len(rows))

    def p_value(self, rows: Ints, inside: Flags) -> float:
        """The chance that so many of the high values among `rows` are `inside`, if they were placed at random.

        For a rate this is Fisher's exact test, one-sided. For an amount it is Mood's median test, which
        outliers cannot mislead.
        """
        if inside.all() or not inside.any():
            return 1.0
        high = high_values(self.values[rows])
        sides = [(self.effective_rows(rows[side]), high[side].mean()) for side in (inside, ~inside)]
        (size, hits), (rest, others) = ((round(n), round(n * rate)) for n, rate in sides)
        return float(hypergeom.sf(hits - 1, size + rest, hits + others, size))


def high_values(values: Floats) -> Flags:
    """The ones of a rate. Of amounts, the upper half, as nearly as ties allow."""
    median = np.median(values) if len(values) else 0
    return min(values > median, values >= median, key=lambda high: abs(2 * high.sum() - len(values)))
