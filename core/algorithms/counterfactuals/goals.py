"""What a change must achieve, and how far a changed row has come."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from scipy.special import logit

from lazypath.core.algorithms.lazy import Outcomes
from lazypath.core.data.arrays import Floats, Ints
from lazypath.core.data.dataset import Dataset
from lazypath.core.errors import InputError, Option, unknown

# A move of this size on the log-odds matters. Around one half, it is 15 points of probability.
_MATTERS = 0.6
# Beyond this, a probability's log-odds say more about the model's smoothing than about the row.
_LEAST_PROBABILITY = 1e-3


@dataclass(frozen=True, eq=False)
class Estimates:
    """What a guide says about rows. The fields are those of `Outcomes`."""

    given: Ints
    probabilities: Floats
    amounts: Floats | None = None


Answers = Outcomes | Estimates


class Goal(Protocol):
    """A *gain* is a row's progress from `start` towards the goal, where 1 is the least that matters."""

    @property
    def margin(self) -> float:
        """The gain by which a firm change clears the line."""

    def labels(self, answers: Answers) -> Sequence[Any]:
        """Each row's label, or None if it does not reach the goal."""

    def gains(self, answers: Answers, start: Answers) -> Floats: ...

    def backs(self, guide: Answers, start: Answers) -> Sequence[Any]:
        """The label that the guide would back for each row, or None."""

    def rows(self, data: Dataset) -> Ints:
        """Those of the table that are at the goal."""


@dataclass(frozen=True)
class ClassGoal:
    """`wanted` are the places in `classes` of the labels that count."""

    classes: Sequence[Any]
    wanted: tuple[int, ...]
    margin = 1 / 3

    def labels(self, answers: Answers) -> Sequence[Any]:
        return [self.classes[given] if given in self.wanted else None for given in answers.given.tolist()]

    def gains(self, answers: Answers, start: Answers) -> Floats:
        return (self._log_odds(answers) - self._log_odds(start)) / _MATTERS

    def backs(self, guide: Answers, start: Answers) -> Sequence[Any]:
        return self.labels(guide)

    def rows(self, data: Dataset) -> Ints:
        return np.flatnonzero(np.isin(data.y, self.wanted))

    def _log_odds(self, answers: Answers) -> Floats:
        chance = answers.probabilities[:, list(self.wanted)].sum(axis=1)
        return logit(chance.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))


@dataclass(frozen=True)
class AmountGoal:
    """The estimate must go from `own` down to `low`, or up to `high`. Half of that way matters."""

    own: float
    low: float
    high: float
    margin = 0.0

    def labels(self, answers: Answers) -> Sequence[Any]:
        return self._sides(answers.amounts, self.low, self.high)

    def gains(self, answers: Answers, start: Answers) -> Floats:
        move = self._move(answers, start)
        return 2 * np.fmax(
            move / (self.low - self.own) if math.isfinite(self.low) else -np.inf,
            move / (self.high - self.own) if math.isfinite(self.high) else -np.inf,
        )

    def backs(self, guide: Answers, start: Answers) -> Sequence[Any]:
        return self._sides(2 * self._move(guide, start), self.low - self.own, self.high - self.own)

    def rows(self, data: Dataset) -> Ints:
        return np.flatnonzero([each is not None for each in self._sides(data.amounts, self.low, self.high)])

    @staticmethod
    def _move(answers: Answers, start: Answers) -> Floats:
        assert answers.amounts is not None and start.amounts is not None
        return answers.amounts - start.amounts[0]

    @staticmethod
    def _sides(amounts: Any, low: float, high: float) -> Sequence[Any]:
        return ["lower" if each <= low else "higher" if each >= high else None for each in amounts]


def goal_of(asked: Any, start: Outcomes, data: Dataset) -> ClassGoal | AmountGoal:
    """By default it is any other label, or a move by a quarter of the range that holds most amounts."""
    if start.amounts is not None and data.amounts is not None:
        return _amount_goal(asked, float(start.amounts[0]), data.amounts)
    classes = data.classes.tolist()
    if asked is None:
        return ClassGoal(classes, tuple(place for place in range(len(classes)) if place != start.given[0]))
    for place, label in enumerate(classes):
        if asked == label or str(asked) == str(label):
            return ClassGoal(classes, (place,))
    raise InputError("Check ", Option("goal"), ". ", unknown("class", asked, data.class_names))


def _amount_goal(asked: Any, own: float, amounts: Floats) -> AmountGoal:
    if asked is None:
        step = float(np.ptp(np.quantile(amounts, [0.1, 0.9])) or np.ptp(amounts) or np.inf) / 4
        return AmountGoal(own, own - step, own + step)
    if isinstance(asked, str) or not math.isfinite(asked):
        raise InputError("The value of ", Option("goal"), f" must be a number, not {asked!r}.")
    if asked == own:
        raise InputError("The estimate is at that amount already. Change ", Option("goal"), ".")
    return AmountGoal(own, -np.inf, float(asked)) if asked > own else AmountGoal(own, float(asked), np.inf)
