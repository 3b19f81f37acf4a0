"""Every two-way test that the guided walk can make, and the rows on each of its sides."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array

from lazypath.core.algorithms.splitting.conditions import ordered_condition, with_only_value
from lazypath.core.data.arrays import Flags, Floats, Ints
from lazypath.core.data.binned import BinnedData
from lazypath.core.trace import Condition

from .cuts import cut_text, roundness

# "Is missing" and "is known" are plainer than any cut that selects the same rows.
_PLAINEST = 2_000


@dataclass(frozen=True, eq=False)
class BinarySplits:
    """A slot is one code of one attribute. It has two sides, and a branch is numbered 2 · slot + side.

    ==============  ===========  ============
    Slot            Side 0       Side 1
    ==============  ===========  ============
    a bin           at most      over
    a value         is           is not
    missing values  is missing   is known
    ==============  ===========  ============

    A row whose value is missing is on neither side of a bin or a value.
    """

    binned: BinnedData

    @cached_property
    def offsets(self) -> Ints:
        """Each attribute's first slot, and the number of slots."""
        return np.concatenate([[0], np.cumsum(self.binned.missing_codes + 1)])

    @cached_property
    def attribute(self) -> Ints:
        return np.arange(len(self.offsets) - 1).repeat(np.diff(self.offsets))

    @cached_property
    def code(self) -> Ints:
        return np.arange(self.offsets[-1]) - self.offsets[self.attribute]

    @cached_property
    def _missing_code(self) -> Ints:
        return self.binned.missing_codes[self.attribute]

    @cached_property
    def _is_bin(self) -> Flags:
        numeric = np.array([not each.nominal for each in self.binned.data.attributes])
        return numeric[self.attribute] & (self.code < self._missing_code)

    @cached_property
    def plainness(self) -> Floats:
        """`[side, slot]`: which of an attribute's tests is easier to read. It is -inf where there is no test."""
        ranks = np.full((2, self.offsets[-1]), -np.inf)
        for encoder, start, end in zip(self.binned.encoders, self.offsets, self.offsets[1:], strict=False):
            if encoder.edges is None:
                ranks[:, start : start + encoder.size] = [[1], [0]]
            else:
                ranks[:, start : start + len(encoder.edges)] = roundness(encoder.attribute, encoder.edges)
            ranks[:, end - 1] = _PLAINEST
        return ranks

    def slots(self, rows: Ints) -> Ints:
        """`[row, attribute]`: the slots that these training rows fall in."""
        codes = self.binned.codes.take(rows, axis=1).T
        return np.ascontiguousarray(codes + self.offsets[:-1], dtype=np.int32)

    def sums(self, slots: Ints, values: Floats) -> Floats:
        """`[side, slot, column]`: the sums of `values[row, column]` over the rows on each side."""
        starts = np.arange(0, slots.size + 1, slots.shape[1], dtype=np.int32)
        one_hot = csc_array((np.ones(slots.size), slots.ravel(), starts), (self.offsets[-1], len(slots)))
        own = one_hot @ values
        running = own.cumsum(axis=0)
        running -= (running - own)[self.offsets[:-1]].take(self.attribute, axis=0)
        known = running[self.offsets[1:] - 2].take(self.attribute, axis=0)
        first = np.where(self._is_bin[:, None], running, own)
        return np.array([first, known - first * (self.code < self._missing_code)[:, None]])

    def sides(self, codes: Ints, slots: Ints | int) -> tuple[Flags, Flags]:
        """Whether each code of a slot's attribute is on its side 0, and whether it is on its side 1."""
        code = self.code[slots]
        first = (codes == code) | (self._is_bin[slots] & (codes < code))
        return first, ~first & (codes != self._missing_code[slots])

    def branch_codes(self, branches: Ints) -> tuple[Ints, Ints, Ints]:
        """The lowest and highest code on each branch, and the one between them that it skips, or -1."""
        slot, second = branches // 2, branches % 2 == 1
        code, is_bin, last = self.code[slot], self._is_bin[slot], self._missing_code[slot] - 1
        low = np.where(second, is_bin * (code + 1), ~is_bin * code)
        return low, np.where(second, last, code), np.where(second & ~is_bin, code, -1)

    def branch(self, condition: Condition) -> int:
        """The branch that one of the `conditions` stands for."""
        attribute = self.binned.data.names.index(condition.attribute)
        encoder, op = self.binned.encoders[attribute], condition.op
        if op in ("is_missing", "in"):
            code = encoder.missing_code
        elif encoder.edges is None:
            code = encoder.attribute.values.index(condition.value)
        else:
            code = int(encoder.edges.searchsorted(condition.value))
        return 2 * int(self.offsets[attribute] + code) + (op in ("in", "!=", ">"))

    def taking(self, branch: int, rows: Ints) -> Ints:
        """Those of the training rows that take this branch."""
        slot, side = divmod(branch, 2)
        return rows[self.sides(self.binned.codes[self.attribute[slot]].take(rows), slot)[side]]

    def conditions(self, slot: int, cell: float) -> tuple[Condition, ...]:
        """Side 0, side 1, and the rows on neither. `cell` is the instance's value of the attribute."""
        encoder, code = self.binned.encoders[self.attribute[slot]], int(self.code[slot])
        name, missing = encoder.attribute.name, Condition(encoder.attribute.name, "is_missing")
        if code == encoder.missing_code:
            return missing, Condition(name, "in", (None, None))
        if encoder.edges is None:
            return *(Condition(name, op, encoder.attribute.values[code]) for op in ("==", "!=")), missing
        cut = float(encoder.edges[code])
        text = cut_text(encoder.attribute, cut)
        sides = (ordered_condition(encoder.attribute, op, cut, text) for op in ("<=", ">"))
        return *(with_only_value(each, encoder, cell) for each in sides), missing
