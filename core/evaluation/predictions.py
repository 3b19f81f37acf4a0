"""What a method said about rows that it was not trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Predictions:
    """One entry for each row. Classes are indexes into the whole table's, which a fold may not all have."""

    given: Ints
    probabilities: Floats  # [row, class]
    counts: Floats  # [row, class], at the deciding node
    depth: Floats
    backtracked: Flags
    tested: Flags  # [row, attribute]
    spent: Floats


def predict_rows(model: Any, X: pd.DataFrame, classes: np.ndarray) -> Predictions:
    """A fitted method's answers for X, laid out over `classes`."""
    places = {label: place for place, label in enumerate(classes.tolist())}
    known = [places[label] for label in model.classes_.tolist()]
    outcomes = model.outcomes(X)
    probabilities, counts = np.zeros((2, len(X), len(classes)))
    probabilities[:, known], counts[:, known] = outcomes.probabilities, outcomes.counts
    given = np.array([places[label] for label in outcomes.labels.tolist()])
    return Predictions(
        given, probabilities, counts, outcomes.depth, outcomes.backtracked, outcomes.tested, outcomes.spent
    )


def only_class(training: Ints, X: pd.DataFrame, classes: np.ndarray) -> Predictions:
    """The answers of a fold whose training rows all share one class, so that nothing can be fitted."""
    given = np.full(len(X), training[0])
    sure = np.eye(len(classes))[given]
    nothing = np.zeros(len(X))
    return Predictions(
        given, sure, sure * len(training), nothing, nothing > 0, np.zeros(X.shape, bool), nothing
    )


def joined(parts: Sequence[Predictions], order: Ints) -> dict[str, Any]:
    """The parts' columns end to end, then put in `order`."""
    names = (field.name for field in fields(Predictions))
    return {name: np.concatenate([getattr(part, name) for part in parts])[order] for name in names}
