"""How far each training row is from an instance. An attribute that either of them lacks adds nothing."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lazypath.core.algorithms.splitting import Nodes, Scoring, SplitCandidates
from lazypath.core.costs import CostModel, Costs
from lazypath.core.criteria import CRITERIA, Context
from lazypath.core.data.arrays import Floats, Ints, ratio

_FAR = 1e100
# Even an attribute that tells nothing by itself keeps this fraction of the top gain: it may matter with others.
_LEAST_GAIN = 0.02


@dataclass(frozen=True, eq=False)
class Euclidean:
    """Local-LDtree's: a numeric difference is divided by the training range, and a nominal one is 0 or 1."""

    root: Nodes

    def sums(self, cells: Floats) -> Floats:
        """`[instance, row]` over the whole table, from `cells[attribute, instance]`."""
        binned = self.root.binned
        total, each = np.zeros((2, cells.shape[1], len(binned.data)))
        differing = np.zeros(total.shape, dtype=np.min_scalar_type(len(cells)))
        for index, (encoder, own) in enumerate(zip(binned.encoders, cells, strict=True)):
            if encoder.attribute.nominal:
                differing += self._differs(index, own)
            elif (half_range := encoder.highest.max() / 2 - encoder.lowest.min() / 2) > 1e-300:
                with np.errstate(over="ignore"):
                    np.subtract(binned.data.cells[index], own[:, None], out=each)
                    each *= 0.5 / half_range
                    each *= each
                if binned.has_missing[index] or np.isnan(own).any():
                    np.fmax(each, 0, out=each)
                total += each
        return np.minimum(total + differing, _FAR)

    def shown(self, sums: Floats) -> Floats:
        return np.sqrt(sums)

    def _differs(self, index: int, own: Floats) -> np.ndarray:
        encoder, codes = self.root.binned.encoders[index], self.root.binned.codes[index]
        differs = codes != encoder.code(own).astype(codes.dtype)[:, None]
        if self.root.binned.has_missing[index]:
            differs &= codes != encoder.missing_code
        differs[np.isnan(own)] = False
        return differs

    def depends_on(self, rows: Ints) -> bool:
        """Whether some training range would shrink without these rows."""
        for encoder, cells in zip(self.root.binned.encoders, self.root.binned.data.cells, strict=True):
            for end in () if encoder.attribute.nominal else (encoder.lowest.min(), encoder.highest.max()):
                if (held := np.count_nonzero(cells[rows] == end)) and held == np.count_nonzero(cells == end):
                    return True
        return False


class Hamming(Euclidean):
    """How many attributes differ. Numbers are compared by their bins, if they have any."""

    def sums(self, cells: Floats) -> Floats:
        binned = self.root.binned
        total = np.zeros((cells.shape[1], len(binned.data)))
        for index, (column, own) in enumerate(zip(binned.data.cells, cells, strict=True)):
            total += (
                (column < own[:, None]) | (column > own[:, None])
                if binned.ordered[index]
                else self._differs(index, own)
            )
        return total

    def shown(self, sums: Floats) -> Floats:
        return sums

    def depends_on(self, rows: Ints) -> bool:
        return False


class Weighted(Hamming):
    """Ours. Numbers differ by the fraction of training rows that lie between them, so no outlier or unit matters.
    Each attribute weighs as the root of its information gain, and the weights add up to 1.
    """

    @cached_property
    def _weights(self) -> Floats:
        data = self.root.binned.data
        cost_model, nothing = (
            CostModel(Costs(), data.class_names, data.names),
            np.zeros((1, len(data.names)), dtype=bool),
        )
        context = Context(cost_model, nothing, np.zeros(1), self.root.counts.sum(axis=0))
        gains = np.maximum(
            SplitCandidates(
                self.root, Scoring(CRITERIA["info-gain"], cost_model, "category"), context
            ).scores[0],
            0,
        )
        weights = np.sqrt(ratio(gains, gains.max()) + _LEAST_GAIN)
        return weights / weights.sum()

    @cached_property
    def _ranks(self) -> dict[int, Floats]:
        """For each code of a numeric attribute, the fraction of rows under it, counting half of its own."""
        ranks = {}
        for histogram in self.root.histograms:
            sizes = np.bincount(histogram.slot, histogram.cells.sum(axis=0), histogram.block.width)
            for attribute, each in zip(
                histogram.block.attributes, np.split(sizes, histogram.block.offsets[1:-1]), strict=True
            ):
                if not self.root.binned.encoders[attribute].attribute.nominal:
                    known = each[:-1]
                    ranks[attribute] = np.append(ratio(known.cumsum() - known / 2, known.sum()), np.nan)
        return ranks

    def sums(self, cells: Floats) -> Floats:
        binned = self.root.binned
        total, each = np.zeros((2, cells.shape[1], len(binned.data)))
        for index, (encoder, own, weight) in enumerate(
            zip(binned.encoders, cells, self._weights, strict=True)
        ):
            if index in self._ranks:
                ranks = self._ranks[index]
                np.subtract(ranks.take(binned.codes[index]), ranks[encoder.code(own)][:, None], out=each)
                np.abs(each, out=each)
                if binned.has_missing[index] or np.isnan(own).any():
                    np.fmax(each, 0, out=each)
                each *= weight
            else:
                np.multiply(self._differs(index, own), weight, out=each)
            total += each
        return total


DISTANCES = {"euclidean": Euclidean, "hamming": Hamming, "weighted": Weighted}
