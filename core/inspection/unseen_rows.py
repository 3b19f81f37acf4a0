"""Whether a method's rules hold: what each one claims, beside what it gives on rows that the model never saw."""

from functools import cache

import numpy as np
import pandas as pd

from lazypath.core.data.arrays import Flags
from lazypath.core.estimators import PathClassifier
from lazypath.core.trace import Condition
from lazypath.core.trace.selection import matches


def check_rules(
    model: PathClassifier, X: pd.DataFrame, y: pd.Series, most: int | None = None
) -> pd.DataFrame:
    """Explain the first `most` of these unseen rows, and apply each one's rule to all of them.

    There is a line for each row that got a single rule. It has the `label`, its stated `probability`, the rule's
    `tests`, its training `rows`, and the rate of the label among those (`seen`) and among the unseen rows that
    meet the rule (`unseen`, or NaN if none does).
    """
    found = model.outcomes(X.iloc[:most], with_paths=True)
    actual, each = pd.Index(model.classes_).get_indexer(y), np.arange(len(found.given))

    @cache
    def meeting(condition: Condition) -> Flags:
        return matches([condition], X)

    def unseen_rate(path: list[Condition], label: int) -> float:
        met = np.all([np.ones(len(X), dtype=bool), *map(meeting, path)], axis=0)
        return float(np.mean(actual[met] == label)) if met.any() else np.nan

    rows = found.counts.sum(axis=1)
    lines = {
        "label": model.classes_[found.given],
        "probability": found.probabilities[each, found.given],
        "tests": list(map(len, found.paths)),
        "rows": rows,
        "seen": found.counts[each, found.given] / rows,
        "unseen": list(map(unseen_rate, found.paths, found.given)),
    }
    return pd.DataFrame(lines)[found.voters == 1]
