"""A grown tree, as arrays over its nodes."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from lazypath.core.algorithms.splitting import branch_condition
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.binned import BinnedData
from lazypath.core.trace import Condition


class Leaf(IntEnum):
    """Why a node has no test. The names are a trace's stops."""

    no = 0
    pure = 1
    max_depth = 2
    no_candidates = 3
    zero_score = 4
    early_stop = 5
    pruned = 6


@dataclass(frozen=True, eq=False)
class Tree:
    """Nodes are in level order, and siblings in the order of their `branch` codes. A pruned node keeps its
    test and its subtree, with `costs[0]` as a leaf and `costs[1]` as a subtree.
    """

    binned: BinnedData
    counts: Floats  # [class, node]
    parent: Ints
    branch: Ints
    depth: Ints
    spent: Floats  # ArrCost
    attribute: Ints
    cuts: Floats  # [(under, cut, over), node]
    leaf: Ints
    costs: Floats | None = None

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def sizes(self) -> Floats:
        return self.counts.sum(axis=0)

    @cached_property
    def levels(self) -> list[slice]:
        ends = [0, *(np.flatnonzero(np.diff(self.depth)) + 1).tolist(), len(self)]
        return list(map(slice, ends, ends[1:]))

    @cached_property
    def first_child(self) -> Ints:
        """A node's children run from its entry to the next."""
        return np.searchsorted(self.parent, np.arange(len(self) + 1))

    @cached_property
    def alive(self) -> Flags:
        """The nodes that pruning left."""
        alive = np.ones(len(self), dtype=bool)
        for level in self.levels[1:]:
            alive[level] = alive[self.parent[level]] & (self.leaf[self.parent[level]] == Leaf.no)
        return alive

    @cached_property
    def _keys(self) -> Ints:
        return self.parent * (self.binned.missing_codes.max() + 1) + self.branch

    def children(self, node: int) -> range:
        return range(0) if self.leaf[node] else range(self.first_child[node], self.first_child[node + 1])

    def child(self, nodes: Ints, branches: Ints) -> Ints:
        """-1 where a node has no such branch."""
        keys = nodes * (self.binned.missing_codes.max() + 1) + branches
        found = np.searchsorted(self._keys, keys)
        return np.where(self._keys.take(found, mode="clip") == keys, found, -1)

    def lineage(self, node: int) -> list[int]:
        """From the root to the node."""
        nodes = [node]
        while nodes[-1]:
            nodes.append(int(self.parent[nodes[-1]]))
        return nodes[::-1]

    def condition(self, node: int, cells: Floats | None = None) -> Condition:
        """The branch that leads to a node, rounded so as to hold for an instance's `cells`."""
        parent = self.parent[node]
        attribute, cuts = self.attribute[parent], tuple(self.cuts[:, parent].tolist())
        cell = np.nan if cells is None else float(cells[attribute])
        return branch_condition(self.binned.encoders[attribute], int(self.branch[node]), cuts, cell)

    def depth_first(self) -> Iterator[int]:
        stack = [0]
        while stack:
            yield (node := stack.pop())
            stack += reversed(self.children(node))


def branches_of(binned: BinnedData, attributes: Ints, cuts: Floats, cells: Floats, codes: Ints) -> Ints:
    """The branch that each value takes: its code, or its side of a threshold."""
    return np.where(binned.ordered[attributes] & ~np.isnan(cells), cells > cuts, codes)
