"""The class counts of every value at every node, from one pass over the rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.arrays import Flags, Floats, Ints
from ..data.coding import Block

# Keys are made in pieces that stay in the processor's cache.
_PIECE = 1 << 17
# A table of all (class, node, slot) beats sorting the keys while it is at most this much longer than they are.
_DENSE = 3


@dataclass(frozen=True, eq=False)
class Tally:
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
    def blank(self) -> Flags:
        return self.slot == self.block.gap_slots.take(self.column)

    @cached_property
    def gaps(self) -> Floats:
        """`gaps[class, group]`: the rows that lack the attribute."""
        gaps = np.zeros((len(self.cells), self.groups))
        gaps[:, self.group[self.blank]] = self.cells[:, self.blank]
        return gaps

    def find(self, keys: Ints) -> Ints:
        """How many cells come before each key."""
        space = self.nodes * self.block.width
        if space > 8 * keys.size:
            return np.searchsorted(self.keys, keys)
        marks = np.zeros(space + 1, dtype=np.int32)
        marks[self.keys + 1] = 1
        return marks.cumsum(dtype=np.int32).take(keys)

    def less(self, other: "Tally") -> "Tally":
        """Without some of its own rows."""
        cells = self.cells.copy()
        cells[:, np.searchsorted(self.keys, other.keys)] -= other.cells
        filled = np.flatnonzero(cells.any(axis=0))
        return Tally(self.block, self.nodes, self.keys[filled], cells.take(filled, axis=1))


def tally(
    block: Block, rows: Ints, y: Ints, node: Ints, shape: tuple[int, int], weights: Floats | None
) -> Tally:
    """`y` and `node` belong to `rows`; `shape` is (classes, nodes)."""
    classes, nodes = shape
    dense = classes * nodes * block.width <= _DENSE * len(rows) * len(block.attributes) + 4096
    count = _by_table if dense else _by_sorting
    return Tally(block, nodes, *count(block, rows, y, node, shape, weights))


def _by_table(
    block: Block, rows: Ints, y: Ints, node: Ints, shape: tuple[int, int], weights: Floats | None
) -> tuple[Ints, Floats]:
    (classes, nodes), columns = shape, len(block.attributes)
    table = np.zeros((classes, nodes * block.width))
    step = max(_PIECE, classes * block.width) // columns + 1
    for start in range(0, len(rows), step):
        piece = slice(start, start + step)
        first, reach = node[start], node[piece][-1] - node[start] + 1
        offsets = (y[piece] * reach + node[piece] - first) * block.width
        # Flat and narrow: adding along the short rows of a table is several times slower.
        keys = offsets.astype(np.min_scalar_type(classes * reach * block.width)).repeat(columns)
        keys += block.slots.take(rows[piece], axis=0).ravel()
        each = None if weights is None else weights[piece].repeat(columns)
        found = np.bincount(keys, each, classes * reach * block.width)
        table[:, first * block.width : (first + reach) * block.width] += found.reshape(classes, -1)
    filled = np.flatnonzero(table.sum(axis=0) > 0)
    return filled, table.take(filled, axis=1)


def _by_sorting(
    block: Block, rows: Ints, y: Ints, node: Ints, shape: tuple[int, int], weights: Floats | None
) -> tuple[Ints, Floats]:
    classes, nodes = shape
    bits = (classes - 1).bit_length()
    dtype: type[np.signedinteger] = np.int32 if (nodes * block.width) << bits < 2**31 else np.int64
    keys = block.slots.take(rows, axis=0).astype(dtype) << bits
    keys += (((node * block.width) << bits) + y).astype(dtype)[:, None]
    keys = keys.ravel()
    if weights is None:
        keys.sort()
    else:
        order = keys.argsort()
        keys, weights = keys[order], weights[order // len(block.attributes)]
    places = keys >> bits
    new = np.concatenate([[True], places[1:] != places[:-1]])
    cell = new.cumsum() - 1
    filled = int(cell[-1]) + 1
    cell += (keys & ((1 << bits) - 1)) * np.intp(filled)
    cells = np.bincount(cell, weights, classes * filled).reshape(classes, filled)
    return places[new].astype(np.intp), cells.astype(float, copy=False)
