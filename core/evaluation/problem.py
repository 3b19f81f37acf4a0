"""A table made ready for cross-validation."""

import hashlib
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from lazypath.core.costs import CostModel, Costs
from lazypath.core.data.arrays import Ints
from lazypath.core.data.dataset import learn_dataset
from lazypath.core.errors import InputError, Option

from .folds import Scheme, forward_folds, groups_among, training_rows


@dataclass(frozen=True, eq=False)
class Problem:
    """The rows that have a class. X stays as it was given, so that each fold encodes it afresh."""

    name: str
    X: pd.DataFrame
    y: Ints  # indexes `classes`
    classes: np.ndarray
    costs: Costs | None
    folds: list[Ints]  # the rows that each holds out
    fingerprint: str  # of the cells and classes
    cautions: tuple[str, ...]
    groups: Ints | None  # equal for related rows, which are kept in one fold
    leave_one_out: bool
    time: str | None = None  # the column that orders the rows
    periods: Ints | None = None  # each row's fold, if there is such a column

    @property
    def tested(self) -> Ints:
        """The rows that some fold holds out."""
        return np.unique(np.concatenate(self.folds))

    def training(self, fold: int) -> Ints:
        if self.periods is not None:
            return np.flatnonzero(training_rows(self.periods, fold))
        return np.delete(np.arange(len(self.y)), self.folds[fold])

    def labels(self, rows: Ints) -> pd.Series:
        return pd.Series(self.classes[self.y[rows]])

    def fit(self, model: Any, X: Any, y: Any, rows: Ints) -> None:
        """Fit on these rows. A model that takes `groups` gets them, for any tuning of its own."""
        from sklearn.utils.validation import has_fit_parameter

        if self.groups is not None and has_fit_parameter(model, "groups"):
            model.fit(X, y, groups=self.groups[rows])
        else:
            model.fit(X, y)

    @property
    def class_names(self) -> tuple[str, ...]:
        return tuple(str(label) for label in self.classes.tolist())

    @property
    def cost_model(self) -> CostModel:
        return CostModel(self.costs or Costs(), self.class_names, [str(name) for name in self.X.columns])


def make_problem(
    name: str,
    X: pd.DataFrame,
    y: pd.Series,
    groups: Ints | None,
    costs: Costs | None,
    scheme: Scheme,
    seed: int,
    times: pd.Series | None = None,
) -> Problem:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*without a class")
            data = learn_dataset(X, y)[0]
        if costs is not None:
            costs.check_names(data.class_names, data.names)
        groups = groups_among(groups, data.positions)
        periods = None if times is None else _periods(times.iloc[data.positions], scheme)
    except InputError as error:
        raise InputError(f"{name}: ", error) from None
    if periods is None:
        folds, cautions = (
            scheme.folds(data.y, seed, groups),
            scheme.cautions(data.y, data.class_names, groups),
        )
    else:
        folds, cautions = [np.flatnonzero(periods == fold) for fold in range(periods.max() + 1)], []
        if undated := int((periods == -1).sum()):
            cautions.append(f"{undated:,} row(s) without a time are left out.")
    if len(data) < len(X):
        cautions.append(f"{len(X) - len(data):,} row(s) without a class are left out.")
        X = X.iloc[data.positions]
    digest = hashlib.sha256(repr((data.attributes, data.classes.tolist())).encode())
    for part in (data.cells, data.y):
        digest.update(np.ascontiguousarray(part).data)
    return Problem(
        name,
        X,
        data.y,
        data.classes,
        costs,
        folds,
        digest.hexdigest(),
        tuple(cautions),
        groups,
        periods is None and scheme.falls_back(data.y, groups),
        None if times is None else str(times.name),
        periods,
    )


def _periods(times: pd.Series, scheme: Scheme) -> Ints:
    if scheme.repeats > 1:
        raise InputError(
            f"'{times.name}' orders the rows, so they cannot be shuffled and split again. Leave out ",
            Option("folds"),
            " or ",
            Option("time"),
            ".",
        )
    return forward_folds(times, scheme.splits)
