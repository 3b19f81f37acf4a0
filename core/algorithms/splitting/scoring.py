"""How tests are made and scored, and for whom."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from lazypath.core.costs import CostModel
from lazypath.core.criteria import Criterion
from lazypath.core.criteria.counts import Counts
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.binned import Block

# Fractional rows add up with rounding errors.
_SLACK = 1e-6


@dataclass(frozen=True, eq=False)
class Scoring:
    """The criterion, and the splits that it may score.

    A training row with a missing value will `join` the instance's branch, form a `category`, or be left out (`skip`).
    `min_support` is the least size of the instance's branch, and `min_rows` that of any two branches.
    `cut_at[node, attribute]` leaves one threshold to try, at that fraction of the node's range.
    """

    criterion: Criterion
    cost_model: CostModel
    missing: Literal["join", "category", "skip"] = "join"
    min_support: int = 0
    min_rows: int = 0
    cut_at: Floats | None = None

    def allows(self, counts: Counts) -> Flags | bool:
        allowed: Flags | bool = True
        if self.min_support:
            allowed = counts.own.sum(axis=0) >= self.min_support
        if self.min_rows:
            allowed &= (
                counts.sum(lambda branch, node: (branch.sum(axis=0) > self.min_rows - _SLACK) * 1.0) >= 2
            )
        return allowed


@dataclass(frozen=True, eq=False)
class InstanceBatch:
    """Instances at their nodes, with their `cells` and `codes` by `[instance, attribute]`."""

    node: Ints
    cells: Floats
    codes: Ints

    def pick(self, which: Ints, node: Ints) -> "InstanceBatch":
        return InstanceBatch(node, self.cells.take(which, axis=0), self.codes.take(which, axis=0))

    def keys(self, block: Block) -> Ints:
        """Each instance's key in a class histogram, `[instance, column]`."""
        keys = (
            self.codes
            if len(block.attributes) == self.codes.shape[1]
            else self.codes.take(block.attributes, axis=1)
        )
        keys = keys + block.offsets[:-1]
        keys += (self.node * block.width)[:, None]
        return keys

    def groups(self, columns: int) -> Ints:
        return self.node[:, None] * columns + np.arange(columns)
