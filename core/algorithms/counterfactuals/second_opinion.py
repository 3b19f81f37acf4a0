"""A second model that must see a change too, before the guided walk offers it.

The guide's trees cut at random, so an attribute that says nothing still moves their estimate a little, and it moves
that of a rare class a lot. These trees choose their best cuts, and so they pass over such an attribute.
"""

from collections.abc import Callable

import numpy as np
from sklearn.ensemble import RandomForestRegressor

from lazypath.core.data.binned import BinnedData
from lazypath.core.data.dataset import Rows

from .goals import Estimates

_TREES, _LEAF, _MOST_ROWS = 40, 5, 3_000
# A node tries half of the attributes, but no more than this.
_MOST_ATTRIBUTES = 20
# This much of each probability is spread evenly, or the step from 100% to 99% would be large on the log-odds.
_DOUBT = 0.1


def second_opinion(binned: BinnedData, rows: np.ndarray, seed: int) -> Callable[[Rows], Estimates]:
    """A random forest on these training `rows`, as a function of new rows."""
    data = binned.data
    rows = np.random.default_rng(seed).permutation(rows)[:_MOST_ROWS]
    classes = len(data.class_names)
    # Standardised, because scikit-learn takes a tiny variance for none.
    target = np.eye(classes)[data.y[rows]] if data.amounts is None else data.amounts[rows]
    centre, scale = target.mean(axis=0), target.std() or 1.0
    forest = RandomForestRegressor(
        _TREES,
        min_samples_leaf=min(_LEAF, max(len(rows) // 20, 1)),
        max_features=min(max(len(data.names) // 2, 1), _MOST_ATTRIBUTES),
        random_state=seed % 2**32,
    ).fit(binned.codes[:, rows].T, (target - centre) / scale)

    def estimate(instances: Rows) -> Estimates:
        found = centre + scale * forest.predict(binned.code(instances))
        if data.amounts is not None:
            return Estimates(np.full(len(found), -1), np.empty((len(found), 0)), found)
        return Estimates(found.argmax(axis=1), (1 - _DOUBT) * found + _DOUBT / classes)

    return estimate
