"""Each row's amount from a regressor that has not seen the row, beside the mean of that regressor's rows."""

import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.reading import Table
from lazypath.core.errors import InputError
from lazypath.core.progress import Progress, unwatched

from .folds import SCHEMES, groups_among
from .held_out import MOST_ROWS, fold_samples

if TYPE_CHECKING:
    from lazypath.core.estimators import PathEstimator, Setup

_SCHEME = SCHEMES["10"]


@dataclass(frozen=True)
class AmountErrors:
    """How far the estimates for some `rows` were from the recorded amounts.

    `error` is the mean absolute error, and `trivial_error` that of always predicting the training rows' mean.
    `r2` is the fraction of the squared error of that mean which the estimates remove. It is None if the mean makes
    no error. `coverage` is the rate of amounts inside their 80% range, if they have one.
    """

    rows: int
    error: float
    trivial_error: float
    r2: float | None
    coverage: float | None
    description: str = ""

    @classmethod
    def of(
        cls,
        recorded: Floats,
        amounts: Floats,
        intervals: Floats | None,
        means: Floats | float,
        description: str = "",
    ) -> "AmountErrors":
        errors, trivial = amounts - recorded, means - recorded
        return cls(
            len(recorded),
            float(np.abs(errors).mean()),
            float(np.abs(trivial).mean()),
            float(1 - errors @ errors / (trivial @ trivial))
            if np.ptp(recorded) and trivial @ trivial
            else None,
            None
            if intervals is None
            else float(((intervals[:, 0] <= recorded) & (recorded <= intervals[:, 1])).mean()),
            description,
        )

    @property
    def beats_trivial(self) -> bool:
        return self.error < self.trivial_error * (1 - 1e-9)


def amount_folds(table: Table) -> Ints:
    """Each row's fold, or -1 without an amount. Related rows stay together, and few rows each get their own."""
    known = np.flatnonzero(table.y.notna())
    if len(known) < 2:
        raise InputError("Only one row has an amount, so none can be held out.")
    folds = np.full(len(table.frame), -1)
    for number, fold in enumerate(
        _SCHEME.folds(np.zeros_like(known), groups=groups_among(table.groups, known))
    ):
        folds[known[fold]] = number
    return folds


def training_means(table: Table, folds: Ints) -> Floats:
    """For each row, the mean amount of the rows outside its fold."""
    amounts = table.y.to_numpy(float, na_value=np.nan)
    return np.array([np.nanmean(amounts[folds != fold]) for fold in range(folds.max() + 1)])[folds]


def held_out_errors(
    setup: "Setup", table: Table, *, most_rows: int = MOST_ROWS, progress: Progress = unwatched
) -> AmountErrors:
    """By 10-fold cross-validation with seed 0. Beyond `most_rows`, only a seeded sample is estimated."""
    folds, X = amount_folds(table), table.X
    members: list[Ints] = [np.flatnonzero(folds == fold) for fold in range(folds.max() + 1)]
    samples = fold_samples(members, most_rows)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*without an amount")
        model: PathEstimator = setup.regressor(table).fit(X, table.y, table.groups)
    parts: list[Outcomes] = []
    for fold, sample in zip(members, samples, strict=False):
        progress(len(parts), len(samples))
        parts.append(model.without(fold.tolist()).outcomes(X.iloc[sample]))
    rows, found, known = np.concatenate(samples), Outcomes.joined(parts), int((folds >= 0).sum())
    assert found.amounts is not None and found.intervals is not None
    which = f"all {known:,}" if len(rows) == known else f"a sample of {len(rows):,} of the {known:,}"
    together = "" if table.groups is None else ", with rows of the same ID or exact copies kept in one fold"
    return AmountErrors.of(
        table.y.iloc[rows].to_numpy(float),
        found.amounts,
        found.intervals,
        training_means(table, folds)[rows],
        f"{len(members)} folds, on {which} rows{together}",
    )
