"""The scores of a table's rows. Any row's percentile is measured against them, and thresholds are judged on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from lazypath.core.base.risk import percentiles
from lazypath.core.data.arrays import Flags, Floats, Ints

from .held_out import HeldOut, HeldOutLabels


@dataclass(frozen=True, eq=False)
class TableScores:
    """`columns[row, class]` are the scores of the rows at `positions`. An amount has one column, and no `names`.

    `held` is there if one of our methods gave them to rows that it had not seen.
    """

    positions: Ints
    names: tuple[str, ...]
    columns: Floats
    held: HeldOut | None = None

    @classmethod
    def held_out(cls, held: HeldOut) -> Self:
        if isinstance(held, HeldOutLabels):
            return cls(held.positions, held.class_names, held.outcomes.probabilities, held)
        return cls(held.positions, (), held.answers[:, None], held)

    def among(self, rows: Flags) -> Self:
        """`rows` has a flag for each row of the table."""
        kept = rows[self.positions]
        return replace(self, positions=self.positions[kept], columns=self.columns[kept])

    def of(self, label: str | None) -> Floats:
        """For a class, or for None the amounts."""
        return self.columns[:, 0 if label is None else self.names.index(label)]

    def percentiles(self, scores: Floats, labels: Sequence[str | None]) -> Floats:
        """Each score is for that one of the `labels`."""
        found, each = np.full(len(scores), np.nan), np.array(labels, dtype=object)
        for label in set(labels) & {*(self.names or [None])}:
            own = np.equal(each, label)  # type: ignore[arg-type]
            found[own] = percentiles(np.sort(self.of(label)), scores[own])
        return found

    def highest_first(self, label: str | None) -> tuple[Ints, Floats]:
        """The rows' positions, and their scores."""
        order = np.argsort(-self.of(label), kind="stable")
        return self.positions[order], self.of(label)[order]
