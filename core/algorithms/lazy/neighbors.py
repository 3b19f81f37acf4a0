"""The training rows nearest to each instance, after Lu Runcai, Pang Chao and Shi Zhisu's Local-LDtree."""

from dataclasses import dataclass

import numpy as np

from lazypath.core.algorithms.splitting import Nodes
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.attributes import Attribute
from lazypath.core.data.dataset import Rows
from lazypath.core.trace import Condition

from .distances import Euclidean

# Instances × rows in one piece, which then stays in the processor's cache.
_PIECE = 1 << 17
_DECIMALS = 9
# In search of other classes, a neighbourhood grows to at most this many times its size.
_REACH = 20
# Its multiples spread evenly over any run of rows.
_GOLDEN = (5**0.5 - 1) / 2
# Neighbours share a condition if this part of them meets it, and a part of the table that is smaller by the lead.
_MOST, _LEAD = 0.8, 0.15
_SAMPLE_ROWS, _MOST_SHARED = 5_000, 3


@dataclass(frozen=True, eq=False)
class NeighborLists:
    """Each instance's neighbours, nearest first and end to end."""

    rows: Ints
    distances: Floats
    sizes: Ints

    def nodes(self, root: Nodes) -> Nodes:
        owner = np.arange(len(self.sizes)).repeat(self.sizes)
        return Nodes(root.binned, self.rows[np.lexsort((self.rows, owner))], self.sizes)


@dataclass(frozen=True, eq=False)
class Neighborhood:
    """The `size` nearest rows; and more, until `contrast` of them are not of the commonest class among them.

    Among equal distances earlier rows win, as published. That favours one class in a sorted table, so with
    `contrast` rows at the same distance all come in, or a fair draw of them.
    """

    distance: Euclidean
    size: int
    contrast: int = 0

    def nearest(self, instances: Rows, but: Ints | None = None) -> NeighborLists:
        """`but` names a row for each instance that is not to be its neighbour, and nor is that row's group."""
        root = self.distance.root
        among, table = root.rows, len(root.binned.data)
        groups, barred = root.binned.data.groups, 0
        if but is not None:
            groups = np.arange(table) if groups is None else groups
            barred = int(np.bincount(groups[among])[groups[but]].max())
        most = min(self.size * (_REACH if self.contrast else 1), len(among) - barred)
        step, parts = max(1, _PIECE // table), []
        for start in range(0, len(instances), step):
            found = self.distance.sums(instances.cells[:, start : start + step])
            if but is not None and groups is not None:
                found[groups[but[start : start + step], None] == groups] = np.inf
            found = found if len(among) == table else found.take(among, axis=1)
            near, sums = _smallest(found, most, shuffled=bool(self.contrast))
            sizes = self._sizes(root.binned.data.y[among[near]])
            sizes = (sums <= sums[np.arange(len(sums)), sizes - 1, None]).sum(axis=1)
            kept = np.arange(most) < sizes[:, None]
            parts.append((among[near[kept]], self.distance.shown(sums[kept]), sizes))
        return NeighborLists(*map(np.concatenate, zip(*parts, strict=True)))

    def _sizes(self, classes: Ints) -> Ints:
        """From `classes[instance, neighbour]`."""
        most = classes.shape[1]
        if most <= self.size:
            return np.full(len(classes), most)
        commonest = np.zeros(classes.shape, dtype=np.int32)
        for each in np.flatnonzero(np.bincount(classes.ravel())):
            np.maximum(commonest, (classes == each).cumsum(axis=1, dtype=np.int32), out=commonest)
        counts = self.distance.root.counts
        # Asking for every row of a very rare class would reach across the whole table.
        wanted = min(self.contrast, max((counts.sum() - counts.max()) // 2, 1))
        return ((np.arange(1, most + 1) - commonest < wanted).sum(axis=1) + 1).clip(self.size, most)


def neighborhood_conditions(root: Nodes, near: Ints) -> tuple[Condition, ...]:
    """A few conditions that most of these neighbours meet, starting with the one that sets them apart most."""
    data, sample = root.binned.data, root.rows[:: len(root.rows) // _SAMPLE_ROWS + 1]
    own, others = np.sort(data.cells.take(near, axis=1)), data.cells.take(sample, axis=1)
    # A number's range leaves out a tenth at either end. A value that most rows have is also their median.
    tenth, nominal = len(near) // 10, [each.nominal for each in data.attributes]
    low, high = (
        np.where(nominal, own[:, len(near) // 2], own[:, end])[:, None] for end in (tenth, -1 - tenth)
    )
    among_own, among_all = (((cells >= low) & (cells <= high)).mean(axis=1) for cells in (own, others))
    lead = np.where(among_own >= _MOST, among_own - among_all, 0)
    return tuple(
        _covering(data.attributes[each], low[each, 0], high[each, 0], others[each])
        for each in (-lead).argsort(kind="stable")[:_MOST_SHARED]
        if lead[each] >= _LEAD
    )


def _covering(attribute: Attribute, low: float, high: float, cells: Floats) -> Condition:
    if low == high:
        return Condition(attribute.name, "==", attribute.value(low))
    below = cells[cells < low]
    ends = (float(below.max()) if len(below) else None, float(high) if (cells > high).any() else None)
    printed = tuple(None if end is None else str(attribute.value(end)) for end in ends)
    return Condition(attribute.name, "in", ends, printed, attribute.kind == "date")


def _smallest(sums: Floats, most: int, *, shuffled: bool) -> tuple[Ints, Floats]:
    """Each row's smallest sums in order, with their columns."""
    furthest = np.partition(sums, most - 1, axis=1)[:, most - 1 : most]
    instance, near = np.nonzero(sums <= furthest + 10.0**-_DECIMALS)
    found = sums[instance, near].round(_DECIMALS)
    order = np.lexsort((near * _GOLDEN % 1 if shuffled else near, found, instance))[
        np.searchsorted(instance, np.arange(len(sums)))[:, None] + np.arange(most)
    ]
    return near[order], found[order]
