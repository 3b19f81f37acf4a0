"""Sets of training rows, many at a time."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lazypath.core.data.arrays import Flags, Floats, Ints, runs
from lazypath.core.data.binned import BinnedData

from .class_histogram import ClassHistogram, count_classes

# From this size, a node that loses a minority of its rows is counted by subtracting them.
_SUBTRACT_ROWS = 4_000
# Rows × attributes × classes that are counted in one go. It bounds the memory of any batch.
_BUDGET = 1 << 23
# Scoring a distinct value takes about this many times the memory of counting a row's value.
_SCORING = 6
# A shortlist keeps about this many values of an attribute.
_SHORTLIST = 16


@dataclass(frozen=True, eq=False)
class Nodes:
    """`rows` holds each node's, end to end. A row may repeat (a bootstrap) or have a weight (C4.5)."""

    binned: BinnedData
    rows: Ints
    sizes: Ints
    weights: Floats | None = None

    @classmethod
    def one(cls, binned: BinnedData, rows: Ints | None = None, weights: Floats | None = None) -> "Nodes":
        rows = binned.every_row if rows is None else rows
        return cls(binned, rows, np.array([len(rows)]), weights)

    def __getstate__(self) -> dict[str, object]:
        """Histograms can be many times the size of the rows, and are soon counted again."""
        return {name: each for name, each in vars(self).items() if name != "histograms"}

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def starts(self) -> Ints:
        return self.sizes.cumsum() - self.sizes

    @property
    def node(self) -> Ints:
        """The node of each of `rows`."""
        return (
            np.broadcast_to(0, self.rows.shape) if len(self) == 1 else np.arange(len(self)).repeat(self.sizes)
        )

    @cached_property
    def counts(self) -> Floats:
        """`counts[class, node]`."""
        classes = len(self.binned.data.count_names)
        keys = self.binned.data.y.take(self.rows) * len(self) + self.node
        return np.bincount(keys, self.weights, classes * len(self)).reshape(classes, -1).astype(float)

    @cached_property
    def histograms(self) -> tuple[ClassHistogram, ...]:
        classes = len(self.binned.data.count_names)
        return tuple(
            count_classes(block, classes, self.rows, self.sizes, self.weights) for block in self.binned.blocks
        )

    def forget_histograms(self) -> None:
        """Free them until they are needed again."""
        vars(self).pop("histograms", None)

    def pick(self, nodes: Ints) -> "Nodes":
        if np.array_equal(nodes, np.arange(len(self))):
            return self
        starts, sizes = self.starts[nodes], self.sizes[nodes]
        weights = None if self.weights is None else runs(self.weights, starts, sizes)
        return Nodes(self.binned, runs(self.rows, starts, sizes), sizes, weights)

    def keep(self, kept: Flags, counts: Floats) -> "Nodes":
        """The same nodes with only the marked rows, which have these `counts`. Rows must have no weights."""
        rows = self._marked(kept)
        child = Nodes(self.binned, rows, counts.sum(axis=0).astype(np.intp))
        vars(child)["counts"] = counts
        # Unless this node was never counted, because its thresholds were shortlisted. A root is always worth it.
        counted = "histograms" in vars(self) or self.rows is self.binned.every_row
        if len(self) == 1 and counted and max(_SUBTRACT_ROWS, len(kept) / 2) < len(rows) < len(kept):
            lost = Nodes.one(self.binned, self._marked(~kept))
            vars(child)["histograms"] = tuple(map(ClassHistogram.less, self.histograms, lost.histograms))
        return child

    def without(self, lost: Flags) -> "Nodes":
        """A single node, less the marked rows."""
        return self.keep(~lost, self.counts - Nodes.one(self.binned, self._marked(lost)).counts)

    def _marked(self, marks: Flags) -> Ints:
        return np.flatnonzero(marks) if self.rows is self.binned.every_row else self.rows.compress(marks)

    def codes(self, attributes: Ints) -> Ints:
        """Each row's code under its own node's attribute."""
        codes = self.binned.codes
        if len(self) == 1:
            column = codes[attributes[0]]
            return column if self.rows is self.binned.every_row else column.take(self.rows)
        return codes.ravel().take((attributes * codes.shape[1]).repeat(self.sizes) + self.rows)

    def spread(self, values: np.ndarray) -> np.ndarray:
        """A value for each node, as one for each of its rows."""
        return values.item() if len(self) == 1 else values.repeat(self.sizes)


def node_batches(
    counts: Floats, sizes: Ints, wanted: Flags, binned: BinnedData, shortlisted: Flags | bool = False
) -> list[Ints]:
    """The wanted nodes, in runs that can be counted in one go. `sizes` are the rows to look through.

    A `shortlisted` node keeps only a few values of each number.
    """
    nodes = np.flatnonzero(wanted)
    if len(nodes) < 2:
        return [nodes] if len(nodes) else []
    rows, codes = counts.sum(axis=0), sum(block.width for block in binned.blocks)
    values = np.where(shortlisted, np.minimum(rows, _SHORTLIST), rows)
    cells = values * binned.ordered.sum() + rows * (~binned.ordered).sum()
    work = (cells + _SCORING * np.minimum(cells, codes)) * len(counts) + sizes
    return np.split(nodes, np.flatnonzero(np.diff(work[nodes].cumsum() // _BUDGET)) + 1)
