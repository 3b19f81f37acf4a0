"""A row's score beside those of the table, and the reasons that raise or lower it."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.special import logit

from lazypath.core.data.arrays import Floats, ratio

from .deferred import Deferred
from .steps import Step

# Rounding can leave an effect of this size, as a fraction of the largest, where there is none.
_ROUNDING = 1e-6
_STRENGTHS = (
    (np.log(5), "very strong"),
    (np.log(2), "strong"),
    (np.log(1.3), "moderate"),
    (np.log(1.05), "slight"),
)


@dataclass(frozen=True)
class Reason:
    """How much one attribute raises or lowers a row's score, compared with the table's rows.

    Attributes
    ----------
    attribute : str
        The name of the attribute.
    value : object
        The row's value. A missing value is None.
    effect : float
        It is positive where the value raises the score. For a probability it is on the log-odds, and for an
        amount or any other score it is in that score's own unit.
    usual : object
        For a number or a date, the table's median.
    columns : tuple of str
        All the columns that it stands for, if several go together, as one-hot columns do.

    Examples
    --------
    >>> from lazypath import Explainer
    >>> X = [{"rooms": rooms, "floor": floor} for rooms in (1, 2, 3) for floor in range(8)]
    >>> trace = Explainer(lambda rows: 300.2 * rows["rooms"], X).explain({"rooms": 3, "floor": 2})
    >>> [(each.attribute, each.value, round(each.effect)) for each in trace.reasons]
    [('rooms', 3, 300)]
    """

    attribute: str
    value: Any
    effect: float
    usual: Any = field(default=None, metadata={"optional": True})
    columns: tuple[str, ...] = field(default=(), metadata={"optional": True})

    @property
    def fact(self) -> str:
        """The attribute and its value, in words."""
        return f"{self.attribute} is {_value_text(self.value)}"

    @property
    def context(self) -> str:
        """The `usual` value in words, which shows whether this one is high or low. It may be empty."""
        return (
            ""
            if self.usual in (None, self.value) or self.value is None
            else f"usually {_value_text(self.usual)}"
        )

    def __str__(self) -> str:
        return f"{self.fact} ({self.context})" if self.context else self.fact


@dataclass(frozen=True)
class Risk:
    """What a trace's score means, and how it compares with the scores of the table's rows.

    Attributes
    ----------
    label : str or None
        The class of interest. It is None for an amount.
    score : float or None
        The probability of that class, a model's own score for it, or the amount. It is None if a model gives
        only labels.
    usual : float or None
        The mean over the table.
    percentile : float or None
        The percentage of the table's rows that have a lower score. One of our methods needs held-out scores for
        it, so only an `Analysis` supplies it, and works it out when it is first read.
    is_probability : bool
        Whether the effects of the reasons are on the log-odds. If not, they are in the unit of the score.
    threshold : float or None
        A score of at least this gives the class of interest, if a threshold decides the label.
    top : float or None
        The fraction of the table's rows that the threshold was chosen to flag, if it was chosen in that way.
    from_model : bool
        Whether the reasons come from asking a model. If not, they are the path's own steps.

    Examples
    --------
    >>> from lazypath import Explainer
    >>> X = [{"age": age} for age in range(100)]
    >>> risk = Explainer(lambda rows: rows["age"] / 1000, X).explain({"age": 90}).risk
    >>> risk.score, round(risk.usual, 2), risk.percentile
    (0.09, 0.05, 90.0)
    """

    label: str | None
    score: float | None
    usual: float | None
    percentile: Deferred[float | None] = Deferred(None)  # noqa: RUF009
    is_probability: bool = True
    threshold: float | None = field(default=None, metadata={"optional": True})
    top: float | None = field(default=None, metadata={"optional": True})
    from_model: bool = False

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in vars(self)}


def ranked(reasons: Iterable[Reason]) -> tuple[Reason, ...]:
    """The largest first, and without those that have no effect."""
    # Rounded, so that effects which are equal keep their order however they were summed.
    ordered = sorted(reasons, key=lambda each: -float(f"{abs(each.effect):.9g}"))
    least = max(_ROUNDING * abs(ordered[0].effect), 1e-12) if ordered else 0
    return tuple(each for each in ordered if abs(each.effect) > least)


def strength(effect: float) -> str:
    """An effect on the log-odds, in a word. A strong one multiplies or divides the odds by at least two."""
    return next((word for least, word in _STRENGTHS if abs(effect) >= least), "very slight")


def _value_text(value: Any) -> str:
    if value is None:
        return "missing"
    if isinstance(value, str):
        return f"'{value}'"
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def rate_effects(before: Floats, after: Floats) -> Floats:
    """How far a test moved the log-odds of each class, from the `[class, ...]` counts before and after it.

    Rows at the earlier rate are added, as many as hold one row of the side that shrank. That keeps the effect
    moderate where a few rows all agree, and never turns its sign.
    """
    old, size = ratio(before, before.sum(axis=0)), after.sum(axis=0)
    certain = (old <= 0) | (old >= 1)
    old = np.where(certain, 0.5, old)
    added = 1 / np.where(after < old * size, old, 1 - old)
    return np.where(certain, 0, logit((after + added * old) / (size + added)) - logit(old))


def step_effects(steps: Sequence[Step], effect: Callable[[Step, Step], float]) -> Counter[str]:
    """The sum for each tested attribute. `effect` takes the steps before and after a test."""
    effects: Any = Counter()
    for before, after in pairwise(steps):
        if before.chosen:
            effects[before.chosen.attribute] += effect(before, after)
    return effects
