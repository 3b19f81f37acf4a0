"""The guided search for an amount: its distance, and its guard against tests that only look good by chance.

A row's distance from the instance is the squared difference of the guide's two estimates. As a dot product,
(p − q)² is the features [1, p, p²] times the weights [q², −2q, 1].

A row near the table's mean is close to any small group that happens to have no extreme row, whatever attribute
selects that group. So a test must also separate the amounts, by the rank-sum test of Wilcoxon, "Individual
Comparisons by Ranking Methods" (1945). Two more features, the amount's rank and its square, give that test.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.stats import rankdata

from lazypath.core.algorithms.splitting import InstanceBatch, Nodes
from lazypath.core.criteria import Choice
from lazypath.core.data.arrays import Flags, Floats, Ints

from .binary_splits import BinarySplits
from .search import BranchScores, GuidedCandidates, NodeSums, SearchSample

# m is this many times that for classes, if the guide explains nothing.
_SMOOTHING = 2
_LEAST_Z = 2.5


@dataclass(frozen=True, eq=False)
class AmountSample(SearchSample):
    """`noise` is the fraction of the amounts' variance that the guide does not explain.

    Estimates are standardised with `centre` and `scale`, so that the unit of the amounts does not matter.
    `unused` are the attributes that a user's model is known to ignore.
    """

    noise: float
    centre: float
    scale: float
    unused: tuple[int, ...] = ()

    @classmethod
    def of(
        cls,
        tests: BinarySplits,
        rows: Ints,
        estimates: Floats,
        amounts: Floats,
        min_support: int,
        noise: float,
    ) -> "AmountSample":
        centre, scale = float(estimates.mean()), float(estimates.std()) or 1.0
        standard, ranks = (estimates - centre) / scale, rankdata(amounts) / len(rows) - 0.5
        features = np.column_stack([np.ones(len(rows)), standard, standard**2, ranks, ranks**2])
        return cls(tests, rows, tests.slots(rows), features, min_support, noise, centre, scale)

    @property
    def smoothing(self) -> int:
        """A precise guide can afford small groups, whose ranges are narrow. A noisy one needs large groups."""
        return max(round(_SMOOTHING * self.noise * super().smoothing), 1)

    def weights(self, estimates: Floats) -> Floats:
        """For instances to which the guide gives these estimates."""
        standard, ones = (estimates - self.centre) / self.scale, np.ones(len(estimates))
        return np.column_stack([standard**2, -2 * standard, ones, 0 * ones, 0 * ones])


class AmountCandidates(GuidedCandidates):
    """An attribute whose tests could all be chance still shows its best score, but is not chosen."""

    def __init__(self, sample: AmountSample, nodes: Nodes, batch: InstanceBatch, weights: Floats) -> None:
        self._by_chance = np.zeros(batch.codes.shape, dtype=bool)
        self._unused = np.isin(np.arange(batch.codes.shape[1]), sample.unused)
        super().__init__(sample, nodes, batch, weights)

    def node_sums(self, members: Ints) -> NodeSums:
        node = super().node_sums(members)
        size, rows = node.total[0], node.sums[..., 0]
        mean = node.total[3] / size
        variance = max(node.total[4] / size - mean**2, 0) * rows * (size - rows) / max(size - 1, 1)
        # By branch, for `_keep_best`, which follows at once.
        self._real = ((node.sums[..., 3] - rows * mean) ** 2 > _LEAST_Z**2 * variance + 1e-12).T.ravel()
        return node

    def _keep_best(self, piece: Ints, scored: BranchScores) -> None:
        super()._keep_best(piece, scored)
        best, scores = self.best[piece], self.scores[piece]
        super()._keep_best(
            piece, replace(scored, score=np.where(self._real[scored.branch], scored.score, -np.inf))
        )
        self._by_chance[piece] = by_chance = np.isinf(self.scores[piece])
        self.best[piece] = np.where(by_chance, best, self.best[piece])
        self.scores[piece] = np.where(by_chance, scores, self.scores[piece])

    def choose(self, excluded: Flags | None = None) -> Choice:
        passed_over = self._by_chance | self._unused
        if excluded is not None:
            passed_over |= excluded
        return replace(super().choose(passed_over), scores=self.scores)

    def status(self, instance: int, attribute: int) -> str:
        if self._unused[attribute]:
            return "unused"
        return "by_chance" if self._by_chance[instance, attribute] else "scored"
