"""Held-out predictions: each row is answered by a model that was fitted without the row's fold.

If a column orders the rows in time, that model was fitted only on earlier rows.

`evaluate`, the verdict, the overview and the lists of rows all get theirs from `fit_fold`.
"""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.costs import Costs
from lazypath.core.costs.costs import class_name
from lazypath.core.data.arrays import Ints
from lazypath.core.data.dataset import learn_dataset
from lazypath.core.errors import InputError, refitting
from lazypath.core.progress import Progress

from .folds import SCHEMES, Scheme, forward_folds, groups_among, is_forward, training_rows

# Beyond this many rows, ten fits take too long to wait for, and half of the rows are enough to learn from.
TEN_FOLD_ROWS = 20_000
_TWO_FOLDS = Scheme("2", "2 stratified folds", 2, 1)

Answerer = Callable[[pd.DataFrame], Outcomes]
# The positions of some rows, and their answers.
Batch = tuple[Ints, Outcomes]


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """An estimator and a table's folds. `classes` is None for an amount."""

    estimator: Any
    X: pd.DataFrame
    y: pd.Series
    groups: Ints | None
    classes: np.ndarray | None
    folds: Ints  # each row's fold; negative if it is never held out
    scheme: str

    @classmethod
    def of(
        cls,
        estimator: Any,
        X: pd.DataFrame,
        y: pd.Series,
        groups: Ints | None,
        times: pd.Series | None = None,
    ) -> Self:
        """With the folds that `evaluate` has by default.

        With `times`, the folds are periods. Otherwise rows that share a number in `groups` stay together.
        """
        from sklearn.base import is_regressor

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*without (a class|an amount)")
            data = learn_dataset(X, y, amount=is_regressor(estimator))[0]
        if len(data) < 2:
            raise InputError("Only one row has an amount, so none can be held out.")
        classes = None if is_regressor(estimator) else data.classes
        if classes is not None and estimator.costs:
            estimator.costs.check_names(data.class_names, data.names)
        strata = np.zeros(len(data), np.intp) if classes is None else data.y
        related = groups_among(groups, data.positions)
        scheme = SCHEMES["10"] if len(data) <= TEN_FOLD_ROWS else _TWO_FOLDS
        folds = np.full(len(X), -1)
        if times is None:
            for number, fold in enumerate(scheme.folds(strata, groups=related)):
                folds[data.positions[fold]] = number
            title = "leave-one-out" if scheme.falls_back(strata, related) else scheme.title
            if classes is None:
                title = f"{folds.max() + 1} folds"
        else:
            folds[data.positions] = forward_folds(times.iloc[data.positions], scheme.splits)
            title = f"tested forward in time by '{times.name}'"
        return cls(estimator, X, y, None if related is None else np.asarray(groups), classes, folds, title)

    def answerers(self, most_rows: int | None, with_paths: bool) -> Iterator[tuple[Answerer, Ints]]:
        """Each fold's model, with the rows to ask it about.

        Up to `most_rows` come from as few folds as possible: each fold is a fair sample, and costs a fit.
        A period is no fair sample, so in time they come from all the folds.
        """
        asked = np.flatnonzero(self.folds >= 0)
        if is_forward(self.folds):
            asked = np.sort(np.random.default_rng(0).permutation(asked)[:most_rows])
        left = most_rows or len(self.folds)
        for number in np.unique(self.folds[asked]).tolist():
            if left <= 0:
                return
            held = asked[self.folds[asked] == number]
            training = np.flatnonzero(training_rows(self.folds, number))
            groups = None if self.groups is None else self.groups[training]
            X, y = self.X.iloc[training], self.y.iloc[training]
            answer = fit_fold(self.estimator, X, y, groups, self.classes, with_paths)
            yield answer, np.sort(np.random.default_rng(0).permutation(held)[:left])
            left -= len(held)

    def description(self, rows: int) -> str:
        known = int((self.folds >= 0).sum())
        which = f"all {rows:,}" if rows == known else f"a sample of {rows:,} of the {known:,}"
        if is_forward(self.folds):
            return f"{self.scheme}, on {which} later rows"
        together = (
            "" if self.groups is None else ", with rows of the same ID or exact copies kept in one fold"
        )
        return f"{self.scheme}, on {which} rows{together}"


def in_batches(
    answerers: Iterator[tuple[Answerer, Ints]],
    X: pd.DataFrame,
    total: int,
    progress: Progress,
    size: int,
) -> Iterator[Batch]:
    """Ask each model about its rows of `X`, which are `total` in all, and at most `size` at once."""
    done = 0
    progress(done, total)
    for answer, places in answerers:
        for start in range(0, len(places), size):
            batch = places[start : start + size]
            yield batch, answer(X.iloc[batch])
            done += len(batch)
            progress(done, total)


def fit_fold(
    estimator: Any,
    X: pd.DataFrame,
    y: pd.Series,
    groups: Ints | None,
    classes: np.ndarray | None,
    with_paths: bool = False,
) -> Answerer:
    """Fit a copy of one of our estimators. Its answers cover all the `classes`, which these rows may not have."""
    from sklearn.base import clone

    model = clone(estimator)
    if classes is not None:
        present = np.sort(pd.Index(classes).get_indexer(y.unique()))
        if len(present) == 1:
            return partial(only_class, np.full(len(y), present[0]), classes=classes)
        model.set_params(costs=_without_absent(model.costs, list(map(str, classes[present].tolist()))))
    with refitting():
        model.fit(X, y, groups=groups)

    def answer(rows: pd.DataFrame) -> Outcomes:
        found = model.outcomes(rows, with_paths=with_paths)
        if classes is None:
            return found
        probabilities, counts = np.zeros((2, len(rows), len(classes)))
        probabilities[:, present], counts[:, present] = found.probabilities, found.counts
        return replace(found, given=present[found.given], probabilities=probabilities, counts=counts)

    return answer


def only_class(training: Ints, X: pd.DataFrame, classes: np.ndarray) -> Outcomes:
    """The answers of a fold whose training rows all share one class, so that nothing can be fitted."""
    given = np.full(len(X), training[0])
    sure = np.eye(len(classes))[given]
    return Outcomes(
        given=given,
        probabilities=sure,
        counts=sure * len(training),
        depth=np.zeros(len(X)),
        backtracked=np.zeros(len(X), dtype=bool),
        tested=np.zeros(X.shape, dtype=bool),
        spent=np.zeros(len(X)),
        voters=np.ones(len(X), dtype=np.intp),
        paths=[[] for _ in range(len(X))],
    )


def _without_absent(costs: Costs | None, classes: list[str]) -> Costs | None:
    """A fit refuses costs that name an unknown class, and a fold may have lost a rare one."""
    if costs is None:
        return None
    known = [pair for pair in costs.mistakes if all(class_name(label, classes) in classes for label in pair)]
    return replace(costs, mistakes={pair: costs.mistakes[pair] for pair in known})
