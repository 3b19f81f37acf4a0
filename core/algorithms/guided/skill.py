"""How well the guide predicts the training rows that it has not seen."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import rankdata

from lazypath.core.data.arrays import Floats, Ints, ratio

# The guide must beat chance by this many standard errors. Noise does so in fewer than one table in a hundred.
_LEAST_Z = 2.5
# With fewer rows than this outside the most common class, even a perfect guide could not do so.
_LEAST_ROWS = 10


@dataclass(frozen=True)
class Skill:
    """`error` is the guide's Brier score, as a fraction of the score of always giving the base rates.

    For an amount, it is the squared error as a fraction of the variance.
    """

    error: float
    beats_chance: bool
    testable: bool

    @property
    def no_signal(self) -> bool:
        return self.testable and not self.beats_chance


def measure_skill(estimates: Floats, y: Ints, groups: Ints | None) -> Skill:
    """From out-of-bag `estimates[row, class]`.

    The test compares the covariance of the estimates and the classes with its spread when the classes are
    shuffled. Two close rows each help to estimate the other, which doubles the variance. Rows of one group are
    not independent, which raises it further.
    """
    rows = len(y)
    counts = np.bincount(y, minlength=estimates.shape[1])
    rates, centred = counts / rows, estimates - estimates.mean(axis=0)
    own = (np.arange(rows), y)
    brier = (np.einsum("rc,rc->", estimates, estimates) - 2 * estimates[own].sum()) / rows + 1
    expected = centred @ rates
    terms = centred[own] - expected
    variance = 2 * (np.einsum("rc,rc->c", centred, centred) @ rates - expected @ expected).clip(min=0)
    return Skill(
        error=min(brier / max(1 - rates @ rates, 1 / rows), 1.0),
        beats_chance=_beats_chance(terms, variance, groups),
        testable=bool(rows - counts.max() >= _LEAST_ROWS),
    )


def measure_amount_skill(estimates: Floats, amounts: Floats, groups: Ints | None) -> Skill:
    """The same test on ranks, so that a few extreme amounts cannot hide a pattern."""
    guessed, actual = (rankdata(each) - (len(each) + 1) / 2 for each in (estimates, amounts))
    variance = 2 * (guessed @ guessed) * (actual @ actual) / max(len(amounts) - 1, 1)
    return Skill(
        error=min(float(ratio(np.mean((estimates - amounts) ** 2), amounts.var())), 1.0),
        beats_chance=_beats_chance(guessed * actual, variance, groups),
        testable=bool(len(amounts) - np.unique(amounts, return_counts=True)[1].max() >= 2 * _LEAST_ROWS),
    )


def _beats_chance(terms: Floats, variance: float, groups: Ints | None) -> bool:
    """`variance` is that of the sum of the terms, if there are no groups and there is no pattern."""
    if groups is not None:
        spread = terms - terms.mean()
        by_group = np.bincount(np.unique(groups, return_inverse=True)[1], spread)
        variance *= max(float(ratio(by_group @ by_group, spread @ spread)), 1)
    return bool(terms.sum() > _LEAST_Z * np.sqrt(variance) + 1e-9)
