"""The attributes whose values differ between two periods."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.stats import hypergeom

from lazypath.core.algorithms.guided.binary_splits import BinarySplits
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.trace import Condition

# A table's attributes are usually known far better than its rates, so their test can be stricter.
_LEVEL = 0.001
# A smaller shift is of no interest even where many rows make it certain, unless a value came or went.
_LEAST_SHIFT = 0.02
_LEAST_ROWS = 5


@dataclass(frozen=True)
class Shift:
    """`size` runs from 0 to 1: the share of rows that would have to change their category, or the largest gap
    between the shares under any cut. `condition` is the test whose share moved most, from `before` to `after`.
    `new` and `vanished` count the rows of each category that only one period has.
    """

    attribute: str
    size: float
    condition: Condition
    before: float
    after: float
    new: Mapping[str, int]
    vanished: Mapping[str, int]


def find_shifts(tests: BinarySplits, is_new: Flags, groups: Ints | None) -> list[Shift]:
    """The largest first. Each of the overview's tests gets Fisher's exact test, with Bonferroni's correction."""
    periods = np.column_stack([~is_new, is_new]).astype(float)
    totals, encoders = periods.sum(axis=0), tests.binned.encoders
    counts = tests.sums(tests.slots(np.arange(len(is_new))), periods)[0]  # [slot, period]
    shares = counts / totals
    gaps = np.abs(shares[:, 1] - shares[:, 0])
    one_sided = (counts.min(axis=1) == 0) & (counts.max(axis=1) > 0)
    usable = np.isfinite(tests.plainness[0]) & (counts.sum(axis=1) >= _LEAST_ROWS)
    usable &= totals.sum() - counts.sum(axis=1) >= _LEAST_ROWS
    tried = np.bincount(tests.attribute, usable)[tests.attribute] * len(encoders)
    usable &= (gaps >= _LEAST_SHIFT) | one_sided
    usable[usable] = _p_values(shares[usable], _independent_rows(is_new, groups)) * tried[usable] <= _LEVEL

    shifts = []
    for place in np.unique(tests.attribute[usable]).tolist():
        attribute, own = encoders[place].attribute, tests.attribute == place
        slot = int(np.where(own & usable, gaps, -1).argmax())
        rows = dict(zip(map(str, attribute.values), counts[own].astype(int).tolist(), strict=False))
        shifts.append(
            Shift(
                attribute.name,
                float(gaps[own].sum() / 2 if attribute.nominal else gaps[slot]),
                tests.conditions(slot, np.nan)[0],
                float(shares[slot, 0]),
                float(shares[slot, 1]),
                new={name: after for name, (before, after) in rows.items() if after and not before},
                vanished={name: before for name, (before, after) in rows.items() if before and not after},
            )
        )
    return sorted(shifts, key=lambda shift: -shift.size)


def _independent_rows(is_new: Flags, groups: Ints | None) -> Ints:
    """In each period. Related rows may have the same values, so they count as one."""
    units = np.arange(len(is_new)) if groups is None else groups
    sizes = [np.bincount(units[period]) for period in (~is_new, is_new)]
    return np.array([round(each.sum() ** 2 / (each @ each)) for each in sizes])


def _p_values(shares: Floats, rows: Ints) -> Floats:
    counts = np.round(shares * rows).astype(int)
    # The upper tail of one period's count is the lower tail of the other's.
    higher = shares.argmax(axis=1)
    larger = counts[np.arange(len(counts)), higher]
    return 2 * hypergeom.sf(larger - 1, rows.sum(), counts.sum(axis=1), rows[higher])
