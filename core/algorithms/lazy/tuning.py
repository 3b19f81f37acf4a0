"""How far to trust a step, judged on training rows that are each left out in turn, with their group."""

from dataclasses import replace

import numpy as np

from .model import LazyModel
from .smoothing import Shrinkage

STRENGTHS = (100, 30, 10, 3)
_LEAST_ROWS, _MOST_ROWS = 20, 200
# Rows tried × rows searched × attributes.
_MOST_WORK = 10**7
# With more, trying takes seconds, and is done again for every row that is left out.
_MOST_CLASSES = 50


def tune_shrinkage(model: LazyModel, seed: int) -> LazyModel:
    """The strongest shrinkage, unless a weaker one lowers the Brier score by more than its standard error."""
    root, data = model.root, model.root.binned.data
    size = min(len(root.rows), _MOST_ROWS, _MOST_WORK // (len(root.rows) * len(data.names)))
    # On a handful of rows, strong shrinkage would give every instance the commonest class.
    best = Shrinkage(STRENGTHS[-1 if len(root.rows) < _LEAST_ROWS else 0])
    if size < _LEAST_ROWS or len(data.classes) > _MOST_CLASSES or model.neighborhood is None:
        return replace(model, smoothing=best)
    if data.groups is not None and 2 * np.bincount(data.groups[root.rows]).max() > len(root.rows):
        return replace(model, smoothing=best)  # Too little is left when the largest group is left out.
    rows = np.random.default_rng(seed).choice(root.rows, size, replace=False)
    levels = [
        (level.depth, level.instances, level.counts) for level in model.levels(data.pick(rows), but=rows)[1]
    ]
    truth = data.y[rows] == np.arange(len(data.classes))[:, None]

    def losses(smoothing: Shrinkage) -> np.ndarray:
        probabilities, above = np.zeros((2, *truth.shape))
        for depth, members, counts in levels:
            probabilities[:, members] = (
                smoothing.after(probabilities[:, members], above[:, members], counts)
                if depth
                else smoothing.start(counts)
            )
            above[:, members] = counts
        return ((probabilities - truth) ** 2).sum(axis=0)

    for weaker in map(Shrinkage, STRENGTHS[1:]):
        saved = losses(best) - losses(weaker)
        if saved.mean() > saved.std() / np.sqrt(size):
            best = weaker
    return replace(model, smoothing=best)
