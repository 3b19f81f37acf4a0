"""Trying changes on one row: each is made possible, and is put to the guide, if there is one, and to the model."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.data.arrays import Flags, Floats
from lazypath.core.data.dataset import Dataset, Rows
from lazypath.core.data.dependencies import dependencies_of, differs
from lazypath.core.progress import Progress

from .features import Feature
from .goals import Estimates, Goal
from .limits import Allowed

BATCH = 250
# The gain that a second opinion must see in a change, and in each of its parts.
SEEN = 1 / 3

# The feature and the new value of each part, in the order of the columns.
Change = tuple[tuple[Feature, float], ...]


@dataclass(frozen=True)
class Guide:
    """Estimates that are steadier than a walk's answers. Both must move for a change to count."""

    estimates: Callable[[Rows], Estimates]
    second_opinion: Callable[[Rows], Estimates]


@dataclass(frozen=True)
class Oracle:
    """What the search may ask. `table` is the whole table, and `training` the rows that the model has seen."""

    table: Rows
    training: Dataset
    answer: Callable[[Rows], Outcomes]
    guide: Guide | None
    # How many changed rows may be tried, given the answer for the row itself.
    budget: Callable[[Outcomes], int]


@dataclass
class Trial:
    """What came of a change. `moved` has the new value at each place, with those that had to follow.

    `label` is None unless it reaches the goal. `gain` and `crosses` are the guide's view, or else the model's.
    `seen` is the gain in the second opinion, or else the same gain.
    """

    moved: dict[int, float]
    gain: float = -math.inf
    seen: float = -math.inf
    crosses: bool = False
    label: Any = None
    amount: float | None = None


class Trials(dict[Change, Trial]):
    def __init__(
        self,
        oracle: Oracle,
        goal: Goal,
        instance: Rows,
        start: Outcomes,
        allowed: Allowed,
        progress: Progress,
    ) -> None:
        self.oracle, self.goal, self.instance = oracle, goal, instance
        self.budget, self._allowed, self._progress = oracle.budget(start), allowed, progress
        self.dependencies = dependencies_of(oracle.table)
        self.own = self.dependencies.values(instance.cells)[:, 0]
        self._start = oracle.guide.estimates(instance) if oracle.guide else start
        self._second_start = oracle.guide.second_opinion(instance) if oracle.guide else start

    @property
    def left(self) -> int:
        return self.budget - len(self)

    def working(self, changes: Iterable[Change]) -> list[Change]:
        """Those that reach the goal. The model is asked once about each, and not after the budget is spent."""
        changes = list(changes)
        new = [each for each in dict.fromkeys(changes) if each not in self][: max(self.left, 0)]
        for start in range(0, len(new), BATCH):
            self._progress(len(self), self.budget)
            self._try(new[start : start + BATCH])
        return [each for each in changes if self[each].label is not None]

    def __missing__(self, change: Change) -> Trial:
        return Trial({})

    def cells(self, change: Change) -> Floats:
        values = self.own.copy()
        values[list(self[change].moved)] = list(self[change].moved.values())
        return self.dependencies.cells(values[:, None], self._allowed.own)[:, 0]

    def _try(self, batch: Sequence[Change]) -> None:
        values = self.own[:, None].repeat(len(batch), axis=1)
        for row, change in enumerate(batch):
            for feature, value in change:
                values[feature.place, row] = value
        self.dependencies.follow(values, self.own)
        cells, moved = self.dependencies.cells(values, self._allowed.own), differs(values, self.own[:, None])
        trials = [
            Trial({place: float(values[place, row]) for place in np.flatnonzero(moved[:, row]).tolist()})
            for row in range(len(batch))
        ]
        self.update(zip(batch, trials, strict=True))
        rows = np.flatnonzero(self.dependencies.possible(values, self.own) & self._within_limits(cells))
        if len(rows):
            self._ask(Rows(self.instance.attributes, cells[:, rows]), [trials[row] for row in rows])

    def _within_limits(self, cells: Floats) -> Flags:
        kept = np.ones(cells.shape[1], dtype=bool)
        for place in np.flatnonzero(differs(cells, self._allowed.own[:, None]).any(axis=1)).tolist():
            kept &= self._allowed.cells(place, cells[place])
        return kept

    def _ask(self, rows: Rows, trials: list[Trial]) -> None:
        goal, guide = self.goal, self.oracle.guide
        if guide is None:
            answers = self.oracle.answer(rows)
            gains, backed = goal.gains(answers, self._start), goal.labels(answers)
            seen, asked = gains, list(range(len(trials)))
        else:
            estimates = guide.estimates(rows)
            seen = goal.gains(guide.second_opinion(rows), self._second_start)
            gains, backed = goal.gains(estimates, self._start), goal.backs(estimates, self._start)
            # A walk is slow, and a change that the guide does not back is not offered whatever the walk says.
            asked = [
                row
                for row in np.flatnonzero((gains >= 1) & (seen >= SEEN)).tolist()
                if backed[row] is not None
            ]
            if asked:
                answers = self.oracle.answer(rows.pick(np.array(asked)))
        for row, trial in enumerate(trials):
            trial.gain, trial.seen, trial.crosses = (
                float(gains[row]),
                float(seen[row]),
                backed[row] is not None,
            )
        for place, (row, label) in enumerate(zip(asked, goal.labels(answers) if asked else (), strict=True)):
            if label == backed[row]:
                trials[row].label = label
                trials[row].amount = None if answers.amounts is None else float(answers.amounts[place])
