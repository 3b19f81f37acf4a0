"""Where the errors are: injected, shown by a clean copy, or implied by dependencies."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.dataset import Dataset, Rows

from .dependencies import Dependency, by_majority


@dataclass(frozen=True, eq=False)
class DirtyRows:
    """Training rows as they stand, and the `right[attribute, row]` that checking each cell would give."""

    data: Dataset
    right: Floats
    checkable: Flags

    @cached_property
    def wrong(self) -> Flags:
        return differs(self.data.cells, self.right)


@dataclass(frozen=True, eq=False)
class Errors:
    """A table, and how its errors are known. `other_keys` codes the set-aside keys of dependencies.

    Cleaning reaches only the attributes of rows with a class. `without_class` counts the errors in the other
    rows, and `wrong_classes` the rows to which the clean copy gives another class.
    """

    given: Dataset
    rate: float | None
    copy: Floats | None
    dependencies: tuple[Dependency, ...]
    other_keys: Mapping[str, Floats]
    without_class: int = 0
    wrong_classes: int = 0
    times: pd.Series | None = None  # of the `given` rows, if a column orders them

    @cached_property
    def checkable(self) -> Flags:
        """Dependencies say nothing about an attribute that stands on no right-hand side."""
        repaired = [each.attribute for each in self.dependencies]
        return np.array([name in repaired or not repaired for name in self.given.names])

    @cached_property
    def truth(self) -> Dataset:
        """The best that is known of every row. Trees are scored on rows of this."""
        if self.rate is not None:
            return self.given
        return replace(self.given, cells=self.dirty_rows(np.arange(len(self.given)), 0).right)

    def dirty_rows(self, rows: Ints, seed: int, rate: float | None = None) -> DirtyRows:
        """These rows with the table's errors, or with errors injected at `rate` in their place."""
        rate = self.rate if rate is None else rate
        data = rows_of(self.given if rate is None else self.truth, rows)
        right = data.cells
        if rate is not None:
            data = replace(data, cells=inject(right, np.where(self.checkable, rate, 0.0), seed))
        elif self.copy is not None:
            right = self.copy[:, rows]
        return DirtyRows(data, self._repaired(data, rows) if self.dependencies else right, self.checkable)

    def _repaired(self, data: Dataset, rows: Ints) -> Floats:
        return repaired_by(
            self.dependencies, data, {name: key[rows] for name, key in self.other_keys.items()}
        )


def repaired_by(dependencies: tuple[Dependency, ...], data: Rows, other_keys: Mapping[str, Floats]) -> Floats:
    """Dependencies apply in the order stated, each to the result of those before."""
    cells = data.cells.copy()
    columns = {**other_keys, **dict(zip(data.names, cells, strict=True))}
    for each in dependencies:
        column = columns[each.attribute]
        column[:] = by_majority([columns[name] for name in each.keys], column)
    return cells


def inject(cells: Floats, rates: Floats, seed: int) -> Floats:
    """Each value, with its attribute's chance, becomes another of the column's distinct values.

    Under one seed, the errors at a lower rate are among those at a higher one.
    """
    random, dirty = np.random.default_rng([seed, 1]), cells.copy()
    for column, rate in zip(dirty, rates, strict=True):
        known = ~np.isnan(column)
        values = np.unique(column[known])
        if len(values) > 1:
            hit = known & (random.random(len(column)) < rate)
            shift = random.integers(1, len(values), len(column))[hit]
            column[hit] = values[(np.searchsorted(values, column[hit]) + shift) % len(values)]
    return dirty


def differs(these: Floats, those: Floats) -> Flags:
    return (these != those) & ~(np.isnan(these) & np.isnan(those))


def rows_of(data: Dataset, rows: Ints) -> Dataset:
    """Unlike `Dataset.subset`, this keeps every class, so that labels compare across subsets."""
    positions, groups = data.positions[rows], None if data.groups is None else data.groups[rows]
    return replace(data, cells=data.cells[:, rows], y=data.y[rows], positions=positions, groups=groups)
