"""A fold's outcomes, laid out over the whole table's classes, which its training rows may not all have."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.data.arrays import Ints

if TYPE_CHECKING:
    from lazypath.core.estimators import PathClassifier


def predict_rows(
    model: "PathClassifier", X: pd.DataFrame, classes: np.ndarray, with_paths: bool = False
) -> Outcomes:
    places = {label: place for place, label in enumerate(classes.tolist())}
    known = np.array([places[label] for label in model.classes_.tolist()])
    outcomes = model.outcomes(X, with_paths=with_paths)
    probabilities, counts = np.zeros((2, len(X), len(classes)))
    probabilities[:, known], counts[:, known] = outcomes.probabilities, outcomes.counts
    return replace(outcomes, given=known[outcomes.given], probabilities=probabilities, counts=counts)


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
