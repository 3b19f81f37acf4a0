"""The class counts of every value at every node, from one pass over the rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.binned import Block

# Keys are made in pieces that stay in the processor's cache.
_PIECE = 1 << 16
# A table of all (class, node, slot) beats sorting the keys while it is at most this much longer than they are.
_DENSE = 3


@dataclass(frozen=True, eq=False)
class ClassHistogram:
    """`cells[class, cell]` for the (node, slot) pairs that hold rows; `keys` are node · width + slot, rising.

    A group is one attribute at one node, numbered node · columns + column.
    """

    block: Block
    nodes: int
    keys: Ints
    cells: Floats

    @property
    def groups(self) -> int:
        return self.nodes * len(self.block.attributes)

    @cached_property
    def _node(self) -> Ints:
        return self.keys // self.block.width

    @cached_property
    def slot(self) -> Ints:
        return self.keys - self._node * self.block.width

    @cached_property
    def column(self) -> Ints:
        return self.block.column_of_slot.take(self.slot)

    @cached_property
    def code(self) -> Ints:
        return self.slot - self.block.offsets.take(self.column)

    @cached_property
    def group(self) -> Ints:
        return self._node * len(self.block.attributes) + self.column

    @cached_property
    def starts(self) -> Ints:
        """Where each group's cells begin, and the last one's end."""
        return np.concatenate([[0], np.bincount(self.group, minlength=self.groups).cumsum()])

    @cached_property
    def is_missing(self) -> Flags:
        return self.slot == self.block.missing_slots.take(self.column)

    @cached_property
    def missing_counts(self) -> Floats:
        """`missing_counts[class, group]`: the rows that lack the attribute."""
        missing_counts = np.zeros((len(self.cells), self.groups))
        missing_counts[:, self.group[self.is_missing]] = self.cells[:, self.is_missing]
        return missing_counts

    def worth_a_table(self, keys: Ints) -> bool:
        """Whether a table of every (node, slot) looks these keys up sooner than a search would."""
        return self.nodes * self.block.width <= 8 * keys.size

    def find(self, keys: Ints) -> Ints:
        """How many cells come before each key."""
        if not self.worth_a_table(keys):
            return np.searchsorted(self.keys, keys)
        marks = np.zeros(self.nodes * self.block.width + 1, dtype=np.int32)
        marks[self.keys + 1] = 1
        return marks.cumsum(dtype=np.int32).take(keys)

    def less(self, other: "ClassHistogram") -> "ClassHistogram":
        """Without some of its own rows."""
        cells = self.cells.copy()
        cells[:, np.searchsorted(self.keys, other.keys)] -= other.cells
        filled = np.flatnonzero(cells.any(axis=0))
        return ClassHistogram(self.block, self.nodes, self.keys[filled], cells.take(filled, axis=1))


def unmerged(cells: int, first: Ints, after: Iterable[Ints]) -> Flags:
    """Which cells to keep, when every other cell is merged into the one before it.

    These are each group's `first` cell, and the two beside each threshold, which is named by the cell `after` it.
    """
    kept = np.zeros(cells + 3, dtype=bool)  # with room for the cells just outside either end
    kept[first] = True
    for each in after:
        kept[each] = kept[each - 1] = True
    return kept[:cells]


def count_classes(
    block: Block, classes: int, rows: Ints, sizes: Ints, weights: Floats | None
) -> ClassHistogram:
    """`rows` holds those of each node end to end, as many as `sizes` says."""
    dense = classes * len(sizes) * block.width <= _DENSE * len(rows) * len(block.attributes) + 4096
    count = _by_table if dense else _by_sorting
    return ClassHistogram(block, len(sizes), *count(block, classes, rows, sizes, weights))


def _by_table(
    block: Block, classes: int, rows: Ints, sizes: Ints, weights: Floats | None
) -> tuple[Ints, Floats]:
    columns, span, ends = len(block.attributes), block.width * classes, sizes.cumsum()
    table = np.zeros(len(sizes) * span)
    step = _PIECE // columns + 1
    for start in range(0, len(rows), step):
        end = min(start + step, len(rows))
        first, last = ends.searchsorted([start, end - 1], side="right").tolist()
        reached = table[first * span : (last + 1) * span]
        keys = block.keys.take(rows[start:end], axis=0).ravel()
        if last > first:
            held = np.diff(np.minimum(ends[first : last + 1], end), prepend=start)
            # Flat and narrow: adding along the short rows of a table is several times slower.
            offsets = np.arange(0, len(reached), span).astype(np.min_scalar_type(len(reached)))
            keys = offsets.repeat(held * columns) + keys
        np.add.at(reached, keys, 1.0 if weights is None else weights[start:end].repeat(columns))
    cells = table.reshape(-1, classes)
    filled = np.flatnonzero(reduce(np.add, cells.T) > 0)
    return filled, np.ascontiguousarray(cells.take(filled, axis=0).T)


def _by_sorting(
    block: Block, classes: int, rows: Ints, sizes: Ints, weights: Floats | None
) -> tuple[Ints, Floats]:
    columns, span = len(block.attributes), block.width * classes
    dtype: type[np.signedinteger] = np.int32 if len(sizes) * span < 2**31 else np.int64
    keys = (np.arange(len(sizes)) * span).astype(dtype).repeat(sizes * columns)
    keys += block.keys.take(rows, axis=0).ravel().astype(dtype)
    if weights is None:
        keys.sort()
    else:
        order = keys.argsort()
        keys, weights = keys[order], weights[order // columns]
    indices = keys // classes
    new = np.concatenate([[True], indices[1:] != indices[:-1]])
    cell = new.cumsum() - 1
    filled = int(cell[-1]) + 1
    cell += (keys - indices * classes) * np.intp(filled)
    cells = np.bincount(cell, weights, classes * filled).reshape(classes, filled)
    return indices[new].astype(np.intp), cells.astype(float, copy=False)
