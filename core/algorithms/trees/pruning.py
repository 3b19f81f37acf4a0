"""When a node is better off as a leaf."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
from scipy.special import betaincinv

from lazypath.core.costs import CostModel
from lazypath.core.criteria import Choice
from lazypath.core.data.arrays import Flags, Floats

from .tree import Leaf, Tree


class Pruning(Protocol):
    @property
    def margin(self) -> float:
        """A subtree must beat its leaf by more than this."""

    def leaf_costs(self, tree: Tree) -> Floats: ...

    def reason(self, as_leaf: float, as_subtree: float) -> str: ...


@dataclass(frozen=True)
class ErrorPruning:
    """Quinlan's (1993): a leaf's errors are the upper confidence limit of its training errors."""

    confidence: float
    margin: float = 0.1

    def leaf_costs(self, tree: Tree) -> Floats:
        right = tree.counts.max(axis=0)
        return tree.sizes * betaincinv(tree.sizes - right + 1, right, 1 - self.confidence)

    def reason(self, as_leaf: float, as_subtree: float) -> str:
        return f"{as_subtree:,.1f} errors are expected of it, and {as_leaf:,.1f} of a single leaf"


@dataclass(frozen=True)
class CostPruning:
    cost_model: CostModel

    @property
    def margin(self) -> float:
        return self.cost_model.tolerance

    def leaf_costs(self, tree: Tree) -> Floats:
        """NodeCost."""
        return self.cost_model.class_costs(tree.counts).min(axis=0) + tree.spent * tree.sizes

    def reason(self, as_leaf: float, as_subtree: float) -> str:
        return f"its TreeCost is {as_subtree:,.2f}, and stopping here has a NodeCost of {as_leaf:,.2f}"


def pruned(tree: Tree, pruning: Pruning, *, keep_root: bool) -> Tree:
    """From the bottom up. A pruned node's subtree cost is that of its test with the best of what lies below."""
    as_leaf, as_subtree, leaf = pruning.leaf_costs(tree), np.zeros(len(tree)), tree.leaf.copy()
    for level in reversed(tree.levels):
        no_better = (leaf[level] == Leaf.no) & (as_subtree[level] >= as_leaf[level] - pruning.margin)
        if level.start or not keep_root:
            leaf[level] = np.where(no_better, Leaf.pruned, leaf[level])
        if level.start:
            np.add.at(
                as_subtree, tree.parent[level], np.where(leaf[level], as_leaf[level], as_subtree[level])
            )
    return replace(tree, leaf=leaf, costs=np.stack([as_leaf, as_subtree]))


@dataclass(frozen=True)
class EarlyStop:
    """Our reading of the multi-cost patent's pre-pruning. An unset `alpha` or `gamma` counts as met."""

    least_rows: float
    alpha: float | None = None
    gamma: float | None = None

    def stops(self, counts: Floats, choice: Choice) -> Flags:
        stops = (counts.max(axis=0) < self.least_rows) & (choice.winner >= 0)
        for part, limit in (("rmc", self.alpha), ("ztc", self.gamma)):
            if limit is not None:
                stops &= choice.parts[part][np.arange(len(stops)), choice.winner] < limit
        return stops
