"""A prediction for every row of a table, from a model that was not trained on it or from the user's own."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Ints
from lazypath.core.data.dataset import learn_dataset
from lazypath.core.data.reading import Table
from lazypath.core.errors import refitting
from lazypath.core.estimators import Setup
from lazypath.core.evaluation.folds import SCHEMES, fold_of, groups_among
from lazypath.core.evaluation.held_out import MOST_ROWS
from lazypath.core.explainer import Explainer
from lazypath.core.explainer.model_output import class_codes
from lazypath.core.progress import Progress, unwatched

# Rows between two reports of progress, each of which is a chance to stop.
_BATCH = 20_000


@dataclass(frozen=True, eq=False)
class Predictions:
    """`values` has a label or an amount for each row, or a missing value. `source` names the model.

    `folds` has each row's fold in the cross-validation, or -1. It is None for the user's own model.
    """

    values: pd.Series
    source: str
    folds: Ints | None = None

    def left_out(self, row: int) -> tuple[int, ...]:
        """The rows that the model which predicted this row did not see."""
        return () if self.folds is None else fold_of(self.folds, row)


def recorded_values(table: Table) -> pd.Series:
    """The recorded outcomes. All are missing if the table holds only a model's predictions."""
    return pd.Series(None, table.y.index, dtype=object) if table.recorded is None else table.y


def own_predictions(table: Table, explainer: Explainer) -> Predictions:
    """What the user's model gives each row. Its labels are spelled as the recorded classes are."""
    source = "your model" if table.model is not None else f"the column '{table.predictions}'"
    if table.amount:
        return Predictions(pd.Series(explainer.labels_, dtype=float), source)
    labels = np.array(explainer.labels_, dtype=object)
    classes = np.array(table.y.dropna().unique().tolist(), dtype=object)
    codes = class_codes(labels, classes)
    labels[codes >= 0] = classes[codes[codes >= 0]]
    return Predictions(pd.Series(labels), source)


def cross_validate(setup: Setup, table: Table, progress: Progress = unwatched) -> Predictions:
    """With the ten folds of every other held-out figure, or with two on a large table, where ten take too long."""
    X, y, known = table.X, table.y, np.flatnonzero(table.y.notna())
    learn_dataset(X, y, amount=table.amount)  # Gives its warnings once, for the whole table.
    strata = np.zeros(len(known), np.intp) if table.amount else pd.factorize(y.iloc[known], sort=True)[0]
    scheme = SCHEMES["10"] if len(known) <= MOST_ROWS else replace(SCHEMES["5x2"], repeats=1)
    folds = np.full(len(y), -1)
    for number, fold in enumerate(scheme.folds(strata, groups=groups_among(table.groups, known))):
        folds[known[fold]] = number
    values, done = pd.Series(None, range(len(y)), dtype=float if table.amount else object), 0
    for number in range(folds.max() + 1):
        progress(done, len(known))
        held, training = np.flatnonzero(folds == number), known[folds[known] != number]
        if y.iloc[training].nunique() == 1:
            values.iloc[held], done = y.iloc[training[0]], done + len(held)
            continue
        groups = None if table.groups is None else table.groups[training]
        estimator = setup.regressor(table) if table.amount else setup.build()
        with refitting():
            model = estimator.fit(X.iloc[training], y.iloc[training], groups=groups)
        for batch in np.split(held, range(_BATCH, len(held), _BATCH)):
            values.iloc[batch], done = model.predict(X.iloc[batch]).tolist(), done + len(batch)
            progress(done, len(known))
    return Predictions(values, (setup.for_amounts if table.amount else setup).title, folds)
