"""Several methods' held-out labels for one table: how good they are, and where they disagree."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.evaluation.held_out import HeldOutLabels


@dataclass(frozen=True, eq=False)
class RowsComparison:
    """Every `HeldOutLabels` is of the same table, and so of the same rows in the same folds."""

    names: tuple[str, ...]
    held: tuple[HeldOutLabels, ...]

    def __len__(self) -> int:
        return len(self.held[0])

    @cached_property
    def given(self) -> Ints:
        """`[method, row]`"""
        return np.array([each.outcomes.given for each in self.held])

    @cached_property
    def disagreeing(self) -> Ints:
        """Places among the labelled rows at which the methods do not all give one label."""
        return np.flatnonzero((self.given != self.given[0]).any(axis=0))

    @cached_property
    def agreement(self) -> Floats:
        """`[method, method]`: the share of rows that get the same label."""
        return (self.given[:, None] == self.given).mean(axis=2)

    @cached_property
    def rare(self) -> int:
        """The class with the fewest labelled rows; the later on a tie, as in the evaluation's metrics."""
        sizes = np.bincount(self.held[0].actual)
        return int(np.flatnonzero(sizes == sizes[sizes > 0].min())[-1])

    @property
    def rare_name(self) -> str:
        return self.held[0].class_names[self.rare]

    @property
    def rare_rows(self) -> int:
        return int((self.held[0].actual == self.rare).sum())

    @property
    def recalls(self) -> list[float]:
        return [float(each.right[each.actual == self.rare].mean()) for each in self.held]
