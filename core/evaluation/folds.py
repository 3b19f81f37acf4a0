"""Which rows each fold holds out."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Flags, Ints
from lazypath.core.data.groups import assign_groups, row_groups
from lazypath.core.errors import InputError, Option, unknown

# In place of a fold's number: the earliest rows of a table in time, which are only learned from.
EARLIEST = -2
_EARLIEST_SHARE = 0.3


@dataclass(frozen=True)
class Scheme:
    """Stratified cross-validation in `splits` folds, repeated `repeats` times.

    In every method, `groups` gives the same number to rows that must stay in one fold, or is None.
    """

    name: str
    title: str
    splits: int
    repeats: int

    def falls_back(self, y: Ints, groups: Ints | None = None) -> bool:
        """Whether no class has a row (or group) for every fold, so that each is held out alone instead."""
        return bool(_units_by_class(y, groups).max() < self.splits)

    def folds(self, y: Ints, seed: int = 0, groups: Ints | None = None) -> list[Ints]:
        """The rows that each fold holds out. Without groups, these are scikit-learn's folds for this seed."""
        from sklearn.model_selection import RepeatedStratifiedKFold

        if groups is not None:
            return self._grouped_folds(y, seed, groups)
        if self.falls_back(y):
            return list(np.arange(len(y))[:, None])
        splitter = RepeatedStratifiedKFold(n_splits=self.splits, n_repeats=self.repeats, random_state=seed)
        with warnings.catch_warnings():
            # `cautions` says the same, and names the class.
            warnings.filterwarnings("ignore", "The least populated class")
            return [test for _, test in splitter.split(y, y)]

    def _grouped_folds(self, y: Ints, seed: int, groups: Ints) -> list[Ints]:
        if self.falls_back(y, groups):
            return [np.flatnonzero(groups == group) for group in np.unique(groups)]
        random = np.random.default_rng(seed)
        repeats = [assign_groups(y, groups, self.splits, random) for _ in range(self.repeats)]
        return [np.flatnonzero(fold_of == fold) for fold_of in repeats for fold in range(self.splits)]

    def cautions(self, y: Ints, classes: tuple[str, ...], groups: Ints | None = None) -> list[str]:
        unit = "row" if groups is None else "group"
        if self.falls_back(y, groups):
            return [f"No class has {self.splits} {unit}s, so each {unit} is held out alone (leave-one-out)."]
        sizes = zip(classes, _units_by_class(y, groups).tolist(), strict=True)
        small = ", ".join(f"'{name}' ({size})" for name, size in sizes if size < self.splits)
        if not small:
            return []
        return [f"Some folds test no row of a class with fewer than {self.splits} {unit}s: {small}."]


SCHEMES = {
    each.name: each
    for each in (Scheme("5x2", "5×2 stratified folds", 2, 5), Scheme("10", "10 stratified folds", 10, 1))
}


def find_scheme(name: str | int) -> Scheme:
    if str(name) not in SCHEMES:
        raise unknown("kind of folds", name, SCHEMES)
    return SCHEMES[str(name)]


def copies_in(X: pd.DataFrame, y: pd.Series) -> Ints | None:
    """The groups of a table that has no ID column. If X and y do not match, the fit says so."""
    return row_groups(X, y) if len(X) == len(y) and not X.empty else None


def groups_among(groups: Ints | None, rows: Ints) -> Ints | None:
    """The groups of these rows, numbered from 0; None if no two of the rows share one."""
    if groups is None:
        return None
    distinct, numbers = np.unique(np.asarray(groups)[rows], return_inverse=True)
    if len(distinct) == 1:
        raise InputError(
            "All rows have the same ID, so none can be held out from the others. Choose another column with ",
            Option("id_column"),
            ".",
        )
    return numbers if len(distinct) < len(rows) else None


def forward_folds(times: pd.Series, splits: int) -> Ints:
    """Each row's fold, in the order of time. Rows of one time stay together, and a row without one gets -1."""
    if times.nunique() < 2:
        raise InputError(
            f"'{times.name}' does not have two different times, so no row is later than another. Change ",
            Option("time"),
            ".",
        )
    earlier = (times.rank(method="min").to_numpy(float, na_value=np.nan) - 1) / times.count()
    first = min(_EARLIEST_SHARE, np.nanmax(earlier))
    held, folds = earlier >= first, np.where(np.isnan(earlier), -1, EARLIEST)
    periods = np.floor((earlier[held] - first) / (1 - first) * splits + 1e-9)
    folds[held] = np.unique(periods, return_inverse=True)[1]
    return folds


def is_forward(folds: Ints) -> bool:
    return bool((folds == EARLIEST).any())


def training_rows(folds: Ints, number: int) -> Flags:
    """The rows that a fold's model learns from: those of the other folds or, in time, only the earlier ones."""
    others = folds < number if is_forward(folds) else folds != number
    return others & (folds != -1)


def fold_of(folds: Ints, row: int) -> tuple[int, ...]:
    """The rows that the model of this row's fold did not see. There are none if the row is in no fold."""
    if folds[row] < 0:
        return ()
    unseen = ~training_rows(folds, folds[row]) if is_forward(folds) else folds == folds[row]
    return tuple(np.flatnonzero(unseen).tolist())


def count_groups(groups: Ints | None) -> int | None:
    return None if groups is None else len(np.unique(groups))


def _units_by_class(y: Ints, groups: Ints | None) -> Ints:
    """For each class, how many rows have it, or how many groups hold such a row."""
    return np.bincount(y if groups is None else np.unique(np.stack([y, groups]), axis=1)[0])
