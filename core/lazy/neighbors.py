"""The training rows nearest to each instance, for Lu Runcai, Pang Chao and Shi Zhisu's Local-LDtree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.arrays import Floats, Ints
from ..data.coding import Coded
from ..data.dataset import Rows

DISTANCES = ("euclidean", "hamming")
# Instances × rows in one piece, which then stays in the processor's cache.
_PIECE = 1 << 16
_DECIMALS = 9
_FAR = 1e100


@dataclass(frozen=True, eq=False)
class Neighborhood:
    """Euclidean distance divides a numeric difference by the training range. Hamming counts the attributes
    that differ. Under both, an attribute that either row lacks adds nothing.
    """

    coded: Coded
    size: int
    distance: str = "euclidean"

    @cached_property
    def _half_ranges(self) -> list[float]:
        scales = self.coded.scales
        return [
            each.highest.max(initial=-np.inf) / 2 - each.lowest.min(initial=np.inf) / 2 for each in scales
        ]

    def spanned_by(self, rows: Ints) -> bool:
        """Whether some training range would shrink without these rows."""
        for scale, cells in zip(self.coded.scales, self.coded.data.cells, strict=True):
            for end in () if scale.attribute.nominal else (scale.lowest.min(), scale.highest.max()):
                if (held := np.count_nonzero(cells[rows] == end)) and held == np.count_nonzero(cells == end):
                    return True
        return False

    def nearest(self, instances: Rows, among: Ints) -> tuple[Ints, Floats]:
        """`[instance, neighbour]`: rows and their distances, nearest first. Among equals earlier rows win."""
        size, everyone = min(self.size, len(among)), len(among) == len(self.coded.data)
        rows, sums = np.empty((len(instances), size), dtype=np.intp), np.empty((len(instances), size))
        step = max(1, _PIECE // len(self.coded.data))
        for start in range(0, len(instances), step):
            piece = slice(start, start + step)
            found = self._sums(instances.cells[:, piece])
            found = (found if everyone else found.take(among, axis=1)).round(_DECIMALS)
            furthest = np.partition(found, size - 1, axis=1)[:, size - 1 : size]
            who, near = np.nonzero(found <= furthest)
            order = np.lexsort((found[who, near], who))
            firsts = np.searchsorted(who, np.arange(len(found)))[:, None] + np.arange(size)
            rows[piece], sums[piece] = among[near[order[firsts]]], found[who, near][order[firsts]]
        return rows, np.sqrt(sums) if self.distance == "euclidean" else sums

    def _sums(self, cells: Floats) -> Floats:
        coded, data = self.coded, self.coded.data
        total, each = np.zeros((2, cells.shape[1], len(data)))
        differing = np.zeros(total.shape, dtype=np.uint16 if len(cells) < 2**16 else np.uint32)
        for place, (scale, own) in enumerate(zip(coded.scales, cells, strict=True)):
            blank = np.isnan(own)
            if scale.attribute.nominal or (self.distance == "hamming" and scale.edges is not None):
                codes = coded.codes[place]
                differs = codes != scale.code(own).astype(codes.dtype)[:, None]
                if coded.gappy[place]:
                    differs &= codes != scale.gap
                differs[blank] = False
                differing += differs
            elif self.distance == "hamming":
                differing += (data.cells[place] < own[:, None]) | (data.cells[place] > own[:, None])
            elif (half_range := self._half_ranges[place]) > 0:
                with np.errstate(over="ignore"):
                    np.subtract(data.cells[place], own[:, None], out=each)
                    each *= 0.5 / half_range
                    each *= each
                if coded.gappy[place] or blank.any():
                    np.fmax(each, 0, out=each)
                total += each
        return np.minimum(total + differing, _FAR)
