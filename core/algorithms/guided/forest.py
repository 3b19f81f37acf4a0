"""The built-in guide: extremely randomised trees, with out-of-bag estimates for the training rows.

The trees are those of Geurts, Ernst and Wehenkel, "Extremely Randomized Trees" (2006). Which rows a tree draws
does not depend on any class. So the trees that did not draw a row are a forest that has never seen its class,
and a row of the table can be explained without a new fit.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeClassifier, ExtraTreeRegressor

from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.binned import BinnedData

from .distributions import without_extremes

_TREES = 150
# With fewer trees left than this, the guide is too noisy and must be fitted again.
_LEAST_TREES = 20
# On a large table the trees draw from a pool of rows, and the walk scores its tests on a part of the pool.
_POOL_ROWS, _SAMPLE_ROWS, _DRAWN_ROWS = 50_000, 20_000, 8_000
# Many attributes or classes lower those numbers, but not below this.
_LEAST_ROWS = 2_000
_MOST_CELLS = 2_000_000
# Leaves × classes in the whole forest.
_MOST_VALUES = 10_000_000
# A regression tree tries half of the attributes at a node, which is slow. So on a large table, where most rows are
# out of each tree's bag anyway, there are fewer trees, with larger leaves.
_AMOUNT_FEATURES, _AMOUNT_LEAF, _AMOUNT_LEAVES, _AMOUNT_TREES = 0.5, 3, 1_500, 40
# A classification tree is smoothed from this many rows, if this many of its draws are outside the most common class.
_SMOOTH_ROWS, _SMOOTH_CASES = 2_000, 50
# It then tries this many attributes at a node of this many rows, and a split must reach about this chi-square.
_SMOOTH_FEATURES, _SMOOTH_NODE, _SMOOTH_GAIN = 10, 10, 4


@dataclass(frozen=True, eq=False)
class _Tree:
    """`values[node]` is a node's estimate. Its last row is zero, and stands for the sample's rows that the tree
    drew: `leaves` has the node of each row of the sample. `drawn` marks rows of the pool.
    """

    structure: Any
    values: Floats
    leaves: Ints
    drawn: Flags


@dataclass(frozen=True, eq=False)
class Forest:
    """`pool` and `sample` are rows of the training set, rising.

    Estimates are `[row, class]`, or `[row, 1]` for an amount.
    """

    trees: tuple[_Tree, ...]
    pool: Ints
    sample: Ints

    def estimates(self, codes: Ints) -> Floats:
        """For new rows, from their `codes[row, attribute]`."""
        cells = np.ascontiguousarray(codes, dtype=np.float32)
        total = sum(tree.values.take(tree.structure.apply(cells), axis=0) for tree in self.trees)
        return np.divide(total, len(self.trees))

    def out_of_bag(self) -> Floats:
        """For each row of the sample, from the trees that did not draw it. It is NaN if they all did."""
        total, trees = np.zeros((len(self.sample), self.trees[0].values.shape[1])), np.zeros(len(self.sample))
        for tree in self.trees:
            total += tree.values.take(tree.leaves, axis=0)
            trees += tree.leaves < len(tree.values) - 1
        return total / np.where(trees, trees, np.nan)[:, None]

    def without(self, rows: Ints) -> "Forest | None":
        """The trees that drew none of these rows, or None if too few are left."""
        places = np.flatnonzero(np.isin(self.pool, rows))
        trees = tuple(tree for tree in self.trees if not tree.drawn[places].any())
        return replace(self, trees=trees) if len(trees) >= _LEAST_TREES else None


def fit_forest(binned: BinnedData, seed: int) -> Forest:
    """Rows of one group are drawn together, so that none of them helps to estimate another."""
    random, data = np.random.RandomState(seed % 2**32), binned.data
    attributes, classes = len(data.attributes), len(data.count_names)
    shuffled = np.random.default_rng(seed).choice(len(data), min(len(data), _POOL_ROWS), replace=False)
    pool = np.sort(shuffled)
    sample = np.sort(shuffled[: _bounded(_MOST_CELLS / max(attributes, classes), _SAMPLE_ROWS)])
    size = min(len(pool), _bounded(_DRAWN_ROWS * 5 / math.sqrt(attributes), _DRAWN_ROWS))
    leader = np.arange(len(pool))
    if data.groups is not None:
        _, first, group = np.unique(data.groups[pool], return_index=True, return_inverse=True)
        leader = first[group]
    codes, y = np.ascontiguousarray(binned.codes.take(pool, axis=1).T), data.y[pool]
    amounts = None if data.amounts is None else data.amounts[pool]
    in_pool = np.searchsorted(pool, sample)
    sample_cells = codes[in_pool].astype(np.float32)
    leaf = math.ceil(size * classes * _TREES / _MOST_VALUES)

    def grow(times: Ints) -> _Tree:
        drawn = times > 0
        cells = codes[drawn].astype(np.float32)
        if amounts is None:
            smoothing = _smoothing(np.bincount(y, times), attributes) if len(pool) >= _SMOOTH_ROWS else {}
            model = ExtraTreeClassifier(min_samples_leaf=leaf, random_state=random, **smoothing)
            structure = model.fit(cells, y[drawn], times[drawn], check_input=False).tree_
            values = np.zeros((structure.node_count + 1, classes))
            values[:-1, model.classes_] = structure.value[:, 0]
        else:
            structure, values = _regression_tree(cells, amounts[drawn], times[drawn], random)
        leaves = np.full(len(sample), structure.node_count, np.min_scalar_type(structure.node_count))
        unseen = np.flatnonzero(~drawn[in_pool])
        leaves[unseen] = structure.apply(sample_cells.take(unseen, axis=0))
        return _Tree(structure, values, leaves, drawn)

    trees = _TREES if amounts is None else max(_TREES * size // len(pool), _AMOUNT_TREES)
    # The Poisson bootstrap draws each group by itself, whatever the other groups are.
    draws = (random.poisson(size / len(pool), len(pool))[leader] for _ in range(trees))
    with config_context(skip_parameter_validation=True):
        return Forest(tuple(grow(times) for times in draws if times.any()), pool, sample)


def _smoothing(counts: np.ndarray, attributes: int) -> dict[str, float]:
    """Options that keep a tree from fitting noise, which would let the seed choose the rule.

    They follow from the class `counts` of the tree's own draws, so a row's class never reaches a tree that did not
    draw it. A least gain, unlike a least leaf, still lets a few rows of a rare class have a leaf of their own.
    """
    rows = counts.sum()
    if rows - counts.max() < _SMOOTH_CASES:
        return {}
    gini = 1 - counts @ counts / rows**2
    return {
        "max_features": min(attributes, max(_SMOOTH_FEATURES, math.isqrt(attributes))),
        "min_samples_split": _SMOOTH_NODE,
        "min_impurity_decrease": _SMOOTH_GAIN * gini / rows,
    }


def _regression_tree(
    cells: np.ndarray, amounts: Floats, times: Ints, random: np.random.RandomState
) -> tuple[Any, Floats]:
    # One mistyped amount would otherwise outweigh every real difference between the estimates.
    amounts = without_extremes(amounts)
    # scikit-learn takes a tiny variance for none, and loses a small one beside a large mean.
    centre, scale = amounts.mean(), amounts.std() or 1.0
    leaf = max(_AMOUNT_LEAF, round(len(cells) / _AMOUNT_LEAVES))
    model = ExtraTreeRegressor(min_samples_leaf=leaf, max_features=_AMOUNT_FEATURES, random_state=random)
    structure = model.fit(cells, (amounts - centre) / scale, times, check_input=False).tree_
    return structure, np.vstack([centre + scale * structure.value[:, 0], 0])


def _bounded(rows: float, most: int) -> int:
    return int(np.clip(rows, _LEAST_ROWS, most))
