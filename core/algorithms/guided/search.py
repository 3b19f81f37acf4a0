"""The guided walk's choice of a test: the branch whose rows the guide rates most like the instance.

1. Each training row has a distance from the instance: how differently the guide rates the two.
2. A set of n rows has the smoothed mean distance (Σ distance + m · h₀) / (n + m), where h₀ is the mean over all
   rows. The term in m makes a small set look ordinary, so a large branch is preferred.
3. A test's score is how far it lowers that mean on the instance's branch, as a fraction of h₀.
4. An attribute's candidate is the plainest of its tests that score nearly as well as its best.
5. The best attribute is tested, unless its score is under `LEAST_SCORE`.

A distance is a dot product of the row's features and the instance's weights. So one pass over a node's rows
serves all the instances at that node.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lazypath.core.algorithms.splitting import InstanceBatch, Nodes, Splits
from lazypath.core.criteria import Choice
from lazypath.core.criteria.base import TOLERANCE
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.trace import Condition

from .binary_splits import BinarySplits

LEAST_SCORE = 0.01
# A rounder cut is taken if its score is within this fraction of the best cut's.
_NEARLY = 0.03
# Instances × slots that are scored in one go.
_PIECE = 1 << 17


@dataclass(frozen=True, eq=False)
class SearchSample:
    """The training `rows` on which tests are scored, rising, with their `slots` and their `features[row]`.

    The first feature is 1, so that its sum counts the rows.
    """

    tests: BinarySplits
    rows: Ints
    slots: Ints
    features: Floats
    min_support: int

    @property
    def smoothing(self) -> int:
        """m. It grows with the table, as the size of a useful rule does."""
        return int(np.clip(round(math.sqrt(len(self.rows)) / 8), 3, 10))

    @cached_property
    def mean_features(self) -> Floats:
        return self.features.mean(axis=0)

    def among(self, rows: Ints) -> Ints:
        """The places in the sample of these training rows, which rise."""
        if len(rows) > len(self.rows):
            return np.flatnonzero(rows.take(rows.searchsorted(self.rows), mode="clip") == self.rows)
        places = self.rows.searchsorted(rows)
        return places[self.rows.take(places, mode="clip") == rows]


@dataclass(frozen=True, eq=False)
class NodeSums:
    """The features of a node's rows, summed in `total` and for each branch in `sums[side, slot, feature]`.

    A mean is smoothed towards the features `prior`, with the weight of `smoothing` rows. `support[side, slot]`
    counts the training rows on a branch, and `rows` those at the node.
    """

    sums: Floats
    total: Floats
    prior: Floats
    smoothing: int
    support: Floats
    rows: int


@dataclass(frozen=True, eq=False)
class BranchScores:
    """The branches that some instances can take at one node. Arrays are `[instance, test]` or `[instance, 1]`.

    `distance` is the sum over a branch's `rows`. `before`, `after` and `overall` are mean distances: smoothed
    at the node and on the branch, and h₀. `score` is -inf where a test is not allowed.
    """

    branch: Ints
    rows: Floats
    distance: Floats
    before: Floats
    after: Floats
    overall: Floats
    score: Floats
    smoothing: int


class GuidedCandidates:
    """Each attribute's best test for some instances at their nodes. `weights[instance]` give their distances.

    `best[instance, attribute]` is a branch, and `scores` is -inf where there is none.
    """

    def __init__(self, sample: SearchSample, nodes: Nodes, batch: InstanceBatch, weights: Floats) -> None:
        self.sample, self.nodes, self.batch, self._weights = sample, nodes, batch, weights
        self.best = np.full(batch.codes.shape, -1)
        self.scores = np.full(batch.codes.shape, -np.inf)
        for members in _grouped(batch.node):
            for piece, scored in self.scored(members):
                self._keep_best(piece, scored)

    def node_sums(self, members: Ints) -> NodeSums:
        """For the node that these instances share."""
        sample = self.sample
        places = sample.among(self._rows_at(members[0]))
        features = sample.features.take(places, axis=0)
        sums = sample.tests.sums(sample.slots.take(places, axis=0), features)
        return NodeSums(
            sums, features.sum(axis=0), sample.mean_features, sample.smoothing, sums[..., 0], len(places)
        )

    def scored(self, members: Ints) -> Iterator[tuple[Ints, BranchScores]]:
        """Score every test for instances that share a node, a few instances at a time."""
        tests, node = self.sample.tests, self.node_sums(members)
        sizes, m = node.support, node.smoothing
        allowed = (sizes >= self.sample.min_support) & (sizes < node.rows) & np.isfinite(tests.plainness)
        # If side 0 is empty, then side 1 only says that the value is known, which is a test of its own.
        slots = np.flatnonzero(allowed.any(axis=0) & (sizes[0] > 0))
        if not len(slots):
            return
        sums, allowed = node.sums[:, slots], allowed[:, slots]
        step = _PIECE // len(slots) + 1
        for start in range(0, len(members), step):
            piece = members[start : start + step]
            weights = self._weights[piece]
            first, second = tests.sides(self.batch.codes[piece].take(tests.attribute[slots], axis=1), slots)
            overall = (weights @ node.prior)[:, None]
            before = ((weights @ node.total)[:, None] + m * overall) / (node.total[0] + m)
            rows = np.where(first, sums[0, :, 0], sums[1, :, 0])
            distance = np.where(first, weights @ sums[0].T, weights @ sums[1].T)
            after = (distance + m * overall) / (rows + m)
            score = (before - after) / np.maximum(overall, TOLERANCE)
            score[~((first & allowed[0]) | (second & allowed[1]))] = -np.inf
            yield piece, BranchScores(2 * slots + ~first, rows, distance, before, after, overall, score, m)

    def _keep_best(self, piece: Ints, scored: BranchScores) -> None:
        tests = self.sample.tests
        attributes, starts, sizes = np.unique(
            tests.attribute[scored.branch[0] // 2], return_index=True, return_counts=True
        )

        def highest(values: Floats) -> Floats:
            return np.maximum.reduceat(values, starts, axis=1).repeat(sizes, axis=1)

        top = highest(scored.score)
        near = scored.score >= top - _NEARLY * np.abs(top) - TOLERANCE
        plainness = np.where(near, tests.plainness.T.ravel().take(scored.branch), -np.inf)
        score = np.where(plainness == highest(plainness), scored.score, -np.inf)
        columns = np.where(score >= highest(score) - TOLERANCE, np.arange(score.shape[1]), score.shape[1])
        chosen = np.minimum.reduceat(columns, starts, axis=1)
        score = np.take_along_axis(score, chosen, axis=1)
        self.best[piece[:, None], attributes] = np.take_along_axis(scored.branch, chosen, axis=1)
        self.scores[piece[:, None], attributes] = np.where(np.isfinite(score), score.clip(min=0), -np.inf)

    def choose(self, excluded: Flags | None = None) -> Choice:
        """The best score wins, and the leftmost column wins a tie."""
        scores = self.scores if excluded is None else np.where(excluded, -np.inf, self.scores)
        top = scores.max(axis=1)
        winner = (scores >= top[:, None] - TOLERANCE).argmax(axis=1)
        return Choice(np.where(top >= LEAST_SCORE, winner, -1), scores)

    def status(self, instance: int, attribute: int) -> str:
        """The `Candidate.status` of an attribute that has a score."""
        return "scored"

    def tests(self, instances: Ints, attributes: Ints) -> Splits:
        """These instances' best tests of these attributes. The class counts are those of all rows."""
        data = self.nodes.binned.data
        branches = self.best[instances, attributes]
        identity = self.batch.node[instances] * 2 * self.sample.tests.offsets[-1] + branches
        low, high, skipped = self.sample.tests.branch_codes(branches)
        counts, no_cuts = np.zeros((len(data.count_names), len(instances))), np.empty((0, len(instances)))
        splits = Splits(attributes, identity, low, high, skipped, no_cuts, counts)
        for members, rows in self.rows_of(instances, splits):
            counts[:, members] = np.bincount(data.y.take(rows), minlength=len(counts))[:, None]
        return splits

    def condition(self, instance: int, attribute: int) -> Condition:
        """The branch that an instance takes under its best test of this attribute."""
        slot, side = divmod(int(self.best[instance, attribute]), 2)
        return self.sample.tests.conditions(slot, self.batch.cells[instance, attribute])[side]

    def rows_of(self, instances: Ints, splits: Splits) -> Iterator[tuple[Ints, Ints]]:
        """For each different branch: the places in `instances` that take it, and its training rows."""
        for members in _grouped(splits.identity):
            first = members[0]
            rows = self._rows_at(instances[first])
            codes = self.nodes.binned.codes[splits.attribute[first]].take(rows)
            low, high, skipped = (int(each[first]) for each in (splits.low, splits.high, splits.skipped))
            yield members, rows[(codes >= low) & (codes <= high) & (codes != skipped)]

    def _rows_at(self, instance: int) -> Ints:
        node = self.batch.node[instance]
        return self.nodes.rows[self.nodes.starts[node] :][: self.nodes.sizes[node]]


def _grouped(keys: Ints) -> list[Ints]:
    """The places of each different key."""
    order = keys.argsort(kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else []
