"""Made-up rows that meet a rule, labelled by the user's model.

A rule that is chosen on real rows alone fits their accidents. The remedy is from Ribeiro, Singh and Guestrin,
"Anchors: High-Precision Model-Agnostic Explanations" (2018).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lazypath.core.data.arrays import Ints
from lazypath.core.data.dataset import Rows
from lazypath.core.data.dependencies import dependencies_of

from .binary_splits import BinarySplits

ROWS = 1_000
# This fraction of the values comes from another row. That separates an attribute which the model uses from one
# which only goes together with it.
MIXED = 0.2
_KEPT_BYTES = 10_000_000


@dataclass(frozen=True, eq=False)
class SyntheticRows:
    """Values come from the training rows `donors`. `label` calls the model, and gives -1 for an unknown class."""

    tests: BinarySplits
    donors: Ints
    label: Callable[[Rows], Ints]
    seed: int

    def meeting(self, rule: tuple[int, ...]) -> tuple[Ints, Ints]:
        """The `slots[row, attribute]` and labels of rows that take all these branches. One rule, one result."""
        found = self._kept.get(rule) or self._drawn(rule)
        # Many instances share their first tests.
        if len(rule) <= 2 and len(self._kept) * found[0].nbytes < _KEPT_BYTES:
            self._kept[rule] = found
        return found

    @cached_property
    def _kept(self) -> dict[tuple[int, ...], tuple[Ints, Ints]]:
        return {}

    @cached_property
    def _leaders(self) -> Ints:
        """For each attribute, the one whose donor it shares. That keeps one-hot columns together.

        Copies do come apart, which shows the one that the model reads.
        """
        leaders = np.arange(len(self.tests.binned.encoders))
        for group in dependencies_of(self.tests.binned.data).one_hot.values():
            leaders[list(group.columns)] = group.columns[0]
        return leaders

    def _drawn(self, rule: tuple[int, ...]) -> tuple[Ints, Ints]:
        random, binned = np.random.default_rng([self.seed, *rule]), self.tests.binned
        attributes = np.arange(len(binned.encoders))[:, None]
        shape = (len(attributes), ROWS)
        # `source[attribute, row]` is the donor of each value.
        source = np.where(
            random.random(shape) < MIXED,
            random.integers(len(self.donors), size=shape),
            random.integers(len(self.donors), size=ROWS),
        )
        allowed: dict[int, np.ndarray] = {}
        for slot, side in (divmod(branch, 2) for branch in rule):
            attribute = int(self.tests.attribute[slot])
            meets = self.tests.sides(binned.codes[attribute].take(self.donors), slot)[side]
            leader = int(self._leaders[attribute])
            allowed[leader] = meets & allowed.get(leader, True)
        for attribute, meets in allowed.items():
            outside = ~meets[source[attribute]]
            source[attribute, outside] = random.choice(np.flatnonzero(meets), outside.sum())
        rows = self.donors[source[self._leaders]]
        slots = binned.codes[attributes, rows].T + self.tests.offsets[:-1]
        labels = self.label(Rows(binned.data.attributes, binned.data.cells[attributes, rows]))
        return np.ascontiguousarray(slots, dtype=np.int32), labels
