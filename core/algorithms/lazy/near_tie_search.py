"""One instance's search through the near-ties of `lazydt-1996`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lazypath.core.algorithms.splitting import Nodes
from lazypath.core.costs import CostModel
from lazypath.core.criteria import CRITERIA, Context
from lazypath.core.criteria.base import TOLERANCE
from lazypath.core.criteria.counts import FixedCounts
from lazypath.core.data.arrays import Floats, Ints

from .walk import cannot_force

MOST_EXPLORED = 1_000


class ValueSplit(NamedTuple):
    """An attribute's best value to drop, and the counts that are then `kept`."""

    code: int
    score: float
    parts: tuple[float, ...]
    kept: Floats


@dataclass(eq=False)
class SearchNode:
    """A node. It is settled once it has a `leaf`: the counts at the end of its winning path."""

    rows: Ints
    counts: Floats
    splits: dict[int, ValueSplit] = field(default_factory=dict)
    children: dict[int, "SearchNode"] = field(default_factory=dict)
    winner: int = -1
    leaf: Floats | None = None

    @property
    def pure(self) -> bool:
        return bool(np.count_nonzero(self.counts) < 2)

    @property
    def kept_fraction(self) -> float:
        """How much of the leaf's majority class here gets as far as the leaf."""
        leaf = self.counts if self.leaf is None else self.leaf
        return float(leaf.max() / self.counts[leaf.argmax()])

    def onward(self) -> list["SearchNode"]:
        path = [self]
        while path[-1].children:
            path.append(path[-1].children[path[-1].winner])
        return path


class NearTieSearch:
    def __init__(self, root: Nodes, codes: Ints, cost_model: CostModel, near_tie: float | None) -> None:
        self._root, self._codes, self._near_tie = root, codes, near_tie
        self._context = Context(cost_model, np.empty((0, 0), bool), np.empty(0), np.empty(0))
        self._known = codes != root.binned.missing_codes
        self._nodes: dict[int, SearchNode] = {}
        self._explored = 0
        self.capped = False

    def path(self, force: Mapping[int, int]) -> list[SearchNode]:
        path = self._settle(SearchNode(self._root.rows, self._root.counts[:, 0])).onward()
        for depth, attribute in sorted(force.items()):
            if depth >= len(path) or path[depth].pure:
                break
            node = path[depth]
            if attribute not in node.splits:
                raise cannot_force(self._root.binned.data.names[attribute], depth)
            child = self._settle(self._child(node, attribute))
            path[depth:] = SearchNode(
                node.rows, node.counts, node.splits, {attribute: child}, attribute
            ).onward()
        return path

    def _settle(self, start: SearchNode) -> SearchNode:
        # A stack of our own: a path can be longer than Python lets calls nest.
        stack = [start]
        while stack:
            node = stack[-1]
            if node.leaf is None and not node.children:
                self._open(node)
            waiting = next((child for child in node.children.values() if child.leaf is None), None)
            if waiting:
                stack.append(waiting)
                continue
            if node.children:
                node.winner = max(node.children, key=lambda each: round(node.children[each].kept_fraction, 9))
            node.leaf = node.children[node.winner].leaf if node.children else node.counts
            stack.pop()
        return start

    def _open(self, node: SearchNode) -> None:
        splits = node.splits = {} if node.pure else self._splits(node)
        if not splits:
            return
        self._explored += 1
        fraction = 1 if self._near_tie is None else self._near_tie
        top = max(split.score for split in splits.values())
        wanted = [each for each, split in splits.items() if split.score >= top * fraction - TOLERANCE]
        if self._near_tie is None or self._explored > MOST_EXPLORED:
            self.capped |= self._near_tie is not None and len(wanted) > 1
            best = (each for each in wanted if splits[each].score >= top - TOLERANCE)
            wanted = [max(best, key=lambda each: splits[each].kept.sum())]
        node.children = {attribute: self._child(node, attribute) for attribute in wanted}

    def _child(self, node: SearchNode, attribute: int) -> SearchNode:
        split = node.splits[attribute]
        rows = node.rows[self._root.binned.codes[attribute].take(node.rows) != split.code]
        return self._nodes.setdefault(hash(rows.tobytes()), SearchNode(rows, split.kept))

    def _splits(self, node: SearchNode) -> dict[int, ValueSplit]:
        root = self._root
        splits: dict[int, ValueSplit] = {}
        for histogram in (root if node.rows is root.rows else Nodes.one(root.binned, node.rows)).histograms:
            attributes, kept = (
                histogram.block.attributes[histogram.column],
                node.counts[:, None] - histogram.cells,
            )
            other = (histogram.code != self._codes[attributes]) & ~histogram.is_missing
            cells = np.flatnonzero(other & self._known[attributes] & kept.any(axis=0))
            attributes, kept = attributes[cells], kept[:, cells]
            scores = CRITERIA["lazy-gain"].score(
                FixedCounts([kept, histogram.cells[:, cells]]), self._context
            )
            order = np.lexsort((-scores.value.round(9), attributes))
            best = order[np.unique(attributes[order], return_index=True)[1]]
            parts = zip(*(part[best].tolist() for part in scores.parts.values()), strict=True)
            found = map(
                ValueSplit,
                histogram.code[cells[best]].tolist(),
                scores.value[best].tolist(),
                parts,
                kept.T[best],
            )
            splits.update(zip(attributes[best].tolist(), found, strict=True))
        return splits
